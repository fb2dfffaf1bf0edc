/**
 * An upper bound on how far a cast goes, from two rays: the probe's leading point against a triangle, which is exact for a
 * face, and a point of the triangle against the probe, which is nearly so on a fine mesh.
 */
import { d, std } from 'typegpu';
import { kindOf } from '../core/bodies/flags.ts';
import { FAR } from '../core/constants.ts';
import { rotate, unrotate } from '../core/math/quaternion.ts';
import { side, smallest, TINY } from '../core/math/vector.ts';
import type { Body } from '../core/schemas.ts';
import { CAST_CULL_ROUNDING, LEAST_INSCRIBED_SHARE, SURE_HIT_SHARE } from '../core/tolerances.ts';
import { isNearTriangle, vectorToTriangle } from '../shapes/closest-point.ts';
import { coreSupport, roundingOf } from '../shapes/convex.ts';
import { solidOf } from '../shapes/convex/definition.ts';
import { fillsSize } from '../shapes/kinds.ts';
import { rayConvex, rayTriangle } from '../shapes/rays.ts';
import type { Triangle } from '../shapes/storage/triangles.ts';
import type { Sweep } from './sweep.ts';

/** An overlap that is more than a graze or rounding. */
function sureDepthOf(probe: Body, triangle: Triangle, origin: d.v3f): number {
  'use gpu';
  const span = std.distance(triangle.a, triangle.b) + std.distance(triangle.a, triangle.c);
  const rounding = CAST_CULL_ROUNDING * (std.length(origin) + std.distance(origin, triangle.a) + span);
  return SURE_HIT_SHARE * probe.radius + rounding;
}

/** A distance by which a probe has hit a triangle, or `FAR`. `turn` and `sweep` are its own, in the mesh's frame. */
export function sureHitOn(triangle: Triangle, probe: Body, turn: d.v4f, sweep: Sweep): number {
  'use gpu';
  const shape = solidOf(probe.size, kindOf(probe.flags), probe.data);
  const depth = sureDepthOf(probe, triangle, sweep.origin);
  const inner = smallest(probe.size) * std.select(LEAST_INSCRIBED_SHARE, 1, fillsSize(shape.kind));
  // What the probe touches at this scale, it overlaps by that depth at its own.
  const scale = std.max(1 - depth / std.max(inner, TINY), 0);
  const toward = triangle.normal * side(std.dot(sweep.direction, triangle.normal));
  const leading = rotate(turn, coreSupport(shape, unrotate(turn, toward))) + toward * roundingOf(shape);
  const start = sweep.origin + leading * scale;
  const onFace = rayTriangle(triangle, start, sweep.direction, sweep.limit, false).w;
  // A ray also hits a little way beyond a sliver's tip.
  if (onFace < FAR && isNearTriangle(start + sweep.direction * onFace, triangle, std.min(depth, inner) / 2))
    return onFace;
  if (scale < 0.5) return FAR;
  const point = unrotate(turn, vectorToTriangle(sweep.origin, triangle)) / scale;
  const distance = rayConvex(shape, point, unrotate(turn, std.neg(sweep.direction))).w;
  return std.select(distance * scale, FAR, distance >= FAR);
}
