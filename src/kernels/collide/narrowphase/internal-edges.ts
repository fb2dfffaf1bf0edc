/**
 * Internal edge removal, against ghost collisions on meshes; nearest to Jolt's active edges. For each edge at the
 * contact point, let u be the unit direction from it to the neighbouring triangle's far corner. A normal n is valid if
 * u · n ≤ 0 for all of them, and at least one is convex or a boundary.
 *
 * At a vertex, that sees only two of the triangles around it. So n must also lean over neither of them by much more than
 * the mesh bends at their edges.
 */
import { d, std } from 'typegpu';
import { directionOr, squared, TINY } from '../../core/math/vector.ts';
import { FLAT_EDGE_SINE } from '../../core/tolerances.ts';
import { farCornerOf } from '../../shapes/storage/meshes.ts';
import { cornerOf, type Triangle } from '../../shapes/storage/triangles.ts';

/**
 * Whether a direction out of a mesh, at a point on a triangle's boundary, is a normal of the mesh there. It is not if a
 * neighbour reaches further that way, or if every edge at the point is flat or concave.
 */
export function isTrueNormal(
  mesh: number,
  triangle: Triangle,
  point: d.v3f,
  outward: d.v3f,
  weldDistance: number,
): boolean {
  'use gpu';
  const up = triangle.normal * std.sign(std.dot(triangle.normal, outward));
  let neighbourHeight = d.f32(-1);
  let convexity = d.f32(0);
  let lean = d.f32(-1);
  let bend = d.f32(0);
  for (let edge = d.u32(0); edge < 3; edge++) {
    const from = cornerOf(triangle, edge) - point;
    const along = cornerOf(triangle, (edge + 1) % 3) - cornerOf(triangle, edge);
    const nearest = from + along * std.saturate(-std.dot(from, along) / std.max(squared(along), TINY));
    if (squared(nearest) > weldDistance * weldDistance) continue;
    const far = farCornerOf(mesh, triangle.index, edge);
    const onward = std.normalize(far.xyz - point - nearest);
    neighbourHeight = std.max(neighbourHeight, std.select(std.dot(onward, outward), -1, far.w === 0));
    const across = directionOr(std.cross(along, std.cross(onward, along)) / std.max(squared(along), TINY), d.vec3f());
    lean = std.max(lean, std.dot(across, outward));
    bend += std.select(std.distance(across, std.normalize(std.cross(along, triangle.normal))), 2, far.w === 0);
    convexity = std.max(
      convexity,
      std.select(std.abs(std.dot(onward, triangle.normal)) - 2 * std.max(std.dot(onward, up), 0), 1, far.w === 0),
    );
  }
  return neighbourHeight <= FLAT_EDGE_SINE && convexity > FLAT_EDGE_SINE && lean <= 2 * bend;
}
