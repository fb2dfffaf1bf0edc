import { std } from 'typegpu';
import { INACTIVE, POINT_COUNT } from '../../collide/pairs/constants.ts';
import { Pairs } from '../../collide/pairs/state.ts';
import { activate } from '../../core/bodies/activate.ts';
import { activateBlock, activatePairBlock } from '../../core/bodies/active-blocks.ts';
import { isAwake } from '../../core/bodies/filter.ts';
import { hasFlag } from '../../core/bodies/flags.ts';
import { Flag, NONE } from '../../core/constants.ts';
import { maxCounter, passStamp } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { Core } from '../../core/state.ts';
import { Islands } from './state.ts';

/*
 * Invariant: no contact or joint links a sleeping body to an awake one, or to another island. A link that would do so
 * stamps the island's root, and `wakeBodies` then wakes every body with that root. All writers store the same stamp.
 */

export function isAsleep(slot: number): boolean {
  'use gpu';
  return (Core.$.bodies[slot].flags & (Flag.dynamic | Flag.awake | Flag.disabled | Flag.part)) === Flag.dynamic;
}

/** Of two linked bodies of which one is awake, asks for the other's island to wake. */
export function wakeEither(a: number, b: number): void {
  'use gpu';
  const sleeper = std.select(a, b, isAwake(a));
  if (isAwake(a) === isAwake(b) || !isAsleep(sleeper)) return;
  std.atomicStore(Islands.$.sleepStates[std.atomicLoad(Islands.$.sleepStates[sleeper].parent)].wakeStamp, passStamp());
  maxCounter(Islands.counters.waking, 1);
}

function isUnchanged(slot: number, owner: number): boolean {
  'use gpu';
  return hasFlag(Core.$.bodies[owner].flags, Flag.unmoved) && !isAwake(slot);
}

/** One pair, after edits: wakes what touched a body that has been changed or removed. */
export const wakeTouching = kernel((index) => {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  if ((pair.state & POINT_COUNT) === 0 || isUnchanged(pair.a, pair.ownerA) || isUnchanged(pair.b, pair.ownerB)) return;
  wakeEither(pair.ownerA, pair.ownerB);
});

/** One body: wakes itself if its island's root was stamped in this pass. */
export const wakeBodies = kernel((slot) => {
  'use gpu';
  if (!isAsleep(slot)) return;
  const island = std.atomicLoad(Islands.$.sleepStates[slot].parent);
  if (std.atomicLoad(Islands.$.sleepStates[island].wakeStamp) !== passStamp()) return;
  Core.$.bodies[slot].flags |= Flag.awake | Flag.edited;
  activateBlock(slot);
  maxCounter(Core.counters.placeInactive, 1);
});

/** One pair: makes its own key active again if either body has woken. */
export const wakePairs = kernel((index) => {
  'use gpu';
  if (Pairs.$.keys[index] !== INACTIVE) return;
  if (!isAwake(Pairs.$.pairs[index].ownerA) && !isAwake(Pairs.$.pairs[index].ownerB)) return;
  Pairs.$.keys[index] = NONE;
  activatePairBlock(index);
});

/** One body, when gravity has changed: wakes itself. */
export const wakeAll = kernel((slot) => {
  'use gpu';
  const flags = Core.$.bodies[slot].flags;
  if (hasFlag(flags, Flag.dynamic)) activate(slot, flags);
});
