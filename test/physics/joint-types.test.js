/** The generic joint, gears, pulleys, friction and drives, against closed forms. */
import { expect, test } from 'vitest';
import { ragdollBodies, ragdollJoints } from '../../scenes/ragdoll.ts';
import { FLOOR, G, sphere, WEIGHTLESS } from '../support/bodies.js';
import { compose, TURNED, turnBody, UPRIGHT, unturnState } from '../support/frames.js';
import { gapsOf, isAsleep, loadsOf, positionOf } from '../support/joints.js';
import { about, AXES, dot, expectNear, norm, range, rotate, scale, sub, unrotate } from '../support/maths.js';
import { makeWorld as makeWorldOn, onBothBackends, record, stateOf, statesOf } from '../support/worlds.js';

const [X, Y, Z] = AXES;
/** Its moment of inertia is 0.1. */
const BALL = { shape: sphere(0.5), mass: 1, mask: 0 };
const only = (axis, options, others = 'locked') => range(3).map((at) => (at === axis ? options : others));
const coordinatesOf = async (world, joint) => [...(await world.readJoints([joint])).coordinates];
const angleBetween = (p, q) => 2 * Math.acos(Math.min(Math.abs(dot(p, q)), 1));

onBothBackends('the generic joint', (makeWorld) => {
  test('each of its six axes takes a limit, a motor and a spring, in a turned frame', async () => {
    const world = await makeWorld(WEIGHTLESS);
    const cases = range(6).flatMap((axis) => [
      { axis, options: { limits: [-0.2, 0.3] }, push: 20, expected: 0.3 },
      { axis, options: { limits: [-0.2, 0.3] }, push: -20, expected: -0.2 },
      { axis, options: { motor: { velocity: -6 } }, push: 20, expected: -4 },
      { axis, options: { motor: { position: 2.5 } }, push: 20, expected: 2.5 },
      {
        axis,
        options: { spring: { stiffness: 400, damping: axis < 3 ? 40 : 13, position: 0.2 } },
        push: 20,
        expected: 0.25,
      },
    ]);
    const ids = cases.map(() => world.addBody(BALL));
    const joints = world.addJoints(
      cases.map(({ axis, options }, at) => ({
        type: 'generic',
        a: ids[at],
        rotation: TURNED,
        [axis < 3 ? 'linear' : 'angular']: only(axis % 3, options),
      })),
    );
    for (const _ of range(40)) {
      cases.forEach(({ axis, push }, at) =>
        world[axis < 3 ? 'applyForce' : 'applyTorque'](ids[at], rotate(TURNED, scale(AXES[axis % 3], push))),
      );
      world.step();
    }
    const states = await statesOf(world, ids);
    for (const [at, { axis, expected }] of cases.entries()) {
      const own = range(6).map((each) => (each === axis ? expected : 0));
      expectNear(await coordinatesOf(world, joints[at]), own, 0.005 * Math.max(Math.abs(expected), 1), `case ${at}`);
      expectNear(states[at].position, rotate(TURNED, own.slice(0, 3)), 0.02);
      const turn = about(rotate(TURNED, AXES[axis % 3]), axis < 3 ? 0 : expected);
      expect(angleBetween(states[at].rotation, turn)).toBeLessThan(0.02);
    }
  });

  test('a planar joint leaves a body its motion in the plane, and takes the rest', async () => {
    const world = await makeWorld({ gravity: rotate(TURNED, [1, -G, 0]) });
    const id = world.addBody(turnBody(TURNED, { ...BALL, velocity: [1, 2, 3], angularVelocity: [1, 2, 3] }));
    const [linear, angular] = [only(1, 'locked', 'free'), only(1, 'free')];
    const joint = world.addJoint({ type: 'generic', a: id, rotation: TURNED, linear, angular });
    world.step(30);
    const { velocity, spin } = unturnState(TURNED, await stateOf(world, id));
    expectNear([...velocity, ...spin], [1.5, 0, 3, 0, 2, 0], 1e-3);
    expectNear((await loadsOf(world, [joint]))[0], rotate(TURNED, [0, G, 0]), 0.01);
  });

  test('a wheel is sprung, steered and driven by one joint', async () => {
    const world = await makeWorld();
    const id = world.addBody(BALL);
    const joint = world.addJoint({
      type: 'generic',
      a: id,
      linear: only(1, { spring: { stiffness: 400, damping: 40 } }),
      angular: [{ motor: { velocity: 30 } }, { motor: { position: 0.5 } }, 'locked'],
    });
    world.step(40);
    const { position, spin } = await stateOf(world, id);
    expectNear(position, [0, -G / 400, 0], 1e-3);
    expectNear(spin, rotate(about(Y, 0.5), [30, 0, 0]), 0.3);
    expectNear((await coordinatesOf(world, joint)).slice(3), [20, 0.5, 0], 0.2);
  });
});

