import { d, std } from 'typegpu';
import { buffers } from './buffers.ts';
import { Counter, LEVELS } from './constants.ts';
import { kernel } from './kernel.ts';

export function counter(which: number): number {
  'use gpu';
  return std.atomicLoad(buffers.$.counters[which]);
}

export function setCounter(which: number, value: number): void {
  'use gpu';
  std.atomicStore(buffers.$.counters[which], d.u32(value));
}

/** Looks first: nearly always there is nothing to do, and invocations then need not queue for the word. */
export function raiseCounter(which: number, value: number): void {
  'use gpu';
  if (counter(which) < d.u32(value)) std.atomicMax(buffers.$.counters[which], d.u32(value));
}

export function markCounter(which: number, bit: number): void {
  'use gpu';
  if ((counter(which) & bit) === 0) std.atomicOr(buffers.$.counters[which], bit);
}

export function resetGrid(): void {
  'use gpu';
  setCounter(Counter.bodies, buffers.$.params.bodyCount);
  setCounter(Counter.cells, buffers.$.params.cellCount);
  setCounter(Counter.levelsUsed, 0);
  setCounter(Counter.levelsMoved, 0);
  for (let level = 0; level < LEVELS; level++) setCounter(Counter.levelWidths + level, 0);
}

/** Runs once, before anything else in a step. */
export const resetCounters = kernel(() => {
  'use gpu';
  resetGrid();
  setCounter(Counter.regrid, 0);
  setCounter(Counter.uncoloured, 0);
  setCounter(Counter.colourRounds, 0);
  setCounter(Counter.colours, 0);
  setCounter(Counter.overflow, 0);
  setCounter(Counter.impactRounds, 1);
  setCounter(Counter.bracingRounds, 1);
  setCounter(Counter.swerves, 0);
  setCounter(Counter.seedingRounds, 0);
});
