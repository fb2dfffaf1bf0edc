import { ownDevice, sharedDevice } from '../backends/gpu/device.ts';
import { checkDevice } from '../backends/gpu/requirements.ts';
import { decode } from '../host/snapshots/format.ts';
import { InputError } from '../input/error.ts';
import { check } from '../input/schema.ts';
import { checkScene, type Scene } from '../options/scene.ts';
import { worldOptions, type WorldOptions } from '../options/world.ts';
import { addChecked } from './add-scene.ts';
import type { Engine } from './engine.ts';
import { World } from './world.ts';

/** The device to run on, or nothing for the CPU. It rejects only if the options demand the GPU. */
async function deviceFor({ backend = 'auto', device }: WorldOptions): Promise<GPUDevice | undefined> {
  if (backend === 'cpu') return undefined;
  if (backend === 'auto' && !device) return ownDevice(true);
  try {
    if (!device) return await sharedDevice(false);
    await checkDevice(device);
    return device;
  } catch (cause) {
    const advice = device ? '' : " (backend 'auto' falls back to the CPU)";
    throw new Error(`createWorld: cannot run on the GPU: ${(cause as Error).message}${advice}`, { cause });
  }
}

/** Each back end is its own chunk, so a page downloads only the one that it uses. */
async function engineFor(options: WorldOptions): Promise<Engine> {
  const { backend, threads } = options;
  const device = await deviceFor(options);
  if (device) return (await import('./gpu-engine.ts')).gpuEngine(device);
  return (await import('./cpu-engine.ts')).cpuEngine(threads, backend === 'cpu');
}

/** With `backend: 'cpu'`, the world's reads and queries return their values rather than promises. */
export function createWorld(options: WorldOptions & { backend: 'cpu' }): Promise<World<true>>;
export function createWorld(options?: WorldOptions & { backend?: 'auto' | 'gpu' }): Promise<World>;
export function createWorld(options?: WorldOptions): Promise<World<boolean>>;
export async function createWorld(options: WorldOptions = {}): Promise<World<boolean>> {
  check('createWorld', worldOptions, options);
  const { snapshot, backend: _backend, device: _device, threads: _threads, maxUnread, ...settings } = options;
  const conflict = snapshot !== undefined && Object.entries(settings).find(([, value]) => value !== undefined);
  if (conflict)
    throw new InputError(`createWorld: ${conflict[0]} cannot be given with a snapshot, which has its own settings`);
  const contents = snapshot === undefined ? undefined : decode('createWorld', snapshot);
  const world = new World(await engineFor(options), settings, maxUnread);
  try {
    if (contents) world.load('createWorld', contents);
  } catch (error) {
    world.dispose();
    throw error;
  }
  return world;
}

/**
 * Makes a world that holds a scene, with bodies in the scene's order, and particles under the handles 1, 2 and so on.
 * `options` override the scene's own.
 */
export function loadScene(scene: Scene, options: WorldOptions & { backend: 'cpu' }): Promise<World<true>>;
export function loadScene(scene: Scene, options?: WorldOptions): Promise<World<boolean>>;
export async function loadScene(scene: Scene, options: WorldOptions = {}): Promise<World<boolean>> {
  checkScene(scene);
  check('loadScene', worldOptions, options);
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  const world = await createWorld({
    ...scene.world,
    ...(options.device && { backend: 'gpu' }),
    ...given,
  } as WorldOptions);
  try {
    addChecked(world, scene);
  } catch (error) {
    world.dispose();
    throw error;
  }
  return world;
}
