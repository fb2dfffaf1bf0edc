import { describe, expect, test } from 'vitest';
import { box, corners, G, hull, PLANE } from '../support/bodies.js';
import { addCar, MASS, RADIUS, RIDE_HEIGHT, sagAt, TRAVEL, WHEELBASE } from '../support/cars.js';
import { about, add, expectNear, norm, range, rotate, sub, sum, unrotate } from '../support/maths.js';
import { gridMesh } from '../support/meshes.js';
import { makeWorld, onBothBackends, record, stateOf } from '../support/worlds.js';

const ROAD = { type: 'static', shape: PLANE, friction: 1 };

async function onRoad(road, ...car) {
  const world = await makeWorld('cpu');
  const ground = world.addBody({ ...ROAD, ...road });
  return { world, ground, ...addCar(world, ...car) };
}

const isAsleep = async (world, id) => (await world.readStatus([id])).asleep[0] === 1;

onBothBackends('a vehicle', (make) => {
  test('sags by g / ω² on each wheel, which carry its weight as a lever would, and sleeps', async () => {
    const world = await make();
    const road = world.addBody(ROAD);
    const { chassis, car } = addCar(world, { position: [0, 0.7, 0], centerOfMass: [0, 0, 0.26] }, {}, { brake: 1 });
    world.step(200);
    const { compressions, loads, grounds, positions } = await world.readVehicles([car]);
    expectNear([...compressions], Array(4).fill(sagAt(1.5)), 5e-4);
    expectNear(
      [...loads],
      [0.3, 0.3, 0.2, 0.2].map((share) => share * MASS * G),
      15,
    );
    expectNear([...positions.subarray(0, 3)], [0.8, RADIUS, WHEELBASE / 2], 5e-3);
    expect([[...grounds], await isAsleep(world, chassis)]).toEqual([Array(4).fill(road), true]);
  });

  test('drives off a raft and pushes it back, with no momentum gained', async () => {
    const world = await make();
    world.addBody({ ...ROAD, friction: 0 });
    const raft = world.addBody({ shape: box(3, 0.1, 9), mass: 2400, position: [0, 0.1, 0], friction: 1 });
    const { chassis } = addCar(world, { position: [0, RIDE_HEIGHT + 0.2, 0] }, {}, { throttle: 1 });
    world.step(40);
    const [[, , forward], [, , back]] = [
      (await stateOf(world, chassis)).velocity,
      (await stateOf(world, raft)).velocity,
    ];
    expect(forward / (((4 * 300) / RADIUS / MASS) * (40 / 60))).toBeCloseTo(0.97, 1);
    expect(forward + 2 * back).toBeCloseTo(0, 3);
  });
});

test.each([1, 1.5, 3])(
  'a suspension of %d Hz bounces at that, and keeps its energy with no damper',
  async (frequency) => {
    const rest = RADIUS + TRAVEL - sagAt(frequency);
    const { world, chassis } = await onRoad({}, { position: [0, rest + 0.02, 0] }, { frequency, dampingRatio: 0 });
    const heights = (await record(world, [chassis], 240)).map(([{ position }]) => position[1]);
    heights.forEach((y, at) =>
      expect(y - rest).toBeCloseTo(0.02 * Math.cos((2 * Math.PI * frequency * (at + 1)) / 60), 2.8),
    );
  },
);

test.each([1, 0.49, 0.09])('on ground of friction %d, locked wheels stop a car in v² / 2μg', async (friction) => {
  const { world, chassis } = await onRoad({ friction }, { velocity: [0, 0, 20] }, {}, { brake: 1 });
  world.step(500);
  const { position } = await stateOf(world, chassis);
  expect(position[2] / (400 / (2 * Math.sqrt(friction) * G))).toBeCloseTo(1, 1.7);
  expect(Math.abs(position[0])).toBeLessThan(0.02);
});

