import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { SCENES } from '../../scenes/index.ts';
import { busyScene, stir } from '../support/busy-scene.js';
import { engineOf, hashOf, worldOn } from '../support/engines.js';
import { expectNear } from '../support/maths.js';
import { openScene, statesOf } from '../support/worlds.js';

async function hashAfterSteps(world, steps = 20) {
  stir(world, (await world.read()).ids, steps);
  return hashOf(world);
}

test('the CPU gives the same bits with any number of threads', async () => {
  const hashes = [];
  for (const threads of [1, 2, 3, 7]) {
    const world = await openScene('cpu', busyScene(2500), { threads });
    world.step(3);
    // Gives the workers time to start, so that they really take part.
    await sleep(300);
    hashes.push(await hashAfterSteps(world, 15));
  }
  expect(new Set(hashes).size).toBe(1);
});

/** It changes with any change to the physics. That it is the same on every machine is the point. */
test('the CPU gives the same bits on every machine', async () => {
  expect(await hashAfterSteps(await openScene('cpu', busyScene(300)))).toMatchInlineSnapshot(`"7575aa29591f14d5"`);
});

test('results depend neither on the order of invocations nor on what new memory holds', async () => {
  const [plain, hostile] = [await engineOf('cpu'), await engineOf('hostile')].map((engine) =>
    worldOn(engine, busyScene(200)),
  );
  expect(await hashAfterSteps(hostile)).toBe(await hashAfterSteps(plain));
});

test('nor does the direct solver, where a heap falls into many parts', async () => {
  const { scene } = SCENES.get('debris')(120, 2);
  const [plain, hostile] = [await engineOf('cpu'), await engineOf('hostile')].map((engine) => worldOn(engine, scene));
  for (const world of [plain, hostile]) world.step(150);
  expect(await hashOf(hostile)).toBe(await hashOf(plain));
});

test('nor do mutual gravity and particles, or on the number of threads', async () => {
  const { scene } = SCENES.get('orbits')(1200, 1);
  const results = [];
  for (const world of [worldOn(await engineOf('hostile'), scene), await openScene('cpu', scene, { threads: 3 })]) {
    const handle = world.addEmitter({
      rate: 9000,
      lifetime: 0.1,
      position: [0, 14, 0],
      velocitySpread: [50, 50, 50],
      reportHits: true,
    });
    world.step(8);
    results.push([await hashOf(world), world.readParticles(handle), world.readParticleHits()]);
  }
  expect(results[0][2].steps.length).toBeGreaterThan(50);
  expect(results[0]).toEqual(results[1]);
});

test('a GPU gives the same bits whether its buffers start tiny or large, and whether or not reads are awaited', async () => {
  const scene = busyScene(80);
  const tiny = worldOn(await engineOf('gpu'), scene);
  const engine = await engineOf('gpu');
  for (const pool of ['bodies', 'pairs', 'contacts', 'cells']) engine.backend.reserve(pool, 3000);
  const roomy = worldOn(engine, scene);
  const unawaited = [];
  for (let step = 0; step < 10; step++) {
    tiny.step();
    unawaited.push(hashOf(tiny));
  }
  for (const hash of unawaited) {
    roomy.step();
    expect(await hashOf(roomy)).toBe(await hash);
  }
  expect(await hashAfterSteps(tiny, 6)).toBe(await hashAfterSteps(roomy, 6));
});

test.each([
  ['gas', 30],
  ['pile', 25],
  ['pyramids', 60],
])('the two back ends agree within 1 mm on %s after %d steps', async (name, steps) => {
  const { scene } = SCENES.get(name)(60, 1);
  const worlds = [await openScene('cpu', scene), await openScene('gpu', scene)];
  for (const world of worlds) world.step(steps);
  const [onCpu, onGpu] = await Promise.all(worlds.map((world) => statesOf(world)));
  onCpu.forEach(({ position }, at) => expectNear(onGpu[at].position, position, 1e-3));
});
