import { tgpu, d, std } from 'typegpu';
import { FAR } from '../../core/constants.ts';
import { largest } from '../../core/math/vector.ts';
import { MIN_NORMAL_FLOAT } from '../../core/tolerances.ts';
import { LONG_LIST, MAP_SIDE } from './constants.ts';
import { longListsOf, vertexOf } from './hulls.ts';
import { wordAfter } from './rows.ts';

/** The cell that a direction points through, in a cube map. */
function cellOf(direction: d.v3f): number {
  'use gpu';
  const sizes = std.abs(direction);
  const major = largest(sizes);
  const onX = sizes.x === major;
  const onY = sizes.y === major;
  const turned = std.select(std.select(direction, direction.zxy, onY), direction.yzx, onX);
  const face = std.select(std.select(d.u32(4), d.u32(2), onY), d.u32(0), onX) + d.u32(turned.z < 0);
  const half = d.f32(MAP_SIDE / 2);
  const at = d.vec2u(
    std.min(turned.xy * (half / std.max(major, MIN_NORMAL_FLOAT)) + d.vec2f(half), d.vec2f(MAP_SIDE - 1)),
  );
  return (face * MAP_SIDE + at.y) * MAP_SIDE + at.x;
}

/** The number of a hull's furthest vertex along a direction of any length. */
export function furthestVertex(data: number, direction: d.v3f): number {
  'use gpu';
  let word = wordAfter(data + 1, cellOf(direction));
  let at = d.u32(0);
  let last = d.u32(0);
  if (word - LONG_LIST < LONG_LIST) {
    at = 4 * longListsOf(data) + ((word ^ LONG_LIST) >>> 6);
    last = at + (word & 63);
    word = wordAfter(d.u32(0), at);
  }
  let best = d.u32(0);
  let furthest = d.f32(-FAR);
  while (true) {
    for (const byte of tgpu.unroll(std.range(4))) {
      const vertex = (word >>> (8 * byte)) & 255;
      const reach = std.dot(vertexOf(data, vertex), direction);
      best = std.select(best, vertex, reach > furthest);
      furthest = std.max(furthest, reach);
    }
    if (at === last) break;
    at++;
    word = wordAfter(d.u32(0), at);
  }
  return best;
}
