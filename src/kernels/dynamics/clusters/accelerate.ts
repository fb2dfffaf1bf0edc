import { d, std } from 'typegpu';
import { FAR } from '../../core/constants.ts';
import { SpatialVector } from '../../core/math/spatial.ts';
import { total } from '../../core/math/vector.ts';
import { solveFriction, solveNormal } from '../contacts/contact.ts';
import { Contacts } from '../contacts/state.ts';
import { relative, responseTo } from '../contacts/velocities.ts';
import {
  addToTrial,
  along,
  changeBetween,
  impulsesOf,
  product,
  setImpulses,
  trialVelocitiesOf,
  wrenchOf,
} from './blocks.ts';
import { Impulses } from './schemas.ts';
import { Clusters } from './state.ts';

/*
 * Projected Gauss-Seidel with Nesterov's momentum, which is dropped whenever a sweep turns against it (O'Donoghue and
 * Candès, "Adaptive Restart for Accelerated Gradient Schemes", 2015). The sweeps that it needs grow with the square root
 * of the mass ratio, and not with the ratio itself.
 */

const Swept = d.struct({
  /** The greatest change of an impulse, over its effective mass. */
  residual: d.f32,
  /** Positive if the sweep went on the way that the impulses have come since the best. */
  agreement: d.f32,
  /** The greatest growth of a normal impulse since the solve began. */
  growth: d.f32,
});

/** One sweep over a cluster's trial. */
export function sweepCluster(cluster: number): d.Infer<typeof Swept> {
  'use gpu';
  const range = Clusters.$.vertices[cluster].cluster;
  const swept = Swept();
  for (let at = range.first; at < range.first + range.blocks; at++) {
    const block = Clusters.$.clusterBlocks[at];
    const index = block.index;
    const contact = Contacts.$.contacts[index];
    const old = impulsesOf(index);
    const solved = solveNormal(index, relative(index, trialVelocitiesOf(at)), block.targets, d.f32(FAR * FAR));
    addToTrial(at, responseTo(index, solveFriction(index, solved.slip, solved.totalImpulse, solved.load)));
    const speeds = along(Impulses(), changeBetween(old, impulsesOf(index)), 1 / contact.mass);
    swept.residual = std.max(swept.residual, std.max(std.abs(total(speeds.points)), std.length(speeds.friction)));
    swept.agreement += product(speeds, changeBetween(block.best, impulsesOf(index)));
    swept.growth = std.max(swept.growth, contact.impulse - total(block.start.points));
  }
  return swept;
}

/**
 * Takes the trial as the best. If `extrapolates`, the trial then goes as far again as it had come from the old best.
 * Velocities follow from the impulses: extrapolated by themselves, their rounding would grow into false momentum.
 */
export function acceptTrial(cluster: number, extrapolates: boolean): void {
  'use gpu';
  const range = Clusters.$.vertices[cluster].cluster;
  for (let at = range.first; at <= range.first + range.members; at++)
    Clusters.$.members[at].best = SpatialVector(Clusters.$.members[at].trial);
  for (let at = range.first; at < range.first + range.blocks; at++) {
    const block = Clusters.$.clusterBlocks[at];
    const now = impulsesOf(block.index);
    if (extrapolates) {
      const change = changeBetween(block.best, now);
      setImpulses(block.index, along(now, change, d.f32(1)));
      addToTrial(at, responseTo(block.index, wrenchOf(block.index, change)));
    }
    block.best = Impulses(now);
  }
}
