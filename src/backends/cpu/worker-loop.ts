/**
 * The code that every thread runs. Workers get these functions as source text, so that no bundler needs configuring.
 * Each function may therefore use only its arguments and globals.
 */

export type KernelFunction = (begin: number, end: number, argument: number, scratch: number, isShared: 0 | 1) => void;

/** Word offsets in the shared control block. Words that different threads write are on different cache lines. */
export const CONTROL = {
  /** Goes up with each task. A negative value stops the workers. */
  epoch: 0,
  kernel: 1,
  begin: 2,
  end: 3,
  argument: 4,
  /** Indices in a chunk; a multiple of four. */
  chunk: 5,
  /** The memory's size, in WebAssembly pages. */
  pages: 6,
  /** How many threads are in use; the others sleep. It is negative once the workers are stopped. */
  active: 7,
  chunksLeft: 32,
  sleepers: 64,
  failed: 65,
  /** 1 once a worker is running. A page's workers do not start until it returns to its event loop. */
  workerReady: 66,
  /** Each thread's queue of chunks, in one word: the end in the high 16 bits, and the next chunk in the low 16. */
  queues: 96,
  queueSpacing: 32,
} as const;

export interface ThreadContext {
  readonly layout: typeof CONTROL;
  readonly control: Int32Array;
  readonly thread: number;
  /** The address of this thread's scratch memory. */
  readonly scratch: number;
  readonly memory: WebAssembly.Memory;
  /** The memory's size when this thread last checked it. */
  pages: number;
}

export interface WorkerData extends ThreadContext {
  readonly modules: readonly WebAssembly.Module[];
}

/**
 * Work stealing: runs the thread's own chunks, then takes from other threads' queues, so a sleeping or descheduled
 * thread delays nothing. The task is read only after a chunk is claimed, and cannot change until that chunk is done.
 * Returns how many chunks it ran.
 */
export function runChunks(context: ThreadContext, kernels: readonly KernelFunction[]): number {
  const { layout, control, thread, scratch } = context;
  const threads = Atomics.load(control, layout.active);
  let done = 0;
  try {
    for (let turn = 0; turn < threads; turn++) {
      const queue = layout.queues + ((thread + turn) % threads) * layout.queueSpacing;
      for (let seen = Atomics.load(control, queue); (seen & 0xffff) < seen >> 16; seen = Atomics.load(control, queue)) {
        // The owner takes from the front and others from the back, which keeps each on the data in its own cache.
        if (Atomics.compareExchange(control, queue, seen, turn === 0 ? seen + 1 : seen - 0x10000) !== seen) continue;
        done++;
        if (context.pages !== control[layout.pages]) {
          // Growth reaches other threads late, and their kernels would trap past the old end. This updates the size.
          context.memory.grow(0);
          context.pages = control[layout.pages];
        }
        const first =
          (control[layout.begin] & ~3) + (turn === 0 ? seen & 0xffff : (seen >> 16) - 1) * control[layout.chunk];
        const end = Math.min(first + control[layout.chunk], control[layout.end]);
        kernels[control[layout.kernel]](
          Math.max(first, control[layout.begin]),
          end,
          control[layout.argument],
          scratch,
          1,
        );
      }
    }
  } catch (error) {
    Atomics.store(control, layout.failed, 1);
    throw error;
  } finally {
    if (done > 0) Atomics.sub(control, layout.chunksLeft, done);
  }
  return done;
}

/** A worker's main function. It spins for about a millisecond between tasks, then sleeps. */
export function workerLoop(data: WorkerData, work: typeof runChunks): void {
  const { layout, control, modules, memory } = data;
  const kernels = modules.flatMap((module) =>
    Object.values(new WebAssembly.Instance(module, { env: { memory } }).exports),
  ) as KernelFunction[];
  Atomics.store(control, layout.workerReady, 1);
  for (let epoch = Atomics.load(control, layout.epoch); epoch >= 0; epoch = Atomics.load(control, layout.epoch)) {
    const active = Atomics.load(control, layout.active);
    if (data.thread >= active) {
      if (active >= 0) Atomics.wait(control, layout.active, active);
      continue;
    }
    work(data, kernels);
    let spins = 100_000;
    while (spins > 0 && Atomics.load(control, layout.epoch) === epoch) spins--;
    if (spins > 0) continue;
    Atomics.add(control, layout.sleepers, 1);
    Atomics.wait(control, layout.epoch, epoch);
    Atomics.sub(control, layout.sleepers, 1);
  }
}
