import type { BufferGeometry, Material } from 'three';
import type { World } from '../index.ts';
import { InstancedView } from './instanced-view.ts';
import type { BodyView } from './view.ts';

export interface DrawOptions {
  /** It draws the bodies whose `group` shares a bit with this. Default: all. */
  readonly group?: number;
  /** With a `WebGPURenderer` that was given the world's device, no pose is read back. */
  readonly renderer?: object;
}

/** Draws the geometry at each body of a group, and follows bodies as they are added and removed. */
export async function drawBodies(
  world: World<boolean>,
  geometry: BufferGeometry,
  material: Material,
  { group, renderer }: DrawOptions = {},
): Promise<BodyView> {
  const rendering = renderer as { init?(): Promise<unknown>; backend?: { device?: GPUDevice } } | undefined;
  await rendering?.init?.();
  const isShared = world.device !== undefined && rendering?.backend?.device === world.device;
  const View = isShared ? (await import('./device-view.ts')).DeviceView : InstancedView;
  const view = Object.assign(new View(world, geometry, material, () => world.bodiesIn(group)), {
    castShadow: true,
    receiveShadow: true,
    frustumCulled: false,
  });
  view.update();
  return view;
}
