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
import { plusScaled, power, SpatialVector } from '../../core/math/spatial.ts';
import { squared, TINY } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { CLOSING_COMPLIANCE, JOINT_CORRECTION, LINKAGE_RELAXATION, MAX_JOINT_TURN } from '../../core/tolerances.ts';
import { ANGULAR, Articulation, AXES, JointKind } from './constants.ts';
import { driveResponse, Response } from './drive.ts';
import {
  addDisplacement,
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
import { slotOf } from './lists.ts';
import { Pivot, Pivots, type Row, type Rows } from './schemas.ts';
import { Joints } from './state.ts';

/** A joint's two bodies, of which the first is the one whose response a pivot keeps. `sign` is -1 if that is a. */
export const Ends = d.struct({
  slots: d.vec2u,
  records: d.vec2u,
  arms: d.arrayOf(d.vec3f, 2),
  sign: d.f32,
  /** Each one's `Articulation` as the joint is eliminated. */
  articulations: d.vec2u,
});
export type Ends = d.Infer<typeof Ends>;

export function endsOf(index: number, rows: Rows, keepsA: boolean): Ends {
  'use gpu';
  const link = Joints.$.links[index];
  return Ends({
    slots: std.select(link.slots.yx, link.slots, keepsA),
    records: std.select(link.records.yx, link.records, keepsA),
    arms: [std.select(rows.armB, rows.armA, keepsA), std.select(rows.armA, rows.armB, keepsA)],
    sign: std.select(d.f32(1), d.f32(-1), keepsA),
    articulations: d.vec2u(Articulation.free),
  });
}

/** b's twist less a's at the anchor, given those of the first end and of the second. */
export function relativeAt(ends: Ends, first: SpatialVector, second: SpatialVector): SpatialVector {
  'use gpu';
  return scaled(minus(twistAt(first, ends.arms[0]), twistAt(second, ends.arms[1])), ends.sign);
}

/** The same, given a's and b's. An end that does not move has the other's `Motion`, which is left out. */
export function relativeOf(index: number, rows: Rows, a: SpatialVector, b: SpatialVector): SpatialVector {
  'use gpu';
  const records = Joints.$.links[index].records;
  return relativeAt(endsOf(index, rows, false), scaled(b, d.f32(records.y !== 0)), scaled(a, d.f32(records.x !== 0)));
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

/** Roughly a free body's inverse mass along a row, with the same inertia about every axis. */
function yieldOf(record: number, wrench: SpatialVector): number {
  'use gpu';
  const body = Joints.$.jointedBodies[record];
  return squared(wrench.linear) * body.inverseMass + squared(wrench.angular) * body.medianInverseInertia;
}

/** The same for both of a row's bodies. */
export function yieldAlong(jacobian: SpatialVector, ends: Ends): number {
  'use gpu';
  const first = yieldOf(ends.records.x, wrenchFrom(jacobian, ends.arms[0]));
  return first + yieldOf(ends.records.y, wrenchFrom(jacobian, ends.arms[1]));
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
  /** The share of an error that is corrected. */
  correction: d.f32,
  /** Whether the earlier rows may already hold this one, or nearly, as in a linkage. */
  mayBeSingular: d.bool,
  /** Whether the second right-hand side is the rows' target speeds, in place of their errors. */
  isTrial: d.bool,
});
export type Firmness = d.Infer<typeof Firmness>;

/** The greatest correction that one linear step can be trusted with: of a linear row, and of an angular one. */
function reachOf(armA: d.v3f, armB: d.v3f): d.v2f {
  'use gpu';
  return d.vec2f(std.length(armA) + std.length(armB), 1) * MAX_JOINT_TURN;
}

function reachAlong(form: Form, k: number, reach: d.v2f): number {
  'use gpu';
  return std.select(reach.x, reach.y, axisAt(form, k) >= ANGULAR);
}

/** The displacement along the kth row that removes an error. */
function shiftFor(form: Form, k: number, reach: d.v2f, error: number): number {
  'use gpu';
  return std.clamp(-error, -reachAlong(form, k, reach), reachAlong(form, k, reach));
}

/** A row once the earlier ones hold: Gₖₖ, sₖ, and how far their position corrections have moved it. */
export const Unsolved = d.struct({ inverseMass: d.f32, speed: d.f32, moved: d.f32 });
export type Unsolved = d.Infer<typeof Unsolved>;

/** The kth row's pivot by its own law, without its p or its couplings. */
export function solveRow(
  index: number,
  form: Form,
  k: number,
  row: Row,
  ends: Ends,
  firmness: Firmness,
  unsolved: Unsolved,
): Pivot {
  'use gpu';
  const onFirst = wrenchFrom(jacobianOf(form, k, row.axis), ends.arms[0]);
  const onSecond = wrenchFrom(jacobianOf(form, k, row.axis), ends.arms[1]);
  const free = yieldAlong(jacobianOf(form, k, row.axis), ends);
  // When a linkage is closed after the substeps, its limits give way to its locked rows.
  const isClosing = firmness.mayBeSingular && firmness.correction === 1;
  const compliance = std.select(firmness.compliance, CLOSING_COMPLIANCE, isClosing && !isLocked(form, k)) * free;
  const relaxation = std.select(0, LINKAGE_RELAXATION * compliance, firmness.mayBeSingular);
  // These act on the whole impulse. Against an infinite moment, that would otherwise grow without bound.
  const leak = leakOf(ends.records.x, onFirst) + leakOf(ends.records.y, onSecond);
  const speed = unsolved.speed + (leak + relaxation) * row.impulse - row.bias;
  const inverseMass = std.max(unsolved.inverseMass, 0) + compliance + leak;
  const mass = std.select(0, 1 / std.max(inverseMass, TINY), inverseMass > 0);
  let result = Response({ impulse: -speed * mass, mass, error: row.position, excess: 0, approach: 0 });
  if (!isLocked(form, k)) {
    result = driveResponse(index, axisAt(form, k), row, speed - inverseMass * row.impulse, inverseMass);
    result.impulse = std.select(0, result.impulse, mass > 0) - row.impulse;
    result.mass = std.min(result.mass, mass);
  }
  const reach = reachOf(ends.arms[0], ends.arms[1]);
  const shift = shiftFor(form, k, reach, firmness.correction * result.error);
  const pivot = Pivot();
  pivot.mass = result.mass;
  pivot.excess = result.excess;
  pivot.change = result.impulse;
  pivot.correction = (shift - unsolved.moved) * result.mass;
  if (firmness.isTrial) {
    pivot.correction = (row.bias + result.approach - unsolved.moved) * result.mass;
  } else if (firmness.mayBeSingular && !isClosing) {
    // Near a dead centre a small error would call for a large move. This bounds that, in the norm of kinetic energy.
    const most = reachAlong(form, k, reach) * std.sqrt(result.mass / std.max(free, TINY));
    pivot.correction = std.clamp(pivot.correction, -most, most);
  }
  return pivot;
}

type Eliminate = (
  index: number,
  form: Form,
  rows: Rows,
  ends: Ends,
  velocity: SpatialVector,
  shift: SpatialVector,
  firmness: Firmness,
) => Pivots;

/**
 * Makes the forward pass, given a body's response to an impulse. `velocity` and `shift` are relative, at the anchor: the
 * first with the warm start in it, and the second by the position corrections that `rows` does not show.
 */
export function eliminatingWith(
  respond: (ends: Ends, end: number, impulse: SpatialVector) => SpatialVector,
): Eliminate {
  return (index, form, rows, ends, velocity, shift, firmness) => {
    'use gpu';
    const pivots = Pivots();
    for (const k of tgpu.unroll(std.range(AXES))) {
      if (hasRow(form, k)) {
        const row = rows.rows[k];
        const pivot = pivots.rows[k];
        const jacobian = jacobianOf(form, k, row.axis);
        const onFirst = wrenchFrom(jacobian, ends.arms[0]);
        const onSecond = wrenchFrom(jacobian, ends.arms[1]);
        const move = respond(ends, d.u32(0), onFirst);
        const response = plus(twistAt(move, ends.arms[0]), twistAt(respond(ends, d.u32(1), onSecond), ends.arms[1]));
        let kept = scaled(move, ends.sign);
        const unsolved = Unsolved({
          inverseMass: power(jacobian, response),
          speed: power(jacobian, velocity),
          moved: power(jacobian, shift),
        });
        for (const j of tgpu.unroll(std.range(k))) {
          const earlier = pivots.rows[j];
          const other = jacobianOf(form, j, rows.rows[j].axis);
          let coupling = power(other, response);
          for (const i of tgpu.unroll(std.range(j)))
            coupling -= pivot.couplings[i] * (earlier.couplings[i] * pivots.rows[i].mass);
          pivot.couplings[j] = coupling;
          unsolved.inverseMass -= coupling * (coupling * earlier.mass);
          unsolved.speed += coupling * earlier.change;
          unsolved.moved += coupling * earlier.correction;
          kept = plusScaled(
            kept,
            SpatialVector({ linear: earlier.linear, angular: earlier.angular }),
            -coupling * earlier.mass,
          );
        }
        const solved = solveRow(index, form, d.u32(k), row, ends, firmness, unsolved);
        pivot.linear = d.vec3f(kept.linear);
        pivot.angular = d.vec3f(kept.angular);
        pivot.mass = solved.mass;
        pivot.excess = solved.excess;
        pivot.change = solved.change;
        pivot.correction = solved.correction;
      }
    }
    return pivots;
  };
}

/** The forward pass again, by the masses and couplings of an earlier one. Those hold only if every row is locked. */
export function substituteForward(form: Form, rows: Rows, earlier: Pivots, velocity: SpatialVector): Pivots {
  'use gpu';
  const reach = reachOf(rows.armA, rows.armB);
  const pivots = Pivots(earlier);
  for (const k of tgpu.unroll(std.range(AXES))) {
    const row = rows.rows[k];
    const pivot = pivots.rows[k];
    const speed = power(jacobianOf(form, k, row.axis), velocity);
    let wanted = d.vec2f(row.bias - speed, shiftFor(form, k, reach, JOINT_CORRECTION * row.position));
    for (const j of tgpu.unroll(std.range(k)))
      wanted -= d.vec2f(pivots.rows[j].change, pivots.rows[j].correction) * pivot.couplings[j];
    pivot.change = wanted.x * pivot.mass;
    pivot.correction = wanted.y * pivot.mass;
  }
  return pivots;
}

/** Keeps the kth row's mass and couplings. */
export function storeFactors(index: number, k: number, pivot: Pivot): void {
  'use gpu';
  const stored = Joints.$.links[index].pivots.rows[k];
  stored.mass = pivot.mass;
  for (const j of tgpu.unroll(std.range(AXES - 1))) if (j < k) stored.couplings[j] = pivot.couplings[j];
}

export function storedFactorsOf(index: number, form: Form): Pivots {
  'use gpu';
  const pivots = Pivots();
  for (const k of tgpu.unroll(std.range(AXES))) {
    if (hasRow(form, k)) pivots.rows[k] = Pivot(Joints.$.links[index].pivots.rows[k]);
  }
  return pivots;
}

/** Impulses on b at the anchor, and each row's part of them. `surprise` is the most that a driven row's speed differs from what its law was given. */
export const Solved = d.struct({
  change: SpatialVector,
  correction: SpatialVector,
  rowChanges: d.arrayOf(d.f32, AXES),
  rowCorrections: d.arrayOf(d.f32, AXES),
  surprise: d.f32,
});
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
        solved.rowChanges[k] = impulses.x;
        solved.rowCorrections[k] = impulses.y;
        solved.change = plusScaled(solved.change, jacobian, impulses.x);
        solved.correction = plusScaled(solved.correction, jacobian, impulses.y);
        solved.surprise = std.max(solved.surprise, std.select(std.abs(effect.x) + pivot.excess, 0, isLocked(form, k)));
      }
    }
    return solved;
  };
}

