/**
 * Solves trees' velocities in a substep, by Newton steps of `articulation.ts`. Locked rows are exact after one, whatever was
 * guessed of limits and motors. If a guess was made at a speed that turned out far off, another follows.
 */
import { tgpu, d, std } from 'typegpu';
import { wideKernel } from '../../core/kernel.ts';
import { plusScaled, power, SpatialVector } from '../../core/math/spatial.ts';
import { JOINT_SURPRISE } from '../../core/tolerances.ts';
import {
  addLaterImpulse,
  eliminateJoint,
  firmnessOf,
  reconcileTargets,
  substituteJoint,
  supportsOf,
} from './articulation.ts';
import { AXES } from './constants.ts';
import { eliminateWithCuts } from './cuts.ts';
import { mostHeldAt } from './drive.ts';
import { addTension, applyImpulse, bear, relativeOf, warmImpulseOf } from './eliminate.ts';
import { minus, plus, scaled } from './ends.ts';
import { byForm, type Form } from './forms.ts';
import { acts, groupsOf, linkOf } from './lists.ts';
import { hasRow, isLocked, jacobianOf, rowsOf, storedRowsOf, storeRows } from './rows.ts';
import { Joints } from './state.ts';
import { feasibleShareOf, takeUp } from './supports.ts';

const FORMS = ['point', 'ball', 'hinge'] as const;
const MAX_NEWTON_STEPS = 3;

/** Builds a joint's rows, and turns its warm start to lie along them. Its true speeds are those it came with, or the last step's. */
function beginJoint(index: number, form: Form, count: number): number {
  'use gpu';
  const rows = rowsOf(index, form, false);
  storeRows(index, form, rows);
  const velocities = applyImpulse(index, rows.armA, rows.armB, warmImpulseOf(form, rows));
  for (const k of tgpu.unroll(std.range(AXES))) {
    if (hasRow(form, k) && !isLocked(form, k)) {
      const now = power(jacobianOf(form, k, rows.rows[k].axis), relativeOf(index, rows, velocities[0], velocities[1]));
      const speed = std.select(now, rows.rows[k].rate, count === 0);
      Joints.$.links[index].rows.rows[k].mostHeld = mostHeldAt(speed);
    }
  }
  return d.f32(0);
}

const forward = byForm(FORMS, (index, form) => {
  'use gpu';
  eliminateJoint(index, form, false, firmnessOf(index, false, false, d.u32(0)));
  return d.f32(0);
});

function eliminateTree(list: number): void {
  'use gpu';
  const groups = groupsOf(list);
  for (let group = groups.x; group < groups.y; group++) {
    const index = linkOf(list, group);
    if (acts(index)) forward(index, d.u32(0));
  }
}

/** It has a trial first. */
function eliminateLinkage(list: number): void {
  'use gpu';
  const groups = groupsOf(list);
  for (let pass = d.u32(0); pass < 2; pass++) {
    eliminateWithCuts(list, false, pass);
    for (let group = groups.y; group > groups.x; group--)
      if (pass === 0 && acts(linkOf(list, group - 1))) reconcileTargets(linkOf(list, group - 1));
  }
}

/** Which Newton step it is. A provisional one may be taken back in part, so it breaks no joint. */
const Step = { provisional: 0, first: 1, later: 2 } as const;

/** Finds the joint's change of impulse, and applies it. Returns its `Solved.surprise`. */
function finishJoint(index: number, form: Form, step: number): number {
  'use gpu';
  const rows = storedRowsOf(index, form);
  const solved = substituteJoint(index, form, rows, step !== Step.provisional);
  const warm = SpatialVector(Joints.$.links[index].impulse);
  let change = SpatialVector(solved.change);
  let share = d.f32(1);
  if (step === Step.provisional) Joints.$.links[index].change = SpatialVector(change);
  else share = bear(index, plus(warm, change));
  if (share < 1) change = minus(scaled(plus(warm, change), share), warm);
  applyImpulse(index, rows.armA, rows.armB, plus(warm, change));
  addLaterImpulse(index, rows, change);
  if (step === Step.first) addTension(index, warm.linear + change.linear);
  return solved.surprise;
}

/** Passes a step on to the supports. It takes back the part that would need one to pull, or to leave its friction cone. */
function loadSupports(list: number): void {
  'use gpu';
  const groups = groupsOf(list);
  let share = d.f32(1);
  for (let group = groups.x; group < groups.y; group++) {
    const index = linkOf(list, group);
    for (let end = d.u32(0); end < 2 * d.u32(acts(index)); end++)
      share = std.min(share, feasibleShareOf(Joints.$.links[index].records[end]));
  }
  for (let group = groups.x; group < groups.y; group++) {
    const index = linkOf(list, group);
    const link = Joints.$.links[index];
    if (acts(index) && share < 1)
      applyImpulse(index, link.rows.armA, link.rows.armB, plusScaled(link.impulse, link.change, share - 1));
    for (let end = d.u32(0); end < 2 * d.u32(acts(index)); end++) takeUp(link.records[end], share);
  }
}

/** Makes the solver of one list, which is specialised for `forms`. No two lists share a dynamic body, so none race. */
function solvingWith(forms: Parameters<typeof byForm>[0], eliminate: (list: number) => void): (list: number) => void {
  const begin = byForm(forms, beginJoint);
  const backward = byForm(forms, finishJoint);
  return (list) => {
    'use gpu';
    const groups = groupsOf(list);
    let step = d.u32(Step.first);
    for (let count = d.u32(0); count < MAX_NEWTON_STEPS; count++) {
      let isProvisional = false;
      let anyActs = false;
      for (let group = groups.x; group < groups.y; group++) {
        const index = linkOf(list, group);
        if (acts(index)) {
          begin(index, count);
          isProvisional = isProvisional || !std.allEq(supportsOf(Joints.$.links[index].records), d.vec2u());
          anyActs = true;
        }
      }
      if (!anyActs) return;
      eliminate(list);
      let surprise = d.f32(0);
      for (let group = groups.y; group > groups.x; group--) {
        const index = linkOf(list, group - 1);
        if (acts(index))
          surprise = std.max(surprise, backward(index, std.select(step, Step.provisional, isProvisional)));
      }
      if (isProvisional) loadSupports(list);
      else if (surprise < JOINT_SURPRISE) break;
      else step = Step.later;
    }
  };
}

export const solveTrees = wideKernel(solvingWith(FORMS, eliminateTree));

/** A kernel of its own, so that worlds without linkages need not compile it. */
export const solveLinkages = wideKernel(solvingWith([], eliminateLinkage));
