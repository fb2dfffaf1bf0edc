/**
 * A slender body turns far more readily about its long axis than across it. With inverse moments w₁ about that axis and w
 * across it, its free motion is a twist about the axis at (1 − w / w₁) of that part of its spin, and a swing by the rest.
 * Turning it about its whole spin would instead take its ends round a cone.
 */
import { d, std } from 'typegpu';
import { Flag, Trait } from '../constants.ts';
import { compose, rotationBy, scaleAlongAxes } from '../math/quaternion.ts';
import { largest, middleOf, TINY } from '../math/vector.ts';
import { Core } from '../state.ts';
import { hasFlag } from './flags.ts';

/** The twist in a body's spin or turn, in the world. One that joints or locks may hold to an axis has none. */
export function twistOf(slot: number, spin: d.v3f): d.v3f {
  'use gpu';
  const body = Core.$.bodies[slot];
  const excess = std.max(body.inverseInertia - d.vec3f(middleOf(body.inverseInertia)), d.vec3f());
  const isFree = !hasFlag(body.flags, Flag.jointed) && !hasFlag(body.traits, Trait.rotationLocks);
  return scaleAlongAxes(body.rotation, excess * (d.f32(isFree) / std.max(largest(body.inverseInertia), TINY)), spin);
}

/** The rotation by a turn that has this twist in it. */
export function swingAfterTwist(turn: d.v3f, twist: d.v3f): d.v4f {
  'use gpu';
  let rotation = rotationBy(turn - twist);
  if (!std.allEq(twist, d.vec3f())) rotation = compose(rotation, rotationBy(twist));
  return rotation;
}
