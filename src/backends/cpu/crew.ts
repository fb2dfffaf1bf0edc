/**
 * What every thread runs. Workers get these functions as source text, which needs no bundler's help, so each may
 * use only its arguments and globals.
 */

export type KernelFunction = (begin: number, end: number, argument: number, spare: number) => void;

/** Words of the control block. Those that different threads write are a cache line or more apart. */
export const CONTROL = {
  /** Changes with each task; negative to dismiss the workers. */
  epoch: 0,
  kernel: 1,
  begin: 2,
  end: 3,
  argument: 4,
  /** Indices in a chunk; a multiple of four. */
  chunk: 5,
  /** The memory's size. */
  pages: 6,
  /** Threads from this number on sit out. It too is negative once they are dismissed. */
  active: 7,
  chunksLeft: 32,
  sleepers: 64,
  failed: 65,
  /** 1 once a worker is running. A page's workers do not start until it returns to its event loop. */
  staffed: 66,
  /** One for each thread: the end of its chunks in the high half, and the next to take in the low. */
  cursors: 96,
  cursorSpacing: 32,
} as const;

export interface Seat {
  readonly at: typeof CONTROL;
  readonly control: Int32Array;
  readonly thread: number;
  readonly spare: number;
  readonly memory: WebAssembly.Memory;
  /** The size that this thread knows the memory to have. */
  pages: number;
}

export interface Briefing extends Seat {
  readonly modules: readonly WebAssembly.Module[];
}

/**
 * Runs the thread's own chunks, then any that others have not reached, so a thread that is asleep or descheduled
 * delays nothing. The task is read only after a chunk is won, and cannot change until that chunk is done. It returns how
 * many chunks it ran.
 */
export function drain(seat: Seat, kernels: readonly KernelFunction[]): number {
  const { at, control, thread, spare } = seat;
  const threads = Atomics.load(control, at.active);
  let done = 0;
  try {
    for (let turn = 0; turn < threads; turn++) {
      const cursor = at.cursors + ((thread + turn) % threads) * at.cursorSpacing;
      for (
        let seen = Atomics.load(control, cursor);
        (seen & 0xffff) < seen >> 16;
        seen = Atomics.load(control, cursor)
      ) {
        // The owner takes from the front and others from the back, which keeps each on the data in its own cache.
        if (Atomics.compareExchange(control, cursor, seen, turn === 0 ? seen + 1 : seen - 0x10000) !== seen) continue;
        done++;
        if (seat.pages !== control[at.pages]) {
          // A thread hears of growth only some time later, and until then its kernels would trap beyond the old end.
          seat.memory.grow(0);
          seat.pages = control[at.pages];
        }
        const first = (control[at.begin] & ~3) + (turn === 0 ? seen & 0xffff : (seen >> 16) - 1) * control[at.chunk];
        const end = Math.min(first + control[at.chunk], control[at.end]);
        kernels[control[at.kernel]](Math.max(first, control[at.begin]), end, control[at.argument], spare);
      }
    }
  } catch (error) {
    Atomics.store(control, at.failed, 1);
    throw error;
  } finally {
    if (done > 0) Atomics.sub(control, at.chunksLeft, done);
  }
  return done;
}

/** A worker's whole life. It spins for about a millisecond between tasks, then sleeps. */
export function serve(briefing: Briefing, work: typeof drain): void {
  const { at, control, modules, memory } = briefing;
  const kernels = modules.flatMap((module) =>
    Object.values(new WebAssembly.Instance(module, { env: { memory } }).exports),
  ) as KernelFunction[];
  Atomics.store(control, at.staffed, 1);
  for (let epoch = Atomics.load(control, at.epoch); epoch >= 0; epoch = Atomics.load(control, at.epoch)) {
    const active = Atomics.load(control, at.active);
    if (briefing.thread >= active) {
      if (active >= 0) Atomics.wait(control, at.active, active);
      continue;
    }
    work(briefing, kernels);
    let spins = 100_000;
    while (spins > 0 && Atomics.load(control, at.epoch) === epoch) spins--;
    if (spins > 0) continue;
    Atomics.add(control, at.sleepers, 1);
    Atomics.wait(control, at.epoch, epoch);
    Atomics.sub(control, at.sleepers, 1);
  }
}
