/** Nothing that happens in a game may stop the device for the host, or for a compiler. */
import { expect, onTestFinished, test, vi } from 'vitest';
import { SCENES } from '../../scenes/index.ts';
import { GpuBackend } from '../../src/backends/gpu/gpu-backend.ts';
import { Counter, COUNTERS } from '../../src/generated/layout.ts';
import { createWorld } from '../../src/index.ts';
import { run, when } from '../../src/pipeline/commands.ts';
import { box, FLOOR, sphere } from '../support/bodies.js';
import { engineOf, hashOf, wordsOf } from '../support/engines.js';
import { range } from '../support/maths.js';
import { makeWorld, openDevice, openScene, stateOf } from '../support/worlds.js';

function spyOn(owner, name) {
  const spy = vi.spyOn(owner, name);
  onTestFinished(() => spy.mockRestore());
  return spy;
}

async function ballOnNewDevice() {
  const device = await openDevice();
  onTestFinished(() => device.destroy());
  const world = await createWorld({ device });
  return { device, world, id: world.addBody({ shape: sphere(1), position: [1, 2, 3] }) };
}

test('work waits for shaders that are compiled in the background', async () => {
  const { device, world, id } = await ballOnNewDevice();
  const compiling = spyOn(device, 'createComputePipeline');
  expect((await stateOf(world, id)).position).toEqual([1, 2, 3]);
  expect(compiling).not.toHaveBeenCalled();
});

test('poses that the caller’s own commands follow do not wait, nor does the work before them', async () => {
  const { device, world, id } = await ballOnNewDevice();
  const earlier = stateOf(world, id);
  const poses = device.createBuffer({ size: 32, usage: 0x9 });
  const encoder = device.createCommandEncoder();
  world.encode(encoder, () => world.writePoses([id], poses));
  device.queue.submit([encoder.finish()]);
  await poses.mapAsync(1);
  expect([...new Float32Array(poses.getMappedRange(), 0, 4)]).toEqual([1, 2, 3, 1]);
  expect((await earlier).position).toEqual([1, 2, 3]);
});

test('once a GPU world is compiled, a bullet that wakes a laden tray takes one submit a step', async () => {
  const world = await makeWorld('gpu');
  world.addBody(FLOOR);
  world.addBody({ shape: box(3, 0.1, 3), position: [0, 0.1, 0] });
  for (const at of range(25))
    world.addBody({ shape: box(0.4, 0.4, 0.4), position: [(at % 5) - 2, 0.6, Math.floor(at / 5) - 2] });
  const bullet = world.addBody({ shape: sphere(0.1), mass: 50, restitution: 0.8, position: [-6, 0.1, 0] });
  const progress = [];
  await world.compile({ onProgress: (...given) => progress.push(given) });
  expect(progress).toEqual(range(progress.length).map((done) => [done, progress.length - 1]));
  world.step(90);
  const asleep = await world.snapshot();
  async function shoot() {
    world.restore(asleep);
    await world.read([]);
    const submits = [];
    world.applyImpulse(bullet, [4000, 400, 0]);
    await world.read([]);
    for (const _ of range(20)) {
      const submit = vi.spyOn(world.device.queue, 'submit');
      world.step();
      submits.push(submit.mock.calls.length);
      submit.mockRestore();
      await world.read([]);
    }
    return submits;
  }
  // The first shot grows the buffers.
  await shoot();
  const [halts, compiles] = [spyOn(GpuBackend.prototype, 'recover'), spyOn(world.device, 'createShaderModule')];
  world.restore(asleep);
  world.step(60);
  expect(await shoot()).toEqual(range(20).fill(1));
  expect([halts.mock.calls.length, compiles.mock.calls.length]).toEqual([0, 0]);
});

test('a calm pile of 1,000 takes at most 120 dispatches on the GPU, and more only to check for sleep', async () => {
  const { scene, settleSteps } = SCENES.get('box-pile')(1000, 1);
  const settled = await openScene('cpu', scene);
  settled.step(settleSteps);
  const world = await makeWorld('gpu', { snapshot: settled.snapshot() });
  await world.compile();
  const counts = [];
  for (const _ of range(18)) counts.push((await world.profileStep()).dispatches);
  const period = counts.slice(3);
  expect(period.filter((count) => count <= 120)).toHaveLength(14);
  expect(Math.max(...period)).toBeLessThanOrEqual(200);
});

test('stacks that are put down at rest are seeded and coloured with no halt, as on the CPU', async () => {
  const stacks = range(400).map((at) => ({
    shape: box(0.5),
    position: [2 * (at % 10) - 9, Math.floor(at / 100) + 0.5, 2 * (Math.floor(at / 10) % 10) - 9],
  }));
  const worlds = [await makeWorld('gpu'), await makeWorld('cpu')];
  for (const world of worlds) world.addBody(FLOOR);
  await worlds[0].compile();
  // Bodies that fall, and so are not seeded, grow the buffers first.
  const falling = stacks.map((body) => worlds[0].addBody({ ...body, velocity: [0, -1, 0] }));
  worlds[0].step();
  worlds[0].removeBodies(falling);
  for (const _ of range(3)) await Promise.all([worlds[0].step(), worlds[0].read([])]);
  const halts = spyOn(GpuBackend.prototype, 'recover');
  for (const world of worlds) {
    const ids = stacks.map((body) => world.addBody(body));
    world.step();
    const { velocities } = await world.read(ids);
    expect(Math.max(...velocities.map(Math.abs))).toBeLessThan(1e-4);
  }
  expect(halts).not.toHaveBeenCalled();
});

test('a rare stage that comes and goes stops halting the device, and always runs when it is due', async () => {
  const { backend } = await engineOf('gpu');
  onTestFinished(() => backend.dispose());
  const halts = spyOn(GpuBackend.prototype, 'recover');
  const commands = [run('loadCounters', COUNTERS), ...when(Counter.extraSubsteps, 'rare', [run('clearLeaves', 1)])];
  const given = new Uint32Array(COUNTERS);
  given[Counter.leaves] = 1;
  for (const pool of ['counters', 'readSlots']) backend.reserve(pool, COUNTERS);
  for (const step of range(900)) {
    given[Counter.extraSubsteps] = Number(step % 120 === 0);
    const { counters } = await wordsOf(backend, 'params', {
      uploads: { readSlots: new Uint8Array(given.buffer) },
      commands,
    });
    expect(counters[Counter.leaves]).toBe(1 - given[Counter.extraSubsteps]);
  }
  expect(halts.mock.calls.length).toBe(2);
});

test.each(['cpu', 'gpu'])('compiling changes no result (%s)', async (backend) => {
  const { scene } = SCENES.get('box-pile')(20, 1);
  const worlds = [await openScene(backend, scene), await openScene(backend, scene)];
  const progress = [];
  await worlds[0].compile({ all: backend === 'cpu', onProgress: (...given) => progress.push(given) });
  expect(progress).toEqual(range(progress.length).map((done) => [done, progress.length - 1]));
  for (const world of worlds) world.step(40);
  expect(await hashOf(worlds[0])).toBe(await hashOf(worlds[1]));
  await expect(worlds[0].compile({ all: 1 })).rejects.toThrow('compile: all must be true or false');
});
