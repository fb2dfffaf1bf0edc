/**
 * How a user's kernel finds the bodies near a point. They come in the order of level, cell and slot. Active and inactive
 * bodies are in two grids that are each in that order, and a search merges them, so no result depends on which are active.
 */
import { tgpu, d, std } from 'typegpu';
import { Tag } from '../../collide/broadphase/bounds.ts';
import {
  boundsOfLevel,
  cellAt,
  densityOf,
  entryAt,
  gridOf,
  levelsOf,
  runOf,
  widthOfLevel,
} from '../../collide/broadphase/cells.ts';
import { Grids } from '../../collide/broadphase/constants.ts';
import { CellRange, clippedCellRangeOf, isInRow, rowAfter } from '../../collide/broadphase/rows.ts';
import { Broadphase } from '../../collide/broadphase/state.ts';
import { isBlockActive } from '../../core/bodies/active-blocks.ts';
import { counter } from '../../core/counters.ts';
import { largest, squared } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { GRID_SEARCH_ROUNDING } from '../../core/tolerances.ts';
import { ownSlot } from './invocation.ts';
import { isPresentIn } from './store.ts';

/** A search that could cover more cells than this for each slot tests the slots instead, in their order. */
const MAX_CELLS_PER_SLOT = 16;
/** Past every cell. */
const NO_CELL = 2 ** 31 - 1;

const Search = d.struct({
  centre: d.vec3f,
  radius: d.f32,
  mask: d.u32,
  /** How many slots are left to test, in a search that does not use the grids. */
  slotsLeft: d.u32,
  /** The grid levels left to search, as a bit mask. */
  levels: d.u32,
  level: d.u32,
  range: CellRange,
  /** The first cell of the row being read, and what is left of its run in each grid. */
  row: d.vec3i,
  activeRun: d.vec2u,
  sortedRun: d.vec2u,
});

const search = tgpu.privateVar(Search);

function isNeighbour(slot: number): boolean {
  'use gpu';
  return (
    slot !== ownSlot.$ &&
    isPresentIn(slot, search.$.mask) &&
    squared(Core.$.bodies[slot].position - search.$.centre) <= search.$.radius * search.$.radius
  );
}

function reachOfSearch(): d.v3f {
  'use gpu';
  return d.vec3f(search.$.radius) + std.abs(search.$.centre) * GRID_SEARCH_ROUNDING;
}

function levelsIn(which: number): number {
  'use gpu';
  const isFilled = which === Grids.active || counter(Core.counters.hasInactiveGrid) !== 0;
  return std.select(d.u32(0), levelsOf(which), isFilled);
}

function hasLevel(which: number): boolean {
  'use gpu';
  return ((levelsIn(which) >>> search.$.level) & 1) !== 0;
}

/** Widens the range to the cells that the search reaches in one grid. */
function includeCellsOf(which: number): void {
  'use gpu';
  if (!hasLevel(which)) return;
  const grid = gridOf(which);
  const range = clippedCellRangeOf(
    search.$.centre - reachOfSearch(),
    search.$.centre + reachOfSearch(),
    d.vec3f(widthOfLevel(grid, search.$.level)),
    boundsOfLevel(grid, search.$.level),
    densityOf(search.$.level),
  );
  if (std.any(std.gt(range.low, range.high))) return;
  search.$.range.low = std.min(search.$.range.low, range.low);
  search.$.range.high = std.max(search.$.range.high, range.high);
}

/** Goes on to the next level that has cells in reach, and returns whether there was one. */
function nextLevel(): boolean {
  'use gpu';
  while (search.$.levels !== 0) {
    search.$.level = std.countTrailingZeros(search.$.levels);
    search.$.levels &= search.$.levels - 1;
    search.$.range = CellRange({ low: d.vec3i(NO_CELL), high: d.vec3i(-NO_CELL) });
    includeCellsOf(Grids.active);
    includeCellsOf(Grids.sorted);
    search.$.row = d.vec3i(search.$.range.low);
    if (search.$.row.x !== NO_CELL) return true;
  }
  return false;
}

