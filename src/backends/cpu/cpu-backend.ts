import type { Backend, BufferSpec, Command, Download, Job, Lap, Program } from '../backend.ts';
import { Heap } from './heap.ts';
import { ThreadPool } from './pool.ts';
import { group, scan, sort } from './primitives.ts';

/** Runs each job to its end before returning, with the kernels as WebAssembly. */
export class CpuBackend implements Backend {
  protected readonly heap: Heap;
  private readonly threads: number;
  /** The built-in kernels under no name, and each program under its own. */
  private readonly modules = new Map<string, WebAssembly.Module>();
  private pool: ThreadPool;

  constructor(buffers: readonly BufferSpec[], module: WebAssembly.Module, threads: number) {
    this.heap = new Heap(buffers, threads);
    this.threads = threads;
    this.modules.set('', module);
    this.pool = new ThreadPool([module], this.heap.memory, threads);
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
    this.upload(job);
    for (const command of job.commands) if (this.isDue(command)) this.execute(command);
  }

  fetch<T>(job: Job, { buffer, first, elements, decode }: Download<T>): T {
    this.run(job);
    const { heap } = this;
    return decode(heap.view(buffer, elements, first), heap.words.subarray(heap.startOf('counters')));
  }

  time(job: Job): Lap[] {
    const laps: Lap[] = [];
    this.upload(job);
    for (const command of job.commands) {
      if (!this.isDue(command)) continue;
      const before = performance.now();
      this.execute(command);
      laps.push({ command, milliseconds: performance.now() - before });
    }
    return laps;
  }

  /** Workers never return to their event loops to be sent a module, so new ones take their place. */
  define({ name, wasm }: Program): undefined {
    if (this.modules.has(name)) return;
    this.modules.set(name, new WebAssembly.Module(wasm));
    this.pool.dispose();
    this.pool = new ThreadPool([...this.modules.values()], this.heap.memory, this.threads);
  }

  dispose(): void {
    this.pool.dispose();
  }

  protected dispatch(kernel: string, begin: number, end: number, argument: number): void {
    if (begin < end) this.pool.run(kernel, begin, end, argument);
  }

  private upload({ uploads }: Job): void {
    for (const name in uploads) new Uint8Array(this.heap.words.buffer, 4 * this.heap.startOf(name)).set(uploads[name]);
  }

  private counter(which: number): number {
    const { words } = this.heap;
    return words[words[0] / 4 + which];
  }

  private isDue({ guard }: Command): boolean {
    return !guard || this.counter(guard.counter) > guard.round;
  }

  private integers(buffer: string, from: number, length: number): Int32Array {
    return new Int32Array(this.heap.words.buffer, 4 * (this.heap.startOf(buffer) + from), length);
  }

  private execute(command: Command): void {
    const { heap } = this;
    switch (command.kind) {
      case 'dispatch': {
        const { kernel, over, argument } = command;
        if (typeof over === 'number') return this.dispatch(kernel, 0, over, argument);
        return this.dispatch(
          kernel,
          over.from === undefined ? 0 : this.counter(over.from),
          this.counter(over.to),
          argument,
        );
      }
      case 'scan':
        return scan(
          heap.words,
          heap.startOf(command.sizes),
          heap.startOf(command.starts),
          this.counter(command.over.to),
        );
      case 'group': {
        const count = this.counter(command.over.to);
        const starts = this.integers('counters', command.starts, command.buckets + 1);
        return group(this.integers(command.keys, 0, count), this.integers(command.order, 0, count), starts);
      }
      case 'sort': {
        const count = this.counter(command.over.to);
        const [order, spare] = [command.order, command.spare].map((name) => this.integers(name, 0, count));
        return sort(this.integers(command.keys, 0, 2 * count), order, spare);
      }
      case 'reserve':
        return this.reserve(command.pool, this.counter(command.counter));
    }
  }
}
