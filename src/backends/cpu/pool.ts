import { CONTROL, drain, type KernelFunction, type Seat } from './crew.ts';
import { spareAreaOf } from './heap.ts';
import { startWorker } from './platform.ts';

/** Milliseconds of work in one task: worth starting the workers for, worth sharing, and in a chunk. */
const WORTH_STARTING = 0.1;
const WORTH_SHARING = 0.008;
const CHUNK_TIME = 0.003;
const MAX_CHUNKS_A_THREAD = 32;

function dismiss(control: Int32Array): void {
  Atomics.store(control, CONTROL.epoch, -1);
  Atomics.notify(control, CONTROL.epoch);
}

const forgotten = new FinalizationRegistry(dismiss);

/** Runs kernels on the calling thread and its workers. How the work is cut up never affects a result. */
export class ThreadPool {
  private readonly modules: readonly WebAssembly.Module[];
  private readonly memory: WebAssembly.Memory;
  private readonly kernels: KernelFunction[];
  private readonly numbers: ReadonlyMap<string, number>;
  /** Per kernel, a running estimate of the milliseconds that one index takes. */
  private readonly costs: Float64Array;
  private readonly seat: Seat;
  private started = false;

  constructor(modules: readonly WebAssembly.Module[], memory: WebAssembly.Memory, threads: number) {
    const exports = modules.flatMap((module) =>
      Object.entries(new WebAssembly.Instance(module, { env: { memory } }).exports),
    );
    this.modules = modules;
    this.memory = memory;
    this.kernels = exports.map(([, kernel]) => kernel as KernelFunction);
    this.numbers = new Map(exports.map(([name], number) => [name, number]));
    this.costs = new Float64Array(this.kernels.length).fill(2e-5);
    const words = CONTROL.cursors + threads * CONTROL.cursorSpacing;
    const control = threads > 1 ? new Int32Array(new SharedArrayBuffer(4 * words)) : new Int32Array(words);
    this.seat = { at: CONTROL, control, thread: 0, threads, spare: spareAreaOf(0) };
    forgotten.register(this, control);
  }

  run(name: string, begin: number, end: number, argument: number): void {
    const kernel = this.numbers.get(name)!;
    const count = end - begin;
    if (this.seat.threads === 1 || count < 64) return this.kernels[kernel](begin, end, argument, this.seat.spare);
    const expected = count * this.costs[kernel];
    if (expected > WORTH_STARTING && !this.started) this.start();
    const isShared = this.started && expected > WORTH_SHARING;
    const before = performance.now();
    if (isShared) this.share(kernel, begin, end, argument, expected);
    else this.kernels[kernel](begin, end, argument, this.seat.spare);
    const cost = ((performance.now() - before) * (isShared ? this.seat.threads ** 0.75 : 1)) / count;
    this.costs[kernel] += (Math.min(cost, 4 * this.costs[kernel]) - this.costs[kernel]) / 4;
  }

  dispose(): void {
    dismiss(this.seat.control);
  }

  private start(): void {
    this.started = true;
    const { seat, modules, memory } = this;
    for (let thread = 1; thread < seat.threads; thread++) {
      startWorker({ ...seat, modules, memory, thread, spare: spareAreaOf(thread) });
    }
  }

  private share(kernel: number, begin: number, end: number, argument: number, expected: number): void {
    const { control, threads } = this.seat;
    const span = end - (begin & ~3);
    const chunk = 4 * Math.ceil(span / 4 / Math.min(expected / CHUNK_TIME, threads * MAX_CHUNKS_A_THREAD));
    const chunks = Math.ceil(span / chunk);
    control[CONTROL.kernel] = kernel;
    control[CONTROL.begin] = begin;
    control[CONTROL.end] = end;
    control[CONTROL.argument] = argument;
    control[CONTROL.chunk] = chunk;
    Atomics.store(control, CONTROL.chunksLeft, chunks);
    for (let thread = 0; thread < threads; thread++) {
      const first = Math.ceil((chunks * thread) / threads);
      const last = Math.ceil((chunks * (thread + 1)) / threads);
      Atomics.store(control, CONTROL.cursors + thread * CONTROL.cursorSpacing, (last << 16) | first);
    }
    Atomics.store(control, CONTROL.epoch, (control[CONTROL.epoch] + 1) & 0x7fffffff);
    if (Atomics.load(control, CONTROL.sleepers) > 0) Atomics.notify(control, CONTROL.epoch);
    drain(this.seat, this.kernels);
    // A page's main thread may not sleep, and the wait is at most one chunk.
    while (Atomics.load(control, CONTROL.chunksLeft) > 0);
    if (control[CONTROL.failed]) throw new Error('A kernel failed on a worker thread');
  }
}
