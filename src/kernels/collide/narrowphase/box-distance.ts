/**
 * Exact distance between disjoint boxes, for queries. One of the closest points always lies on an edge, so this
 * minimises |p - clamp(p, -h, h)| over the points p of all 24 edges, h being the other box's half extents. It is the
 * project's own method, nearest to the closest-feature tests in Ericson, "Real-Time Collision Detection", 5.1.
 */
import { d, std } from 'typegpu';
import { FAR } from '../../core/constants.ts';
import { axesOf } from '../../core/math/quaternion.ts';
import { largest, squared } from '../../core/math/vector.ts';
import { BOX_DISTANCE_ROUNDING } from '../../core/tolerances.ts';
import { singlePoint, type ContactPoints } from '../reduce/points.ts';
import type { CollisionInput } from './input.ts';
import { nearestToBox, outsideBox } from './segments.ts';

/** A point of one box, and the vector to it from the other box's closest point. */
const Nearest = d.struct({ point: d.vec3f, away: d.vec3f });
type Nearest = d.Infer<typeof Nearest>;

function nearestOnEdges(centre: d.v3f, axes: d.m3x3f, size: d.v3f, otherSize: d.v3f): Nearest {
  'use gpu';
  let best = Nearest({ point: d.vec3f(), away: d.vec3f(FAR) });
  let axis = d.vec3f(1, 0, 0);
  for (let edge = d.u32(0); edge < 12; edge++) {
    const corner = axis.zxy * (d.f32(edge & 1) * 2 - 1) + axis.yzx * (d.f32(edge & 2) - 1);
    const along = axes * (axis * size);
    const middle = centre + axes * (corner * size);
    if ((edge & 3) === 3) axis = axis.zxy;
    if (squared(outsideBox(middle, otherSize + std.abs(along))) >= squared(best.away)) continue;
    const point = middle + along * (2 * nearestToBox(middle - along, along * 2, otherSize) - 1);
    const away = outsideBox(point, otherSize);
    if (squared(away) < squared(best.away)) best = Nearest({ point, away });
  }
  return best;
}

/** The true distance of boxes that are apart, given the result of `boxBox`, whose separating axes give only a bound. */
export function boxDistance(input: CollisionInput, result: ContactPoints): ContactPoints {
  'use gpu';
  const axes = axesOf(input.turn);
  const onA = nearestOnEdges(input.offset, axes, input.a.size, input.b.size);
  const onB = nearestOnEdges(std.neg(input.offset * axes), std.transpose(axes), input.b.size, input.a.size);
  const isOnA = squared(onA.away) <= squared(onB.away);
  const toB = std.select(axes * onB.away, std.neg(onA.away), isOnA);
  const point = std.select(axes * (onB.point - onB.away), onA.point - input.offset, isOnA);
  const distance = std.length(toB);
  // Across a tiny gap the direction between two points is mostly rounding, and the axis is the better normal.
  const isAlongAxis = distance - result.gap <= BOX_DISTANCE_ROUNDING * (largest(input.a.size) + largest(input.b.size));
  return singlePoint(
    std.select(toB / distance, result.normal, isAlongAxis),
    point,
    std.select(distance, result.gap, isAlongAxis),
  );
}
