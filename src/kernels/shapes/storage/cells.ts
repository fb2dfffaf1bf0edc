import { d, std } from 'typegpu';
import { Box } from '../../core/math/box.ts';
import { basisOf, isScaled, scaledBox, scaleOf, storedTriangle } from './bvh.ts';
import { CELL_PARTS } from './constants.ts';
import { isHeightfield } from './heightfields.ts';
import { floatsAt, wordAfter, wordsAt } from './rows.ts';
import type { Triangle } from './triangles.ts';

/*
 * In a world with particles a mesh also has a uniform grid (Ericson, "Real-Time Collision Detection", 7.1), which finds
 * the triangles in a small box without descending the tree. Scaled copies use their basis's. Its layout:
 *
 *   row 0   the low corner, and cells per metre
 *   row 1   the number of cells along each axis, and the word at which the clearances start
 *   words   where each cell's list starts, and where the last ends
 *   words   the lists: for each triangle, its row and its bounds within the cell
 *
 * Those bounds are in sixteenths of a cell, five bits each: the low corner, then the high one from the far side.
 */

const MAX_CELLS = 27;
const MAX_LIST = 64;
/**
 * The spare bit above each field. A subtraction borrows it where that field is too small, so one makes six comparisons.
 */
const GUARDS = 0x21084210;

function packed(parts: d.v3i): number {
  'use gpu';
  const held = d.vec3u(std.clamp(parts, d.vec3i(), d.vec3i(CELL_PARTS - 1)));
  return held.x | (held.y << 5) | (held.z << 10);
}

/**
 * Makes a walk that calls `visit` for each triangle whose bounds may overlap a box, and for some twice. It gives up,
 * and returns false, if the box is large or a cell is crowded; and for a heightfield, which is a grid itself.
 */
export function walkCellsWith<State>(
  visit: (state: d.ref<State>, triangle: Triangle) => void,
): (state: d.ref<State>, data: number, box: Box) => boolean {
  return (state, data, given) => {
    'use gpu';
    if (isHeightfield(data)) return false;
    let box = Box(given);
    if (isScaled(data)) box = scaledBox(given, d.vec3f(1) / scaleOf(data));
    const grid = wordsAt(basisOf(data)).z;
    const corner = floatsAt(grid);
    const cells = d.vec3i(wordsAt(grid + 1).xyz);
    const last = d.vec3f(cells * CELL_PARTS - d.vec3i(1));
    const low = d.vec3i(std.clamp((box.min - corner.xyz) * (corner.w * CELL_PARTS), d.vec3f(), last));
    const high = d.vec3i(std.clamp((box.max - corner.xyz) * (corner.w * CELL_PARTS), d.vec3f(), last));
    const first = d.vec3i(low.x >> 4, low.y >> 4, low.z >> 4);
    const latest = d.vec3i(high.x >> 4, high.y >> 4, high.z >> 4);
    if ((latest.x - first.x + 1) * (latest.y - first.y + 1) * (latest.z - first.z + 1) > MAX_CELLS) return false;
    for (let z = first.z; z <= latest.z; z++) {
      for (let y = first.y; y <= latest.y; y++) {
        for (let x = first.x; x <= latest.x; x++) {
          const cell = d.u32((y * cells.z + z) * cells.x + x);
          const start = wordAfter(grid + 2, cell);
          const end = wordAfter(grid + 2, cell + 1);
          if (end === start) continue;
          if (end - start > 2 * MAX_LIST) return false;
          const origin = d.vec3i(x, y, z) * CELL_PARTS;
          const wanted = packed(high - origin) | (packed(origin + d.vec3i(CELL_PARTS - 1) - low) << 15) | GUARDS;
          for (let at = d.u32(start); at < end; at += 2) {
            if (((wanted - wordAfter(grid + 2, at + 1)) & GUARDS) === GUARDS)
              visit(state, storedTriangle(data, wordAfter(grid + 2, at)));
          }
        }
      }
    }
    return true;
  };
}
