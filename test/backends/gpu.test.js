import { expect, test, vi } from 'vitest';
import { createWorld } from '../../src/index.ts';
import { SCENES } from '../../scenes/index.ts';
import { gridFor } from '../../src/three/device-view.ts';
import { sphere } from '../support/bodies.js';
import { makeWorld, openScene, testDevice } from '../support/worlds.js';

test('tests run at the default limits of compatibility mode', async () => {
  const { limits, features } = await testDevice();
  expect(features.has('core-features-and-limits')).toBe(false);
  expect([limits.maxStorageBuffersPerShaderStage, limits.maxStorageBufferBindingSize]).toEqual([8, 128 * 2 ** 20]);
  expect([limits.maxComputeInvocationsPerWorkgroup, limits.maxTextureDimension2D]).toEqual([128, 4096]);
});

test('a view is laid out within the device’s limits, and one that cannot fit is refused', async () => {
  const device = await testDevice();
  expect(gridFor(device, 2049, 2049)).toEqual({ columns: 2048, rows: 2 });
  expect(gridFor(device, 2 ** 23, 2 ** 24)).toEqual({ columns: 2048, rows: 4096 });
  expect(() => gridFor(device, 2 ** 23 + 1, 2 ** 24)).toThrow(/8388609 instances do not fit.*maxTextureDimension2D/);
});

test.each(['pile', 'gas'])(
  'a step of the %s is one submit of at most 200 dispatches, and returns nothing to wait for',
  async (name) => {
    const settled = await openScene('cpu', SCENES.get(name)(300, 1).scene);
    settled.step(170);
    const world = await makeWorld('gpu', { snapshot: settled.snapshot() });
    for (let frame = 0; frame < 30; frame++) {
      world.step();
      await world.read([]);
    }
    const submit = vi.spyOn((await testDevice()).queue, 'submit');
    expect(world.step()).toBeUndefined();
    expect(submit).toHaveBeenCalledTimes(1);
    submit.mockRestore();
    const { dispatches, kernels } = await world.profileStep();
    expect(dispatches).toBeLessThanOrEqual(200);
    expect(kernels.solveColour).toBeGreaterThan(0);
  },
);

test("backend 'gpu' opens a device of its own", async () => {
  const world = await createWorld({ backend: 'gpu' });
  const id = world.addBody({ shape: sphere(1), position: [1, 2, 3] });
  expect(world.backend).toBe('gpu');
  expect([...(await world.read([id])).positions]).toEqual([1, 2, 3]);
  world.dispose();
});

test('more bodies than the device can hold are refused, and the world goes on', async () => {
  const world = await makeWorld('gpu');
  expect(() => world.addBodies({ count: 3_000_000, shape: sphere(1) })).toThrow(
    /3000000 bodies do not fit this GPU device/,
  );
  expect(world.bodyCount).toBe(0);
  world.addBody({ shape: sphere(1) });
  expect((await world.read()).ids.length).toBe(1);
});

test('disposing a world rejects its pending reads', async () => {
  const world = await makeWorld('gpu');
  const pending = world.read();
  world.dispose();
  await expect(pending).rejects.toThrow(/disposed/);
});
