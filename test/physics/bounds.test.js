import { expect, test } from 'vitest';
import { about, AXES, expectNear, norm, scale } from '../support/maths.js';
import { support } from '../support/oracle.js';
import { box, ellipsoid, POINT, sphere, WEIGHTLESS } from '../support/bodies.js';
import { onBothBackends, record, stateOf, statesOf } from '../support/worlds.js';

const ROOM = { min: [-2, -2, -2], max: [2, 2, 2] };

onBothBackends('bounds', (makeWorld) => {
  test.each([
    [POINT, 0],
    [sphere(0.5), 0.5],
    [box(0.5, 0.2, 0.3), 0.5],
    [ellipsoid(0.5, 0.2, 0.3), 0.5],
  ])('%j is reflected at its surface, with no loss and no friction', async (shape, reach) => {
    const world = await makeWorld({ ...WEIGHTLESS, bounds: ROOM });
    const id = world.addBody({ shape, velocity: [3.1, 0.5, 0] });
    world.step(60);
    const { position, velocity, spin } = await stateOf(world, id);
    expectNear(velocity, [-3.1, 0.5, 0], 1e-3);
    expectNear(position, [2 * (2 - reach) - 3.1, 0.5, 0], 1e-3);
    expect(norm(spin)).toBeLessThan(1e-3);
  });

  test("the walls' restitution is their own", async () => {
    const world = await makeWorld({ ...WEIGHTLESS, bounds: { ...ROOM, restitution: 0.5 } });
    const id = world.addBody({ shape: sphere(0.5), restitution: 0.9, velocity: [0, 0, -4] });
    world.step(40);
    expectNear((await stateOf(world, id)).velocity, [0, 0, 2], 1e-4);
  });

  test('a ball sent into a corner comes straight back', async () => {
    const world = await makeWorld({ ...WEIGHTLESS, bounds: ROOM });
    const id = world.addBody({ shape: sphere(0.5), velocity: [4, 4, 4] });
    world.step(40);
    expectNear((await stateOf(world, id)).velocity, [-4, -4, -4], 1e-4);
  });

  test('bodies stay inside at any speed, and one that is added outside is brought in', async () => {
    const world = await makeWorld({ bounds: ROOM });
    const shapes = [sphere(0.2), box(0.1, 0.2, 0.4), ellipsoid(0.3, 0.1, 0.2), POINT];
    const velocities = [900, 170, -40, -300, 50, 20, 60, 70, 80, 0, 0, 0];
    world.addBodies({
      count: 4,
      shapes,
      rotation: about([1, 2, 3], 1),
      positions: [0, 0, 0, 1, 1, 1, -1, -1, -1, 50, 0, 0],
      velocities,
    });
    for (const states of await record(world, undefined, 60)) {
      for (const [at, state] of states.entries()) {
        const reaches = AXES.flatMap((axis) => [axis, scale(axis, -1)]).map((n) =>
          support({ shape: shapes[at], ...state }, n),
        );
        expect(Math.max(...reaches)).toBeLessThan(2.02);
      }
    }
  });

  test('a stack rests on the bottom wall, which is not a body', async () => {
    const world = await makeWorld({ bounds: ROOM });
    world.addBodies({ count: 2, shape: box(0.5), positions: [0, -1.5, 0, 0, -0.5, 0] });
    world.step(60);
    const states = await statesOf(world);
    expect(states.length).toBe(2);
    expectNear(states[1].position, [0, -0.5, 0], 2e-3);
  });
});
