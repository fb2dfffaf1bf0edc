/**
 * A cylinder. Its support point along v is r (v.x, 0, v.z) / |v.xz| + (0, sign(v.y) h, 0) (van den Bergen, "A Fast and
 * Robust GJK Implementation for Collision Detection of Convex Objects", 1999).
 */
import { d, std } from 'typegpu';
import { directionOr, side } from '../../core/math/vector.ts';
import { Convex, Feature, RayInterval, type SolidDefinition } from './definition.ts';
import { behindPlane, throughQuadric } from './ray-intervals.ts';
import { nextInOrder, OWN_AXES } from './shared.ts';

/** For clipping, a cap is a polygon with this many corners. The deepest point comes from GJK, and is exact. */
export const RIM_CORNERS = 12;

/** The odd polynomial that is the sine of 30° times any whole number from -3 to 3. */
const FIFTH = (3.5 - 2 * Math.sqrt(3)) / 120;
const THIRD = (Math.sqrt(3) / 4 - 0.5) / 3 - 5 * FIFTH;
const FIRST = 0.5 - THIRD - FIFTH;

/** A corner of the unit polygon, from its number. Lanes would need a select for each entry of a table. */
export function rimCorner(index: number): d.v2f {
  'use gpu';
  const at = d.f32(index);
  const steps = d.vec2f(std.abs(at - 6) - 3, std.abs(std.abs(at - 3) - 6) - 3);
  const squares = steps * steps;
  return steps * (squares * (squares * FIFTH + d.vec2f(THIRD)) + d.vec2f(FIRST));
}

function support(shape: Convex, direction: d.v3f): d.v3f {
  'use gpu';
  const radii = d.vec3f(1, 0, 1) * shape.size.x;
  const point = radii * directionOr(radii * direction, d.vec3f());
  point.y += side(direction.y) * shape.size.y;
  return point;
}

/** The segment of the side that faces a direction. */
export function sideFacing(_shape: Convex, direction: d.v3f): Feature {
  'use gpu';
  return Feature({ normal: directionOr(direction * d.vec3f(1, 0, 1), d.vec3f(1, 0, 0)), corners: 2, first: 0 });
}

function facing(shape: Convex, direction: d.v3f): Feature {
  'use gpu';
  if (std.abs(direction.y) <= Math.SQRT1_2) return sideFacing(shape, direction);
  return Feature({ normal: d.vec3f(0, side(direction.y), 0), corners: RIM_CORNERS, first: 0 });
}

/** An end of the axis, moved out by the radius. */
export function sideCorner(shape: Convex, cursor: number, outward: d.v3f): d.v3f {
  'use gpu';
  return outward * shape.size.x + d.vec3f(0, (1 - 2 * d.f32(cursor)) * shape.size.y, 0);
}

function corner(shape: Convex, feature: Feature, cursor: number, _direction: d.v3f): d.v3f {
  'use gpu';
  const rim = rimCorner(cursor);
  const onRim = d.vec3f(rim.x, feature.normal.y, rim.y) * shape.size;
  return std.select(onRim, sideCorner(shape, cursor, feature.normal), feature.corners === 2);
}

function extents(_shape: Convex, halfAxes: d.m3x3f): d.v3f {
  'use gpu';
  const x = halfAxes.columns[0];
  const z = halfAxes.columns[2];
  return std.abs(halfAxes.columns[1]) + std.sqrt(x * x + z * z);
}

export function throughCylinder(shape: Convex, origin: d.v3f, direction: d.v3f): RayInterval {
  'use gpu';
  const weight = 1 / shape.size.x;
  const tube = throughQuadric(origin, direction, d.vec3f(weight, 0, weight));
  const belowTop = behindPlane(tube, origin, direction, d.vec3f(0, 1, 0), shape.size.y);
  return behindPlane(belowTop, origin, direction, d.vec3f(0, -1, 0), shape.size.y);
}

function tangent(shape: Convex, point: d.v3f): d.v4f {
  'use gpu';
  const out = d.vec3f(point.x, 0, point.z);
  const onSide = d.vec4f(directionOr(out, d.vec3f(1, 0, 0)), std.length(out) - shape.size.x);
  const pastEnd = std.abs(point.y) - shape.size.y;
  return std.select(onSide, d.vec4f(0, side(point.y), 0, pastEnd), pastEnd > onSide.w);
}

/** `size` is its radius, its half height along y, and its radius. */
export const cylinder: SolidDefinition = {
  family: 'mixed',
  isRound: true,
  isRounded: false,
  fillsSize: true,
  support,
  features: { facing, next: nextInOrder, corner },
  axes: OWN_AXES,
  extents,
  ray: throughCylinder,
  tangent,
};
