/**
 * Brings the child pairs of the compound pairs that are walked in this pass up to date. Those that exist are first put
 * in lists, where a walk looks them up. Afterwards new ones are added, and those that it did not find are dropped.
 */
import { std } from 'typegpu';
import { NONE } from '../../core/constants.ts';
import { addToCounter, counter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { pushOn } from '../../core/lists.ts';
import { Core } from '../../core/state.ts';
import { CompoundKey, INACTIVE, ROUTINE_BUCKETS } from '../pairs/constants.ts';
import { orderedPair, placePair } from '../pairs/slots.ts';
import { Pairs } from '../pairs/state.ts';
import { Compounds } from './state.ts';

const pushChildPair = pushOn('Compounds.$.firstChildPairs[list]', { Compounds });

/** Of two shapes, the one whose list has their child pair: the smaller, which has fewer neighbours. */
export function listHolderOf(a: number, b: number): number {
  'use gpu';
  const low = std.min(a, b);
  const high = std.max(a, b);
  return std.select(high, low, Core.$.bodies[low].radius <= Core.$.bodies[high].radius);
}

/**
 * A child pair's parent, or `NONE` for any other pair, or if the parent is inactive. An inactive child pair has an
 * active parent only just after an edit of a static compound, which wakes none of its other parts.
 */
export function activeParentOf(index: number): number {
  'use gpu';
  if (Pairs.$.keys[index] === INACTIVE && counter(Core.counters.wakeEdited) === 0) return NONE;
  return Pairs.$.parents[index] - 1;
}

export function isWalked(index: number): boolean {
  'use gpu';
  return Pairs.$.keys[index] === CompoundKey.stale;
}

/** Whether a slot has a compound pair whose contacts may change in this pass. */
export function isChanging(index: number): boolean {
  'use gpu';
  return isWalked(index) || Pairs.$.keys[index] === CompoundKey.fresh;
}

/**
 * One pair. A stale compound pair lists itself atomically, and so does each of its child pairs. Any other child pair
 * that is to be collided marks its parent as fresh, as its siblings may too.
 */
export const linkChildPairs = kernel((index) => {
  'use gpu';
  if (isWalked(index)) Compounds.$.childLinks[addToCounter(Compounds.counters.staleCompoundPairs, 1)].listed = index;
  const parent = activeParentOf(index);
  if (parent === NONE) return;
  if (isWalked(parent)) {
    const link = Compounds.$.childLinks[index];
    link.holder = listHolderOf(Pairs.$.pairs[index].a, Pairs.$.pairs[index].b);
    link.isFound = 0;
    link.next = pushChildPair(link.holder, index + 1);
  } else if (Pairs.$.keys[index] < ROUTINE_BUCKETS) {
    Pairs.$.keys[parent] = CompoundKey.fresh;
  }
});

/** One new child pair: writes the slot of its new-pair index. */
export const addChildPairs = kernel((at) => {
  'use gpu';
  const fresh = Compounds.$.childLinks[at];
  const index = placePair(at, orderedPair(fresh.a, fresh.b));
  Pairs.$.keys[index] = NONE;
  Pairs.$.parents[index] = fresh.parent + 1;
  Compounds.$.childLinks[index].holder = NONE;
  Compounds.$.childLinks[index].isFound = 1;
});

/** After its parent's walk: empties a child pair's list, as the others there do too. Returns whether it is still wanted. */
export function unlink(index: number): boolean {
  'use gpu';
  const link = Compounds.$.childLinks[index];
  if (link.holder !== NONE) std.atomicStore(Compounds.$.firstChildPairs[link.holder], 0);
  return link.isFound !== 0;
}
