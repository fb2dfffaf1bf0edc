/**
 * Direct solver for chains of joints: block-tridiagonal LDLᵀ elimination.
 *
 * In each substep it finds the impulses λ that give every constraint row of a chain (rows.ts) its target speed b:
 *
 *   (J M⁻¹ Jᵀ + ε) λ = b − J v + ε λ₀,    v ← v + M⁻¹ Jᵀ λ
 *
 * v excludes the chain's impulses λ₀ of the last substep, and ε is a small diagonal compliance. A link (one joint of
 * the chain) shares a body only with its two neighbours, so the matrix is block tridiagonal, with blocks of up to
 * 6 × 6, and is solved in linear time. It is never formed. Instead each row k keeps wₖ, the bodies' response to its
 * unit impulse while all earlier rows hold. Only rows j of the same link and the one before contribute to it.
 *
 *   forward    wₖ = M⁻¹ Jₖᵀ − Σ(j < k) wⱼ (Jₖ wⱼ) / Dⱼ        Dₖ = Jₖ wₖ + εₖ
 *              sₖ = Jₖ v − εₖ λ₀ₖ                             v ← v + wₖ (bₖ − sₖ) / Dₖ, on a copy of v
 *   backward   λₖ = (bₖ − sₖ − wₖ · Σ(j > k) Jⱼᵀ λⱼ) / Dₖ
 *
 * Limits and motors are inequalities. The forward pass assumes the last substep's active set; the backward pass clamps
 * each row and records the new set. Position error is a second right-hand side of the same factorization, and moves the
 * bodies without changing their velocities (split impulse): Baumgarte's velocity bias would feed a whipping chain.
 * Chains are coupled to each other and to contacts by Gauss-Seidel iteration, one sweep per substep.
 *
 * Sources: the block Thomas algorithm (Golub and Van Loan, "Matrix Computations"). Baraff, "Linear-Time Dynamics using
 * Lagrange Multipliers", 1996, treats the same system for trees. The lagged active set is this project's own.
 */
import { tgpu, d, std } from 'typegpu';
import { kernel, wideKernel } from '../../core/kernel.ts';
import { plusScaled, power, SpatialVector } from '../../core/math/spatial.ts';
import { transform } from '../../core/math/symmetric.ts';
import { squared, TINY } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { CLOSING_COMPLIANCE, CLOSING_CORRECTION, ROUNDING_COMPLIANCE } from '../../core/tolerances.ts';
import { yieldWithLocks } from '../contacts/bracing.ts';
import { JointKind, Plan } from './constants.ts';
import { applyDrive, applyLimit, RowResult } from './drive.ts';
import { stableInertiaOf } from './geometry.ts';
import { constraintsOf, FREE, ROWS, SWING } from './rows.ts';
import { LinkBody, Row } from './schemas.ts';
import { Joints } from './state.ts';

/** An eliminated row's wⱼ on the body shared with the next link, and 1 / Dⱼ. These give the off-diagonal block of L. */
const Coupling = d.struct({ motion: SpatialVector, effectiveMass: d.f32 });
const Couplings = d.arrayOf(Coupling, ROWS);

/** M⁻¹ times an impulse on one body, with its inverse inertia scaled. */
function responseOf(end: LinkBody, inertiaScale: number, impulse: SpatialVector): SpatialVector {
  'use gpu';
  let linear = impulse.linear * end.inverseMass;
  if (end.bracing + d.f32(end.locks) > 0)
    linear = yieldWithLocks(impulse.linear, end.inverseMass, end.bracing, end.locks);
  return SpatialVector({ linear, angular: transform(end.diagonal, end.offDiagonal, impulse.angular) * inertiaScale });
}

function minus(x: SpatialVector, y: SpatialVector): SpatialVector {
  'use gpu';
  return SpatialVector({ linear: x.linear - y.linear, angular: x.angular - y.angular });
}

