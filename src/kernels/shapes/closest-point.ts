/**
 * Closest point on a triangle (the plain form of Ericson, "Real-Time Collision Detection", 5.1.5). With corners taken
 * from the point, it is n (a · n) if (a × (b - a)) · n ≥ 0 for every edge ab, and otherwise the closest on an edge.
 */
import { d, std } from 'typegpu';
import { smallest, squared, TINY } from '../core/math/vector.ts';
import type { Triangle } from './storage/triangles.ts';

function nearestOnEdge(from: d.v3f, to: d.v3f): d.v3f {
  'use gpu';
  const along = to - from;
  return from + along * std.saturate(-std.dot(from, along) / std.max(squared(along), TINY));
}

function nearer(first: d.v3f, second: d.v3f): d.v3f {
  'use gpu';
  return std.select(second, first, squared(first) <= squared(second));
}

/** For each edge, how far inside it a point is, times the edge's length. */
function insidesOf(point: d.v3f, triangle: Triangle): d.v3f {
  'use gpu';
  const a = triangle.a - point;
  const b = triangle.b - point;
  const c = triangle.c - point;
  return d.vec3f(
    std.dot(std.cross(a, b - a), triangle.normal),
    std.dot(std.cross(b, c - b), triangle.normal),
    std.dot(std.cross(c, a - c), triangle.normal),
  );
}

/** Whether a point lies over or under a triangle's face. */
export function isOverTriangle(point: d.v3f, triangle: Triangle): boolean {
  'use gpu';
  return std.all(std.ge(insidesOf(point, triangle), d.vec3f()));
}

/** The vector from a point to the closest point of a triangle. */
export function vectorToTriangle(point: d.v3f, triangle: Triangle): d.v3f {
  'use gpu';
  const a = triangle.a - point;
  const b = triangle.b - point;
  const c = triangle.c - point;
  if (isOverTriangle(point, triangle)) return triangle.normal * std.dot(a, triangle.normal);
  return nearer(nearer(nearestOnEdge(a, b), nearestOnEdge(b, c)), nearestOnEdge(c, a));
}

/** Most points that are not near are far outside an edge, which is quicker to find. */
export function isNearTriangle(point: d.v3f, triangle: Triangle, distance: number): boolean {
  'use gpu';
  const outside = std.min(smallest(insidesOf(point, triangle)), 0);
  const sides = squared(triangle.b - triangle.a) + squared(triangle.c - triangle.a);
  if (outside * outside > 2 * sides * distance * distance) return false;
  return squared(vectorToTriangle(point, triangle)) <= distance * distance;
}
