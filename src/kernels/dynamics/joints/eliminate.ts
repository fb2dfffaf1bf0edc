/**
 * LDLᵀ elimination of one joint's rows, as a Newton step from the last substep's impulses. Sₖⱼ is row k's speed for a unit
 * impulse of row j, and sₖ its speed so far.
 *
 *   forward    Gₖⱼ = Sₖⱼ − Σ(i < j) Gₖᵢ Gⱼᵢ mᵢ        sₖ ← sₖ + Σ(j < k) Gₖⱼ Δλⱼ
 *              Δλₖ and mₖ are from the row's own law, at the speed sₖ and the inverse mass Gₖₖ
 *   backward   Δλₖ ← Δλₖ − mₖ (pₖ · Q + Σ(j > k) Gⱼₖ Δλⱼ)
 *
 * A locked row has mₖ = 1 / Gₖₖ, and one that is free or saturated has 0. In a tree, pₖ is the response of the body on the
 * root's side, and Q the later joints' impulse on that body. Position error is a second right-hand side.
 */
import { tgpu, d, std } from 'typegpu';
import { hasFlag } from '../../core/bodies/flags.ts';
import { plusScaled, power, SpatialVector } from '../../core/math/spatial.ts';
import { squared, TINY } from '../../core/math/vector.ts';
import { substepLength } from '../../core/substeps.ts';
import { MAX_JOINT_TURN } from '../../core/tolerances.ts';
import { ANGULAR, AXES, JointKind, Place } from './constants.ts';
import { driveResponse, Response } from './drive.ts';
import {
  addDisplacement,
  addVelocity,
  inertiaScaleOf,
  isMovable,
  minus,
  plus,
  responseOf,
  scaled,
  stableInertiaOf,
  twistAt,
  wrenchFrom,
} from './ends.ts';
import type { Form } from './forms.ts';
import { axisAt, hasRow, isLocked, jacobianOf } from './rows.ts';
import { Pivots, type Rows } from './schemas.ts';
import { Joints } from './state.ts';

/** b's twist less a's, at the anchor. */
export function relativeAt(rows: Rows, a: SpatialVector, b: SpatialVector): SpatialVector {
  'use gpu';
  return minus(twistAt(b, rows.armB), twistAt(a, rows.armA));
}

/** The last substep's impulses, along this substep's rows. */
export function warmImpulseOf(form: Form, rows: Rows): SpatialVector {
  'use gpu';
  let impulse = SpatialVector();
  for (const k of tgpu.unroll(std.range(AXES))) {
    if (hasRow(form, k)) impulse = plusScaled(impulse, jacobianOf(form, k, rows.rows[k].axis), rows.rows[k].impulse);
  }
  return impulse;
}

/**
 * Roughly a free body's twist at an anchor, for an impulse there. Its inertia is taken to be the same about every axis, so
 * that a structure shares its load alike however it is turned.
 */
function yieldOf(record: number, arm: d.v3f, impulse: SpatialVector): SpatialVector {
  'use gpu';
  const body = Joints.$.jointedBodies[record];
  const turning = body.medianInverseInertia * inertiaScaleOf(record);
  const swing = std.cross(std.cross(arm, impulse.linear), arm);
  return SpatialVector({
    linear: impulse.linear * body.inverseMass + swing * turning,
    angular: impulse.angular * turning,
  });
}

/** The compliance that an infinite moment calls for. */
function leakOf(record: number, wrench: SpatialVector): number {
  'use gpu';
  return Joints.$.jointedBodies[record].leastCompliance * squared(wrench.angular);
}

/** How firmly a joint's rows hold. */
export const Firmness = d.struct({
  /** On a change of impulse, as a share of the row's inverse mass. A steady load causes no creep. */
  compliance: d.f32,
  /** The same on a locked row's whole impulse, and the share of an error that is corrected. */
  relaxation: d.f32,
  correction: d.f32,
});
export type Firmness = d.Infer<typeof Firmness>;

type Eliminate = (
  index: number,
  form: Form,
  rows: Rows,
  velocity: SpatialVector,
  shift: SpatialVector,
  firmness: Firmness,
) => Pivots;

