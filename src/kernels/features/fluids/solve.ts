/** Drag, and the change of buoyancy as a body moves in a pass. Both are implicit, so that a very light body is stable. */
import { d, std } from 'typegpu';
import { isAwakeBody } from '../../core/bodies/filter.ts';
import { hasFlag } from '../../core/bodies/flags.ts';
import { inverseInertiaOf } from '../../core/bodies/impulses.ts';
import { freeAxes } from '../../core/bodies/locks.ts';
import { Flag } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { SpatialVector } from '../../core/math/spatial.ts';
import { transform, type Symmetric } from '../../core/math/symmetric.ts';
import { Core } from '../../core/state.ts';
import { bodySkipsSubstep, substepLengthOf } from '../../core/substeps.ts';
import type { Moments } from './moments.ts';
import { Fluids } from './state.ts';

/** The seconds by which the stiffness looks ahead: those of the waves, or as many as a stiff body needs. */
function leadOf(slot: number, step: number): number {
  'use gpu';
  const floating = Fluids.$.floating[slot];
  return std.max(
    floating.waves,
    step * std.min(floating.stiffness.weight * Core.$.bodies[slot].inverseMass * step * step * 8, 1),
  );
}

function loadOn(slot: number, lead: number): SpatialVector {
  'use gpu';
  const floating = Fluids.$.floating[slot];
  const motion = Core.$.motions[slot];
  const plane = floating.stiffness;
  const drag = floating.drag;
  const velocity = motion.velocity - floating.flow;
  // A point at r rises by `heave + r · tilt`.
  const heave = std.dot(motion.shift + velocity * lead, floating.up);
  const tilt = std.cross(floating.up, motion.turn + motion.spin * lead);
  const lift = plane.weight * heave + std.dot(plane.first, tilt);
  const lever = plane.first * heave + transform(plane.diagonal, plane.offDiagonal, tilt);
  const swirl =
    motion.spin * std.dot(drag.diagonal, d.vec3f(1)) - transform(drag.diagonal, drag.offDiagonal, motion.spin);
  return SpatialVector({
    linear: std.neg(floating.up * lift + velocity * drag.weight + std.cross(motion.spin, drag.first)),
    angular: std.neg(std.cross(lever, floating.up) + std.cross(drag.first, velocity) + swirl),
  });
}

/** A bound on how fast such moments damp a spin: the trace of I⁻¹ times their own inertia. */
function turningRateOf(moments: Moments, inverse: Symmetric): number {
  'use gpu';
  const own = moments.diagonal.yzx + moments.diagonal.zxy;
  return std.max(std.dot(inverse.diagonal, own) - 2 * std.dot(inverse.offDiagonal, moments.offDiagonal), 0);
}

/** One body, in each substep, which writes only its own records. Its impulse is warm-started as contacts' are. */
export const solveFloating = kernel((slot) => {
  'use gpu';
  const body = Core.$.bodies[slot];
  if (!hasFlag(body.flags, Flag.afloat) || !isAwakeBody(slot) || bodySkipsSubstep(slot)) return;
  const floating = Fluids.$.floating[slot];
  const motion = Core.$.motions[slot];
  const step = substepLengthOf(slot);
  const lead = leadOf(slot, step);
  const rate = (floating.drag.weight + floating.stiffness.weight * lead) * body.inverseMass;
  const linear = (loadOn(slot, lead).linear * step - floating.impulse.linear) / (1 + rate * step);
  floating.impulse.linear += linear;
  motion.velocity += linear * freeAxes(body.traits) * body.inverseMass;
  const inverse = inverseInertiaOf(slot, d.f32(1));
  const turningRate = turningRateOf(floating.drag, inverse) + turningRateOf(floating.stiffness, inverse) * lead;
  const angular = (loadOn(slot, lead).angular * step - floating.impulse.angular) / (1 + turningRate * step);
  floating.impulse.angular += angular;
  motion.spin += transform(inverse.diagonal, inverse.offDiagonal, angular);
});
