/**
 * A hierarchical hash grid (Ericson, "Real-Time Collision Detection", 7.2). A box is stored once: on the lowest level
 * whose cells are wider than it, in the cell floor(min / cell width). Cells hash to buckets, and entries are sorted by
 * bucket.
 *
 * This file reads a grid. The `Grids` lie one after another in the same buffers.
 */
import { d, std } from 'typegpu';
import { counter } from '../../core/counters.ts';
import { Box } from '../../core/math/box.ts';
import { fromOrderedBits } from '../../core/math/ordered-bits.ts';
import { Core } from '../../core/state.ts';
import { FINEST_EXPONENT, GRID_COUNTERS, LEVELS } from './constants.ts';
import { Broadphase } from './state.ts';

/** Cell coordinates stop here, well inside an i32. Bodies beyond share the last cell, and still collide. */
const LAST_CELL = 2 ** 30;

export const Grid = d.struct({
  firstCounter: d.u32,
  firstCell: d.u32,
  firstEntry: d.u32,
  /** A power of two. */
  cellCount: d.u32,
  entryCount: d.u32,
  /** Bit mask of the levels that hold a body. */
  levels: d.u32,
});
export type Grid = d.Infer<typeof Grid>;

export function firstCounterOf(which: number): number {
  'use gpu';
  return d.u32(which) * GRID_COUNTERS;
}

export function firstCellOf(which: number): number {
  'use gpu';
  return d.u32(which) * (Core.$.params.cellCount + 1);
}

export function firstEntryOf(which: number): number {
  'use gpu';
  return firstCellOf(which) >>> 1;
}

/** Bit mask of the levels of a grid that hold a body. */
export function levelsOf(which: number): number {
  'use gpu';
  return counter(firstCounterOf(which) + Broadphase.counters.levelsUsed);
}

export function gridOf(which: number): Grid {
  'use gpu';
  const firstCounter = firstCounterOf(which);
  const firstCell = firstCellOf(which);
  const cellCount = counter(firstCounter + Broadphase.counters.cells);
  return Grid({
    firstCounter,
    firstCell,
    firstEntry: firstEntryOf(which),
    cellCount,
    entryCount: Broadphase.$.cellStarts[firstCell + cellCount],
    levels: levelsOf(which),
  });
}

/** Cells per metre. The top level takes boxes of any size, so it is a single cell. */
export function densityOf(level: number): number {
  'use gpu';
  const density = std.bitcast(d.u32, d.f32)((254 - FINEST_EXPONENT - level) << 23);
  return std.select(density, d.f32(0), level === LEVELS - 1);
}

export function cellAt(point: d.v3f, density: number): d.v3i {
  'use gpu';
  return d.vec3i(std.clamp(std.floor(point * density), d.vec3f(-LAST_CELL), d.vec3f(LAST_CELL)));
}

/** The hash scatters rows, but cells along x get consecutive buckets, so a row's entries are one contiguous run. */
export function bucketOf(cell: d.v3i, level: number, cellCount: number): number {
  'use gpu';
  let row = d.u32(cell.y) * 0x9e3779b1 + d.u32(cell.z) * 0x85ebca6b + level * 0x27d4eb2f;
  row = (row ^ (row >>> 15)) * 0x2c1b3c6d;
  return ((row >>> 8) + d.u32(cell.x)) & (cellCount - 1);
}

/** The half-open range of positions, for `entryAt`, of `cells` cells along x. Other rows share these buckets. */
export function runOf(grid: Grid, first: d.v3i, level: number, cells: number): d.v2u {
  'use gpu';
  const from = bucketOf(first, level, grid.cellCount);
  const to = from + cells;
  const wrapped = std.select(d.u32(0), grid.entryCount, to >= grid.cellCount);
  return d.vec2u(
    Broadphase.$.cellStarts[grid.firstCell + from],
    Broadphase.$.cellStarts[grid.firstCell + (to & (grid.cellCount - 1))] + wrapped,
  );
}

/** The index in `entries` of a position in a run, which may wrap round the end of the table. */
export function entryAt(grid: Grid, position: number): number {
  'use gpu';
  return grid.firstEntry + std.select(position, position - grid.entryCount, position >= grid.entryCount);
}

/** The greatest width of a box on a level. */
export function widthOfLevel(grid: Grid, level: number): number {
  'use gpu';
  return std.bitcast(d.u32, d.f32)(counter(grid.firstCounter + Broadphase.counters.levelWidths + level));
}

function boundAt(word: number): number {
  'use gpu';
  return fromOrderedBits(counter(Broadphase.counters.levelBounds + word));
}

/** The box around a level's entries. It is not computed for `GridFill.fatBounds`. */
export function boundsOfLevel(grid: Grid, level: number): Box {
  'use gpu';
  const at = grid.firstCounter + 6 * level;
  return Box({
    min: std.neg(d.vec3f(boundAt(at), boundAt(at + 1), boundAt(at + 2))),
    max: d.vec3f(boundAt(at + 3), boundAt(at + 4), boundAt(at + 5)),
  });
}
