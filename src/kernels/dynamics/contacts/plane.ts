import { d, std } from 'typegpu';
import { hasFlag } from '../../core/bodies/flags.ts';
import { SpatialVector } from '../../core/math/spatial.ts';
import { smallestOfFour, total } from '../../core/math/vector.ts';
import { Contacts } from './state.ts';
import { CONVEYED } from './velocities.ts';

/*
 * The Jacobian of a manifold in reduced coordinates. With normal n, tangent t, bitangent b and relative twist (V, ω) at
 * the centre, the normal velocity at a point (u, v) of the contact plane is linear:
 *
 *   vₙ = (1, u, v) · field,   field = (V·n, −ω·b, ω·t),   load = Σ λₖ (1, uₖ, vₖ).
 *
 * The load is the points' total impulse and its two moments. So points are solved in three numbers, not twelve. The
 * reduction is this project's own; friction at one centre with a twist row is as in BepuPhysics 2's convex manifolds.
 */

export function bitangentOf(index: number): d.v3f {
  'use gpu';
  return std.cross(Contacts.$.contacts[index].normal, Contacts.$.contacts[index].tangent);
}

/** The normal part of a relative motion, as its value and slopes. */
export function normalField(index: number, motion: SpatialVector): d.v3f {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  return d.vec3f(
    std.dot(motion.linear, contact.normal),
    -std.dot(motion.angular, bitangentOf(index)),
    std.dot(motion.angular, contact.tangent),
  );
}

export function atPoints(index: number, field: d.v3f): d.v4f {
  'use gpu';
  return d.vec4f(field.x) + Contacts.$.patches[index].u * field.y + Contacts.$.patches[index].v * field.z;
}

/** As `atPoints`, for a contact that may have only one point, and so no patch. */
export function valuesAt(index: number, field: d.v3f): d.v4f {
  'use gpu';
  let values = d.vec4f(field.x);
  if (Contacts.$.contacts[index].points > 1) values = atPoints(index, field);
  return values;
}

/** The normal impulse at each point. */
export function pointImpulsesOf(index: number): d.v4f {
  'use gpu';
  let impulses = d.vec4f(Contacts.$.contacts[index].impulse, 0, 0, 0);
  if (Contacts.$.contacts[index].points > 1) impulses = d.vec4f(Contacts.$.patches[index].impulses);
  return impulses;
}

/** Of a contact's nearest point, at the start of the step. */
export function leastSeparationOf(index: number): number {
  'use gpu';
  let separation = Contacts.$.contacts[index].separation;
  if (Contacts.$.contacts[index].points > 1) separation = smallestOfFour(Contacts.$.patches[index].separations);
  return separation;
}

/** The force and moments of impulses at the points. */
export function loadOf(index: number, impulses: d.v4f): d.v3f {
  'use gpu';
  return d.vec3f(
    total(impulses),
    std.dot(impulses, Contacts.$.patches[index].u),
    std.dot(impulses, Contacts.$.patches[index].v),
  );
}

/** A force along the normal and its two moments, in world space. */
export function normalImpulse(index: number, load: d.v3f): SpatialVector {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  return SpatialVector({
    linear: contact.normal * load.x,
    angular: contact.tangent * load.z - bitangentOf(index) * load.y,
  });
}

/** Friction along the two tangents and around the normal, in world space. */
export function frictionImpulseOf(index: number, frictionImpulse: d.v3f): SpatialVector {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  return SpatialVector({
    linear: contact.tangent * frictionImpulse.x + bitangentOf(index) * frictionImpulse.y,
    angular: contact.normal * (frictionImpulse.z * contact.twistRadius),
  });
}

/** Rolling resistance about the two tangents, in world space. */
export function rollingImpulseOf(index: number, rollingImpulse: d.v2f): SpatialVector {
  'use gpu';
  return SpatialVector({
    linear: d.vec3f(),
    angular: Contacts.$.contacts[index].tangent * rollingImpulse.x + bitangentOf(index) * rollingImpulse.y,
  });
}

export function alongTangents(index: number, v: d.v3f): d.v2f {
  'use gpu';
  return d.vec2f(std.dot(v, Contacts.$.contacts[index].tangent), std.dot(v, bitangentOf(index)));
}

/** How fast B's surface slides over A's, along the tangents. */
export function slipOf(index: number, motion: SpatialVector): d.v2f {
  'use gpu';
  let slip = alongTangents(index, motion.linear);
  if (hasFlag(Contacts.$.contacts[index].massFlags, CONVEYED)) slip += Contacts.$.patches[index].surfaceSlip;
  return slip;
}

/** The velocity that each component of the friction impulse resists: the slip, and the twist at `twistRadius`. */
export function frictionSlipOf(index: number, motion: SpatialVector): d.v3f {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  return d.vec3f(slipOf(index, motion), std.dot(motion.angular, contact.normal) * contact.twistRadius);
}

/** The impulse along the tangents that would stop a slip. */
export function impulseToStop(index: number, slip: d.v2f): d.v2f {
  'use gpu';
  const mass = Contacts.$.contacts[index].frictionMass;
  return std.neg(mass.xy * slip + slip.yx * mass.z);
}
