/**
 * Closes trees once the substeps are over, by moving their bodies. A contact or continuous collision may have stopped a limb,
 * and not the body behind it. Such a limb is pinned.
 */
import { d, std } from 'typegpu';
import { hasFlag } from '../../core/bodies/flags.ts';
import { wideKernel } from '../../core/kernel.ts';
import { squared } from '../../core/math/vector.ts';
import { MAX_JOINT_GAP } from '../../core/tolerances.ts';
import { substituteJoint } from './articulation.ts';
import { ALL_LINEAR, JointKind, Mode, Place } from './constants.ts';
import { eliminateWithCuts } from './cuts.ts';
import { endOf } from './ends.ts';
import { formOf } from './forms.ts';
import { acts, groupsOf, linkOf } from './lists.ts';
import { rowsOf, storedRowsOf, storeRows } from './rows.ts';
import { Joints } from './state.ts';

const MAX_STEPS = 6;

/** Whether a joint's anchors would end the step far apart, or a distance joint far past its length. */
function endsOpen(index: number): boolean {
  'use gpu';
  const link = Joints.$.links[index];
  const a = endOf(link.slots.x, link.records.x, link.frameA, true);
  const b = endOf(link.slots.y, link.records.y, link.frameB, true);
  const apart = link.offset + (b.shift - a.shift) + (b.arm - a.arm);
  if (link.kind !== JointKind.distance)
    return (link.modes & ALL_LINEAR) === ALL_LINEAR && squared(apart) > MAX_JOINT_GAP * MAX_JOINT_GAP;
  return hasFlag(link.modes, Mode.locked) && std.abs(std.length(apart) - link.length) > MAX_JOINT_GAP;
}

/** A redundant joint is not closed in full, so it calls for only one step. */
function anyEndsOpen(list: number, isFirstStep: boolean): boolean {
  'use gpu';
  const groups = groupsOf(list);
  let isOpen = false;
  for (let group = groups.x; group < groups.y && !isOpen; group++) {
    const index = linkOf(list, group);
    if (acts(index) && (isFirstStep || !hasFlag(Joints.$.links[index].place, Place.isRedundant)))
      isOpen = endsOpen(index);
  }
  return isOpen;
}

/** One tree: takes Newton steps while it is open. No two share a dynamic body, so none race. */
export const closeTrees = wideKernel((list) => {
  'use gpu';
  const groups = groupsOf(list);
  for (let step = 0; step < MAX_STEPS; step++) {
    if (!anyEndsOpen(list, step === 0)) return;
    for (let group = groups.x; group < groups.y; group++) {
      const index = linkOf(list, group);
      if (acts(index)) storeRows(index, formOf(index), rowsOf(index, formOf(index), true));
    }
    eliminateWithCuts(list, true, d.u32(step));
    for (let group = groups.y; group > groups.x; group--) {
      const index = linkOf(list, group - 1);
      if (acts(index)) substituteJoint(index, formOf(index), storedRowsOf(index, formOf(index)), true);
    }
  }
});
