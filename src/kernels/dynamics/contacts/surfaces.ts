/** Conveyors and static friction. Only worlds that have either run this, after `prepareContacts`. */
import { d, std } from 'typegpu';
import { hasFlag } from '../../core/bodies/flags.ts';
import { kernel } from '../../core/kernel.ts';
import { rotate } from '../../core/math/quaternion.ts';
import { Core } from '../../core/state.ts';
import { CONVEYOR_ROUNDING, STICKING_SPEED } from '../../core/tolerances.ts';
import { combine } from './combine.ts';
import { alongTangents, slipOf } from './plane.ts';
import { Contacts } from './state.ts';
import { CONVEYED, HAS_SURFACE, relative, velocitiesOf } from './velocities.ts';

/** In the world's frame. */
export function surfaceVelocityOf(slot: number): d.v3f {
  'use gpu';
  return rotate(Core.$.bodies[slot].rotation, Core.$.materials[slot].surfaceVelocity);
}

/**
 * Whether a contact is at rest at some time in this step: now, or because external forces and friction will stop it. A
 * crate that slides up a slope is at rest only for an instant, and must stick then.
 */
function sticks(index: number): boolean {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const motion = relative(index, velocitiesOf(index));
  const slip = slipOf(index, motion);
  const speed = std.length(d.vec3f(slip, std.dot(motion.angular, contact.normal) * contact.twistRadius));
  const change =
    (Core.$.substepStates[contact.b].externalDelta.linear - Core.$.substepStates[contact.a].externalDelta.linear) *
    (Core.$.params.timeStep / Core.$.params.substep);
  const opposed = -std.dot(alongTangents(index, change), slip);
  const braked = std.min(contact.friction, 1) * std.max(-std.dot(change, contact.normal), 0);
  return speed < STICKING_SPEED || (opposed > STICKING_SPEED * STICKING_SPEED && speed * (speed - braked) < opposed);
}

/** One contact: writes only its own records. */
export const prepareSurfaces = kernel((index) => {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  if (!hasFlag(contact.massFlags, HAS_SURFACE)) return;
  contact.massFlags ^= HAS_SURFACE;
  const partA = Contacts.$.patches[index].partA;
  const frictions = d.vec2f(Core.$.materials[partA].staticFriction, Core.$.materials[contact.frame].staticFriction);
  const staticFriction = combine(partA, contact.frame, frictions).x;
  const velocity = surfaceVelocityOf(contact.frame) - surfaceVelocityOf(partA);
  const slip = alongTangents(index, velocity);
  if (staticFriction > 0 && std.length(slip) > CONVEYOR_ROUNDING * std.length(velocity)) {
    Contacts.$.patches[index].surfaceSlip = d.vec2f(slip);
    contact.massFlags |= CONVEYED;
  }
  if (sticks(index)) contact.friction = staticFriction;
});
