/**
 * A box's depth in a triangle, or its distance, in closed form. The 13 separating axes (Akenine-Möller, "Fast 3D
 * Triangle-Box Overlap Testing", 2001) give the depth, and a bound on the distance. Once the triangle is moved out of the
 * box, its closest point is under a corner of the box or on one of its own edges. All is along the box's axes.
 */
import { d, std } from 'typegpu';
import { FAR } from '../../core/constants.ts';
import { axesOf } from '../../core/math/quaternion.ts';
import { largest, largestAxis, side, sides, squared, TINY } from '../../core/math/vector.ts';
import { BOX_DISTANCE_ROUNDING } from '../../core/tolerances.ts';
import { isOverTriangle } from '../../shapes/closest-point.ts';
import { Triangle, triangleIn } from '../../shapes/storage/triangles.ts';
import { singlePoint, type ContactPoints } from '../reduce/points.ts';
import type { CollisionInput } from './input.ts';
import { nearestToBox, outsideBox } from './segments.ts';

/** The same triangle, from its next corner. */
function cycled(triangle: Triangle): Triangle {
  'use gpu';
  const next = Triangle(triangle);
  next.a = d.vec3f(triangle.b);
  next.b = d.vec3f(triangle.c);
  next.c = d.vec3f(triangle.a);
  return next;
}

/** The best of the box's own axes, toward the triangle, with the gap in w. */
function bestFaceAxis(triangle: Triangle, size: d.v3f): d.v4f {
  'use gpu';
  const low = std.min(std.min(triangle.a, triangle.b), triangle.c);
  const high = std.max(std.max(triangle.a, triangle.b), triangle.c);
  const gaps = std.max(low, std.neg(high)) - size;
  return d.vec4f(largestAxis(gaps) * sides(low + high), largest(gaps));
}

/** The same of the three axes that lie across the triangle's first edge and one of the box's. */
function bestEdgeAxis(triangle: Triangle, size: d.v3f): d.v4f {
  'use gpu';
  const along = triangle.b - triangle.a;
  const levels = std.cross(along, triangle.a);
  const signs = sides(levels - std.cross(along, triangle.c)) * -1;
  const widths = size.yzx * std.abs(along.zxy) + size.zxy * std.abs(along.yzx);
  const squares = along.yzx * along.yzx + along.zxy * along.zxy;
  const scales = std.inverseSqrt(std.max(squares, d.vec3f(TINY)));
  const gaps = std.select(d.vec3f(-FAR), (levels * signs - widths) * scales, std.gt(squares, d.vec3f(TINY)));
  return d.vec4f(std.cross(largestAxis(gaps) * signs * scales, along), largest(gaps));
}

/** A point of the box, the vector from there to an edge, and that edge unless the vector ends at its corner. */
const Nearest = d.struct({ point: d.vec3f, away: d.vec3f, along: d.vec3f });
type Nearest = d.Infer<typeof Nearest>;

function nearestOnEdges(given: Triangle, shift: d.v3f, size: d.v3f): Nearest {
  'use gpu';
  let triangle = Triangle(given);
  let best = Nearest({ point: d.vec3f(), away: d.vec3f(FAR), along: d.vec3f() });
  for (let edge = 0; edge < 3; edge++) {
    const from = triangle.a + shift;
    const along = triangle.b - triangle.a;
    const share = nearestToBox(from, along, size);
    const away = outsideBox(from + along * share, size);
    if (squared(away) < squared(best.away))
      best = Nearest({ point: from + along * share - away, away, along: along * d.f32(share * (1 - share) > 0) });
    triangle = cycled(triangle);
  }
  return best;
}

export function boxTriangle(input: CollisionInput): ContactPoints {
  'use gpu';
  const axes = axesOf(input.turn);
  const size = input.a.size;
  const given = input.b.triangle;
  let triangle = triangleIn(given, input.offset, axes);
  const span = largest(std.abs(triangle.a) + std.abs(triangle.b - triangle.c) + size);
  const rounding = BOX_DISTANCE_ROUNDING * span;
  const height = std.dot(given.a - input.offset, given.normal);
  const toward = triangle.normal * side(height);
  const faceGap = std.abs(height) - std.dot(std.abs(toward), size);
  let best = bestFaceAxis(triangle, size);
  for (let edge = 0; edge < 3; edge++) {
    const axis = bestEdgeAxis(triangle, size);
    best = std.select(best, axis, axis.w > best.w + rounding);
    triangle = cycled(triangle);
  }
  if (faceGap >= best.w - rounding) {
    best = d.vec4f(toward, faceGap);
    const corner = sides(toward) * size;
    if (isOverTriangle(corner, triangle)) return singlePoint(given.normal * side(height), axes * corner, faceGap);
  }
  const nearest = nearestOnEdges(triangle, best.xyz * std.max(-best.w, 0), size);
  // Rounding moves the point along a long edge, which must not turn the normal.
  const away =
    nearest.away - nearest.along * (std.dot(nearest.away, nearest.along) / std.max(squared(nearest.along), TINY));
  const distance = std.length(away);
  // Across a tiny gap the direction between two points is mostly rounding, and the axis is the better normal.
  if (distance > std.max(best.w, 0) + rounding && best.w > 0) best = d.vec4f(away * (1 / distance), distance);
  return singlePoint(axes * best.xyz, axes * nearest.point, best.w);
}
