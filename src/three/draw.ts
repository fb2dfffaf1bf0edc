import type { BufferGeometry, Material } from 'three';
import { InputError, type World } from '../index.ts';
import { BodyInstances, type Appearance } from './body-instances.ts';
import type { InstanceSet } from './instance-set.ts';
import { InstancedView } from './instanced-view.ts';
import { ParticleInstances } from './particle-instances.ts';
import type { View } from './view.ts';
import { WheelInstances } from './wheel-instances.ts';

export interface DrawOptions {
  /** With a `WebGPURenderer` that was given the world's device, no pose is read back. */
  readonly renderer?: object;
}

export interface BodyDrawOptions extends DrawOptions, Appearance {
  /** It draws the bodies whose `group` shares a bit with this. Default: all. */
  readonly group?: number;
  /** Returns the bodies to draw, and overrides `group`. It is called again whenever `world.revision` changes. */
  readonly bodies?: () => Iterable<number>;
}

function checkNames(where: string, options: object, known: readonly string[]): void {
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown) throw new InputError(`${where}: ${unknown} is not known; use ${known.join(', ')}`);
}

async function viewOf(
  instances: InstanceSet,
  geometry: BufferGeometry,
  material: Material,
  renderer?: object,
): Promise<View> {
  const rendering = renderer as { init?(): Promise<unknown>; backend?: { device?: GPUDevice } } | undefined;
  await rendering?.init?.();
  const isShared = instances.world.device !== undefined && rendering?.backend?.device === instances.world.device;
  const Kind = isShared ? (await import('./device-view.ts')).DeviceView : InstancedView;
  const view = Object.assign(new Kind(instances, geometry, material), {
    castShadow: true,
    receiveShadow: true,
    frustumCulled: false,
  });
  view.update();
  return view;
}

/** Draws the geometry at each body of a group, and follows bodies as they are added and removed. */
export async function drawBodies(
  world: World<boolean>,
  geometry: BufferGeometry,
  material: Material,
  options: BodyDrawOptions = {},
): Promise<View> {
  checkNames('drawBodies', options, ['group', 'bodies', 'colorOf', 'scaleOf', 'renderer']);
  const { group, bodies = () => world.bodiesIn(group), renderer, ...appearance } = options;
  return viewOf(new BodyInstances(world, bodies, appearance), geometry, material, renderer);
}

/** Draws the geometry at each living particle of a handle. */
export async function drawParticles(
  world: World<boolean>,
  handle: number,
  geometry: BufferGeometry,
  material: Material,
  options: DrawOptions = {},
): Promise<View> {
  checkNames('drawParticles', options, ['renderer']);
  return viewOf(new ParticleInstances(world, handle), geometry, material, options.renderer);
}

/** Draws the geometry at each wheel of every vehicle. It should have a radius of 1, with its axle along x. */
export async function drawWheels(
  world: World<boolean>,
  geometry: BufferGeometry,
  material: Material,
  options: DrawOptions = {},
): Promise<View> {
  checkNames('drawWheels', options, ['renderer']);
  return viewOf(new WheelInstances(world), geometry, material, options.renderer);
}