/** The body's velocity without the link's impulse of the last substep. */
function velocityOf(end: LinkBody): SpatialVector {
  'use gpu';
  const motion = Core.$.motions[end.slot];
  return minus(SpatialVector({ linear: motion.velocity * end.isBody, angular: motion.spin * end.isBody }), end.change);
}

function addVelocity(end: LinkBody, change: SpatialVector): void {
  'use gpu';
  if (end.inverseMass === 0) return;
  Core.$.motions[end.slot].velocity += change.linear;
  Core.$.motions[end.slot].spin += change.angular;
}

function addDisplacement(end: LinkBody, displacement: SpatialVector): void {
  'use gpu';
  if (end.inverseMass === 0) return;
  Core.$.motions[end.slot].shift += displacement.linear;
  Core.$.motions[end.slot].turn += displacement.angular;
}

/**
 * The factor on a body's inverse inertia that raises its inertia to at least `needed`. Tension acts on the lever arms
 * as a torsion spring, which would otherwise make a small body oscillate unstably. Nearest to Andrews, Teichmann and
 * Kry, "Geometric Stiffness for Real-time Constrained Multibody Dynamics", 2017, who add damping instead.
 */
function inertiaScaleFor(end: LinkBody, needed: number): number {
  'use gpu';
  return 1 / std.max(needed * end.medianInverseInertia, 1);
}

/** What the forward pass carries to the next link: the state of the body that they share. */
const ForwardState = d.struct({
  velocity: SpatialVector,
  shift: SpatialVector,
  inertiaScale: d.f32,
  couplings: Couplings,
});
type ForwardState = d.Infer<typeof ForwardState>;

