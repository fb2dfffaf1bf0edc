/** Trees are exact, and loops share their loads as an elastic structure would. */
import { expect, test } from 'vitest';
import { SCENES } from '../../scenes/index.ts';
import { seededRandom } from '../../scenes/random.ts';
import { brickWall } from '../../scenes/structures.ts';
import { box, FLOOR, G, POINT, sphere, WEIGHTLESS } from '../support/bodies.js';
import { TURNED, turnBody, unturnState, UPRIGHT } from '../support/frames.js';
import { gapsOf, isAsleep, loadsOf, turnJoint } from '../support/joints.js';
import { add, cross, expectNear, norm, randomVector, range, rotate, scale, sum, totalsOf } from '../support/maths.js';
import { makeWorld as makeWorldOn, onBothBackends, openScene, record, statesOf } from '../support/worlds.js';

const shuffled = (list, random) =>
  list
    .map((item) => [random(), item])
    .toSorted(([p], [q]) => p - q)
    .map(([, item]) => item);

/** Gives the joints' ids in the order of `brickWall`, whatever order they were made in. */
async function wallIn(
  makeWorld,
  { columns = 25, courses = 20, seed, turn = UPRIGHT, breakForce, stretch = [1, 1, 1] },
) {
  const world = await makeWorld({ gravity: rotate(turn, [0, -G, 0]) });
  const stretched = (vector) => vector.map((x, axis) => x * stretch[axis]);
  const wall = brickWall(columns, courses, 0, 1);
  const bodies = wall.bodies.map(({ mass, shape, position }) => ({
    mass,
    shape: box(...stretched(shape.halfExtents)),
    position: stretched(position),
  }));
  const joints = wall.joints.map((joint) => ({ ...joint, anchor: stretched(joint.anchor) }));
  const ids = [FLOOR, ...bodies].map((body) => world.addBody(turnBody(turn, body)));
  const made = new Map();
  for (const joint of seed ? shuffled(joints, seededRandom(seed)) : joints)
    made.set(joint, world.addJoint(turnJoint(turn, { ...joint, a: ids[joint.a], b: ids[joint.b], breakForce })));
  return { world, bricks: ids.slice(1), joints: joints.map((joint) => made.get(joint)) };
}

onBothBackends('joints in any graph', (makeWorld, backend) => {
  test('a tree of light rods holds weights 1,000 times as heavy, and each joint bears what hangs from it', async () => {
    const world = await makeWorld();
    const expected = [];
    function hang(parent, x, y, depth) {
      const mass = depth === 0 ? 100 : 0.1;
      const id = world.addBody({ shape: box(0.05 + 0.1 * 2 ** depth, 0.05, 0.05), mass, position: [x, y - 0.5, 0] });
      const at = expected.push(0) - 1;
      world.addJoint({ type: 'ball', ...(parent ? { a: parent, b: id } : { a: id }), anchor: [x, y, 0] });
      const below = depth === 0 ? [] : [-1, 1].map((side) => hang(id, x + side * 0.1 * 2 ** depth, y - 0.5, depth - 1));
      return (expected[at] = below.reduce((total, load) => total + load, mass * G));
    }
    hang(undefined, 0, 0, 3);
    world.step(2);
    expectNear(
      (await loadsOf(world)).map(([, y], at) => y / expected[at]),
      expected.map(() => 1),
      0.01,
    );
    expect(Math.max(...(await gapsOf(world)))).toBeLessThan(1e-4);
  });

  test.each(['static', 'dynamic'])('a door’s two hinges on a %s frame each bear half of it', async (type) => {
    const world = await makeWorld({ sleep: false });
    const frame = world.addBody({ type, shape: box(0.1, 1, 0.1), mass: 50, position: [-0.1, 0, 0] });
    if (type === 'dynamic') world.addJoint({ type: 'fixed', a: frame });
    const door = world.addBody({ shape: box(0.4, 1, 0.02), mass: 20, position: [0.4, 0, 0] });
    const hinges = [-0.8, 0.8].map((y) =>
      world.addJoint({ type: 'hinge', a: frame, b: door, anchor: [0, y, 0], axis: [0, 1, 0] }),
    );
    world.step(40);
    for (const [, y] of await loadsOf(world, hinges)) expectNear(y / G, 10, 0.3);
  });

  test('a wheel’s 40 spokes, far more than there are colours, keep it round as it spins', async () => {
    const world = await makeWorld(WEIGHTLESS);
    const spin = [0, 0, 3];
    const bodies = [
      [0, 0, 0],
      ...range(40).map((at) => [Math.cos((at * Math.PI) / 20), Math.sin((at * Math.PI) / 20), 0]),
    ].map((position) => ({
      shape: sphere(0.05),
      mass: 1,
      position,
      velocity: cross(spin, position),
      angularVelocity: spin,
    }));
    const [hub, ...rim] = bodies.map((body) => world.addBody(body));
    world.addJoints(rim.flatMap((a, at) => [hub, rim[(at + 1) % 40]].map((b) => ({ type: 'distance', a, b }))));
    const before = totalsOf(bodies, await statesOf(world)).energy;
    world.step(backend === 'cpu' ? 300 : 20);
    const states = await statesOf(world);
    for (const { position } of states.slice(1)) expectNear(norm(position), 1, 1e-3);
    expectNear(totalsOf(bodies, states).energy / before, 1, 0.02);
  });

  test('a wall shares its load alike in whatever order its joints were made', async () => {
    const size = backend === 'cpu' ? {} : { columns: 4, courses: 4 };
    const loads = [];
    for (const seed of [undefined, 1]) {
      const { world, joints } = await wallIn(makeWorld, { ...size, seed });
      world.step(backend === 'cpu' ? 120 : 30);
      loads.push((await loadsOf(world, joints)).flat());
    }
    expectNear(loads[1], loads[0], 0.05 * (size.courses ?? 20) * 30 * G);
  });
});

