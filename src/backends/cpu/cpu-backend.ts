import type {
  Backend,
  BufferSpec,
  Command,
  Dispatch,
  DispatchTime,
  Download,
  Job,
  Program,
  Progress,
  Range,
} from '../backend.ts';
import { findRuns } from './active-blocks.ts';
import { Heap } from './heap.ts';
import { ThreadPool, type Threads } from './pool.ts';
import { group, scan, sort } from './primitives.ts';

/** Enough that threads can share out invocations of uneven length. */
const INVOCATIONS_PER_THREAD = 32;

/** Runs each job to its end before returning, with the kernels as WebAssembly. */
export class CpuBackend implements Backend {
  readonly concurrency: number;
  protected readonly heap: Heap;
  private readonly threads: Threads;
  /** Each program's module by its name. The built-in kernels are under the empty string. */
  private readonly modules = new Map<string, WebAssembly.Module>();
  private readonly runs: number[] = [];
  private readonly whole = [0, 0];
  private pool: ThreadPool;
  private failure: Error | undefined;

  constructor(buffers: readonly BufferSpec[], module: WebAssembly.Module, threads: Threads) {
    this.heap = new Heap(buffers, threads.count);
    this.threads = threads;
    this.concurrency = INVOCATIONS_PER_THREAD * threads.count;
    this.modules.set('', module);
    this.pool = new ThreadPool([module], this.heap, threads);
  }

  reserve(pool: string, elements: number): void {
    this.heap.reserve(pool, elements);
  }

  write(buffer: string, toWord: number, words: Uint32Array): void {
    this.heap.words.set(words, this.heap.startOf(buffer) + toWord);
  }

  keep(words: Uint32Array): Uint32Array {
    return words;
  }

  run(job: Job): void {
    this.runOrFail(job);
  }

  fetch<T>(job: Job, { buffer, first, elements, decode }: Download<T>): T {
    this.runOrFail(job);
    return decode(this.heap.view(buffer, elements, first), this.heap.counters);
  }

  peek(counter: number): number {
    return this.heap.counters[counter];
  }

  time(job: Job): DispatchTime[] {
    const laps: DispatchTime[] = [];
    this.runOrFail(job, laps);
    return laps;
  }

  define({ name, wasm }: Program): undefined {
    if (this.modules.has(name)) return;
    this.modules.set(name, new WebAssembly.Module(wasm));
    this.replacePool();
  }

  /** A JavaScript engine compiles a function at its first call, so this calls each kernel on an empty range. */
  async compile(commands: readonly Command[], isAll: boolean, onProgress?: Progress): Promise<void> {
    const needed = commands.flatMap((command) => (command.kind === 'dispatch' ? command.kernel : []));
    const kernels = [...new Set(isAll ? this.pool.names : needed)];
    onProgress?.(0, kernels.length);
    kernels.forEach((kernel, done) => {
      this.pool.run(kernel, 0, 0, 0);
      onProgress?.(done + 1, kernels.length);
    });
  }

  dispose(): void {
    this.pool.dispose();
  }

  protected dispatch(kernel: string, begin: number, end: number, argument: number): void {
    if (begin >= end) return;
    if (this.pool.memory !== this.heap.memory) this.replacePool();
    this.pool.run(kernel, begin, end, argument);
  }

  /** Workers never return to their event loops to receive a module or a memory, so new workers replace them. */
  private replacePool(): void {
    this.pool.dispose();
    this.pool = new ThreadPool([...this.modules.values()], this.heap, this.threads);
  }

  /** A job that throws leaves the buffers inconsistent, so every later job throws too. */
  private runOrFail(job: Job, laps?: DispatchTime[]): void {
    if (this.failure) throw this.failure;
    try {
      this.runCommands(job, laps);
    } catch (cause) {
      this.pool.dispose();
      throw (this.failure = new Error(`The CPU back end has failed: ${(cause as Error).message}`, { cause }));
    }
  }

  private runCommands({ uploads, commands }: Job, laps?: DispatchTime[]): void {
    const { heap } = this;
    for (const name in uploads) heap.bytes.set(uploads[name], 4 * heap.startOf(name));
    for (let at = 0; at < commands.length; at++) {
      const command = commands[at];
      const { guard } = command;
      if (guard && heap.counters[guard.counter] <= guard.round) {
        at += guard.rest;
        continue;
      }
      const before = laps ? performance.now() : 0;
      this.execute(command);
      laps?.push({ command, milliseconds: performance.now() - before });
    }
  }

  private integers(buffer: string, from: number, length: number): Int32Array {
    return new Int32Array(this.heap.buffer, 4 * (this.heap.startOf(buffer) + from), length);
  }

  /** Where each run of a range's indices begins and ends. The list is reused. */
  private runsOf({ from, to, activeBlocks }: Range): readonly number[] {
    const { runs, whole } = this;
    const { counters } = this.heap;
    if (activeBlocks && findRuns(counters, activeBlocks, counters[to], runs)) return runs;
    whole[0] = from === undefined ? 0 : counters[from];
    whole[1] = counters[to];
    return whole;
  }

  private dispatchOver({ kernel, over, argument, series }: Dispatch): void {
    if (typeof over === 'number') return this.dispatch(kernel, 0, over, argument);
    const { counters } = this.heap;
    if (series) {
      for (let at = 0, shift = 0; at < series.count; at++, shift += series.step)
        this.dispatch(kernel, counters[over.from! + shift], counters[over.to + shift], argument + at);
      return;
    }
    const runs = this.runsOf(over);
    for (let at = 0; at < runs.length; at += 2) this.dispatch(kernel, runs[at], runs[at + 1], argument);
  }

  private execute(command: Command): void {
    const { heap } = this;
    const { counters } = heap;
    switch (command.kind) {
      case 'dispatch':
        return this.dispatchOver(command);
      case 'scan':
        return scan(heap.words, heap.startOf(command.sizes), heap.startOf(command.starts), counters[command.over.to]);
      case 'group': {
        const count = counters[command.over.to];
        const starts = this.integers('counters', command.starts, command.buckets + 1);
        return group(
          this.integers(command.keys, 0, count),
          this.runsOf(command.over),
          this.integers(command.order, 0, count),
          starts,
        );
      }
      case 'sort': {
        const count = counters[command.over.to];
        const [order, scratch] = [command.order, command.spare].map((name) => this.integers(name, 0, count));
        return sort(this.integers(command.keys, 0, 2 * count), order, scratch);
      }
      case 'reserve':
        return this.reserve(command.pool, counters[command.counter]);
    }
  }
}