onBothBackends('gears and pulleys', (makeWorld) => {
  test('geared wheels share a torque by their reflected inertia, and a rack lifts by its ratio', async () => {
    const world = await makeWorld();
    const ids = range(4).map((at) => world.addBody({ ...BALL, position: [at, 0, 0] }));
    const joints = world.addJoints(
      ids.map((a, at) => ({ type: at < 3 ? 'hinge' : 'slider', a, axis: at % 2 ? Y : Z })),
    );
    world.addJoint({ type: 'gear', joints: [joints[0], joints[1]], ratio: -3 });
    const rack = world.addJoint({ type: 'gear', joints: [joints[2], joints[3]], ratio: 0.2 });
    for (const _ of range(30)) {
      world.applyTorque(ids[0], [0, 0, 20]);
      world.step();
    }
    const [first, second, pinion, bar] = await statesOf(world, ids);
    const [driven, falling] = [20 / (0.1 + 9 * 0.1), G / (1 + 0.1 / 0.04)];
    expectNear([first.spin[2], second.spin[1]], [driven / 2, (-3 * driven) / 2], 0.03);
    expectNear([bar.velocity[1], pinion.spin[2]], [-falling / 2, -falling / 0.4], 0.01);
    const { positions } = await world.readJoints(joints);
    expectNear([positions[1] / positions[0], positions[3] / positions[2]], [-3, 0.2], 1e-3);
    expectNear((await loadsOf(world, [rack]))[0], [0, G - falling, 0], 0.02);
  });

  test.each([1, 2])(
    'Atwood’s machine with a ratio of %d accelerates as it should, and a slack rope pulls nothing',
    async (ratio) => {
      const world = await makeWorld({ gravity: rotate(TURNED, [0, -G, 0]) });
      const [a, b, c, e] = [3, 1, 1, 1].map((mass, at) =>
        world.addBody(turnBody(TURNED, { ...BALL, mass, position: [at % 2, 0, 0] })),
      );
      const over = [0, 1].map((x) => rotate(TURNED, [x, 5, 0]));
      const rope = world.addJoint({ type: 'pulley', a, b, over, ratio });
      world.addJoint({ type: 'pulley', a: c, b: e, over, ratio, length: 30 });
      world.step(30);
      const falling = (G * (3 - 1 / ratio)) / (3 + 1 / ratio ** 2);
      const speeds = (await statesOf(world)).map(({ velocity }) => unrotate(TURNED, velocity)[1]);
      expectNear(speeds, scale([-falling, falling / ratio, -G, -G], 0.5), 0.01);
      expectNear(await positionOf(world, rope), 5 + 5 * ratio, 2e-3);
      expectNear(norm((await loadsOf(world, [rope]))[0]), G + falling / ratio, 0.05);
    },
  );
});

test.each([5, 50, 500])(
  'a taut rope of %d m bears a steady load, whatever the rounding of its length',
  async (length) => {
    const along = (distance, aside = 0) => rotate(TURNED, [aside, distance, 0]);
    const world = await makeWorldOn('cpu', { gravity: along(-G), sleep: false });
    const [a, b] = [3, 1].map((mass, at) => world.addBody({ ...BALL, mass, position: along(0, at) }));
    const load = world.addBody({ ...BALL, mass: 3, position: along(0, 3), velocity: along(1) });
    const crane = world.addBody({ ...BALL, type: 'kinematic', position: along(length, 3), velocity: along(1) });
    const ropes = world.addJoints([
      { type: 'pulley', a, b, over: [along(length), along(length, 1)] },
      { type: 'distance', a: load, b: crane, limits: [0, length] },
    ]);
    world.step(10);
    for (const _ of range(40)) {
      world.step();
      expectNear((await loadsOf(world, ropes)).map(norm), [1.5 * G, 3 * G], 0.01);
    }
  },
);

