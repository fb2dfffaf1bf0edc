/**
 * Closest point on a triangle (the plain form of Ericson, "Real-Time Collision Detection", 5.1.5). With corners taken
 * from the point, it is n (a · n) if (a × (b - a)) · n ≥ 0 for every edge ab, and otherwise the closest on an edge.
 */
import { d, std } from 'typegpu';
import { squared, TINY } from '../../core/math/vector.ts';
import type { Triangle } from '../../shapes/storage/triangles.ts';

function nearestOnEdge(from: d.v3f, to: d.v3f): d.v3f {
  'use gpu';
  const along = to - from;
  return from + along * std.saturate(-std.dot(from, along) / std.max(squared(along), TINY));
}

function nearer(first: d.v3f, second: d.v3f): d.v3f {
  'use gpu';
  return std.select(second, first, squared(first) <= squared(second));
}

/** The vector from a point to the closest point of a triangle. */
export function vectorToTriangle(point: d.v3f, triangle: Triangle): d.v3f {
  'use gpu';
  const a = triangle.a - point;
  const b = triangle.b - point;
  const c = triangle.c - point;
  const normal = triangle.normal;
  const insides = d.vec3f(
    std.dot(std.cross(a, b - a), normal),
    std.dot(std.cross(b, c - b), normal),
    std.dot(std.cross(c, a - c), normal),
  );
  if (std.all(std.ge(insides, d.vec3f()))) return normal * std.dot(a, normal);
  return nearer(nearer(nearestOnEdge(a, b), nearestOnEdge(b, c)), nearestOnEdge(c, a));
}
