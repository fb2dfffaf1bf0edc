import { expect, test } from 'vitest';
import { SCENES } from '../../scenes/index.ts';
import { box, compound, cylinder, FLOOR, G, sphere, WEIGHTLESS } from '../support/bodies.js';
import { about, expectNear, range, rotate, sum } from '../support/maths.js';
import { gridMesh } from '../support/meshes.js';
import { makeWorld, onBothBackends, openScene, stateOf, statesOf } from '../support/worlds.js';

const asleep = async (world, ids) => [...(await world.readStatus(ids)).asleep];
const DUMBBELL = compound(...[-0.25, 0.25].map((x) => ({ shape: box(0.25, 0.5, 0.5), position: [x, 0, 0] })));

onBothBackends('sleep', (create) => {
  /** Two stacks of three, apart, asleep on a floor each. */
  async function stacks(options) {
    const world = await create(options);
    const floors = [gridMesh(2, 2), box(2, 1, 2)].map((shape, at) =>
      world.addBody({ type: 'static', shape, position: [9 * at, -at, 0] }),
    );
    const ids = range(6).map((at) =>
      world.addBody({
        shape: at % 3 === 1 ? DUMBBELL : box(0.5),
        mass: 1,
        position: [at < 3 ? 0 : 9, 0.5 + (at % 3), 0],
      }),
    );
    world.step(61);
    return { world, floors, ids };
  }

  /** Each stack's mean upward speed. Every body's must be what it is with sleep off. */
  async function risesAfter(act, steps) {
    const runs = [];
    for (const sleep of [true, false]) {
      const scene = await stacks({ sleep });
      act(scene);
      scene.world.step(steps);
      runs.push((await statesOf(scene.world, scene.ids)).map(({ velocity }) => velocity[1]));
    }
    expectNear(runs[0], runs[1], 1e-3);
    return [0, 3].map((at) => sum(runs[0].slice(at, at + 3)) / 3);
  }

  test('stacks at rest fall asleep, keep their contacts, and then change no bit', async () => {
    const { world, ids } = await stacks();
    expect(await asleep(world, ids)).toEqual([1, 1, 1, 1, 1, 1]);
    const before = await world.read();
    world.step(20);
    expect(await world.read()).toEqual(before);
    expectNear(sum([...(await world.contacts()).forces]), 12 * G, 0.1);
    expect((await world.castRay({ origin: [0, 9, 0], direction: [0, -1, 0] })).body).toBe(ids[2]);
  });

  test.each([
    ['a push', ({ world, ids }) => world.applyImpulse(ids[2], [0.1, 0, 0])],
    ['a touch', ({ world }) => world.addBody({ shape: sphere(0.1), position: [-0.7, 0.5, 0], velocity: [9, 0, 0] })],
    [
      'a static body put against it',
      ({ world }) => world.addBody({ type: 'static', shape: box(0.5), position: [1, 2.5, 0] }),
    ],
    [
      'a kinematic body that nears it',
      ({ world }) =>
        world.addBody({ type: 'kinematic', shape: box(0.5), position: [1.04, 1.5, 0], velocity: [-1, 0, 0] }),
    ],
    ['a new joint', ({ world, ids }) => world.addJoint({ type: 'ball', a: ids[0] })],
  ])('%s wakes that island and no other', async (_, act) => {
    const scene = await stacks();
    act(scene);
    scene.world.step(3);
    expect(await asleep(scene.world, scene.ids)).toEqual([0, 0, 0, 1, 1, 1]);
  });

  test.each([
    ['removed', (world, id) => world.removeBody(id)],
    ['moved away', (world, id) => world.setBody(id, { position: [0, -50, 0] })],
    ['disabled', (world, id) => world.setBody(id, { enabled: false })],
    ['masked out', (world, id) => world.setBody(id, { mask: 0 })],
  ])('a stack whose floor is %s falls in the next step', async (_, act) => {
    const speeds = await risesAfter(({ world, floors }) => act(world, floors[0]), 1);
    expectNear(speeds, [-G / 60, 0], 1e-3);
  });

  test('a change of gravity wakes all', async () => {
    expectNear(await risesAfter(({ world }) => world.setGravity([0, 6, 0]), 10), [1, 1], 0.02);
  });

  test('an impact on a sleeping row has the outcome that it has with sleep off', async () => {
    const ends = [];
    for (const sleep of [true, false]) {
      const world = await create({ sleep });
      world.addBody({ ...FLOOR, friction: 0 });
      const ids = world.addBodies({
        count: 4,
        shape: sphere(0.5),
        restitution: 1,
        positions: range(4).flatMap((at) => [at, 0.5, 0]),
      });
      world.addBody({ shape: sphere(0.5), friction: 0, position: [-3.2, 0.5, 0], velocity: [2, 0, 0] });
      world.step(61);
      expect(await asleep(world, ids)).toEqual(range(4).map(() => Number(sleep)));
      world.step(15);
      ends.push([...(await world.read()).positions]);
    }
    expectNear(ends[0], ends[1], 1e-4);
    expect(ends[0][12]).toBeGreaterThan(3.2);
  });

  test('slow drifters and spinners in space stay awake, and a body that is quite still sleeps', async () => {
    const world = await create(WEIGHTLESS);
    const ids = world.addBodies({
      count: 5,
      shape: box(0.5),
      positions: [0, 0, 0, 5, 0, 0, 10, 0, 0, 11, 0, 0, 20, 0, 0],
      velocities: [0, 1e-5, 0, 0, 0, 0, 0, 1e-5, 0, 0, 1e-5, 0, 0, 0, 0],
      angularVelocities: [0, 0, 0, 0, 1e-5, 0, ...range(9).map(() => 0)],
    });
    world.step(90);
    expect(await asleep(world, ids)).toEqual([0, 0, 0, 0, 1]);
  });

  test('so do a pendulum at the top of its swing, a slow slider, a spring, a rider and a body that may not sleep', async () => {
    const world = await create();
    world.addBody({ ...FLOOR, friction: 0 });
    const tilt = 2e-6;
    const pendulum = world.addBody({ shape: sphere(0.1), position: [tilt, 6, 0], rotation: about([0, 0, 1], -tilt) });
    world.addJoint({ type: 'hinge', a: pendulum, anchor: [0, 5, 0], axis: [0, 0, 1] });
    const slider = world.addBody({ shape: box(0.5), position: [5, 0.5, 0], velocity: [0.004, 0, 0] });
    const sprung = world.addBody({ shape: sphere(0.1), mass: 1, position: [10, 5, 0] });
    world.addJoint({ type: 'slider', a: sprung, axis: [0, 1, 0], spring: { stiffness: (8 * Math.PI) ** 2 } });
    world.addBody({ type: 'kinematic', shape: box(1), position: [15, 3, 0], velocity: [1e-4, 0, 0] });
    const rider = world.addBody({ shape: box(0.5), position: [15, 4.5, 0] });
    const sleepless = world.addBody({ shape: box(0.5), position: [20, 0.5, 0], canSleep: false });
    world.step(120);
    expect(await asleep(world, [pendulum, slider, sprung, rider, sleepless])).toEqual([0, 0, 0, 0, 0]);
    expectNear((await stateOf(world, pendulum)).position[0], tilt * Math.cosh(2 * Math.sqrt(G / 1.004)), 1e-4);
  });

  test('a slow flywheel and a turntable with a load go on turning, and a motor at its goal or its limit sleeps', async () => {
    const world = await create();
    const motors = [
      {},
      { motor: { velocity: 1e-3 } },
      { motor: { position: 0.1, velocity: 1 } },
      { motor: { velocity: 1 }, limits: [0, 0.1] },
    ];
    const ids = motors.map((options, at) => {
      const id = world.addBody({ shape: box(0.5), position: [3 * at, 0, 0], angularVelocity: [0, 1e-3, 0] });
      world.addJoint({ type: 'hinge', a: id, axis: [0, 1, 0], ...options });
      return id;
    });
    world.addBody({ shape: box(0.2), position: [3, 0.7, 0] });
    world.step(120);
    expect(await asleep(world, ids)).toEqual([0, 0, 1, 1]);
    expectNear([...(await world.readJoints()).positions.subarray(0, 2)], [2e-3, 2e-3], 1e-5);
  });

  test('a ball and a barrel that roll very slowly go on, and sleep if they are still', async () => {
    const world = await create();
    world.addBody(FLOOR);
    const ids = [1e-3, 0].flatMap((speed, row) =>
      [sphere(0.5), cylinder(0.5, 0.5)].map((shape, at) =>
        world.addBody({
          shape,
          position: [3 * row, 0.5, 3 * at],
          rotation: about([1, 0, 0], Math.PI / 2),
          velocity: [speed, 0, 0],
          angularVelocity: [0, 0, -2 * speed],
        }),
      ),
    );
    world.step(90);
    expect(await asleep(world, ids)).toEqual([0, 0, 1, 1]);
  });

  test('a hanging chain sleeps as one, and falls when what it hangs from is removed', async () => {
    const world = await create();
    const ids = range(4).map((at) =>
      world.addBody({ type: at ? 'dynamic' : 'static', shape: sphere(0.1), position: [0, -at, 0] }),
    );
    for (const at of range(3)) world.addJoint({ type: 'distance', a: ids[at], b: ids[at + 1] });
    world.step(61);
    expect(await asleep(world, ids)).toEqual([0, 1, 1, 1]);
    world.removeBody(ids[0]);
    world.step(6);
    expectNear((await stateOf(world, ids[3])).velocity[1], -G / 10, 0.01);
  });
});

