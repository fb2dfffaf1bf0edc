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
import { NONE } from '../../core/constants.ts';
import { plusScaled, SpatialVector } from '../../core/math/spatial.ts';
import {
  CLOSING_COMPLIANCE,
  CLOSING_CORRECTION,
  FINAL_CLOSING_CORRECTION,
  JOINT_CORRECTION,
  LINKAGE_COMPLIANCE,
  ROUNDING_COMPLIANCE,
} from '../../core/tolerances.ts';
import { responseBy, stiffened } from '../clusters/articulated.ts';
import { Articulation, AXES, Place } from './constants.ts';
import {
  applyCorrection,
  backSubstitutingWith,
  eliminatingWith,
  endsOf,
  Firmness,
  relativeAt,
  storeFactors,
  yieldAlong,
  type Ends,
  type Solved,
} from './eliminate.ts';
import { isMovable, plus, scaled, velocityOfEnd, wrenchFrom } from './ends.ts';
import { formOf, type Form } from './forms.ts';
import { hasRow, isLocked, jacobianOf, storedRowsOf } from './rows.ts';
import { Articulated, type Rows } from './schemas.ts';
import { Joints } from './state.ts';

const eliminate = eliminatingWith((ends, end, impulse) => {
  'use gpu';
  const body = Joints.$.jointedBodies[ends.records[end]];
  return responseBy(body.articulated[ends.articulations[end]].inverseInertia, impulse);
});

const backSubstitute = backSubstitutingWith(true);

/**
 * Notes whether an earlier link holds each of a link's bodies, and that this one is their last so far. So no pass need
 * reset a body: the first link to reach it starts from its free inertia, or from no impulse. Call it in the tree's order.
 */
export function markOrder(index: number): void {
  'use gpu';
  const link = Joints.$.links[index];
  for (const end of tgpu.unroll(std.range(2))) {
    const body = Joints.$.jointedBodies[link.records[end]];
    if (isMovable(link.records[end])) body.places |= link.place;
    if (isMovable(link.records[end]) && !hasFlag(link.place, Place.isCut)) {
      link.place |= d.u32(body.lastLink !== NONE) * (end === 0 ? Place.followsOnA : Place.followsOnB);
      body.lastLink = index;
    }
  }
}

/** Each end's `Articulation` by the earlier links alone, with the body on the root's side first. */
export function followsOf(index: number): d.v2u {
  'use gpu';
  const place = Joints.$.links[index].place;
  const follows = std.min(d.vec2u(place & Place.followsOnA, place & Place.followsOnB), d.vec2u(Articulation.held));
  return std.select(follows.yx, follows, hasFlag(place, Place.keepsA));
}

/** With the body on the root's side first. */
export function endsInTree(index: number, rows: Rows): Ends {
  'use gpu';
  const ends = endsOf(index, rows, hasFlag(Joints.$.links[index].place, Place.keepsA));
  ends.articulations = std.min(followsOf(index) + supportsOf(ends.records), d.vec2u(Articulation.held));
  return ends;
}

export function supportsOf(records: d.v2u): d.v2u {
  'use gpu';
  return d.vec2u(Joints.$.jointedBodies[records.x].supports, Joints.$.jointedBodies[records.y].supports);
}

/**
 * At the end of a step an error is corrected in full, but only a share of a redundant joint's ever is. `pass` counts the
 * forward passes before this one: of the Newton step, or at the end of a step, of all.
 */
export function firmnessOf(index: number, inLinkage: boolean, isFinal: boolean, pass: number): Firmness {
  'use gpu';
  const isRedundant = hasFlag(Joints.$.links[index].place, Place.isRedundant);
  const least = std.select(ROUNDING_COMPLIANCE, LINKAGE_COMPLIANCE, inLinkage);
  const closing = std.select(CLOSING_CORRECTION, FINAL_CLOSING_CORRECTION * d.f32(pass === 0), isFinal);
  return Firmness({
    compliance: std.select(least, CLOSING_COMPLIANCE, isRedundant),
    correction: std.select(std.select(JOINT_CORRECTION, 1, isFinal), closing, isRedundant),
    mayBeSingular: inLinkage && !isRedundant,
    isTrial: inLinkage && !isFinal && pass === 0,
  });
}

