import type { Guard } from '../backend.ts';

/** A budget is brought down to what was needed over this many looks at its counter. */
const PATIENCE = 40;

interface Loop {
  readonly rounds: number;
  looks: number;
  peak: number;
}

function budgetFor(needed: number): Loop {
  return { rounds: Math.ceil(1.5 * needed) + 1, looks: 0, peak: 0 };
}

/** How many rounds of each loop to encode. Too few only costs a stop and a restart; results never depend on it. */
export class Budgets {
  /** Rises whenever a budget may have changed. */
  version = 0;
  private readonly loops = new Map<number, Loop>();

  of({ counter, usual }: Guard): number {
    return Math.max(this.loops.get(counter)?.rounds ?? 0, usual);
  }

  raise({ counter }: Guard, needed: number): void {
    this.loops.set(counter, budgetFor(needed));
    this.version++;
  }

  observe(counters: Uint32Array): void {
    for (const [counter, loop] of this.loops) {
      loop.peak = Math.max(loop.peak, counters[counter]);
      if (++loop.looks < PATIENCE) continue;
      this.version++;
      if (loop.peak === 0) this.loops.delete(counter);
      else this.loops.set(counter, budgetFor(loop.peak));
    }
  }
}
