import { expect, test } from 'vitest';
import {
  box,
  capsule,
  compound,
  cone,
  corners,
  cylinder,
  ellipsoid,
  FLOOR,
  G,
  hull,
  PLANE,
  sphere,
} from '../support/bodies.js';
import { about, add, expectNear, norm, range, rotate, scale, sub } from '../support/maths.js';
import { boxMesh } from '../support/meshes.js';
import { makeWorld, onBothBackends, record, stateOf, statesOf } from '../support/worlds.js';

const waterIn = (shape, position, fluid) => ({
  type: 'static',
  shape,
  position,
  sensor: true,
  fluid: { density: 1000, ...fluid },
});
const pool = (fluid) => waterIn(box(50, 10, 50), [0, -10, 0], fluid);
const RAFT = { shape: box(1, 0.25, 1), density: 400 };
/** Of the raft's centre. */
const AFLOAT = 0.25 - 0.5 * 0.4;
const BOAT = compound(
  { shape: hull([-2, 2].flatMap((z) => [-0.8, 0.4, z, 0.8, 0.4, z, -0.5, -0.4, z, 0.5, -0.4, z])), density: 150 },
  { shape: box(0.05, 0.15, 1), position: [0, -0.8, 0], density: 11000 },
);

const isAsleep = async (world, id) => (await world.readStatus([id])).asleep[0] === 1;

onBothBackends('a fluid', (make) => {
  test('floats a crate at its draught and rights a boat, and both go to sleep', async () => {
    const world = await make();
    world.addBody(pool({ drag: 2 }));
    const ids = [
      world.addBody({ ...RAFT, position: [0, 1, 0], rotation: about([1, 0, 1], 0.3) }),
      world.addBody({ shape: BOAT, position: [6, 0, 0], rotation: about([0, 0, 1], 2.5) }),
    ];
    world.step(720);
    const states = await statesOf(world, ids);
    expect(states[0].position[1]).toBeCloseTo(AFLOAT, 3);
    for (const { rotation } of states) expectNear(rotate(rotation, [0, 1, 0]), [0, 1, 0], 5e-3);
    expect([...(await world.readStatus(ids)).asleep]).toEqual([1, 1]);
  });
});

const SHAPES = [
  sphere(0.5),
  ellipsoid(0.7, 0.3, 0.5),
  capsule(0.3, 0.6),
  cylinder(0.4, 0.6),
  { ...box(0.5, 0.3, 0.4), rounding: 0.1 },
  { ...cylinder(0.5, 0.3), rounding: 0.1 },
  hull(corners([0.5, 0.3, 0.7]).flat()),
];

async function accelerationOf(body, water) {
  const world = await makeWorld('cpu');
  world.addBody(water);
  const id = world.addBody({ rotation: about([1, 2, 3], 1), ...body });
  world.step();
  return scale((await stateOf(world, id)).velocity, 60);
}

test.each([...SHAPES, cone(0.5, 0.5)].map((shape) => [shape.type, shape]))(
  'a sunken %s loses the weight of its volume',
  async (_, shape) => {
    const acceleration = await accelerationOf({ shape, density: 4000, position: [0, -5, 0] }, pool({ drag: 0 }));
    expectNear(acceleration, [0, -0.75 * G, 0], 1e-3);
  },
);

test.each(SHAPES.map((shape) => [shape.type, shape]))(
  'a %s of half its density floats half under',
  async (_, shape) => {
    expectNear(await accelerationOf({ shape, density: 500 }, pool({ drag: 0 })), [0, 0, 0], 0.005 * G);
  },
);

test.each([
  ['ball', { shape: sphere(0.5) }, (h) => (h * h * (1.5 - h)) / 0.5],
  [
    'log',
    { shape: cylinder(0.5, 2), rotation: about([1, 0, 0], Math.PI / 2) },
    (h) => (Math.acos(1 - 2 * h) - (1 - 2 * h) * 2 * Math.sqrt(h - h * h)) / Math.PI,
  ],
])('a %s floats at the draught of the closed form', async (_, body, shareAt) => {
  for (const draught of [0.15, 0.7]) {
    const world = await makeWorld('cpu');
    world.addBody(pool());
    const id = world.addBody({ ...body, density: 1000 * shareAt(draught), position: [0, 0.6, 0] });
    world.step(900);
    expectNear([(await stateOf(world, id)).position[1]], [0.5 - draught], 4e-3);
  }
});

test('with no drag, a raft bobs at √(g / draught) and keeps its energy', async () => {
  const world = await makeWorld('cpu');
  world.addBody(pool({ drag: 0 }));
  const id = world.addBody({ ...RAFT, position: [0, AFLOAT + 0.1, 0] });
  (await record(world, [id], 600)).forEach(([{ position }], at) =>
    expectNear([position[1] - AFLOAT], [0.1 * Math.cos((Math.sqrt(G / 0.2) * (at + 1)) / 60)], 4e-3),
  );
});

