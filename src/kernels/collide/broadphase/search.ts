/**
 * Finds new pairs in the grid. A pair is new if its fat bounds overlap now and did not before, so no set of existing
 * pairs is needed.
 */
import { d, std } from 'typegpu';
import { isBlockActive } from '../../core/bodies/active-blocks.ts';
import { hasFlag } from '../../core/bodies/flags.ts';
import { Flag } from '../../core/constants.ts';
import { counter } from '../../core/counters.ts';
import { Core } from '../../core/state.ts';
import { GRID_WIDTH_FACTOR } from '../../core/tolerances.ts';
import { mayPair } from '../pairs/routines.ts';
import { boxesOverlap, fatBoundsOverlap, levelOf, Tag } from './bounds.ts';
import { densityOf, entryAt, gridOf, runOf, widthOfLevel, type Grid } from './cells.ts';
import { gridBoundsOf, LEVELS_DOWN } from './grid.ts';
import { cellRangeOf, isInRow, rowAfter } from './rows.ts';
import { FatBounds } from './schemas.ts';
import { Broadphase } from './state.ts';

/** Exactly one of two bodies reports their pair: the one that moved, unless it is far larger than the other. */
function ownsPair(tag: number, other: number): boolean {
  'use gpu';
  if (!hasFlag(tag | other, Tag.moved) || !hasFlag(tag | other, Tag.mobile)) return false;
  if (levelOf(other) > levelOf(tag) + LEVELS_DOWN) return true;
  const isLower = (tag & (Tag.level | Tag.slot)) < (other & (Tag.level | Tag.slot));
  return hasFlag(tag, Tag.moved) && (isLower || !hasFlag(other, Tag.moved));
}

function previousBounds(fatBounds: FatBounds): FatBounds {
  'use gpu';
  if (hasFlag(fatBounds.tag, Tag.moved)) return FatBounds(Broadphase.$.proxies[fatBounds.tag & Tag.slot].previous);
  return FatBounds(fatBounds);
}

function isNewPair(a: FatBounds, b: FatBounds): boolean {
  'use gpu';
  if (!ownsPair(a.tag, b.tag) || !fatBoundsOverlap(a, b)) return false;
  if (!hasFlag(a.tag | b.tag, Tag.pairsInvalid) && fatBoundsOverlap(previousBounds(a), previousBounds(b))) return false;
  const first = Core.$.bodies[a.tag & Tag.slot];
  const second = Core.$.bodies[b.tag & Tag.slot];
  // The grid of inactive bodies has parts too, for queries.
  if (hasFlag(second.flags, Flag.part)) return false;
  if (hasFlag(first.flags | second.flags, Flag.unfiltered)) return true;
  return mayPair(a.tag & Tag.slot, b.tag & Tag.slot);
}

/** The levels in which a body can have a new pair that it owns, as a bit mask. */
function levelsToSearch(grid: Grid, tag: number): number {
  'use gpu';
  const fromOwn = d.u32(0xffffffff) << levelOf(tag);
  if (hasFlag(tag, Tag.moved)) return grid.levels & (fromOwn | (fromOwn >>> LEVELS_DOWN));
  return counter(grid.firstCounter + Broadphase.counters.levelsMoved) & (fromOwn << (LEVELS_DOWN + 1));
}

/** Makes a function that calls `visit(slot, other, ordinal)` for each new pair of a body, and returns their number. */
export function searchWith(visit: (slot: number, other: number, ordinal: number) => void): (slot: number) => number {
  function searchRow(
    grid: Grid,
    own: FatBounds,
    level: number,
    first: d.v3i,
    cells: number,
    foundBefore: number,
  ): number {
    'use gpu';
    const run = runOf(grid, first, level, cells);
    let found = d.u32(foundBefore);
    for (let at = run.x; at < run.y; at++) {
      const other = FatBounds(Broadphase.$.entries[entryAt(grid, at)]);
      if (!boxesOverlap(own, other)) continue;
      if (!isInRow(other.tag, other.min, level, first, false)) continue;
      if (grid.firstEntry > 0 && isBlockActive(other.tag & Tag.slot)) continue;
      if (isNewPair(own, other)) {
        visit(own.tag & Tag.slot, other.tag & Tag.slot, found);
        found++;
      }
    }
    return found;
  }

  return (slot) => {
    'use gpu';
    const own = gridBoundsOf(slot);
    let found = d.u32(0);
    if (!hasFlag(own.tag, Tag.present)) return found;
    for (let which = d.u32(0); which < counter(Broadphase.counters.grids); which++) {
      const grid = gridOf(which);
      for (let levels = levelsToSearch(grid, own.tag); levels !== 0; levels &= levels - 1) {
        const level = std.countTrailingZeros(levels);
        const behind = d.vec3f(widthOfLevel(grid, level) * GRID_WIDTH_FACTOR);
        const range = cellRangeOf(own.min, own.max, behind, densityOf(level));
        const cells = d.u32(range.high.x - range.low.x + 1);
        let row = d.vec3i(range.low);
        while (row.z <= range.high.z) {
          found = searchRow(grid, own, level, row, cells, found);
          row = rowAfter(range, row);
        }
      }
    }
    return found;
  };
}