test.each(['hull-pile', 'pyramids'])(
  'the scene %s falls asleep, and the same with any number of threads',
  async (name) => {
    const ends = [];
    for (const threads of [1, 3]) {
      const world = await openScene('cpu', SCENES.get(name)(400, 2).scene, { threads });
      world.step(1200);
      expect(sum(await asleep(world))).toBeGreaterThan(380);
      ends.push(world.read());
    }
    expect(ends[0]).toEqual(ends[1]);
  },
);

test.each([
  [1.62, 1, 0.002],
  [9.81, 1, 0.0002],
  [0.3, 0.05, 0.002],
])('under gravity %d a domino of size %d that is %d rad past its balance falls', async (gravity, size, beyond) => {
  const world = await makeWorld('cpu', { gravity: [0, -gravity, 0] });
  world.addBody({ ...FLOOR, friction: 1 });
  const rotation = about([0, 0, 1], -Math.atan(0.1) - beyond);
  const position = rotate(rotation, [-0.1 * size, size, 0]);
  const id = world.addBody({ shape: box(0.1 * size, size, 0.5 * size), friction: 1, rotation, position });
  world.step(900);
  expectNear((await stateOf(world, id)).position[1], 0.1 * size, 1e-3);
  expect(await asleep(world, [id])).toEqual([1]);
});

