import type { Command, Dispatch, Guard, Range } from '../backend.ts';
import { WORKGROUP } from './shaders.ts';

/**
 * After some read-backs, a loop's need is lowered to the most rounds that any of them showed. Their number grows whenever
 * that leads to a halt, so that a need which comes and goes soon stops halting the device.
 */
const SAMPLES = { first: 40, most: 1280 } as const;

/** One workgroup runs up to this many indices as quickly as a dispatch does. */
const SMALL_RANGE = 2 * WORKGROUP;

interface Loop {
  readonly guard: Guard;
  /** That of every round, if one workgroup can run them. */
  readonly range: Range | undefined;
  needed: number;
  samples: number;
  patience: number;
  /** The greatest need that has been given up. */
  forgotten: number;
  peak: number;
}

interface Series {
  readonly command: Dispatch;
  needed: number;
}

function isSmall(counters: Uint32Array, { from, to }: Range, shift = 0): boolean {
  return counters[to + shift] - (from === undefined ? 0 : counters[from + shift]) <= SMALL_RANGE;
}

/**
 * How many of a loop's rounds, or of a series' ranges, have needed dispatches of their own. Encoding too few only costs
 * time; results never depend on it.
 */
export class Budgets {
  /** Rises whenever a need changes. */
  version = 0;
  private readonly loops = new Map<number, Loop>();
  private readonly series = new Map<number, Series>();

  /** Lately, for a command's loop. From the first call on, the loop is watched. */
  roundsOf(command: Command): number {
    const guard = command.guard!;
    const loop = this.loops.get(guard.counter);
    if (!loop || loop.guard.maxRounds < guard.maxRounds) {
      const range = guard.isPlain ? ((command as Dispatch).over as Range) : undefined;
      this.loops.set(guard.counter, {
        needed: 0,
        samples: 0,
        patience: SAMPLES.first,
        forgotten: 0,
        peak: 0,
        ...loop,
        guard,
        range,
      });
    }
    return loop?.needed ?? 0;
  }

  /** At any time, since a series can fill again in one step, as when a pile wakes. */
  rangesOf(command: Dispatch): number {
    const { to } = command.over as Range;
    if (!this.series.has(to)) this.series.set(to, { command, needed: 0 });
    return this.series.get(to)!.needed;
  }

  /** For the guard of a command at which the device halted. */
  noteHalt({ counter, round }: Guard): void {
    const loop = this.loops.get(counter)!;
    if (round >= loop.forgotten) return;
    Object.assign(loop, { patience: Math.min(4 * loop.patience, SAMPLES.most), forgotten: 0 });
  }

  observe(counters: Uint32Array): void {
    for (const loop of this.loops.values()) {
      const { guard, range } = loop;
      if (!range || !isSmall(counters, range))
        loop.peak = Math.max(loop.peak, Math.min(counters[guard.counter], guard.maxRounds));
      if (loop.peak <= loop.needed && ++loop.samples < loop.patience) continue;
      if (loop.peak !== loop.needed) this.version++;
      if (loop.peak < loop.needed) loop.forgotten = Math.max(loop.forgotten, loop.needed);
      Object.assign(loop, { needed: loop.peak, samples: 0, peak: 0 });
    }
    for (const series of this.series.values()) {
      const { count, step } = series.command.series!;
      for (let at = series.needed; at < count; at++) {
        if (isSmall(counters, series.command.over as Range, at * step)) continue;
        series.needed = at + 1;
        this.version++;
      }
    }
  }
}
