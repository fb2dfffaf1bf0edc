/** Continuous collision of whole shapes, with their rotation. */
import { expect, test } from 'vitest';
import { randomRotation, seededRandom } from '../../scenes/random.ts';
import { box, capsule, compound, corners, cylinder, FLOOR, hull, sphere, WEIGHTLESS } from '../support/bodies.js';
import { about, add, dot, expectNear, norm, range, rotate, scale, sub } from '../support/maths.js';
import { makeWorld as makeWorldOn, onBothBackends, record, statesOf } from '../support/worlds.js';

const boxMesh = (half) => ({
  type: 'mesh',
  vertices: corners(half).flat(),
  indices: [0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3],
});

/** Each is 2 m long along y, and 4 cm thick along x. */
const PLANKS = {
  box: box(0.02, 1, 0.05),
  hull: hull(corners([0.02, 1, 0.05])),
  capsule: capsule(0.02, 0.98),
  compound: compound(...range(4).map((at) => ({ shape: box(0.02, 0.25, 0.05), position: [0, at / 2 - 0.75, 0] }))),
};
/** Each is 4 cm thick, and lies along z. */
const POSTS = {
  short: box(0.02, 0.02, 0.3),
  long: box(0.02, 0.02, 3),
  mesh: boxMesh([0.02, 0.02, 1]),
  ball: sphere(0.02),
};

/** Planks that spin about their own z, each turned its own way, with a post up to 2.6 rad ahead. */
function planksAndPosts(world, plank, post, speed, count) {
  const random = seededRandom(speed);
  return range(count).map((at) => {
    const [centre, rotation] = [[30 * (at % 4), 30 * (at >> 2), 0], randomRotation(random)];
    const [angle, radius] = [0.3 + 2.3 * random(), 0.3 + 0.55 * random()];
    const axis = rotate(rotation, [0, 0, 1]);
    const position = add(centre, rotate(rotation, rotate(about([0, 0, 1], angle), [0, radius, 0])));
    return {
      plank: world.addBody({ ...plank, position: centre, rotation, angularVelocity: scale(axis, speed), friction: 0 }),
      post: world.addBody({ ...post, position, rotation, friction: 0 }),
      axis,
      radius,
    };
  });
}

/** A body's states in the step in which it starts to move, and the next: a hit late in one is finished in the other. */
function afterImpact(frames, at) {
  const first = frames.findIndex((states) => norm(states[at].velocity) > 0);
  expect(first, `body ${at} was struck`).toBeGreaterThan(-1);
  return frames.slice(first, first + 2).map((states) => states[at]);
}

function expectEither(values, expected, tolerance, what) {
  expectNear(Math.min(...values.map((value) => Math.abs(value - expected))), 0, tolerance, what);
}

/** A body that is stopped at radius r keeps I / (I + m r²) of its spin. Equal moments keep it from twisting too. */
async function expectPlanksToStrike(world, plank, post, speed, count) {
  const pairs = planksAndPosts(
    world,
    { shape: plank, mass: 3, inertia: { moments: [1, 1, 1] } },
    { type: 'static', shape: post },
    speed,
    count,
  );
  const ids = pairs.map((pair) => pair.plank);
  const frames = await record(world, ids, Math.ceil((60 * 2.7) / speed) + 1);
  pairs.forEach(({ axis, radius }, at) => {
    const kept = afterImpact(frames, at).map(({ spin }) => dot(spin, axis) / speed);
    expectEither(kept, 1 / (1 + 3 * radius ** 2), 0.06, `plank ${at} at ${speed} rad/s`);
  });
}

/** With no friction, the impulse is along the normal of the side that strikes, however fast that slides along the post. */
async function expectSquarePushes(world, plank, count) {
  const random = seededRandom(1);
  const throws = range(count).map((at) => {
    const [position, rotation] = [[10 * (at % 15), 10 * Math.floor(at / 15), 0], randomRotation(random)];
    const velocity = rotate(rotation, [-25, 25 * (random() - 0.5), 0]);
    const post = { shape: POSTS.mesh, rotation: about([0, 0, 1], 7 * random()) };
    world.addBody({
      type: 'static',
      shape: compound(post),
      position: add(position, rotate(rotation, [-0.1 - 0.25 * random(), 0, 0])),
      rotation,
      friction: 0,
    });
    const mass = { mass: 3, inertia: { moments: [100, 100, 100] } };
    const id = world.addBody({ shape: plank, ...mass, position, rotation, velocity, friction: 0 });
    return { id, velocity, expected: rotate(rotation, [25, 0, 0]) };
  });
  world.step();
  const states = await statesOf(
    world,
    throws.map(({ id }) => id),
  );
  throws.forEach(({ velocity, expected }, at) =>
    expectNear(sub(states[at].velocity, velocity), expected, 1.5, `plank ${at}`),
  );
}

