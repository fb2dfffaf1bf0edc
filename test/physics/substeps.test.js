import { expect, test } from 'vitest';
import { Counter } from '../../src/generated/layout.ts';
import { box, cylinder, FLOOR, G, sphere } from '../support/bodies.js';
import { addCar, MASS, RIDE_HEIGHT } from '../support/cars.js';
import { engineOf, worldOn } from '../support/engines.js';
import { about, expectNear, range } from '../support/maths.js';
import { makeWorld, onBothBackends, stateOf, statesOf } from '../support/worlds.js';

/** Two arms on one upright hinge each, which balance, and spin so fast that they ask for extra substeps. */
function addRotor(world, [x, y, z], hub, velocity = [0, 0, 0]) {
  const spin = 200;
  return [-1, 1].map((side) => {
    const arm = world.addBody({
      shape: box(0.5, 0.05, 0.05),
      mass: 1,
      position: [x + side / 2, y, z],
      velocity: [velocity[0], velocity[1], velocity[2] - (side * spin) / 2],
      angularVelocity: [0, spin, 0],
      mask: 0,
    });
    world.addJoint({ type: 'hinge', a: arm, b: hub, anchor: [x, y, z], axis: [0, 1, 0] });
    return arm;
  });
}

/** A pyramid that is too large for the direct solver, and tall enough to ask for extra substeps. */
function addPyramid(world, z) {
  for (const y of range(34))
    for (const x of range(35 - y))
      world.addBody({ shape: box(0.15), mass: 1, position: [(x - (34 - y) / 2) * 0.306, (y + 0.5) * 0.3, z] });
}

/** One of each thing that the substeps solve, all in motion. Gives their ids. */
function addBystanders(world) {
  world.addBody(FLOOR);
  const add = (shape, position, more) => world.addBody({ shape, position, ...more });
  const stack = range(4).map((at) => add(box(0.5), [0.03 * at, 0.52 + 1.02 * at, 0], { mass: at < 3 ? 1 : 500 }));
  const ball = add(sphere(0.2), [3, 0.5, 0], { restitution: 0.8 });
  const top = add(cylinder(0.3, 0.05), [5, 0.16, 0], {
    rotation: about([0, 0, 1], 0.3),
    angularVelocity: [-15, 48, 0],
  });
  const links = range(3).map((at) => add(sphere(0.2), [7.5 + at, 5, 0]));
  links.forEach((a, at) => world.addJoint({ type: 'ball', a, b: links[at - 1], anchor: [7 + at, 5, 0] }));
  const ring = range(3).map((at) => add(sphere(0.2), [-3 - at, 0.3 + (at % 2), 0]));
  ring.forEach((a, at) => world.addJoint({ type: 'fixed', a, b: ring.at(at - 1) }));
  add(box(1), [-8, 1, 0], { type: 'static', sensor: true, fluid: { density: 1000 } });
  const raft = add(box(0.3), [-8, 2, 0], { density: 400 });
  const { chassis } = addCar(world, { position: [0, RIDE_HEIGHT, 6] }, {}, { throttle: 1 });
  return [...stack, ball, top, ...links, ...ring, raft, chassis];
}

/** A world that never sleeps, and a function that gives the most extra substeps of any island in its last step. */
async function watchedWorld() {
  const engine = await engineOf('cpu');
  return [worldOn(engine, { world: { sleep: false } }), () => engine.backend.peek(Counter.extraSubsteps)];
}

test.each([
  ['joints', (world) => addRotor(world, [0, 3, -9])],
  ['contacts', (world) => addPyramid(world, -9)],
])('an island whose %s need extra substeps changes no bit of any other', async (_, addIsland) => {
  const [[alone], [beside, extraSubsteps]] = [await watchedWorld(), await watchedWorld()];
  const [ids] = [alone, beside].map(addBystanders);
  addIsland(beside);
  for (const world of [alone, beside]) world.step(60);
  expect(extraSubsteps()).toBeGreaterThanOrEqual(8);
  expect(await statesOf(beside, ids)).toEqual(await statesOf(alone, ids));
});

