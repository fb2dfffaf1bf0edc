/** A contact's geometry in the world, as one of its two bodies sees it. The other's shape is then its surface. */
import { d, std } from 'typegpu';
import { offsetBetween } from '../../core/bodies/locations.ts';
import { FAR, NONE } from '../../core/constants.ts';
import { rotate, unrotate } from '../../core/math/quaternion.ts';
import { largest, smallestOfFour } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { FLUSH_ROUNDING } from '../../core/tolerances.ts';
import { coreSupport, roundingOf } from '../../shapes/convex.ts';
import type { Convex } from '../../shapes/convex/definition.ts';
import { convexOf } from '../narrowphase/input.ts';
import { Pairs } from '../pairs/state.ts';
import { isPoint } from '../reduce/points.ts';

/** Its points and planes are given from the centre of `origin`, the body that sees it. A mesh has its triangle. */
export const View = d.struct({
  origin: d.u32,
  pair: d.u32,
  own: d.u32,
  ownTriangle: d.u32,
  surface: d.u32,
  triangle: d.u32,
  end: d.u32,
});
export type View = d.Infer<typeof View>;

export function ownerOf(index: number, end: number): number {
  'use gpu';
  return std.select(Pairs.$.pairs[index].ownerA, Pairs.$.pairs[index].ownerB, end === 1);
}

export function viewOf(index: number, end: number): View {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  return View({
    origin: ownerOf(index, end),
    pair: index,
    own: std.select(pair.a, pair.b, end === 1),
    surface: std.select(pair.b, pair.a, end === 1),
    ownTriangle: std.select(d.u32(NONE), pair.triangle, end === 1),
    triangle: std.select(pair.triangle, d.u32(NONE), end === 1),
    end,
  });
}

/** The error of a point that is given from the surface's centre. */
export function roundingIn(view: View): number {
  'use gpu';
  return FLUSH_ROUNDING * largest(std.abs(offsetBetween(view.origin, view.surface)));
}

export function shapeAt(slot: number, triangle: number): Convex {
  'use gpu';
  const body = Core.$.bodies[slot];
  return convexOf(body.flags, body.size, body.data, triangle, false);
}

/** How far a shape reaches along a direction in the world, from the centre of the slot `origin`. */
export function reachAlong(slot: number, triangle: number, direction: d.v3f, origin: number): number {
  'use gpu';
  const body = Core.$.bodies[slot];
  const shape = shapeAt(slot, triangle);
  const local = unrotate(body.rotation, direction);
  return (
    std.dot(coreSupport(shape, local), local) + std.dot(offsetBetween(origin, slot), direction) + roundingOf(shape)
  );
}

/** Where a contact's point is on the surface at its time of impact: from the surface's centre, along B's axes. */
function pointOf(view: View, k: number): d.v3f {
  'use gpu';
  const manifold = Pairs.$.manifolds[view.pair];
  const point = manifold.points[k];
  const separation = point.w - std.dot(manifold.normal, manifold.arm - Pairs.$.pairs[view.pair].offset);
  return point.xyz + (manifold.arm + manifold.normal * separation) * d.f32(view.end === 0);
}

/** How far a contact's points reach along a direction in the world. */
export function pointsAlong(view: View, direction: d.v3f): number {
  'use gpu';
  const local = unrotate(Core.$.bodies[Pairs.$.pairs[view.pair].b].rotation, direction);
  let reach = d.f32(-FAR);
  for (let k = d.u32(0); k < 4 && isPoint(Pairs.$.manifolds[view.pair].points[k]); k++)
    reach = std.max(reach, std.dot(pointOf(view, k), local));
  return reach + std.dot(offsetBetween(view.origin, view.surface), direction);
}

export function leastGapOf(view: View): number {
  'use gpu';
  const points = Pairs.$.manifolds[view.pair].points;
  return smallestOfFour(d.vec4f(points[0].w, points[1].w, points[2].w, points[3].w));
}

/** A contact's normal out of the surface, and its first point on that with the point's gap, along the world's axes. */
export const Touch = d.struct({ normal: d.vec3f, gap: d.f32, point: d.vec3f });
export type Touch = d.Infer<typeof Touch>;

export function touchOf(view: View): Touch {
  'use gpu';
  const manifold = Pairs.$.manifolds[view.pair];
  const rotation = Core.$.bodies[Pairs.$.pairs[view.pair].b].rotation;
  return Touch({
    normal: rotate(rotation, manifold.normal) * std.select(d.f32(-1), d.f32(1), view.end === 1),
    gap: manifold.points[0].w,
    point: offsetBetween(view.origin, view.surface) + rotate(rotation, pointOf(view, d.u32(0))),
  });
}
