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
 * only counted: position corrections still close the joint. The sweeps are a stiffer spring than that, and relaxing from
 * one to the other damps a structure's sway. Both have the same m, so that holds about every axis of a long or flat body.
 */
import { tgpu, d, std } from 'typegpu';
import { velocityOf } from '../../core/bodies/displacement.ts';
import { wideKernel, type Kernel } from '../../core/kernel.ts';
import { plusScaled, power, SpatialVector } from '../../core/math/spatial.ts';
import { Core } from '../../core/state.ts';
import {
  JOINT_CORRECTION,
  LOOP_RELAXATION,
  ROD_RELAXATION,
  ROUNDING_COMPLIANCE,
  LOOP_STIFFNESS,
  WELD_RELAXATION,
  WELD_STIFFNESS,
} from '../../core/tolerances.ts';
import { ANGULAR, AXES, JointKind } from './constants.ts';
import { mostHeldAt } from './drive.ts';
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
  relativeOf,
  storedFactorsOf,
  storeFactors,
  substituteForward,
  velocityWith,
  warmImpulseOf,
  type Solved,
} from './eliminate.ts';
import { displacementOfEnd, plus, responseOf, scaled } from './ends.ts';
import { byForm, isWeld, type Form } from './forms.ts';
import { hasAngularRows, hasRow, isLocked, jacobianOf, rowsOf, storedRowsOf, storeRows } from './rows.ts';
import { Pivots, Rows } from './schemas.ts';
import { overList } from './lists.ts';
import { Joints } from './state.ts';

const eliminate = eliminatingWith((ends, end, impulse) => {
  'use gpu';
  return responseOf(ends.records[end], impulse);
});
const backSubstitute = backSubstitutingWith(false);

const FORMS = ['point', 'weld', 'rod'] as const;

/** η and κ. */
function elasticityOf(index: number, form: Form): d.v2f {
  'use gpu';
  const link = Joints.$.links[index];
  const relaxation = std.select(LOOP_RELAXATION, ROD_RELAXATION, form.kind === JointKind.distance);
  const usual = std.select(d.vec2f(relaxation, LOOP_STIFFNESS), d.vec2f(WELD_RELAXATION, WELD_STIFFNESS), isWeld(form));
  return usual * d.vec2f(link.substep / Core.$.params.substep, link.stiffness);
}

/** The forward pass for a joint by itself. `velocity` is relative, with its rows' impulses in it. */
function eliminateAlone(index: number, form: Form, rows: Rows, velocity: SpatialVector): Pivots {
  'use gpu';
  const firmness = Firmness({
    compliance: ROUNDING_COMPLIANCE,
    correction: JOINT_CORRECTION,
    mayBeSingular: false,
    isTrial: false,
  });
  const bounded = Rows(rows);
  for (const k of tgpu.unroll(std.range(AXES)))
    bounded.rows[k].mostHeld = mostHeldAt(power(jacobianOf(form, k, rows.rows[k].axis), velocity));
  return eliminate(index, form, bounded, endsOf(index, rows, false), velocity, SpatialVector(), firmness);
}

/** Applies a solution, and gives the relative velocity after it. */
function applySolved(index: number, form: Form, rows: Rows, solved: Solved): SpatialVector {
  'use gpu';
  const impulse = plus(warmImpulseOf(form, rows), solved.change);
  const after = applyImpulse(index, rows.armA, rows.armB, scaled(impulse, bear(index, impulse)));
  applyCorrection(index, rows.armA, rows.armB, solved.correction);
  return relativeOf(index, rows, after[0], after[1]);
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

/**
 * Builds a joint's rows and solves it. It leaves the rows for the way back, with their positions at no displacement. The way
 * back has only to restore the locked rows' speeds, which become their biases.
 */
const forward = byForm(FORMS, (index, form) => {
  'use gpu';
  const link = Joints.$.links[index];
  const rows = rowsOf(index, form, false);
  const elasticity = elasticityOf(index, form);
  // As y / h, in the order of the rows.
  const strains = [d.vec3f(link.strain.linear), d.vec3f(link.strain.angular)];
  for (const k of tgpu.unroll(std.range(AXES))) {
    const strain = std.select(0, strains[k < ANGULAR ? 0 : 1][k % 3] + rows.rows[k].rate, isLocked(form, k));
    strains[k < ANGULAR ? 0 : 1][k % 3] = strain;
    rows.rows[k].bias -= elasticity.x * elasticity.y * strain;
  }
  link.strain.linear = d.vec3f(strains[0]);
  if (hasAngularRows(form)) link.strain.angular = d.vec3f(strains[1]);
  const warm = warmImpulseOf(form, rows);
  const a = velocityWith(index, d.u32(0), rows.armA, warm);
  const velocity = relativeOf(index, rows, a, velocityWith(index, d.u32(1), rows.armB, warm));
  const pivots = eliminateAlone(index, form, rows, velocity);
  const solved = backSubstitute(form, rows, pivots, SpatialVector(), SpatialVector());
  const moved = displacementsAlong(index, form, rows);
  for (const k of tgpu.unroll(std.range(AXES))) {
    if (hasRow(form, k)) storeFactors(index, k, pivots.rows[k]);
    if (isLocked(form, k)) {
      const relaxed = -elasticity.x * rows.rows[k].impulse;
      solved.rowChanges[k] += relaxed;
      solved.change = plusScaled(solved.change, jacobianOf(form, k, rows.rows[k].axis), relaxed);
    }
  }
  const after = applySolved(index, form, rows, solved);
  addTension(index, warm.linear + solved.change.linear);
  for (const k of tgpu.unroll(std.range(AXES))) {
    const row = rows.rows[k];
    row.impulse += solved.rowChanges[k];
    row.position -= moved[k];
    row.bias = std.select(row.bias, power(jacobianOf(form, k, row.axis), after), isLocked(form, k));
  }
  storeRows(index, form, rows);
  return d.f32(0);
});

const back = byForm(FORMS, (index, form) => {
  'use gpu';
  const slots = Joints.$.links[index].slots;
  const rows = storedRowsOf(index, form);
  const velocity = relativeOf(index, rows, velocityOf(slots.x), velocityOf(slots.y));
  const moved = displacementsAlong(index, form, rows);
  for (const k of tgpu.unroll(std.range(AXES))) rows.rows[k].position += moved[k];
  let pivots = Pivots();
  if (form.driven === 0) pivots = substituteForward(form, rows, storedFactorsOf(index, form), velocity);
  else pivots = eliminateAlone(index, form, rows, velocity);
  applySolved(index, form, rows, backSubstitute(form, rows, pivots, SpatialVector(), SpatialVector()));
  return d.f32(0);
});

/** One joint of a colour, or the last colour's list. No two of a colour share a dynamic body, so none race. */
function sweeping(solve: typeof forward): Kernel {
  return wideKernel(
    overList((index) => {
      'use gpu';
      solve(index, d.u32(0));
    }),
  );
}

export const solveLoops = sweeping(forward);
export const solveLoopsBack = sweeping(back);
