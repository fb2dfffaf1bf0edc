/** Incremental pair update: drop the pairs whose fat bounds have parted, count the new ones, then write them. */
import { d, std } from 'typegpu';
import { hasFlag } from '../../core/bodies/flags.ts';
import { FAR, NONE } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { Core } from '../../core/state.ts';
import { COMPOUND, INACTIVE, POINT_COUNT, REUSABLE } from '../pairs/constants.ts';
import { dropPair, orderedPair, placePair } from '../pairs/slots.ts';
import { Pairs } from '../pairs/state.ts';
import { fatBoundsOverlap, Tag } from './bounds.ts';
import { PARTNERS } from './schemas.ts';
import { searchWith } from './search.ts';
import { Broadphase } from './state.ts';

/**
 * One pair: frees its own slot if its bodies' fat bounds no longer overlap, or one of its shapes has been replaced.
 * Which slot a pair has never affects a result.
 */
export const dropPairs = kernel((index) => {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  if (Pairs.$.keys[index] === INACTIVE || pair.a === NONE) return;
  const a = Broadphase.$.proxies[pair.ownerA].fatBounds;
  const b = Broadphase.$.proxies[pair.ownerB].fatBounds;
  let tags = a.tag | b.tag;
  if (!hasFlag(tags, d.u32(Tag.changed))) return;
  if (hasFlag(tags, d.u32(Tag.childChanged))) {
    tags |= Broadphase.$.proxies[pair.a].fatBounds.tag | Broadphase.$.proxies[pair.b].fatBounds.tag;
    if (hasFlag(pair.state, COMPOUND)) pair.gap = -FAR;
    // A contact that was dropped as hidden or redundant may be needed now.
    if ((pair.state & POINT_COUNT) === 0) pair.state &= ~d.u32(REUSABLE);
  }
  if (hasFlag(tags, Tag.pairsInvalid) || !fatBoundsOverlap(a, b)) dropPair(index);
});

const countNew = searchWith((slot, other, ordinal) => {
  'use gpu';
  Broadphase.$.proxies[slot].partners[ordinal % PARTNERS] = other;
});

/** One body: counts its new pairs, and reserves that many new-pair indices with an atomic add. */
export const countPairs = kernel((slot) => {
  'use gpu';
  const found = countNew(slot);
  Broadphase.$.proxies[slot].found = found;
  if (found > 0)
    Broadphase.$.proxies[slot].firstNewPair = std.atomicAdd(Core.$.counters[Pairs.counters.newPairs], found);
});

function addPair(slot: number, other: number, ordinal: number): void {
  'use gpu';
  placePair(Broadphase.$.proxies[slot].firstNewPair + ordinal, orderedPair(slot, other));
}

const addNew = searchWith(addPair);

/** One body: writes its new pairs to the slots that it reserved, searching again if `partners` could not hold them. */
export const addPairs = kernel((slot) => {
  'use gpu';
  const proxy = Broadphase.$.proxies[slot];
  if (proxy.found === 0) return;
  if (proxy.found > PARTNERS) addNew(slot);
  else for (let ordinal = d.u32(0); ordinal < proxy.found; ordinal++) addPair(slot, proxy.partners[ordinal], ordinal);
  proxy.found = 0;
});
