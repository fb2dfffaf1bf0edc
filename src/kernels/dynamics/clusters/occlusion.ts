/*
 * A fast body has speculative contacts with all that lies along its path, even behind a wall. A sweep may solve such a
 * contact before the wall's, and that impulse is never taken back: a bullet would kick a crate that it did not reach. So a
 * point that an immovable body keeps out of reach is given a separation that the step cannot close.
 */
import { d, std } from 'typegpu';
import { offsetBetween } from '../../core/bodies/locations.ts';
import { velocityAt } from '../../core/bodies/points.ts';
import { FAR, NONE } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { Core } from '../../core/state.ts';
import { MAX_OVERRUN, MIN_OCCLUDED_TRAVEL } from '../../core/tolerances.ts';
import { bitangentOf, leastSeparationOf } from '../contacts/plane.ts';
import { Contacts } from '../contacts/state.ts';
import { armAt, bodyOpposite, endAfter, firstEndOf, outwardAt } from './graph.ts';
import { Clusters } from './state.ts';

/** Of its fastest point, at most. */
function speedOf(slot: number): number {
  'use gpu';
  const motion = Core.$.motions[slot];
  return std.length(motion.velocity) + std.length(motion.spin) * Core.$.bodies[slot].radius;
}

function isAtWall(slot: number): boolean {
  'use gpu';
  for (let end = firstEndOf(slot); end !== NONE; end = endAfter(end)) if (bodyOpposite(end) === NONE) return true;
  return false;
}

/** The velocity of the other body at a contact's end, dynamic or not. */
function velocityOpposite(end: number): d.v3f {
  'use gpu';
  const contact = Contacts.$.contacts[end >>> 1];
  return velocityAt(std.select(contact.b, contact.a, (end & 1) !== 0), armAt(end ^ 1));
}

/** A contact's kth point, from the centre of the body at an end, with its separation in w. */
function pointAt(end: number, k: number): d.v4f {
  'use gpu';
  const contact = Contacts.$.contacts[end >>> 1];
  if (contact.points === 1) return d.vec4f(armAt(end), contact.separation);
  const patch = Contacts.$.patches[end >>> 1];
  const across = contact.tangent * patch.u[k] + bitangentOf(end >>> 1) * patch.v[k];
  const back = outwardAt(end) * (patch.separations[k] - leastSeparationOf(end >>> 1));
  return d.vec4f(armAt(end) + across - back, patch.separations[k]);
}

/** Whether what a point would meet stays further behind a wall's plane than it can get by pivoting on the wall. */
function isOccluded(slot: number, end: number, point: d.v4f): boolean {
  'use gpu';
  // The other body's arm is of the time of impact, if there is one, and otherwise ends short of its surface.
  const near = offsetBetween(slot, bodyOpposite(end)) + armAt(end ^ 1) - armAt(end);
  const path = near + outwardAt(end) * (point.w - std.dot(near, outwardAt(end)));
  for (let wall = firstEndOf(slot); wall !== NONE; wall = endAfter(wall)) {
    if (bodyOpposite(wall) !== NONE) continue;
    const drift = std.dot(velocityOpposite(end) - velocityOpposite(wall), outwardAt(wall)) * Core.$.params.timeStep;
    for (let k = d.u32(0); k < Contacts.$.contacts[wall >>> 1].points; k++) {
      const pivot = pointAt(wall, k);
      const depth = std.dot(point.xyz + path - pivot.xyz, outwardAt(wall)) - pivot.w + std.min(drift, 0);
      if (depth > std.distance(point.xyz, pivot.xyz) + MAX_OVERRUN) return true;
    }
  }
  return false;
}

/** One body. Of the contacts between dynamic bodies, it reads and writes only those of which it is the faster. */
export const findOccluded = kernel((slot) => {
  'use gpu';
  if (std.atomicLoad(Clusters.$.vertices[slot].degree) < 2) return;
  const speed = speedOf(slot);
  if (speed * Core.$.params.substep < MIN_OCCLUDED_TRAVEL || !isAtWall(slot)) return;
  for (let end = firstEndOf(slot); end !== NONE; end = endAfter(end)) {
    const other = bodyOpposite(end);
    if (other === NONE || speedOf(other) >= speed) continue;
    const contact = Contacts.$.contacts[end >>> 1];
    const added = d.vec4f();
    for (let k = d.u32(0); k < contact.points; k++) {
      const point = pointAt(end, k);
      if (point.w > MAX_OVERRUN && point.w < FAR / 2 && isOccluded(slot, end, point))
        added[k] = 4 * speed * Core.$.params.timeStep;
    }
    if (contact.points === 1) contact.separation += added.x;
    else Contacts.$.patches[end >>> 1].separations += added;
  }
});
