import { d, std } from 'typegpu';
import { hasFlag, marginFor } from '../../core/bodies/flags.ts';
import { Flag, NONE, Trait } from '../../core/constants.ts';
import { compose, rotate, rotationBy } from '../../core/math/quaternion.ts';
import { largest, largestAxis, largestOfFour, middleOf, smallest, squared } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { substepLengthOf } from '../../core/substeps.ts';
import {
  GYROSCOPE_ASYMMETRY,
  GYROSCOPE_SWING_SHARE,
  MAX_GYROSCOPE_SWING,
  MAX_TIP_SINE,
  MAX_TOP_PATCH,
  UPRIGHT_SINE_SQUARED,
} from '../../core/tolerances.ts';
import { armAt, endAfter, firstEndOf } from '../clusters/graph.ts';
import { leastSeparationOf, slipOf } from '../contacts/plane.ts';
import { Contacts } from '../contacts/state.ts';
import { relative, velocitiesOf } from '../contacts/velocities.ts';
import { RotationState } from './free-rotation.ts';

/*
 * Tops. A step holds lever arms and inertias fixed. For a body that spins fast about an axis of symmetry
 * that is exact in Résal's frame, which swings with the axis but does not twist about it. There, with axis a, twist rate s
 * and the rest w of the angular velocity, Euler's equations are
 *
 *   dw/dt = (I₃ / I₁) s a × w + τ / I₁.
 *
 * The solver works on w at the middle of each substep, by the implicit midpoint rule, which keeps the energy and gives
 * the exact rate of steady precession. With T = (h / 2) (I₃ / I₁) s a ×, that is (1 − T)⁻¹ of w at the substep's start,
 * and w at its end is (1 + T) of it.
 */

/** The principal axis whose moment is the odd one out, along the body's own axes. */
function ownAxisOf(slot: number): d.v3f {
  'use gpu';
  const inverseInertia = Core.$.bodies[slot].inverseInertia;
  return largestAxis(std.abs(inverseInertia - d.vec3f(middleOf(inverseInertia))));
}

/** Whether a contact's points lie far along a slender body. They do not turn with a top's axis, and would act off it. */
function isAlongLength(slot: number, index: number): boolean {
  'use gpu';
  if (Contacts.$.contacts[index].points === 1) return false;
  const body = Core.$.bodies[slot];
  const patch = Contacts.$.patches[index];
  const excess = largest(body.inverseInertia) - middleOf(body.inverseInertia);
  return (
    largestOfFour(patch.u * patch.u + patch.v * patch.v) * excess > MAX_TOP_PATCH * MAX_TOP_PATCH * body.inverseMass
  );
}

/**
 * Whether a body touches something, and does not roll on its rim. Rolling ties its spin to its velocity, which does not
 * turn with Résal's frame.
 */
function spinsInPlace(slot: number, axis: d.v3f, twist: number): boolean {
  'use gpu';
  const margin = marginFor(Core.$.bodies[slot].radius);
  let touches = false;
  for (let end = firstEndOf(slot); end !== NONE; end = endAfter(end)) {
    const index = end >>> 1;
    if (isAlongLength(slot, index)) return false;
    if (leastSeparationOf(index) > margin) continue;
    const rim = std.length(std.cross(axis, armAt(end)));
    const slip = std.length(slipOf(index, relative(index, velocitiesOf(index))));
    const rolls = Contacts.$.contacts[index].friction > 0 && 2 * slip < std.abs(twist) * rim;
    if (rolls && rim > MAX_TIP_SINE * std.length(armAt(end))) return false;
    touches = true;
  }
  return touches;
}

/** A top's axis and I₃ / I₁, or zero for any other body. */
export function gyroscopeOf(slot: number): d.v4f {
  'use gpu';
  const body = Core.$.bodies[slot];
  const middle = middleOf(body.inverseInertia);
  const excess = std.abs(body.inverseInertia - d.vec3f(middle));
  const isSymmetric =
    middleOf(excess) <= GYROSCOPE_ASYMMETRY * middle && largest(excess) > GYROSCOPE_ASYMMETRY * middle;
  if (!isSymmetric || smallest(body.inverseInertia) === 0) return d.vec4f();
  const spin = Core.$.motions[slot].spin;
  const axis = rotate(body.rotation, ownAxisOf(slot));
  const twist = std.dot(spin, axis);
  const most = std.min(GYROSCOPE_SWING_SHARE * std.abs(twist), MAX_GYROSCOPE_SWING / Core.$.params.timeStep);
  if (squared(spin - axis * twist) >= most * most) return d.vec4f();
  // Joints follow their bodies' turning themselves.
  const isHeld = hasFlag(body.flags, Flag.jointed) || hasFlag(body.traits, Trait.rotationLocks);
  if (isHeld || !spinsInPlace(slot, axis, twist)) return d.vec4f();
  return d.vec4f(axis, middle / std.dot(body.inverseInertia, ownAxisOf(slot)));
}

