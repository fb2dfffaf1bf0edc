import { grownCapacity, type BufferSpec } from '../backend.ts';
import { clearWords, copyWords, createMemory, growMemory, PAGE } from './memory.ts';

/** The table of buffer addresses comes first, then each thread's scratch memory. */
const TABLE_BYTES = 1024;
const SCRATCH_BYTES = 4096;

/** Kernels may load from this far past the last buffer. */
const OVERREAD_BYTES = 4096;

/** Growing moves other buffers too, so a pool with fewer elements than this grows by a larger factor. */
const SMALL_POOL = 10_000;

/** With this much in use, a pool gets only 5% more than it needs, so that others can still grow. */
const SCARCE_BYTES = 2 ** 31;

export function scratchAddress(thread: number): number {
  return TABLE_BYTES + thread * SCRATCH_BYTES;
}

/** The buffers, end to end in one shared memory. Growing a pool slides the later buffers up, so nothing is wasted. */
export class Heap {
  /** `reserve` may replace it, and then the kernels must be instantiated again. */
  memory = createMemory();
  /** Views of the memory, which are replaced when it grows. `counters` starts at the first buffer. */
  buffer = this.memory.buffer;
  pages = this.buffer.byteLength / PAGE;
  words = new Uint32Array(this.buffer);
  bytes = new Uint8Array(this.buffer);
  counters = this.words;
  private readonly specs: readonly BufferSpec[];
  private readonly bindings: ReadonlyMap<string, number>;
  /** The bindings, from the highest address down. A pool's buffers lie together, so its growth moves no earlier pool. */
  private readonly downward: readonly number[];
  private readonly capacities = new Map<string, number>();
  private readonly start: number;
  private end = 0;

  constructor(specs: readonly BufferSpec[], threads: number) {
    this.specs = specs;
    this.bindings = new Map(specs.map(({ name }, binding) => [name, binding]));
    const pools = specs.map(({ pool }) => pool);
    this.downward = [...specs.keys()].toSorted((a, b) => pools.indexOf(pools[b]) - pools.indexOf(pools[a]) || b - a);
    this.start = scratchAddress(threads);
    this.words.fill(this.start, 0, specs.length);
  }

  /** Where a buffer starts, in words. */
  startOf(name: string): number {
    return this.words[this.bindings.get(name)!] / 4;
  }

  /** Some of a buffer's elements, or all of them. */
  view(name: string, elements?: number, first = 0): Float32Array {
    const { stride, pool } = this.specs[this.bindings.get(name)!];
    return new Float32Array(
      this.buffer,
      4 * this.startOf(name) + first * stride,
      ((elements ?? this.capacityOf(pool)) * stride) / 4,
    );
  }

  capacityOf(pool: string): number {
    return this.capacities.get(pool) ?? 0;
  }

  /** Throws a `RangeError`, and changes nothing, if there is not enough memory. */
  reserve(pool: string, elements: number): void {
    if (elements <= this.capacityOf(pool)) return;
    const sizesWith = (room: number): number[] =>
      this.specs.map((spec) => spec.stride * (spec.pool === pool ? room : this.capacityOf(spec.pool)));
    const endOf = (sizes: number[]): number => sizes.reduce((sum, size) => sum + size, this.start);
    const roomy = grownCapacity(Math.max(elements, Math.min(3 * this.capacityOf(pool), SMALL_POOL)));
    const tight = 64 * Math.ceil((1.05 * elements) / 64);
    const choices = endOf(sizesWith(roomy)) < SCARCE_BYTES ? [roomy, tight] : [tight];
    const capacity = choices.find((choice) => this.growTo(endOf(sizesWith(choice))));
    if (capacity === undefined) {
      const mebibytes = Math.ceil(endOf(sizesWith(tight)) / 2 ** 20);
      throw new RangeError(
        `${elements} ${pool} do not fit the CPU back end's memory: this platform does not give ${mebibytes} MiB`,
      );
    }
    const sizes = sizesWith(capacity);
    const total = endOf(sizes);
    let end = total;
    this.buffer = this.memory.buffer;
    this.bytes = new Uint8Array(this.buffer);
    const words = (this.words = new Uint32Array(this.buffer));
    this.counters = words.subarray(this.start / 4);

    const signed = new Int32Array(this.buffer);
    for (const binding of this.downward) {
      const spec = this.specs[binding];
      const from = words[binding] / 4;
      const to = (end - sizes[binding]) / 4;
      const kept = (spec.stride * this.capacityOf(spec.pool)) / 4;
      if (to !== from) copyWords(signed, signed, from, from + kept, to - from);
      if (spec.zeroed) clearWords(signed, to + kept, Math.min(end, this.end) / 4);
      words[binding] = end = 4 * to;
    }
    this.end = total;
    this.capacities.set(pool, capacity);
  }

  /** Returns whether the memory now holds this many bytes. */
  private growTo(bytes: number): boolean {
    const pages = Math.ceil((bytes + OVERREAD_BYTES) / PAGE);
    if (pages <= this.pages) return true;
    const memory = growMemory(this.memory, pages);
    if (!memory) return false;
    this.memory = memory;
    this.pages = pages;
    return true;
  }
}
