import { d, std } from 'typegpu';
import { PLACE_SHIFT } from '../../collide/pairs/constants.ts';
import { Pairs } from '../../collide/pairs/state.ts';
import { scramble } from '../../core/math/random.ts';
import { Core } from '../../core/state.ts';

/*
 * Picks contacts that share no dynamic body: one round of a randomised independent set (Luby, "A Simple Parallel
 * Algorithm for the Maximal Independent Set Problem", 1986). Each contact bids at both bodies by an atomic maximum, and
 * wins if it is highest at both.
 *
 *   bid = priority · 2²² + 2 · hash(pair, round)
 *
 * Bids are even. A tie makes the word odd, so neither wins, whichever came first; the next round hashes again.
 */

/** The low bits of a bid, which break ties in priority pseudo-randomly. */
const HASH_BITS = 22;

/** The first of two words in `Node.bids` for each use. Even and odd rounds alternate between the two. */
export const Bidding = { colours: 0, impacts: 2 } as const;

/** A number for a pair that does not depend on where pairs or shapes are stored. */
export function hashOfPair(index: number): number {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  return pair.a * 0x9e3779b1 + pair.b * 0x85ebca6b + ((pair.state >>> PLACE_SHIFT) - 1) * 0x27d4eb2f;
}

export function bidOf(pairHash: number, priority: number, round: number): number {
  'use gpu';
  return (priority << HASH_BITS) | ((scramble(pairHash + round * 0x3779b1) >>> (33 - HASH_BITS)) << 1);
}

export function placeBid(slot: number, bidding: number, round: number, bid: number): void {
  'use gpu';
  const word = d.u32(bidding) + (round & 1);
  if (std.atomicMax(Core.$.nodes[slot].bids[word], bid) === bid) std.atomicMax(Core.$.nodes[slot].bids[word], bid + 1);
}

export function hasWon(slot: number, bidding: number, round: number, bid: number): boolean {
  'use gpu';
  return std.atomicLoad(Core.$.nodes[slot].bids[d.u32(bidding) + (round & 1)]) === bid;
}

export function clearBids(slot: number, bidding: number, round: number): void {
  'use gpu';
  std.atomicStore(Core.$.nodes[slot].bids[d.u32(bidding) + (d.u32(round) & 1)], 0);
}