/**
 * Makes the forward pass, given a body's response to an impulse. `velocity` and `shift` are relative, at the anchor: the
 * first with the warm start in it, and the second by the position corrections that `rows` does not show.
 */
export function eliminatingWith(respond: (record: number, impulse: SpatialVector) => SpatialVector): Eliminate {
  return (index, form, rows, velocity, shift, firmness) => {
    'use gpu';
    const link = Joints.$.links[index];
    const keepsA = hasFlag(link.place, Place.keepsA);
    const reach = MAX_JOINT_TURN * (std.length(rows.armA) + std.length(rows.armB));
    let locked = SpatialVector();
    for (const k of tgpu.unroll(std.range(AXES))) {
      if (isLocked(form, k)) locked = plusScaled(locked, jacobianOf(form, k, rows.rows[k].axis), rows.rows[k].impulse);
    }
    const pivots = Pivots();
    for (const k of tgpu.unroll(std.range(AXES))) {
      if (hasRow(form, k)) {
        const row = rows.rows[k];
        const pivot = pivots.rows[k];
        const jacobian = jacobianOf(form, k, row.axis);
        const onA = wrenchFrom(jacobian, rows.armA);
        const onB = wrenchFrom(jacobian, rows.armB);
        const moveA = respond(link.records.x, onA);
        const moveB = respond(link.records.y, onB);
        const response = plus(twistAt(moveA, rows.armA), twistAt(moveB, rows.armB));
        let kept = SpatialVector({
          linear: std.select(moveB.linear, std.neg(moveA.linear), keepsA),
          angular: std.select(moveB.angular, std.neg(moveA.angular), keepsA),
        });
        let inverseMass = power(jacobian, response);
        const yields = plus(yieldOf(link.records.x, rows.armA, jacobian), yieldOf(link.records.y, rows.armB, jacobian));
        const relaxed = scaled(yields, std.select(0, firmness.relaxation, isLocked(form, k)));
        const compliance = firmness.compliance * power(jacobian, yields) + power(jacobian, relaxed);
        // These act on the whole impulse. Against an infinite moment, that would otherwise grow without bound.
        const leak = leakOf(link.records.x, onA) + leakOf(link.records.y, onB);
        let speed = power(jacobian, velocity) + power(locked, relaxed) + leak * row.impulse - row.bias;
        let moved = power(jacobian, shift);
        for (const j of tgpu.unroll(std.range(k))) {
          const earlier = pivots.rows[j];
          const other = jacobianOf(form, j, rows.rows[j].axis);
          let coupling = power(other, response) + std.select(0, power(other, relaxed), isLocked(form, j));
          for (const i of tgpu.unroll(std.range(j)))
            coupling -= pivot.couplings[i] * (earlier.couplings[i] * pivots.rows[i].mass);
          pivot.couplings[j] = coupling;
          inverseMass -= coupling * (coupling * earlier.mass);
          speed += coupling * earlier.change;
          moved += coupling * earlier.correction;
          kept = plusScaled(
            kept,
            SpatialVector({ linear: earlier.linear, angular: earlier.angular }),
            -coupling * earlier.mass,
          );
        }
        inverseMass = std.max(inverseMass, 0) + compliance + leak;
        const mass = std.select(0, 1 / std.max(inverseMass, TINY), inverseMass > 0);
        let result = Response({
          impulse: -speed * mass,
          mass,
          error: row.position,
        });
        if (!isLocked(form, k)) {
          result = driveResponse(index, axisAt(form, k), row, speed - inverseMass * row.impulse, inverseMass);
          result.impulse = std.select(0, result.impulse, mass > 0) - row.impulse;
          result.mass = std.min(result.mass, mass);
        }
        const most = std.select(reach, MAX_JOINT_TURN, axisAt(form, k) >= ANGULAR);
        pivot.linear = d.vec3f(kept.linear);
        pivot.angular = d.vec3f(kept.angular);
        pivot.mass = result.mass;
        pivot.change = result.impulse;
        pivot.correction = (std.clamp(-firmness.correction * result.error, -most, most) - moved) * result.mass;
      }
    }
    return pivots;
  };
}

