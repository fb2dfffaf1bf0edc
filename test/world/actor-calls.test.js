/** Characters, vehicles, fluids and blasts through the API: bad input, lifetimes, files, and repeatability. */
import { expect, test } from 'vitest';
import { SCENES } from '../../scenes/index.ts';
import { healthOf } from '../../scenes/health.ts';
import { parseScene } from '../../src/index.ts';
import { decode, encode } from '../../src/host/snapshots/format.ts';
import { box, capsule, FLOOR, sphere } from '../support/bodies.js';
import { addCar, CHASSIS, wheelsOf } from '../support/cars.js';
import { expectNear, range } from '../support/maths.js';
import { makeWorld, onBothBackends, openScene } from '../support/worlds.js';

const PERSON = { type: 'kinematic', shape: capsule(0.3, 0.6) };
const STILL = { displacement: [0, 0, 0] };

/** Cars and people on a raft, and crates that the people push. */
async function ferry(make, options) {
  const world = await make(options);
  world.addBody({
    type: 'static',
    shape: box(50, 5, 50),
    position: [0, -5, 0],
    sensor: true,
    fluid: { density: 1000, flow: [0.2, 0, 0] },
  });
  world.addBody({ shape: box(7, 0.5, 9), density: 300, position: [0, 0.1, 0], friction: 1 });
  const cars = [-4, 4].map(
    (x) => addCar(world, { position: [x, 1.2, -5] }, {}, { throttle: 0.3, steering: -x / 20 }).car,
  );
  const people = range(4).map((at) => world.addBody({ ...PERSON, position: [at - 1.5, 1.55, 0] }));
  for (const at of range(3)) world.addBody({ shape: box(0.3), mass: 10, position: [at - 1.3, 0.9, 0.8] });
  function play(steps, each = world) {
    for (const _ of range(steps)) {
      each.moveCharacters(people, { displacement: [0, -0.05, 0.04], crouches: [0, 0.2, 0, 0.4] });
      each.step();
    }
    return Promise.all([each.read(), each.readVehicles(cars), each.readCharacters(people)]);
  }
  return { world, cars, people, play };
}

onBothBackends('a ferry with cars and people', (make) => {
  test('goes on bit for bit from a snapshot that has moves and controls waiting', async () => {
    const { world, cars, people, play } = await ferry(make);
    await play(8);
    world.setVehicles(cars, { brakes: [0.1, 0] });
    world.explode({ position: [0, 2, 2], radius: 4, impulse: 30 });
    world.moveCharacters(people, { displacement: [0.1, 0, 0] });
    const snapshot = await world.snapshot();
    world.step();
    const later = await play(8);
    world.removeVehicle(cars[0]);
    world.removeBody(people[0]);
    world.restore(snapshot);
    world.step();
    expect(await play(8)).toEqual(later);
  });
});

test('the ferry repeats bit for bit on two threads, and nearly so from the snapshot of another release', async () => {
  const [one, two] = await Promise.all(
    [1, 2].map((threads) => ferry((options) => makeWorld('cpu', options), { threads })),
  );
  expect(await two.play(40)).toEqual(await one.play(40));
  const { checksum: _, memory: _memory, ...contents } = decode('', one.world.snapshot());
  const cold = await makeWorld('cpu', { snapshot: encode(contents) });
  const [expected, found] = [await one.play(5), await one.play(5, cold)];
  for (const at of range(3)) expectNear([...found[at].positions], [...expected[at].positions], 0.02);
  expect([found[1].controls, found[2].crouches]).toEqual([expected[1].controls, expected[2].crouches]);
});

test('a scene file holds vehicles with their controls, and fluids', async () => {
  const { world, cars, play } = await ferry((options) => makeWorld('cpu', options));
  world.setVehicle(cars[1], { brake: 0.25 });
  await play(30);
  const scene = parseScene(JSON.stringify(world.toScene()));
  expect(scene.vehicles[1]).toEqual({ chassis: 3, wheels: wheelsOf(), throttle: 0.3, steering: -0.2, brake: 0.25 });
  const copy = await openScene('cpu', scene);
  for (const each of [world, copy]) each.step(20);
  expectNear([...copy.readVehicles().positions], [...world.readVehicles().positions], 0.01);
});

