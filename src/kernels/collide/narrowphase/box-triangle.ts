/**
 * A triangle that stays wholly under one face of a box throughout the step, as most do where a box lies on a fine mesh.
 * Only its corners can touch that face, so they are the manifold, with no search and no clipping.
 */
import { tgpu, d, std } from 'typegpu';
import { FAR } from '../../core/constants.ts';
import { axesOf } from '../../core/math/quaternion.ts';
import { largest } from '../../core/math/vector.ts';
import { cornerOf } from '../../shapes/storage/triangles.ts';
import { NO_POINT, singlePoint, type ContactPoints } from '../reduce/points.ts';
import type { CollisionInput } from './input.ts';

/** Has no points if the triangle is not such a one, or is deep in the box. */
export function triangleUnderBox(input: CollisionInput): ContactPoints {
  'use gpu';
  const axes = axesOf(input.turn);
  const down = input.b.triangle.normal * -input.side * axes;
  const first = (input.b.triangle.a - input.offset) * axes;
  const outside = std.abs(first) - input.a.size;
  const isAxis = std.step(d.vec3f(largest(outside)), outside);
  const outward = isAxis * std.sign(first);
  const level = std.dot(isAxis, input.a.size);
  const result = singlePoint(axes * outward, d.vec3f(), d.f32(FAR));
  let isUnder = std.dot(isAxis, isAxis) === 1 && std.dot(outward, down) > 0;
  for (const k of tgpu.unroll(std.range(3))) {
    const arm = cornerOf(input.b.triangle, k) - input.offset;
    const corner = arm * axes;
    const gap = std.dot(corner, outward) - level;
    const beyond = largest((std.abs(corner) - input.a.size + d.vec3f(input.reach)) * (d.vec3f(1) - isAxis));
    isUnder = isUnder && beyond <= 0 && gap > -input.shallow;
    const point = d.vec4f(arm - result.normal * gap, gap);
    result.points[k] = std.select(point, result.points[0], k > 0 && gap < result.gap);
    result.points[0] = std.select(result.points[0], point, gap < result.gap);
    result.gap = std.min(result.gap, gap);
  }
  if (!isUnder) result.points[0] = d.vec4f(NO_POINT);
  return result;
}
