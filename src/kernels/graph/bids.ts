import { SLOT_BITS } from '../constants.ts';

const SLOT_MASK = 2 ** SLOT_BITS - 1;

/**
 * Contacts that want a body bid for it, and one that has the highest bid at both of its bodies has them to itself.
 * The low bits shuffle `a ^ b` one to one, so bids for a body never tie, and do not depend on where pairs are stored.
 */
export function bidOf(a: number, b: number, priority: number, round: number): number {
  'use gpu';
  let mixed = (((a ^ b) + round * 0x3779b1) * 0x2c1b3d) & SLOT_MASK;
  mixed = ((mixed ^ (mixed >>> 11)) * 0x1ebca7) & SLOT_MASK;
  return (priority << SLOT_BITS) | (mixed ^ (mixed >>> 9));
}
