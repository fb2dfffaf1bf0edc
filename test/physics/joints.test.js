import { expect, test } from 'vitest';
import { healthOf } from '../../scenes/health.ts';
import { SCENES } from '../../scenes/index.ts';
import { InputError, parseScene } from '../../src/index.ts';
import { box, capsule, compound, FLOOR, G, POINT, sphere, WEIGHTLESS } from '../support/bodies.js';
import { about, add, expectNear, norm, range, rotate, scale, sub, sum, totalsOf, unit } from '../support/maths.js';
import { makeWorld as makeWorldOn, onBothBackends, openScene, record, stateOf, statesOf } from '../support/worlds.js';

const Z = [0, 0, 1];
const positionOf = async (world, joint) => (await world.readJoints([joint])).positions[0];

/** Links of 1 kg from the origin along a direction, then a weight. Gives the joints and the weight. */
function hang(world, { shape, pitch, type = 'ball', direction = [0, -1, 0], links = 50, weight = 100, isReversed }) {
  const ids = range(links + 1).map((at) =>
    world.addBody({ shape, mass: at < links ? 1 : weight, position: scale(direction, (at + 0.5) * pitch) }),
  );
  const order = isReversed ? range(links + 1).toReversed() : range(links + 1);
  for (const at of order) {
    const ends = at === 0 ? { a: ids[0] } : at % 3 ? { a: ids[at - 1], b: ids[at] } : { a: ids[at], b: ids[at - 1] };
    const frame =
      type === 'distance' ? (at === 0 ? { anchor: [0, 0, 0] } : {}) : { anchor: scale(direction, at * pitch), axis: Z };
    world.addJoint({ type, ...ends, ...frame });
  }
  return ids;
}