test.each([
  [undefined, UPRIGHT],
  [2, TURNED],
])(
  'no joint of a wall of 25 by 20 ever bears twice a column’s weight, and it sleeps (order %s)',
  async (seed, turn) => {
    const { world, bricks } = await wallIn((options) => makeWorldOn('cpu', options), {
      seed,
      turn,
      breakForce: 2 * 20 * 30 * G,
    });
    world.step(180);
    expect(world.readJoints().broken.includes(1)).toBe(false);
    expect(await isAsleep(world, bricks)).toBe(true);
    expect(Math.max(...(await gapsOf(world)))).toBeLessThan(1e-3);
  },
);

test.each([20, 40])('a wall one brick thick and %d courses high stays upright when it is pushed', async (courses) => {
  const { world, bricks } = await wallIn((options) => makeWorldOn('cpu', options), { columns: 4, courses });
  world.step(60);
  world.applyImpulse(bricks.at(-2), [0, 0, 50]);
  for (const [{ position }] of await record(world, [bricks.at(-2)], 400))
    expect(Math.abs(position[2])).toBeLessThan(0.1);
});

test.each([
  ['bricks', 20, [1, 1, 1], UPRIGHT],
  ['bricks', 30, [1, 1, 1], TURNED],
  ['cubes', 25, [0.5, 1, 1], UPRIGHT],
  ['logs', 12, [5, 1, 1], UPRIGHT],
  ['logs', 25, [5, 1, 1], TURNED],
  ['studs', 6, [0.25, 10, 0.5], TURNED],
])('a wall of %s, %d courses high, stops swaying after a push, upright', async (_, courses, stretch, turn) => {
  const { world, bricks } = await wallIn((options) => makeWorldOn('cpu', options), {
    columns: 4,
    courses,
    stretch,
    turn,
  });
  world.step(60);
  world.applyImpulse(bricks.at(-2), rotate(turn, [0, 0, 50]));
  world.step(600);
  expect(await isAsleep(world, bricks)).toBe(true);
  const [top] = await statesOf(world, [bricks.at(-2)]);
  expect(Math.abs(unturnState(turn, top).position[2])).toBeLessThan(0.03);
});

test('bricks that a blow has wedged in a wall do not call for ever more substeps', async () => {
  const world = await openScene('cpu', SCENES.get('masonry')(1000, 1).scene, { sleep: false });
  const intact = (await world.profileStep()).dispatches;
  world.step(300);
  // There are at most eight times as many substeps as there were then.
  expect((await world.profileStep()).dispatches).toBeLessThan(4 * intact);
});

test('a ball knocks a hole in a wall, and leaves its ends standing', async () => {
  const world = await openScene('cpu', SCENES.get('masonry')(500, 1).scene);
  const before = await statesOf(world);
  world.step(120);
  const moved = (await statesOf(world)).map(({ position }, at) =>
    norm(position.map((x, k) => x - before[at].position[k])),
  );
  const { points } = world.readEvents().break;
  // The first breaks are under the ball, which is 1.2 m across.
  expect(norm([points[0], points[1] - 2.4, points[2]])).toBeLessThan(1.2);
  expect(moved.at(-1)).toBeGreaterThan(12);
  expect([1, 25, 101, 125].map((brick) => moved[brick] < 0.01)).toEqual([true, true, true, true]);
});

test.each([0.1, 0.5])(
  'no rod of a flat net of 20 by 20 weights, %d m apart and hung by its corners, stretches by 2 per cent',
  async (pitch) => {
    const world = await makeWorldOn('cpu');
    const ids = range(400).map((at) => {
      const [column, row] = [at % 20, Math.floor(at / 20)];
      const type = column % 19 === 0 && row % 19 === 0 ? 'static' : 'dynamic';
      return world.addBody({ type, shape: POINT, mass: 1, position: [column * pitch, 0, row * pitch] });
    });
    const pairs = ids.flatMap((a, at) =>
      [at % 20 < 19 && ids[at + 1], ids[at + 20]].filter(Boolean).map((b) => ({ type: 'distance', a, b })),
    );
    world.addJoints(pairs);
    let worst = 0;
    for (const _ of range(240)) {
      world.step();
      worst = Math.max(worst, ...world.readJoints().positions);
    }
    expect(worst / pitch).toBeLessThan(1.02);
  },
);

