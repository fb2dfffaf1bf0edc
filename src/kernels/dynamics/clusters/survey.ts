import { d, std } from 'typegpu';
import { hasFlag } from '../../core/bodies/flags.ts';
import { Flag, NONE, SUBSTEPS } from '../../core/constants.ts';
import { addToCounter, counter, maxCounter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { Core } from '../../core/state.ts';
import {
  MASS_CONTRAST,
  MAX_TRIGGER_SPEED,
  MAX_TUMBLING_SPEED,
  MIN_TRIGGER_SPEED,
  TRIGGER_SPEED,
  TUMBLING_TIME,
  URGENT_SPEED,
  WINDING_SPEED,
} from '../../core/tolerances.ts';
import { leastSeparationOf } from '../contacts/plane.ts';
import { Contacts } from '../contacts/state.ts';
import { relative, velocitiesOf } from '../contacts/velocities.ts';
import { extremesOf, type Extremes } from './extremes.ts';
import { endAfter, firstEndOf, MAX_ENDS, rootOf, surveyFrom, type Survey } from './graph.ts';
import { Cluster } from './schemas.ts';
import { Clusters } from './state.ts';
import { askForSubsteps, stiffnessAt } from './substeps.ts';

/*
 * Decides what each island needs beyond the sweeps. A small one becomes a cluster, for the direct solver. A large one can
 * only be solved in parallel, so if it is too soft for its loads, it asks for more substeps.
 */

/** The direct solver does not see joints, and so gains as little at a jointed body as at this many loops. */
const LOOPS_PER_JOINT = 8;

/** The range of a cluster's budget. It must pay for this many sweeps, or no solve could finish. */
const MIN_WORK = 1024;
const MAX_WORK = 32768;
const MIN_ROUNDS = 16;

/** In bodies. */
const TALL_STACK = 12;

/** How many of a surveyed cluster's bodies have joints. */
function jointedIn(root: number): number {
  'use gpu';
  let count = d.u32(0);
  for (let slot = d.u32(root); slot !== NONE; slot = Clusters.$.vertices[slot].next)
    count += d.u32(hasFlag(Core.$.bodies[slot].flags, Flag.jointed));
  return count;
}

/**
 * The residual at which a solve of equal masses is worth its cost, which grows with contacts and loops. The sweeps' error
 * grows with depth.
 */
function evenTriggerFor(survey: Survey, jointed: number): number {
  'use gpu';
  const loops = survey.links + 1 - survey.bodies + LOOPS_PER_JOINT * jointed;
  return TRIGGER_SPEED * (d.f32((2 * survey.links + survey.supports) * (1 + loops)) / d.f32(std.max(survey.depth, 1)));
}

/** A residual counts for little among tumbling bodies, whose contacts are soon stale. */
function tumblingOf(survey: Survey, extremes: Extremes): number {
  'use gpu';
  const most = std.select(
    MAX_TUMBLING_SPEED,
    std.min(extremes.pressing / 2, MAX_TUMBLING_SPEED),
    extremes.pressing > 0,
  );
  return std.min(TUMBLING_TIME * extremes.spinning * d.f32(survey.bodies), most) / extremes.massRatio;
}

/**
 * The solves of one contact that it may take in a pass. They run one after another, which a GPU does slowly, so a cluster
 * that the sweeps hold nearly as well gets few.
 */
function budgetFor(extremes: Extremes): number {
  'use gpu';
  if (extremes.stiffness > 1) return MAX_WORK;
  const contrast = extremes.massRatio / MASS_CONTRAST;
  const budget = MIN_WORK * (1 + 3 * d.f32(extremes.pressing > 0) + contrast * contrast);
  return d.u32(std.min(budget, MAX_WORK));
}

/** What the sweeps must stop: the speed that closes more than the gap and does not bounce, and the warm start's. */
function collisionSpeedOf(index: number): number {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const closing = -std.dot(relative(index, velocitiesOf(index)).linear, contact.normal);
  const hits = closing * Core.$.params.timeStep > leastSeparationOf(index);
  return std.select(0, closing * (1 - contact.restitution), hits) + (SUBSTEPS * contact.impulse) / contact.mass;
}

/** Whether a surveyed cluster has a collision that will wind up the warm start, at a body that has other contacts. */
function isColliding(root: number): boolean {
  'use gpu';
  for (let slot = d.u32(root); slot !== NONE; slot = Clusters.$.vertices[slot].next) {
    if (std.atomicLoad(Clusters.$.vertices[slot].degree) < 2) continue;
    for (let end = firstEndOf(slot); end !== NONE; end = endAfter(end))
      if (collisionSpeedOf(end >>> 1) >= WINDING_SPEED) return true;
  }
  return false;
}

/**
 * Newton's method does not finish a slender stack that has many loops, such as a wall, and what it leaves would topple a
 * tall one. More substeps hold it, and cost less. A low one under a heavy load is still solved directly.
 */
function isBetterSwept(root: number, ends: number, extremes: Extremes): boolean {
  'use gpu';
  const hasLoops = ends > 3 * std.atomicLoad(Clusters.$.vertices[root].bodies);
  const isLarge = MIN_ROUNDS * ends > 2 * MIN_WORK && extremes.massRatio < MASS_CONTRAST;
  return extremes.stiffness > 1 && hasLoops && (isLarge || extremes.height >= TALL_STACK);
}

function listCluster(root: number, ends: number): void {
  'use gpu';
  const extremes = extremesOf(root);
  if (isBetterSwept(root, ends, extremes)) {
    askForSubsteps(root, extremes.stiffness);
    extremes.stiffness = 0;
  }
  const budget = budgetFor(extremes);
  if (MIN_ROUNDS * ends > 2 * budget) return;
  const survey = surveyFrom(root);
  const jointed = jointedIn(root);
  const evenTrigger = evenTriggerFor(survey, jointed);
  const trigger = std.max(evenTrigger / extremes.massRatio, MIN_TRIGGER_SPEED);
  // The sweeps solve a lone body well, unless it is crushed.
  if (survey.bodies === 1 && extremes.pressing === 0) return;
  const tumbling = tumblingOf(survey, extremes);
  if (extremes.stiffness <= 1 && trigger + tumbling > MAX_TRIGGER_SPEED) {
    if (trigger > MAX_TRIGGER_SPEED || !isColliding(root)) return;
  }
  const at = addToCounter(Clusters.counters.clusters, 1);
  maxCounter(Clusters.counters.clusterLanes, std.min(at + 1, Core.$.params.clusterLanes));
  Clusters.$.vertices[at].cluster = Cluster({
    root,
    first: 0,
    size: survey.links + survey.supports + 2,
    members: 0,
    blocks: 0,
    trigger,
    // Trees would pass the errors that were left to wait back and forth, and a heap's limbs would go on trembling.
    urgent: std.select(std.min(evenTrigger, URGENT_SPEED), 0, jointed > 0),
    tumbling,
    stiffness: extremes.stiffness,
    isSorted: 0,
    reach: 0,
    isTree: 0,
    mass: 0,
    imposed: 0,
    budget: d.i32(budget),
  });
}

/** One body. A cluster is surveyed by its root alone, and the counters are changed by atomics. */
export const surveyIslands = kernel((slot) => {
  'use gpu';
  const degree = std.atomicLoad(Clusters.$.vertices[slot].degree);
  if (degree === 0) return;
  const root = rootOf(slot);
  const size = std.atomicLoad(Clusters.$.vertices[root].size);
  if (size > MAX_ENDS) {
    askForSubsteps(slot, stiffnessAt(slot));
    Core.$.bodies[slot].flags |= Flag.crowded;
  } else if (root === slot && size > 1) {
    listCluster(root, size);
  }
});

/** One lane: takes a workspace that fits the largest of its own clusters. */
export const placeClusters = kernel((lane) => {
  'use gpu';
  const clusters = counter(Clusters.counters.clusters);
  let size = d.u32(0);
  for (let at = d.u32(lane); at < clusters; at += Core.$.params.clusterLanes)
    size = std.max(size, Clusters.$.vertices[at].cluster.size);
  const first = addToCounter(Clusters.counters.clusterBlocks, size);
  for (let at = d.u32(lane); at < clusters; at += Core.$.params.clusterLanes)
    Clusters.$.vertices[at].cluster.first = first;
});
