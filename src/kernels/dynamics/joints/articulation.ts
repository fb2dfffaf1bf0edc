/**
 * The direct solver for trees of joints, in linear time (Baraff, "Linear-Time Dynamics using Lagrange Multipliers", 1996).
 *
 * Joints are eliminated from the leaves in, as `eliminate.ts` describes. Each body keeps its articulated inverse inertia W,
 * which is its response while the joints so far hold: W ← W − Σ pₖ pₖᵀ mₖ for the body on the root's side. A joint to an
 * immovable body is one more leaf. Back substitution then goes from the root out.
 * Position errors are corrected by moving the bodies (split impulse): Baumgarte's velocity bias would feed a whipping chain.
 */
import { tgpu, d, std } from 'typegpu';
import { hasFlag } from '../../core/bodies/flags.ts';
import { plusScaled, SpatialVector } from '../../core/math/spatial.ts';
import { CLOSING_COMPLIANCE, JOINT_CORRECTION, ROUNDING_COMPLIANCE } from '../../core/tolerances.ts';
import { InverseInertia, responseBy, stiffened } from '../clusters/articulated.ts';
import { AXES, Place } from './constants.ts';
import {
  applyCorrection,
  backSubstitutingWith,
  eliminatingWith,
  endsOf,
  Firmness,
  relativeAt,
  storeFactors,
  type Ends,
  type Solved,
} from './eliminate.ts';
import { freeInverseInertiaOf, isMovable, plus, velocityOfEnd, wrenchFrom } from './ends.ts';
import type { Form } from './forms.ts';
import { hasRow, storedRowsOf } from './rows.ts';
import type { Rows } from './schemas.ts';
import { Joints } from './state.ts';

const eliminate = eliminatingWith((record, impulse) => {
  'use gpu';
  return responseBy(Joints.$.jointedBodies[record].articulated, impulse);
});

const backSubstitute = backSubstitutingWith(true);

/** Makes a body free, but for its supports. Gives whether it has any. */
function resetBody(record: number): boolean {
  'use gpu';
  const body = Joints.$.jointedBodies[record];
  if (!isMovable(record)) return false;
  if (body.supports === 0) {
    body.articulated = freeInverseInertiaOf(record);
    body.velocitySum = SpatialVector();
  }
  body.shiftSum = SpatialVector();
  body.laterImpulse = SpatialVector();
  body.laterCorrection = SpatialVector();
  return body.supports > 0;
}

/** Resets a joint's bodies, but for those of the joint before it, which are `done`. Gives whether any has supports. */
export function resetBodies(index: number, done: d.v2u): boolean {
  'use gpu';
  let isSupported = false;
  for (const end of tgpu.unroll(std.range(2))) {
    const record = Joints.$.links[index].records[end];
    if (record !== done.x && record !== done.y && resetBody(record)) isSupported = true;
  }
  return isSupported;
}

/** With the body on the root's side first. */
function endsInTree(index: number, rows: Rows): Ends {
  'use gpu';
  return endsOf(index, rows, hasFlag(Joints.$.links[index].place, Place.keepsA));
}

/**
 * The forward pass for one joint. At the end of a step it leaves velocities alone, and corrects positions in full, but
 * only the share `closing` of a redundant joint's error.
 */
export function eliminateJoint(index: number, form: Form, isFinal: boolean, closing: number): void {
  'use gpu';
  const link = Joints.$.links[index];
  const rows = storedRowsOf(index, form);
  const ends = endsInTree(index, rows);
  const kept = Joints.$.jointedBodies[ends.records.x];
  const other = Joints.$.jointedBodies[ends.records.y];
  const isRedundant = hasFlag(link.place, Place.isRedundant);
  const firmness = Firmness({
    compliance: std.select(ROUNDING_COMPLIANCE, CLOSING_COMPLIANCE, isRedundant),
    correction: std.select(std.select(JOINT_CORRECTION, 1, isFinal), closing, isRedundant),
  });
  let articulated = InverseInertia(kept.articulated);
  let velocitySum = SpatialVector(kept.velocitySum);
  let shiftSum = SpatialVector(kept.shiftSum);
  let velocity = SpatialVector();
  if (!isFinal) {
    const first = plus(velocityOfEnd(ends.slots.x, ends.records.x), velocitySum);
    velocity = relativeAt(ends, first, plus(velocityOfEnd(ends.slots.y, ends.records.y), other.velocitySum));
  }
  const pivots = eliminate(index, form, rows, ends, velocity, relativeAt(ends, shiftSum, other.shiftSum), firmness);
  for (const k of tgpu.unroll(std.range(AXES))) {
    if (hasRow(form, k)) {
      const pivot = pivots.rows[k];
      const stored = link.pivots.rows[k];
      const response = SpatialVector({ linear: pivot.linear, angular: pivot.angular });
      articulated = stiffened(articulated, response, pivot.mass);
      velocitySum = plusScaled(velocitySum, response, pivot.change);
      shiftSum = plusScaled(shiftSum, response, pivot.correction);
      stored.linear = d.vec3f(pivot.linear);
      stored.change = pivot.change;
      stored.angular = d.vec3f(pivot.angular);
      stored.correction = pivot.correction;
      storeFactors(index, k, pivot);
    }
  }
  if (!isMovable(ends.records.x)) return;
  kept.articulated = InverseInertia(articulated);
  if (!isFinal) kept.velocitySum = SpatialVector(velocitySum);
  kept.shiftSum = SpatialVector(shiftSum);
}

/** Adds an impulse of a joint to one of its bodies' sums of the later joints' impulses. */
function addingTo(
  sum: 'laterImpulse' | 'laterCorrection',
): (index: number, rows: Rows, impulse: SpatialVector) => void {
  return (index, rows, impulse) => {
    'use gpu';
    const ends = endsInTree(index, rows);
    for (const end of tgpu.unroll(std.range(2))) {
      const body = Joints.$.jointedBodies[ends.records[end]];
      const total = plusScaled(body[sum], wrenchFrom(impulse, ends.arms[end]), end === 0 ? ends.sign : -ends.sign);
      if (isMovable(ends.records[end])) body[sum] = SpatialVector(total);
    }
  };
}

export const addLaterImpulse = addingTo('laterImpulse');
const addLaterCorrection = addingTo('laterCorrection');

/** The backward pass for one joint. It applies the correction, and leaves the change of impulse to the caller. */
export function substituteJoint(index: number, form: Form, rows: Rows, corrects: boolean): Solved {
  'use gpu';
  const kept = Joints.$.jointedBodies[endsInTree(index, rows).records.x];
  const solved = backSubstitute(form, rows, Joints.$.links[index].pivots, kept.laterImpulse, kept.laterCorrection);
  if (corrects) {
    applyCorrection(index, rows.armA, rows.armB, solved.correction);
    addLaterCorrection(index, rows, solved.correction);
  }
  return solved;
}
