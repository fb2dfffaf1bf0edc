/**
 * Any two convex shapes, by their support functions. It minimises the overlap of `difference.ts` over directions:
 * locally with GJK (`gjk.ts`), and from the best separating axis (`sat.ts`) when they overlap deeply. These two do the
 * work that EPA does in other engines. Then separation = -overlap - the two convex radii.
 */
import { d, std } from 'typegpu';
import { TINY } from '../../core/math/vector.ts';
import { SPHERE_CLEAR_SHARE } from '../../core/tolerances.ts';
import { roundingOf } from '../../shapes/convex.ts';
import { isPolytope, isRounded } from '../../shapes/kinds.ts';
import { Kind } from '../../shapes/registry.ts';
import { singlePoint, type ContactPoints } from '../reduce/points.ts';
import { vectorToTriangle } from './ball-triangle.ts';
import { differenceOf } from './difference.ts';
import { descend, Penetration } from './gjk.ts';
import type { CollisionInput } from './input.ts';
import { bestAxis } from './sat.ts';

/** Start directions: the guess, the best separating axis, then the best axis in each of 26 cones round the sphere. */
const STARTS = 28;
const CONE_COSINE = 0.88;

function coneOf(start: number): d.v4f {
  'use gpu';
  const cell = std.select(start - 2, start - 1, start > 14);
  const digits = d.vec3u(cell % 3, std.intdiv(cell, 3) % 3, std.intdiv(cell, 9) % 3);
  return std.select(
    d.vec4f(std.normalize(d.vec3f(digits) - d.vec3f(1)), CONE_COSINE),
    d.vec4f(0, 1, 0, -2),
    start === 1,
  );
}

/**
 * Shapes that are apart or barely overlap have one minimum, near the guess. Deeper ones get the separating axis test,
 * and with `isThorough` curved ones are also searched from all the starts.
 */
export function convexWith(isThorough: boolean): (input: CollisionInput) => ContactPoints {
  return (input) => {
    'use gpu';
    const roundingA = roundingOf(input.a);
    if (input.a.kind === Kind.sphere && input.b.kind === Kind.triangle) {
      const toClosest = vectorToTriangle(input.offset, input.b.triangle);
      const distance = std.length(toClosest);
      const normal = toClosest / std.max(distance, TINY);
      if (distance > SPHERE_CLEAR_SHARE * roundingA)
        return singlePoint(normal, normal * roundingA, distance - roundingA);
    }
    const difference = differenceOf(input);
    const rounding = roundingA + roundingOf(input.b);
    const isFlatA = isPolytope(input.a.kind) || isRounded(input.a.kind);
    const starts = std.select(d.u32(2), d.u32(STARTS), isThorough && !(isFlatA && isPolytope(input.b.kind)));
    // A curved shape's normal turns with any error sideways. A flat one's does not.
    const sideways = std.select(0, input.faceBias, isPolytope(input.a.kind) && isPolytope(input.b.kind));
    let best = Penetration();
    for (let start = d.u32(0); start < starts; start++) {
      let direction = d.vec3f(input.guess);
      if (start > 0) direction = bestAxis(difference, coneOf(start));
      const found = descend(difference, direction, input.reach + rounding, sideways);
      if (start === 0 || found.overlap < best.overlap) best = Penetration(found);
      if (best.overlap <= input.shallow) break;
    }
    return singlePoint(best.normal, best.point + best.normal * roundingA, -best.overlap - rounding);
  };
}