/** The change of velocity that an impulse on b at the anchor gives a (end 0) or b. */
function changeAt(index: number, end: number, arm: d.v3f, impulse: SpatialVector): SpatialVector {
  'use gpu';
  return responseOf(Joints.$.links[index].records[end], wrenchFrom(scaled(impulse, 2 * d.f32(end) - 1), arm));
}

/** The velocity that an end would have with this impulse in place of the joint's last. */
export function velocityWith(index: number, end: number, arm: d.v3f, impulse: SpatialVector): SpatialVector {
  'use gpu';
  const link = Joints.$.links[index];
  const motion = Core.$.motions[link.slots[end]];
  return SpatialVector({
    linear: motion.velocity + changeAt(index, end, arm, minus(impulse, link.impulse)).linear,
    angular: motion.spin + (changeAt(index, end, arm, impulse).angular - link.spinChanges[end]),
  });
}

/**
 * Makes an impulse the joint's own, in place of its last, and gives each `velocityWith` it. It reads both bodies before it
 * writes either, so none is read twice.
 */
export function applyImpulse(index: number, armA: d.v3f, armB: d.v3f, impulse: SpatialVector): SpatialVector[] {
  'use gpu';
  const link = Joints.$.links[index];
  const velocities = [velocityWith(index, d.u32(0), armA, impulse), velocityWith(index, d.u32(1), armB, impulse)];
  for (const end of tgpu.unroll(std.range(2))) {
    if (isMovable(link.records[end])) {
      Core.$.motions[link.slots[end]].velocity = d.vec3f(velocities[end].linear);
      Core.$.motions[link.slots[end]].spin = d.vec3f(velocities[end].angular);
      link.spinChanges[end] = d.vec3f(changeAt(index, d.u32(end), end === 0 ? armA : armB, impulse).angular);
    }
  }
  link.impulse.linear = d.vec3f(impulse.linear);
  link.impulse.angular = d.vec3f(impulse.angular);
  return velocities;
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
export function addTension(index: number, impulse: d.v3f): void {
  'use gpu';
  const link = Joints.$.links[index];
  for (const end of tgpu.unroll(std.range(2))) {
    const inertia = stableInertiaOf(impulse, link.armLengths[end], link.substep);
    if (isMovable(link.records[end])) Joints.$.jointedBodies[link.records[end]].stableInertia += inertia;
  }
}

/** The share of an impulse that a joint bears. If that is under 1 it breaks, and has no rows from then on. */
export function bear(index: number, impulse: SpatialVector): number {
  'use gpu';
  const link = Joints.$.links[index];
  const overload = std.max(squared(impulse.linear * link.fragility.x), squared(impulse.angular * link.fragility.y));
  if (overload <= 1 || link.kind === JointKind.none) return 1;
  link.modes = 0;
  link.breakLoad = impulse.linear * (1 / link.substep);
  Joints.$.joints[slotOf(index)].broken = 1;
  return std.inverseSqrt(overload);
}