test.each([
  ['a beach ball', { shape: sphere(0.3), density: 3 }],
  ['a sheet of foam', { shape: box(1, 0.01, 0.5), density: 20, rotation: about([1, 0, 2], 0.5) }],
  ['a cork of 1 cm', { shape: cylinder(0.005, 0.01), density: 240 }],
  ['a ship', { shape: box(15, 8, 45), density: 300 }],
])('%s settles and sleeps, whether it is dropped or let go from below', async (_, body) => {
  for (const y of [3, -1.5]) {
    const world = await makeWorld('cpu');
    world.addBody(waterIn(PLANE));
    const id = world.addBody({ ...body, position: [0, y, 0] });
    const speeds = (await record(world, [id], 1800)).map(([{ velocity }]) => norm(velocity));
    expect(Math.max(...speeds)).toBeLessThan(8);
    expect(await isAsleep(world, id)).toBe(true);
  }
});

test('a loaded raft sinks by its load, a character included, and a stone sinks to the bottom', async () => {
  const world = await makeWorld('cpu');
  world.addBody(pool());
  world.addBody({ ...FLOOR, position: [0, -4, 0] });
  const raft = world.addBody({ shape: box(2, 0.25, 2), mass: 100, position: [0, 0.2, 0] });
  world.addBody({ shape: box(0.3), mass: 800, position: [1, 0.75, 0] });
  const person = world.addBody({ type: 'kinematic', shape: capsule(0.3, 0.6), position: [-1, 1.36, 0] });
  const stone = world.addBody({ shape: box(0.2), density: 2600, position: [9, 0, 0] });
  for (const _ of range(900)) {
    world.moveCharacters([person], { displacement: [0, -0.1, 0], mass: 800 });
    world.step();
  }
  const [{ position }, sunk] = await statesOf(world, [raft, stone]);
  expectNear([position[1], sunk.position[1]], [0.25 - 1.7 / 16, -2.8], 3e-3);
});

test('a stream carries a raft at its own speed, level, over the seams of its boxes', async () => {
  const world = await makeWorld('cpu');
  for (const at of range(12)) world.addBody(waterIn(box(1.5, 2, 5), [3 * at - 3, -2, 0], { flow: [2, 0, 0] }));
  const id = world.addBody({ ...RAFT, position: [0, AFLOAT, 0], rotation: about([0, 1, 0], 0.4) });
  const states = (await record(world, [id], 720)).flat();
  for (const { position } of states) expectNear([position[1]], [AFLOAT], 0.01);
  expectNear(states.at(-1).velocity, [2, 0, 0], 0.01);
});

test.each([
  ['a plane', PLANE, 0],
  ['a cylinder', cylinder(9, 3), -3],
  ['a hull', hull(corners([9, 3, 9]).flat()), -3],
  ['a closed mesh', boxMesh(9), -9],
  ['a compound', compound({ shape: box(9, 3, 9) }, { shape: box(1), position: [20, 0, 0] }), -3],
  ['a box', box(9, 3, 9), -3],
])('%s holds a fluid, turned over and far away too', async (_, shape, y) => {
  const [rotation, origin] = [about([2, 1, 3], 2), [2e5, -3e5, 1e5]];
  const world = await makeWorld('cpu', { gravity: rotate(rotation, [0, -G, 0]) });
  const at = (height) => add(origin, rotate(rotation, [0, height, 0]));
  world.addBody({ ...waterIn(shape, at(y)), rotation });
  const id = world.addBody({ ...RAFT, position: at(-2), rotation });
  world.step(600);
  expect(norm(sub((await stateOf(world, id)).position, at(AFLOAT)))).toBeLessThan(0.01);
});

test.each([
  ['is removed', (world, water) => world.removeBody(water)],
  ['is emptied', (world, water) => world.setBody(water, { fluid: null })],
  ['is disabled', (world, water) => world.setBody(water, { enabled: false })],
  ['begins to flow', (world, water) => world.setBody(water, { fluid: { density: 1000, flow: [1, 0, 0] } })],
  ['rises', (world, water) => world.setBody(water, { type: 'kinematic', velocity: [0, 1, 0] })],
])('a raft wakes when its water %s', async (_, act) => {
  const world = await makeWorld('cpu');
  const water = world.addBody(pool());
  const id = world.addBody({ ...RAFT, position: [0, AFLOAT, 0] });
  world.setBody(id, { friction: 0.3 });
  world.step(60);
  expect(await isAsleep(world, id)).toBe(true);
  act(world, water);
  world.step(60);
  expect(norm(sub((await stateOf(world, id)).position, [0, AFLOAT, 0]))).toBeGreaterThan(0.3);
});

test('a crate that sleeps on a floor floats when the room is flooded', async () => {
  const world = await makeWorld('cpu');
  world.addBody({ ...FLOOR, position: [0, -3, 0] });
  const id = world.addBody({ ...RAFT, position: [0, -1.75, 0] });
  world.step(60);
  world.addBody(pool());
  world.step(600);
  expect((await stateOf(world, id)).position[1]).toBeCloseTo(AFLOAT, 2);
});
