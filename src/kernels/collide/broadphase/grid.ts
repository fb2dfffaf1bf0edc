/** Fills the grid of `cells.ts` by a counting sort: count each bucket's entries, take the prefix sum, then scatter. */
import { tgpu, d, std } from 'typegpu';
import { ceilLog2 } from '../../../math/portable.ts';
import { isBlockActive } from '../../core/bodies/active-blocks.ts';
import { hasFlag, isPresent } from '../../core/bodies/flags.ts';
import { ActiveBlocks, Flag, SLOT_BITS } from '../../core/constants.ts';
import { counter, maxCounter, setCounter, setCounterBit } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { TINY } from '../../core/math/vector.ts';
import { orderedBits } from '../../core/math/ordered-bits.ts';
import { Core } from '../../core/state.ts';
import { levelOf, Tag, widthOf } from './bounds.ts';
import { bucketOf, cellAt, densityOf, firstCellOf, firstCounterOf, firstEntryOf, levelsOf } from './cells.ts';
import { CROWDING_SAMPLE, GRID_COUNTERS, GridFill, Grids, LEVELS } from './constants.ts';
import { FatBounds, FatBoundsReport } from './schemas.ts';
import { Broadphase } from './state.ts';

/** A body that moved searches this many levels below its own. Smaller bodies than that search for it instead. */
export const LEVELS_DOWN = 2;

/** log2 of the number of slots that the active-block bits cover. Beyond that, blocks share bits. */
const WRAP_SHIFT = ActiveBlocks.shift + 5 + ceilLog2(ActiveBlocks.words);

/** No row of a neighbour search is this long, so none meets a bucket twice. */
const MIN_SPLIT_CELLS = 512;

/** Empties the grid, and sizes it to the bodies that it will hold. */
export function resetGrid(fill: number): void {
  'use gpu';
  const params = Core.$.params;
  const isSplit = counter(Core.counters.hasInactiveGrid) !== 0 && fill < GridFill.inactiveFatBounds;
  const wraps = (params.bodyCount >>> WRAP_SHIFT) + 1;
  const fitting =
    d.u32(2 << ActiveBlocks.shift) << (32 - std.countLeadingZeros(counter(Core.counters.activeBlockCount) * wraps));
  setCounter(Core.counters.bodies, params.bodyCount);
  const cells = std.min(std.max(fitting, MIN_SPLIT_CELLS), params.cellCount);
  setCounter(Broadphase.counters.cells, std.select(params.cellCount, cells, isSplit));
  setCounter(Broadphase.counters.grids, 1 + d.u32(isSplit));
  setCounter(Broadphase.counters.levelsUsed, 0);
  setCounter(Broadphase.counters.levelsMoved, 0);
  for (let level = 0; level < LEVELS; level++) setCounter(Broadphase.counters.levelWidths + level, 0);
}

/** Runs once. */
export const clearGrid = kernel((_index, fill) => {
  'use gpu';
  resetGrid(fill);
  for (let word = 0; word < 6 * LEVELS; word++) setCounter(Broadphase.counters.levelBounds + word, 0);
});

/** A small body is raised by at most this many levels toward `floorLevel`. */
const MAX_LIFT = 3;

/** A body's fat bounds, with the level that the step's grid stores it on. The level never affects a result. */
export function gridBoundsOf(slot: number): FatBounds {
  'use gpu';
  const fatBounds = FatBounds(Broadphase.$.proxies[slot].fatBounds);
  const level = levelOf(fatBounds.tag);
  fatBounds.tag += std.min(std.max(counter(Broadphase.counters.floorLevel), level) - level, MAX_LIFT) << SLOT_BITS;
  return fatBounds;
}

/** A slot's grid entry. It lacks `Tag.present` if the slot does not belong in this grid. */
function entryOf(slot: number, fill: number): FatBounds {
  'use gpu';
  if (isBlockActive(slot) === fill >= GridFill.inactiveFatBounds) return FatBounds();
  const isPart = fill === GridFill.inactiveWithParts && !hasFlag(Broadphase.$.proxies[slot].fatBounds.tag, Tag.present);
  if (fill === GridFill.bounds || fill === GridFill.inactiveBounds || isPart)
    return FatBounds(Broadphase.$.proxies[slot].bounds);
  return gridBoundsOf(slot);
}

function gridFor(fill: number): number {
  'use gpu';
  const saved = std.select(d.u32(Grids.inactive), d.u32(Grids.sorted), fill === GridFill.inactiveBounds);
  return std.select(d.u32(Grids.active), saved, fill >= GridFill.inactiveFatBounds);
}

