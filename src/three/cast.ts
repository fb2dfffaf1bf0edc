import type { World } from '../index.ts';

/** Floats in a pose: a position, a presence, and a rotation. A place is empty unless its presence is above 0. */
export const POSE = 8;

/** Floats in a mark: a scale, a `Showing`, and a colour. */
export const MARK = 8;

/** A body that is new to its place has no earlier pose. */
export const Showing = { hidden: 0, fresh: 1, blended: 2 } as const;

/**
 * Those whom a view draws, each in a place that it keeps. Two poses of a place are blended unless its presence rose
 * between them, which is how a body is enabled and how a particle is born.
 */
export abstract class Cast {
  readonly world: World<boolean>;
  /** Places, some of which may be empty. */
  count = 0;
  /** By place. It is replaced, never changed. Without marks, poses have no rotation either. */
  marks: Float32Array | undefined;
  protected earlierStep = -1;
  protected step = -1;

  constructor(world: World<boolean>) {
    this.world = world;
  }

  /** Catches up with the world, and returns whether the poses in hand become the earlier ones. */
  advance(): boolean {
    const hasStepped = this.world.stepCount !== this.step;
    if (hasStepped) [this.earlierStep, this.step] = [this.step, this.world.stepCount];
    this.seat(hasStepped);
    return hasStepped;
  }

  /** The share of the way from the poses after one step to those after another, for a share of the last step. */
  blend(share: number, from = this.earlierStep, to = this.step): number {
    // After a rollback there is nothing to blend from.
    if (from >= to || this.earlierStep >= this.step) return 1;
    return Math.min(1 + (this.step - 1 + share - to) / (to - from), 1);
  }

  abstract write(buffer: GPUBuffer): void;
  abstract read(): Float32Array | Promise<Float32Array>;
  protected abstract seat(hasStepped: boolean): void;
}