onBothBackends('joints', (makeWorld, backend) => {
  test.each(['ball', 'hinge', 'distance'])(
    'a pendulum on a %s joint has the textbook period and keeps its energy',
    async (type) => {
      const world = await makeWorld();
      const bob = world.addBody({ shape: sphere(0.1), position: [Math.sin(1), -Math.cos(1), 0] });
      world.addJoint({ type, a: bob, anchor: [0, 0, 0], axis: Z });
      const inertia = type === 'distance' ? 1 : 1.004;
      // 1.0663342 is the period at an amplitude of one radian, over that of small swings.
      const period = 2 * Math.PI * Math.sqrt(inertia / G) * 1.0663342;
      const swings = backend === 'cpu' ? 10.25 : 1.25;
      const steps = Math.round(60 * swings * period);
      world.step(steps);
      const { position, velocity } = await stateOf(world, bob);
      const speed = Math.sqrt((2 * G * (1 - Math.cos(1))) / inertia);
      expectNear(norm(position), 1, 1e-4);
      expectNear(norm(velocity) / speed, 1, 2e-3);
      expectNear(position[0], -speed * (steps / 60 - swings * period), 0.02);
    },
  );

  test.each([
    [3, 270],
    [-3, 0],
    [40, 270],
  ])('a hinge limited to 0–270° and driven at %d rad/s stops at %d°', async (velocity, degrees) => {
    const world = await makeWorld(WEIGHTLESS);
    const frame = world.addBody({ type: 'static', shape: box(0.1) });
    const door = world.addBody({ shape: box(0.5, 0.05, 1), position: [0.5, 0, 0] });
    const hinge = world.addJoint({
      type: 'hinge',
      a: frame,
      b: door,
      anchor: [0, 0, 0],
      axis: Z,
      limits: [0, 1.5 * Math.PI],
      motor: { velocity },
    });
    world.step(100);
    const angle = (degrees * Math.PI) / 180;
    expectNear(await positionOf(world, hinge), angle, 1e-3);
    expectNear((await stateOf(world, door)).position, [Math.cos(angle) / 2, Math.sin(angle) / 2, 0], 1e-3);
  });

  test('a motor gives no more than its greatest torque, counts whole turns, and can be told where to go', async () => {
    const world = await makeWorld(WEIGHTLESS);
    const wheel = world.addBody({ shape: sphere(1), mass: 5 });
    const axle = world.addJoint({ type: 'hinge', a: wheel, axis: [1, 2, 2], motor: { velocity: 99, maxForce: 40 } });
    world.step(60);
    expectNear((await stateOf(world, wheel)).spin, scale(unit([1, 2, 2]), 20), 0.01);
    const { positions, torques } = await world.readJoints();
    expectNear([positions[0], norm([...torques])], [10, 40], 0.03);
    world.setJoint(axle, { motor: { position: -7, maxForce: 400 } });
    world.step(70);
    expectNear(await positionOf(world, axle), -7, 1e-3);
  });

  test('a slider runs down its axis at g sin θ without turning, to its limit, and reports its load', async () => {
    const world = await makeWorld();
    const axis = [0.8, -0.6, 0];
    const id = world.addBody({ shape: box(0.2, 0.3, 0.4), mass: 2, position: [0, 0, 1] });
    const rail = world.addJoint({ type: 'slider', a: id, anchor: [0, 0, 0], axis, limits: [-1, 2] });
    world.step(30);
    expectNear((await stateOf(world, id)).velocity, scale(axis, 0.3 * G), 1e-3);
    world.step(30);
    const { position, rotation } = await stateOf(world, id);
    expectNear([...position, ...rotation], [1.6, -1.2, 1, 0, 0, 0, 1], 1e-3);
    const { forces, torques } = await world.readJoints([rail]);
    expectNear([...forces, ...torques], [0, 2 * G, 0, -2 * G, 0, 0], 0.02);
  });

  test('a rope is slack until it is taut, and a spring swings at the root of k over m', async () => {
    const world = await makeWorld();
    const [dropped, sprung] = world.addBodies({ count: 2, shape: POINT, mass: 2, positions: [0, -1, 0, 5, -1, 0] });
    world.addJoint({ type: 'distance', a: dropped, anchor: [0, 0, 0], limits: [0, 3] });
    world.addJoint({ type: 'distance', a: sprung, anchor: [5, 0, 0], spring: { stiffness: 50 } });
    for (const [at, [a, b]] of (await record(world, [dropped, sprung], 90)).entries()) {
      const time = (at + 1) / 60;
      expectNear(a.position[1], Math.max(-1 - (G * time * time) / 2, -3), 0.01);
      expectNear(b.position[1], -1 - (G / 25) * (1 - Math.cos(5 * time)), 3e-3);
    }
  });

  test.each([
    ['its centre', {}, [2, 0, 0]],
    ['a point of it', { anchor: [1.75, 0, 0] }, [1.75, 0, 0]],
  ])('with no b, a distance joint hangs a body by %s from anchorB', async (_, options, start) => {
    const world = await makeWorld();
    const id = world.addBody({ shape: box(0.25), position: [2, 0, 0] });
    world.addJoint({ type: 'distance', a: id, anchorB: [0, 0, 0], ...options });
    const ends = (await record(world, [id], 50)).map(([{ position, rotation }]) =>
      add(position, rotate(rotation, sub(start, [2, 0, 0]))),
    );
    for (const end of ends) expectNear(norm(end), start[0], 5e-3);
    // A quarter of the period of a pendulum of 2 m that starts level is 50 steps.
    expectNear(ends.at(-1)[1], -start[0], 0.02);
    const [{ anchor, anchorB }] = (await world.toScene()).joints;
    expectNear([...anchor, ...anchorB], [...ends.at(-1), 0, 0, 0], 1e-4);
  });

  test('a ball joint keeps within its cone and its twist', async () => {
    const world = await makeWorld();
    const id = world.addBody({ shape: box(0.5, 0.1, 0.1), position: [0.5, 0, 0], angularVelocity: [6, 0, 0] });
    const joint = world.addJoint({
      type: 'ball',
      a: id,
      anchor: [0, 0, 0],
      axis: [1, 0, 0],
      swing: 0.5,
      limits: [-0.2, 0.3],
    });
    for (const [{ position }] of await record(world, [id], 50))
      expect(Math.acos(Math.min(2 * position[0], 1))).toBeLessThan(0.505);
    expectNear((await stateOf(world, id)).position[0], Math.cos(0.5) / 2, 1e-3);
    expect(Math.abs((await positionOf(world, joint)) - 0.05)).toBeLessThan(0.252);
  });

  test('a beam of ten fixed joints does not sag, and its root bears the whole moment', async () => {
    const world = await makeWorld();
    const ids = hang(world, {
      shape: box(0.25, 0.05, 0.05),
      pitch: 0.5,
      type: 'fixed',
      direction: [1, 0, 0],
      links: 9,
      weight: 1,
    });
    world.step(25);
    expectNear((await stateOf(world, ids[9])).position, [4.75, 0, 0], 1e-3);
    expectNear((await world.readJoints()).torques[2], 25 * G, 0.5);
  });

  test('joined bodies that tumble keep their momentum, their angular momentum and their energy', async () => {
    const world = await makeWorld(WEIGHTLESS);
    const bodies = [
      { shape: box(0.5, 0.2, 0.1), mass: 3, position: [0, 0, 0], velocity: [0, 1, 2] },
      { shape: sphere(0.3), mass: 1, position: [1, 0.2, 0], angularVelocity: [3, 0, 1] },
      { shape: box(0.2), mass: 2, position: [1, 1, 0.5], velocity: [1, 0, -2] },
    ];
    const [a, b, c] = bodies.map((body) => world.addBody(body));
    world.addJoint({ type: 'hinge', a, b, anchor: [0.6, 0, 0], axis: [0, 1, 1] });
    world.addJoint({ type: 'fixed', a: c, b });
    const before = totalsOf(bodies, await statesOf(world));
    world.step();
    const { energy } = totalsOf(bodies, await statesOf(world));
    world.step(120);
    const after = totalsOf(bodies, await statesOf(world));
    expectNear(after.momentum, before.momentum, 1e-3);
    expectNear(after.angular, before.angular, 0.02 * norm(before.angular));
    expectNear(after.energy / energy, 1, 0.02);
  });

  test.each([
    ['capsules, hanging', { shape: capsule(0.02, 0.03), pitch: 0.1 }],
    ['small balls, swinging from level', { shape: sphere(0.02), pitch: 0.2, direction: [1, 0, 0], isReversed: true }],
    ['hinged boxes, swinging', { shape: box(0.2, 0.05, 0.05), pitch: 0.5, direction: [1, 0, 0], type: 'hinge' }],
    ['points on rods, swinging', { shape: POINT, pitch: 0.1, direction: [0.6, -0.8, 0], type: 'distance' }],
  ])("a chain of 50 %s, with 100 times a link's mass, stretches under 1 per cent", async (_, chain) => {
    const world = await makeWorld();
    const ids = hang(world, chain);
    const tip = scale(chain.direction ?? [0, -1, 0], chain.pitch / 2);
    for (const states of await record(world, ids, backend === 'cpu' ? 600 : 70)) {
      const ends = states.map(({ position, rotation }) =>
        chain.type === 'distance' ? position : add(position, rotate(rotation, tip)),
      );
      const length = sum(ends.map((end, at) => norm(sub(end, ends[at - 1] ?? [0, 0, 0]))));
      expectNear(length / chain.pitch / (chain.type === 'distance' ? 50.5 : 51), 1, 0.01);
      expect(states[50].position[1]).toBeLessThan(chain.pitch);
    }
  });

  test('a bridge that is built taut carries 50 times a plank’s mass', async () => {
    const world = await makeWorld();
    const ids = hang(world, {
      shape: box(0.24, 0.05, 1),
      pitch: 0.5,
      type: 'hinge',
      direction: [1, 0, 0],
      links: 19,
      weight: 1,
    });
    world.addJoint({ type: 'hinge', a: ids[19], anchor: [10, 0, 0], axis: Z });
    const load = world.addBody({ shape: box(0.4), mass: 50, position: [5, 0.5, 0] });
    for (const [{ position }] of await record(world, [load], backend === 'cpu' ? 600 : 70))
      expectNear(position, [5, 0.35, 0], 0.17);
  });

  test('a hub holds 40 weights, far more joints than there are colours', async () => {
    const world = await makeWorld();
    const hub = world.addBody({ shape: box(5, 0.1, 0.1), mass: 10 });
    const root = world.addJoint({ type: 'fixed', a: hub });
    for (const at of range(40))
      world.addJoint({ type: 'ball', a: hub, b: world.addBody({ shape: POINT, position: [at / 4 - 4.875, -1, 0] }) });
    world.step(40);
    expectNear((await world.readJoints([root])).forces[1], 50 * G, 1);
    for (const { position } of (await statesOf(world)).slice(1)) expectNear(position[1], -1, 1e-3);
  });

  test('a cradle on strings sends out one ball, as high as the first was, and back again', async () => {
    const world = await openScene(backend, SCENES.get('cradle')(5, 1).scene);
    const ids = (await world.read()).ids.slice(2);
    const [first] = await statesOf(world, ids);
    const history = await record(world, ids, 205);
    const peak = (ball, from) => Math.max(...history.slice(from).map((states) => states[ball].position[1]));
    expectNear([peak(4, 0), peak(0, 150)], [first.position[1], first.position[1]], 0.01);
    for (const ball of [1, 2, 3]) expect(peak(ball, 0)).toBeLessThan(0.501);
  });

  test('joined bodies collide only if asked to, or once the joint is gone', async () => {
    const world = await makeWorld(WEIGHTLESS);
    const shape = compound({ shape: sphere(0.5) }, { shape: sphere(0.1), position: [0, 0.5, 0] });
    const pairs = range(3).map((at) => world.addBodies({ count: 2, shape, positions: [0, 0, 5 * at, 0.8, 0, 5 * at] }));
    const joints = pairs.map(([a, b], at) =>
      world.addJoint({ type: 'slider', a, b, axis: [1, 0, 0], collide: at === 1 }),
    );
    world.step(3);
    world.removeJoint(joints[2]);
    world.step(20);
    const gaps = await Promise.all(
      pairs.map(async (ids) => norm(sub(...(await statesOf(world, ids)).map(({ position }) => position)))),
    );
    expectNear(gaps, [0.8, 1, 1], 2e-3);
  });

  test('a joint breaks past its force or torque and not before, once, and its bodies then collide', async () => {
    const world = await makeWorld();
    const shelf = world.addBody({ type: 'static', shape: box(9, 0.1, 1), position: [0, -1, 0] });
    const loads = [
      { breakForce: 1.05 * G },
      { breakForce: 0.95 * G },
      { breakTorque: 1.05 * G },
      { breakTorque: 0.95 * G },
    ];
    const ids = loads.map((_, at) => world.addBody({ shape: box(0.1), mass: 1, position: [at, 0, 0] }));
    const joints = loads.map((load, at) =>
      world.addJoint({ type: 'fixed', a: shelf, b: ids[at], anchor: [at - 1, 0, 0], ...load }),
    );
    world.step(50);
    expect([...(await world.readJoints(joints)).broken]).toEqual([0, 1, 0, 1]);
    expectNear(
      (await statesOf(world, ids)).map(({ position }) => position[1]),
      [0, -0.8, 0, -0.8],
      2e-3,
    );
    const { steps, points, forces, ...broken } = (await world.readEvents()).break;
    expect([steps, broken.joints]).toEqual([Uint32Array.of(1, 1), Uint32Array.of(joints[1], joints[3])]);
    expectNear([...points, ...forces], [0, 0, 0, 2, 0, 0, 0, G, 0, 0, G, 0], 0.01 * G);
  });

  test('a joint takes its bodies as they are at the call, follows a kinematic one, and goes with either', async () => {
    const world = await makeWorld();
    const hand = world.addBody({ type: 'kinematic', shape: sphere(0.1) });
    const id = world.addBody({ shape: box(0.2), position: [9, 9, 9] });
    world.removeJoint(world.addJoint({ type: 'ball', a: id }));
    world.setBody(id, { position: [1, 0, 0] });
    const joint = world.addJoint({ type: 'fixed', a: hand, b: id });
    for (const at of range(20)) {
      world.moveKinematic(hand, { position: [0, (at + 1) / 10, 0], rotation: about(Z, ((at + 1) * Math.PI) / 40) });
      world.step();
    }
    world.step(3);
    expectNear((await stateOf(world, id)).position, [0, 3, 0], 2e-3);
    world.removeBody(hand);
    expect(world.hasJoint(joint)).toBe(false);
    world.step(6);
    expectNear((await stateOf(world, id)).velocity, [0, -G / 10, 0], 0.02);
  });

  test.each(backend === 'cpu' ? [1, 2, 3, 5, 9] : [1])(
    'ragdolls of seed %d land whole, and a scene file keeps their joints as they lie',
    async (seed) => {
      const trial = SCENES.get('ragdolls')(backend === 'cpu' ? 330 : 22, seed);
      const world = await openScene(backend, trial.scene);
      // Limbs that are tangled in a heap take several seconds to work free.
      world.step(backend === 'cpu' ? 600 : 240);
      const { escaped, deepestOverlap } = healthOf(trial, await world.read());
      expect([escaped, deepestOverlap < 0.01]).toEqual([0, true]);
      const saved = await world.toScene();
      const { positions } = await world.readJoints();
      saved.joints.forEach(({ anchor, anchorB, limits }, at) => {
        expectNear(anchor, anchorB, 3e-3);
        expectNear(positions[at], (limits[0] + limits[1]) / 2, (limits[1] - limits[0]) / 2 + 0.03);
      });
      const reopened = await openScene(backend, parseScene(JSON.stringify(saved)));
      expectNear([...(await reopened.readJoints()).positions], [...positions], 5e-3);
    },
  );
});

test.each([
  [{ type: 'weld' }, /type must be one of/],
  [{ type: 'hinge' }, /axis is missing/],
  [{ type: 'hinge', axis: [0, 0, 0] }, /axis must not be zero/],
  [{ type: 'ball', b: 5 }, /b 5 is stale/],
  [{ type: 'ball', limits: [2, 1] }, /limits must have the least first/],
  [{ type: 'ball', motor: {} }, /motor must have a velocity or a position/],
  [{ type: 'fixed', limits: [0, 1] }, /limits does not apply to a fixed joint/],
  [{ type: 'distance', limits: [-1, 1] }, /limits\[0\] must be a length/],
  [{ type: 'ball', anchor: [0, NaN, 0] }, /anchor\[1\] must be a finite/],
])('the joint %j is refused', async (options, message) => {
  const world = await makeWorldOn('cpu');
  const a = world.addBody(FLOOR);
  expect(() => world.addJoint({ a, ...options })).toThrow(InputError);
  expect(() => world.addJoint({ a, ...options })).toThrow(message);
  expect(world.readJoints().ids.length).toBe(0);
});
