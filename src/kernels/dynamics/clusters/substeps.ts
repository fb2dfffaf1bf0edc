/*
 * Extra substeps, for the islands that ask. Bodies that act on each other must take the same number, so in a pass that has
 * any, the survey's islands are first joined by what it left out: the contacts of large islands, kinematic bodies that move,
 * joints and wheels. Every kernel here writes other bodies' vertices only by atomics.
 */
import { d, std } from 'typegpu';
import { isAwakeBody, isDynamic } from '../../core/bodies/filter.ts';
import { hasFlag } from '../../core/bodies/flags.ts';
import { ALL_FLAGS, ASKED_SHIFT, MAX_SUBSTEPS, NONE, SUBSTEPS } from '../../core/constants.ts';
import { counter, maxCounter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { Core } from '../../core/state.ts';
import { Contacts } from '../contacts/state.ts';
import { CROWDED } from '../contacts/velocities.ts';
import { bodyOpposite, endAfter, firstEndOf, rootOf, unite } from './graph.ts';
import { Clusters } from './state.ts';
import { stackOn, stiffnessForWeight } from './stiffness.ts';

/** For the contacts of a body in a large island. */
export function stiffnessAt(slot: number): number {
  'use gpu';
  let stiffness = d.f32(1);
  for (let end = firstEndOf(slot); end !== NONE; end = endAfter(end)) {
    if (bodyOpposite(end) === NONE) stiffness = std.max(stiffness, stackOn(slot, end).stiffness);
    else stiffness = std.max(stiffness, stiffnessForWeight(slot, end));
  }
  return stiffness;
}

/** For a body's island, in its own flags. Stiffness grows with the square of the number of substeps. */
export function askForSubsteps(slot: number, stiffness: number): void {
  'use gpu';
  const multiple = d.u32(std.min(std.ceil(std.sqrt(stiffness)), MAX_SUBSTEPS / SUBSTEPS)) - 1;
  const flags = Core.$.bodies[slot].flags;
  Core.$.bodies[slot].flags = std.max(flags, (flags & ALL_FLAGS) | (multiple << ASKED_SHIFT));
  maxCounter(Core.counters.extraSubsteps, multiple * SUBSTEPS);
  maxCounter(Core.counters.contactSubsteps, multiple * SUBSTEPS);
}

function askedAt(slot: number): number {
  'use gpu';
  return std.atomicLoad(Clusters.$.vertices[slot].extraSubsteps);
}

export function raiseSubsteps(slot: number, extraSubsteps: number): void {
  'use gpu';
  if (askedAt(slot) < extraSubsteps) std.atomicMax(Clusters.$.vertices[slot].extraSubsteps, extraSubsteps);
}

/** Whether the substeps can change its displacement. */
export function isMobile(slot: number): boolean {
  'use gpu';
  const motion = Core.$.motions[slot];
  return (
    isAwakeBody(slot) && (isDynamic(slot) || !std.allEq(std.abs(motion.velocity) + std.abs(motion.spin), d.vec3f()))
  );
}

export function shareSubsteps(a: number, b: number): void {
  'use gpu';
  if (isMobile(a) && isMobile(b)) unite(a, b);
}

/** One contact. */
export const joinByContacts = kernel((index) => {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  if (std.min(contact.inverseMassA, contact.inverseMassB) === 0) shareSubsteps(contact.a, contact.b);
  else if (hasFlag(contact.massFlags, CROWDED)) unite(contact.a, contact.b);
});

/** One body, once the islands are joined. */
export const gatherSubsteps = kernel((slot) => {
  'use gpu';
  if (!isAwakeBody(slot)) return;
  const asked = std.max(askedAt(slot), (Core.$.bodies[slot].flags >>> ASKED_SHIFT) * SUBSTEPS);
  if (asked > 0) raiseSubsteps(rootOf(slot), asked);
});

/** One body: takes its island's. One that was disabled may still ask for more than the pass has. */
export const assignSubsteps = kernel((slot) => {
  'use gpu';
  if (!isMobile(slot)) return;
  Core.$.substepStates[slot].extraSubsteps = std.min(askedAt(rootOf(slot)), counter(Core.counters.extraSubsteps));
});
