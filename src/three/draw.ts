import type { BufferGeometry, Material } from 'three';
import { InputError, type World } from '../index.ts';
import { BodyCast, type Looks } from './body-cast.ts';
import type { Cast } from './cast.ts';
import { InstancedView } from './instanced-view.ts';
import { ParticleCast } from './particle-cast.ts';
import type { View } from './view.ts';

export interface DrawOptions {
  /** With a `WebGPURenderer` that was given the world's device, no pose is read back. */
  readonly renderer?: object;
}

export interface BodyDrawOptions extends DrawOptions, Looks {
  /** It draws the bodies whose `group` shares a bit with this. Default: all. */
  readonly group?: number;
  /** Gives the bodies to draw, in place of `group`. It is asked again whenever `world.revision` has risen. */
  readonly bodies?: () => Iterable<number>;
}

function checkNames(where: string, options: object, known: readonly string[]): void {
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown) throw new InputError(`${where}: ${unknown} is not known; use ${known.join(', ')}`);
}

async function viewOf(cast: Cast, geometry: BufferGeometry, material: Material, renderer?: object): Promise<View> {
  const rendering = renderer as { init?(): Promise<unknown>; backend?: { device?: GPUDevice } } | undefined;
  await rendering?.init?.();
  const isShared = cast.world.device !== undefined && rendering?.backend?.device === cast.world.device;
  const Kind = isShared ? (await import('./device-view.ts')).DeviceView : InstancedView;
  const view = Object.assign(new Kind(cast, geometry, material), {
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
  const { group, bodies = () => world.bodiesIn(group), renderer, ...looks } = options;
  return viewOf(new BodyCast(world, bodies, looks), geometry, material, renderer);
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
  return viewOf(new ParticleCast(world, handle), geometry, material, options.renderer);
}