/** Forward elimination of one link. Stores its factorized rows for `backSubstitute`. */
function eliminate(at: number, previous: ForwardState): ForwardState {
  'use gpu';
  const link = Joints.$.links[at];
  const next = Joints.$.links[at + link.continues].p;
  const constraints = constraintsOf(at);
  const onward = ForwardState();
  onward.velocity = plusScaled(velocityOf(link.n), next.change, -d.f32(link.continues));
  onward.inertiaScale = inertiaScaleFor(link.n, link.n.stableInertia + next.stableInertia * d.f32(link.continues));
  link.position = constraints.position;
  link.arm = d.vec3f(constraints.armN);
  link.inertiaScale = d.vec2f(previous.inertiaScale, onward.inertiaScale);
  let velocity = SpatialVector(previous.velocity);
  const closesLoop = link.n.inverseMass === 0;
  let shift = SpatialVector(previous.shift);
  const responsesP = d.arrayOf(SpatialVector, ROWS)();
  for (const k of tgpu.unroll(std.range(ROWS))) {
    const constraint = constraints.rows[k];
    const onP = SpatialVector({
      linear: std.neg(constraint.linear),
      angular: std.cross(constraint.linear, constraints.armP) - constraint.angular,
    });
    const onN = SpatialVector({
      linear: constraint.linear,
      angular: std.cross(constraints.armN, constraint.linear) + constraint.angular,
    });
    link.rows[k].inverseEffectiveMass = 0;
    if (squared(constraint.linear + constraint.angular) > 0) {
      let moveP = responseOf(link.p, previous.inertiaScale, onP);
      let moveN = responseOf(link.n, onward.inertiaScale, onN);
      const compliance =
        std.select(ROUNDING_COMPLIANCE, CLOSING_COMPLIANCE, closesLoop) * (power(onP, moveP) + power(onN, moveN));
      // This one acts on the whole impulse. Against an infinite moment, that would otherwise grow without bound.
      const leak = link.p.leastCompliance * squared(onP.angular) + link.n.leastCompliance * squared(onN.angular);
      for (const j of tgpu.unroll(std.range(ROWS))) {
        const coupling = previous.couplings[j];
        if (coupling.effectiveMass > 0)
          moveP = plusScaled(moveP, coupling.motion, -power(onP, coupling.motion) * coupling.effectiveMass);
      }
      for (const j of tgpu.unroll(std.range(k))) {
        const coupling = onward.couplings[j];
        const factor = -(power(onP, responsesP[j]) + power(onN, coupling.motion)) * coupling.effectiveMass;
        moveP = plusScaled(moveP, responsesP[j], factor);
        moveN = plusScaled(moveN, coupling.motion, factor);
      }
      const inverseEffectiveMass = std.max(power(onP, moveP) + power(onN, moveN), 0) + compliance + leak;
      // The compliance acts only on a change of impulse, so a steady load causes no creep.
      const load = power(link.impulse, SpatialVector({ linear: constraint.linear, angular: constraint.angular }));
      const speed = power(onP, velocity) + power(onN, onward.velocity) - compliance * load;
      const activeSet = k === FREE ? link.activeSet.zw : k === SWING ? link.activeSet.xy : d.vec2f(1, 0);
      const holdsSpeed =
        (activeSet.x > 0 || constraint.range.x === constraint.range.y || constraint.correction !== 0) &&
        inverseEffectiveMass > 0;
      const effectiveMass = std.select(0, 1 / std.max(inverseEffectiveMass, TINY), holdsSpeed);
      const impulse = std.select(
        activeSet.y,
        (std.min(std.max(activeSet.y * activeSet.x, constraint.range.x), constraint.range.y) - speed) * effectiveMass,
        holdsSpeed,
      );
      velocity = plusScaled(velocity, moveP, impulse);
      onward.velocity = plusScaled(onward.velocity, moveN, impulse);
      const correction =
        constraint.correction * std.select(1, CLOSING_CORRECTION, closesLoop) -
        power(onP, shift) -
        power(onN, onward.shift);
      shift = plusScaled(shift, moveP, correction * effectiveMass);
      onward.shift = plusScaled(onward.shift, moveN, correction * effectiveMass);
      responsesP[k] = SpatialVector(moveP);
      onward.couplings[k] = Coupling({ motion: moveN, effectiveMass });
      link.rows[k] = Row({
        linear: constraint.linear,
        angularP: onP.angular,
        angularN: onN.angular,
        speed,
        low: constraint.range.x,
        high: constraint.range.y,
        inverseEffectiveMass,
        correction,
        effectiveMass,
        moveP: moveP.linear,
        turnP: moveP.angular,
        moveN: moveN.linear,
        turnN: moveN.angular,
      });
    }
  }
  return onward;
}

/** What the backward pass carries: the later link's impulses on the shared body, and its change of velocity. */
const BackwardState = d.struct({ impulse: SpatialVector, change: SpatialVector, correction: SpatialVector });
type BackwardState = d.Infer<typeof BackwardState>;

