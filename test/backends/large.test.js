import { expect, test } from 'vitest';
import { range, sum } from '../support/maths.js';
import { box, G } from '../support/bodies.js';
import { onBothBackends } from '../support/worlds.js';

onBothBackends('100,000 bodies', (makeWorld) => {
  test('land in stacks of four, and rest on a floor that bears their whole weight', async () => {
    const world = await makeWorld();
    const floor = world.addBody({ type: 'static', shape: box(200, 1, 200), position: [0, -1, 0] });
    const placeOf = (at) => [1.5 * ((at >> 2) % 160) - 120, (at & 3) + 0.5, 1.5 * Math.floor(at / 640) - 120];
    const positions = range(100_000)
      .map(placeOf)
      .flatMap(([x, y, z]) => [x, y + 0.01, z]);
    const ids = world.addBodies({ count: 100_000, shape: box(0.5), mass: 1, positions });
    world.step(15);
    const now = (await world.read(ids)).positions;
    const errors = range(100_000).map((at) =>
      Math.hypot(...placeOf(at).map((value, axis) => now[3 * at + axis] - value)),
    );
    expect(errors.filter((error) => !(error < 3e-3))).toEqual([]);
    const { bodies, forces } = await world.contacts();
    expect(forces.length).toBe(100_000);
    expect(sum([...forces].filter((_, at) => bodies[2 * at + 1] === floor)) / (100_000 * G)).toBeCloseTo(1, 1);
  });
});
