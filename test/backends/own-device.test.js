import { spawnSync } from 'node:child_process';
import { afterEach, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { ownDevice } from '../../src/backends/gpu/device.ts';
import { createWorld } from '../../src/index.ts';
import { dawn } from '../support/worlds.js';

// On hardware, an earlier file may have opened the shared device.
beforeAll(async () => (await ownDevice(true))?.destroy());
afterEach(() => vi.unstubAllGlobals());

/** Offers Dawn's adapters through `navigator.gpu`, as hardware. `change` may alter or withhold each one. */
function offerAdapters(change = (adapter) => adapter) {
  async function requestAdapter(options) {
    const adapter = await dawn.requestAdapter(options);
    return change(Object.defineProperty(adapter, 'info', { value: { isFallbackAdapter: false } }), options);
  }
  vi.stubGlobal('navigator', { gpu: { requestAdapter } });
}

/** An adapter gives one device, and rejects any later request. */
async function spent(adapter) {
  (await adapter.requestDevice()).destroy();
  return adapter;
}

/** Its device is destroyed after the test, so that the next one starts with no shared device. */
async function worldWith(options) {
  const world = await createWorld(options);
  onTestFinished(() => {
    world.dispose();
    world.device?.destroy();
  });
  return world;
}

test.each([
  ['requestDevice', spent],
  ['requestAdapter', () => Promise.reject(new Error('The driver is restarting'))],
])("when %s fails, 'auto' uses the CPU, 'gpu' gives the cause, and both try again", async (_, change) => {
  offerAdapters(change);
  expect((await worldWith({ threads: 1 })).backend).toBe('cpu');
  const { message, cause } = await createWorld({ backend: 'gpu' }).catch((error) => error);
  expect(message).toContain(`cannot run on the GPU: ${cause.message}`);
  offerAdapters();
  const worlds = [await worldWith(), await worldWith({ backend: 'gpu' })];
  expect(worlds.map(({ backend }) => backend)).toEqual(['gpu', 'gpu']);
  expect(worlds[0].device).toBe(worlds[1].device);
});

test('worlds that are made just after the shared device is lost share one new device', async () => {
  offerAdapters();
  const { device } = await worldWith();
  device.destroy();
  const [first, second] = await Promise.all([worldWith(), worldWith()]);
  expect(first.device === device).toBe(false);
  expect([second.device === first.device, (await worldWith()).device === first.device]).toEqual([true, true]);
  expect(await first.readCounts()).toEqual({ pairs: 0, contacts: 0 });
});

test("'gpu' takes a compatibility adapter where there is no other, and 'auto' does not", async () => {
  offerAdapters((adapter, { featureLevel }) => (featureLevel === 'compatibility' ? adapter : null));
  expect((await worldWith({ backend: 'gpu' })).backend).toBe('gpu');
  expect((await worldWith({ threads: 1 })).backend).toBe('cpu');
});

test("Scree's own device has every feature of its adapter", async () => {
  offerAdapters();
  const [{ device }, { features }] = [await worldWith(), await dawn.requestAdapter()];
  expect([...device.features]).toEqual(expect.arrayContaining([...features, 'float32-filterable']));
});

test("'auto' uses the CPU under Node's permission model", () => {
  const source = "import { createWorld } from './dist/index.js'; console.log((await createWorld()).backend);";
  const flag = process.allowedNodeEnvironmentFlags.has('--permission') ? '--permission' : '--experimental-permission';
  const options = [flag, `--allow-fs-read=${process.cwd()}/*`, '--input-type=module', '-e', source];
  const { status, stdout } = spawnSync(process.execPath, options, { encoding: 'utf8' });
  expect([status, stdout]).toEqual([0, 'cpu\n']);
});
