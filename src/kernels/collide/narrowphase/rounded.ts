/**
 * Closed forms for spheres and capsules, whose cores are a point and a segment. They give the cores' closest points, and so
 * no normal once the cores nearly meet.
 */
import { d, std } from 'typegpu';
import { FAR } from '../../core/constants.ts';
import { axesOf } from '../../core/math/quaternion.ts';
import { side, squared, TINY } from '../../core/math/vector.ts';
import { isOverTriangle, vectorToTriangle } from '../../shapes/closest-point.ts';
import { Kind } from '../../shapes/registry.ts';
import { cornerOf } from '../../shapes/storage/triangles.ts';
import type { CollisionInput } from './input.ts';
import { nearestToBox, nearestToSegment, outsideBox } from './segments.ts';

/** A point of A's core from its centre, and the vector from there to B's core. That is zero if no closed form applies. */
export const Closest = d.struct({ point: d.vec3f, toB: d.vec3f });
export type Closest = d.Infer<typeof Closest>;

/** From A's centre to an end of its core. */
function halfSegmentOf(input: CollisionInput): d.v3f {
  'use gpu';
  return axesOf(input.turn).columns[1] * std.select(0, input.a.size.y, input.a.kind === Kind.capsule);
}

function capsuleToTriangle(input: CollisionInput): Closest {
  'use gpu';
  const triangle = input.b.triangle;
  const half = halfSegmentOf(input);
  const height = std.dot(input.offset - triangle.a, triangle.normal);
  const rise = std.dot(half, triangle.normal);
  const share = std.clamp((-height * side(rise)) / std.max(std.abs(rise), TINY), -1, 1);
  if (isOverTriangle(input.offset + half * share, triangle))
    return Closest({ point: half * share, toB: triangle.normal * -(height + rise * share) });
  let best = Closest({ point: d.vec3f(), toB: d.vec3f(FAR) });
  for (let edge = d.u32(0); edge < 3; edge++) {
    const from = cornerOf(triangle, edge) - input.offset;
    const along = cornerOf(triangle, (edge + 1) % 3) - cornerOf(triangle, edge);
    const shares = nearestToSegment(std.neg(half), half * 2, from, along);
    const point = half * (2 * shares.x - 1);
    const toB = from + along * shares.y - point;
    if (squared(toB) < squared(best.toB)) best = Closest({ point, toB });
  }
  return best;
}

export function roundedToTriangle(input: CollisionInput): Closest {
  'use gpu';
  if (input.a.kind === Kind.capsule) return capsuleToTriangle(input);
  if (input.a.kind !== Kind.sphere) return Closest();
  return Closest({ point: d.vec3f(), toB: vectorToTriangle(input.offset, input.b.triangle) });
}

function segmentToBox(centre: d.v3f, half: d.v3f, halfExtents: d.v3f): Closest {
  'use gpu';
  const point = half * (2 * nearestToBox(centre - half, half * 2, halfExtents) - 1);
  return Closest({ point, toB: std.neg(outsideBox(centre + point, halfExtents)) });
}

/** A sphere, a capsule or a box against a capsule, or a capsule against a box. */
export function roundedToSolid(input: CollisionInput): Closest {
  'use gpu';
  const half = halfSegmentOf(input);
  if (input.a.kind === Kind.capsule && input.b.kind === Kind.box) return segmentToBox(input.offset, half, input.b.size);
  if (input.b.kind !== Kind.capsule) return Closest();
  const otherHalf = d.vec3f(0, input.b.size.y, 0);
  if (input.a.kind === Kind.box) {
    const axes = axesOf(input.turn);
    const centre = std.neg(input.offset) * axes;
    const found = segmentToBox(centre, otherHalf * axes, input.a.size);
    return Closest({ point: axes * (centre + found.point + found.toB), toB: axes * std.neg(found.toB) });
  }
  if (input.a.kind !== Kind.capsule && input.a.kind !== Kind.sphere) return Closest();
  const otherFrom = std.neg(input.offset + otherHalf);
  const shares = nearestToSegment(std.neg(half), half * 2, otherFrom, otherHalf * 2);
  const point = half * (2 * shares.x - 1);
  return Closest({ point, toB: otherFrom + otherHalf * (2 * shares.y) - point });
}
