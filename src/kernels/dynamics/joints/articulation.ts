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
import {
  CLOSING_COMPLIANCE,
  CLOSING_CORRECTION,
  JOINT_CORRECTION,
  ROUNDING_COMPLIANCE,
} from '../../core/tolerances.ts';
import { InverseInertia, responseBy, stiffened } from '../clusters/articulated.ts';
import { AXES, JointKind, Place } from './constants.ts';
import {
  applyCorrection,
  backSubstitutingWith,
  eliminatingWith,
  Firmness,
  relativeAt,
  type Solved,
} from './eliminate.ts';
import { freeInverseInertiaOf, isMovable, plus, velocityOfEnd, wrenchFrom } from './ends.ts';
import type { Form } from './forms.ts';
import { hasRow, isLocked } from './rows.ts';
import { Pivot, type Rows } from './schemas.ts';
import { Joints } from './state.ts';

const eliminate = eliminatingWith((record, impulse) => {
  'use gpu';
  return responseBy(Joints.$.jointedBodies[record].articulated, impulse);
});

const backSubstitute = backSubstitutingWith(true);

export function acts(index: number): boolean {
  'use gpu';
  return Joints.$.links[index].kind !== JointKind.none;
}

/** The record of the body on the root's side. */
function keptBy(index: number): number {
  'use gpu';
  const link = Joints.$.links[index];
  return std.select(link.records.y, link.records.x, hasFlag(link.place, Place.keepsA));
}

export function storeRows(index: number, form: Form, rows: Rows): void {
  'use gpu';
  const stored = Joints.$.links[index].rows;
  stored.armA = d.vec3f(rows.armA);
  stored.armB = d.vec3f(rows.armB);
  for (const k of tgpu.unroll(std.range(AXES))) {
    if (hasRow(form, k)) {
      const row = rows.rows[k];
      stored.rows[k].axis = d.vec3f(row.axis);
      stored.rows[k].position = row.position;
      stored.rows[k].bias = row.bias;
      stored.rows[k].rate = row.rate;
      stored.rows[k].impulse = row.impulse;
      stored.rows[k].deflection = row.deflection;
      if (!isLocked(form, k)) stored.rows[k].shares = d.vec2f(row.shares);
    }
  }
}

/** Makes a joint's bodies free, but for their supports. Gives whether either has any. */
export function resetBodies(index: number): boolean {
  'use gpu';
  const link = Joints.$.links[index];
  let isSupported = false;
  for (const end of tgpu.unroll(std.range(2))) {
    const body = Joints.$.jointedBodies[link.records[end]];
    if (isMovable(link.records[end])) {
      if (body.supports > 0) {
        isSupported = true;
      } else {
        body.articulated = freeInverseInertiaOf(link.records[end]);
        body.velocitySum = SpatialVector();
      }
      body.shiftSum = SpatialVector();
      body.laterImpulse = SpatialVector();
      body.laterCorrection = SpatialVector();
    }
  }
  return isSupported;
}

/** The forward pass for one joint. At the end of a step it leaves velocities alone, and corrects positions in full. */
export function eliminateJoint(index: number, form: Form, isFinal: boolean): void {
  'use gpu';
  const link = Joints.$.links[index];
  const a = Joints.$.jointedBodies[link.records.x];
  const b = Joints.$.jointedBodies[link.records.y];
  const isRedundant = hasFlag(link.place, Place.isRedundant);
  const firmness = Firmness({
    compliance: std.select(ROUNDING_COMPLIANCE, CLOSING_COMPLIANCE, isRedundant),
    relaxation: 0,
    correction: std.select(std.select(JOINT_CORRECTION, 1, isFinal), CLOSING_CORRECTION, isRedundant),
  });
  let velocity = SpatialVector();
  const shift = relativeAt(link.rows, a.shiftSum, b.shiftSum);
  if (!isFinal) {
    const velocityA = plus(velocityOfEnd(link.slots.x, link.records.x), a.velocitySum);
    velocity = relativeAt(link.rows, velocityA, plus(velocityOfEnd(link.slots.y, link.records.y), b.velocitySum));
  }
  const pivots = eliminate(index, form, link.rows, velocity, shift, firmness);
  const kept = Joints.$.jointedBodies[keptBy(index)];
  let articulated = InverseInertia(kept.articulated);
  let velocitySum = SpatialVector(kept.velocitySum);
  let shiftSum = SpatialVector(kept.shiftSum);
  for (const k of tgpu.unroll(std.range(AXES))) {
    if (hasRow(form, k)) {
      const pivot = pivots.rows[k];
      const response = SpatialVector({ linear: pivot.linear, angular: pivot.angular });
      articulated = stiffened(articulated, response, pivot.mass);
      velocitySum = plusScaled(velocitySum, response, pivot.change);
      shiftSum = plusScaled(shiftSum, response, pivot.correction);
      link.pivots.rows[k] = Pivot(pivot);
    }
  }
  if (!isMovable(keptBy(index))) return;
  kept.articulated = InverseInertia(articulated);
  if (!isFinal) kept.velocitySum = SpatialVector(velocitySum);
  kept.shiftSum = SpatialVector(shiftSum);
}

/** The backward pass for one joint. It applies the correction, and leaves the change of impulse to the caller. */
export function substituteJoint(index: number, form: Form, corrects: boolean): Solved {
  'use gpu';
  const link = Joints.$.links[index];
  const kept = Joints.$.jointedBodies[keptBy(index)];
  const solved = backSubstitute(form, link.rows, link.pivots, kept.laterImpulse, kept.laterCorrection);
  if (corrects) {
    applyCorrection(index, link.rows.armA, link.rows.armB, solved.correction);
    for (const end of tgpu.unroll(std.range(2))) {
      const body = Joints.$.jointedBodies[link.records[end]];
      const wrench = wrenchFrom(solved.correction, end === 0 ? link.rows.armA : link.rows.armB);
      if (isMovable(link.records[end]))
        body.laterCorrection = plusScaled(body.laterCorrection, wrench, d.f32(2 * end - 1));
    }
  }
  return solved;
}
