import type { World } from '../index.ts';

/** Floats per pose: a position, a liveness value and a rotation. An instance is drawn only if its liveness is above 0. */
export const POSE_STRIDE = 8;

export type Poses = Float32Array | Float64Array;

/** Floats of attributes per instance: a scale, a `DrawMode` and a colour. */
export const ATTRIBUTE_STRIDE = 8;

/** A body that has just been given its index has no previous pose to blend from, so it is drawn unblended. */
export const DrawMode = { hidden: 0, unblended: 1, blended: 2 } as const;

/**
 * The instances that a view draws. Each keeps its index for as long as it exists. Its last two poses are interpolated
 * unless its liveness rose between them, which means that a body was enabled or a particle was emitted.
 */
export abstract class InstanceSet {
  readonly world: World<boolean>;
  /** The number of indices, including unused ones. */
  count = 0;
  /** By index. A change makes a new array, so views compare by identity. Particles have no attributes and no rotation. */
  attributes: Float32Array | undefined;
  protected previousStep = -1;
  protected step = -1;

  constructor(world: World<boolean>) {
    this.world = world;
  }

  /** Syncs with the world. Returns whether it has stepped, in which case the current poses become the previous ones. */
  advance(): boolean {
    const hasStepped = this.world.stepCount !== this.step;
    if (hasStepped) [this.previousStep, this.step] = [this.step, this.world.stepCount];
    this.sync(hasStepped);
    return hasStepped;
  }

  /** The interpolation weight between the poses of steps `from` and `to`, for a time `alpha` through the latest step. */
  blend(alpha: number, from = this.previousStep, to = this.step): number {
    // After a rollback there is nothing to blend from.
    if (from >= to || this.previousStep >= this.step) return 1;
    return Math.min(1 + (this.step - 1 + alpha - to) / (to - from), 1);
  }

  abstract write(buffer: GPUBuffer): void;
  abstract read(): Poses | Promise<Poses>;
  protected abstract sync(hasStepped: boolean): void;
}
