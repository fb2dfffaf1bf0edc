/** Extends a routine for closest points by the closed forms that some pairs have, which cost a fraction of GJK. */
import { std } from 'typegpu';
import { TINY } from '../../core/math/vector.ts';
import { CORE_CLEAR_SHARE } from '../../core/tolerances.ts';
import { roundingOf } from '../../shapes/convex.ts';
import { Kind } from '../../shapes/registry.ts';
import { isPoint, singlePoint, type ContactPoints } from '../reduce/points.ts';
import { boxTriangle } from './box-triangle-distance.ts';
import type { CollisionInput } from './input.ts';
import { onFace } from './on-face.ts';
import { roundedToSolid, roundedToTriangle, type Closest } from './rounded.ts';

type Collide = (input: CollisionInput) => ContactPoints;

function roundedOr(closestOf: (input: CollisionInput) => Closest, collide: Collide): Collide {
  return (input) => {
    'use gpu';
    const closest = closestOf(input);
    const distance = std.length(closest.toB);
    const rounding = roundingOf(input.a) + roundingOf(input.b);
    if (distance <= CORE_CLEAR_SHARE * rounding) return collide(input);
    const normal = closest.toB / std.max(distance, TINY);
    return singlePoint(normal, closest.point + normal * roundingOf(input.a), distance - rounding);
  };
}

function onFaceOr(collide: Collide): Collide {
  return (input) => {
    'use gpu';
    if (input.b.kind === Kind.box || input.b.kind === Kind.triangle) {
      const found = onFace(input);
      if (isPoint(found.points[0])) return found;
    }
    return collide(input);
  };
}

/** For a B that is no triangle. */
export const withSolidForms = (collide: Collide): Collide => roundedOr(roundedToSolid, onFaceOr(collide));

/** For a B that may be one. */
export function withTriangleForms(collide: Collide): Collide {
  const rest = roundedOr((input) => {
    'use gpu';
    if (input.b.kind === Kind.triangle) return roundedToTriangle(input);
    return roundedToSolid(input);
  }, onFaceOr(collide));
  return (input) => {
    'use gpu';
    if (input.a.kind === Kind.box && input.b.kind === Kind.triangle) return boxTriangle(input);
    return rest(input);
  };
}
