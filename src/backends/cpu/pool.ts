import { CONTROL, drain, type KernelFunction, type Seat } from './crew.ts';
import { Governor, timeAlone } from './governor.ts';
import { spareAreaOf, type Heap } from './heap.ts';
import { startWorker } from './platform.ts';

/** Milliseconds of work in one task: long, worth each thread that shares it, and in a chunk. */
const LONG = 0.03;
const WORTH_SHARING = 0.00075;
const CHUNK_TIME = 0.01;
const MAX_CHUNKS_A_THREAD = 32;
/** A worker is taken for dead if its chunk has not ended in this many milliseconds, and this many times the task's cost. */
const PATIENCE = { least: 10_000, factor: 100 } as const;
const TIMED_EVERY = 8;
const SPINS_A_LOOK = 0xffff;

function dismiss(control: Int32Array): void {
  Atomics.store(control, CONTROL.epoch, -1);
  Atomics.store(control, CONTROL.active, -1);
  for (const word of [CONTROL.epoch, CONTROL.active]) Atomics.notify(control, word);
}

const forgotten = new FinalizationRegistry(dismiss);

export interface Threads {
  /** The caller's included. */
  readonly count: number;
  /** Workers start at the first long task after this many milliseconds of work. */
  readonly startAfter: number;
}

/** Runs kernels on the calling thread and its workers. How the work is cut up never affects a result. */
export class ThreadPool {
  private readonly modules: readonly WebAssembly.Module[];
  private readonly heap: Heap;
  private readonly threads: number;
  private readonly governor: Governor;
  private readonly kernels: KernelFunction[];
  private readonly numbers: ReadonlyMap<string, number>;
  /** Per kernel, a running estimate of the milliseconds that one index takes. */
  private readonly costs: Float64Array;
  private readonly calls: Uint8Array;
  private readonly seat: Seat;
  private started = false;
  private untilStart: number;

  constructor(modules: readonly WebAssembly.Module[], heap: Heap, { count: threads, startAfter }: Threads) {
    const { memory } = heap;
    const exports = modules.flatMap((module) =>
      Object.entries(new WebAssembly.Instance(module, { env: { memory } }).exports),
    );
    this.modules = modules;
    this.heap = heap;
    this.threads = threads;
    this.untilStart = startAfter;
    this.governor = new Governor(threads);
    this.kernels = exports.map(([, kernel]) => kernel as KernelFunction);
    this.numbers = new Map(exports.map(([name], number) => [name, number]));
    this.costs = new Float64Array(this.kernels.length).fill(2e-5);
    this.calls = new Uint8Array(this.kernels.length);
    const words = CONTROL.cursors + threads * CONTROL.cursorSpacing;
    const control = threads > 1 ? new Int32Array(new SharedArrayBuffer(4 * words)) : new Int32Array(words);
    this.seat = { at: CONTROL, control, thread: 0, spare: spareAreaOf(0), memory, pages: 0 };
    forgotten.register(this, control);
  }

  run(name: string, begin: number, end: number, argument: number): void {
    const { governor, costs } = this;
    const kernel = this.numbers.get(name)!;
    const count = end - begin;
    if (this.threads === 1 || count < 64) return this.kernels[kernel](begin, end, argument, this.seat.spare);
    const expected = count * costs[kernel];
    if (!this.started && (this.untilStart -= expected) < 0 && expected > LONG) this.start();
    // A page's clock costs as much as a short task.
    if (!this.started && expected < LONG && this.calls[kernel]++ % TIMED_EVERY > 0)
      return this.kernels[kernel](begin, end, argument, this.seat.spare);
    const before = performance.now();
    governor.review(before);
    let work = expected;
    if (this.seat.control[CONTROL.staffed] && expected > WORTH_SHARING * governor.active && governor.active > 1) {
      const chunks = this.post(kernel, begin, end, argument, expected);
      const posted = performance.now();
      const own = drain(this.seat, this.kernels);
      const drained = performance.now();
      const finished = this.awaitWorkers(drained, expected);
      if (2 * own * governor.active >= chunks) work = ((drained - posted) * chunks) / own;
      governor.account(finished, timeAlone(work, expected) - (finished - before));
    } else {
      this.kernels[kernel](begin, end, argument, this.seat.spare);
      work = performance.now() - before;
    }
    costs[kernel] += (Math.min(work / count, 4 * costs[kernel]) - costs[kernel]) / 4;
  }

  dispose(): void {
    dismiss(this.seat.control);
  }

  private start(): void {
    this.started = true;
    const { seat, modules } = this;
    for (let thread = 1; thread < this.threads; thread++)
      startWorker({ ...seat, modules, thread, spare: spareAreaOf(thread), pages: 0 });
  }

  /** Offers a task to the workers, and returns its number of chunks. */
  private post(kernel: number, begin: number, end: number, argument: number, expected: number): number {
    const { control } = this.seat;
    const { active } = this.governor;
    const span = end - (begin & ~3);
    const each = Math.min(Math.ceil(expected / CHUNK_TIME / active), MAX_CHUNKS_A_THREAD);
    const chunk = 4 * Math.ceil(span / 4 / each / active);
    const chunks = Math.ceil(span / chunk);
    control[CONTROL.kernel] = kernel;
    control[CONTROL.begin] = begin;
    control[CONTROL.end] = end;
    control[CONTROL.argument] = argument;
    control[CONTROL.chunk] = chunk;
    control[CONTROL.pages] = this.seat.pages = this.heap.pages;
    control[CONTROL.chunksLeft] = chunks;
    if (control[CONTROL.active] !== active) {
      Atomics.store(control, CONTROL.active, active);
      Atomics.notify(control, CONTROL.active);
    }
    for (let thread = 0; thread < active; thread++) {
      const first = Math.ceil((chunks * thread) / active);
      const last = Math.ceil((chunks * (thread + 1)) / active);
      Atomics.store(control, CONTROL.cursors + thread * CONTROL.cursorSpacing, (last << 16) | first);
    }
    Atomics.store(control, CONTROL.epoch, (control[CONTROL.epoch] + 1) & 0x7fffffff);
    if (Atomics.load(control, CONTROL.sleepers) > 0) Atomics.notify(control, CONTROL.epoch);
    return chunks;
  }

  /** Spins, as a page's main thread may not sleep, and the wait is at most one chunk. It returns the time. */
  private awaitWorkers(since: number, expected: number): number {
    const { control } = this.seat;
    let [now, waited] = [since, 0];
    for (let spins = 1; Atomics.load(control, CONTROL.chunksLeft) > 0; spins++) {
      if (spins & SPINS_A_LOOK) continue;
      // A long gap is the whole machine's having been suspended.
      waited += Math.min(performance.now() - now, 100);
      now = performance.now();
      if (waited > PATIENCE.least + PATIENCE.factor * expected)
        throw new Error('a worker thread has stopped answering');
    }
    if (control[CONTROL.failed]) throw new Error('a kernel failed on a worker thread');
    return performance.now();
  }
}