async function cubesLeftBehind(world, pusher, gap, speed, start) {
  const wall = world.addBody({ ...pusher, position: [-start, 2.001, 0], velocity: [speed, 0, 0] });
  const cubes = range(5).map((at) => world.addBody({ shape: box(0.1), position: [at * (0.2 + gap), 0.1, 0] }));
  world.step(12);
  const [end, ...states] = await statesOf(world, [wall, ...cubes]);
  for (const id of [wall, ...cubes]) world.removeBody(id);
  return states.filter(({ position }) => position[0] < end.position[0]).length;
}

/** Each lands short of a kerb at x = 0, and would skid over it within the same step. */
async function expectKerbToStop(world, shape, kerb, count, x = 0) {
  const random = seededRandom(3);
  world.addBody({ ...FLOOR, position: [x, -1, 0], friction: 0 });
  world.addBody({ type: 'static', shape: kerb, position: [x, 0.025, 0], friction: 0 });
  const ids = range(count).map((at) => {
    const [landing, fall] = [-0.2 - 0.2 * random(), 0.02 + 0.2 * random()];
    return world.addBody({
      shape,
      friction: 0,
      position: [x + landing - fall, 0.1 + fall, at - 20],
      velocity: [30, -30, 0],
    });
  });
  world.step(3);
  for (const { velocity } of await statesOf(world, ids)) expect(velocity[0]).toBeLessThan(27);
}

const WALL = { type: 'kinematic', shape: box(0.02, 2, 20) };

onBothBackends('continuous collision', (makeWorld) => {
  test('a spinning plank strikes a post', async () => {
    await expectPlanksToStrike(await makeWorld(WEIGHTLESS), PLANKS.box, POSTS.short, 50, 20);
  });

  test('a plank slides along the edge of a mesh post that it strikes', async () => {
    await expectSquarePushes(await makeWorld(WEIGHTLESS), PLANKS.box, 30);
  });

  test('a thin kinematic wall leaves no cube of a row behind', async () => {
    const world = await makeWorld();
    world.addBody(FLOOR);
    for (const gap of [0, 0.05, 0.2]) expect(await cubesLeftBehind(world, WALL, gap, 30, 1.1)).toBe(0);
  });

  test('a box that lands and skids in one step meets a kerb', async () => {
    await expectKerbToStop(await makeWorld(), box(0.1), box(0.02, 0.025, 30), 20);
  });
});

test.each(Object.keys(PLANKS).flatMap((plank) => Object.keys(POSTS).map((post) => [plank, post])))(
  'a spinning %s strikes a %s post at any speed',
  async (plank, post) => {
    for (const speed of [20, 50, 150])
      await expectPlanksToStrike(await makeWorldOn('cpu', WEIGHTLESS), PLANKS[plank], POSTS[post], speed, 16);
  },
);

test.each(['box', 'hull', 'capsule'])(
  'a smooth %s that flies into a thin mesh post is pushed square to its own side, whichever way the post faces',
  async (name) => {
    await expectSquarePushes(await makeWorldOn('cpu', WEIGHTLESS), PLANKS[name], 200);
  },
);

test.each(Object.keys(PLANKS))(
  'a kinematic %s bats a ball away at the speed of the point that strikes it',
  async (name) => {
    const world = await makeWorldOn('cpu', WEIGHTLESS);
    const pairs = planksAndPosts(world, { type: 'kinematic', shape: PLANKS[name] }, { shape: POSTS.ball }, 80, 16);
    const frames = await record(
      world,
      pairs.map(({ post }) => post),
      4,
    );
    pairs.forEach(({ radius }, at) => {
      const shares = afterImpact(frames, at).map(({ velocity }) => norm(velocity) / (80 * radius));
      expectEither(shares, 1, 0.06, `ball ${at}`);
    });
  },
);

test('a kinematic wall or a heavy plate leaves no cube behind, at any spacing', async () => {
  const world = await makeWorldOn('cpu');
  world.addBody(FLOOR);
  const plate = { shape: WALL.shape, mass: 1e6, gravityScale: 0 };
  for (const pusher of [WALL, plate])
    for (const gap of [0, 0.05, 0.2, 0.5])
      for (const speed of [15, 30, 40])
        for (const start of [1, 1.1, 1.2, 1.3, 1.4])
          expect(await cubesLeftBehind(world, pusher, gap, speed, start), `${[gap, speed, start]}`).toBe(0);
});