function recordMovedLevel(level: number): void {
  'use gpu';
  setCounterBit(Broadphase.counters.levelsMoved, d.u32(1) << level);
  if (level > std.countTrailingZeros(levelsOf(Grids.inactive)) + LEVELS_DOWN)
    maxCounter(Broadphase.counters.largeBodyMoved, 1);
}

/**
 * One body: counts itself, atomically, into the cell of its box's lowest corner. Its rank there is arbitrary, and
 * nothing depends on it.
 */
export const countCells = kernel((slot, fill) => {
  'use gpu';
  const fatBounds = entryOf(slot, fill);
  if (!hasFlag(fatBounds.tag, Tag.present)) return;
  const level = levelOf(fatBounds.tag);
  const cell = bucketOf(cellAt(fatBounds.min, densityOf(level)), level, counter(Broadphase.counters.cells));
  maxCounter(Broadphase.counters.levelWidths + level, std.bitcast(d.f32, d.u32)(widthOf(fatBounds)));
  setCounterBit(Broadphase.counters.levelsUsed, d.u32(1) << level);
  if (hasFlag(fatBounds.tag, Tag.moved)) recordMovedLevel(level);
  if (fill !== GridFill.fatBounds) {
    for (const axis of tgpu.unroll(std.range(3))) {
      maxCounter(Broadphase.counters.levelBounds + 6 * level + axis, orderedBits(-fatBounds.min[axis]));
      maxCounter(Broadphase.counters.levelBounds + 6 * level + 3 + axis, orderedBits(fatBounds.max[axis]));
    }
  }
  const rank = std.atomicAdd(Broadphase.$.cellSizes[cell], 1);
  if (rank > 0 && fill === GridFill.fatBounds && slot % CROWDING_SAMPLE === 0)
    std.atomicAdd(Core.$.counters[Broadphase.counters.crowding], rank);
  Broadphase.$.proxies[slot].cell = cell;
  Broadphase.$.proxies[slot].rankInCell = rank;
});

/** One body: copies its box to its bucket's start plus its rank, which no other body has. */
export const fillCells = kernel((slot, fill) => {
  'use gpu';
  const proxy = Broadphase.$.proxies[slot];
  const fatBounds = entryOf(slot, fill);
  const first = firstEntryOf(gridFor(fill));
  if (hasFlag(fatBounds.tag, Tag.present))
    Broadphase.$.entries[first + Broadphase.$.cellStarts[proxy.cell] + proxy.rankInCell] = FatBounds(fatBounds);
});

/** One body: finds its own rank in its bucket by slot. Filling the cells again then sorts them. */
export const rankCells = kernel((slot, fill) => {
  'use gpu';
  if (!hasFlag(entryOf(slot, fill).tag, Tag.present)) return;
  const proxy = Broadphase.$.proxies[slot];
  const first = firstEntryOf(gridFor(fill));
  let rank = d.u32(0);
  for (let at = Broadphase.$.cellStarts[proxy.cell]; at < Broadphase.$.cellStarts[proxy.cell + 1]; at++)
    rank += d.u32((Broadphase.$.entries[first + at].tag & Tag.slot) < slot);
  proxy.rankInCell = rank;
});

/** One cell, which copies only its own words: saves the grid just filled as a grid of inactive bodies. */
export const saveInactiveGrid = kernel((cell, fill) => {
  'use gpu';
  const cellCount = Core.$.params.cellCount;
  const which = gridFor(fill);
  Broadphase.$.cellStarts[firstCellOf(which) + cell] = Broadphase.$.cellStarts[cell];
  if (cell < GRID_COUNTERS)
    setCounter(Broadphase.counters.cells + firstCounterOf(which) + cell, counter(Broadphase.counters.cells + cell));
  if (cell > 0) return;
  Broadphase.$.cellStarts[firstCellOf(which) + cellCount] = Broadphase.$.cellStarts[cellCount];
  if (which === Grids.inactive) setCounter(Broadphase.counters.sortedLevel, 0);
});

/** One slot: writes its own report. */
export const reportFatBounds = kernel((slot) => {
  'use gpu';
  const body = Core.$.bodies[slot];
  const fatBounds = gridBoundsOf(slot);
  const density = std.max(densityOf(levelOf(fatBounds.tag)), TINY);
  Broadphase.$.fatBoundsReports[slot] = FatBoundsReport({
    min: fatBounds.min,
    max: fatBounds.max,
    body: std.select(
      d.u32(0),
      body.id,
      hasFlag(fatBounds.tag, Tag.present) && isPresent(body.flags) && !hasFlag(body.flags, Flag.part),
    ),
    cell: d.vec3f(cellAt(fatBounds.min, density)) / density,
    width: 1 / density,
  });
});
