import { test, expect } from 'vitest';
import { about, cross, expectNear, momentsOf, norm, rotate, scale, totalsOf, unrotate } from '../support/maths.js';
import { box, ellipsoid, G, POINT, sphere, WEIGHTLESS } from '../support/bodies.js';
import { onBothBackends, stateOf, statesOf } from '../support/worlds.js';

const SOLIDS = [
  [sphere(0.5), (4 / 3) * Math.PI * 0.125],
  [box(0.2, 0.5, 1), 0.8],
  [ellipsoid(0.2, 0.5, 1), (4 / 3) * Math.PI * 0.1],
];

onBothBackends('free motion', (makeWorld) => {
  test('every shape falls at g', async () => {
    const world = await makeWorld();
    const shapes = [POINT, ...SOLIDS.map(([shape]) => shape)];
    world.addBodies({ count: 4, shapes, positions: shapes.flatMap((_, at) => [5 * at, 0, 0]), velocity: [1, 0, 0] });
    world.step(60);
    for (const [at, { position, velocity }] of (await statesOf(world)).entries()) {
      expectNear(velocity, [1, -G, 0], 1e-3);
      expectNear(position, [5 * at + 1, -G / 2, 0], 0.011);
    }
  });

  test.each(SOLIDS)('%j has the mass of its volume, and the textbook inertia in any pose', async (shape, volume) => {
    const world = await makeWorld(WEIGHTLESS);
    const rotation = about([1, -2, 3], 1.1);
    const id = world.addBody({ shape, density: 300, position: [4, 5, 6], rotation });
    const [impulse, lever, mass] = [[10, -20, 5], [0.1, 0.2, -0.3], 300 * volume];
    world.applyImpulse(id, impulse, [4.1, 5.2, 5.7]);
    const local = unrotate(rotation, cross(lever, impulse)).map((part, axis) => part / (mass * momentsOf(shape)[axis]));
    const { velocity, spin } = await stateOf(world, id);
    expectNear(velocity, scale(impulse, 1 / mass), 1e-6);
    expectNear(spin, rotate(rotation, local), 1e-5);
  });

  test('a point weighs 1 kg unless told otherwise, and does not spin', async () => {
    const world = await makeWorld(WEIGHTLESS);
    const ids = [
      world.addBody({ shape: POINT, density: 5 }),
      world.addBody({ shape: POINT, mass: 4, position: [1, 0, 0] }),
    ];
    world.applyImpulses(ids, [2, 0, 0, 2, 0, 0], [0, 1, 0, 0, 1, 0]);
    expect(await statesOf(world, ids)).toMatchObject([
      { velocity: [2, 0, 0], spin: [0, 0, 0] },
      { velocity: [0.5, 0, 0], spin: [0, 0, 0] },
    ]);
  });

  test('a force and a torque act for one step, and add up', async () => {
    const world = await makeWorld(WEIGHTLESS);
    const id = world.addBody({ shape: sphere(1), mass: 5 });
    world.applyForce(id, [100, 0, 0]);
    world.applyForce(id, [200, 0, 0], [0, 1, 0]);
    world.applyTorque(id, [0, 120, 0]);
    expect((await stateOf(world, id)).velocity).toEqual([0, 0, 0]);
    world.step(3);
    const { velocity, spin } = await stateOf(world, id);
    expectNear(velocity, [1, 0, 0], 1e-5);
    expectNear(spin, [0, 1, -200 / 120], 1e-5);
  });

  test('a force acts throughout a step that is taken in halves', async () => {
    const world = await makeWorld({ timeStep: 1 / 30 });
    const id = world.addBody({ shape: POINT });
    world.applyForce(id, [60, 0, 0]);
    world.step(2);
    expectNear((await stateOf(world, id)).velocity, [2, -G / 15, 0], 1e-5);
  });

  test.each([1, 100])('a sphere spinning at %d rad/s turns by the right angle', async (speed) => {
    const world = await makeWorld(WEIGHTLESS);
    const id = world.addBody({ shape: sphere(1), angularVelocity: [0, speed, 0] });
    world.step(60);
    expectNear(rotate((await stateOf(world, id)).rotation, [1, 0, 0]), [Math.cos(speed), 0, -Math.sin(speed)], 1e-3);
  });

  test('a long thin rod spun fast about every axis keeps its energy', async () => {
    const world = await makeWorld(WEIGHTLESS);
    const body = { shape: box(0.01, 0.015, 2), mass: 1, angularVelocity: [10, 6, 40] };
    world.addBody(body);
    const start = totalsOf([body], await statesOf(world));
    world.step(300);
    const end = totalsOf([body], await statesOf(world));
    expectNear(end.energy, start.energy, 1e-3 * start.energy);
    expectNear(end.angular, start.angular, 1e-3 * norm(start.angular));
  });

  test('a static body ignores mass, velocity and pushes; a kinematic one keeps its velocity', async () => {
    const world = await makeWorld();
    const ids = world.addBodies({
      count: 2,
      shape: box(1),
      types: ['static', 'kinematic'],
      mass: 0,
      velocity: [2, 0, 0],
    });
    world.applyImpulses(ids, [0, 5, 0, 0, 5, 0]);
    world.step(30);
    const [fixed, driven] = await statesOf(world, ids);
    expect(fixed).toMatchObject({ position: [0, 0, 0], velocity: [0, 0, 0] });
    expectNear(driven.position, [1, 0, 0], 1e-5);
  });
});
