import { d, std } from 'typegpu';
import { buffers } from '../buffers.ts';
import { TINY } from '../math/vector.ts';

/*
 * Contacts in the overflow are solved all at once, each on its own share of a body's mass. Shares follow the mass
 * that a contact moves, so a tray's one contact with the floor counts for more than a hundred balls lying on it.
 */

const FULL_CLAIM = 1024;

/** A whole number, so that claims add up the same in any order. */
function claimOn(slot: number, other: number): number {
  'use gpu';
  const own = buffers.$.bodies[slot].inverseMass;
  return std.ceil(FULL_CLAIM * (own / std.max(own + buffers.$.bodies[other].inverseMass, TINY)));
}

export function claimShare(slot: number, other: number): void {
  'use gpu';
  const claim = d.u32(claimOn(slot, other));
  if (claim > 0) std.atomicAdd(buffers.$.nodes[slot].claims, claim);
}

/** A body's mass over the share of it that its contact with `other` has. */
export function splitOf(slot: number, other: number): number {
  'use gpu';
  return d.f32(std.atomicLoad(buffers.$.nodes[slot].claims)) / std.max(claimOn(slot, other), 1);
}
