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
import { wideKernel } from '../../core/kernel.ts';
import { SpatialVector } from '../../core/math/spatial.ts';
import { substepScale } from '../../core/substeps.ts';
import { JOINT_CORRECTION, LOOP_RELAXATION, ROD_RELAXATION, ROUNDING_COMPLIANCE } from '../../core/tolerances.ts';
import { ANGULAR, AXES, JointKind } from './constants.ts';
import {
  addTension,
  applyCorrection,
  applyImpulse,
  backSubstitutingWith,
  bear,
  changeAt,
  eliminatingWith,
  Firmness,
  relativeAt,
  warmImpulseOf,
} from './eliminate.ts';
import { minus, plus, responseOf, scaled, velocityOfEnd } from './ends.ts';
import { byForm } from './forms.ts';
import { isLocked, rowsOf } from './rows.ts';
import { afterInList, startOfList } from './lists.ts';
import { Joints } from './state.ts';

const eliminate = eliminatingWith(responseOf);
const backSubstitute = backSubstitutingWith(false);

const solveAlone = byForm(['point', 'weld', 'rod'], (index, form, isReversed) => {
  'use gpu';
  const isFirst = isReversed === 0;
  const link = Joints.$.links[index];
  const joint = Joints.$.joints[index];
  const rows = rowsOf(index, form, false);
  const relaxation = std.select(LOOP_RELAXATION, ROD_RELAXATION, form.kind === JointKind.distance) * substepScale();
  // As y / h, in the order of the rows.
  const strains = [d.vec3f(joint.strain.linear), d.vec3f(joint.strain.angular)];
  for (const k of tgpu.unroll(std.range(AXES))) {
    const strain = std.select(
      0,
      strains[k < ANGULAR ? 0 : 1][k % 3] + rows.rows[k].rate * d.f32(isFirst),
      isLocked(form, k),
    );
    strains[k < ANGULAR ? 0 : 1][k % 3] = strain;
    rows.rows[k].bias -= relaxation * link.stiffness * strain;
  }
  const warm = warmImpulseOf(form, rows);
  let a = velocityOfEnd(link.slots.x, link.records.x);
  let b = velocityOfEnd(link.slots.y, link.records.y);
  if (isFirst) {
    a = plus(minus(a, joint.changes[0]), changeAt(index, d.u32(0), rows.armA, warm));
    b = plus(minus(b, joint.changes[1]), changeAt(index, d.u32(1), rows.armB, warm));
  }
  const firmness = Firmness({
    compliance: ROUNDING_COMPLIANCE,
    relaxation,
    correction: JOINT_CORRECTION,
  });
  const pivots = eliminate(index, form, rows, relativeAt(rows, a, b), SpatialVector(), firmness);
  const solved = backSubstitute(form, rows, pivots, SpatialVector(), SpatialVector());
  const impulse = plus(warm, solved.change);
  applyImpulse(index, rows.armA, rows.armB, scaled(impulse, bear(index, impulse)));
  applyCorrection(index, rows.armA, rows.armB, solved.correction);
  if (isFirst) {
    addTension(index);
    joint.strain = SpatialVector({ linear: strains[0], angular: strains[1] });
  }
  return d.f32(0);
});

/** One joint of a colour, or the last colour's list. No two of a colour share a dynamic body, so none race. */
export const solveLoops = wideKernel((at, isReversed) => {
  'use gpu';
  for (let index = startOfList(at, isReversed); index !== NONE; index = afterInList(index, isReversed)) {
    if (Joints.$.links[index].kind !== JointKind.none) solveAlone(index, isReversed);
  }
});
