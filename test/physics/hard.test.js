import { expect, test } from 'vitest';
import { box, compound, FLOOR, G, sphere } from '../support/bodies.js';
import { expectNear, norm, range } from '../support/maths.js';
import { onBothBackends, stateOf, statesOf } from '../support/worlds.js';

onBothBackends('a hard scene', (makeWorld, backend) => {
  const crowd = backend === 'cpu' ? 200 : 40;

  test.each([sphere(0.5), box(0.5)])(
    `of ${crowd} bodies of a $type at one spot has every contact, and parts with no speed`,
    async (shape) => {
      const world = await makeWorld({ gravity: [0, 0, 0] });
      world.addBodies({ count: crowd, shape });
      world.step();
      expect((await world.readCounts()).contacts).toBe((crowd * (crowd - 1)) / 2);
      world.step(backend === 'cpu' ? 600 : 240);
      expect(Math.max(...(await world.contacts()).depths, 0)).toBeLessThan(0.02);
      expect(Math.max(...(await statesOf(world)).map(({ velocity }) => norm(velocity)))).toBeLessThan(0.5);
    },
  );

  test.each([sphere(0.5), box(0.5)])(
    'of a $type crushed between kinematic walls throws nothing about',
    async (shape) => {
      const world = await makeWorld();
      world.addBody(FLOOR);
      for (const side of [-1, 1])
        world.addBody({
          type: 'kinematic',
          shape: box(0.5, 3, 3),
          position: [1.2 * side, 3, 0],
          velocity: [-side, 0, 0],
        });
      const id = world.addBody({ shape, position: [0.02, 0.5, 0], rotation: [0, 0.02, 0, 1] });
      const states = await Promise.all(range(150).map(() => (world.step(), stateOf(world, id))));
      expect(Math.max(...states.map(({ velocity }) => norm(velocity)))).toBeLessThan(3);
      expect(Math.min(...states.map(({ position }) => position[1]))).toBeGreaterThan(0.4);
      expect([...(await world.readFaults())]).toEqual([]);
    },
  );

  test('of a heavy stack that starts sunk in a kinematic floor rises out of it', async () => {
    const world = await makeWorld();
    world.addBody({ ...FLOOR, type: 'kinematic' });
    const ids = range(6).map((at) => world.addBody({ shape: box(0.5), mass: at ? 20 : 1, position: [0, 0.4 + at, 0] }));
    world.step(120);
    expectNear(
      (await statesOf(world, ids)).map(({ position }) => position[1]),
      range(6).map((at) => 0.5 + at),
      0.03,
    );
  });

  test('of a body that falls for ever stops it at the end of the range, and leaves the rest alone', async () => {
    const world = await makeWorld();
    world.addBody(FLOOR);
    const resting = world.addBody({ shape: box(0.5), position: [0, 0.5, 0] });
    const [far, last] = [-1e7, -9.9e11].map((y) =>
      world.addBody({ shape: box(0.5), position: [0, y, 0], velocity: [0, y / 20, 0] }),
    );
    world.step(30);
    expect([...(await world.readFaults())]).toEqual([last]);
    expect([...(await world.readStatus([resting, far, last])).enabled]).toEqual([1, 1, 0]);
    expectNear((await stateOf(world, resting)).position, [0, 0.5, 0], 1e-3);
    expectNear((await stateOf(world, far)).position[1], -1e7 - 2.5e5 - G / 8, 30);
    expectNear((await stateOf(world, last)).position[1], -1e12, 1e9);
  });

  test.each([
    ['an impulse', (world, id) => world.applyImpulse(id, [1e36, 0, 0])],
    ['a force', (world, id) => world.applyForce(id, [0, -1e36, 0], [1e9, 0, 0])],
    ['a torque', (world, id) => world.applyTorque(id, [1e36, 1e36, 0])],
  ])('of a body that %s overflows reports it once, and what it touched goes on', async (_, spoil) => {
    const world = await makeWorld();
    world.addBody(FLOOR);
    const shapes = [box(0.5), box(0.5), compound({ shape: box(0.5) })];
    const ids = range(3).map((at) => world.addBody({ shape: shapes[at], mass: 1e-6, position: [0, 0.5 + at, 0] }));
    const bob = world.addBody({ shape: sphere(0.2), mass: 1e-9, position: [2, 0.2, 0] });
    world.addJoint({ type: 'distance', a: ids[1], b: bob, limits: [0, 3] });
    world.step(5);
    spoil(world, ids[1]);
    spoil(world, ids[2]);
    world.step(20);
    expect([[...(await world.readFaults())], [...(await world.readFaults())]]).toEqual([ids.slice(1), []]);
    for (const id of ids.slice(1)) world.setBody(id, { enabled: true });
    world.step(20);
    const positions = (await statesOf(world, [...ids, bob])).flatMap(({ position }) => position);
    expectNear(positions, [0, 0.5, 0, 0, 1.5, 0, 0, 2.5, 0, 2, 0.2, 0], 0.01);
  });
});
