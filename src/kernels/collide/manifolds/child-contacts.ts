/** Lists each compound pair's contacts. A link is a contact's pair slot plus 1, and 0 ends a list. */
import { tgpu, d, std } from 'typegpu';
import { NONE } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { rotate } from '../../core/math/quaternion.ts';
import { isLiveChildPair } from '../compounds/child-pairs.ts';
import { Compounds } from '../compounds/state.ts';
import { INACTIVE, POINT_COUNT } from '../pairs/constants.ts';
import { relativePose } from '../pairs/motion.ts';
import { dropPair } from '../pairs/slots.ts';
import { Pairs } from '../pairs/state.ts';

const pushContact = tgpu
  .fn(
    [d.u32, d.u32],
    d.u32,
  )('(parent, link) { return atomicExchange(&Compounds.$.childLinks[parent].firstContact, link); }')
  .$uses({ Compounds });

/**
 * One child pair, with its manifolds if it is with a mesh: drops them if they are no longer wanted, and otherwise
 * pushes its contacts atomically on to its parent's list.
 */
export const listChildContacts = kernel((index) => {
  'use gpu';
  if (!isLiveChildPair(index)) return;
  const parent = Compounds.$.parents[index];
  for (let slot = d.u32(index); slot !== NONE; slot = Pairs.$.pairs[slot].next) {
    if (parent === NONE) dropPair(slot);
    else if ((Pairs.$.pairs[slot].state & POINT_COUNT) > 0 && Pairs.$.keys[slot] !== INACTIVE)
      Compounds.$.childLinks[slot].next = pushContact(parent, slot + 1);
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

/** A contact's two shapes and its normal, both from the first of its compound pair's bodies, along that one's axes. */
export const Facing = d.struct({ normal: d.vec3f, shapes: d.vec2u });
export type Facing = d.Infer<typeof Facing>;

export function facingOf(link: number, body: number): Facing {
  'use gpu';
  const pair = Pairs.$.pairs[link - 1];
  const normal = rotate(relativePose(pair.b, body).turn, Pairs.$.manifolds[link - 1].normal);
  if (pair.ownerA === body) return Facing({ normal, shapes: d.vec2u(pair.a, pair.b) });
  return Facing({ normal: std.neg(normal), shapes: d.vec2u(pair.b, pair.a) });
}

export function lengthOf(list: number): number {
  'use gpu';
  let length = d.u32(0);
  for (let link = d.u32(list); link !== 0; link = after(link)) length++;
  return length;
}

/** A contact's point, in a body's frame. */
export function pointIn(link: number, k: number, body: number): d.v3f {
  'use gpu';
  const pair = Pairs.$.pairs[link - 1];
  return (
    relativePose(pair.a, body).offset +
    rotate(relativePose(pair.b, body).turn, Pairs.$.manifolds[link - 1].points[k].xyz)
  );
}