/**
 * Turns a top's axis, inertia and lever arms on by the swing of half a step, which makes the frame's lag second order. It
 * writes only its own ends of its contacts.
 */
export function leadGyroscope(slot: number, gyroscope: d.v4f): d.v4f {
  'use gpu';
  const motion = Core.$.motions[slot];
  let torque = d.vec3f();
  let strongest = d.vec2u();
  for (let end = firstEndOf(slot); end !== NONE; end = endAfter(end)) {
    // Only the most loaded contact counts, as a sum would depend on the list's order.
    const contact = Contacts.$.contacts[end >>> 1];
    const key = d.vec2u(std.bitcast(d.f32, d.u32)(std.abs(contact.impulse)), contact.pairHash);
    if (std.select(key.x < strongest.x, key.y < strongest.y, key.x === strongest.x)) continue;
    strongest = d.vec2u(key);
    torque = std.cross(armAt(end), contact.normal) * (contact.impulse * (2 * d.f32(end & 1) - 1));
  }
  const twist = std.dot(motion.spin, gyroscope.xyz);
  const nutation = gyroscope.w * twist * (Core.$.params.timeStep / 2);
  const kick =
    std.cross(gyroscope.xyz, torque) * (middleOf(Core.$.bodies[slot].inverseInertia) / substepLengthOf(slot));
  const swing = motion.spin - gyroscope.xyz * twist + kick * (nutation * (Core.$.params.timeStep / 2));
  const lead = rotationBy(swing * (Core.$.params.timeStep / 2 / (1 + nutation * nutation)));
  const before = gyroscope.xyz;
  const axis = rotate(lead, before);
  const inverseInertia = Core.$.bodies[slot].inverseInertia;
  const excess = std.dot(inverseInertia, ownAxisOf(slot)) - middleOf(inverseInertia);
  const diagonal = (axis * axis - before * before) * excess;
  const offDiagonal = (axis.yzx * axis.zxy - before.yzx * before.zxy) * excess;
  for (let end = firstEndOf(slot); end !== NONE; end = endAfter(end)) {
    const contact = Contacts.$.contacts[end >>> 1];
    // A round body's contact moves round it, so that the normal still gives no torque about the axis.
    const across = std.cross(contact.normal, axis);
    const turned = rotate(lead, armAt(end));
    const error = std.dot(turned, across) - std.dot(armAt(end), std.cross(contact.normal, before));
    const arm = turned - across * (error / (squared(across) + UPRIGHT_SINE_SQUARED));
    if ((end & 1) === 0) {
      contact.armA = d.vec3f(arm);
      contact.diagonalA += diagonal;
      contact.offDiagonalA += offDiagonal;
    } else {
      contact.armB = d.vec3f(arm);
      contact.diagonalB += diagonal;
      contact.offDiagonalB += offDiagonal;
    }
  }
  return d.vec4f(axis, gyroscope.w);
}

/** The vector whose cross product is T. */
export function halfNutationOf(slot: number, gyroscope: d.v4f, spin: d.v3f): d.v3f {
  'use gpu';
  return gyroscope.xyz * (gyroscope.w * std.dot(spin, gyroscope.xyz) * (substepLengthOf(slot) / 2));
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

/** A vector that turned with the axis, from one axis to a nearby one. */
export function carried(v: d.v3f, from: d.v3f, to: d.v3f): d.v3f {
  'use gpu';
  return rotate(std.normalize(d.vec4f(std.cross(from, to), 1 + std.dot(from, to))), v);
}

/** Leaves Résal's frame, after a step in which the body turned by `turn` in it. */
export function finishGyroscope(slot: number, spin: d.v3f, ledAxis: d.v3f, turn: d.v3f): RotationState {
  'use gpu';
  const rotation = Core.$.bodies[slot].rotation;
  const axis = rotate(rotation, ownAxisOf(slot));
  const twist = std.dot(turn, ledAxis);
  const swing = rotationBy(turn - ledAxis * twist);
  return RotationState({
    rotation: std.normalize(compose(swing, compose(rotationBy(axis * twist), rotation))),
    spin: rotate(swing, carried(spin, ledAxis, axis)),
  });
}
