import { d, std } from 'typegpu';
import { hasFlag } from '../../core/bodies/flags.ts';
import { counter } from '../../core/counters.ts';
import { FAR } from '../../core/constants.ts';
import { plusScaled, type SpatialVector } from '../../core/math/spatial.ts';
import { largestOfFour, roughLength, smallestOfFour, squared, TINY, total } from '../../core/math/vector.ts';
import { substepScale } from '../../core/substeps.ts';
import {
  DEEP_OVERLAP,
  IMPACT_SPEED,
  JAM_SPEED,
  MAX_PUSH_SPEED,
  PUSH_SHARE,
  SLOP,
  UNLOADING_FACTOR,
  UNLOADING_SPEED,
  WARM_START_GROWTH,
  WARM_START_SPEED,
  WOUND_SPEED,
} from '../../core/tolerances.ts';
import {
  atPoints,
  bitangentOf,
  frictionImpulseOf,
  frictionSlipOf,
  impulseToStop,
  loadOf,
  normalField,
  normalImpulse,
  rollingImpulseOf,
  valuesAt,
} from './plane.ts';
import { solvePoints, sweepPoints } from './points.ts';
import { Contacts } from './state.ts';
import {
  afterImpulse,
  CONVEYED,
  LOCKS,
  extraSubstepsAt,
  PairMotion,
  pressingSpeedOf,
  relative,
  substepLengthAt,
} from './velocities.ts';

/*
 * The contact constraint, by sequential impulses (projected Gauss-Seidel: Catto, "Iterative Dynamics with Temporal
 * Coherence", 2005) with speculative contacts. With effective mass m, normal velocity vₙ, substep h and accumulated
 * impulses λ:
 *
 *   normal     λₙ ← max(λₙ − m (vₙ + max(gap, 0) / h), 0)
 *   friction   λₜ ← λₜ − Mₜ vₜ,   ‖λₜ‖ ≤ μ λₙ      (two tangents and twist)
 *   rolling    λᵣ ← λᵣ − mᵣ ωₜ,   ‖λᵣ‖ ≤ resistance · λₙ
 *
 * Overlap is corrected in the displacements alone, like split impulses. Growth of λₙ beyond a limit is transient: it is
 * applied, but left out of the warm start.
 *
 * Where the sweeps have not converged, the warm start is a spring that a collision winds up. So it unloads more steeply
 * than it loads, and gives back little of that energy (Walton and Braun, "Viscosity, Granular-Temperature, and Stress
 * Calculations for Shearing Assemblies of Inelastic, Frictional Disks", 1986).
 */

/**
 * A solve iterates twice over a manifold's points, and this many times more when one closes at `IMPACT_SPEED` (1/25 of it if
 * unloaded), so that a flat collision ends flat.
 */
const IMPACT_SWEEPS = 4;

/**
 * The result of solving the normal: the slip after it, the total normal impulse, the change in normal impulse and its two
 * moments, the friction impulse that it was solved with, the transient fraction of the change, and the normal impulse to
 * release from the warm start.
 */
const Solved = d.struct({
  slip: d.vec3f,
  totalImpulse: d.f32,
  load: d.vec3f,
  frictionBefore: d.vec3f,
  transient: d.f32,
  released: d.f32,
});
type Solved = d.Infer<typeof Solved>;

/** The least velocity at which each point may separate: it may close by no more than its gap in this substep. */
export function targetsOf(index: number, gaps: d.v4f): d.v4f {
  'use gpu';
  // Closing tiny gaps under load would feed an oscillation, so a loaded contact has slop on both sides.
  const skin = std.select(0, SLOP, Contacts.$.contacts[index].impulse > 0);
  return std.max(gaps - d.vec4f(skin), d.vec4f()) * (-1 / substepLengthAt(index));
}

/**
 * Coulomb friction at the contact's centre. Sliding and twisting draw on one limit, as they do at real contact points:
 * the two tangent impulses, and the twist over the radius at which it acts, lie within a ball.
 */
function frictionFor(index: number, slip: d.v3f, totalImpulse: number): d.v3f {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const limit = contact.friction * totalImpulse;
  let frictionImpulse = contact.frictionImpulse + d.vec3f(impulseToStop(index, slip.xy), -contact.twistMass * slip.z);
  // Impulses are squared as speeds, so that no mass overflows or vanishes.
  const inverseMass = 1 / contact.mass;
  if (squared(frictionImpulse * inverseMass) > limit * inverseMass * (limit * inverseMass)) {
    // A sliding contact must resist along its slip, so every direction takes the same mass.
    const sliding = contact.frictionImpulse - slip * contact.slidingMass;
    frictionImpulse = sliding * std.min((limit * inverseMass) / std.max(std.length(sliding * inverseMass), TINY), 1);
  }
  return frictionImpulse;
}

