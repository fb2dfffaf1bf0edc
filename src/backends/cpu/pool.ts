import { Governor, serialTime } from './governor.ts';
import { scratchAddress, type Heap } from './heap.ts';
import { startWorker, warnOfWorker } from './platform.ts';
import { CONTROL, runChunks, type KernelFunction, type ThreadContext } from './worker-loop.ts';

/** Only a task of more milliseconds than this starts the workers. */
const LONG_TASK = 0.03;
/** A task is shared if it has this many milliseconds of work for each thread. */
const MIN_TIME_PER_THREAD = 0.00075;
/** The milliseconds of work to aim for in a chunk. */
const CHUNK_TIME = 0.01;
const MAX_CHUNKS_PER_THREAD = 32;
/** A worker counts as dead if its chunk takes `base` milliseconds plus `factor` times the task's expected time. */
const TIMEOUT = { base: 10_000, factor: 100 } as const;
/** Only one in this many short tasks is timed if the workers have not started, or if it has under `FEW_INDICES`. */
const TIMED_EVERY = 8;
const FEW_INDICES = 64;
/** A spin-wait reads the clock when these bits of its count are zero. */
const CLOCK_MASK = 0xffff;

function stopWorkers(control: Int32Array): void {
  Atomics.store(control, CONTROL.epoch, -1);
  Atomics.store(control, CONTROL.active, -1);
  for (const word of [CONTROL.epoch, CONTROL.active]) Atomics.notify(control, word);
}

/** Stops the workers of a pool that is garbage-collected without `dispose`. */
const finalizer = new FinalizationRegistry(stopWorkers);

export interface Threads {
  /** Includes the calling thread. */
  readonly count: number;
  /** Workers start at the first long task after this many milliseconds of work. */
  readonly startAfter: number;
}

/** Runs kernels on the calling thread and its workers. How the work is cut up never affects a result. */
export class ThreadPool {
  /** The memory that the kernels were instantiated with. */
  readonly memory: WebAssembly.Memory;
  private readonly modules: readonly WebAssembly.Module[];
  private readonly heap: Heap;
  private readonly threads: number;
  private readonly governor: Governor;
  private readonly kernels: KernelFunction[];
  private readonly kernelIndices: ReadonlyMap<string, number>;
  /** Per kernel, a running estimate of the milliseconds that one index takes. */
  private readonly costs: Float64Array;
  private readonly calls: Uint8Array;
  private readonly context: ThreadContext;
  private started = false;
  private untilStart: number;

  constructor(modules: readonly WebAssembly.Module[], heap: Heap, { count: threads, startAfter }: Threads) {
    const { memory } = heap;
    const exports = modules.flatMap((module) =>
      Object.entries(new WebAssembly.Instance(module, { env: { memory } }).exports),
    );
    this.memory = memory;
    this.modules = modules;
    this.heap = heap;
    this.threads = threads;
    this.untilStart = startAfter;
    this.governor = new Governor(threads);
    this.kernels = exports.map(([, kernel]) => kernel as KernelFunction);
    this.kernelIndices = new Map(exports.map(([name], number) => [name, number]));
    this.costs = new Float64Array(this.kernels.length).fill(2e-5);
    this.calls = new Uint8Array(this.kernels.length);
    const words = CONTROL.queues + threads * CONTROL.queueSpacing;
    const control = threads > 1 ? new Int32Array(new SharedArrayBuffer(4 * words)) : new Int32Array(words);
    this.context = { layout: CONTROL, control, thread: 0, scratch: scratchAddress(0), memory, pages: 0 };
    finalizer.register(this, control);
  }

  get names(): Iterable<string> {
    return this.kernelIndices.keys();
  }