test('a large island takes extra substeps for a boulder that lands on it, but none for a hail of pebbles', async () => {
  const most = [];
  for (const drop of [
    { shape: sphere(0.02), mass: 1e-3 },
    { shape: sphere(0.4), mass: 1e3 },
  ]) {
    const [world, extraSubsteps] = await watchedWorld();
    world.addBody(FLOOR);
    for (const at of range(800))
      world.addBody({
        shape: box(0.5),
        mass: 1,
        position: [at % 20, 0.5 + Math.floor(at / 400), Math.floor(at / 20) % 20],
      });
    world.step(30);
    for (const at of range(9)) world.addBody({ ...drop, position: [2 * at, 2.5 + at / 4, 9], velocity: [0, -5, 0] });
    const counts = range(30).map(() => {
      world.step();
      return extraSubsteps();
    });
    most.push(Math.max(...counts));
  }
  expect(most).toEqual([0, 56]);
});

onBothBackends('extra substeps', (create) => {
  test('are taken by all that rides a lift with a rotor, and by nothing else', async () => {
    const world = await create({ sleep: false });
    const velocity = [0, 3, 0];
    const lift = world.addBody({ type: 'kinematic', shape: box(9, 0.5, 9), position: [0, -0.5, 0], velocity });
    addRotor(world, [5, 2, 0], lift, velocity);
    const crate = world.addBody({ shape: box(0.5), position: [-5, 0.5, 0], velocity });
    const { chassis } = addCar(world, { position: [0, RIDE_HEIGHT, 0], velocity }, {}, { brake: 1 });
    const stone = world.addBody({ shape: sphere(0.5), position: [20, 0, 0] });
    world.step(30);
    const states = await statesOf(world, [lift, crate, chassis, stone]);
    const heights = states.map(({ position }) => position[1]);
    expectNear(heights.slice(0, 3), [1, 2, 1.5 + RIDE_HEIGHT], 2e-3);
    // Semi-implicit Euler, in 240 substeps.
    expectNear(heights[3], (-G / 8) * (1 + 1 / 240), 1e-4);
  });
});

test('a hanging deck with a rotor bears the true weights of a crate and a car', async () => {
  const world = await makeWorld('cpu', { sleep: false });
  const deck = world.addBody({ shape: box(9, 0.5, 9), mass: 5000, position: [0, -0.5, 0] });
  const joint = world.addJoint({ type: 'fixed', a: deck });
  addRotor(world, [5, 2, 0], deck);
  world.addBody({ shape: box(0.5), mass: 700, position: [-5, 0.5, 0] });
  addCar(world, { position: [0, RIDE_HEIGHT, 0] }, {}, { brake: 1 });
  world.step(90);
  expectNear(Math.abs((await world.readJoints([joint])).forces[1]) / ((5702 + MASS) * G), 1, 2e-3);
});

test.each([0, 0.8])(
  'a ball that strikes the hub of a free rotor, at restitution %d, keeps their momentum',
  async (restitution) => {
    const world = await makeWorld('cpu', { gravity: [0, 0, 0] });
    const hub = world.addBody({ shape: box(0.5), mass: 8, restitution });
    const arms = addRotor(world, [0, 0, 0], hub);
    const ball = world.addBody({ shape: sphere(0.2), mass: 5, position: [0, 2, 0], velocity: [0, -6, 0], restitution });
    world.step(40);
    const speeds = (await statesOf(world, [hub, ...arms, ball])).map(({ velocity }) => velocity[1]);
    expectNear(8 * speeds[0] + speeds[1] + speeds[2] + 5 * speeds[3], -30, 1e-3);
    expect((await stateOf(world, hub)).velocity[1]).toBeLessThan(-1.9);
  },
);

test('a slender tower of blocks in threes stands on extra substeps, stops swaying, and sinks by nothing', async () => {
  const [world, extraSubsteps] = await watchedWorld();
  world.addBody(FLOOR);
  const ids = range(54).map((at) => {
    const [level, aside] = [Math.floor(at / 3), ((at % 3) - 1) * 0.26];
    const position = level % 2 ? [0, 0.075 + 0.15 * level, aside] : [aside, 0.075 + 0.15 * level, 0];
    return world.addBody({ shape: level % 2 ? box(0.375, 0.075, 0.125) : box(0.125, 0.075, 0.375), position });
  });
  world.step(30);
  for (const id of ids) world.setBody(id, { velocity: [0.02, 0, 0.03] });
  world.step(300);
  expect(extraSubsteps()).toBeGreaterThanOrEqual(8);
  const top = await stateOf(world, ids.at(-2));
  expectNear(top.position, [0, 2.625, 0], 0.005);
  expectNear(top.velocity, [0, 0, 0], 0.002);
});
