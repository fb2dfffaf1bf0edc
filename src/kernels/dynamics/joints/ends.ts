/** A joint's two bodies in a substep: how they move, and how they respond to its impulses. */
import { d, std } from 'typegpu';
import { displacementOf } from '../../core/bodies/displacement.ts';
import { compose, rotate, rotationBy } from '../../core/math/quaternion.ts';
import { plusScaled, SpatialVector } from '../../core/math/spatial.ts';
import { transform } from '../../core/math/symmetric.ts';
import { roughLength, squared } from '../../core/math/vector.ts';
import type { Frame } from '../../core/schemas.ts';
import { Core } from '../../core/state.ts';
import { PINNED_WEIGHT, MAX_FORESEEN_TURN } from '../../core/tolerances.ts';
import { Articulation } from './constants.ts';
import { Joints } from './state.ts';

/**
 * The arcs that a body's points follow in a substep h, at a spin ω with θ = |ω| h. `chord` is sin θ / θ, `bend` is
 * h (1 − cos θ) / θ², and `lead` is what free rotation adds to ω in half a substep. `trust` fades those out at spins that
 * they cannot follow, so that such a spin loses energy.
 */
export const Arc = d.struct({ lead: d.vec3f, chord: d.f32, bend: d.f32, trust: d.f32 });
export type Arc = d.Infer<typeof Arc>;

export function arcOf(spin: d.v3f, lead: d.v3f, substep: number): Arc {
  'use gpu';
  const angleSquared = squared(spin * substep);
  const trust = std.saturate(2 - angleSquared * (1 / (MAX_FORESEEN_TURN * MAX_FORESEEN_TURN)));
  return Arc({
    lead,
    chord: 1 - angleSquared * trust * (1 / 6),
    bend: substep * (0.5 - angleSquared * (1 / 24)),
    trust,
  });
}

/** A joint's frame on one body. */
export const End = d.struct({
  arm: d.vec3f,
  rotation: d.vec4f,
  /** The translation of the body's centre in this step, and the position corrections' rotation that `rotation` lacks. */
  shift: d.vec3f,
  extraTurn: d.vec3f,
  /** As in `JointedBody`. */
  velocity: d.vec3f,
  spin: d.vec3f,
  arc: Arc,
});
export type End = d.Infer<typeof End>;

/** At the start of this substep, or if `isFinal`, where the step will leave it. */
export function endOf(slot: number, record: number, frame: Frame, isFinal: boolean): End {
  'use gpu';
  const body = Joints.$.jointedBodies[record];
  const motion = Core.$.motions[slot];
  const moves = d.f32(record !== 0);
  let turned = d.vec4f(body.turned);
  let shift = d.vec3f(motion.shift);
  let extraTurn = motion.turn - body.turnSeen;
  if (isFinal) {
    turned = rotationBy((motion.turn + motion.spin * Core.$.params.substep) * moves);
    shift = displacementOf(slot);
    extraTurn = d.vec3f();
  }
  return End({
    arm: rotate(turned, frame.position),
    rotation: compose(turned, frame.rotation),
    shift: shift * moves,
    extraTurn: extraTurn * moves,
    velocity: body.velocity,
    spin: body.spin,
    arc: Arc({ lead: body.lead, chord: body.chord, bend: body.bend, trust: body.trust }),
  });
}

/** The chord that a point of a body follows in a substep, over the substep: its part along the tangent, and the rest. */
export function chordOf(end: End, arm: d.v3f): d.v3f {
  'use gpu';
  return end.velocity + std.cross(end.spin, arm) * end.arc.chord;
}

export function curveOf(end: End, arm: d.v3f): d.v3f {
  'use gpu';
  const inward = std.cross(end.spin, std.cross(end.spin, arm));
  return (std.cross(end.arc.lead, arm) + inward * end.arc.bend) * end.arc.trust;
}

export function velocityOfEnd(slot: number, record: number): SpatialVector {
  'use gpu';
  const motion = Core.$.motions[slot];
  const moves = d.f32(record !== 0);
  return SpatialVector({ linear: motion.velocity * moves, angular: motion.spin * moves });
}

