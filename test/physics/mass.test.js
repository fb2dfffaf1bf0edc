import { describe, expect, test } from 'vitest';
import { InputError, parseScene } from '../../src/index.ts';
import { box, capsule, compound, corners, cylinder, FLOOR, G, hull, sphere, WEIGHTLESS } from '../support/bodies.js';
import { about, add, cross, expectNear, norm, rotate, scale, sub, times, unrotate } from '../support/maths.js';
import { gridMesh } from '../support/meshes.js';
import { makeWorld, openScene, record, stateOf } from '../support/worlds.js';

const SHAPES = {
  sphere: sphere(0.5),
  box: box(0.5, 0.3, 0.2),
  capsule: capsule(0.2, 0.3),
  hull: hull(corners([0.5, 0.3, 0.2], [0.1, 0, 0])),
  compound: compound({ shape: sphere(0.1), position: [0.4, 0.3, 0] }, { shape: box(0.3) }),
};
const CENTRE = [0.2, -0.1, 0.05];
const INERTIA = { moments: [1, 2, 2.5], rotation: about([1, 2, 3], 0.7) };
const centreOf = ({ position, rotation }) => add(position, rotate(rotation, CENTRE));

describe('centre of mass and inertia', () => {
  test.each(Object.keys(SHAPES))('a %s answers an impulse by them, and keeps its place and children', async (name) => {
    const world = await makeWorld('cpu', WEIGHTLESS);
    const shape = SHAPES[name];
    const pose = { position: [1, 2, 3], rotation: about([3, 1, -1], 1.1) };
    const id = world.addBody({ shape, ...pose, mass: 4 });
    const ray = { origin: [6, 2, 3], direction: [-1, 0, 0] };
    const before = await world.castRay(ray);
    world.setBody(id, { centerOfMass: CENTRE, inertia: INERTIA });
    const after = await world.castRay(ray);
    expect([after.body, after.child]).toEqual([id, before.child]);
    expectNear(after.point, before.point, 1e-5);
    const properties = world.getMassProperties(id);
    expectNear([...properties.center, ...properties.moments], [...CENTRE, ...INERTIA.moments], 1e-12);

    const [impulse, point] = [
      [1, -2, 0.5],
      [1.3, 2.4, 2.5],
    ];
    world.applyImpulse(id, impulse, point);
    const momentum = cross(sub(point, centreOf(pose)), impulse);
    world.step(60);
    const state = await stateOf(world, id);
    const principal = unrotate(INERTIA.rotation, unrotate(state.rotation, state.spin));
    expectNear(rotate(state.rotation, rotate(INERTIA.rotation, times(principal, INERTIA.moments))), momentum, 1e-4);
    expectNear(centreOf(state), add(centreOf(pose), scale(impulse, 1 / 4)), 1e-4);
    world.setBody(id, { centerOfMass: null, inertia: null });
    expect(world.getBody(id)).toEqual(world.getBody(world.addBody({ shape, mass: 4 })));
  });

  test('a weighted ball rocks with the period of a rolling pendulum', async () => {
    const world = await makeWorld('cpu', { sleep: false });
    world.addBody(FLOOR);
    const id = world.addBody({
      shape: sphere(0.5),
      mass: 1,
      centerOfMass: [0, -0.2, 0],
      position: [0, 0.5, 0],
      rotation: about([0, 0, 1], 0.1),
    });
    const period = 2 * Math.PI * Math.sqrt((0.1 + 0.3 ** 2) / (G * 0.2));
    const angles = (await record(world, [id], 120)).map(([{ rotation }]) => 2 * Math.asin(rotation[2]));
    angles.forEach((angle, step) => expectNear(angle, 0.1 * Math.cos((2 * Math.PI * (step + 1)) / 60 / period), 0.008));
  });

  test('a kinematic mesh turns about its centre of mass, and still holds a crate', async () => {
    const world = await makeWorld('cpu');
    const id = world.addBody({
      type: 'kinematic',
      shape: gridMesh(4, 4),
      centerOfMass: [1, 0, 0],
      angularVelocity: [0, 1, 0],
    });
    const crate = world.addBody({ shape: box(0.2), position: [1, 0.3, 0] });
    world.step(90);
    expectNear((await stateOf(world, id)).position, sub([1, 0, 0], rotate(about([0, 1, 0], 1.5), [1, 0, 0])), 1e-4);
    expectNear((await stateOf(world, crate)).position, [1, 0.2, 0], 0.01);
  });

  test('a body with two infinite moments turns only about its third axis, however it lands', async () => {
    const world = await makeWorld('cpu');
    world.addBody(FLOOR);
    const rotation = about([1, 2, 0.5], 0.9);
    const inertia = { moments: [Infinity, 100, Infinity] };
    const id = world.addBody({ shape: box(0.5), position: [0, 2, 0], rotation, velocity: [2, 0, 1], inertia });
    world.step(400);
    const state = await stateOf(world, id);
    expectNear(rotate(state.rotation, [0, 1, 0]), rotate(rotation, [0, 1, 0]), 1e-3);
    expect(state.position[1]).toBeGreaterThan(0.5);
    expect(norm(sub(state.rotation, rotation))).toBeGreaterThan(0.01);
  });

  test.each([[[Infinity, Infinity, Infinity]], [[Infinity, Infinity, 1]], [[1, Infinity, 1]]])(
    'joints hold a body with the moments %j',
    async (moments) => {
      for (const type of ['ball', 'hinge', 'fixed'])
        for (const axis of [
          [0, 0, 1],
          [1, 2, 3],
        ]) {
          const world = await makeWorld('cpu');
          const inertia = { moments, rotation: about(axis, 0.4) };
          const a = world.addBody({ shape: box(0.2), position: [1, 0, 0], mass: 1, inertia });
          world.addJoint({ type, a, anchor: [0, 0, 0], ...(type === 'hinge' && { axis: [0, 0, 1] }) });
          for (const [{ position }] of await record(world, [a], 90)) expectNear(norm(position), 1, 0.001, type);
        }
    },
  );

  test('a hinge stays closed as it swings a body whose infinite axis is at right angles to it, or nearly', async () => {
    for (const moments of [
      [1, Infinity, 1],
      [Infinity, 0.03, 0.03],
      [0.03, Infinity, 10],
    ])
      for (const angle of [0, 0.001]) {
        const world = await makeWorld('cpu');
        const inertia = { moments, rotation: about([1, 2, 3], angle) };
        const a = world.addBody({ shape: box(0.2), position: [1, 0, 0], mass: 1, inertia });
        world.addJoint({ type: 'hinge', a, anchor: [0, 0, 0], axis: [0, 0, 1] });
        const positions = (await record(world, [a], 240)).map(([{ position }]) => position);
        for (const position of positions) expectNear(norm(position), 1, 2e-4);
        if (angle === 0) expect(Math.min(...positions.map(([x]) => x))).toBeLessThan(-0.99);
      }
  });

  test('an infinite mass keeps its velocity under gravity, impulses and loads', async () => {
    const world = await makeWorld('cpu');
    const id = world.addBody({ shape: box(3, 0.1, 3), mass: Infinity, velocity: [0, 0.5, 0] });
    const crate = world.addBody({ shape: box(0.5), position: [2, 0.6, 0], mass: 1e5 });
    world.applyImpulse(id, [1e9, 0, 0], [0, 0, 2]);
    world.step(120);
    const { position, velocity, spin } = await stateOf(world, id);
    expectNear([...position, ...velocity, ...spin], [0, 1, 0, 0, 0.5, 0, 0, 0, 0], 1e-5);
    expectNear((await stateOf(world, crate)).position, [2, 1.6, 0], 0.005);
  });

  test('an infinite mass with a finite moment is a turntable, which shares its momentum with a load', async () => {
    const world = await makeWorld('cpu');
    const inertia = { moments: [Infinity, 10, Infinity] };
    const id = world.addBody({ shape: cylinder(2, 0.1), mass: Infinity, inertia, angularVelocity: [0, 1, 0] });
    world.addBody({ shape: box(0.1), position: [1, 0.2, 0], mass: 10 });
    world.step(120);
    const { position, spin } = await stateOf(world, id);
    expect(position).toEqual([0, 0, 0]);
    expectNear(spin, [0, 0.5, 0], 0.02);
  });
});

