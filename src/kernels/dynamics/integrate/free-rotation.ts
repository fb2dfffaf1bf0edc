import { d, std } from 'typegpu';
import { compose, rotate, rotationBy, scaleAlongAxes, unrotate } from '../../core/math/quaternion.ts';
import { largest, middleOf, smallest, squared, TINY } from '../../core/math/vector.ts';
import { MAX_SPLITTING_ANGLE, MIN_TWIST } from '../../core/tolerances.ts';

/*
 * Torque-free rotation by Hamiltonian splitting (nearest to Dullweber, Leimkuhler and McLachlan, "Symplectic Splitting
 * Methods for Rigid Body Molecular Dynamics", 1997). With angular momentum L in the body's frame, inverse moments wᵢ
 * and their median w,
 *
 *   H = w |L|² / 2 + Σ (wᵢ − w) Lᵢ² / 2.
 *
 * Each term alone is a steady rotation. The first commutes with the rest and is applied once. The two other non-zero
 * terms alternate by Strang splitting. Angular momentum is kept exactly, energy does not drift, and a rod or a disc is
 * exact at any speed.
 */

const MAX_SLICES = 16;

export const RotationState = d.struct({ rotation: d.vec4f, spin: d.vec3f });
export type RotationState = d.Infer<typeof RotationState>;

/** Turns a body about one of its own axes, at the rate that its momentum along that axis gives. */
function rotateAboutAxis(rotation: d.v4f, momentum: d.v3f, rates: d.v3f): d.v4f {
  'use gpu';
  return compose(rotation, rotationBy(unrotate(rotation, momentum) * rates));
}

/** Advances a body with unequal principal moments by `time` seconds, with no torque. */
export function rotateFreely(start: RotationState, inverseInertia: d.v3f, time: number): RotationState {
  'use gpu';
  const inertia = d.vec3f(1) / inverseInertia;
  const rough = scaleAlongAxes(start.rotation, inertia, start.spin);
  // A quaternion's length is off by rounding. One step of iterative refinement inverts the last step's ω = I⁻¹ L, so
  // that the error cannot build up.
  const momentum =
    rough + scaleAlongAxes(start.rotation, inertia, start.spin - scaleAlongAxes(start.rotation, inverseInertia, rough));
  const middle = middleOf(inverseInertia);
  const excess = inverseInertia - d.vec3f(middle);
  const angle = std.sqrt(largest(excess)) * std.sqrt(-smallest(excess)) * std.length(momentum) * time;
  const slices = std.clamp(std.ceil(angle / MAX_SPLITTING_ANGLE), 1, MAX_SLICES);
  const most = std.select(d.vec3f(), excess, std.gt(excess, d.vec3f())) * (time / slices);
  const least = std.select(d.vec3f(), excess, std.lt(excess, d.vec3f())) * (time / slices / 2);
  let rotation = d.vec4f(start.rotation);
  for (let slice = d.f32(0); slice < slices; slice += 1) {
    rotation = rotateAboutAxis(
      rotateAboutAxis(rotateAboutAxis(rotation, momentum, least), momentum, most),
      momentum,
      least,
    );
  }
  rotation = std.normalize(compose(rotationBy(momentum * (middle * time)), rotation));
  return RotationState({ rotation, spin: scaleAlongAxes(rotation, inverseInertia, momentum) });
}

/**
 * Turns a body further than its spin would, and keeps its energy. Its angular momentum swings with it, but does not follow
 * the `twist` in that turn.
 */
export function turnedBy(start: RotationState, inverseInertia: d.v3f, turn: d.v3f, twist: d.v3f): RotationState {
  'use gpu';
  const twisted = RotationState(start);
  let rest = d.vec3f(turn);
  if (squared(twist) > MIN_TWIST * MIN_TWIST) {
    const moments = d.vec3f(largest(inverseInertia)) / inverseInertia;
    const momentum = scaleAlongAxes(start.rotation, moments, start.spin);
    twisted.rotation = compose(rotationBy(twist), start.rotation);
    const spin = scaleAlongAxes(twisted.rotation, d.vec3f(1) / moments, momentum);
    twisted.spin = spin * std.sqrt(std.dot(start.spin, momentum) / std.max(std.dot(spin, momentum), TINY));
    rest -= twist;
  }
  const swing = rotationBy(rest);
  return RotationState({ rotation: compose(swing, twisted.rotation), spin: rotate(swing, twisted.spin) });
}