/**
 * Holds each point to its target, given the relative `motion`. Growth of the impulse beyond `maxGrowth` stops a collision,
 * and is transient: warm-starting it would push again after the bodies had stopped, and make them bounce.
 */
export function solveNormal(index: number, motion: SpatialVector, targets: d.v4f, maxGrowth: number): Solved {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const before = contact.impulse;
  let field = normalField(index, motion);
  let slip = frictionSlipOf(index, motion);
  let frictionBefore = d.vec3f(contact.frictionImpulse);
  let load = d.vec3f(std.max(contact.mass * (targets.x - field.x), -before), 0, 0);
  let impulse = before + std.min(load.x, maxGrowth);
  if (contact.points > 1) {
    const patch = Contacts.$.patches[index];
    // Friction and a face's moments are strongly coupled. Solved in one order only, they make tall stacks flutter.
    if (contact.points > 2 && before > 0) {
      frictionBefore = frictionFor(index, slip, before);
      field +=
        (frictionBefore - contact.frictionImpulse) * d.mat3x3f(contact.coupling, patch.couplingU, patch.couplingV);
    }
    const wanted = targets - atPoints(index, field);
    let change = sweepPoints(index, wanted, patch.impulses, sweepPoints(index, wanted, patch.impulses, d.vec4f()));
    if (largestOfFour(wanted) > std.select(IMPACT_SPEED / 25, IMPACT_SPEED, before > 0))
      change = solvePoints(index, wanted, patch.impulses, change, IMPACT_SWEEPS);
    load = loadOf(index, change);
    slip += patch.couplingU * load.y + patch.couplingV * load.z;
    patch.impulses += change * (maxGrowth / std.max(load.x, maxGrowth));
    impulse = total(patch.impulses);
  }
  contact.impulse = impulse;
  return Solved({
    slip: slip + contact.coupling * load.x,
    totalImpulse: std.max(before + load.x, 0),
    load,
    frictionBefore,
    transient: std.select(0, 1 - maxGrowth / std.max(load.x, maxGrowth), load.x > maxGrowth),
    released: 0,
  });
}

/** Solves friction for a slip, and gives its change of impulse together with a `load` along the normal. */
export function solveFriction(index: number, slip: d.v3f, totalImpulse: number, load: d.v3f): SpatialVector {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const frictionImpulse = frictionFor(index, slip, totalImpulse);
  const change = frictionImpulseOf(index, frictionImpulse - contact.frictionImpulse);
  contact.frictionImpulse = d.vec3f(frictionImpulse);
  return plusScaled(normalImpulse(index, load), change, d.f32(1));
}

/** A torque against rolling, of at most the normal force times the rolling resistance. */
function solveRolling(index: number, motions: PairMotion, totalImpulse: number): PairMotion {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const roll = motions.b.angular - motions.a.angular;
  const old = d.vec2f(contact.rollingImpulse);
  const wanted = old - d.vec2f(std.dot(roll, contact.tangent), std.dot(roll, bitangentOf(index))) * contact.rollingMass;
  const rollingImpulse =
    wanted *
    std.min((contact.rolling * (totalImpulse / contact.mass)) / std.max(std.length(wanted / contact.mass), TINY), 1);
  contact.rollingImpulse = d.vec2f(rollingImpulse);
  return afterImpulse(index, motions, rollingImpulseOf(index, rollingImpulse - old));
}

/** The warm start's normal impulse and its two moments. */
function warmLoadOf(index: number): d.v3f {
  'use gpu';
  let load = d.vec3f(Contacts.$.contacts[index].impulse, 0, 0);
  if (Contacts.$.contacts[index].points > 1) load = loadOf(index, Contacts.$.patches[index].impulses);
  return load;
}

/** Applies the last step's impulses. */
export function warmStart(index: number, motions: PairMotion): PairMotion {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const load = warmLoadOf(index);
  const impulse = plusScaled(normalImpulse(index, load), frictionImpulseOf(index, contact.frictionImpulse), d.f32(1));
  if (contact.rolling > 0) impulse.angular += rollingImpulseOf(index, contact.rollingImpulse).angular;
  return afterImpulse(index, motions, impulse);
}

/** Each point's separation after the bodies' displacements so far, to first order. */
export function gapsOf(index: number, displacements: PairMotion): d.v4f {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const opened = normalField(index, relative(index, displacements));
  let gaps = d.vec4f(contact.separation + opened.x, FAR, FAR, FAR);
  if (contact.points > 1) gaps = Contacts.$.patches[index].separations + atPoints(index, opened);
  return gaps;
}

