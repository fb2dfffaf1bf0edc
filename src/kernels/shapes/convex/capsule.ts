/** A capsule: a segment with a convex radius. The segment's support point along v is (0, sign(v.y) h, 0). */
import { d, std } from 'typegpu';
import { FAR } from '../../core/constants.ts';
import { directionOr, side } from '../../core/math/vector.ts';
import { sideCorner, sideFacing, throughCylinder } from './cylinder.ts';
import { Convex, Feature, RayInterval, type SolidDefinition } from './definition.ts';
import { throughQuadric } from './ray-intervals.ts';
import { nextInOrder, OWN_AXES } from './shared.ts';

function support(shape: Convex, direction: d.v3f): d.v3f {
  'use gpu';
  return d.vec3f(0, side(direction.y) * shape.size.y, 0);
}

function corner(shape: Convex, _feature: Feature, cursor: number, direction: d.v3f): d.v3f {
  'use gpu';
  return sideCorner(shape, cursor, direction);
}

function extents(shape: Convex, halfAxes: d.m3x3f): d.v3f {
  'use gpu';
  return std.abs(halfAxes.columns[1]) + d.vec3f(shape.size.x);
}

/** The union of a cylinder and two spheres. */
function ray(shape: Convex, origin: d.v3f, direction: d.v3f): RayInterval {
  'use gpu';
  let interval = throughCylinder(shape, origin, direction);
  if (interval.enter > interval.leave) interval = RayInterval({ normal: d.vec3f(), enter: FAR, leave: -FAR });
  for (let end = d.f32(-1); end <= 1; end += 2) {
    const cap = throughQuadric(origin - d.vec3f(0, end * shape.size.y, 0), direction, d.vec3f(1 / shape.size.x));
    interval.normal = std.select(interval.normal, cap.normal, cap.enter <= interval.enter);
    interval.enter = std.min(interval.enter, cap.enter);
    interval.leave = std.max(interval.leave, cap.leave);
  }
  return interval;
}

function tangent(shape: Convex, point: d.v3f): d.v4f {
  'use gpu';
  const out = d.vec3f(point.x, side(point.y) * std.max(std.abs(point.y) - shape.size.y, 0), point.z);
  return d.vec4f(directionOr(out, d.vec3f(1, 0, 0)), std.length(out) - shape.size.x);
}

/** `size` is its radius, the half height of its segment along y, and its radius. */
export const capsule: SolidDefinition = {
  family: 'mixed',
  isRound: true,
  isRounded: true,
  fillsSize: true,
  support,
  features: { facing: sideFacing, next: nextInOrder, corner },
  axes: OWN_AXES,
  extents,
  ray,
  tangent,
};
