import { expect, test } from 'vitest';
import { healthOf } from '../../scenes/health.ts';
import { SCENES } from '../../scenes/index.ts';
import { randomRotation, seededRandom } from '../../scenes/random.ts';
import { box, capsule, FLOOR, G, sphere, WEIGHTLESS } from '../support/bodies.js';
import { TURNED, turnBody, UPRIGHT, unturnState } from '../support/frames.js';
import { about, expectNear, norm, range, rotate, sub } from '../support/maths.js';
import { gridMesh } from '../support/meshes.js';
import { makeWorld, onBothBackends, openScene, record, statesOf } from '../support/worlds.js';

const ICE = { ...FLOOR, friction: 0 };
const WALL = { type: 'static', shape: box(0.5, 5, 9), position: [-0.5, 0, 0] };
const cube = (size, mass, position, more) => ({ shape: box(size / 2), mass, position, ...more });
const fastest = (history) => Math.max(...history.flat().map(({ velocity }) => norm(velocity)));

/** The dynamic bodies' states after each step of a scene that is turned as a whole, as if it had not been. */
async function run(backend, bodies, steps, { turn = UPRIGHT, gravity = [0, -G, 0], each } = {}) {
  const world = await makeWorld(backend, { gravity: rotate(turn, gravity), sleep: false });
  const ids = bodies.map((body) => world.addBody(turnBody(turn, body))).filter((_, at) => !bodies[at].type);
  const history = [];
  for (let step = 0; step < steps; step++) {
    each?.(world, ids, step);
    world.step();
    history.push(statesOf(world, ids));
  }
  return (await Promise.all(history)).map((states) => states.map((state) => unturnState(turn, state)));
}

/** The greatest speed of any body after a cube has rammed a row of light ones against a wall, over the ram's speed. */
async function reboundOf(backend, { mass, cubes = 1, speed = 2, gap = 0, size = 1, turn }) {
  const row = range(cubes).map((at) => cube(size, 1, [size / 2 + at * (size + gap), size / 2, 0]));
  const ram = cube(size, mass, [cubes * (size + gap) + size / 2 + 0.1 * speed, size / 2, 0], {
    velocity: [-speed, 0, 0],
  });
  const history = await run(backend, [ICE, WALL, ...row, ram], 30, { turn });
  return fastest(history.slice(-1)) / speed;
}

/** The crates' greatest speed as a kinematic capsule walks them into a wall and on through, over its own. */
async function ejectionOf(backend, { crates = 1, aside, speed }) {
  const row = range(crates).map((at) => cube(1, 20, [0.6 + 1.05 * at, 0.5, 0]));
  const pusher = {
    type: 'kinematic',
    shape: capsule(0.3, 0.6),
    position: [0.45 + 1.05 * crates, 0.9, aside],
    velocity: [-speed, 0, 0],
  };
  return fastest(await run(backend, [FLOOR, WALL, ...row, pusher], (60 * (crates + 0.6)) / speed)) / speed;
}

/** The most that a heavy body goes below `height`, or rises again, once it has landed on some light ones. */
async function landingOf(backend, bodies, height, options) {
  const heavy = (await run(backend, bodies, 70, options)).map((states) => states.at(-1));
  return {
    sink: Math.max(...heavy.map(({ position }) => height - position[1])),
    rise: Math.max(...heavy.map(({ velocity }) => velocity[1])),
  };
}

const pyramidOf = (rows, size) =>
  range(rows).flatMap((y) =>
    range(rows + 1 - y).map((x) => cube(size, 1, [(x - (rows - y) / 2) * 1.02 * size, (y + 0.5) * size, 0])),
  );

onBothBackends('a load', (_, backend) => {
  test('of 1,000 times its mass leaves a cube on ice the momentum that it is given', async () => {
    const each = (world, [light], step) => step === 10 && world.applyImpulse(light, [1, 0, 0]);
    const history = await run(backend, [ICE, cube(1, 1, [0, 0.5, 0]), cube(1, 1000, [0, 1.5, 0])], 30, { each });
    const [light, heavy] = history.at(-1);
    expectNear(light.velocity[0] + 1000 * heavy.velocity[0], 1, 0.01);
    expectNear(light.velocity[0], 1 / 1001, 1e-4);
  });

  test('that is a force, in any direction, does not crush a light cube', async () => {
    const each = (world, [, heavy]) => world.applyForce(heavy, rotate(TURNED, [0, -1000 * G, 0]));
    const bodies = [FLOOR, cube(1, 1, [0, 0.5, 0]), cube(1, 1000, [0, 1.5, 0])];
    const history = await run(backend, bodies, backend === 'cpu' ? 540 : 40, { ...WEIGHTLESS, turn: TURNED, each });
    for (const [, heavy] of history) expectNear(heavy.position, [0, 1.5, 0], 1e-3);
  });

  test('that rams a light cube against a wall does not come back', async () => {
    expect(await reboundOf(backend, { mass: 100 })).toBeLessThan(0.01);
  });

  test('from a kinematic body does not shoot a crate out from a wall', async () => {
    expect(await ejectionOf(backend, { aside: 0.1, speed: 2 })).toBeLessThan(3);
  });

  test('of 1,000 times a brick lands on a wall of them without sinking or bouncing', async () => {
    const heavy = { shape: box(1, 0.5, 0.5), mass: 1000, position: [0.05, 4, 0] };
    const { sink, rise } = await landingOf(backend, [FLOOR, ...pyramidOf(3, 1), heavy], 3.5);
    expect(sink).toBeLessThan(0.005);
    expect(rise).toBeLessThan(0.05);
  });
});

