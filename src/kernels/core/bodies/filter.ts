import { Flag, Trait } from '../constants.ts';
import { Core } from '../state.ts';
import { hasFlag } from './flags.ts';

export function isAwake(slot: number): boolean {
  'use gpu';
  return hasFlag(Core.$.bodies[slot].flags, Flag.awake);
}

/** Parts are awake with their bodies, but only follow them. */
export function isAwakeBody(slot: number): boolean {
  'use gpu';
  return (Core.$.bodies[slot].flags & (Flag.awake | Flag.part)) === Flag.awake;
}

export function isDynamic(slot: number): boolean {
  'use gpu';
  return hasFlag(Core.$.bodies[slot].flags, Flag.dynamic);
}

export function isSensor(slot: number): boolean {
  'use gpu';
  return hasFlag(Core.$.bodies[slot].traits, Trait.sensor);
}

/** Collision filter for two bodies or parts, sensors included. The walls of the bounds ignore masks, and trigger no sensors. */
export function mayCollide(first: number, second: number): boolean {
  'use gpu';
  const a = Core.$.bodies[first];
  const b = Core.$.bodies[second];
  const senses = hasFlag(a.traits | b.traits, Trait.sensor);
  const canInteract = hasFlag(a.flags | b.flags, Flag.dynamic) || senses;
  if (hasFlag(a.flags | b.flags, Flag.wall)) return canInteract && !senses;
  return a.owner !== b.owner && canInteract && (a.group & b.mask) !== 0 && (b.group & a.mask) !== 0;
}
