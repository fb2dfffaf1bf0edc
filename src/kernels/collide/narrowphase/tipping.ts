/**
 * Speculative points for an ellipsoid that a blow may tip within a step. It touches a face at one point, but the flatter it
 * is there, the faster that point runs as it turns. With h(φ) its reach toward the face after turning by φ, one contact point
 * is the tangent to h at 0. These are the tangents at a later angle, in three directions.
 */
import { d, std } from 'typegpu';
import { axesOf } from '../../core/math/quaternion.ts';
import { directionOr, flattened, largest, perpendicular } from '../../core/math/vector.ts';
import { RIM_DIP_SHARE, TIPPING_ANGLE_SHARE } from '../../core/tolerances.ts';
import { Kind } from '../../shapes/registry.ts';
import { addReduced } from '../reduce/four-points.ts';
import { ContactPoints } from '../reduce/points.ts';
import { distanceToBox } from './ball-box.ts';
import { curved } from './ellipsoid.ts';
import type { CollisionInput } from './input.ts';

/** A's point, with its gap, for the nth direction; or one with a gap of over `reach`, if the first point holds it as well. */
export function tippingPoint(input: CollisionInput, normal: d.v3f, first: d.v4f, nth: number): d.v4f {
  'use gpu';
  const size = input.a.size;
  const angle = TIPPING_ANGLE_SHARE * std.min(input.reach / largest(size), 1);
  // A blow at the first point tips it the opposite way.
  const away = directionOr(std.neg(flattened(first.xyz, normal)), perpendicular(normal));
  const aside = std.cross(normal, away) * (std.sqrt(0.75) * d.f32(3 - 2 * d.i32(nth)));
  const along = std.select(aside - away / 2, away, nth === 0);
  const turn = std.normalize(d.vec2f(1, angle + (angle * angle * angle) / 3));
  const toward = normal * turn.x + along * turn.y;
  const axes = axesOf(input.turn);
  const support = axes * (std.normalize(toward * axes * size) * size);
  const height = std.dot(support, toward);
  const lever = std.dot(support, along * turn.x - normal * turn.y);
  const start = std.min(height - lever * angle, std.dot(first.xyz, normal));
  const across = std.cross(normal, along);
  const point = normal * start + along * lever + across * std.dot(support, across);
  const dip = height - std.dot(first.xyz, normal + along * angle);
  const gap = first.w + std.dot(first.xyz, normal) - start;
  return d.vec4f(point, std.select(2 * input.reach, gap, dip > RIM_DIP_SHARE * input.shallow));
}

/** Whether A is an ellipsoid that can move by more than its margin. */
export function mayTip(input: CollisionInput): boolean {
  'use gpu';
  return input.a.kind === Kind.ellipsoid && input.reach > 4 * input.shallow;
}

/** As `curved`, with those of an ellipsoid's points that lie over a box's face. */
export function curvedManifold(input: CollisionInput): ContactPoints {
  'use gpu';
  const result = d.ref(curved(input));
  const first = d.vec4f(result.$.points[0]);
  if (mayTip(input) && input.b.kind === Kind.box && first.w <= input.reach && largest(std.abs(result.$.normal)) === 1) {
    for (let nth = d.u32(0); nth < 3; nth++) {
      const point = tippingPoint(input, result.$.normal, first, nth);
      const onBox = input.offset + point.xyz + result.$.normal * (point.w + input.shallow);
      if (point.w <= input.reach && distanceToBox(onBox, input.b.size) <= 0) addReduced(result, point, input.faceBias);
    }
  }
  return ContactPoints(result.$);
}
