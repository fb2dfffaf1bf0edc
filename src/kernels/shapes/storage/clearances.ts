import { d, std } from 'typegpu';
import { Box } from '../../core/math/box.ts';
import { largest, smallest, TINY } from '../../core/math/vector.ts';
import { basisOf, scaleOf } from './bvh.ts';
import { Clearance } from './constants.ts';
import { isClearOfHeights, isHeightfield } from './heightfields.ts';
import { floatsAt, wordAfter, wordsAt } from './rows.ts';

/*
 * Empty-space skipping for particles, nearest to Cohen and Sheffer's "Proximity Clouds" (1994). Each cell of a mesh's
 * grid has one word. With no triangle in or near the cell, it holds how many more cells are empty in every direction.
 * Otherwise it holds a slab that contains those triangles: a direction u, five bits per component, and the least and
 * greatest u · (x - cell centre), eight bits each. A segment is clear if both its ends are on one side of the slab.
 */

const MAX_STRIDES = 6;
/** A stride extends this many cells to each side of its sample point. The rest of `Clearance.span` covers the skin. */
const HALF_STRIDE = 0.25;

function isClearInGrid(data: number, from: d.v3f, along: d.v3f, skin: number): boolean {
  'use gpu';
  const grid = wordsAt(data).z;
  const corner = floatsAt(grid);
  const cells = wordsAt(grid + 1);
  const start = (from - corner.xyz) * corner.w;
  const path = along * corner.w;
  const inverseLength = 1 / std.max(largest(std.abs(path)), TINY);
  const margin = 2 * skin * corner.w;
  let done = d.f32(0);
  let isClear = margin < Clearance.span - HALF_STRIDE;
  for (let stride = 0; stride < MAX_STRIDES && isClear && done < 1; stride++) {
    const sampleAt = std.min(done + HALF_STRIDE * inverseLength, 1);
    const cell = std.clamp(std.floor(start + path * sampleAt), d.vec3f(), d.vec3f(cells.xyz) - d.vec3f(1));
    const word = wordAfter(grid + 2, cells.w + d.u32((cell.y * d.f32(cells.z) + cell.z) * d.f32(cells.x) + cell.x));
    const isEmpty = word >= Clearance.isEmpty;
    const next = std.min(sampleAt + (HALF_STRIDE + std.select(0, d.f32(word & 31), isEmpty)) * inverseLength, 1);
    const direction =
      (d.vec3f(d.vec3u(word & 31, (word >>> 5) & 31, (word >>> 10) & 31)) - d.vec3f(16)) * Clearance.levels;
    const levels =
      d.vec2f(128 + std.dot(direction, start - cell - d.vec3f(0.5))) + d.vec2f(done, next) * std.dot(direction, path);
    const under = d.f32((word >>> 15) & 255) - std.max(levels.x, levels.y);
    const over = std.min(levels.x, levels.y) - d.f32((word >>> 23) & 255);
    isClear = std.select(std.max(under, over) > margin * Clearance.unit * Clearance.levels, true, isEmpty);
    done = next;
  }
  return isClear && done >= 1;
}

/** Whether a path surely stays more than `skin` from a mesh. */
export function isClearOfMesh(data: number, from: d.v3f, along: d.v3f, skin: number): boolean {
  'use gpu';
  if (isHeightfield(data)) {
    const spare = d.vec3f(2 * skin);
    const to = from + along;
    return isClearOfHeights(data, Box({ min: std.min(from, to) - spare, max: std.max(from, to) + spare }));
  }
  const scale = scaleOf(data);
  return isClearInGrid(basisOf(data), from / scale, along / scale, skin / smallest(std.abs(scale)));
}
