import { expect, onTestFinished, test, vi } from 'vitest';
import { createWorld } from '../../src/index.ts';
import { sphere, WEIGHTLESS } from '../support/bodies.js';
import { engineOf, wordsOf } from '../support/engines.js';
import { expectNear } from '../support/maths.js';
import { makeWorld, openDevice, stateOf, testDevice } from '../support/worlds.js';

const [MAP_READ, COPY_DST] = [0x1, 0x8];
const BALL = { shape: sphere(1), position: [0, 5, 0], velocity: [6, 0, 0] };

/** Until the test ends, passes each call of a real method through `change`, which is given the method first. */
function intercept(owner, name, change) {
  const method = owner[name].bind(owner);
  const spy = vi.spyOn(owner, name).mockImplementation((...given) => change(method, ...given));
  onTestFinished(() => spy.mockRestore());
  return spy;
}

async function ballWorld() {
  const world = await makeWorld('gpu', WEIGHTLESS);
  const id = world.addBody(BALL);
  await world.read();
  return { world, id, device: world.device };
}

test('a shader that the device refuses fails each world that uses it with the cause, and is tried again', async () => {
  const device = await openDevice();
  onTestFinished(() => device.destroy());
  const uncaptured = [];
  device.addEventListener('uncapturederror', ({ error }) => uncaptured.push(error.message));
  const worlds = await Promise.all([0, 1, 2].map(() => createWorld({ device })));
  const spoiling = intercept(device, 'createShaderModule', (create, asked) =>
    create(asked.label === 'applyEdits' ? { ...asked, code: asked.code.replace('size(128)', 'size(256)') } : asked),
  );
  const ids = worlds.map((world) => world.addBody(BALL));
  const failures = await Promise.all(worlds.slice(0, 2).map((world) => world.read().catch((error) => error)));
  for (const { message, cause } of failures) {
    expect(message).toMatch(/^The GPU back end has failed: the device refused the shader applyEdits: .*256/);
    expect(cause.constructor.name).toBe('GPUValidationError');
  }
  expect(() => worlds[0].step()).toThrow(failures[0]);
  spoiling.mockRestore();
  expect((await stateOf(worlds[2], ids[2])).position).toEqual(BALL.position);
  expect(uncaptured).toEqual([]);
});

test('a world that never reads fails too, and leaves the device’s other worlds running', async () => {
  const [{ world, device }, other] = [await ballWorld(), await ballWorld()];
  world.step(10);
  await world.read();
  const spoiling = intercept(device.queue, 'writeBuffer', (write, buffer, _, bytes) => write(buffer, 2 ** 30, bytes));
  world.step();
  spoiling.mockRestore();
  other.world.step(10);
  expectNear((await stateOf(other.world, other.id)).position, [1, 5, 0], 1e-4);
  expect(() => world.step()).toThrow(/GPU back end has failed: .*1073741824/);
});

test.each([0, 3, 10])('a read fails if submit %d of eleven is dropped with no error', async (dropped) => {
  const { world, device } = await ballWorld();
  world.step(10);
  await world.read();
  let submits = 0;
  intercept(device.queue, 'submit', (submit, commands) => submit(submits++ === dropped ? [] : commands));
  for (let step = 0; step < 10; step++) world.step();
  await expect(world.read()).rejects.toThrow(/did not run the commands/);
});

test('a job that is dropped is noticed after thousands that ran', async () => {
  const { backend, device } = await engineOf('gpu');
  onTestFinished(() => backend.dispose());
  const nothing = { uploads: {}, commands: [] };
  for (let job = 0; job < 2500; job++) backend.run(nothing);
  await wordsOf(backend, 'counters');
  for (let job = 0; job < 5; job++) backend.run(nothing);
  const dropping = intercept(device.queue, 'submit', (submit) => submit([]));
  backend.run(nothing);
  dropping.mockRestore();
  await expect(wordsOf(backend, 'counters')).rejects.toThrow(/did not run the commands/);
});

test.each([
  ['a step', (world) => world.step()],
  ['only the growth of buffers', (world) => world.live().backend.reserve('bodies', 5000)],
])('an encoder with %s that is never submitted fails the world', async (_, record) => {
  const { world, device } = await ballWorld();
  world.encode(device.createCommandEncoder(), () => record(world));
  await expect(world.read()).rejects.toThrow(/the encoder given to world.encode did not run/);
});

test('an invalid encoder fails the world, and the caller’s own scope gets the caller’s own error', async () => {
  const { world, device } = await ballWorld();
  const encoder = device.createCommandEncoder();
  device.pushErrorScope('validation');
  world.encode(encoder, () => {
    world.step();
    encoder.clearBuffer(device.createBuffer({ size: 2 ** 40, usage: COPY_DST }));
  });
  device.queue.submit([encoder.finish()]);
  expect((await device.popErrorScope()).message).toMatch(/1099511627776/);
  await expect(world.read()).rejects.toThrow(/the encoder given to world.encode did not run/);
});

test.each([
  ['a job', (world) => world.step()],
  ['the growth of a buffer', (world) => world.addBodies({ count: 500, shape: sphere(1) })],
])('a device call that throws during %s fails the world, and leaves no error scope open', async (_, act) => {
  const { world, device } = await ballWorld();
  world.step();
  await world.read();
  const spoiling = intercept(device.queue, 'submit', (submit) => submit('not a list'));
  expect(() => act(world)).toThrow(/submit/);
  spoiling.mockRestore();
  expect(() => world.step()).toThrow(/GPU back end has failed: .*submit/);
  await expect(device.popErrorScope()).rejects.toMatchObject({ name: 'OperationError' });
});

test('poses for a buffer that is already destroyed fail the world', async () => {
  const { world, id, device } = await ballWorld();
  const poses = device.createBuffer({ size: 32, usage: COPY_DST });
  poses.destroy();
  world.writePoses([id], poses);
  await expect(world.read()).rejects.toThrow(/GPU back end has failed: .*destroyed/);
});

test('poses that wait behind steps reach a live buffer, and one destroyed meanwhile does no harm', async () => {
  const { world, id, device } = await ballWorld();
  const [kept, destroyed] = [0, 1].map(() => device.createBuffer({ size: 32, usage: MAP_READ | COPY_DST }));
  world.step(60);
  for (const poses of [destroyed, kept]) world.writePoses([id], poses);
  destroyed.destroy();
  expectNear((await stateOf(world, id)).position, [6, 5, 0], 1e-3);
  await kept.mapAsync(MAP_READ);
  expectNear([...new Float32Array(kept.getMappedRange(), 0, 4)], [6, 5, 0, 1], 1e-3);
});

test('createWorld refuses a device that has been destroyed', async () => {
  const device = await openDevice();
  device.destroy();
  await expect(createWorld({ device })).rejects.toThrow(/cannot run on the GPU: the device was lost \(destroyed\)/);
});

test('createWorld names each limit that a device lacks', async () => {
  const device = await openDevice();
  onTestFinished(() => device.destroy());
  // WebGPU grants no limit below its default, so the device is made to report two.
  const lower = { maxStorageBuffersPerShaderStage: 4, maxComputeInvocationsPerWorkgroup: 64 };
  const { limits } = await testDevice();
  Object.defineProperty(device, 'limits', {
    value: new Proxy(lower, { get: (_, name) => lower[name] ?? limits[name] }),
  });
  await expect(createWorld({ device })).rejects.toThrow(
    /too low: maxComputeInvocationsPerWorkgroup is 64, and Scree needs 128; maxStorageBuffersPerShaderStage is 4, and Scree needs 8$/,
  );
});
