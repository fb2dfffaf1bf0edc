/** The joints that one invocation takes: a list, from the first that `jointOrder` has, or from its far end. */
import { std } from 'typegpu';
import { NONE } from '../../core/constants.ts';
import { counter } from '../../core/counters.ts';
import { Core } from '../../core/state.ts';
import { skipsSubstep } from '../../core/substeps.ts';
import { JointKind } from './constants.ts';
import { Joints } from './state.ts';

/** In this substep. Only an extra one needs the second load. */
export function acts(index: number): boolean {
  'use gpu';
  const link = Joints.$.links[index];
  return (
    link.kind !== JointKind.none && (counter(Core.counters.extraSubstep) === 0 || !skipsSubstep(link.extraSubsteps))
  );
}

export function startOfList(at: number, isReversed: number): number {
  'use gpu';
  let index = Joints.$.jointOrder[at];
  if (isReversed === 0) return index;
  while (Joints.$.links[index].next !== NONE) index = Joints.$.links[index].next;
  return index;
}

export function afterInList(index: number, isReversed: number): number {
  'use gpu';
  return std.select(Joints.$.links[index].next, Joints.$.links[index].previous, isReversed !== 0);
}