test('a train of gears on a free frame keeps its ratios and its angular momentum', async () => {
  const world = await makeWorldOn('cpu', WEIGHTLESS);
  const frame = world.addBody({ ...BALL, mass: 10 });
  const ids = range(5).map(() => world.addBody(BALL));
  const hinges = world.addJoints(ids.map((b) => ({ type: 'hinge', a: frame, b, axis: Z })));
  world.addJoints(range(4).map((at) => ({ type: 'gear', joints: hinges.subarray(at, at + 2), ratio: -0.5 })));
  world.setJoint(hinges[0], { motor: { velocity: 16, maxForce: 5 } });
  world.step(120);
  const [own, ...spins] = (await statesOf(world)).map(({ spin }) => spin[2]);
  expectNear(
    spins.map((spin) => spin - own),
    [16, -8, 4, -2, 1],
    0.01,
  );
  expectNear(10 * own + spins.reduce((p, q) => p + q), 0, 0.01);
  world.removeJoint(hinges[2]);
  expect(world.readJoints().ids).toHaveLength(6);
});

onBothBackends('joint friction', (makeWorld) => {
  test('it slows each kind of joint at its torque or force, and then holds', async () => {
    const world = await makeWorld(WEIGHTLESS);
    const direction = rotate(TURNED, X);
    const cases = [
      { joint: { type: 'hinge', axis: direction }, turns: true },
      { joint: { type: 'ball' }, turns: true },
      { joint: { type: 'generic', rotation: TURNED, angular: only(0, 'free') }, turns: true },
      { joint: { type: 'slider', axis: direction } },
      { joint: { type: 'distance', anchor: scale(direction, -1), limits: [0, 9] } },
    ];
    const ids = cases.map(({ turns }) =>
      world.addBody({ ...BALL, [turns ? 'angularVelocity' : 'velocity']: scale(direction, 2) }),
    );
    world.addJoints(cases.map(({ joint, turns }, at) => ({ ...joint, a: ids[at], friction: turns ? 0.4 : 4 })));
    for (const expected of [1, 0, 0]) {
      world.step(15);
      for (const [at, { velocity, spin }] of (await statesOf(world)).entries())
        expectNear(cases[at].turns ? spin : velocity, scale(direction, expected), 0.03, `case ${at}`);
    }
  });

  test('it holds an arm level only if it exceeds the weight’s torque', async () => {
    const world = await makeWorld();
    const cases = ['hinge', 'ball'].flatMap((type) => [1.05, 0.95].map((share) => ({ type, friction: share * G })));
    const ids = cases.map(() => world.addBody({ ...BALL, position: X }));
    world.addJoints(cases.map((joint, at) => ({ ...joint, a: ids[at], anchor: [0, 0, 0], axis: Z })));
    world.step(20);
    const drop = (0.05 * G) / 1.1 / 18;
    expectNear(
      (await statesOf(world)).map(({ position }) => position[1]),
      [0, -drop, 0, -drop],
      3e-3,
    );
  });
});

