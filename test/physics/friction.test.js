import { expect, test } from 'vitest';
import { about, expectNear, norm, range, rotate, sub } from '../support/maths.js';
import { box, ellipsoid, FLOOR, G, sphere } from '../support/bodies.js';
import { onBothBackends, stateOf, statesOf } from '../support/worlds.js';

/** A cube at rest on a ramp that falls along its own x. */
async function onRamp(makeWorld, angle, friction, yaw = 0) {
  const world = await makeWorld({
    gravity: rotate(about([0, 1, 0], yaw), [G * Math.sin(angle), -G * Math.cos(angle), 0]),
  });
  world.addBody({ ...FLOOR, friction });
  return { world, id: world.addBody({ shape: box(0.5), position: [0, 0.5, 0], friction }) };
}

onBothBackends('friction', (makeWorld) => {
  test('a spinning ball that is put down drives itself along at two sevenths of its surface speed', async () => {
    const world = await makeWorld();
    world.addBody(FLOOR);
    const id = world.addBody({ shape: sphere(0.5), position: [0, 0.5, 0], angularVelocity: [14, 0, 0] });
    world.step(60);
    expectNear((await stateOf(world, id)).velocity, [0, 0, 2], 0.01);
  });

  test('a sphere rolls down a slope at five sevenths of g sin θ', async () => {
    const world = await makeWorld();
    const rotation = about([0, 0, 1], -0.3);
    world.addBody({ ...FLOOR, rotation, position: rotate(rotation, [0, -1, 0]) });
    const id = world.addBody({ shape: sphere(0.5), position: rotate(rotation, [0, 0.5, 0]) });
    world.step(60);
    expectNear(norm((await stateOf(world, id)).velocity), (5 / 7) * G * Math.sin(0.3), 0.01);
  });

  test('a box holds on a slope just below atan μ, with no creep', async () => {
    const { world, id } = await onRamp(makeWorld, Math.atan(0.5) - 0.02, 0.5, 0.4);
    world.step(30);
    const before = await stateOf(world, id);
    world.step(150);
    expectNear((await stateOf(world, id)).position, before.position, 2e-5);
    expectNear(before.position, [0, 0.5, 0], 1e-3);
  });

  test.each([0, 0.4, Math.PI / 4, 2])('above it, a box slides at g (sin θ - μ cos θ), heading %d', async (yaw) => {
    const { world, id } = await onRamp(makeWorld, 0.6, 0.3, yaw);
    world.step(60);
    const { velocity, spin } = await stateOf(world, id);
    expectNear(velocity, rotate(about([0, 1, 0], yaw), [G * (Math.sin(0.6) - 0.3 * Math.cos(0.6)), 0, 0]), 0.02);
    expect(norm(spin)).toBeLessThan(0.02);
  });

  test('a pair takes the geometric mean of its frictions, and a box stops in v² / 2μg', async () => {
    const world = await makeWorld();
    world.addBody({ ...FLOOR, friction: 0.8 });
    const id = world.addBody({ shape: box(0.5, 0.2, 0.5), position: [0, 0.2, 0], velocity: [3, 0, 0], friction: 0.2 });
    world.step(60);
    const { position, velocity } = await stateOf(world, id);
    expectNear(position[0], 9 / (2 * 0.4 * G), 0.01);
    expect(norm(velocity)).toBeLessThan(1e-3);
  });

  test('rolling resistance stops a ball in 0.7 v² r / (g c), and holds it on a slope below c / r', async () => {
    const ball = { shape: sphere(0.5), position: [0, 0.5, 0], rollingResistance: 0.05 };
    const [level, sloped] = [await makeWorld(), await makeWorld({ gravity: [0.09 * G, -G, 0] })];
    for (const world of [level, sloped]) world.addBody(FLOOR);
    const [rolled, held] = [
      level.addBody({ ...ball, velocity: [1, 0, 0], angularVelocity: [0, 0, -2] }),
      sloped.addBody(ball),
    ];
    for (const world of [level, sloped]) world.step(120);
    const { position, velocity } = await stateOf(level, rolled);
    expectNear(position, [(0.7 * 0.5) / (G * 0.05), 0.5, 0], 0.01);
    expect(norm(velocity)).toBeLessThan(1e-4);
    expectNear((await stateOf(sloped, held)).position, [0, 0.5, 0], 1e-3);
  });

  test('spinning resistance slows a ball that spins on the spot by g c / 0.4 r², and without it nothing does', async () => {
    const world = await makeWorld();
    world.addBody(FLOOR);
    const ids = world.addBodies({
      count: 2,
      shape: sphere(0.5),
      positions: [0, 0.5, 0, 3, 0.5, 0],
      angularVelocity: [0, 10, 0],
      spinningResistances: [0.05, 0],
    });
    world.step(60);
    expectNear(
      (await statesOf(world, ids)).map(({ spin }) => spin[1]),
      [10 - (G * 0.05) / 0.1, 10],
      0.02,
    );
  });

  test('a box spun on the floor stops', async () => {
    const world = await makeWorld();
    world.addBody(FLOOR);
    const id = world.addBody({ shape: box(0.5), position: [0, 0.5, 0], angularVelocity: [0, 5, 0] });
    world.step(60);
    const { position, spin } = await stateOf(world, id);
    expect(norm(spin)).toBeLessThan(1e-3);
    expectNear(position, [0, 0.5, 0], 1e-3);
  });

  test('a box slides over the seams of a tiled floor without catching', async () => {
    const world = await makeWorld();
    for (const tile of range(12))
      world.addBody({ type: 'static', shape: box(0.5, 0.5, 2), position: [tile, -0.5, 0], friction: 0 });
    const id = world.addBody({ shape: box(0.3), position: [0, 0.3, 0], velocity: [5, 0, 0] });
    world.step(120);
    const { velocity, spin } = await stateOf(world, id);
    expectNear(velocity, [5, 0, 0], 0.01);
    expect(norm(spin)).toBeLessThan(0.01);
  });

  test('a moving platform carries what lies on it', async () => {
    const world = await makeWorld();
    const platform = world.addBody({
      type: 'kinematic',
      shape: box(5, 0.5, 5),
      position: [0, -0.5, 0],
      velocity: [1, 0, 0],
    });
    const id = world.addBody({ shape: box(0.5), position: [0, 0.5, 0] });
    world.step(60);
    const [below, above] = await statesOf(world, [platform, id]);
    expectNear(sub(above.velocity, below.velocity), [0, 0, 0], 1e-3);
  });

  test('an egg stood on end falls over, and rolls on its side', async () => {
    const world = await makeWorld();
    world.addBody(FLOOR);
    const id = world.addBody({
      shape: ellipsoid(0.3, 0.6, 0.3),
      position: [0, 0.6, 0],
      rotation: about([0, 0, 1], 0.05),
    });
    const heights = [];
    for (const _ of range(30)) {
      world.step(4);
      heights.push((await stateOf(world, id)).position[1]);
    }
    expectNear(Math.min(...heights), 0.3, 0.01);
    expect(Math.max(...heights)).toBeLessThan(0.601);
  });
});
