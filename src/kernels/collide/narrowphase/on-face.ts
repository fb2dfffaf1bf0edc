/** Any convex shape whose lowest point lies over a face, as on a floor. That one support point is then the closest. */
import { d, std } from 'typegpu';
import { FAR } from '../../core/constants.ts';
import { largest, largestAxis, side, sides } from '../../core/math/vector.ts';
import { FLAT_COSINE } from '../../core/tolerances.ts';
import { isOverTriangle } from '../../shapes/closest-point.ts';
import { roundingOf } from '../../shapes/convex.ts';
import { Kind } from '../../shapes/registry.ts';
import { singlePoint, type ContactPoints } from '../reduce/points.ts';
import { differenceOf, supportOfA } from './difference.ts';
import type { CollisionInput } from './input.ts';

/** Into the triangle from the side of the guess, or into the box's face that A's centre is most in front of. */
function downFor(input: CollisionInput): d.v3f {
  'use gpu';
  const normal = input.b.triangle.normal;
  if (input.b.kind === Kind.triangle) return normal * side(std.dot(normal, input.guess));
  return std.neg(largestAxis(std.abs(input.offset) - input.b.size) * sides(input.offset));
}

/**
 * For a B that is a box or a triangle. The gap is `FAR` if the point does not settle it. In a box, no other face may be nearer
 * to the point. A triangle has no inside, so its face must be the guess, and the overlap shallow.
 */
export function onFace(input: CollisionInput): ContactPoints {
  'use gpu';
  const down = downFor(input);
  const lowest = supportOfA(differenceOf(input), down);
  const point = input.offset + lowest;
  let gap = -std.dot(point, down) - std.dot(input.b.size, std.abs(down));
  let isClosest = false;
  if (input.b.kind === Kind.triangle) {
    gap = std.dot(input.b.triangle.a - input.offset - lowest, down);
    isClosest =
      std.dot(down, input.guess) > FLAT_COSINE && gap > -input.shallow && isOverTriangle(point, input.b.triangle);
  } else {
    const aside = largest(std.abs(point) - input.b.size - std.abs(down) * FAR);
    isClosest = aside <= std.min(gap, 0) && std.dot(point, down) < 0;
  }
  const rounding = roundingOf(input.a);
  return singlePoint(down, lowest + down * rounding, std.select(d.f32(FAR), gap - rounding, isClosest));
}
