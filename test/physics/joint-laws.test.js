/** Joints keep energy when they spin, hold under abuse, and come to rest. */
import { expect, test } from 'vitest';
import { ragdollBodies, ragdollJoints } from '../../scenes/ragdoll.ts';
import { randomRotation, seededRandom } from '../../scenes/random.ts';
import { box, capsule, cylinder, FLOOR, G, POINT, sphere, WEIGHTLESS } from '../support/bodies.js';
import { TURNED, turnBody, UPRIGHT, unturnState } from '../support/frames.js';
import { gapsOf, isAsleep, positionOf, turnJoint } from '../support/joints.js';
import { about, add, cross, expectNear, norm, range, rotate, sub, sum, totalsOf } from '../support/maths.js';
import { makeWorld as makeWorldOn, onBothBackends, record, stateOf, statesOf } from '../support/worlds.js';

const Z = [0, 0, 1];

onBothBackends('joints that spin', (makeWorld, backend) => {
  const steps = backend === 'cpu' ? 600 : 60;
  const tolerance = (0.02 * steps) / 600;

  test.each(backend === 'cpu' ? [5, 20, 60, 150] : [20])('a hinged arm keeps its energy at %d rad/s', async (rate) => {
    const world = await makeWorld(WEIGHTLESS);
    const arm = {
      shape: box(0.5, 0.05, 0.05),
      mass: 1,
      position: [0.5, 0, 0],
      velocity: [0, rate / 2, 0],
      angularVelocity: [0, 0, rate],
    };
    const id = world.addBody(turnBody(TURNED, arm));
    world.addJoint(turnJoint(TURNED, { type: 'hinge', a: id, anchor: [0, 0, 0], axis: Z }));
    const before = totalsOf([arm], await statesOf(world)).energy;
    world.step(steps);
    expectNear(totalsOf([arm], await statesOf(world)).energy / before, 1, rate > 100 ? 0.1 : tolerance);
    expect(Math.max(...(await gapsOf(world)))).toBeLessThan(2e-3);
  });

  test.each(
    backend === 'cpu'
      ? [
          [5, 0.1, 0],
          [0.1, 5, 0.1],
          [3, 3, 3],
          [0.2, 0.1, 20],
          [20, 1, 1],
        ]
      : [[3, 3, 3]],
  )('two boxes welded into a T keep their energy and angular momentum at %d, %d, %d rad/s', async (...spin) => {
    const world = await makeWorld(WEIGHTLESS);
    const bodies = [
      { shape: box(0.5, 0.1, 0.1), position: [0, 0.3, 0] },
      { shape: box(0.1, 0.5, 0.1), position: [0, -0.3, 0] },
    ].map((body) => ({ ...body, mass: 1, angularVelocity: spin, velocity: cross(spin, body.position) }));
    const [a, b] = bodies.map((body) => world.addBody(body));
    world.addJoint({ type: 'fixed', a, b, anchor: [0, 0.2, 0] });
    const before = totalsOf(bodies, await statesOf(world));
    world.step(steps);
    const after = totalsOf(bodies, await statesOf(world));
    expectNear(after.energy / before.energy, 1, tolerance);
    expectNear(after.angular, before.angular, 0.005 * norm(before.angular));
  });

  test.each(
    backend === 'cpu'
      ? [
          [100, UPRIGHT],
          [100, TURNED],
          [-300, TURNED],
        ]
      : [[100, TURNED]],
  )('a gyroscope at %d rad/s stays level, and precesses at m g l / I ω', async (rate, turn) => {
    const world = await makeWorld({ gravity: rotate(turn, [0, -G, 0]) });
    const disc = {
      shape: cylinder(0.3, 0.02),
      mass: 1,
      position: [0.1, 0, 0],
      rotation: about(Z, -Math.PI / 2),
      angularVelocity: [rate, 0, 0],
    };
    const id = world.addBody(turnBody(turn, disc));
    world.addJoint({ type: 'ball', a: id, anchor: [0, 0, 0] });
    const path = (await record(world, [id], steps)).map(([state]) => unturnState(turn, state).position);
    for (const position of path) expect(Math.abs(Math.asin(position[1] / 0.1))).toBeLessThan(Math.PI / 60);
    const expected = (G * 0.1 * steps) / 60 / (0.045 * rate);
    expectNear(Math.atan2(-path.at(-1)[2], path.at(-1)[0]) / expected, 1, 0.05);
  });

  test.each([
    [{ position: 6 * Math.PI }, 0],
    [{ position: 6 * Math.PI }, 0.5],
    ...(backend === 'cpu'
      ? [
          [{ position: -60, velocity: 1e6 }, 0.5],
          [{ position: 20, maxForce: 1e9 }, 3],
        ]
      : []),
  ])('a servo %j turns a bar %d m from its hinge to its target, whole', async (motor, arm) => {
    const world = await makeWorld();
    const id = world.addBody({ shape: box(0.5, 0.05, 0.05), mass: 1, position: [arm, 0, 0] });
    const hinge = world.addJoint({ type: 'hinge', a: id, anchor: [0, 0, 0], axis: Z, motor });
    for (const [{ position }] of await record(world, [id], 40)) expectNear(norm(position), arm, 0.01 * (arm + 0.5));
    expectNear([await positionOf(world, hinge), norm((await stateOf(world, id)).spin)], [motor.position, 0], 2e-3);
  });
});