test('a light brake stops it by its torque, and the throttle speeds it up by its own', async () => {
  const { world, chassis, car } = await onRoad({}, { velocity: [0, 0, 10] }, { maxBrake: 360 }, { brake: 1 });
  world.step(200);
  expect((await stateOf(world, chassis)).position[2] / (100 / 8)).toBeCloseTo(1.02, 1.5);
  world.setVehicle(car, { brake: 0, throttle: -0.5 });
  world.step(120);
  expect((await stateOf(world, chassis)).velocity[2] / (2 * (600 / RADIUS / MASS))).toBeCloseTo(-0.98, 1.7);
  const { spins, slips } = world.readVehicles();
  expect(spins[0] * RADIUS + slips[0]).toBeCloseTo((await stateOf(world, chassis)).velocity[2], 2);
});

describe('in a turn', () => {
  test.each([1, -0.4])('with the steering at %d, the rear axle goes round a circle of L / tan δ', async (steering) => {
    const { world, chassis } = await onRoad({}, { velocity: [0, 0, 2] }, {}, { steering });
    world.step(120);
    const { velocity, spin, rotation } = await stateOf(world, chassis);
    const radius = unrotate(rotation, velocity)[2] / spin[1];
    expect(radius / (WHEELBASE / Math.tan(0.5 * steering))).toBeCloseTo(1, 1.7);
    expect(norm(velocity)).toBeGreaterThan(1.7);
  });

  test.each([
    [0.8, false],
    [1.3, true],
  ])('at %d times √(μgR), it slides: %s', async (share, slides) => {
    const [grip, radius] = [0.6, 30];
    const speed = share * Math.sqrt(grip * G * radius);
    const steering = Math.atan(WHEELBASE / radius) / 0.5;
    const { world, chassis } = await onRoad({ friction: grip }, { velocity: [0, 0, speed] }, { grip }, { steering });
    const [[before], [after]] = (await record(world, [chassis], 100)).slice(-2);
    const acceleration = 60 * norm(sub(after.velocity, before.velocity));
    const expected = slides ? grip * G : norm(after.velocity) ** 2 / radius;
    expect(acceleration / expected).toBeCloseTo(1, 1);
  });
});

test.each([0, 0.8, Math.PI / 2])('its brakes hold it still on a slope, at a heading of %d rad', async (heading) => {
  const slope = about([1, 0, 0], 0.4);
  const world = await makeWorld('cpu', { sleep: false, gravity: unrotate(slope, [0, -G, 0]) });
  world.addBody(ROAD);
  const { chassis, car } = addCar(world, { rotation: about([0, 1, 0], heading) }, {}, { brake: 1 });
  world.step(240);
  const { position } = await stateOf(world, chassis);
  world.step(1200);
  expectNear((await stateOf(world, chassis)).position, position, 1e-3);
  world.setVehicle(car, { brake: 0 });
  world.step(60);
  const speed = norm((await stateOf(world, chassis)).velocity);
  expect(speed).toBeCloseTo(0.98 * G * Math.sin(0.4) * Math.cos(heading), 0.7);
});

const field = { type: 'heightfield', rows: 9, columns: 9, heights: new Float32Array(81), scale: [16, 1, 16] };
test.each([
  ['heightfields', field, 0],
  ['meshes', gridMesh(8, 12), 0],
  ['boxes', box(8, 1, 8), -1],
  ['hulls', hull(corners([8, 1, 8]).flat()), -1],
])('it drives straight and level at 60 m/s over tiles of %s', async (_, shape, y) => {
  const world = await makeWorld('cpu');
  for (const at of range(30)) for (const x of [-7.2, 8.8]) world.addBody({ ...ROAD, shape, position: [x, y, 16 * at] });
  const { chassis } = addCar(world, { velocity: [0, 0, 60] });
  const path = (await record(world, [chassis], 420)).map(([{ position }]) => position);
  for (const [x, height] of path) expectNear([x, height], [0, RIDE_HEIGHT], 0.01);
  expect(path.at(-1)[2]).toBeCloseTo(420, 0);
});

test.each([3, 15, 40])('at %d m/s it mounts a kerb of 12 cm, and is not thrown', async (speed) => {
  for (const start of [4, 4.13, 4.31]) {
    const { world, chassis } = await onRoad({}, { velocity: [0, 0, speed] });
    world.addBody({ ...ROAD, shape: box(9, 0.06, 200), position: [0, 0.06, 200 + start] });
    const states = (await record(world, [chassis], 240)).flat();
    expect(Math.max(...states.map(({ position }) => position[1]))).toBeLessThan(RIDE_HEIGHT + 0.25);
    expect(states.at(-1).position[1]).toBeCloseTo(RIDE_HEIGHT + 0.12, 2);
    expect(states.at(-1).velocity[2]).toBeLessThan(speed);
  }
});