test.each([
  { mass: 1 },
  { mass: 1, speed: 0.2 },
  { mass: 3, speed: 20 },
  { mass: 1000, speed: 10, turn: TURNED },
  { mass: 100, size: 0.05, speed: 0.5 },
  { mass: 1, cubes: 5 },
  { mass: 100, cubes: 10, gap: 0.002, turn: TURNED },
  { mass: 10, cubes: 3, gap: 0.1 },
  { mass: 1, cubes: 30 },
])('a ram with no restitution stops at a wall: %j', async (options) => {
  expect(await reboundOf('cpu', options)).toBeLessThan(0.02);
});

test.each([1, 2, 3])('no crate in a row of %d is ejected, at any speed or offset of its pusher', async (crates) => {
  for (const speed of [0.5, 2, 6])
    for (const aside of [0, 0.1, 0.3, 0.45]) expect(await ejectionOf('cpu', { crates, aside, speed })).toBeLessThan(3);
});

test.each([
  ['a column of 20', range(20).map((at) => cube(1, 1, [0, at + 0.5, 0])), 20],
  ['four legs', range(12).map((at) => cube(1, 1, [(at & 1) * 1.1 - 0.55, (at >> 2) + 0.5, (at & 2) * 0.55 - 0.55])), 3],
  [
    'three balls',
    range(3).map((at) => ({
      shape: sphere(0.5),
      mass: 1,
      position: rotate(about([0, 1, 0], 2.1 * at), [0.7, 0.5, 0]),
    })),
    1,
  ],
  ['a pyramid', pyramidOf(6, 1), 6],
])('a slab of 1,000 times their mass lands on %s, on a mesh and on its side', async (_, bodies, height) => {
  const slab = { shape: box(1, 0.25, 1), mass: 1000, position: [0.02, height + 0.75, 0] };
  const ground = { type: 'static', shape: gridMesh(8, 8) };
  const { sink, rise } = await landingOf('cpu', [ground, ...bodies, slab], height + 0.25, { turn: TURNED });
  expect(sink).toBeLessThan(0.005);
  expect(rise).toBeLessThan(0.05);
});

test.each([
  [0.5, 0.2],
  [0.1, 0.9],
])('a heavy block on a light sheet slides as far as the lesser of friction %d and %d lets it', async (top, bottom) => {
  const bodies = [
    { ...FLOOR, friction: bottom, frictionCombine: 'min' },
    { shape: box(3, 0.2, 3), mass: 1, friction: 1, position: [0, 0.2, 0] },
    {
      shape: box(1, 0.2, 1),
      mass: 1000,
      friction: top,
      frictionCombine: 'min',
      position: [0, 0.6, 0],
      velocity: [1.2, 0, 1.6],
    },
  ];
  const distance = 2 / (G * Math.min(top, bottom));
  const [, block] = (await run('cpu', bodies, 150)).at(-1);
  expectNear(block.position, [0.6 * distance, 0.6, 0.8 * distance], 0.02 * distance);
});

test.each([0.02, 1])('a tall column of cubes of %d m stands still, under forces in place of gravity', async (size) => {
  const random = seededRandom(4);
  const aside = () => 0.01 * size * (2 * random() - 1);
  const cubes = range(size < 1 ? 50 : 100).map((at) => cube(size, 1, [aside(), (at + 0.5) * size, aside()]));
  const each = (world, ids) => ids.forEach((id) => world.applyForce(id, [0, -G, 0]));
  const end = (await run('cpu', [FLOOR, ...cubes], 300, { ...WEIGHTLESS, each })).at(-1);
  expectNear(end.at(-1).position, cubes.at(-1).position, 0.05 * size);
});

test.each([
  [20, 1],
  [28, 1],
  [12, 0.1],
])('a calm column of %d cubes of %d m neither sinks nor drifts in a minute', async (count, size) => {
  const random = seededRandom(3);
  const aside = () => 0.01 * size * (2 * random() - 1);
  const cubes = range(count).map((at) => cube(size, 1, [aside(), (at + 0.5) * size, aside()]));
  const end = (await run('cpu', [FLOOR, ...cubes], 3600)).at(-1);
  expectNear(end.at(-1).position, cubes.at(-1).position, 0.01 * size);
});

