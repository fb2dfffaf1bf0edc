import { d, std } from 'typegpu';
import { buffers } from './buffers.ts';
import { Counter, CROWDING_SAMPLE, Journal, LEVELS } from './constants.ts';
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

/** A number for this pass of this step, which rises with time and is never 0. */
export function moment(): number {
  'use gpu';
  return 2 * counter(Counter.steps) + counter(Counter.pass);
}

export function addToCounter(which: number, amount: number): number {
  'use gpu';
  return std.atomicAdd(buffers.$.counters[which], d.u32(amount));
}

/** Runs once: hands the list whose `Journal` starts at a counter to a read, and starts it again. */
export const takeJournal = kernel((_index, first) => {
  'use gpu';
  setCounter(first + Journal.taken, counter(first + Journal.written));
  setCounter(first + Journal.written, 0);
  setCounter(first + Journal.needed, 0);
});

export function resetGrid(): void {
  'use gpu';
  setCounter(Counter.bodies, buffers.$.params.bodyCount);
  setCounter(Counter.cells, buffers.$.params.cellCount);
  setCounter(Counter.levelsUsed, 0);
  setCounter(Counter.levelsMoved, 0);
  for (let level = 0; level < LEVELS; level++) setCounter(Counter.levelWidths + level, 0);
}

/** Among sparse bodies, fine cells only add levels and rows to search. So cells grow until bodies begin to share them. */
function fitFloorLevel(): void {
  'use gpu';
  const bodies = buffers.$.params.bodyCount;
  const crowding = (d.f32(counter(Counter.crowding)) * CROWDING_SAMPLE) / d.f32(bodies + 1);
  let level = counter(Counter.floorLevel);
  if (crowding > 8 || 4 * bodies > 5 * counter(Counter.bodies)) level = 0;
  else if (crowding > 0.8) level = std.max(level, 1) - 1;
  else if (crowding < 0.3 && counter(Counter.regrid) !== 0)
    level = std.min(std.max(level, std.countTrailingZeros(counter(Counter.levelsUsed)) % LEVELS) + 1, LEVELS - 2);
  setCounter(Counter.floorLevel, level);
  setCounter(Counter.crowding, 0);
}

/** Runs once, before anything else in a pass. */
export const resetCounters = kernel((_index, which) => {
  'use gpu';
  const params = buffers.$.params;
  setCounter(Counter.pass, which);
  if (which === 0) setCounter(Counter.steps, counter(Counter.steps) + 1);
  setCounter(Counter.particles, params.particleCount);
  setCounter(Counter.emitters, params.emitterCount);
  setCounter(Counter.emitterLanes, params.emitterCount * params.emitterLanes);
  setCounter(Counter.stirredBodies, params.bodyCount * counter(Counter.stirring));
  setCounter(Counter.stirredPairs, counter(Counter.pairs) * counter(Counter.stirring));
  setCounter(Counter.stirring, 0);
  setCounter(Counter.rousing, counter(Counter.roused));
  setCounter(Counter.roused, 0);
  setCounter(Counter.waking, 0);
  setCounter(Counter.calm, 0);
  setCounter(Counter.drowsy, d.u32(counter(Counter.steps) % params.restPeriod === 0));
  setCounter(Counter.sensorPairs, 0);
  fitFloorLevel();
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
