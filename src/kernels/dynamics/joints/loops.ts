/**
 * Joints that lie on loops. Each is solved exactly by itself, and they are coupled by Gauss-Seidel iteration over their
 * colours: forward and then back in each substep. Warm-started sweeps in one direction only are not symmetric, and a wall's
 * slow modes then grow.
 *
 * Rigid joints that are redundant can bear a load in many ways, and a sweep would leave it on those that come first. So each
 * locked row sums its speed into a strain y, as if it were elastic, and its impulse relaxes toward that of the spring:
 *
 *   Δλ = −m (J v − b + η κ y / h) − η λ,    y ← y + h (J v − b)
 *
 * At rest λ = −κ m y / h, which is how an elastic structure shares its load, in whatever order it is solved. The strain is
 * only counted: position corrections still close the joint.
 */
import { tgpu, d, std } from 'typegpu';
import { NONE } from '../../core/constants.ts';
import { wideKernel, type Kernel } from '../../core/kernel.ts';
import { power, SpatialVector } from '../../core/math/spatial.ts';
import { substepScale } from '../../core/substeps.ts';
import { JOINT_CORRECTION, LOOP_RELAXATION, ROD_RELAXATION, ROUNDING_COMPLIANCE } from '../../core/tolerances.ts';
import { ANGULAR, AXES, JointKind } from './constants.ts';
import {
  addTension,
  applyCorrection,
  applyImpulse,
  backSubstitutingWith,
  bear,
  eliminatingWith,
  endsOf,
  Firmness,
  relativeAt,
  velocityWith,
  warmImpulseOf,
  type Solved,
} from './eliminate.ts';
import { displacementOfEnd, plus, responseOf, scaled, velocityOfEnd } from './ends.ts';
import { byForm, type Form } from './forms.ts';
import { isLocked, jacobianOf, rowsOf, storedRowsOf, storeRows } from './rows.ts';
import type { Rows } from './schemas.ts';
import { afterInList, startOfList } from './lists.ts';
import { Joints } from './state.ts';

const eliminate = eliminatingWith(responseOf);
const backSubstitute = backSubstitutingWith(false);

const FORMS = ['point', 'weld', 'rod'] as const;

function relaxationOf(form: Form): number {
  'use gpu';
  return std.select(LOOP_RELAXATION, ROD_RELAXATION, form.kind === JointKind.distance) * substepScale();
}

/** Solves a joint by itself, given its bodies' velocities with its rows' impulses in them, and applies the result. */
function solveAlone(index: number, form: Form, rows: Rows, a: SpatialVector, b: SpatialVector): Solved {
  'use gpu';
  const ends = endsOf(index, rows, false);
  const firmness = Firmness({
    compliance: ROUNDING_COMPLIANCE,
    relaxation: relaxationOf(form),
    correction: JOINT_CORRECTION,
  });
  const pivots = eliminate(index, form, rows, ends, relativeAt(ends, b, a), SpatialVector(), firmness);
  const solved = backSubstitute(form, rows, pivots, SpatialVector(), SpatialVector());
  const impulse = plus(warmImpulseOf(form, rows), solved.change);
  applyImpulse(index, rows.armA, rows.armB, scaled(impulse, bear(index, impulse)));
  applyCorrection(index, rows.armA, rows.armB, solved.correction);
  return solved;
}

/** How far each row has been moved by its bodies' displacements, to first order. */
function displacementsAlong(index: number, form: Form, rows: Rows): number[] {
  'use gpu';
  const link = Joints.$.links[index];
  const a = displacementOfEnd(link.slots.x, link.records.x);
  const moved = relativeAt(endsOf(index, rows, false), displacementOfEnd(link.slots.y, link.records.y), a);
  const along = d.arrayOf(d.f32, AXES)();
  for (const k of tgpu.unroll(std.range(AXES))) along[k] = power(jacobianOf(form, k, rows.rows[k].axis), moved);
  return along;
}

/** Builds a joint's rows and solves it. It leaves the rows for the way back, with their positions at no displacement. */
const forward = byForm(FORMS, (index, form) => {
  'use gpu';
  const link = Joints.$.links[index];
  const joint = Joints.$.joints[index];
  const rows = rowsOf(index, form, false);
  // As y / h, in the order of the rows.
  const strains = [d.vec3f(joint.strain.linear), d.vec3f(joint.strain.angular)];
  for (const k of tgpu.unroll(std.range(AXES))) {
    const strain = std.select(0, strains[k < ANGULAR ? 0 : 1][k % 3] + rows.rows[k].rate, isLocked(form, k));
    strains[k < ANGULAR ? 0 : 1][k % 3] = strain;
    rows.rows[k].bias -= relaxationOf(form) * link.stiffness * strain;
  }
  joint.strain = SpatialVector({ linear: strains[0], angular: strains[1] });
  const warm = warmImpulseOf(form, rows);
  const a = scaled(velocityWith(index, d.u32(0), rows.armA, warm), d.f32(link.records.x !== 0));
  const b = scaled(velocityWith(index, d.u32(1), rows.armB, warm), d.f32(link.records.y !== 0));
  const moved = displacementsAlong(index, form, rows);
  const solved = solveAlone(index, form, rows, a, b);
  addTension(index, warm.linear + solved.change.linear);
  for (const k of tgpu.unroll(std.range(AXES))) {
    rows.rows[k].impulse += solved.rowChanges[k];
    rows.rows[k].position -= moved[k];
  }
  storeRows(index, form, rows);
  return d.f32(0);
});

const back = byForm(FORMS, (index, form) => {
  'use gpu';
  const link = Joints.$.links[index];
  const a = velocityOfEnd(link.slots.x, link.records.x);
  const rows = storedRowsOf(index, form);
  const moved = displacementsAlong(index, form, rows);
  for (const k of tgpu.unroll(std.range(AXES))) rows.rows[k].position += moved[k];
  solveAlone(index, form, rows, a, velocityOfEnd(link.slots.y, link.records.y));
  return d.f32(0);
});

/** One joint of a colour, or the last colour's list. No two of a colour share a dynamic body, so none race. */
function sweeping(solve: typeof forward): Kernel {
  return wideKernel((at, isReversed) => {
    'use gpu';
    for (let index = startOfList(at, isReversed); index !== NONE; index = afterInList(index, isReversed)) {
      if (Joints.$.links[index].kind !== JointKind.none) solve(index, d.u32(0));
    }
  });
}

export const solveLoops = sweeping(forward);
export const solveLoopsBack = sweeping(back);
