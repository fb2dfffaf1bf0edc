import { d, std } from 'typegpu';
import { velocityOf } from '../../core/bodies/displacement.ts';
import { lockedResponse } from '../../core/bodies/locks.ts';
import { plusScaled, SpatialVector } from '../../core/math/spatial.ts';
import { transform } from '../../core/math/symmetric.ts';
import { Core } from '../../core/state.ts';
import { substepLength } from '../../core/substeps.ts';
import type { Contact } from './schemas.ts';
import { Contacts } from './state.ts';

/*
 * A contact's Jacobian J, as in any sequential impulse solver. With lever arms r, and an impulse (P, L) on B at the
 * centre:
 *
 *   J v:        V = v_B + ω_B × r_B − v_A − ω_A × r_A,   ω = ω_B − ω_A
 *   M⁻¹ Jᵀ λ:   Δv_B = M_B⁻¹ P,   Δω_B = I_B⁻¹ (r_B × P + L),   and the opposite impulse on A.
 */

/** The velocities of a contact's two bodies, or changes to them. */
export const PairMotion = d.struct({ a: SpatialVector, b: SpatialVector });
export type PairMotion = d.Infer<typeof PairMotion>;

export function velocitiesOf(index: number): PairMotion {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  return PairMotion({ a: velocityOf(contact.a), b: velocityOf(contact.b) });
}

export function displacementsOf(index: number): PairMotion {
  'use gpu';
  const a = Core.$.motions[Contacts.$.contacts[index].a];
  const b = Core.$.motions[Contacts.$.contacts[index].b];
  return PairMotion({
    a: SpatialVector({ linear: a.shift, angular: a.turn }),
    b: SpatialVector({ linear: b.shift, angular: b.turn }),
  });
}

function setVelocity(slot: number, velocity: SpatialVector): void {
  'use gpu';
  Core.$.motions[slot].velocity = d.vec3f(velocity.linear);
  Core.$.motions[slot].spin = d.vec3f(velocity.angular);
}

/** Writes only dynamic bodies: any number of contacts may be reading a static one. */
export function setVelocities(index: number, motions: PairMotion): void {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  if (contact.inverseMassA > 0) setVelocity(contact.a, motions.a);
  if (contact.inverseMassB > 0) setVelocity(contact.b, motions.b);
}

function setDisplacement(slot: number, displacement: SpatialVector): void {
  'use gpu';
  Core.$.motions[slot].shift = d.vec3f(displacement.linear);
  Core.$.motions[slot].turn = d.vec3f(displacement.angular);
}

export function setDisplacements(index: number, motions: PairMotion): void {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  if (contact.inverseMassA > 0) setDisplacement(contact.a, motions.a);
  if (contact.inverseMassB > 0) setDisplacement(contact.b, motions.b);
}

export function changeOf(before: PairMotion, after: PairMotion): PairMotion {
  'use gpu';
  return PairMotion({ a: plusScaled(after.a, before.a, d.f32(-1)), b: plusScaled(after.b, before.b, d.f32(-1)) });
}

/** Of A and B as wholes, whatever parts of them the contact has. */
export function inverseMassesOf(index: number): d.v2f {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  return d.vec2f(contact.inverseMassA, contact.inverseMassB) * contact.shares;
}

/** Scales changes to the contact's split parts of its bodies into changes to the whole bodies. */
export function forWholeBodies(index: number, change: PairMotion): PairMotion {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  return PairMotion({
    a: plusScaled(SpatialVector(), change.a, contact.shares.x),
    b: plusScaled(SpatialVector(), change.b, contact.shares.y),
  });
}

/** B's motion relative to A's, at the contact's centre. */
export function relative(index: number, motions: PairMotion): SpatialVector {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const atA = motions.a.linear + std.cross(motions.a.angular, contact.armA);
  const atB = motions.b.linear + std.cross(motions.b.angular, contact.armB);
  return SpatialVector({ linear: atB - atA, angular: motions.b.angular - motions.a.angular });
}

/** The part of the relative velocity that no impulse can change: that of a kinematic body. */
export function drivenMotionOf(index: number): SpatialVector {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const velocities = velocitiesOf(index);
  const a = plusScaled(SpatialVector(), velocities.a, d.f32(contact.inverseMassA === 0));
  const b = plusScaled(SpatialVector(), velocities.b, d.f32(contact.inverseMassB === 0));
  return relative(index, PairMotion({ a, b }));
}

/** How fast a kinematic body moves into the other. */
export function pressingSpeedOf(index: number): number {
  'use gpu';
  return -std.dot(drivenMotionOf(index).linear, Contacts.$.contacts[index].normal);
}

/** Bits of `Contact.massFlags`. */
export const LOCKS = 63;
/** The direct solver has found its load in this pass, in a stack that the sweeps alone would let buckle. */
export const BALANCED = 64;
export const CONVEYED = 128;
/** Set only between `prepareContacts` and `prepareSurfaces`. */
export const HAS_SURFACE = 256;
/** Each of its dynamic bodies has `Flag.crowded`. */
export const CROWDED = 512;
/** The first of four, one for each point. See `clusters/occlusion.ts`. */
export const OCCLUDED = 1024;
/** The bits from this one up count its island's extra substeps. */
export const EXTRA_SUBSTEPS_SHIFT = 14;

export function extraSubstepsAt(index: number): number {
  'use gpu';
  return Contacts.$.contacts[index].massFlags >>> EXTRA_SUBSTEPS_SHIFT;
}

export function substepLengthAt(index: number): number {
  'use gpu';
  return substepLength(extraSubstepsAt(index));
}

const LinearResponses = d.struct({ a: d.vec3f, b: d.vec3f });

/** The velocity that an impulse would give each of a contact's bodies. */
export function linearResponses(contact: Contact, impulse: d.v3f): d.Infer<typeof LinearResponses> {
  'use gpu';
  const responses = LinearResponses({ a: impulse * contact.inverseMassA, b: impulse * contact.inverseMassB });
  if ((contact.massFlags & LOCKS) !== 0) {
    responses.a = lockedResponse(responses.a, contact.massFlags);
    responses.b = lockedResponse(responses.b, contact.massFlags >>> 3);
  }
  return responses;
}

/** The velocities after an impulse at the contact's centre acts on B, and its opposite on A. */
export function afterImpulse(index: number, motions: PairMotion, impulse: SpatialVector): PairMotion {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const momentA = std.cross(contact.armA, impulse.linear) + impulse.angular;
  const momentB = std.cross(contact.armB, impulse.linear) + impulse.angular;
  const responses = linearResponses(contact, impulse.linear);
  return PairMotion({
    a: SpatialVector({
      linear: motions.a.linear - responses.a,
      angular: motions.a.angular - transform(contact.diagonalA, contact.offDiagonalA, momentA),
    }),
    b: SpatialVector({
      linear: motions.b.linear + responses.b,
      angular: motions.b.angular + transform(contact.diagonalB, contact.offDiagonalB, momentB),
    }),
  });
}

/** The changes of velocity that an impulse at the contact's centre gives its bodies, at their true masses. */
export function responseTo(index: number, impulse: SpatialVector): PairMotion {
  'use gpu';
  return forWholeBodies(index, afterImpulse(index, PairMotion(), impulse));
}
