import { loadScene, type BodyStates } from '../src/index.ts';
import type { Trial } from './definition.ts';

/** Whether a scene is still as it should be. A time means little without this. */
export interface Health {
  /** Bodies outside the scene's region, or at no finite position. */
  readonly escaped: number;
  /** In metres. */
  readonly deepestOverlap: number;
  /** Bodies of a standing scene that have moved by more than half a metre. */
  readonly fallen?: number;
}

export type Poses = Pick<BodyStates, 'positions' | 'rotations'>;

/** Judges poses from any engine alike, by placing the scene's bodies there and looking at how they touch. */
export async function healthOf({ scene, region, standing }: Trial, { positions, rotations }: Poses): Promise<Health> {
  const world = await loadScene(scene, { backend: 'cpu', gravity: [0, 0, 0] });
  const start = world.read();
  const types = world.toScene().bodies!.map(({ type }) => type);
  const indices = Array.from(start.ids.keys());
  const at = (values: Float32Array, index: number, width = 3): number[] => [
    ...values.subarray(width * index, width * (index + 1)),
  ];
  const isLost = (index: number): boolean =>
    ![...at(positions, index), ...at(rotations, index, 4)].every((x) => Math.abs(x) < 1e12);
  const isOutside = (index: number): boolean =>
    types[index] === 'dynamic' &&
    at(positions, index).some((x, axis) => region && (x < region.min[axis] || x > region.max[axis]));
  const hasMoved = (index: number): boolean =>
    Math.hypot(...at(positions, index).map((x, axis) => x - start.positions[3 * index + axis])) > 0.5;

  const still = { velocity: [0, 0, 0], angularVelocity: [0, 0, 0] };
  for (const index of indices) {
    if (isLost(index)) world.removeBody(start.ids[index]);
    else
      world.setBody(start.ids[index], { position: at(positions, index), rotation: at(rotations, index, 4), ...still });
  }
  world.step();
  const deepestOverlap = world.contacts().depths.reduce((deepest, depth) => Math.max(deepest, depth), 0);
  world.dispose();
  const escaped = indices.filter((index) => isLost(index) || isOutside(index)).length;
  return { escaped, deepestOverlap, ...(standing && { fallen: indices.filter(hasMoved).length }) };
}

export function describeHealth({ escaped, deepestOverlap, fallen }: Health): string {
  const stacks = fallen === undefined ? '' : `, ${fallen} fallen`;
  return `${escaped} escaped, deepest overlap ${(1000 * deepestOverlap).toFixed(1)} mm${stacks}`;
}
