import { describe, expect, onTestFinished } from 'vitest';
import { create } from 'webgpu';
import { createWorld, loadScene } from '../../src/index.ts';

/** Under Deno it is wgpu. */
export const dawn = globalThis.navigator?.gpu ?? create([]);
const deviceErrors = [];
let opening;

/** An adapter in compatibility mode, whose default limits are the lowest that WebGPU has. */
async function openAdapter() {
  const adapter = await dawn.requestAdapter({ featureLevel: 'compatibility' });
  if (!adapter) throw new Error('The tests need a WebGPU adapter: install Chromium, or set VK_DRIVER_FILES');
  return adapter;
}

/** A new device in compatibility mode, with the default limits. What runs on it is valid on every device. */
export async function openDevice() {
  return (await openAdapter()).requestDevice({ requiredFeatures: ['timestamp-query'] });
}

/** The device that tests share. A test that causes a validation error on it fails. */
export async function testDevice() {
  onTestFinished(() => expect(deviceErrors.splice(0)).toEqual([]));
  opening ??= openDevice().then((device) => {
    device.addEventListener('uncapturederror', ({ error }) => deviceErrors.push(error.message));
    return device;
  });
  return opening;
}

export async function optionsFor(backend) {
  return backend === 'gpu' ? { device: await testDevice() } : { backend };
}

function disposedLater(world) {
  onTestFinished(() => world.dispose());
  return world;
}

export async function makeWorld(backend, options) {
  return disposedLater(await createWorld({ ...(await optionsFor(backend)), ...options }));
}

export async function openScene(backend, scene, options) {
  return disposedLater(await loadScene(scene, { ...(await optionsFor(backend)), ...options }));
}

/** Runs a suite on each back end. It is given a function that makes a world there, and the back end's name. */
export function onBothBackends(title, suite) {
  describe.each(['cpu', 'gpu'])(`${title} (%s)`, (backend) => suite((options) => makeWorld(backend, options), backend));
}

/** Each body's state, as plain arrays. */
export async function statesOf(world, ids) {
  const read = await world.read(ids);
  const part = (values, index, width) => [...values.subarray(width * index, width * (index + 1))];
  return Array.from(read.ids, (id, index) => ({
    id,
    position: part(read.positions, index, 3),
    rotation: part(read.rotations, index, 4),
    velocity: part(read.velocities, index, 3),
    spin: part(read.angularVelocities, index, 3),
  }));
}

export async function stateOf(world, id) {
  return (await statesOf(world, [id]))[0];
}

/** The states after each of some steps. All the steps are queued before any read is awaited. */
export function record(world, ids, steps) {
  return Promise.all(
    Array.from({ length: steps }, () => {
      world.step();
      return statesOf(world, ids);
    }),
  );
}

/** A handle's living particles, as plain arrays. */
export async function particlesOf(world, handle) {
  const { indices, positions, velocities, lifetimes } = await world.readParticles(handle);
  return Array.from(indices, (index, at) => ({
    index,
    position: [...positions.subarray(3 * at, 3 * at + 3)],
    velocity: [...velocities.subarray(3 * at, 3 * at + 3)],
    lifetime: lifetimes[at],
  }));
}