test('it lands from 10 m on its bump stops, with no energy gained', async () => {
  const { world, chassis } = await onRoad({}, { position: [0, 10, 0] });
  const heights = (await record(world, [chassis], 300)).map(([{ position }]) => position[1]);
  expect(Math.min(...heights)).toBeGreaterThan(RADIUS - 0.02);
  expect(Math.max(...heights.slice(90))).toBeLessThan(0.8);
});

test('it behaves the same turned over and 500 km away, and in two passes', async () => {
  async function drive(rotation, origin, timeStep) {
    const world = await makeWorld('cpu', { gravity: rotate(rotation, [0, -G, 0]), timeStep });
    world.addBody({ ...ROAD, shape: gridMesh(30, 20), rotation, position: origin });
    const position = add(origin, rotate(rotation, [0, RIDE_HEIGHT, 0]));
    const { chassis } = addCar(world, { rotation, position }, {}, { throttle: 0.6, steering: 0.3 });
    world.step(Math.round(3 / timeStep));
    return unrotate(rotation, sub((await stateOf(world, chassis)).position, origin));
  }
  const plain = await drive([0, 0, 0, 1], [0, 0, 0], 1 / 60);
  expect(plain[0]).toBeGreaterThan(1);
  expectNear(await drive(about([3, 1, 2], 2.5), [3e5, 4e5, 0], 1 / 60), plain, 0.01);
  expectNear(await drive([0, 0, 0, 1], [0, 0, 0], 1 / 30), plain, 0.01);
});

test('a car rides on a lorry, whose wheels carry both, and on a light plank', async () => {
  const { world, car } = await onRoad({}, { shape: box(1.5, 0.15, 3), mass: 6000, friction: 1 }, {}, { brake: 1 });
  addCar(world, { position: [0, 2 * RIDE_HEIGHT + 0.15, 0] }, {}, { brake: 1 });
  const plank = world.addBody({ shape: box(1, 0.02, 2), mass: 5, position: [9, 0.02, 0], friction: 1 });
  const { chassis } = addCar(world, { position: [9, RIDE_HEIGHT + 0.04, 0] }, {}, { brake: 1 });
  world.step(400);
  expect(sum(world.readVehicles([car]).loads) / (7200 * G)).toBeCloseTo(1, 2);
  expectNear((await stateOf(world, plank)).position, [9, 0.02, 0], 3e-3);
  expectNear((await stateOf(world, chassis)).position, [9, RIDE_HEIGHT + 0.04, 0], 3e-3);
  expect([...world.readStatus().asleep]).toEqual([0, 1, 1, 1, 1]);
});

test.each([
  ['its throttle is opened', ({ world, car }) => world.setVehicle(car, { throttle: 1, brake: 0 })],
  ['its ground is removed', ({ world, ground }) => world.removeBody(ground)],
  [
    'its ground starts to move',
    ({ world, ground }) => world.setBody(ground, { type: 'kinematic', velocity: [1, 0, 0] }),
  ],
  ['its ground becomes a conveyor', ({ world, ground }) => world.setBody(ground, { surfaceVelocity: [1, 0, 0] })],
  ['its wheels are taken off', ({ world, car }) => world.removeVehicle(car)],
  [
    'its ground is dug away',
    ({ world, ground }) =>
      world.setHeights(ground, { row: 3, column: 3, rows: 3, columns: 3, heights: Array(9).fill(-2) }),
  ],
])('a sleeping car wakes when %s', async (_, act) => {
  const scene = await onRoad({ shape: field }, {}, {}, { brake: 1 });
  const { world, chassis, car } = scene;
  for (const _step of range(120)) {
    world.setVehicle(car, { brake: 1 });
    world.step();
  }
  expect(await isAsleep(world, chassis)).toBe(true);
  act(scene);
  world.step(30);
  expect(norm(sub((await stateOf(world, chassis)).position, [0, RIDE_HEIGHT, 0]))).toBeGreaterThan(0.2);
});