onBothBackends('a ball joint’s drive and cone', (makeWorld) => {
  test('the drive turns b to its rotation from a, yields by torque over stiffness, and stops at its greatest torque', async () => {
    const world = await makeWorld(WEIGHTLESS);
    const a = world.addBody({ ...BALL, type: 'static', rotation: TURNED });
    const ids = range(3).map(() => world.addBody({ ...BALL, rotation: TURNED }));
    const goal = about([2, -1, 1], 2.5);
    const drives = [{ rotation: goal }, {}, { maxTorque: 3.5 }];
    world.addJoints(
      drives.map((drive, at) => ({ type: 'ball', a, b: ids[at], drive: { stiffness: 40, damping: 4, ...drive } })),
    );
    const direction = rotate(goal, Z);
    for (const _ of range(36)) {
      world.applyTorques(ids.slice(1), [...scale(direction, 4), ...scale(direction, 4)]);
      world.step();
    }
    const [turned, loaded, overloaded] = await statesOf(world, ids);
    expect(angleBetween(turned.rotation, compose(TURNED, goal))).toBeLessThan(0.01);
    expect(angleBetween(loaded.rotation, compose(about(direction, 0.1), TURNED))).toBeLessThan(0.003);
    const [[before], [after]] = [[overloaded], (world.step(), await statesOf(world, ids.slice(2)))];
    expectNear(sub(after.spin, before.spin), scale(direction, -3.5 / 0.1 / 60), 0.02);
  });

  test('an elliptical cone stops a swing on its ellipse, in every direction', async () => {
    const world = await makeWorld(WEIGHTLESS);
    const headings = range(8).map((at) => [0, Math.cos((at * Math.PI) / 4), Math.sin((at * Math.PI) / 4)]);
    const ids = headings.map((heading) =>
      world.addBody({ ...BALL, angularVelocity: rotate(TURNED, scale(heading, 6)) }),
    );
    world.addJoints(ids.map((a) => ({ type: 'ball', a, rotation: TURNED, swing: [0.9, 0.3] })));
    const reach = ({ rotation }) => {
      const [x, y, z] = unrotate(TURNED, rotate(rotation, rotate(TURNED, X)));
      return (Math.acos(Math.min(x, 1)) * Math.hypot(z / 0.9, y / 0.3)) / Math.hypot(y, z);
    };
    const path = await record(world, ids, 20);
    for (const at of range(8)) expectNear(Math.max(...path.map((states) => reach(states[at]))), 1, 0.03);
  });
});

const MUSCLE = { stiffness: 3000, damping: 100 };

/** A ragdoll whose joints are driven toward the pose in which it was made. */
async function standing(backend) {
  const world = await makeWorldOn(backend);
  world.addBody({ ...FLOOR, friction: 1 });
  const bodies = ragdollBodies([0, 0, 0]);
  const ids = bodies.map((body) => world.addBody(body));
  const joints = world.addJoints(
    ragdollJoints([0, 0, 0], ids).map((joint) => ({ ...joint, [joint.type === 'ball' ? 'drive' : 'spring']: MUSCLE })),
  );
  return { world, bodies, ids, joints };
}

test('a driven ragdoll stands, sways when it is shoved, comes back, and sleeps', async () => {
  const { world, bodies, ids } = await standing('cpu');
  const lean = async () => norm(sub((await stateOf(world, ids[2])).position, bodies[2].position));
  world.step(120);
  expect(await lean()).toBeLessThan(0.02);
  world.applyImpulse(ids[1], [0, 0, 15]);
  world.step(15);
  expect(await lean()).toBeGreaterThan(0.04);
  world.step(900);
  expect(await lean()).toBeLessThan(0.03);
  expect(await isAsleep(world, ids)).toBe(true);
});

test.each(['cpu', 'gpu'])('a driven ragdoll follows an animated pose (%s)', async (backend) => {
  const { world, ids, joints } = await standing(backend);
  const poseAt = (step) => about(Z, 1 - Math.cos(step / 30));
  for (const step of range(backend === 'cpu' ? 280 : 30)) {
    const [x, y, z, w] = poseAt(step);
    const rotations = [[x, y, -z, w], poseAt(step)];
    world.setJoints(
      [joints[2], joints[7]],
      rotations.map((rotation) => ({ drive: { ...MUSCLE, rotation } })),
    );
    world.step();
    if (step % 10 < 9) continue;
    const [chest, arm] = await statesOf(world, [ids[1], ids[8]]);
    expect(angleBetween(arm.rotation, compose(chest.rotation, poseAt(step)))).toBeLessThan(0.1);
    expect(angleBetween(chest.rotation, UPRIGHT)).toBeLessThan(0.05);
  }
  expect(Math.max(...(await gapsOf(world)))).toBeLessThan(2e-3);
});
