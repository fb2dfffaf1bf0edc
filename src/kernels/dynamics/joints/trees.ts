/**
 * Solves trees' velocities in a substep, by Newton steps of `articulation.ts`. Locked rows are exact after one, whatever was
 * guessed of limits and motors. If a guess was made at a speed that turned out far off, another follows.
 */
import { tgpu, d, std } from 'typegpu';
import { NONE } from '../../core/constants.ts';
import { wideKernel } from '../../core/kernel.ts';
import { plusScaled, SpatialVector } from '../../core/math/spatial.ts';
import { JOINT_SURPRISE } from '../../core/tolerances.ts';
import { acts, eliminateJoint, resetBodies, storeRows, substituteJoint } from './articulation.ts';
import { addTension, applyImpulse, bear, warmImpulseOf } from './eliminate.ts';
import { isMovable, minus, plus, scaled, wrenchFrom } from './ends.ts';
import { byForm } from './forms.ts';
import { rowsOf } from './rows.ts';
import { Joints } from './state.ts';
import { feasibleShareOf, takeUp } from './supports.ts';

const FORMS = ['point', 'ball', 'hinge'] as const;
const MAX_NEWTON_STEPS = 3;

/** Builds a joint's rows, and turns its warm start to lie along them. */
const begin = byForm(FORMS, (index, form) => {
  'use gpu';
  const rows = rowsOf(index, form, false);
  storeRows(index, form, rows);
  applyImpulse(index, rows.armA, rows.armB, warmImpulseOf(form, rows));
  return d.f32(0);
});

const forward = byForm(FORMS, (index, form) => {
  'use gpu';
  eliminateJoint(index, form, false);
  return d.f32(0);
});

/** Finds the joint's change of impulse. Returns its `Solved.surprise`. */
const backward = byForm(FORMS, (index, form, isProvisional) => {
  'use gpu';
  const solved = substituteJoint(index, form, isProvisional === 0);
  Joints.$.links[index].change = SpatialVector(solved.change);
  return solved.surprise;
});

/** A provisional step may be taken back in part, so it breaks no joint. */
function applyChange(index: number, isProvisional: boolean): void {
  'use gpu';
  const link = Joints.$.links[index];
  const warm = SpatialVector(Joints.$.joints[index].impulse);
  let change = SpatialVector(link.change);
  let share = d.f32(1);
  if (!isProvisional) share = bear(index, plus(warm, change));
  if (share < 1) change = minus(scaled(plus(warm, change), share), warm);
  applyImpulse(index, link.rows.armA, link.rows.armB, plus(warm, change));
  for (const end of tgpu.unroll(std.range(2))) {
    const body = Joints.$.jointedBodies[link.records[end]];
    const wrench = wrenchFrom(change, end === 0 ? link.rows.armA : link.rows.armB);
    if (isMovable(link.records[end])) body.laterImpulse = plusScaled(body.laterImpulse, wrench, d.f32(2 * end - 1));
  }
}

/** Passes a step on to the supports. It takes back the part that would need one to pull, or to leave its friction cone. */
function loadSupports(first: number): void {
  'use gpu';
  let share = d.f32(1);
  for (let index = d.u32(first); index !== NONE; index = Joints.$.links[index].next) {
    for (let end = d.u32(0); end < 2 * d.u32(acts(index)); end++)
      share = std.min(share, feasibleShareOf(Joints.$.links[index].records[end]));
  }
  for (let index = d.u32(first); index !== NONE; index = Joints.$.links[index].next) {
    const link = Joints.$.links[index];
    if (acts(index) && share < 1)
      applyImpulse(
        index,
        link.rows.armA,
        link.rows.armB,
        plusScaled(Joints.$.joints[index].impulse, link.change, share - 1),
      );
    for (let end = d.u32(0); end < 2 * d.u32(acts(index)); end++) takeUp(link.records[end], share);
  }
}

/** One tree. No two share a dynamic body, so none race. */
export const solveTrees = wideKernel((at) => {
  'use gpu';
  const first = Joints.$.jointOrder[at];
  let addsTension = true;
  for (let step = 0; step < MAX_NEWTON_STEPS; step++) {
    let last = d.u32(first);
    let isProvisional = false;
    for (let index = d.u32(first); index !== NONE; index = Joints.$.links[index].next) {
      if (acts(index)) {
        begin(index, d.u32(0));
        if (resetBodies(index)) isProvisional = true;
      }
      last = index;
    }
    for (let index = d.u32(first); index !== NONE; index = Joints.$.links[index].next) {
      if (acts(index)) forward(index, d.u32(0));
    }
    let surprise = d.f32(0);
    for (let index = d.u32(last); index !== NONE; index = Joints.$.links[index].previous) {
      if (!acts(index)) continue;
      surprise = std.max(surprise, backward(index, d.u32(isProvisional)));
      applyChange(index, isProvisional);
      if (addsTension && !isProvisional) addTension(index);
    }
    if (isProvisional) loadSupports(first);
    else if (surprise < JOINT_SURPRISE) break;
    else addsTension = false;
  }
});
