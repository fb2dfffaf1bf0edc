import { d, std } from 'typegpu';
import { velocityOf } from '../../core/bodies/displacement.ts';
import { hasFlag } from '../../core/bodies/flags.ts';
import { FAR, NONE } from '../../core/constants.ts';
import { counter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { plusScaled, SpatialVector } from '../../core/math/spatial.ts';
import { largestOfFour, roughLength, total } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { bodySkipsSubstep, substepLengthOf } from '../../core/substeps.ts';
import {
  BALANCING_PERIOD,
  CALM_RESIDUAL,
  CALM_STIFFNESS,
  CLUSTER_PUSH_SHARE,
  MAX_PUSH_SPEED,
  ROCKING_RESIDUAL,
  ROCKING_STIFFNESS,
  SLOP,
  WARM_START_SPEED,
} from '../../core/tolerances.ts';
import { gapsOf, targetsOf } from '../contacts/contact.ts';
import { frictionImpulseOf, normalField, valuesAt } from '../contacts/plane.ts';
import { Contacts } from '../contacts/state.ts';
import { excludeFromWarmStart } from '../contacts/sweeps.ts';
import {
  BALANCED,
  CONVEYED,
  displacementsOf,
  drivenMotionOf,
  inverseMassesOf,
  PairMotion,
  relative,
  responseTo,
  substepLengthAt,
  velocitiesOf,
} from '../contacts/velocities.ts';
import { impulsesOf, setImpulses, wrenchOf } from './blocks.ts';
import { Substep } from './constants.ts';
import { Outcome, solveToConvergence } from './converge.ts';
import { endAfter, firstEndOf } from './graph.ts';
import { beginParts, listPart, orderPart } from './order.ts';
import { Impulses } from './schemas.ts';
import { Clusters } from './state.ts';

/*
 * The direct solver, which follows each substep's Gauss-Seidel sweep. A sweep cannot carry a load through a much lighter
 * body or along a tall stack, so a cluster that it leaves with a large residual is solved to convergence, for:
 *
 *   velocities      What this adds to the impulses stops a collision, so none of it is warm-started.
 *   loads           The impulses that keep those velocities through another substep. They become the warm start, with
 *                   which the sweeps alone hold the cluster for as long as its loads stay the same.
 *   displacements   After the last substep, those that reduce its overlaps.
 */

const Problem = { velocities: 0, loads: 1, displacements: 2 } as const;

/** The greatest of a cluster's `Contact.errors`, and of its warm-start impulses over their effective masses. */
function errorsOf(cluster: number): d.v3f {
  'use gpu';
  let errors = d.vec3f();
  for (let slot = Clusters.$.vertices[cluster].cluster.root; slot !== NONE; slot = Clusters.$.vertices[slot].next) {
    for (let end = firstEndOf(slot); end !== NONE; end = endAfter(end)) {
      const contact = Contacts.$.contacts[end >>> 1];
      errors = std.max(errors, d.vec3f(contact.errors, contact.impulse / contact.mass));
    }
  }
  return errors;
}

/** A displacement is found as the velocity that would make it in one substep, from rest. */
function startVelocityOf(slot: number, problem: number): SpatialVector {
  'use gpu';
  if (problem === Problem.displacements) return SpatialVector();
  if (problem === Problem.velocities) return velocityOf(slot);
  const state = Core.$.substepStates[slot];
  const warm = plusScaled(velocityOf(slot), state.unconstrained, d.f32(-1));
  return plusScaled(velocityOf(slot), plusScaled(state.externalDelta, warm, d.f32(1)), d.f32(1));
}

function beginBlock(at: number, problem: number): void {
  'use gpu';
  const block = Clusters.$.clusterBlocks[at];
  const index = block.index;
  const contact = Contacts.$.contacts[index];
  const substep = substepLengthAt(index);
  const velocities = velocitiesOf(index);
  const before = displacementsOf(index);
  const time = std.select(0, substep, problem === Problem.displacements);
  const gaps = gapsOf(
    index,
    PairMotion({ a: plusScaled(before.a, velocities.a, time), b: plusScaled(before.b, velocities.b, time) }),
  );
  block.start = impulsesOf(index);
  if (problem === Problem.velocities) {
    const driven = drivenMotionOf(index);
    block.bias = SpatialVector({
      linear: driven.linear - std.cross(driven.angular, contact.armB),
      angular: driven.angular,
    });
    block.targets = targetsOf(index, gaps);
  } else if (problem === Problem.loads) {
    block.targets = std.min(block.targets, valuesAt(index, normalField(index, relative(index, velocities))));
  } else {
    const most = MAX_PUSH_SPEED * Core.$.params.timeStep;
    const excess = std.clamp((std.neg(gaps) - d.vec4f(SLOP / 2)) * CLUSTER_PUSH_SHARE, d.vec4f(), d.vec4f(most));
    block.targets = (excess - std.max(gaps, d.vec4f())) / substep;
    // A conveyor's friction must not displace anything.
    block.bias = SpatialVector();
    if (hasFlag(contact.massFlags, CONVEYED))
      block.bias = frictionImpulseOf(index, d.vec3f(std.neg(Contacts.$.patches[index].surfaceSlip), 0));
    setImpulses(index, Impulses());
  }
}

function begin(cluster: number, problem: number): void {
  'use gpu';
  const range = Clusters.$.vertices[cluster].cluster;
  Clusters.$.members[range.first].trial = SpatialVector();
  range.mass = 0;
  for (let at = range.first + 1; at <= range.first + range.members; at++) {
    const member = Clusters.$.members[at];
    const inverseMasses = inverseMassesOf(member.end >>> 1);
    range.mass += 1 / inverseMasses[member.end & 1];
    member.trial = startVelocityOf(member.slot, problem);
  }
  range.imposed = 0;
  for (let at = range.first; at < range.first + range.blocks; at++) {
    beginBlock(at, problem);
    const block = Clusters.$.clusterBlocks[at];
    if (problem === Problem.loads && range.stiffness > 1) Contacts.$.contacts[block.index].massFlags |= BALANCED;
    const lifting = largestOfFour(block.targets);
    range.imposed = std.max(range.imposed, std.max(lifting, roughLength(block.bias.linear)));
  }
}

/** No impulse can stop a kinematic body, so one that is warm-started in a jam would grow until it ejected something. */
function dropWarmStart(index: number): void {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const change = responseTo(index, wrenchOf(index, impulsesOf(index)));
  if (contact.inverseMassA > 0) excludeFromWarmStart(contact.a, change.a);
  if (contact.inverseMassB > 0) excludeFromWarmStart(contact.b, change.b);
  setImpulses(index, Impulses());
}

/** Puts back the impulses that the solve began with. */
function restoreImpulses(cluster: number, problem: number, outcome: number): void {
  'use gpu';
  const range = Clusters.$.vertices[cluster].cluster;
  for (let at = range.first; at < range.first + range.blocks; at++) {
    const block = Clusters.$.clusterBlocks[at];
    const contact = Contacts.$.contacts[block.index];
    const growth = contact.impulse - total(block.start.points);
    setImpulses(block.index, block.start);
    if (problem === Problem.displacements) continue;
    if (outcome === Outcome.jammed) dropWarmStart(block.index);
    else if (outcome === Outcome.solved && growth > range.mass * WARM_START_SPEED) contact.impactImpulse += growth;
  }
}

function applyToBodies(cluster: number, problem: number): void {
  'use gpu';
  const range = Clusters.$.vertices[cluster].cluster;
  for (let at = range.first + 1; at <= range.first + range.members; at++) {
    const slot = Clusters.$.members[at].slot;
    const trial = Clusters.$.members[at].trial;
    const change = plusScaled(trial, startVelocityOf(slot, problem), d.f32(-1));
    const motion = Core.$.motions[slot];
    if (problem === Problem.velocities) {
      motion.velocity = d.vec3f(trial.linear);
      motion.spin = d.vec3f(trial.angular);
      excludeFromWarmStart(slot, change);
    } else if (problem === Problem.loads) {
      excludeFromWarmStart(slot, plusScaled(SpatialVector(), change, d.f32(-1)));
    } else {
      motion.shift += change.linear * substepLengthOf(slot);
      motion.turn += change.angular * substepLengthOf(slot);
    }
  }
}

/** `exceeds` says whether its residual calls for a solve, and whether its overlap does. */
function solvePart(at: number, exceeds: d.v2b, trigger: number, tolerated: number): void {
  'use gpu';
  orderPart(at);
  let isMoved = exceeds.x;
  for (let problem = d.u32(0); problem <= Problem.displacements; problem++) {
    if (!std.select(isMoved, exceeds.y, problem === Problem.displacements)) continue;
    begin(at, problem);
    // Redundant overlaps have many solutions or none, and what the sweeps made of them would be noise.
    const outcome = solveToConvergence(
      at,
      std.select(0, trigger, problem === Problem.velocities),
      tolerated,
      problem === Problem.displacements,
    );
    const hasFailed = outcome >= Outcome.jammed;
    if (problem !== Problem.loads || hasFailed) restoreImpulses(at, problem, outcome);
    if (!hasFailed) applyToBodies(at, problem);
    isMoved = outcome === Outcome.solved;
  }
}

function solveCluster(at: number, substep: number): void {
  'use gpu';
  const cluster = Clusters.$.vertices[at].cluster;
  if (cluster.budget < 0 || bodySkipsSubstep(cluster.root)) return;
  const errors = errorsOf(at);
  // A collision that the sweeps are slow to stop winds up the warm start, which would then throw the bodies apart.
  const wound = errors.z / (2 * WARM_START_SPEED);
  // Most small residuals are a light body's own, and the sweeps remove those. So they wait for the last substep.
  const waiting = std.select(cluster.urgent, 0, substep === Substep.last);
  const tolerated = std.max(cluster.trigger + cluster.tumbling / (1 + wound * wound), waiting);
  const isDue = (counter(Core.counters.steps) + cluster.root) % BALANCING_PERIOD === 0;
  const isSwaying = isDue || errors.x > CALM_RESIDUAL || cluster.stiffness > CALM_STIFFNESS;
  // A rocking stack sinks into its springs at one edge, and pushing it out would feed the rocking.
  const isSlender = cluster.stiffness > std.select(1, ROCKING_STIFFNESS, errors.x > ROCKING_RESIDUAL);
  const trigger = std.select(tolerated, 0, isSlender && substep === Substep.first && isSwaying);
  const depth = (cluster.trigger + cluster.tumbling) * Core.$.params.timeStep + SLOP;
  const limits = d.vec2f(trigger, std.select(d.f32(FAR), depth, substep === Substep.last));
  if (errors.x < limits.x && errors.y < limits.y) return;
  beginParts(at, 2 * (SLOP + errors.x * substepLengthOf(cluster.root)) + errors.y);
  for (let slot = d.u32(cluster.root); slot !== NONE && cluster.budget >= 0; slot = Clusters.$.vertices[slot].next) {
    if (Clusters.$.vertices[slot].member !== NONE) continue;
    const exceeds = std.ge(listPart(at, slot), limits);
    if (std.any(exceeds))
      solvePart(at, exceeds, trigger, std.max(cluster.trigger + cluster.tumbling, std.min(trigger, waiting)));
  }
}

/** One lane. Its clusters share no dynamic body with any other. */
export const solveClusters = kernel((lane, substep) => {
  'use gpu';
  for (let at = d.u32(lane); at < counter(Clusters.counters.clusters); at += Core.$.params.clusterLanes)
    solveCluster(at, substep);
});