/** Impulses on b at the anchor. `surprise` is the most that a driven row's speed differs from what its law was given. */
export const Solved = d.struct({ change: SpatialVector, correction: SpatialVector, surprise: d.f32 });
export type Solved = d.Infer<typeof Solved>;

/** The backward pass. `later` and `laterCorrection` are Q, for the velocities and for the positions. */
export function backSubstitutingWith(
  isInTree: boolean,
): (form: Form, rows: Rows, pivots: Pivots, later: SpatialVector, laterCorrection: SpatialVector) => Solved {
  return (form, rows, pivots, later, laterCorrection) => {
    'use gpu';
    const solved = Solved();
    const effects = d.arrayOf(d.vec2f, AXES)();
    for (const k of tgpu.unroll([5, 4, 3, 2, 1, 0])) {
      if (hasRow(form, k)) {
        const pivot = pivots.rows[k];
        const kept = SpatialVector({ linear: pivot.linear, angular: pivot.angular });
        let effect = d.vec2f(effects[k]);
        if (isInTree) effect += d.vec2f(power(later, kept), power(laterCorrection, kept));
        const impulses = d.vec2f(pivot.change, pivot.correction) - effect * pivot.mass;
        for (const j of tgpu.unroll(std.range(k))) effects[j] += impulses * pivot.couplings[j];
        const jacobian = jacobianOf(form, k, rows.rows[k].axis);
        solved.change = plusScaled(solved.change, jacobian, impulses.x);
        solved.correction = plusScaled(solved.correction, jacobian, impulses.y);
        solved.surprise = std.max(solved.surprise, std.select(std.abs(effect.x), 0, isLocked(form, k)));
      }
    }
    return solved;
  };
}

/** The change of velocity that an impulse on b at the anchor gives a (end 0) or b. */
export function changeAt(index: number, end: number, arm: d.v3f, impulse: SpatialVector): SpatialVector {
  'use gpu';
  return responseOf(Joints.$.links[index].records[end], wrenchFrom(scaled(impulse, 2 * d.f32(end) - 1), arm));
}

/** Makes an impulse the joint's own, in place of its last. */
export function applyImpulse(index: number, armA: d.v3f, armB: d.v3f, impulse: SpatialVector): void {
  'use gpu';
  const link = Joints.$.links[index];
  const joint = Joints.$.joints[index];
  joint.impulse = SpatialVector(impulse);
  for (const end of tgpu.unroll(std.range(2))) {
    if (isMovable(link.records[end])) {
      const change = changeAt(index, d.u32(end), end === 0 ? armA : armB, impulse);
      addVelocity(link.slots[end], minus(change, joint.changes[end]));
      joint.changes[end] = SpatialVector(change);
    }
  }
}

export function applyCorrection(index: number, armA: d.v3f, armB: d.v3f, correction: SpatialVector): void {
  'use gpu';
  const link = Joints.$.links[index];
  for (const end of tgpu.unroll(std.range(2))) {
    if (isMovable(link.records[end]))
      addDisplacement(link.slots[end], changeAt(index, d.u32(end), end === 0 ? armA : armB, correction));
  }
}

/** Adds a joint's tension to its bodies' sums. */
export function addTension(index: number): void {
  'use gpu';
  const link = Joints.$.links[index];
  const impulse = d.vec3f(Joints.$.joints[index].impulse.linear);
  for (const end of tgpu.unroll(std.range(2))) {
    const inertia = stableInertiaOf(impulse, end === 0 ? link.frameA.position : link.frameB.position);
    if (isMovable(link.records[end])) Joints.$.jointedBodies[link.records[end]].nextStableInertia += inertia;
  }
}

/** The share of an impulse that a joint bears. If that is under 1 it breaks, and has no rows from then on. */
export function bear(index: number, impulse: SpatialVector): number {
  'use gpu';
  const link = Joints.$.links[index];
  const overload = std.max(squared(impulse.linear * link.fragility.x), squared(impulse.angular * link.fragility.y));
  if (overload <= 1 || link.kind === JointKind.none) return 1;
  link.modes = 0;
  link.breakLoad = impulse.linear * (1 / substepLength());
  Joints.$.joints[index].broken = 1;
  return std.inverseSqrt(overload);
}