function runOfRow(which: number): d.v2u {
  'use gpu';
  if (!hasLevel(which)) return d.vec2u();
  return runOf(gridOf(which), search.$.row, search.$.level, d.u32(search.$.range.high.x - search.$.range.low.x + 1));
}

/** Returns whether there was another row. */
function nextRow(): boolean {
  'use gpu';
  if (search.$.row.y < search.$.range.high.y || search.$.row.z < search.$.range.high.z)
    search.$.row = rowAfter(search.$.range, search.$.row);
  else if (!nextLevel()) return false;
  search.$.activeRun = runOfRow(Grids.active);
  search.$.sortedRun = runOfRow(Grids.sorted);
  return true;
}

/** A run's first neighbour, by its position there and its cell along the row. With none, it is at the end and in `NO_CELL`. */
const Head = d.struct({ at: d.u32, cell: d.i32, slot: d.u32 });

function headOf(which: number, run: d.v2u): d.Infer<typeof Head> {
  'use gpu';
  if (run.x < run.y) {
    const grid = gridOf(which);
    for (let at = run.x; at < run.y; at++) {
      const entry = Broadphase.$.entries[entryAt(grid, at)];
      const nearest = std.min(std.max(search.$.centre, entry.min), entry.max);
      if (squared(nearest - search.$.centre) > search.$.radius * search.$.radius) continue;
      const slot = entry.tag & Tag.slot;
      if (which === Grids.sorted && isBlockActive(slot)) continue;
      if (isInRow(entry.tag, entry.min, search.$.level, search.$.row, false) && isNeighbour(slot))
        return Head({ at, cell: cellAt(entry.min, densityOf(search.$.level)).x, slot });
    }
  }
  return Head({ at: run.y, cell: NO_CELL, slot: 0 });
}

/** The next body of the search that `firstNeighbour` began, or 0. */
export const nextNeighbour = tgpu.fn(
  [],
  d.u32,
)(() => {
  'use gpu';
  while (search.$.slotsLeft > 0) {
    const slot = Core.$.params.bodyCount - search.$.slotsLeft;
    search.$.slotsLeft--;
    if (isNeighbour(slot)) return Core.$.bodies[slot].id;
  }
  while (true) {
    const active = headOf(Grids.active, search.$.activeRun);
    const sorted = headOf(Grids.sorted, search.$.sortedRun);
    if (std.min(active.cell, sorted.cell) !== NO_CELL) {
      const isActive = active.cell < sorted.cell || (active.cell === sorted.cell && active.slot < sorted.slot);
      search.$.activeRun.x = active.at + d.u32(isActive);
      search.$.sortedRun.x = sorted.at + d.u32(!isActive);
      return Core.$.bodies[std.select(sorted.slot, active.slot, isActive)].id;
    }
    if (!nextRow()) break;
  }
  return 0;
});

/** Begins a search for other bodies in these groups, with centres of mass within a radius of a point. Gives one, or 0. */
export const firstNeighbour = tgpu.fn(
  [d.vec3f, d.f32, d.u32],
  d.u32,
)((centre, radius, mask) => {
  'use gpu';
  search.$ = Search();
  search.$.centre = d.vec3f(centre);
  search.$.radius = radius;
  search.$.mask = mask;
  if (!(radius >= 0)) return 0;
  const side = 2 * largest(reachOfSearch()) * densityOf(counter(Broadphase.counters.sortedLevel) - 1) + 3;
  if (side * side * side <= MAX_CELLS_PER_SLOT * d.f32(Core.$.params.bodyCount))
    search.$.levels = levelsIn(Grids.active) | levelsIn(Grids.sorted);
  else search.$.slotsLeft = Core.$.params.bodyCount;
  return nextNeighbour();
});