export function isUnloaded(index: number): boolean {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  return (
    contact.impulse + squared(contact.frictionImpulse) + std.dot(contact.rollingImpulse, contact.rollingImpulse) === 0
  );
}

/** Whether a contact holds no impulse, and no point of it will close in this substep: there is nothing to solve. */
export function isIdle(index: number, motions: PairMotion, gaps: d.v4f): boolean {
  'use gpu';
  const field = normalField(index, relative(index, motions));
  return isUnloaded(index) && smallestOfFour(std.min(gaps, gaps + valuesAt(index, field) * substepLengthAt(index))) > 0;
}

/**
 * The speed at which a kinematic body may sink into another during a jam. Nothing can stop it, so a pile that it presses
 * against a wall would otherwise wind up without bound, and then burst.
 */
function giveWayOf(index: number): number {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const pressing = std.max(pressingSpeedOf(index), 0);
  return std.clamp(
    contact.impulse / (contact.mass * substepScale(extraSubstepsAt(index))) - JAM_SPEED,
    0,
    2 * pressing,
  );
}

export function solveVelocities(index: number, motions: d.ref<PairMotion>, gaps: d.v4f): Solved {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const maxGrowth = contact.mass * WARM_START_SPEED + contact.impulse * WARM_START_GROWTH;
  let targets = targetsOf(index, gaps);
  if (counter(Contacts.counters.anyJam) !== 0) targets -= d.vec4f(giveWayOf(index));
  const solved = solveNormal(index, relative(index, motions.$), targets, maxGrowth);
  let load = d.vec3f(solved.load);
  if (contact.rolling > 0) {
    motions.$ = solveRolling(index, afterImpulse(index, motions.$, normalImpulse(index, load)), solved.totalImpulse);
    solved.slip = frictionSlipOf(index, relative(index, motions.$));
    load = d.vec3f();
  }
  motions.$ = afterImpulse(index, motions.$, solveFriction(index, solved.slip, solved.totalImpulse, load));
  const unloading = UNLOADING_FACTOR * (-solved.load.x - contact.mass * UNLOADING_SPEED);
  solved.released = std.max(std.min(unloading, contact.impulse - contact.mass * WOUND_SPEED), 0);
  const change = std.abs(solved.load.x) + roughLength(contact.frictionImpulse - solved.frictionBefore);
  contact.errors.x = change / contact.mass;
  return solved;
}

export function hasTransient(solved: Solved): boolean {
  'use gpu';
  return solved.transient + solved.released > 0;
}

/** Takes what is transient or released out of the contact's warm start. Returns the change of velocity that is due to it. */
export function transientChange(index: number, solved: Solved): PairMotion {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const share = solved.released / std.max(contact.impulse, TINY);
  const frictionImpulse =
    (contact.frictionImpulse - solved.frictionBefore) * solved.transient + contact.frictionImpulse * share;
  const load = solved.load * solved.transient + warmLoadOf(index) * share;
  const impulse = plusScaled(frictionImpulseOf(index, frictionImpulse), normalImpulse(index, load), d.f32(1));
  contact.frictionImpulse -= frictionImpulse;
  contact.impulse *= 1 - share;
  if (contact.points > 1) Contacts.$.patches[index].impulses *= 1 - share;
  contact.impactImpulse += solved.totalImpulse;
  return afterImpulse(index, PairMotion(), impulse);
}

/** Whether a contact has no rolling resistance, locks or conveyor, and there is no jam. */
export function isPlain(index: number): boolean {
  'use gpu';
  const flags = Contacts.$.contacts[index].massFlags;
  const rolling = Contacts.$.contacts[index].rolling;
  const jams = counter(Contacts.counters.anyJam);
  return !(rolling > 0 || hasFlag(flags, LOCKS) || hasFlag(flags, CONVEYED) || jams !== 0);
}

export function isPenetrating(gaps: d.v4f): boolean {
  'use gpu';
  return smallestOfFour(gaps) < -SLOP;
}

/** Moves overlapping bodies apart, the lighter one further. Their velocities stay, so this adds no kinetic energy. */
export function pushOut(index: number, displacements: PairMotion, gaps: d.v4f): PairMotion {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  // Aiming inside the slop lets a resting contact stop needing this.
  const excess = std.neg(gaps) - d.vec4f(SLOP / 2);
  const targets = std.min(
    std.min(excess, std.max(excess * PUSH_SHARE, excess - d.vec4f(DEEP_OVERLAP))),
    d.vec4f(MAX_PUSH_SPEED * substepLengthAt(index)),
  );
  let load = d.vec3f(contact.mass * targets.x, 0, 0);
  if (contact.points > 1) load = loadOf(index, sweepPoints(index, targets, d.vec4f(), d.vec4f()));
  return afterImpulse(index, displacements, normalImpulse(index, load));
}
