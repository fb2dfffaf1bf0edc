/** Lists the contacts of each compound pair for which they may have changed. A link is a contact's pair slot plus 1, and 0 ends a list. */
import { d, std } from 'typegpu';
import { offsetBetween } from '../../core/bodies/locations.ts';
import { NONE } from '../../core/constants.ts';
import { addToCounter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { pushOn } from '../../core/lists.ts';
import { rotate } from '../../core/math/quaternion.ts';
import { Core } from '../../core/state.ts';
import { activeParentOf, isChanging, isWalked, unlink } from '../compounds/child-pairs.ts';
import { Compounds } from '../compounds/state.ts';
import { INACTIVE, POINT_COUNT } from '../pairs/constants.ts';
import { dropPair } from '../pairs/slots.ts';
import { Pairs } from '../pairs/state.ts';

const pushContact = pushOn('Compounds.$.childLinks[list].firstContact', { Compounds });

function listContact(parent: number, slot: number): void {
  'use gpu';
  const next = pushContact(parent, slot + 1);
  Compounds.$.childLinks[slot].next = next;
  if (next === 0) Compounds.$.childLinks[addToCounter(Compounds.counters.touchingCompoundPairs, 1)].listed = parent;
}

/**
 * One child pair, with its manifolds if it is with a mesh: drops them if a walk did not find it, and otherwise
 * pushes its contacts atomically on to its parent's list.
 */
export const listChildContacts = kernel((index) => {
  'use gpu';
  const parent = activeParentOf(index);
  if (parent === NONE || !isChanging(parent)) return;
  const isUnwanted = isWalked(parent) && !unlink(index);
  for (let slot = d.u32(index); slot !== NONE; slot = Pairs.$.pairs[slot].next) {
    if (isUnwanted) dropPair(slot);
    else if ((Pairs.$.pairs[slot].state & POINT_COUNT) > 0 && Pairs.$.keys[slot] !== INACTIVE)
      listContact(parent, slot);
  }
});

export function after(link: number): number {
  'use gpu';
  return Compounds.$.childLinks[link - 1].next;
}

export function gapOf(link: number): number {
  'use gpu';
  return Pairs.$.manifolds[link - 1].points[0].w;
}

/** A contact's two shapes and its normal in the world, both from the first of its compound pair's bodies. */
export const Facing = d.struct({ normal: d.vec3f, shapes: d.vec2u });
export type Facing = d.Infer<typeof Facing>;

export function facingOf(link: number, body: number): Facing {
  'use gpu';
  const pair = Pairs.$.pairs[link - 1];
  const normal = rotate(Core.$.bodies[pair.b].rotation, Pairs.$.manifolds[link - 1].normal);
  if (pair.ownerA === body) return Facing({ normal, shapes: d.vec2u(pair.a, pair.b) });
  return Facing({ normal: std.neg(normal), shapes: d.vec2u(pair.b, pair.a) });
}

export function lengthOf(list: number): number {
  'use gpu';
  let length = d.u32(0);
  for (let link = d.u32(list); link !== 0; link = after(link)) length++;
  return length;
}

/** A contact's point, from a body's centre along the world's axes. */
export function pointIn(link: number, k: number, body: number): d.v3f {
  'use gpu';
  const pair = Pairs.$.pairs[link - 1];
  return (
    offsetBetween(body, pair.a) + rotate(Core.$.bodies[pair.b].rotation, Pairs.$.manifolds[link - 1].points[k].xyz)
  );
}