/** Back substitution of one link. Applies its drive, limits and break threshold, and updates its next body. */
function backSubstitute(at: number, later: BackwardState): BackwardState {
  'use gpu';
  const link = Joints.$.links[at];
  let onP = SpatialVector();
  let onN = SpatialVector(later.impulse);
  let correctionP = SpatialVector();
  let correctionN = SpatialVector(later.correction);
  const activeSet = d.vec4f();
  for (const k of tgpu.unroll([5, 4, 3, 2, 1, 0])) {
    const row = link.rows[k];
    if (row.inverseEffectiveMass > 0) {
      const moveP = SpatialVector({ linear: row.moveP, angular: row.turnP });
      const moveN = SpatialVector({ linear: row.moveN, angular: row.turnN });
      const unitP = SpatialVector({ linear: std.neg(row.linear), angular: row.angularP });
      const unitN = SpatialVector({ linear: row.linear, angular: row.angularN });
      const speed = row.speed + power(onP, moveP) + power(onN, moveN);
      const correction = (row.correction - power(correctionP, moveP) - power(correctionN, moveN)) * row.effectiveMass;
      correctionP = plusScaled(correctionP, unitP, correction);
      correctionN = plusScaled(correctionN, unitN, correction);
      const before =
        k === FREE ? applyDrive(at, speed, row.inverseEffectiveMass) : RowResult({ impulse: 0, speed, holdsSpeed: 0 });
      const result = applyLimit(before, row.inverseEffectiveMass, d.vec2f(row.low, row.high));
      onP = plusScaled(onP, unitP, result.impulse);
      onN = plusScaled(onN, unitN, result.impulse);
      if (k >= SWING) {
        activeSet[2 * (k - SWING)] = result.holdsSpeed;
        activeSet[2 * (k - SWING) + 1] = std.select(result.impulse, result.speed, result.holdsSpeed > 0);
      }
    }
  }
  onN = minus(onN, later.impulse);
  const torque = onN.angular - std.cross(link.arm, onN.linear);
  const substep = Core.$.params.substep;
  const overload =
    std.max(std.length(onN.linear / link.drive.breakForce), std.length(torque / link.drive.breakTorque)) / substep;
  addDisplacement(link.n, responseOf(link.n, link.inertiaScale.y, correctionN));
  if (overload > 1) {
    // A breaking joint applies its impulse only up to the threshold.
    onP = plusScaled(SpatialVector(), onP, 1 / overload);
    onN = plusScaled(SpatialVector(), onN, 1 / overload);
    link.kind = JointKind.none;
    link.broke = 1;
  }
  const changeP = responseOf(link.p, link.inertiaScale.x, onP);
  const changeN = responseOf(link.n, link.inertiaScale.y, onN);
  const earlier = BackwardState({ impulse: onP, change: minus(changeP, link.p.change), correction: correctionP });
  addVelocity(link.n, plusScaled(later.change, minus(changeN, link.n.change), d.f32(1)));
  link.p.stableInertia = stableInertiaOf(onN.linear, link.p.arm);
  link.n.stableInertia = stableInertiaOf(onN.linear, link.n.arm);
  link.p.change = SpatialVector(changeP);
  link.n.change = SpatialVector(changeN);
  link.activeSet = d.vec4f(activeSet);
  link.impulse = SpatialVector({ linear: onN.linear, angular: torque });
  return earlier;
}

/** A batch's range of links, as first and end. */
function linksOf(batch: number): d.v2u {
  'use gpu';
  const at = Joints.$.jointPlan[Plan.batchesAt] + batch;
  return d.vec2u(Joints.$.jointPlan[at], Joints.$.jointPlan[at + 1]);
}

/** Solves one batch: a chain, or several in turn. No two batches of a colour share a dynamic body, so none race. */
export const solveJoints = wideKernel((batch) => {
  'use gpu';
  const links = linksOf(batch);
  let at = links.x;
  while (at < links.y && Joints.$.links[at].kind + Joints.$.links[at].broke === 0) at++;
  while (at < links.y) {
    const first = d.u32(at);
    const start = Joints.$.links[first].p;
    let previous = ForwardState({
      velocity: velocityOf(start),
      shift: SpatialVector(),
      inertiaScale: inertiaScaleFor(start, start.stableInertia),
      couplings: Couplings(),
    });
    for (let continues = true; continues; at++) {
      previous = eliminate(at, previous);
      continues = Joints.$.links[at].continues !== 0;
    }
    let later = BackwardState();
    for (let back = d.u32(at); back > first; back--) later = backSubstitute(back - 1, later);
    addVelocity(start, later.change);
    addDisplacement(start, responseOf(start, Joints.$.links[first].inertiaScale.x, later.correction));
  }
});

/** Warm starts one batch, by applying the last step's velocity changes again. Race-free as `solveJoints` is. */
export const warmJoints = kernel((batch) => {
  'use gpu';
  const links = linksOf(batch);
  for (let at = links.x; at < links.y; at++) {
    const link = Joints.$.links[at];
    addVelocity(link.p, link.p.change);
    addVelocity(link.n, link.n.change);
  }
});
