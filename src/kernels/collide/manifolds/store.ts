/** Puts a mesh pair's merged manifolds into pair slots, where they are contacts like any other. */
import { d, std } from 'typegpu';
import { hasFlag } from '../../core/bodies/flags.ts';
import { isOneWay } from '../../core/bodies/one-way.ts';
import { FAR, NONE } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { total } from '../../core/math/vector.ts';
import { MERGE_SINE_SQUARED, SAME_SIDE_COSINE } from '../../core/tolerances.ts';
import { Midphase } from '../midphase/state.ts';
import { JOINT_FILTERED, NEW_AT_REST, PLACE_SHIFT, POINT_COUNT, TAKEN } from '../pairs/constants.ts';
import { relativePose } from '../pairs/motion.ts';
import { newPair, placePair } from '../pairs/slots.ts';
import { Pairs } from '../pairs/state.ts';
import { cacheFlagsOf, storeManifold } from '../pairs/store.ts';
import { ContactPoints } from '../reduce/points.ts';

/** The slot that is best to warm-start from: the one of the nearest normal, else an empty one. The first of equals. */
function bestSlot(index: number, normal: d.v3f): number {
  'use gpu';
  let best = d.u32(NONE);
  let greatest = d.f32(-FAR);
  for (let slot = Pairs.$.pairs[index].next; slot !== NONE; slot = Pairs.$.pairs[slot].next) {
    const state = Pairs.$.pairs[slot].state;
    let score = d.f32(SAME_SIDE_COSINE);
    if ((state & POINT_COUNT) > 0) {
      const manifold = Pairs.$.manifolds[slot];
      score = std.dot(manifold.normal, normal) + std.select(0, MERGE_SINE_SQUARED, total(manifold.impulses) > 0);
    }
    if (hasFlag(state, TAKEN) || score <= greatest) continue;
    best = slot;
    greatest = score;
  }
  return best;
}

/** One mesh pair: writes only itself, the slots of its list, and the new ones that it has reserved. */
export const storeMeshManifolds = kernel((at) => {
  'use gpu';
  const range = Midphase.$.leafRanges[at];
  const pair = Pairs.$.pairs[range.pair];
  for (let added = d.u32(0); added < range.newSlots; added++) {
    const fresh = newPair(pair.a, pair.b);
    fresh.next = pair.next;
    pair.next = placePair(range.firstNewPair + added, fresh);
  }
  const pose = relativePose(pair.a, pair.b);
  for (let seed = range.firstCluster; seed !== NONE; seed = Midphase.$.leaves[seed].nextCluster) {
    const leaf = Midphase.$.leaves[seed];
    const slot = bestSlot(range.pair, leaf.normal);
    const holder = Pairs.$.pairs[slot];
    const contact = ContactPoints({ normal: leaf.normal, gap: leaf.points[0].w, points: leaf.points });
    storeManifold(slot, contact, leaf.arm, (holder.state & POINT_COUNT) > 0, 4);
    holder.state = leaf.count | TAKEN | (cacheFlagsOf(range.pair, contact.gap, leaf.count) & NEW_AT_REST);
    holder.offset = d.vec3f(pose.offset);
    holder.gap = contact.gap;
    holder.turn = d.vec4f(pose.turn);
    holder.triangle = leaf.triangle;
  }
  let place = d.u32(0);
  for (let slot = pair.next; slot !== NONE; slot = Pairs.$.pairs[slot].next) {
    const state = Pairs.$.pairs[slot].state;
    place++;
    Pairs.$.pairs[slot].state = std.select(d.u32(0), (state ^ TAKEN) | (place << PLACE_SHIFT), hasFlag(state, TAKEN));
  }
  if (hasFlag(pair.state, JOINT_FILTERED)) return;
  // The one-way filter may drop these manifolds, and must then see them afresh in the next pass.
  pair.state = std.select(
    cacheFlagsOf(range.pair, d.f32(FAR), d.u32(0)),
    d.u32(0),
    isOneWay(pair.a) || isOneWay(pair.b),
  );
  pair.offset = d.vec3f(pose.offset);
  pair.gap = 0;
  pair.turn = d.vec4f(pose.turn);
});
