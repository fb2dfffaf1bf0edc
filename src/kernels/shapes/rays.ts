/**
 * Rays against one shape. A ray o + t v meets a triangle's plane at t = (a - o) · n / (v · n), and the point p is
 * inside if ((b - a) × (p - a)) · n ≥ 0 for each edge ab (Ericson, "Real-Time Collision Detection", 5.3.6).
 */
import { d, std } from 'typegpu';
import { FAR } from '../core/constants.ts';
import { largest, side } from '../core/math/vector.ts';
import {
  RAY_GRAZE_SHARE,
  RAY_PARALLEL_COSINE,
  RAY_TRIANGLE_MAX_WIDENING,
  RAY_TRIANGLE_ROUNDING,
} from '../core/tolerances.ts';
import { rayInterval } from './convex.ts';
import type { Convex } from './convex/definition.ts';
import type { Triangle } from './storage/triangles.ts';

/** A ray's hit on a solid: the normal, with the distance in w, or `FAR` for a miss. From inside, the distance is 0. */
export function rayConvex(shape: Convex, origin: d.v3f, direction: d.v3f): d.v4f {
  'use gpu';
  const interval = rayInterval(shape, origin, direction);
  const hit = std.select(d.vec4f(interval.normal, interval.enter), d.vec4f(std.neg(direction), 0), interval.enter < 0);
  const isHit = hit.w <= interval.leave + RAY_GRAZE_SHARE * std.abs(interval.leave);
  return std.select(d.vec4f(FAR), hit, isHit);
}

/** As `rayConvex`. Edges are widened by their rounding error, so no ray slips between two triangles. */
export function rayTriangle(
  triangle: Triangle,
  origin: d.v3f,
  direction: d.v3f,
  limit: number,
  isCulled: boolean,
): d.v4f {
  'use gpu';
  const a = triangle.a - origin;
  const normal = triangle.normal;
  const rate = std.dot(direction, normal);
  const distance = std.dot(a, normal) / std.select(rate, 1, std.abs(rate) < RAY_PARALLEL_COSINE);
  const rounding =
    RAY_TRIANGLE_ROUNDING * (std.length(a) + std.abs(distance)) * std.min(1 / std.abs(rate), RAY_TRIANGLE_MAX_WIDENING);
  const faces = std.select(std.abs(rate), -rate, isCulled) >= RAY_PARALLEL_COSINE;
  if (!faces || distance < -rounding || distance > limit) return d.vec4f(FAR);
  const b = triangle.b - origin;
  const c = triangle.c - origin;
  const point = direction * distance;
  const insides = d.vec3f(
    std.dot(std.cross(b - a, point - a), normal),
    std.dot(std.cross(c - b, point - b), normal),
    std.dot(std.cross(a - c, point - c), normal),
  );
  // An upper bound on each edge's length, with no square root: 1.75 > √3.
  const sides = d.vec3f(largest(std.abs(b - a)), largest(std.abs(c - b)), largest(std.abs(a - c))) * 1.75;
  const isHit = std.all(std.ge(insides, sides * -rounding));
  return std.select(d.vec4f(FAR), d.vec4f(normal * -side(rate), std.max(distance, 0)), isHit);
}
