import { expect, onTestFinished, test, vi } from 'vitest';
import { createMemory, growMemory } from '../../src/backends/cpu/memory.ts';
import { CONTROL } from '../../src/backends/cpu/worker-loop.ts';
import { createWorld } from '../../src/index.ts';
import { cpuEngine } from '../../src/api/cpu-engine.ts';
import { sphere } from '../support/bodies.js';
import { busyScene, stir } from '../support/busy-scene.js';
import { hashOf, worldOn } from '../support/engines.js';

const PAGES_IN_A_MIB = 16;

/** Stands in for a platform that refuses some memories. Returns the maximum of each that it gave, in MiB. */
function limitMemories(allows) {
  const { Memory } = WebAssembly;
  const given = [];
  const spy = vi.spyOn(WebAssembly, 'Memory').mockImplementation(function (descriptor) {
    if (!allows(descriptor)) throw new RangeError('Out of memory');
    given.push(descriptor.maximum / PAGES_IN_A_MIB);
    return new Memory(descriptor);
  });
  onTestFinished(() => spy.mockRestore());
  return given;
}

const upTo = (mebibytes) => limitMemories(({ maximum }) => maximum <= mebibytes * PAGES_IN_A_MIB);
const reserveMiB = ({ backend }, mebibytes) => backend.reserve('staging', (mebibytes * 2 ** 20) / 4);

test.each([
  [4096, [64, 4096]],
  [1000, [64, 972]],
])('with %d MiB allowed, a world starts small and then takes about all of it', async (limit, maxima) => {
  const given = upTo(limit);
  const engine = await cpuEngine(1, true);
  worldOn(engine, busyScene(20)).step(2);
  expect(given).toEqual(maxima.slice(0, 1));
  for (const mebibytes of [200, 500]) reserveMiB(engine, mebibytes);
  expect(given).toEqual(maxima);
});

test('a world starts with less where 64 MiB is refused, and says so where all is', async () => {
  let limit = 60;
  const given = limitMemories(({ maximum }) => maximum <= limit * PAGES_IN_A_MIB);
  worldOn(await cpuEngine(1, true), busyScene(20)).step(2);
  expect(given).toEqual([48]);
  limit = 0;
  await expect(createWorld({ backend: 'cpu' })).rejects.toThrow(
    new RangeError('This platform gives the CPU back end no memory for another world'),
  );
});

test('a pool takes a tighter capacity before it is refused, and a refusal changes nothing', async () => {
  upTo(64);
  const engine = await cpuEngine(1, true);
  const [world, untouched] = [engine, await cpuEngine(1, true)].map((each) => worldOn(each, busyScene(50)));
  world.step(5);
  reserveMiB(engine, 48);
  const before = await world.snapshot();
  const add = () => world.addBodies({ count: 100_000, shape: sphere(1) });
  expect(add).toThrow(RangeError);
  expect(add).toThrow(/bodies do not fit the CPU back end's memory: this platform does not give \d+ MiB/);
  expect(Buffer.compare(await world.snapshot(), before)).toBe(0);
  world.step(5);
  untouched.step(10);
  expect(await hashOf(world)).toBe(await hashOf(untouched));
});

test.each([1, 3])('moving to a new memory, even within a step, changes no bit (%d threads)', async (threads) => {
  const scene = busyScene(1600);
  const unmoved = worldOn(await cpuEngine(1, true), scene);
  // With no room above its first size, a memory is replaced whenever it must grow.
  const given = limitMemories(({ initial, maximum }) => maximum === initial);
  const engine = await cpuEngine(threads, true);
  const { backend } = engine;
  const execute = backend.execute.bind(backend);
  let movesInSteps = 0;
  backend.execute = (command) => {
    const before = given.length;
    execute(command);
    movesInSteps += given.length - before;
  };
  const world = worldOn(engine, scene);
  for (const each of [unmoved, world]) each.step(8);
  if (threads > 1) await vi.waitUntil(() => backend.pool.context.control[CONTROL.workerReady], 30_000);
  for (const each of [unmoved, world]) stir(each, each.read().ids, 8);
  expect(movesInSteps).toBeGreaterThan(0);
  expect(await hashOf(world)).toBe(await hashOf(unmoved));
});

test('a move copies every word, and does not touch pages that were never used', () => {
  const memory = growMemory(createMemory(), 64 * PAGES_IN_A_MIB);
  const written = [0, 1023, 1024, 5000, 2 ** 24 - 1];
  for (const at of written) new Int32Array(memory.buffer)[at] = ~at;
  const before = process.memoryUsage.rss();
  const moved = growMemory(memory, 200 * PAGES_IN_A_MIB);
  expect(process.memoryUsage.rss() - before).toBeLessThan(40 * 2 ** 20);
  expect(moved === memory).toBe(false);
  expect(written.map((at) => ~new Int32Array(moved.buffer)[at])).toEqual(written);
});
