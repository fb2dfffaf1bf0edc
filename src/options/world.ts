/** The options of a world: their types, then their schemas. */
import * as v from 'valibot';
import { flag, mustBe, number, oneOf, record, vector, whole } from '../input/schema.ts';
import { SHARE } from '../input/values.ts';
import type { Vector } from '../shapes/core/shape.ts';

export interface Bounds {
  /** The lower corner, in metres. */
  readonly min: Vector;
  /** The upper corner, in metres. */
  readonly max: Vector;
  /** The walls' restitution, from 0 to 1, which overrides the body's. Default 1. The walls have no friction. */
  readonly restitution?: number;
}

export interface MutualGravity {
  /** The gravitational constant G, in m³/(kg·s²). The physical value is 6.6743e-11. */
  readonly constant: number;
  /** The Plummer softening length ε, in metres: the acceleration is G m r / (r² + ε²)^1.5. Default 0. */
  readonly softening?: number;
  /**
   * The target RMS error of the approximation for many bodies, as a fraction of the RMS field. Default 0.002. Smaller
   * is slower.
   */
  readonly tolerance?: number;
}

/** The settings that decide how a world behaves. */
export interface Settings {
  /** In m/s². Default `[0, -9.81, 0]`. */
  readonly gravity?: Vector;
  /** The fixed time step, in seconds. Default 1/60. */
  readonly timeStep?: number;
  /** Whether resting bodies may sleep. Default true. No body sleeps under mutual gravity. */
  readonly sleep?: boolean;
  /** Walls that keep bodies inside a box. Default none. */
  readonly bounds?: Bounds;
  /** N-body gravity: every body attracts every other, in addition to `gravity`. Default none. */
  readonly mutualGravity?: MutualGravity;
}

export interface WorldOptions extends Settings {
  /** Default `'auto'`: a hardware WebGPU adapter if there is one, else the CPU. */
  readonly backend?: 'auto' | 'gpu' | 'cpu';
  /** An existing device to run on, which selects the GPU back end. Default: the world requests its own. */
  readonly device?: GPUDevice;
  /**
   * The number of CPU threads, including the calling thread. Default: the number of cores, up to 8. A page that is not
   * cross-origin isolated gets 1.
   */
  readonly threads?: number;
  /**
   * `step` throws while more than this many events, or particle hits, are unread. Default: 1,048,576 events and
   * 2,097,152 hits, or more in a large world.
   */
  readonly maxUnread?: number;
  /** Restores the bytes from `world.snapshot()`, including the world's settings. Default: an empty world. */
  readonly snapshot?: Uint8Array | ArrayBuffer;
}

const MAX_THREADS = 64;

export const isOrdered = ({ min, max }: Bounds): boolean => [0, 1, 2].every((axis) => min[axis] < max[axis]);
export const namedGravity = record({ gravity: vector });

const bounds = v.pipe(
  record({ min: vector, max: vector, restitution: v.optional(number(SHARE)) }),
  v.check((corners: Bounds) => isOrdered(corners), '.min must be below bounds.max on every axis'),
);

export const settings = record({
  gravity: v.optional(vector),
  timeStep: v.optional(number({ min: 1e-6, max: 1e6, words: 'a positive time, from 1e-6 to 1e6 seconds' })),
  sleep: flag,
  bounds: v.optional(bounds),
  mutualGravity: v.optional(
    record({
      constant: number({ min: 0, max: 1e12, words: 'a number from 0 to 1e12' }),
      softening: v.optional(number({ min: 0, max: 1e12, words: 'a length from 0 to 1e12' })),
      tolerance: v.optional(number({ min: 1e-5, max: 0.02, words: 'a share from 1e-5 to 0.02' })),
    }),
  ),
});

export const sceneOptions = record({
  backend: v.optional(oneOf(['auto', 'gpu', 'cpu'])),
  threads: v.optional(whole(1, MAX_THREADS)),
  maxUnread: v.optional(whole(1, 2 ** 30)),
  ...settings.entries,
});

const isDevice = (value: unknown): boolean => typeof (value as GPUDevice | null)?.createComputePipeline === 'function';

export const worldOptions = v.pipe(
  record({
    ...sceneOptions.entries,
    device: v.optional(v.custom(isDevice, mustBe('a GPUDevice'))),
    snapshot: v.optional(v.unknown()),
  }),
  v.forward(
    v.check(({ device, backend }) => !device || backend !== 'cpu', " cannot be given with backend 'cpu'"),
    ['device'],
  ),
);

export const stepCount = record({ count: whole(0, 1e9) });
export const duration = record({ seconds: number({ min: 0, max: 1e12, words: 'a finite time of 0 or more' }) });

export interface CompileOptions {
  /** Also those of every shape, joint, query and particle that the world does not have yet. It takes a few times as long. */
  readonly all?: boolean;
  /** Called at the start, and as each kernel is done. */
  readonly onProgress?: (done: number, total: number) => void;
}

export const compileOptions = record({
  all: flag,
  onProgress: v.optional(v.function(mustBe('a function'))),
});
