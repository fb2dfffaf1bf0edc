/** Joints' bulk calls and refusals, and how every type passes through scene files and snapshots. */
import { expect, test } from 'vitest';
import { InputError, parseScene } from '../../src/index.ts';
import { box } from '../support/bodies.js';
import { TURNED } from '../support/frames.js';
import { about, expectNear, range } from '../support/maths.js';
import { makeWorld as makeWorldOn, onBothBackends, openScene, statesOf } from '../support/worlds.js';

const Z = [0, 0, 1];

function addMachine(world) {
  const ids = range(10).map((at) =>
    world.addBody({
      shape: box(0.2, 0.3, 0.4),
      mass: 1,
      position: [2 * at, 0, 0],
      angularVelocity: [0.5, 1, 9 * (at < 4)],
    }),
  );
  const spring = { stiffness: 30, damping: 1 };
  const joints = world.addJoints([
    { type: 'hinge', a: ids[0], axis: Z, friction: 0.01 },
    { type: 'slider', a: ids[1], axis: [0, 1, 0] },
    {
      type: 'generic',
      a: ids[2],
      linear: ['locked', { spring }, 'locked'],
      angular: ['locked', { limits: [-1, 1] }, 'free'],
    },
    { type: 'ball', a: ids[3], rotation: TURNED, swing: [1, 0.5], drive: { ...spring, rotation: about(Z, 0.3) } },
    {
      type: 'pulley',
      a: ids[4],
      b: ids[5],
      over: [
        [8, 5, 0],
        [10, 5, 0],
      ],
      ratio: 1.5,
    },
    ...range(4).map((at) => ({ type: 'distance', a: ids[6 + at], b: ids[6 + ((at + 1) % 4)] })),
  ]);
  world.addJoint({ type: 'gear', joints: joints.subarray(0, 2), ratio: -0.05 });
}

onBothBackends('joints of every type', (makeWorld, backend) => {
  test('go on alike from a scene file, and bit for bit from a snapshot', async () => {
    const [world, restored] = [await makeWorld(), await makeWorld()];
    addMachine(world);
    world.step(30);
    const reopened = await openScene(backend, parseScene(JSON.stringify(await world.toScene())));
    restored.restore(await world.snapshot());
    const [own, others] = [await world.readJoints(), await reopened.readJoints()];
    expect(Math.abs(own.positions[0])).toBeGreaterThan(Math.PI);
    expectNear(
      [...others.coordinates].filter((_, at) => at < 24),
      [...own.coordinates].filter((_, at) => at < 24),
      0.25,
    );
    for (const each of [world, reopened, restored]) each.step(10);
    const states = await statesOf(world);
    expect(await statesOf(restored)).toEqual(states);
    for (const [at, { position, rotation }] of (await statesOf(reopened)).entries())
      expectNear([...position, ...rotation], [...states[at].position, ...states[at].rotation], 0.01, `body ${at}`);
  });
});

test.each([
  [() => ({ type: 'gear', joints: [1, 1] }), /joints must be two different/],
  [
    ({ hinge, ball }) => ({ type: 'gear', joints: [hinge, ball] }),
    /joints\[1\] must be a hinge or a slider, not a ball/,
  ],
  [({ hinge, ball }) => ({ type: 'gear', joints: [hinge, ball], ratio: 0 }), /ratio must not be 0/],
  [({ a, b }) => ({ type: 'pulley', a, b }), /over is missing/],
  [({ a, b }) => ({ type: 'pulley', a, b, over: [Z, Z], ratio: -1 }), /ratio must be positive/],
  [({ a }) => ({ type: 'generic', a, linear: ['free', 'free'] }), /linear must be a list of three/],
  [({ a }) => ({ type: 'generic', a, angular: ['free', 'loose', 'free'] }), /angular\[1\] must be one of/],
  [({ a }) => ({ type: 'generic', a, limits: [0, 1] }), /limits does not apply to a generic/],
  [({ a }) => ({ type: 'hinge', a, axis: Z, drive: { stiffness: 1 } }), /drive does not apply to a hinge/],
])('a list with the joint %s is refused whole', async (jointOf, message) => {
  const world = await makeWorldOn('cpu');
  const [a, b] = range(2).map(() => world.addBody({ shape: box(1) }));
  const [hinge, ball] = world.addJoints([
    { type: 'hinge', a, axis: Z },
    { type: 'ball', a: b },
  ]);
  const add = () => world.addJoints([{ type: 'fixed', a }, jointOf({ a, b, hinge, ball })]);
  expect(add).toThrow(InputError);
  expect(add).toThrow(new RegExp(`^addJoints: joints\\[1\\]\\.${message.source}`));
  expect([...world.readJoints().ids]).toEqual([hinge, ball]);
});

test('setJoints gives each joint its own changes, or none if one is refused', async () => {
  const world = await makeWorldOn('cpu');
  const joints = world.addJoints(
    range(2).map(() => ({ type: 'hinge', a: world.addBody({ shape: box(1), mask: 0 }), axis: Z })),
  );
  world.setJoints(joints, [{ motor: { position: 1 } }, { motor: { position: -2 } }]);
  expect(() => world.setJoints(joints, [{ motor: null }, { swing: 1 }])).toThrow(/changes\[1\]\.swing does not apply/);
  expect(() => world.setJoints(joints, [{ motor: null }])).toThrow(/one for each of ids/);
  world.step(30);
  expectNear([...world.readJoints().positions], [1, -2], 1e-3);
});