describe('the options for mass and surfaces', () => {
  const OPTIONS = {
    mass: Infinity,
    centerOfMass: CENTRE,
    inertia: { ...INERTIA, moments: [1, Infinity, 2] },
    staticFriction: 0.9,
    frictionCombine: 'min',
    restitutionCombine: 'multiply',
    surfaceVelocity: [1, 0, 0],
    oneWay: [0, 2, 0],
  };

  test('survive bulk calls, scene files and snapshots', async () => {
    const world = await makeWorld('cpu');
    const { mass: _, ...shared } = OPTIONS;
    const [id] = world.addBodies({
      count: 2,
      shape: box(1),
      ...shared,
      masses: [Infinity, 1],
      positions: [0, 0, 0, 0, 2.5, 0],
    });
    world.step(10);
    const opened = await openScene('cpu', parseScene(JSON.stringify(await world.toScene())));
    const restored = await makeWorld('cpu', { snapshot: await world.snapshot() });
    for (const each of [world, opened, restored]) expect(each.getBody(id)).toMatchObject(OPTIONS);
    for (const each of [world, restored]) each.step(30);
    expect(await restored.read()).toEqual(await world.read());
  });

  test.each([
    ['mass', -Infinity],
    ['mass', NaN],
    ['centerOfMass', [0, Infinity, 0]],
    ['inertia', { moments: [1, 0, 1] }],
    ['inertia', { moments: [1, NaN, 1] }],
    ['inertia', { moments: [1, 1, 1], rotation: [0, 0, 0, 0] }],
    ['inertia', {}],
    ['staticFriction', -1],
    ['frictionCombine', 'mean'],
    ['restitutionCombine', 2],
    ['surfaceVelocity', [1, 2]],
    ['oneWay', [0, 0, 0]],
  ])('refuse %s: %j by name, and change nothing', async (name, value) => {
    const world = await makeWorld('cpu');
    const id = world.addBody({ shape: box(1) });
    const before = world.getBody(id);
    const change = () => world.setBody(id, { friction: 1, [name]: value });
    expect(change).toThrow(InputError);
    expect(change).toThrow(name);
    expect(world.getBody(id)).toBe(before);
  });
});