test('a vehicle goes with its chassis, and what takes their slots inherits nothing', async () => {
  const world = await makeWorld('cpu');
  world.addBody(FLOOR);
  const { chassis, car } = addCar(world, {}, {}, { throttle: 1 });
  const person = world.addBody({ ...PERSON, position: [5, 0.91, 0] });
  world.moveCharacter(person, { ...STILL, crouch: 0.5 });
  world.step(5);
  world.setVehicle(car, { steering: 1 });
  world.moveCharacters([person], { displacement: [1, 0, 0] });
  world.removeBodies([person, chassis]);
  expect([world.hasVehicle(car), world.vehicleIds().length]).toEqual([false, 0]);
  const next = addCar(world);
  const other = world.addBody({ ...PERSON, position: [5, 0.91, 0] });
  world.step(5);
  expect([...world.readVehicles([next.car]).controls]).toEqual([0, 0, 0]);
  const { positions, crouches, ground } = world.readCharacters([other]);
  expectNear([...positions, ...crouches, ...ground.bodies], [5, 0.91, 0, 0, 0], 1e-6);
});

test.each([
  [({ world, crate }) => world.moveCharacters([crate], STILL), 'moveCharacters: ids[0] must be kinematic, not dynamic'],
  [({ world, ball }) => world.moveCharacters([ball], {}), 'give either displacement or displacements'],
  [({ world, ball }) => world.moveCharacters([ball], { displacements: [0, NaN, 0] }), 'displacements[1] must be'],
  [({ world, ball }) => world.moveCharacter(ball, { ...STILL, crouch: 1 }), 'must be a plain capsule, cylinder or box'],
  [
    ({ world, ball }) => world.addVehicle({ chassis: ball, wheels: wheelsOf() }),
    'chassis must be dynamic, not kinematic',
  ],
  [({ world, chassis }) => world.addVehicle({ chassis, wheels: wheelsOf() }), 'chassis already has a vehicle'],
  [({ world, crate }) => world.addVehicle({ chassis: crate, wheels: [] }), 'wheels must be a list of 1 to 32'],
  [
    ({ world, crate }) => world.addVehicle({ chassis: crate, wheels: wheelsOf({ radius: 0 }) }),
    'wheels[0].radius must be',
  ],
  [({ world, car }) => world.setVehicle(car, { brake: -1 }), 'brake must be a number from 0 to 1'],
  [({ world, car }) => world.setVehicles([car], { throttle: 1, steerings: [2] }), 'steerings[0] must be'],
  [({ world, car }) => world.readVehicles([car + 1]), 'is stale, or not a vehicle'],
  [({ world, crate }) => world.setBody(crate, { fluid: { density: 1 } }), 'fluid needs a sensor'],
  [({ world }) => world.explode({ position: [0, 0, 0], radius: 0, impulse: 1 }), 'radius must be a positive length'],
])('bad input %# is refused with its cause, and changes nothing', async (act, message) => {
  const world = await makeWorld('cpu');
  const scene = {
    world,
    ...addCar(world),
    crate: world.addBody(CHASSIS),
    ball: world.addBody({ ...PERSON, shape: sphere(1) }),
  };
  const before = world.snapshot();
  expect(() => act(scene)).toThrow(message);
  expect(world.snapshot()).toEqual(before);
});

async function run(name, steps) {
  const scenario = SCENES.get(name)(100, 2);
  const world = await openScene('cpu', scenario.scene);
  await scenario.setup?.(world);
  world.step(steps);
  return { world, health: healthOf(scenario, world.read()) };
}

test('the crowd keeps walking on its ground, the traffic keeps to its lanes, and the harbour comes to rest', async () => {
  const { world: crowd } = await run('crowd', 600);
  const people = crowd.bodiesIn(2);
  const { velocities } = crowd.read(people);
  expect(crowd.readCharacters(people).ground.bodies.filter(Boolean).length).toBeGreaterThan(97);
  expect(people.filter((_, at) => Math.hypot(velocities[3 * at], velocities[3 * at + 2]) > 1).length).toBeGreaterThan(
    80,
  );

  const { world: traffic, health } = await run('traffic', 900);
  const { positions, velocities: speeds } = traffic.read(traffic.bodiesIn(2));
  const radii = range(99).map((at) => Math.hypot(positions[3 * at], positions[3 * at + 2]));
  expect(radii.filter((radius) => Math.abs(radius - 4 * Math.round(radius / 4)) > 1)).toEqual([]);
  expect(range(99).filter((at) => Math.hypot(speeds[3 * at], speeds[3 * at + 2]) > 7).length).toBeGreaterThan(85);
  expect(health.escaped).toBe(0);

  const { world: harbour } = await run('harbour', 2400);
  expect(harbour.readStatus().asleep.filter(Boolean).length).toBeGreaterThan(90);
});
