/**
 * A convex shape A against a plane, in the plane's frame. With A's centre at height y and its support function s,
 * separation = y + s(down).y - the convex radius. Nothing depends on where along the plane A is, so the result is as
 * exact far from the plane's origin as near it.
 */
import { d, std } from 'typegpu';
import { POINT_RADIUS } from '../../core/tolerances.ts';
import { roundingOf } from '../../shapes/convex.ts';
import { solidOf } from '../../shapes/convex/definition.ts';
import { Kind } from '../../shapes/registry.ts';
import { singlePoint, type ContactPoints } from '../reduce/points.ts';
import { differenceOf, supportOfA } from './difference.ts';
import { CollisionInput } from './input.ts';

type Collide = (input: CollisionInput) => ContactPoints;
type ToManifold = (input: CollisionInput, nearest: ContactPoints) => ContactPoints;

/** Extends a routine for closest points to planes. */
export function collidingWithPlanes(collide: Collide): Collide {
  return (input) => {
    'use gpu';
    if (input.b.kind !== Kind.plane) return collide(input);
    const down = d.vec3f(0, -1, 0);
    const lowest = supportOfA(differenceOf(input), down) + down * roundingOf(input.a);
    return singlePoint(down, lowest, input.offset.y + lowest.y);
  };
}

/** Extends a manifold builder to planes, by giving it a cube that lies under A, with its top in the plane. */
export function clippingToPlanes(toManifold: ToManifold): ToManifold {
  return (input, nearest) => {
    'use gpu';
    const local = CollisionInput(input);
    if (input.b.kind === Kind.plane) {
      const half = 2 * std.length(input.a.size) + POINT_RADIUS;
      local.b = solidOf(d.vec3f(half), d.u32(Kind.box), d.u32(0));
      local.offset = d.vec3f(0, input.offset.y + half, 0);
    }
    return toManifold(local, nearest);
  };
}
