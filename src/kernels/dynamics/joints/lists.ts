/**
 * One invocation takes one list of joints: a tree, the last colour's list, or one joint of a plain colour. Their links lie
 * in the order in which they are solved. A batch is four neighbouring lists, and its nth group holds the nth link of each,
 * interleaved. So SIMD lanes, and neighbouring invocations on a GPU, read neighbouring words.
 */
import { d, std } from 'typegpu';
import { addToCounter, counter, maxCounter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { Core } from '../../core/state.ts';
import { skipsSubstep } from '../../core/substeps.ts';
import { JOINT_KEYS, JointKind } from './constants.ts';
import { Joints } from './state.ts';

const BATCH = 4;

/** The first group of a list's batch, and the end of them. A list that is shorter ends with links that do not act. */
export function groupsOf(list: number): d.v2u {
  'use gpu';
  return d.vec2u(Joints.$.jointLists[(list >>> 2) * BATCH].groups);
}

export function linkOf(list: number, group: number): number {
  'use gpu';
  return (group << 2) | (list & 3);
}

/** Of a link's joint. */
export function slotOf(index: number): number {
  'use gpu';
  return Joints.$.links[index].joint;
}

/** In this substep. Only an extra one needs the second load. */
export function acts(index: number): boolean {
  'use gpu';
  const link = Joints.$.links[index];
  return (
    link.kind !== JointKind.none && (counter(Core.counters.extraSubstep) === 0 || !skipsSubstep(link.extraSubsteps))
  );
}

/** Makes a kernel body that visits the links of a list that act, from its first or from its last. */
export function overList(visit: (index: number) => void): (list: number, isReversed: number) => void {
  return (list, isReversed) => {
    'use gpu';
    const groups = groupsOf(list);
    for (let group = groups.x; group < groups.y; group++) {
      const index = linkOf(list, std.select(group, groups.x + groups.y - 1 - group, isReversed !== 0));
      if (acts(index)) visit(index);
    }
  };
}

/**
 * One list. If it is a batch's first, it places that batch. One whose lists have one joint each takes the group of its own
 * number, and others take groups after all of those, by an atomic.
 */
export const placeLinks = kernel((list) => {
  'use gpu';
  Joints.$.jointLists[list].first = Joints.$.jointOrder[list];
  if (list % BATCH !== 0) return;
  const lists = counter(Joints.counters.jointStarts + JOINT_KEYS);
  let length = d.u32(0);
  for (let at = d.u32(list); at < std.min(list + BATCH, lists); at++)
    length = std.max(length, Joints.$.jointSpecs[Joints.$.jointOrder[at]].listLength);
  const batches = (lists + BATCH - 1) >>> 2;
  let first = list >>> 2;
  if (length > 1) first = batches + addToCounter(Joints.counters.laterGroups, length);
  Joints.$.jointLists[list].groups = d.vec2u(first, first + length);
  if (length > 1 || list === 0) maxCounter(Joints.counters.links, BATCH * std.max(first + length, batches));
});
