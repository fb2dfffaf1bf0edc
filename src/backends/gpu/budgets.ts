import type { Guard } from '../backend.ts';

/** After this many read-backs, a loop's need is lowered to the most rounds that any of them showed. */
const SAMPLES = 40;

interface Loop {
  readonly maxRounds: number;
  needed: number;
  samples: number;
  peak: number;
}

/** How many rounds each loop has needed lately. Encoding too few only costs time; results never depend on it. */
export class Budgets {
  /** Rises whenever a need changes. */
  version = 0;
  private readonly loops = new Map<number, Loop>();

  /** From the first call on, the loop's counter is watched. */
  neededBy({ counter, maxRounds }: Guard): number {
    const loop = this.loops.get(counter);
    if (!loop || loop.maxRounds < maxRounds)
      this.loops.set(counter, { needed: 0, samples: 0, peak: 0, ...loop, maxRounds });
    return loop?.needed ?? 0;
  }

  observe(counters: Uint32Array): void {
    for (const [counter, loop] of this.loops) {
      loop.peak = Math.max(loop.peak, Math.min(counters[counter], loop.maxRounds));
      if (loop.peak <= loop.needed && ++loop.samples < SAMPLES) continue;
      if (loop.peak !== loop.needed) this.version++;
      this.loops.set(counter, { ...loop, needed: loop.peak, samples: 0, peak: 0 });
    }
  }
}
