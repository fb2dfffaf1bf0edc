import { d, std } from 'typegpu';
import { lockedResponse } from '../../core/bodies/locks.ts';
import { plusScaled, power, SpatialVector } from '../../core/math/spatial.ts';
import { TINY, total } from '../../core/math/vector.ts';
import { CLUSTER_COMPLIANCE, ROUNDING_COMPLIANCE } from '../../core/tolerances.ts';
import { frictionSlipOf, normalField, valuesAt } from '../contacts/plane.ts';
import { Contacts } from '../contacts/state.ts';
import { changeOf, PairMotion, relative } from '../contacts/velocities.ts';
import { InverseInertia, inverseInertiaFrom } from './articulated.ts';
import { along, changeBetween, impulsesOf, product, setImpulses, trialVelocitiesOf, wrenchOf } from './blocks.ts';
import { backSubstitute, eliminate } from './eliminate.ts';
import { linearise } from './rows.ts';
import { Impulses } from './schemas.ts';
import { Clusters } from './state.ts';

/*
 * A projected Newton method with a watchdog (Chamberlain and others, "The Watchdog Technique for Forcing Convergence in
 * Algorithms for Constrained Optimization", 1982).
 *
 * A Newton step gives trial impulses. A wrong guess of which points touch or slide makes them worse, but shows the next
 * step a better guess. So a few steps are taken in full, while the best impulses move toward each trial only as far as
 * lowers the kinetic energy. With loops a bad trial only leads to worse ones, which magnify rounding, so there is one.
 */

/** A step is good if the line search takes this share of it. Newton's method gives up after this many that are not. */
const GOOD_STEP = 0.5;
const MAX_TRIALS = 3;
/** A step costs as much as this many sweeps. */
const STEP_COST = 6;

/** The inverse inertia of the whole body at a contact's end. */
function inverseInertiaAt(end: number): InverseInertia {
  'use gpu';
  const contact = Contacts.$.contacts[end >>> 1];
  const isB = (end & 1) !== 0;
  const share = std.select(contact.shares.x, contact.shares.y, isB);
  const linear = lockedResponse(
    d.vec3f(share * std.select(contact.inverseMassA, contact.inverseMassB, isB)),
    std.select(contact.massFlags, contact.massFlags >>> 3, isB),
  );
  const diagonal = std.select(contact.diagonalA, contact.diagonalB, isB) * share;
  const off = std.select(contact.offDiagonalA, contact.offDiagonalB, isB) * share;
  return inverseInertiaFrom(linear, diagonal, off);
}

function newtonStep(cluster: number, nearly: number): void {
  'use gpu';
  const range = Clusters.$.vertices[cluster].cluster;
  Clusters.$.members[range.first].articulated = InverseInertia();
  Clusters.$.members[range.first].sum = SpatialVector();
  for (let at = range.first + 1; at <= range.first + range.members; at++) {
    Clusters.$.members[at].articulated = inverseInertiaAt(Clusters.$.members[at].end);
    Clusters.$.members[at].sum = SpatialVector();
  }
  for (let at = range.first; at < range.first + range.blocks; at++) {
    const share = Contacts.$.contacts[Clusters.$.clusterBlocks[at].index].mass / range.mass;
    linearise(at, nearly, std.max(CLUSTER_COMPLIANCE * share, ROUNDING_COMPLIANCE));
    eliminate(at);
  }
  for (let at = range.first; at <= range.first + range.members; at++) Clusters.$.members[at].sum = SpatialVector();
  for (let at = range.first + range.blocks; at > range.first; at--) backSubstitute(at - 1);
}

/**
 * The share of the way from the best impulses to the trial at which ½ vᵀ M v − targets · λ is least. A sliding contact
 * whose load falls must lose friction, which is not held against the step (De Saxcé's correction).
 */
function lineSearch(cluster: number): number {
  'use gpu';
  const range = Clusters.$.vertices[cluster].cluster;
  let slope = d.f32(0);
  let curvature = d.f32(0);
  for (let at = range.first; at < range.first + range.blocks; at++) {
    const block = Clusters.$.clusterBlocks[at];
    const index = block.index;
    const best = PairMotion({
      a: Clusters.$.members[block.a].best,
      b: plusScaled(Clusters.$.members[block.b].best, block.bias, d.f32(1)),
    });
    const change = changeBetween(block.best, impulsesOf(index));
    const motion = relative(index, best);
    const slip = frictionSlipOf(index, motion);
    const points = valuesAt(index, normalField(index, motion)) - block.targets;
    slope +=
      product(change, Impulses({ points, friction: slip })) +
      Contacts.$.contacts[index].friction * std.min(total(change.points), 0) * std.length(slip);
    curvature += power(wrenchOf(index, change), relative(index, changeOf(best, trialVelocitiesOf(at))));
  }
  return std.select(0, std.clamp(-slope / std.max(curvature, TINY), 0, 1), curvature > 0);
}

/** Moves the best toward the trial, and then, if `resets`, the trial back to the best. */
function advanceBest(cluster: number, share: number, resets: boolean): void {
  'use gpu';
  const range = Clusters.$.vertices[cluster].cluster;
  for (let at = range.first; at < range.first + range.blocks; at++) {
    const block = Clusters.$.clusterBlocks[at];
    block.best = along(block.best, changeBetween(block.best, impulsesOf(block.index)), share);
    if (resets) setImpulses(block.index, block.best);
  }
  for (let at = range.first + 1; at <= range.first + range.members; at++) {
    const member = Clusters.$.members[at];
    member.best = plusScaled(member.best, plusScaled(member.trial, member.best, d.f32(-1)), share);
    if (resets) member.trial = SpatialVector(member.best);
  }
}

/**
 * Takes steps until one is good, and gives whether one was. It begins and ends with the trial at the best. A point counts
 * as touching, and a contact as sticking, within `nearly` m/s.
 */
export function improveByNewton(cluster: number, nearly: number): boolean {
  'use gpu';
  const range = Clusters.$.vertices[cluster].cluster;
  const trials = std.select(1, MAX_TRIALS, range.isTree !== 0);
  let isGood = false;
  for (let trial = 1; trial <= trials && !isGood; trial++) {
    newtonStep(cluster, nearly);
    range.budget -= STEP_COST * d.i32(range.blocks);
    const share = lineSearch(cluster);
    isGood = share > GOOD_STEP;
    advanceBest(cluster, share, isGood || trial === trials);
  }
  return isGood;
}