/** The forward pass for one joint. At the end of a step it leaves velocities alone. */
export function eliminateJoint(index: number, form: Form, isFinal: boolean, firmness: Firmness): void {
  'use gpu';
  const link = Joints.$.links[index];
  const rows = storedRowsOf(index, form);
  const ends = endsInTree(index, rows);
  const kept = Articulated(Joints.$.jointedBodies[ends.records.x].articulated[ends.articulations.x]);
  const other = Joints.$.jointedBodies[ends.records.y].articulated[ends.articulations.y];
  let velocity = SpatialVector();
  if (!isFinal) {
    const first = plus(velocityOfEnd(ends.slots.x, ends.records.x), kept.velocitySum);
    velocity = relativeAt(ends, first, plus(velocityOfEnd(ends.slots.y, ends.records.y), other.velocitySum));
  }
  const pivots = eliminate(
    index,
    form,
    rows,
    ends,
    velocity,
    relativeAt(ends, kept.shiftSum, other.shiftSum),
    firmness,
  );
  for (const k of tgpu.unroll(std.range(AXES))) {
    if (hasRow(form, k)) {
      const pivot = pivots.rows[k];
      const stored = link.pivots.rows[k];
      const response = SpatialVector({ linear: pivot.linear, angular: pivot.angular });
      kept.inverseInertia = stiffened(kept.inverseInertia, response, pivot.mass);
      kept.velocitySum = plusScaled(kept.velocitySum, response, pivot.change);
      kept.shiftSum = plusScaled(kept.shiftSum, response, pivot.correction);
      stored.linear = d.vec3f(pivot.linear);
      stored.change = pivot.change;
      stored.angular = d.vec3f(pivot.angular);
      stored.correction = pivot.correction;
      if (!isLocked(form, k)) stored.excess = pivot.excess;
      storeFactors(index, k, pivot);
    }
  }
  if (isMovable(ends.records.x))
    Joints.$.jointedBodies[ends.records.x].articulated[Articulation.held] = Articulated(kept);
}

/** The record that has the later joints' impulses on the body on the root's side. That is record 0 if there are none. */
function laterRecordOf(index: number, ends: Ends): number {
  'use gpu';
  const isLast = Joints.$.jointedBodies[ends.records.x].lastLink === index;
  return std.select(ends.records.x, d.u32(0), isLast || !isMovable(ends.records.x));
}

/** Adds an impulse of a joint to one of its bodies' sums of the later joints' impulses. It is the first on the far body. */
function addingTo(
  sum: 'laterImpulse' | 'laterCorrection',
): (index: number, rows: Rows, impulse: SpatialVector) => void {
  return (index, rows, impulse) => {
    'use gpu';
    const ends = endsInTree(index, rows);
    const later = Joints.$.jointedBodies[laterRecordOf(index, ends)][sum];
    const totals = [
      plusScaled(later, wrenchFrom(impulse, ends.arms[0]), ends.sign),
      scaled(wrenchFrom(impulse, ends.arms[1]), -ends.sign),
    ];
    for (const end of tgpu.unroll(std.range(2))) {
      if (ends.articulations[end] === Articulation.held)
        Joints.$.jointedBodies[ends.records[end]][sum] = SpatialVector(totals[end]);
    }
  };
}

export const addLaterImpulse = addingTo('laterImpulse');
const addLaterCorrection = addingTo('laterCorrection');

/** The backward pass for one joint. It applies the correction, and leaves the change of impulse to the caller. */
export function substituteJoint(index: number, form: Form, rows: Rows, corrects: boolean): Solved {
  'use gpu';
  const later = Joints.$.jointedBodies[laterRecordOf(index, endsInTree(index, rows))];
  const solved = backSubstitute(form, rows, Joints.$.links[index].pivots, later.laterImpulse, later.laterCorrection);
  if (corrects) {
    applyCorrection(index, rows.armA, rows.armB, solved.correction);
    addLaterCorrection(index, rows, solved.correction);
  }
  return solved;
}

/**
 * The backward pass of a linkage's trial, for one joint. It takes from each row's target the part that no motion can give it.
 * Redundant rows' targets disagree after a blow, and that part would stress them without bound.
 */
export function reconcileTargets(index: number): void {
  'use gpu';
  const form = formOf(index);
  const rows = storedRowsOf(index, form);
  const solved = substituteJoint(index, form, rows, false);
  addLaterCorrection(index, rows, solved.correction);
  const compliance = LINKAGE_COMPLIANCE * d.f32(firmnessOf(index, true, false, d.u32(0)).mayBeSingular);
  for (const k of tgpu.unroll(std.range(AXES))) {
    const yielding = compliance * yieldAlong(jacobianOf(form, k, rows.rows[k].axis), endsInTree(index, rows));
    if (hasRow(form, k)) Joints.$.links[index].rows.rows[k].bias -= yielding * solved.rowCorrections[k];
  }
}
