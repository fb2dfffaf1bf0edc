import { d, std } from 'typegpu';
import { bucketOf, cellAt, densityOf } from '../broadphase/grid.ts';
import { levelOf, Tag } from '../broadphase/volumes.ts';
import { buffers } from '../buffers.ts';
import { Counter } from '../constants.ts';
import { counter } from '../counters.ts';
import { Box, overlaps } from '../geometry/meshes.ts';
import { boundsOfLevel } from './index-grid.ts';

/** Looking at this many bodies is quicker than finding their cells. */
const FEW = 12;

/** Makes a walk of the queries' grid that calls `visit` exactly once for each slot whose bounds overlap a box. */
export function walkBoxWith<State>(
  visit: (state: d.ref<State>, slot: number) => void,
): (state: d.ref<State>, box: Box) => void {
  return (state, box) => {
    'use gpu';
    const cellCount = buffers.$.params.cellCount;
    const entryCount = buffers.$.cellStarts[cellCount];
    const areFew = entryCount <= FEW;
    for (let levels = std.select(counter(Counter.levelsUsed), 1, areFew); levels !== 0; levels &= levels - 1) {
      const level = std.countTrailingZeros(levels);
      let low = d.vec3i();
      let cells = d.vec3u(1);
      let takesAll = areFew;
      if (!areFew) {
        const bounds = boundsOfLevel(level);
        if (!overlaps(box, bounds)) continue;
        const width = std.bitcast(d.u32, d.f32)(counter(Counter.levelWidths + level)) * 1.000001;
        low = cellAt(std.max(box.min - d.vec3f(width), bounds.min), densityOf(level));
        cells = d.vec3u(cellAt(std.min(box.max, bounds.max), densityOf(level)) - low + d.vec3i(1));
        takesAll = d.f32(cells.x) * d.f32(cells.y) * d.f32(cells.z) > d.f32(entryCount);
      }
      let cell = d.vec3i(low);
      for (let rows = std.select(cells.y * cells.z, 1, takesAll); rows > 0; rows--) {
        let at = d.u32(0);
        let end = d.u32(entryCount);
        if (!takesAll) {
          const from = bucketOf(cell, level);
          const to = from + cells.x;
          at = buffers.$.cellStarts[from];
          end = buffers.$.cellStarts[to & (cellCount - 1)] + std.select(d.u32(0), entryCount, to >= cellCount);
        }
        for (; at < end; at++) {
          const entry = buffers.$.entries[std.select(at, at - entryCount, at >= entryCount)];
          if (!overlaps(box, Box({ min: entry.min, max: entry.max }))) continue;
          // Other levels and rows share these buckets.
          if (!areFew && levelOf(entry.tag) !== level) continue;
          if (!takesAll && std.any(std.ne(cellAt(entry.min, densityOf(level)).yz, cell.yz))) continue;
          visit(state, entry.tag & Tag.slot);
        }
        cell = std.select(
          cell + d.vec3i(0, 1, 0),
          d.vec3i(low.x, low.y, cell.z + 1),
          d.u32(cell.y - low.y) + 1 === cells.y,
        );
      }
    }
  };
}