export function displacementOfEnd(slot: number, record: number): SpatialVector {
  'use gpu';
  const motion = Core.$.motions[slot];
  return scaled(SpatialVector({ linear: motion.shift, angular: motion.turn }), d.f32(record !== 0));
}

/** A body's twist at a point. */
export function twistAt(motion: SpatialVector, arm: d.v3f): SpatialVector {
  'use gpu';
  return SpatialVector({ linear: motion.linear + std.cross(motion.angular, arm), angular: motion.angular });
}

/** A wrench at a point, about the body's centre. */
export function wrenchFrom(impulse: SpatialVector, arm: d.v3f): SpatialVector {
  'use gpu';
  return SpatialVector({ linear: impulse.linear, angular: impulse.angular + std.cross(arm, impulse.linear) });
}

/**
 * The factor on a body's inverse inertia that raises its inertia to what is stable. Tension acts on the lever arms as a
 * torsion spring, which would otherwise make a small body oscillate unstably. Nearest to Andrews, Teichmann and Kry,
 * "Geometric Stiffness for Real-time Constrained Multibody Dynamics", 2017, who add damping instead.
 */
export function inertiaScaleFor(stableInertia: number, inverseInertia: number): number {
  'use gpu';
  return 1 / std.max(stableInertia * inverseInertia, 1);
}

/** The least inertia that is stable under a joint's tension: the geometric stiffness |r| |λ| / h, times h². */
export function stableInertiaOf(impulse: d.v3f, armLength: number, substep: number): number {
  'use gpu';
  return armLength * roughLength(impulse) * substep;
}

/** M⁻¹ times an impulse about a body's centre. */
export function responseOf(record: number, impulse: SpatialVector): SpatialVector {
  'use gpu';
  const free = Joints.$.jointedBodies[record].articulated[Articulation.free].inverseInertia;
  return SpatialVector({
    linear: impulse.linear * free.linear.diagonal,
    angular: transform(free.angular.diagonal, free.angular.offDiagonal, impulse.angular),
  });
}

/** The spin of one of a joint's bodies against the other, for an angular impulse between them, at their true inertias. */
export function turnUnder(index: number, torque: d.v3f): d.v3f {
  'use gpu';
  const records = Joints.$.links[index].records;
  const impulse = SpatialVector({ linear: d.vec3f(), angular: torque });
  return (
    responseOf(records.x, impulse).angular / Joints.$.jointedBodies[records.x].inertiaScale +
    responseOf(records.y, impulse).angular / Joints.$.jointedBodies[records.y].inertiaScale
  );
}

/** Any number of joints may be reading a body that they cannot move, so it is not written. */
export function isMovable(record: number): boolean {
  'use gpu';
  return Joints.$.jointedBodies[record].inverseMass > 0;
}

/** Makes a body that a contact or continuous collision holds back much heavier, so that closing its joints moves the others. */
export function pin(record: number): void {
  'use gpu';
  const body = Joints.$.jointedBodies[record];
  if (body.isPinned !== 0) return;
  body.isPinned = 1;
  body.inverseMass *= 1 / PINNED_WEIGHT;
  const free = body.articulated[Articulation.free].inverseInertia;
  free.linear.diagonal *= 1 / PINNED_WEIGHT;
  free.angular.diagonal *= 1 / PINNED_WEIGHT;
  free.angular.offDiagonal *= 1 / PINNED_WEIGHT;
}

export function addVelocity(slot: number, change: SpatialVector): void {
  'use gpu';
  Core.$.motions[slot].velocity += change.linear;
  Core.$.motions[slot].spin += change.angular;
}

export function addDisplacement(slot: number, displacement: SpatialVector): void {
  'use gpu';
  Core.$.motions[slot].shift += displacement.linear;
  Core.$.motions[slot].turn += displacement.angular;
}

export function minus(x: SpatialVector, y: SpatialVector): SpatialVector {
  'use gpu';
  return SpatialVector({ linear: x.linear - y.linear, angular: x.angular - y.angular });
}

export function scaled(x: SpatialVector, factor: number): SpatialVector {
  'use gpu';
  return SpatialVector({ linear: x.linear * factor, angular: x.angular * factor });
}

export function plus(x: SpatialVector, y: SpatialVector): SpatialVector {
  'use gpu';
  return plusScaled(x, y, d.f32(1));
}
