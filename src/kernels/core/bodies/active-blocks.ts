import { d, std } from 'typegpu';
import { ActiveBlocks } from '../constants.ts';
import { addToCounter, counter, maxCounter, setCounter, setCounterBit } from '../counters.ts';
import { kernel } from '../kernel.ts';
import { Core } from '../state.ts';

/*
 * Body slots are grouped in blocks, with an active bit each. A step skips inactive blocks, so their static and sleeping
 * bodies cost nothing. Those bodies are kept in the inactive grid, which is rarely refilled. Waking one activates its
 * block, and that grid's entries for an active block are ignored. No result depends on which blocks are active.
 *
 * Pair slots have such bits too. A block of them is skipped if it holds only free slots and pairs of inactive bodies.
 */

/** Fewer idle blocks do not repay a second grid. This many also give it enough cells to store its counters in. */
const MIN_IDLE_BLOCKS = 8;

function wordOf(slot: number): number {
  'use gpu';
  return (slot >>> (ActiveBlocks.shift + 5)) & (ActiveBlocks.words - 1);
}

function bitOf(slot: number): number {
  'use gpu';
  return d.u32(1) << ((slot >>> ActiveBlocks.shift) & 31);
}

export function isBlockActive(slot: number): boolean {
  'use gpu';
  return (
    counter(Core.counters.hasInactiveGrid) === 0 ||
    (counter(Core.counters.activeBlocks + wordOf(slot)) & bitOf(slot)) !== 0
  );
}

/** Sets a slot's bit among those of the blocks that start at the counter `first`. */
export function markBlock(first: number, slot: number): void {
  'use gpu';
  setCounterBit(d.u32(first) + wordOf(slot), bitOf(slot));
}

export function keepBlockActive(slot: number): void {
  'use gpu';
  markBlock(Core.counters.recentBlocks, slot);
}

export function activateBlock(slot: number): void {
  'use gpu';
  keepBlockActive(slot);
  if (isBlockActive(slot)) return;
  if ((std.atomicOr(Core.$.counters[Core.counters.activeBlocks + wordOf(slot)], bitOf(slot)) & bitOf(slot)) === 0)
    addToCounter(Core.counters.activeBlockCount, 1);
}

/**
 * Runs once per sleep check: deactivates the idle blocks, once visiting them has cost more than refilling the grid
 * will.
 */
export function deactivateIdleBlocks(): void {
  'use gpu';
  const blocks = std.min((Core.$.params.bodyCount >>> ActiveBlocks.shift) + 1, 32 * ActiveBlocks.words);
  const words = (blocks + 31) >>> 5;
  // The walls of the bounds are in the first block, and queries must not find them in the inactive grid.
  keepBlockActive(d.u32(0));
  let recent = d.u32(0);
  for (let word = d.u32(0); word < words; word++)
    recent += std.countOneBits(counter(Core.counters.recentBlocks + word));
  const idle =
    std.max(
      std.select(counter(Core.counters.activeBlockCount), blocks, counter(Core.counters.hasInactiveGrid) === 0),
      recent,
    ) - recent;
  const idleVisits = counter(Core.counters.idleVisits) + idle * Core.$.params.sleepCheckPeriod;
  const deactivates = idle >= MIN_IDLE_BLOCKS && 4 * idle > recent && idleVisits > 2 * blocks;
  setCounter(Core.counters.idleVisits, std.select(std.min(idleVisits, 4 * blocks), 0, deactivates));
  for (let word = d.u32(0); word < words; word++) {
    if (deactivates) setCounter(Core.counters.activeBlocks + word, counter(Core.counters.recentBlocks + word));
    setCounter(Core.counters.recentBlocks + word, 0);
  }
  if (!deactivates) return;
  setCounter(Core.counters.activeBlockCount, recent);
  setCounter(Core.counters.fillInactiveGrid, 1);
  setCounter(Core.counters.hasInactiveGrid, 1);
}

/** For a pair that is added, woken or dropped. */
export function activatePairBlock(index: number): void {
  'use gpu';
  markBlock(Core.counters.activePairBlocks, index);
}

/** For each pair that is in use and not inactive, once in each pass. */
export function keepPairBlockActive(index: number): void {
  'use gpu';
  if (counter(Core.counters.surveysPairs) !== 0) markBlock(Core.counters.recentPairBlocks, index);
}

/** Runs once as a pass begins: after a survey, deactivates the blocks that it did not keep. */
export function deactivateIdlePairBlocks(pairs: number, isSleepCheck: boolean): void {
  'use gpu';
  const words =
    std.min((pairs >>> (ActiveBlocks.shift + 5)) + 1, ActiveBlocks.words) * counter(Core.counters.surveysPairs);
  for (let word = d.u32(0); word < words; word++) {
    setCounter(Core.counters.activePairBlocks + word, counter(Core.counters.recentPairBlocks + word));
    setCounter(Core.counters.recentPairBlocks + word, 0);
  }
  const visitsPairs = counter(Core.counters.activePairs) > 0 && counter(Core.counters.hasInactiveGrid) !== 0;
  setCounter(Core.counters.surveysPairs, d.u32(isSleepCheck && visitsPairs));
}

/**
 * One word of block bits, when the inactive grid is stale. Every block then stays active for a whole sleep check
 * period.
 */
export const discardInactiveGrid = kernel((word) => {
  'use gpu';
  setCounter(Core.counters.activeBlocks + word, 0);
  setCounter(Core.counters.recentBlocks + word, d.u32(0xffffffff));
  setCounter(Core.counters.activePairBlocks + word, d.u32(0xffffffff));
  setCounter(Core.counters.recentPairBlocks + word, d.u32(0xffffffff));
  setCounter(Core.counters.hasInactiveGrid, 0);
  maxCounter(Core.counters.anyActive, 1);
});
