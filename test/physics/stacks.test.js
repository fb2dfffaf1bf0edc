import { expect, test } from 'vitest';
import { healthOf } from '../../scenes/health.ts';
import { SCENES } from '../../scenes/index.ts';
import { about, add, expectNear, norm, range, rotate, scale, sub, sum } from '../support/maths.js';
import { oracleDepth } from '../support/oracle.js';
import { box, ellipsoid, FLOOR, G, POINT, sphere, WEIGHTLESS } from '../support/bodies.js';
import { onBothBackends, openScene, record, stateOf, statesOf } from '../support/worlds.js';

const fastest = (states) => Math.max(...states.map(({ velocity }) => norm(velocity)));

onBothBackends('resting contact', (makeWorld, backend) => {
  test.each([
    [POINT, 0],
    [sphere(0.5), 0.5],
    [box(0.5, 0.2, 0.3), 0.2],
    [ellipsoid(0.5, 0.2, 0.3), 0.2],
  ])('%j comes to rest on the floor, which bears its weight', async (shape, height) => {
    const world = await makeWorld();
    world.addBody(FLOOR);
    const id = world.addBody({ shape, mass: 3, position: [0, 1, 0] });
    world.step(60);
    const { position, velocity } = await stateOf(world, id);
    expectNear(position, [0, height, 0], 1e-3);
    expect(norm(velocity)).toBeLessThan(1e-3);
    const { forces, points, normals } = await world.contacts();
    expectNear([...forces], [3 * G], 0.01);
    expectNear([...points], [0, 0, 0], 1e-3);
    expectNear([...normals], [0, -1, 0], 1e-4);
  });

  test.each([0, 1000])('a column of ten cubes stands still, %d m from the origin', async (away) => {
    const world = await makeWorld();
    world.addBody({ ...FLOOR, position: [away, -1, away] });
    const ids = range(10).map((at) =>
      world.addBody({ shape: box(0.5), position: [away, at + 0.5, away], rotation: about([0, 1, 0], 0.2 * at) }),
    );
    world.step(240);
    const states = await statesOf(world, ids);
    expectNear(states[9].position, [away, 9.5, away], 0.01);
    expect(fastest(states)).toBeLessThan(5e-3);
  });

  test('a box topples once its centre is past its edge, and not before', async () => {
    const world = await makeWorld();
    world.addBody({ ...FLOOR, friction: 1 });
    const ids = [-0.05, 0.05].map((beyond, at) => {
      const rotation = about([0, 0, 1], -(Math.atan(0.25) + beyond));
      return world.addBody({
        shape: box(0.25, 1, 0.5),
        friction: 1,
        rotation,
        position: add([0, 0, 3 * at], rotate(rotation, [-0.25, 1, 0])),
      });
    });
    world.step(240);
    const [stood, fell] = await statesOf(world, ids);
    expect(rotate(stood.rotation, [0, 1, 0])[1]).toBeGreaterThan(0.99);
    expectNear(fell.position[1], 0.25, 5e-3);
  });

  test.each([1, 10, 1000])(
    'a cube dropped 1 m onto one %d times lighter neither crushes it nor bounces',
    async (ratio) => {
      const world = await makeWorld();
      world.addBody(FLOOR);
      world.addBody({ shape: box(0.5), mass: 1, position: [0, 0.5, 0] });
      const id = world.addBody({ shape: box(0.5), mass: ratio, position: [0.05, 2.5, 0] });
      const landed = (await record(world, [id], 70)).slice(27);
      for (const [{ position }] of landed) expectNear(position[1], 1.5, 0.01);
      expectNear(landed.at(-1)[0].position, [0.05, 1.5, 0], 5e-3);
    },
  );

  test('at 30 Hz a 2 cm cube bears one 1,000 times heavier that is dropped on it', async () => {
    const world = await makeWorld({ timeStep: 1 / 30 });
    world.addBody(FLOOR);
    world.addBody({ shape: box(0.01), density: 10, position: [0, 0.01, 0] });
    const heavy = world.addBody({ shape: box(0.01), density: 10_000, position: [0, 0.13, 0] });
    world.step(45);
    expectNear((await stateOf(world, heavy)).position[1], 0.03, 0.002);
  });

  test('a light cube bears a heavy one, and falls with it when the floor is taken away', async () => {
    const world = await makeWorld();
    const floor = world.addBody(FLOOR);
    const ids = world.addBodies({ count: 2, shape: box(0.5), masses: [1, 1000], positions: [0, 0.5, 0, 0, 1.5, 0] });
    world.step(20);
    expectNear(
      [...(await world.contacts()).forces].toSorted((a, b) => a - b),
      [1000 * G, 1001 * G],
      1,
    );
    world.removeBody(floor);
    world.step(60);
    for (const { velocity } of await statesOf(world, ids)) expectNear(velocity, [0, -G, 0], 0.05);
  });

  test('a heavy body that lands on a light one in mid-air keeps their momentum', async () => {
    const world = await makeWorld();
    const ids = world.addBodies({
      count: 2,
      shape: box(0.5),
      masses: [1, 100],
      positions: [0, 0, 0, 0, 1.01, 0],
      velocities: [0, 0, 0, 0, -5, 0],
    });
    world.step(6);
    const [light, heavy] = await statesOf(world, ids);
    expectNear(add(light.velocity, scale(heavy.velocity, 100)), [0, -500 - 10.1 * G, 0], 0.01);
    expectNear(light.velocity, heavy.velocity, 0.03);
  });

  test('a stack that is created in mid-air falls as one', async () => {
    const world = await makeWorld();
    const ids = world.addBodies({ count: 10, shape: box(0.5), positions: range(10).flatMap((at) => [0, at, 0]) });
    world.step(30);
    for (const { velocity } of await statesOf(world, ids)) expectNear(velocity, [0, -G / 2, 0], 1e-3);
  });

  test('a column of 50 that is dropped together from 1 mm gaps stands, and one that leans too far falls', async () => {
    const world = await makeWorld();
    world.addBody(FLOOR);
    const straight = world.addBodies({
      count: 50,
      shape: box(0.5),
      positions: range(50).flatMap((at) => [0, 0.501 + 1.001 * at, 0]),
    });
    const leaning = world.addBodies({
      count: 30,
      shape: box(0.5),
      positions: range(30).flatMap((at) => [0.04 * at, 0.5 + at, 20]),
    });
    world.step(360);
    expectNear((await stateOf(world, straight.at(-1))).position, [0, 49.5, 0], 0.5);
    // Its centre is 8 cm past the edge, so as a rigid rod it would by now have leant over by some 5 m.
    expect((await stateOf(world, leaning.at(-1))).position[0]).toBeGreaterThan(5);
  });

  test('a pyramid of 210 cubes stands still', async () => {
    const trial = SCENES.get('pyramids')(210, 1);
    const world = await openScene(backend, trial.scene);
    world.step(180);
    const health = healthOf(trial, await world.read());
    expect(health).toMatchObject({ escaped: 0, fallen: 0 });
    expect(health.deepestOverlap).toBeLessThan(2e-3);
    expect(fastest(await statesOf(world))).toBeLessThan(0.02);
  });

  test('a pile of every shape settles in its bin', async () => {
    const trial = SCENES.get('pile')(250, 2);
    const world = await openScene(backend, trial.scene);
    world.step(300);
    const health = healthOf(trial, await world.read());
    expect(health.escaped).toBe(0);
    expect(health.deepestOverlap).toBeLessThan(5e-3);
  });

  test('a tray carries 400 balls, far more contacts than there are colours', async () => {
    const world = await makeWorld();
    const floor = world.addBody(FLOOR);
    world.addBody({ shape: box(6, 0.25, 6), mass: 200, position: [0, 0.25, 0] });
    const positions = range(400).flatMap((at) => [(at % 20) * 0.5 - 4.75, 0.7, Math.floor(at / 20) * 0.5 - 4.75]);
    const balls = world.addBodies({ count: 400, shape: sphere(0.2), mass: 1, positions });
    world.step(90);
    for (const { position } of await statesOf(world, balls)) expectNear(position[1], 0.7, 2e-3);
    const { bodies, forces } = await world.contacts();
    expectNear(sum([...forces].filter((_, at) => bodies[2 * at + 1] === floor)), 600 * G, 6 * G);
  });

  test('bodies created overlapping part about their centre of mass, and gain no speed', async () => {
    const world = await makeWorld(WEIGHTLESS);
    world.addBodies({ count: 2, shape: sphere(0.5), masses: [1, 3], positions: [0, 0, 0, 0.2, 0, 0] });
    world.step(30);
    const states = await statesOf(world);
    expectNear(
      states.map(({ position }) => position[0]),
      [-0.6, 0.4],
      1e-3,
    );
    expect(fastest(states)).toBeLessThan(1e-5);
  });

  test('any two shapes created at one spot come apart', async () => {
    const world = await makeWorld(WEIGHTLESS);
    const shapes = [POINT, sphere(0.5), box(0.5, 0.3, 0.4), ellipsoid(0.6, 0.3, 0.4)];
    const pairs = shapes.flatMap((a, at) => shapes.slice(at).map((b) => [a, b]));
    pairs.forEach((pair, at) => world.addBodies({ count: 2, shapes: pair, position: [10 * at, 0, 0] }));
    world.step(60);
    const states = await statesOf(world);
    pairs.forEach(([a, b], at) => {
      expect(oracleDepth({ shape: a, ...states[2 * at] }, { shape: b, ...states[2 * at + 1] })).toBeLessThan(1e-3);
      expect(norm(sub(states[2 * at].position, states[2 * at + 1].position))).toBeGreaterThan(0.009);
    });
  });

  test('overlapping bodies that are already parting keep their velocities', async () => {
    const world = await makeWorld(WEIGHTLESS);
    const velocities = [-1, 0.5, 0, 1, 0, 0];
    world.addBodies({ count: 2, shape: box(0.5), restitution: 1, positions: [0, 0, 0, 0.7, 0, 0], velocities });
    world.step(30);
    expectNear([...(await world.read()).velocities], velocities, 1e-5);
  });
});
