/** What the step asks of a back end. Nothing here, or in a back end, knows any physics. */
import type { Eventually } from './eventually.ts';

/** Buffer `n` is at `@binding(n)`. The first is the counters, an array of u32; the second is a uniform. */
export interface BufferSpec {
  readonly name: string;
  readonly stride: number;
  /** Buffers of a pool hold the same number of elements. */
  readonly pool: string;
  /** Whether new elements must be zero. */
  readonly zeroed: boolean;
}

/** A command runs only while a counter exceeds `round`. A loop is its body repeated with rising rounds. */
export interface Guard {
  readonly counter: number;
  readonly round: number;
  /** How many commands of the loop follow this one. If this one is skipped, so are they. */
  readonly rest: number;
  /** How many rounds the GPU encodes even if it has not needed them lately, and how many there are. */
  readonly minRounds: number;
  readonly maxRounds: number;
  /** Most passes skip it, so a job does not wait for its shaders to be compiled. */
  readonly isOccasional?: boolean;
  /** Every round is one dispatch of one kernel over one range, whose argument is the round. */
  readonly isPlain?: boolean;
  /** Loops on one counter in the same pass of a job need the same number of rounds. */
  readonly pass: number;
}

/** The indices between two counters, or up to one. They are at most about `share` of a pool's capacity. */
export interface Range {
  readonly from?: number;
  readonly to: number;
  readonly pool: string;
  readonly share?: number;
  readonly activeBlocks?: ActiveBlocks;
}

/**
 * A bit set that lets a back end skip blocks of `2^shift` indices whose bit is clear. The bits are in the `words`
 * counters from `first`, and block numbers wrap around them. They are valid only while the counter `given` is not 0 and
 * the counter `unless` is 0.
 */
export interface ActiveBlocks {
  readonly first: number;
  readonly words: number;
  readonly shift: number;
  readonly given: number;
  readonly unless?: number;
}

interface Guarded {
  readonly guard?: Guard;
  /** The stage that profiling charges its time to. */
  readonly stage?: string;
}

/** Runs a kernel for each index of a range, or below a number. */
export interface Dispatch extends Guarded {
  readonly kind: 'dispatch';
  readonly kernel: string;
  readonly over: Range | number;
  readonly argument: number;
  /** Runs it over `count` ranges in turn. Each has counters `step` after the last one's, and an argument that is 1 more. */
  readonly series?: { readonly count: number; readonly step: number };
}

/** Writes the exclusive prefix sum of `sizes` to `starts`, followed by the total, and zeroes `sizes`. */
export interface Scan extends Guarded {
  readonly kind: 'scan';
  readonly over: Range;
  readonly sizes: string;
  readonly starts: string;
}

/**
 * Lists indices in `order`, grouped by their key; those whose key is not below `buckets` are left out. The counters
 * from `starts` get where each group begins, and where the last ends. The order within a group is unspecified.
 */
export interface Group extends Guarded {
  readonly kind: 'group';
  readonly over: Range;
  readonly keys: string;
  readonly order: string;
  readonly buckets: number;
  readonly starts: number;
}

/**
 * Sorts indices into `order` by two-word keys, the more significant word first. Ties go by index. It overwrites
 * `spare`.
 */
export interface Sort extends Guarded {
  readonly kind: 'sort';
  readonly over: Range;
  readonly keys: string;
  readonly order: string;
  readonly spare: string;
}

/** Copies words from one buffer to another. The GPU back end makes these itself, to `write`. */
export interface Move extends Guarded {
  readonly kind: 'move';
  readonly words: number;
  readonly from: string;
  readonly fromWord: number;
  readonly to: string;
  readonly toWord: number;
}

/** Grows a pool, keeping its contents, until it holds as many elements as a counter says. It must have no guard. */
export interface Reserve extends Guarded {
  readonly kind: 'reserve';
  readonly pool: string;
  readonly counter: number;
}

export type Command = Dispatch | Scan | Group | Sort | Move | Reserve;

/** A copy between the start of a caller's GPU buffer and part of one of ours. */
export interface Copy {
  readonly outside: GPUBuffer;
  readonly buffer: string;
  readonly offset: number;
  readonly bytes: number;
}

/** Commands, and the data that they need. Kernels never write a buffer that is uploaded to. */
export interface Job {
  readonly uploads: Readonly<Record<string, Uint8Array>>;
  readonly commands: readonly Command[];
  /** Counters that the job lowers, so that `peek` discards their earlier values. */
  readonly resets?: readonly number[];
  /** Before and after the commands; only on the GPU. */
  readonly copiesIn?: readonly Copy[];
  readonly copiesOut?: readonly Copy[];
}

export interface Download<T> {
  readonly buffer: string;
  /** The element to start from. Default 0. */
  readonly first?: number;
  /** All that the buffer holds, if not given. */
  readonly elements?: number;
  /** The arguments are valid only during the call. */
  readonly decode: (words: Float32Array, counters: Uint32Array) => T;
}

/** The time of one dispatch, and the command that called for it. */
export interface DispatchTime {
  readonly command: Command;
  readonly milliseconds: number;
}

/**
 * A kernel's WGSL, the bindings that it uses, and those that it declares writable. If it has the counters, they are named
 * `counters`, and are atomic only if they are writable.
 */
export interface Shader {
  readonly wgsl: string;
  readonly bindings: readonly number[];
  readonly written: readonly number[];
}

/** A kernel that is added at run time, in the form that each back end takes. */
export interface Program extends Shader {
  readonly name: string;
  readonly wasm: Uint8Array<ArrayBuffer>;
}

/** Why a program failed to compile, and at which line of its WGSL. */
export interface Fault {
  readonly line: number;
  readonly message: string;
}

export type Progress = (done: number, total: number) => void;

/** Jobs take effect in the order given. A back end copies what it must keep of one. */
export interface Backend {
  /** How many long invocations it takes to keep it busy. No result may depend on this. */
  readonly concurrency: number;
  /** Throws a `RangeError`, and changes nothing, if the pool cannot be that large. */
  reserve(pool: string, elements: number): void;
  /** Puts words into a buffer that kernels may write too. */
  write(buffer: string, toWord: number, words: Uint32Array): void;
  run(job: Job): void;
  /** Keeps words passed to `decode` valid after it returns, until their buffer is written or any pool grows. */
  keep(words: Uint32Array): Uint32Array;
  fetch<T>(job: Job, download: Download<T>): Eventually<T>;
  /** A counter's value, without waiting. The GPU gives the last that it reported since the counter was reset, or 0. */
  peek(counter: number): number;
  /** Only on the GPU: fails with this message if a `Reserve` asks for more than `most`, or than the device holds. */
  limit?(pool: string, most: number, message: string): void;
  time(job: Job): Eventually<DispatchTime[]>;
  define(program: Program): Eventually<Fault | undefined>;
  /** Compiles ahead all that these commands may need, or with `isAll`, that any may. */
  compile(commands: readonly Command[], isAll: boolean, onProgress?: Progress): Promise<void>;
  /** Only on the GPU: puts the jobs that `record` runs into a caller's encoder. */
  encode?(encoder: GPUCommandEncoder, record: () => void): void;
  dispose(): void;
}

/** Capacities are multiples of this, so that they hold whole groups of interleaved records. */
export const CAPACITY_STEP = 64;

/** The capacity to give a pool that must hold `needed`: half as much again. */
export function grownCapacity(needed: number): number {
  return Math.ceil((needed * 1.5) / CAPACITY_STEP) * CAPACITY_STEP;
}
