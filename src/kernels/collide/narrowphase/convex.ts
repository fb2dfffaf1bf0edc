/**
 * Any two convex shapes, by their support functions. It minimises the overlap of `difference.ts` over directions:
 * locally with GJK (`gjk.ts`), and from the best separating axis (`sat.ts`) when they overlap deeply. These two do the
 * work that EPA does in other engines. Then separation = -overlap - the two convex radii.
 */
import { d, std } from 'typegpu';
import { FAR } from '../../core/constants.ts';
import { roundingOf } from '../../shapes/convex.ts';
import { isPolytope, isRounded } from '../../shapes/kinds.ts';
import { singlePoint, type ContactPoints } from '../reduce/points.ts';
import { differenceOf, supportOfA, supportOfB, type Difference } from './difference.ts';
import { descend, Penetration } from './gjk.ts';
import { Search, type CollisionInput } from './input.ts';
import { bestAxis } from './sat.ts';

const CONE_COSINE = 0.88;
const CONE_SINE = Math.sqrt(1 - CONE_COSINE * CONE_COSINE);

function coneOf(search: number): d.v4f {
  'use gpu';
  const cone = search - Search.axis - 1;
  const cell = cone + d.u32(cone >= 13);
  const digits = d.vec3u(cell % 3, std.intdiv(cell, 3) % 3, std.intdiv(cell, 9) % 3);
  return std.select(
    d.vec4f(std.normalize(d.vec3f(digits) - d.vec3f(1)), CONE_COSINE),
    d.vec4f(0, 1, 0, -2),
    search === Search.axis,
  );
}

/** A lower bound on the overlap along any direction in a cone, from the support point on its axis. */
function leastOverlapIn(difference: Difference, axis: d.v3f): number {
  'use gpu';
  const point = supportOfA(difference, axis) - supportOfB(difference, axis);
  const along = std.dot(point, axis);
  return std.min(along, along * CONE_COSINE) - std.length(std.cross(point, axis)) * CONE_SINE;
}

/**
 * Shapes that are apart or barely overlap have one minimum, near the guess. Deeper ones get the separating axis test, or in
 * a query, every search up to the one that the input names. The test is exact for flat shapes, which need no cones.
 */
export function convexWith(isQuery: boolean): (input: CollisionInput) => ContactPoints {
  return (input) => {
    'use gpu';
    const roundingA = roundingOf(input.a);
    const difference = differenceOf(input);
    const rounding = roundingA + roundingOf(input.b);
    const isFlatA = isPolytope(input.a.kind) || isRounded(input.a.kind);
    let last = d.u32(Search.axis);
    if (isQuery)
      last = std.min(input.lastSearch, std.select(d.u32(Search.cones), last, isFlatA && isPolytope(input.b.kind)));
    // A curved shape's normal turns with any error sideways. A flat one's does not.
    const sideways = std.select(0, input.faceBias, isPolytope(input.a.kind) && isPolytope(input.b.kind));
    let best = Penetration();
    for (let search = d.u32(Search.guess); search <= last; search += isQuery ? 1 : Search.axis) {
      if (isQuery && search > Search.axis && leastOverlapIn(difference, coneOf(search).xyz) >= best.overlap) continue;
      const seeksGap = isQuery && search === Search.gap;
      let direction = d.vec3f(input.guess);
      if (search >= Search.axis) direction = bestAxis(difference, coneOf(search));
      const found = descend(
        difference,
        direction,
        input.reach + rounding,
        sideways,
        seeksGap,
        isQuery ? input.near + rounding : d.f32(FAR),
      );
      if (search === Search.guess || found.overlap < std.select(best.overlap, 0, seeksGap)) best = Penetration(found);
      if (best.overlap <= input.shallow) break;
    }
    return singlePoint(best.normal, best.point + best.normal * roundingA, -best.overlap - rounding);
  };
}