  run(name: string, begin: number, end: number, argument: number): void {
    const { governor, costs } = this;
    const kernel = this.kernelIndices.get(name)!;
    const count = end - begin;
    if (this.threads === 1 || count <= 4) return this.kernels[kernel](begin, end, argument, this.context.scratch, 0);
    const expected = count * costs[kernel];
    if (!this.started && (this.untilStart -= expected) < 0 && expected > LONG_TASK) this.start();
    // In a page, reading the clock costs as much as a short task.
    if ((!this.started || count < FEW_INDICES) && expected < LONG_TASK && this.calls[kernel]++ % TIMED_EVERY > 0)
      return this.kernels[kernel](begin, end, argument, this.context.scratch, 0);
    const before = performance.now();
    governor.retryIfDue(before);
    let work = expected;
    if (
      this.context.control[CONTROL.workerReady] &&
      expected > MIN_TIME_PER_THREAD * governor.active &&
      governor.active > 1
    ) {
      const chunks = this.post(kernel, begin, end, argument, expected);
      const posted = performance.now();
      const own = runChunks(this.context, this.kernels);
      const ownDone = performance.now();
      const finished = this.awaitWorkers(ownDone, expected);
      if (2 * own * governor.active >= chunks) work = ((ownDone - posted) * chunks) / own;
      governor.record(finished, serialTime(work, expected) - (finished - before));
    } else {
      this.kernels[kernel](begin, end, argument, this.context.scratch, 0);
      work = performance.now() - before;
    }
    costs[kernel] += (Math.min(work / count, 4 * costs[kernel]) - costs[kernel]) / 4;
  }

  dispose(): void {
    stopWorkers(this.context.control);
  }

  /** A worker that fails to start costs only speed, as the other threads take its chunks. */
  private start(): void {
    this.started = true;
    const { context, modules } = this;
    try {
      for (let thread = 1; thread < this.threads; thread++)
        startWorker({ ...context, modules, thread, scratch: scratchAddress(thread), pages: 0 });
    } catch (error) {
      warnOfWorker(error);
    }
  }

  /** Offers a task to the workers, and returns its number of chunks. */
  private post(kernel: number, begin: number, end: number, argument: number, expected: number): number {
    const { control } = this.context;
    const { active } = this.governor;
    const span = end - (begin & ~3);
    const each = Math.min(Math.ceil(expected / CHUNK_TIME / active), MAX_CHUNKS_PER_THREAD);
    const chunk = 4 * Math.ceil(span / 4 / each / active);
    const chunks = Math.ceil(span / chunk);
    control[CONTROL.kernel] = kernel;
    control[CONTROL.begin] = begin;
    control[CONTROL.end] = end;
    control[CONTROL.argument] = argument;
    control[CONTROL.chunk] = chunk;
    control[CONTROL.pages] = this.context.pages = this.heap.pages;
    control[CONTROL.chunksLeft] = chunks;
    if (control[CONTROL.active] !== active) {
      Atomics.store(control, CONTROL.active, active);
      Atomics.notify(control, CONTROL.active);
    }
    for (let thread = 0; thread < active; thread++) {
      const first = Math.ceil((chunks * thread) / active);
      const last = Math.ceil((chunks * (thread + 1)) / active);
      Atomics.store(control, CONTROL.queues + thread * CONTROL.queueSpacing, (last << 16) | first);
    }
    Atomics.store(control, CONTROL.epoch, (control[CONTROL.epoch] + 1) & 0x7fffffff);
    if (Atomics.load(control, CONTROL.sleepers) > 0) Atomics.notify(control, CONTROL.epoch);
    return chunks;
  }

  /** Spin-waits, as a page's main thread may not block and the wait is at most one chunk. Returns the time at the end. */
  private awaitWorkers(since: number, expected: number): number {
    const { control } = this.context;
    let [now, waited] = [since, 0];
    for (let spins = 1; Atomics.load(control, CONTROL.chunksLeft) > 0; spins++) {
      if (spins & CLOCK_MASK) continue;
      // A long gap between readings means that the machine was suspended, so it is capped.
      waited += Math.min(performance.now() - now, 100);
      now = performance.now();
      if (waited > TIMEOUT.base + TIMEOUT.factor * expected) throw new Error('a worker thread has stopped answering');
    }
    if (control[CONTROL.failed]) throw new Error('a kernel failed on a worker thread');
    return performance.now();
  }
}