test('a cube that a kinematic wall runs into a static one is not pushed through that', async () => {
  const world = await makeWorldOn('cpu', WEIGHTLESS);
  const ids = range(20).map((at) => {
    world.addBody({ type: 'static', shape: box(0.02, 1, 1), position: [0.3, 0, 5 * at] });
    world.addBody({
      type: 'kinematic',
      shape: box(0.02, 1, 1),
      position: [-0.15 - at / 80, 0, 5 * at],
      velocity: [30, 0, 0],
    });
    return world.addBody({ shape: box(0.1), position: [0, 0, 5 * at] });
  });
  world.step();
  for (const { position } of await statesOf(world, ids)) expect(position[0]).toBeLessThan(0.28);
});

test.each(
  Object.entries({
    ball: sphere(0.1),
    hull: hull(corners([0.1, 0.1, 0.1])),
    cylinder: cylinder(0.1, 0.1),
    compound: compound(
      { shape: box(0.1, 0.05, 0.1), position: [0, -0.05, 0] },
      { shape: sphere(0.05), position: [0, 0.05, 0] },
    ),
  }),
)('a %s that lands and skids meets a kerb, solid or a mesh', async (_, shape) => {
  for (const kerb of [box(0.02, 0.025, 30), boxMesh([0.02, 0.025, 30])])
    await expectKerbToStop(await makeWorldOn('cpu'), shape, kerb, 20);
});

test('and does so 500 km from the origin', async () => {
  await expectKerbToStop(await makeWorldOn('cpu'), box(0.1), box(0.02, 0.025, 30), 20, 5e5);
});

test('a box that lands and skids goes as far over tiles as over one slab', async () => {
  const tiles = range(40).map((at) => ({
    type: 'static',
    shape: box(0.05, 0.5, 30),
    position: [at / 10 - 1, -0.5, 0],
  }));
  const ends = [];
  for (const floor of [[FLOOR], tiles]) {
    const world = await makeWorldOn('cpu');
    for (const piece of floor) world.addBody({ ...piece, friction: 0 });
    const ids = range(20).map((at) =>
      world.addBody({
        shape: box(0.1),
        friction: 0,
        position: [at / 97, 0.12 + at / 50, at - 10],
        velocity: [30, -30, 0],
      }),
    );
    world.step();
    ends.push((await statesOf(world, ids)).map(({ position }) => position[0]));
  }
  expectNear(ends[1], ends[0], 0.01);
});

const DISCS = {
  cylinder: cylinder(0.3, 0.02),
  prism: hull(
    range(48).map((at) => rotate(about([0, 1, 0], (Math.PI * (at >> 1)) / 12), [0.3, at % 2 ? 0.02 : -0.02, 0])),
  ),
  cross: compound(
    { shape: box(0.29, 0.02, 0.05) },
    ...[-1, 1].map((z) => ({ shape: sphere(0.02), position: [0, 0, 0.28 * z] })),
  ),
};

function spinningDisc(shape, tilt, clearance, at) {
  const rotation = about([1, 0, 0], tilt);
  const position = [3 * at, clearance + 0.3 * Math.sin(tilt) + 0.02 * Math.cos(tilt), 0];
  return { shape, rotation, position, angularVelocity: rotate(rotation, [0, 100, 0]), friction: 0 };
}

test.each(Object.keys(DISCS))('a spinning %s that touches nothing gets no impulse', async (name) => {
  for (const shape of [FLOOR.shape, boxMesh([100, 1, 100])]) {
    const world = await makeWorldOn('cpu', WEIGHTLESS);
    world.addBody({ ...FLOOR, shape });
    const discs = range(9).map((at) =>
      spinningDisc(DISCS[name], [0.05, 0.5, 1.2][at % 3], [0.1, 0.01, 0.003][Math.floor(at / 3)], at),
    );
    const ids = discs.map((disc) => world.addBody(disc));
    world.step(30);
    (await statesOf(world, ids)).forEach(({ velocity, spin }, at) =>
      expectNear([...velocity, norm(sub(spin, discs[at].angularVelocity)) / 100], [0, 0, 0, 0], 1e-3, `disc ${at}`),
    );
  }
});

test('a disc that spins on its rim on ice is not thrown up', async () => {
  const world = await makeWorldOn('cpu');
  world.addBody({ ...FLOOR, friction: 0 });
  const discs = [0.05, 0.2, 0.5, 0.7].map((tilt, at) => spinningDisc(DISCS.cylinder, tilt, 0, at));
  const ids = discs.map((disc) => world.addBody(disc));
  for (const states of await record(world, ids, 60))
    states.forEach(({ position }, at) => expect(position[1]).toBeLessThan(discs[at].position[1] + 0.01));
});
