import { d, std } from 'typegpu';
import { hasFlag } from '../../core/bodies/flags.ts';
import { Flag, Trait } from '../../core/constants.ts';
import { compose, rotate, rotationBy } from '../../core/math/quaternion.ts';
import { largest, largestAxis, middleOf, smallest, squared } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { substepLength } from '../../core/substeps.ts';
import { GYROSCOPE_ASYMMETRY, GYROSCOPE_SWING_SHARE, MAX_GYROSCOPE_SWING, MIN_GYROSCOPE_TWIST } from '../../core/tolerances.ts';
import { isFree } from '../graph/colouring.ts';
import { RotationState } from './free-rotation.ts';

/*
 * Tops, wheels and coins. A step holds lever arms and inertias fixed. For a body that spins fast about an axis of symmetry
 * that is exact in Résal's frame, which swings with the axis but does not twist about it. There, with axis a, twist rate s
 * and the rest w of the angular velocity, Euler's equations are
 *
 *   dw/dt = (I₃ / I₁) s a × w + τ / I₁.
 *
 * The solver works on w at the middle of each substep, by the implicit midpoint rule, which keeps the energy and gives
 * the exact rate of steady precession. With T = (h / 2) (I₃ / I₁) s a ×, that is (1 − T)⁻¹ of w at the substep's start,
 * and w at its end is (1 + T) of it.
 */

/** A body's axis of symmetry and I₃ / I₁, or zero if it is to be integrated as any other body. */
export function gyroscopeOf(slot: number): d.v4f {
  'use gpu';
  const body = Core.$.bodies[slot];
  const spin = Core.$.motions[slot].spin;
  const middle = middleOf(body.inverseInertia);
  const excess = std.abs(body.inverseInertia - d.vec3f(middle));
  const own = largestAxis(excess);
  const axis = rotate(body.rotation, own);
  const twist = std.dot(spin, axis);
  const most = std.min(GYROSCOPE_SWING_SHARE * std.abs(twist), MAX_GYROSCOPE_SWING / Core.$.params.timeStep);
  const isSymmetric =
    middleOf(excess) <= GYROSCOPE_ASYMMETRY * middle && largest(excess) > GYROSCOPE_ASYMMETRY * middle;
  const isSteady =
    std.abs(twist) * Core.$.params.timeStep > MIN_GYROSCOPE_TWIST && squared(spin - axis * twist) < most * most;
  // Joints follow their bodies' turning themselves, and a body that touches nothing is integrated exactly.
  const isHeld = hasFlag(body.flags, Flag.jointed) || hasFlag(body.traits, Trait.rotationLocks);
  if (!isSymmetric || !isSteady || isHeld || smallest(body.inverseInertia) === 0 || isFree(slot)) return d.vec4f();
  return d.vec4f(axis, middle / std.dot(body.inverseInertia, own));
}

/** The vector whose cross product is T. */
export function halfNutationOf(gyroscope: d.v4f, spin: d.v3f): d.v3f {
  'use gpu';
  return gyroscope.xyz * (gyroscope.w * std.dot(spin, gyroscope.xyz) * (substepLength() / 2));
}

/** (1 − T)⁻¹. */
export function toMiddle(nutation: d.v3f, spin: d.v3f): d.v3f {
  'use gpu';
  const turned = std.cross(nutation, spin);
  return spin + (turned + std.cross(nutation, turned)) * (1 / (1 + squared(nutation)));
}

/** 1 + T. */
export function toEnd(nutation: d.v3f, spin: d.v3f): d.v3f {
  'use gpu';
  return spin + std.cross(nutation, spin);
}

/** Leaves Résal's frame, after a step in which the body turned by `turn` in it. */
export function finishGyroscope(end: RotationState, axis: d.v3f, turn: d.v3f): RotationState {
  'use gpu';
  const twist = axis * std.dot(turn, axis);
  const swing = rotationBy(turn - twist);
  return RotationState({
    rotation: std.normalize(compose(swing, compose(rotationBy(twist), end.rotation))),
    spin: rotate(swing, end.spin),
  });
}