test('a net that hangs by an edge, and swings, stretches by under 2 per cent', async () => {
  const world = await openScene('cpu', SCENES.get('net')(1600, 1).scene);
  let worst = 0;
  for (const _ of range(200)) {
    world.step();
    worst = Math.max(worst, ...(await gapsOf(world)));
  }
  expect(worst / 0.5).toBeLessThan(0.02);
});

test.each([1, 2, 3, 4, 5, 6])(
  'random structure %d, with loops, trees and heavy loads, gains no energy',
  async (seed) => {
    const [world, random] = [await makeWorldOn('cpu'), seededRandom(seed)];
    const bodies = range(40).map(() => ({
      shape: box(0.1 + 0.2 * random(), 0.1 + 0.2 * random(), 0.1 + 0.2 * random()),
      mass: 10 ** (2 * random()),
      position: randomVector(random, 2),
      velocity: randomVector(random, 1),
      mask: 0,
    }));
    const ids = bodies.map((body) => world.addBody(body));
    const types = seed % 2 ? ['distance'] : ['distance', 'ball', 'ball', 'hinge', 'fixed'];
    const pick = (list) => list[Math.floor(random() * list.length)];
    for (const at of range(3)) world.addJoint({ type: 'ball', a: ids[at] });
    for (const at of range(40 + 20 * seed)) {
      const b = 3 + (at % 37);
      const [a, type] = [pick(range(b)), pick(types)];
      const anchor = scale(add(bodies[a].position, bodies[b].position), 0.5);
      world.addJoint({
        type,
        a: ids[a],
        b: ids[b],
        ...(type !== 'distance' && { anchor, axis: randomVector(random) }),
      });
    }
    const energyOf = (states) =>
      totalsOf(bodies, states).energy + G * sum(states.map(({ position }, at) => bodies[at].mass * position[1]));
    const start = energyOf(await statesOf(world));
    for (const _ of range(20)) {
      world.step(30);
      expect(energyOf(await statesOf(world))).toBeLessThan(start + 0.01 * G * sum(bodies.map(({ mass }) => mass)));
    }
  },
);

test('a heavy ball comes to rest in a net of light weights', async () => {
  const world = await makeWorldOn('cpu');
  const ids = range(81).map((at) => {
    const [x, z] = [(at % 9) - 4, Math.floor(at / 9) - 4];
    const type = Math.max(Math.abs(x), Math.abs(z)) === 4 ? 'static' : 'dynamic';
    return world.addBody({ type, shape: sphere(0.2), mass: 1, position: [x / 2, (x * x + z * z) / 40, z / 2] });
  });
  world.addJoints(
    ids.flatMap((a, at) =>
      [at % 9 < 8 && ids[at + 1], ids[at + 9]].filter(Boolean).map((b) => ({ type: 'distance', a, b })),
    ),
  );
  const ball = world.addBody({ shape: sphere(0.6), mass: 200, position: [0.2, 1, 0.2], angularDamping: 1 });
  world.step(600);
  const [{ position, velocity }] = await statesOf(world, [ball]);
  expect(position[1]).toBeGreaterThan(0.3);
  expect(norm(velocity)).toBeLessThan(0.05);
});

test('a chain that was closed into a loop is exact again once the loop is opened', async () => {
  const world = await makeWorldOn('cpu');
  const ids = range(12).map((at) =>
    world.addBody({ shape: sphere(0.05), mass: at < 11 ? 0.1 : 100, position: [0, -0.2 * at, 0] }),
  );
  const root = world.addJoint({ type: 'ball', a: ids[0] });
  world.addJoints(ids.slice(1).map((b, at) => ({ type: 'ball', a: ids[at], b })));
  const shortcut = world.addJoint({ type: 'distance', a: ids[0], b: ids[11] });
  world.step(5);
  world.removeJoint(shortcut);
  world.applyForce(ids[11], [0, -1000, 0]);
  world.step();
  expectNear((await loadsOf(world, [root]))[0][1], 101.1 * G + 1000, 10);
});

test('a chain longer than one tree may be holds its weight', async () => {
  const world = await makeWorldOn('cpu');
  const ids = range(700).map((at) => world.addBody({ shape: POINT, mass: 1, position: [0, -0.5 * at, 0] }));
  const root = world.addJoint({ type: 'ball', a: ids[0] });
  world.addJoints(ids.slice(1).map((b, at) => ({ type: 'distance', a: ids[at], b })));
  world.step(300);
  expectNear((await loadsOf(world, [root]))[0][1] / G, 700, 14);
  expect(Math.max(...world.readJoints().positions)).toBeLessThan(0.51);
});
