/**
 * Brings the child pairs of the compound pairs that are walked in this pass up to date. Those that exist are first put
 * in lists, where a walk looks them up. Afterwards new ones are added, and those that it did not find are dropped.
 */
import { tgpu, d, std } from 'typegpu';
import { hasFlag } from '../../core/bodies/flags.ts';
import { NONE } from '../../core/constants.ts';
import { counter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { Core } from '../../core/state.ts';
import { FOUND, INACTIVE, LINKED, STALE } from '../pairs/constants.ts';
import { orderedPair, slotOfNewPair } from '../pairs/slots.ts';
import { Pairs } from '../pairs/state.ts';
import { Compounds } from './state.ts';

const pushChildPair = tgpu
  .fn(
    [d.u32, d.u32],
    d.u32,
  )('(slot, link) { return atomicExchange(&Compounds.$.firstChildPairs[slot], link); }')
  .$uses({ Compounds });

/** Of two shapes, the one whose list has their child pair: the smaller, which has fewer neighbours. */
export function listHolderOf(a: number, b: number): number {
  'use gpu';
  const low = std.min(a, b);
  const high = std.max(a, b);
  return std.select(high, low, Core.$.bodies[low].radius <= Core.$.bodies[high].radius);
}

/**
 * Whether a slot has a child pair whose compound pair may be active. An inactive child pair has an active parent only
 * just after an edit of a static compound, which wakes none of its other parts.
 */
export function isLiveChildPair(index: number): boolean {
  'use gpu';
  if (Pairs.$.keys[index] === INACTIVE && counter(Core.counters.wakeEdited) === 0) return false;
  const pair = Pairs.$.pairs[index];
  return pair.a !== NONE && pair.triangle === NONE && (pair.a !== pair.ownerA || pair.b !== pair.ownerB);
}

/** One pair: if its parent is to be walked, pushes itself atomically on to a list. */
export const linkChildPairs = kernel((index) => {
  'use gpu';
  if (!isLiveChildPair(index) || !hasFlag(Pairs.$.pairs[Compounds.$.parents[index]].state, STALE)) return;
  const pair = Pairs.$.pairs[index];
  pair.state |= LINKED;
  Compounds.$.childLinks[index].next = pushChildPair(listHolderOf(pair.a, pair.b), index + 1);
});

/** One new child pair: writes the slot of its new-pair index. */
export const addChildPairs = kernel((at) => {
  'use gpu';
  const fresh = Compounds.$.childLinks[at];
  const index = slotOfNewPair(at);
  Pairs.$.pairs[index] = orderedPair(fresh.a, fresh.b);
  Pairs.$.keys[index] = NONE;
  Compounds.$.parents[index] = fresh.parent;
});

/**
 * One pair: empties the list that it is in, as do the others there. If its parent's walk did not find it, it is marked
 * for `listChildContacts` to drop, since the search for seams may have listed its slot already.
 */
export const unlinkChildPairs = kernel((index) => {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  if (!hasFlag(pair.state, LINKED)) return;
  std.atomicStore(Compounds.$.firstChildPairs[listHolderOf(pair.a, pair.b)], 0);
  if (!hasFlag(pair.state, FOUND)) Compounds.$.parents[index] = NONE;
  pair.state &= ~d.u32(LINKED | FOUND);
});
