/** Runs that are too long for CI: `npm run test:long`. */
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { randomRotation, seededRandom } from '../../scenes/random.ts';
import { rocks } from '../../scenes/rocks.ts';
import { createWorld } from '../../src/index.ts';
import { box, compound, FLOOR, sphere } from '../support/bodies.js';
import { randomVector, range } from '../support/maths.js';
import { callAtRandom, tinyAndRoomy } from '../support/random-calls.js';
import { CHANGES, rollbackWorld } from '../support/rollbacks.js';
import { makeWorld, optionsFor } from '../support/worlds.js';

/** Less the free room in V8's heap, which swings by 40 MB between collections. */
async function residentMegabytes() {
  for (let round = 0; round < 3; round++) await sleep(100, globalThis.gc());
  const { rss, heapTotal, heapUsed } = process.memoryUsage();
  return (rss - (heapTotal - heapUsed)) / 1e6;
}

async function expectFlat(title, warmUp, work) {
  await warmUp();
  const before = await residentMegabytes();
  await work();
  const growth = (await residentMegabytes()) - before;
  console.log(`${title}: memory grew by ${growth.toFixed(1)} MB`);
  expect(growth).toBeLessThan(30);
}

test.each(['cpu', 'gpu'])('memory is flat over 100,000 steps with spawning and removal (%s)', async (backend) => {
  const world = await makeWorld(backend, { bounds: { min: [-2, 0, -2], max: [2, 9, 2], restitution: 0 } });
  const random = seededRandom(1);
  const makers = [
    () => sphere(0.1 + 0.2 * random()),
    () => box(0.2),
    () => compound({ shape: box(0.1 + 0.1 * random()) }),
    () => rocks(random)[0],
  ];
  const living = [];
  const run = async (steps) => {
    for (let step = 0; step < steps; step++) {
      const shape = makers[step % 500 === 0 ? 3 : step % 3]();
      living.push(
        world.addBody({
          shape,
          position: randomVector(random, 1.5).with(1, 4),
          rotation: randomRotation(random),
          events: true,
        }),
      );
      if (step % 7 === 0 && living.length > 1) world.addJoint({ type: 'distance', a: living.at(-1), b: living.at(-2) });
      if (living.length > 60) world.removeBody(living.shift());
      world.step();
      if (step % 10 === 0) await world.readEvents();
    }
  };
  await expectFlat(
    `100,000 steps, ${backend}`,
    () => run(10_000),
    () => run(100_000),
  );
  expect([...(await world.readFaults())]).toEqual([]);
});

test.each([
  ['cpu', 20_000],
  ['gpu', 1000],
])('memory is flat over rollbacks of every kind of change (%s, %d)', async (backend, rounds) => {
  const { world, ids } = await rollbackWorld(backend);
  const changes = Object.values(CHANGES);
  const run = async (count) => {
    for (let round = 0; round < count; round++) {
      const snapshot = await world.snapshot();
      changes[round % changes.length](world, ids, round);
      world.step();
      world.restore(snapshot);
      world.step(8);
      await Promise.all([world.readEvents(), world.readParticleHits(), sleep()]);
    }
  };
  await expectFlat(
    `${rounds} rollbacks, ${backend}`,
    () => run(rounds / 5),
    () => run(rounds),
  );
  expect(world.stepCount).toBe(20 + 8 * 1.2 * rounds);
});

test.each(['cpu', 'gpu'])('memory is flat over 1,000 worlds (%s)', async (backend) => {
  const options = await optionsFor(backend);
  const count = backend === 'cpu' ? 3000 : 100;
  const positions = range(3 * count).map((at) => (at % 3 ? 0.5 : at));
  const run = async (worlds) => {
    for (let made = 0; made < worlds; made++) {
      const world = await createWorld(options);
      world.addBodies({ count, shape: box(0.5), positions });
      world.step(2);
      await world.read();
      world.dispose();
      await sleep();
    }
  };
  await expectFlat(
    `1,000 worlds, ${backend}`,
    () => run(100),
    () => run(1000),
  );
});

test.each(range(60))('random calls keep the invariants, seed %d', async (seed) => {
  expect(await callAtRandom(await tinyAndRoomy('cpu'), 100 + seed, 3000)).toBeGreaterThan(5);
});

test('2,000 balls at one spot have every contact, and part calmly', async () => {
  const world = await makeWorld('cpu', { gravity: [0, 0, 0] });
  world.addBodies({ count: 2000, shape: sphere(0.5) });
  world.step();
  expect(world.readCounts().contacts).toBe(1_999_000);
  world.step(800);
  expect(world.contacts().depths.reduce((most, depth) => Math.max(most, depth), 0)).toBeLessThan(0.02);
  expect(Math.max(...world.read().velocities.map(Math.abs))).toBeLessThan(0.5);
});

test('a million boxes fit the GPU that Scree opens, and stand', async () => {
  const world = await createWorld({ backend: 'gpu' });
  world.addBody({ ...FLOOR, shape: box(500, 1, 500), position: [0, -1, 0] });
  const placeOf = (at) => [1.5 * ((at >> 2) % 500) - 375, (at & 3) + 0.5, 1.5 * Math.floor(at / 2000) - 375];
  const positions = Float32Array.from(range(1e6).flatMap(placeOf));
  const ids = world.addBodies({ count: 1e6, shape: box(0.5), positions });
  world.step(2);
  const [now, { contacts }] = [(await world.read(ids)).positions, await world.readCounts()];
  world.dispose();
  expect(contacts).toBe(1e6);
  expect(now.reduce((most, part, at) => Math.max(most, Math.abs(part - positions[at])), 0)).toBeLessThan(1e-3);
});
