import type { Guard } from '../backend.ts';

/** A budget shrinks after this many looks at its counter in a row that found it far too large. */
const PATIENCE = 120;

/** How many rounds of each loop to encode. Too few only costs a stop and a restart; results never depend on it. */
export class Budgets {
  private readonly loops = new Map<number, { rounds: number; quietLooks: number }>();

  of({ counter, usual }: Guard): number {
    return Math.max(this.loops.get(counter)?.rounds ?? 0, usual);
  }

  raise(guard: Guard, needed: number): void {
    this.loops.set(guard.counter, { rounds: Math.max(needed + 1, Math.ceil(1.5 * this.of(guard))), quietLooks: 0 });
  }

  observe(counters: Uint32Array): void {
    for (const [counter, loop] of this.loops) {
      loop.quietLooks = counters[counter] * 3 <= loop.rounds ? loop.quietLooks + 1 : 0;
      if (loop.quietLooks >= PATIENCE) this.loops.set(counter, { rounds: loop.rounds >> 1, quietLooks: 0 });
    }
  }
}