test.each([1, 2, 3])('a mixed pile falls asleep, but for balls that still roll: seed %d', async (seed) => {
  const world = await openScene('cpu', SCENES.get('pile')(150, seed).scene);
  world.step(1200);
  const counts = [];
  for (let check = 0; check < 10; check++) {
    world.step(60);
    counts.push(sum(await asleep(world)));
  }
  expect(counts.toSorted((a, b) => a - b)[2]).toBeGreaterThan(146);
});

onBothBackends('a ball that rolls', (create) => {
  test('close past a box lets it sleep, and wakes one that it meets', async () => {
    const world = await create();
    world.addBody(FLOOR);
    const beside = world.addBody({ shape: box(3, 0.5, 0.5), position: [0, 0.5, 1.005] });
    const ahead = world.addBody({ shape: box(0.25), mass: 1, position: [1.5, 0.25, 0] });
    world.addBody({ shape: sphere(0.5), position: [0, 0.5, 0], velocity: [0.5, 0, 0], angularVelocity: [0, 0, -1] });
    world.step(75);
    expect(await asleep(world, [beside, ahead])).toEqual([1, 1]);
    world.step(45);
    expect((await stateOf(world, ahead)).position[0]).toBeGreaterThan(1.6);
  });
});

test('a ball that rolls slowly and steadily along a box is not slowed', async () => {
  const world = await makeWorld('cpu');
  world.addBody(FLOOR);
  world.addBody({ shape: box(3, 0.5, 0.5), position: [0, 0.5, 1.005] });
  const ball = world.addBody({
    shape: sphere(0.5),
    position: [0, 0.5, 0],
    velocity: [0.02, 0, 0],
    angularVelocity: [0, 0, -0.04],
  });
  world.step(900);
  expectNear((await stateOf(world, ball)).position[0], 0.3, 0.003);
});