test.each([300, 1e4, -1e9])('a motor at %d rad/s tears neither its joint nor those beyond it', async (velocity) => {
  const world = await makeWorldOn('cpu');
  const ids = [0, 1, 2].map((x) =>
    world.addBody({ shape: box(0.5, 0.05, 0.05), mass: 1, position: [x, 0, 0], mask: 0 }),
  );
  world.addJoint({ type: 'hinge', a: ids[0], axis: Z, motor: { velocity } });
  world.addJoint({ type: 'fixed', a: ids[0], b: ids[1], anchor: [0.5, 0, 0] });
  world.addJoint({ type: 'ball', a: ids[1], b: ids[2], anchor: [1.5, 0, 0] });
  for (const _ of range(120)) {
    world.step();
    expect(Math.max(...(await gapsOf(world)))).toBeLessThan(0.02);
  }
  expectNear(Math.abs((await stateOf(world, ids[0])).spin[2]) / Math.min(Math.abs(velocity), 960), 1, 0.02);
});

test.each([
  ['thin links', 'ball', capsule(0.01, 0.04)],
  ['points on rods', 'distance', POINT],
])('a whipping chain of %s stretches by under 2 per cent at every link', async (_name, type, shape) => {
  const world = await makeWorldOn('cpu');
  const rotation = about(Z, Math.PI / 2);
  const ids = range(50).map((at) =>
    world.addBody({ shape, mass: 0.1, rotation, mask: 0, position: [0.1 * at + (type === 'ball' ? 0.05 : 0.1), 0, 0] }),
  );
  ids.forEach((id, at) =>
    world.addJoint({ type, ...(at ? { a: ids[at - 1], b: id } : { a: id }), anchor: [0.1 * at, 0, 0] }),
  );
  let worst = 0;
  for (const _ of range(400)) {
    world.step();
    worst = Math.max(worst, ...(await gapsOf(world)).map((gap) => Math.abs(gap - (type === 'ball' ? 0 : 0.1))));
  }
  expect(worst).toBeLessThan(0.002);
});

/** Ragdolls at random attitudes, one above another in columns, the highest at 10 m. */
function dropRagdolls(world, count, seed) {
  const random = seededRandom(seed);
  return range(count).flatMap((at) => {
    const turn = randomRotation(random);
    const layer = count === 1 ? 4 : at % 5;
    const centre = [
      2 * (Math.floor(at / 5) % 3) + random() - 2.5,
      1.6 + 2.1 * layer,
      2 * Math.floor(at / 15) + random() - 3.5,
    ];
    const bodies = ragdollBodies([0, -0.9, 0]).map((body) => turnBody(turn, body));
    const ids = bodies.map((body) => world.addBody({ ...body, position: add(body.position, centre) }));
    const joints = ragdollJoints([0, -0.9, 0], ids).map((joint) => turnJoint(turn, joint));
    world.addJoints(joints.map((joint) => ({ ...joint, anchor: add(joint.anchor, centre) })));
    return bodies.map((body, part) => ({ ...body, id: ids[part] }));
  });
}

test.each([
  [1, 1],
  [1, 3],
  [50, 1],
])('%d undamped ragdolls of seed %d gain no energy as they land, stay whole, and sleep', async (count, seed) => {
  const world = await makeWorldOn('cpu');
  world.addBody(FLOOR);
  const bodies = dropRagdolls(world, count, seed);
  const ids = bodies.map(({ id }) => id);
  const energyOf = (states) =>
    totalsOf(bodies, states).energy + G * sum(states.map(({ position }, at) => bodies[at].mass * position[1]));
  const start = energyOf(await statesOf(world, ids));
  let [least, rise, gap] = [start, 0, 0];
  for (const _ of range(240)) {
    world.step();
    const energy = energyOf(await statesOf(world, ids));
    [least, rise, gap] = [
      Math.min(least, energy),
      Math.max(rise, energy - least),
      Math.max(gap, ...(await gapsOf(world))),
    ];
  }
  world.step(1560);
  // A limb that is whipped into the floor is lifted out again, which gives back a little of what the fall took.
  expect({
    rise: rise < (count === 1 ? 0.01 : 1e-3) * start || rise / start,
    gap: gap < 0.02 || gap,
    asleep: await isAsleep(world, ids),
  }).toEqual({ rise: true, gap: true, asleep: true });
});

test.each([0, 0.15])('a car on its brakes, with its steering held, sleeps on a slope of %d', async (slope) => {
  const world = await makeWorldOn('cpu', { gravity: [0, -G * Math.cos(slope), G * Math.sin(slope)] });
  world.addBody({ ...FLOOR, friction: 1 });
  const chassis = world.addBody({ shape: box(0.8, 0.2, 2), mass: 1000, position: [0, 0.75, 0] });
  for (const position of [-1, 1].flatMap((x) => [-1.4, 1.4].map((z) => [x, 0.35, z]))) {
    const hub = world.addBody({ shape: sphere(0.1), mass: 10, position, mask: 0 });
    const knuckle = world.addBody({ shape: sphere(0.1), mass: 5, position, mask: 0 });
    const wheel = world.addBody({
      shape: cylinder(0.35, 0.1),
      mass: 20,
      position,
      rotation: about(Z, Math.PI / 2),
      friction: 1,
    });
    world.addJoints([
      { type: 'slider', a: chassis, b: hub, axis: [0, 1, 0], spring: { stiffness: 40_000, damping: 4000 } },
      { type: 'hinge', a: hub, b: knuckle, axis: [0, 1, 0], motor: { position: 0, maxForce: 3000 } },
      { type: 'hinge', a: knuckle, b: wheel, axis: [1, 0, 0], motor: { velocity: 0, maxForce: 2000 } },
    ]);
  }
  world.step(300);
  expect(await isAsleep(world, [chassis])).toBe(true);
  expect(norm(sub((await stateOf(world, chassis)).position, [0, 0.75 - (250 * G) / 40_000, 0]))).toBeLessThan(0.03);
});
