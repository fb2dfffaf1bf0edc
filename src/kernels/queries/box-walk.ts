/** Box overlap queries on the grid of `collide/broadphase/cells.ts`. */
import { d, std } from 'typegpu';
import { Tag } from '../collide/broadphase/bounds.ts';
import {
  boundsOfLevel,
  densityOf,
  entryAt,
  gridOf,
  runOf,
  widthOfLevel,
  type Grid,
} from '../collide/broadphase/cells.ts';
import { CellRange, clippedCellRangeOf, isInRow, rowAfter } from '../collide/broadphase/rows.ts';
import { Broadphase } from '../collide/broadphase/state.ts';
import { isBlockActive } from '../core/bodies/active-blocks.ts';
import { counter } from '../core/counters.ts';
import { Box, overlaps } from '../core/math/box.ts';
import { GRID_WIDTH_FACTOR } from '../core/tolerances.ts';

/** Up to this many bodies, testing them all is quicker than finding their cells. */
const FEW = 12;

/**
 * Makes a walk that calls `visit` exactly once for each slot whose bounds overlap a box. An inactive body's bounds are those of
 * the broad phase, grown by what `spareWithin` gives for a box around them.
 */
export function walkBoxWith<State>(
  spareWithin: (bounds: Box) => number,
  visit: (state: d.ref<State>, slot: number) => void,
): (state: d.ref<State>, box: Box) => void {
  function walk(state: d.ref<State>, grid: Grid, given: Box): void {
    'use gpu';
    const isInactive = grid.firstEntry > 0;
    const areFew = grid.entryCount <= FEW && !isInactive;
    for (let levels = std.select(grid.levels, 1, areFew); levels !== 0; levels &= levels - 1) {
      const level = std.countTrailingZeros(levels);
      let box = Box(given);
      let range = CellRange();
      let cells = d.vec3u(1);
      let takesAll = areFew;
      if (!areFew) {
        const bounds = boundsOfLevel(grid, level);
        const spare = d.vec3f(std.select(0, spareWithin(bounds), isInactive));
        box = Box({ min: given.min - spare, max: given.max + spare });
        if (!overlaps(box, bounds)) continue;
        const behind = d.vec3f(widthOfLevel(grid, level) * GRID_WIDTH_FACTOR);
        range = clippedCellRangeOf(box.min, box.max, behind, bounds, densityOf(level));
        cells = d.vec3u(range.high - range.low + d.vec3i(1));
        takesAll = d.f32(cells.x) * d.f32(cells.y) * d.f32(cells.z) > d.f32(grid.entryCount);
      }
      let cell = d.vec3i(range.low);
      for (let rows = std.select(cells.y * cells.z, 1, takesAll); rows > 0; rows--) {
        let run = d.vec2u(0, grid.entryCount);
        if (!takesAll) run = runOf(grid, cell, level, cells.x);
        for (let at = run.x; at < run.y; at++) {
          const entry = Broadphase.$.entries[entryAt(grid, at)];
          if (!overlaps(box, Box({ min: entry.min, max: entry.max }))) continue;
          if (!areFew && !isInRow(entry.tag, entry.min, level, cell, takesAll)) continue;
          if (!isInactive || !isBlockActive(entry.tag & Tag.slot)) visit(state, entry.tag & Tag.slot);
        }
        cell = rowAfter(range, cell);
      }
    }
  }

  return (state, box) => {
    'use gpu';
    for (let which = d.u32(0); which < counter(Broadphase.counters.grids); which++) walk(state, gridOf(which), box);
  };
}
