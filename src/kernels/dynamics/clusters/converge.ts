import { d, std } from 'typegpu';
import { FAR } from '../../core/constants.ts';
import { roughLength } from '../../core/math/vector.ts';
import {
  CONVERGED_SHARE,
  CONVERGED_SPEED,
  JAM_FACTOR,
  SQUEEZE_FACTOR,
  WARM_START_SPEED,
} from '../../core/tolerances.ts';
import { Contacts } from '../contacts/state.ts';
import { inverseMassesOf } from '../contacts/velocities.ts';
import { acceptTrial, sweepCluster } from './accelerate.ts';
import { armAt } from './graph.ts';
import { improveByNewton } from './newton.ts';
import { Clusters } from './state.ts';

/*
 * Solves a cluster to convergence. Newton's method comes first, and finishes a tree in two or three steps at any mass
 * ratio. Where redundant contacts defeat it, accelerated sweeps go on from there. Both keep the impulses within their
 * friction cones, so a solve may end early.
 */

export const Outcome = { settled: 0, solved: 1, jammed: 2, refused: 3 } as const;

const NEWTON_ROUNDS = 6;
const LEAST_PATIENCE = 32;

/** The greatest speed in the trial, of a body's centre plus a point where it touches, and the mean by mass. */
function speedsOf(cluster: number): d.v2f {
  'use gpu';
  const range = Clusters.$.vertices[cluster].cluster;
  const speeds = d.vec2f();
  for (let at = range.first + 1; at <= range.first + range.members; at++) {
    const member = Clusters.$.members[at];
    const speed = roughLength(member.trial.linear) + roughLength(member.trial.angular) * roughLength(armAt(member.end));
    speeds.x = std.max(speeds.x, speed);
    speeds.y += speed / (range.mass * inverseMassesOf(member.end >>> 1)[member.end & 1]);
  }
  return speeds;
}

/** The sweeps in which the residual must halve. Friction can make them cycle, and otherwise they need about √(M / m). */
function patienceOf(cluster: number): number {
  'use gpu';
  const range = Clusters.$.vertices[cluster].cluster;
  let lightest = d.f32(range.mass);
  for (let at = range.first; at < range.first + range.blocks; at++)
    lightest = std.min(lightest, Contacts.$.contacts[Clusters.$.clusterBlocks[at].index].mass);
  return LEAST_PATIENCE + d.i32(std.sqrt(range.mass / lightest));
}

/**
 * Leaves the result in the trial. The cluster is settled if its residual is under `trigger` to begin with, and jammed if
 * no impulses can give it the speeds that are imposed on it. A result that would eject a body is refused, as is one that
 * needs the sweeps if `isNewtonOnly`. It aims well under `tolerated`.
 */
export function solveToConvergence(cluster: number, trigger: number, tolerated: number, isNewtonOnly: boolean): number {
  'use gpu';
  const range = Clusters.$.vertices[cluster].cluster;
  let tolerance = d.f32(trigger);
  let jamImpulse = d.f32(0);
  let squeezeSpeed = d.f32(0);
  let usesNewton = true;
  let goal = d.f32(FAR);
  const patience = patienceOf(cluster);
  let deadline = d.i32(patience);
  let round = 0;
  for (; ; round++) {
    const swept = sweepCluster(cluster);
    range.budget -= d.i32(range.blocks);
    if (round === 0) jamImpulse = JAM_FACTOR * range.mass * (range.imposed + swept.residual);
    if (range.imposed > 0 && swept.growth > jamImpulse) return Outcome.jammed;
    if (swept.residual < goal) {
      goal = swept.residual / 2;
      deadline = round + patience;
    }
    if (swept.residual < tolerance || range.budget < 0 || round > deadline) break;
    if (round === 0) {
      const speeds = speedsOf(cluster);
      squeezeSpeed = std.max(speeds.x, SQUEEZE_FACTOR * (speeds.y + range.imposed + WARM_START_SPEED));
      const enough = std.min(tolerated, swept.residual) / 8;
      tolerance = std.max(std.max(swept.residual * CONVERGED_SHARE, CONVERGED_SPEED), enough);
    }
    usesNewton = usesNewton && round < NEWTON_ROUNDS;
    if (isNewtonOnly && !usesNewton) return Outcome.refused;
    acceptTrial(cluster, swept.agreement > 0 && !usesNewton);
    if (usesNewton) usesNewton = improveByNewton(cluster, swept.residual * CONVERGED_SHARE);
  }
  if (round === 0) return Outcome.settled;
  return std.select(Outcome.refused, Outcome.solved, speedsOf(cluster).x <= squeezeSpeed);
}
