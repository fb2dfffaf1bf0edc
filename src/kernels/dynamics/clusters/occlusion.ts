/*
 * A fast body has speculative contacts with all that lies along its path, even behind a wall. A sweep may solve such a
 * contact before the wall's, and that impulse is never taken back: a bullet would kick a crate that it did not reach. So a
 * point that an immovable or much heavier body keeps out of reach is given a separation that the step cannot close.
 */
import { tgpu, d, std } from 'typegpu';
import { hasFlag } from '../../core/bodies/flags.ts';
import { offsetBetween } from '../../core/bodies/locations.ts';
import { inverseMassAt } from '../../core/bodies/points.ts';
import { FAR, NONE } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { Core } from '../../core/state.ts';
import { MASS_CONTRAST, MAX_OVERRUN, MIN_OCCLUDED_TRAVEL } from '../../core/tolerances.ts';
import { bitangentOf, leastSeparationOf } from '../contacts/plane.ts';
import { Contacts } from '../contacts/state.ts';
import { OCCLUDED } from '../contacts/velocities.ts';
import { armAt, bodyOpposite, endAfter, firstEndOf, outwardAt, slotOpposite, velocityOpposite } from './graph.ts';
import { Clusters } from './state.ts';

/** Of its fastest point, at most. */
function speedOf(slot: number): number {
  'use gpu';
  const motion = Core.$.motions[slot];
  return std.length(motion.velocity) + std.length(motion.spin) * Core.$.bodies[slot].radius;
}

/** Whether the other body is immovable, or much heavier and slower. */
function isWall(slot: number, end: number): boolean {
  'use gpu';
  const other = slotOpposite(end);
  if (MASS_CONTRAST * Core.$.bodies[other].inverseMass >= Core.$.bodies[slot].inverseMass) return false;
  return bodyOpposite(end) === NONE || speedOf(other) < speedOf(slot);
}

function isAtWall(slot: number): boolean {
  'use gpu';
  for (let end = firstEndOf(slot); end !== NONE; end = endAfter(end)) if (isWall(slot, end)) return true;
  return false;
}

/** The most speed that a body's blow can give a wall's point. */
function recoilOf(slot: number, wall: number): number {
  'use gpu';
  const response = inverseMassAt(slotOpposite(wall), armAt(wall ^ 1), outwardAt(wall));
  return 2 * speedOf(slot) * (response / Core.$.bodies[slot].inverseMass);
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
    if (wall === end || !isWall(slot, wall)) continue;
    const parting = std.dot(velocityOpposite(end) - velocityOpposite(wall), outwardAt(wall)) - recoilOf(slot, wall);
    for (let k = d.u32(0); k < Contacts.$.contacts[wall >>> 1].points; k++) {
      const pivot = pointAt(wall, k);
      const depth =
        std.dot(point.xyz + path - pivot.xyz, outwardAt(wall)) - pivot.w + std.min(parting, 0) * Core.$.params.timeStep;
      if (depth > std.distance(point.xyz, pivot.xyz) + MAX_OVERRUN) return true;
    }
  }
  return false;
}

function isSlower(end: number, speed: number): boolean {
  'use gpu';
  return bodyOpposite(end) !== NONE && speedOf(slotOpposite(end)) < speed;
}

/** One body. Of the contacts between dynamic bodies, it uses the points of only those of which it is the faster. */
export const findOccluded = kernel((slot) => {
  'use gpu';
  if (std.atomicLoad(Clusters.$.vertices[slot].degree) < 2) return;
  const speed = speedOf(slot);
  if (speed * Core.$.params.substep < MIN_OCCLUDED_TRAVEL || !isAtWall(slot)) return;
  // A wall may be occluded too, so no separation changes until all have been tested.
  for (let end = firstEndOf(slot); end !== NONE; end = endAfter(end)) {
    if (!isSlower(end, speed)) continue;
    const contact = Contacts.$.contacts[end >>> 1];
    for (let k = d.u32(0); k < contact.points; k++) {
      const point = pointAt(end, k);
      if (point.w > MAX_OVERRUN && point.w < FAR / 2 && isOccluded(slot, end, point))
        contact.massFlags |= d.u32(OCCLUDED) << k;
    }
  }
  for (let end = firstEndOf(slot); end !== NONE; end = endAfter(end)) {
    if (!isSlower(end, speed)) continue;
    const contact = Contacts.$.contacts[end >>> 1];
    const added = d.vec4f();
    for (const k of tgpu.unroll(std.range(4)))
      added[k] = d.f32(hasFlag(contact.massFlags, OCCLUDED << k)) * (4 * speed * Core.$.params.timeStep);
    if (contact.points === 1) contact.separation += added.x;
    else Contacts.$.patches[end >>> 1].separations += added;
  }
});