onBothBackends('an island that is too large for one invocation', (create, backend) => {
  test('stands though it is tall, and its contacts report its weight', async () => {
    const world = await create({ sleep: false });
    const floor = world.addBody(FLOOR);
    const bricks = pyramidOf(34, 0.3);
    const ids = bricks.map((brick) => world.addBody(brick));
    world.step(backend === 'cpu' ? 300 : 4);
    const states = await statesOf(world, ids);
    expect(Math.max(...states.map(({ position }, at) => norm(sub(position, bricks[at].position))))).toBeLessThan(0.02);
    const { bodies, forces } = await world.contacts();
    const borne = forces.reduce((total, force, at) => total + (bodies[2 * at + 1] === floor ? force : 0), 0);
    expectNear(borne / (bricks.length * G), 1, 0.05);
  });
});

test('the substeps that one island needs change neither a bounce nor a joint load elsewhere', async () => {
  const world = await makeWorld('cpu', { sleep: false });
  world.addBody(FLOOR);
  for (const brick of pyramidOf(34, 0.3)) world.addBody(brick);
  const ball = world.addBody({ shape: sphere(0.5), restitution: 0.8, position: [0, 2.5, 20] });
  const bob = world.addBody({ shape: sphere(0.2), mass: 3, position: [0, 4, 30] });
  const joint = world.addJoint({ type: 'ball', a: bob, anchor: [0, 5, 30] });
  world.step(69);
  const [{ position, velocity }] = await statesOf(world, [ball]);
  expectNear((position[1] - 0.5 + velocity[1] ** 2 / (2 * G)) / 2, 0.64, 0.0064);
  expectNear(norm([...(await world.readJoints([joint])).forces]), 3 * G, 0.01);
});

test('thousands of heavy cubes land on light ones at once, alike with any number of threads', async () => {
  const ends = [];
  for (const threads of [1, 3]) {
    const world = await makeWorld('cpu', { threads });
    world.addBody(FLOOR);
    const at = (y) => range(2500).flatMap((index) => [2 * (index % 50) - 50, y, 2 * Math.floor(index / 50) - 50]);
    world.addBodies({ count: 2500, shape: box(0.5), mass: 1, positions: at(0.5) });
    const heavy = world.addBodies({ count: 2500, shape: box(0.4), mass: 1000, positions: at(1.6) });
    world.step(20);
    for (const { position } of await statesOf(world, heavy)) expectNear(position[1], 1.4, 1e-3);
    ends.push(world.read());
  }
  expect(ends[0]).toEqual(ends[1]);
});

test.each([
  [5, 5, 5, UPRIGHT],
  [4, 10, 20, TURNED],
])('a blade that crushes %d by %d by %d crates into a wall does not burst them', async (deep, high, wide, turn) => {
  const crates = range(deep * high * wide).map((at) => {
    const [x, y, z] = [at % deep, Math.floor(at / deep) % high, Math.floor(at / deep / high) - (wide - 1) / 2];
    return cube(0.5, 1, [0.25 + x / 2, 0.25 + y / 2, 0.502 * z]);
  });
  const blade = {
    type: 'kinematic',
    shape: box(0.1, 1, 3),
    position: [deep / 2 + 0.2, 1.01, 0.1],
    velocity: [-2, 0, 0],
  };
  const history = await run('cpu', [FLOOR, WALL, ...crates, blade], 15 * deep, { turn });
  // Until they are squeezed to half their depth, and then to nothing. Some fall from 5 m, at 10 m/s.
  expect(fastest(history.slice(0, 7 * deep))).toBeLessThan(6);
  expect(fastest(history)).toBeLessThan(12);
});

test.each([
  [30, UPRIGHT],
  [300, TURNED],
  [1000, UPRIGHT],
])('a boulder of %d times the mass of each in a large, loose heap does not bounce off it', async (mass, turn) => {
  const [side, half, random] = [14, 4.9, seededRandom(mass)];
  const world = await makeWorld('cpu', { gravity: rotate(turn, [0, -G, 0]) });
  const place = (body) => world.addBody(turnBody(turn, body));
  place(FLOOR);
  for (const [x, z] of [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
  ])
    place({ type: 'static', shape: box(half, 5, half), position: [2 * half * x, 5, 2 * half * z] });
  for (const at of range(4 * side * side)) {
    const [x, z, y] = [at % side, Math.floor(at / side) % side, Math.floor(at / side / side)].map(
      (step) => 0.7 * step + 0.35,
    );
    place({
      shape: at % 2 ? box(0.2) : sphere(0.25),
      mass: 1,
      rotation: randomRotation(random),
      position: [x - half, y, z - half],
    });
  }
  world.step(120);
  const boulder = place({ shape: box(0.8), mass, position: [0, 3.5, 0], velocity: [0, -6, 0] });
  const rises = (await record(world, [boulder], 60)).map(([state]) => unturnState(turn, state).velocity[1]);
  expect(Math.max(...rises)).toBeLessThan(0.2 * -Math.min(...rises));
});

test.each([1, 2, 3])('in a heap of debris of seed %d, no heavy piece sinks into a light one', async (seed) => {
  const scenario = SCENES.get('debris')(160, seed);
  const world = await openScene('cpu', scenario.scene);
  world.step(300);
  expect(healthOf(scenario, world.read()).deepestOverlap).toBeLessThan(0.005);
});
