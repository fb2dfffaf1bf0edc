/** How many substeps a joint needs. Each need is a factor on stiffness, which grows with the square of their number. */
import { d, std } from 'typegpu';
import { MAX_SUBSTEPS, SUBSTEPS } from '../../core/constants.ts';
import { counter } from '../../core/counters.ts';
import { rotate } from '../../core/math/quaternion.ts';
import type { Frame } from '../../core/schemas.ts';
import { Core } from '../../core/state.ts';
import { substepScale } from '../../core/substeps.ts';
import { MAX_ARM_TURN, MAX_STRAIN, MAX_WELD_STRAIN, MIN_STRAINED_LENGTH } from '../../core/tolerances.ts';
import { mayBuckle, needForBuckling } from './buckling.ts';
import { turnUnder } from './ends.ts';
import { formOf, isWeld } from './forms.ts';
import { slotOf } from './lists.ts';
import { Joints } from './state.ts';

/** Steps for each substep that buckling adds. */
const BUCKLING_PERIOD = 4;

/** For the angle by which a body swings an arm in a substep. */
function needForSwing(record: number, frame: Frame): number {
  'use gpu';
  const body = Joints.$.jointedBodies[record];
  const turn = body.spin * (Core.$.params.substep / MAX_ARM_TURN);
  const inward = std.cross(turn, std.cross(turn, rotate(body.turned, frame.position)));
  return std.length(inward) / std.max(std.length(frame.position), MIN_STRAINED_LENGTH);
}

/** A joint on a loop yields as a spring of its bodies' mass over the substep squared. */
function needForStrain(index: number): number {
  'use gpu';
  const link = Joints.$.links[index];
  const impulse = link.impulse;
  const inverseMass =
    Joints.$.jointedBodies[link.records.x].inverseMass + Joints.$.jointedBodies[link.records.y].inverseMass;
  const size = std.max(std.max(link.armLengths.x + link.armLengths.y, link.length), MIN_STRAINED_LENGTH);
  const stretch = (std.length(impulse.linear) * inverseMass) / size;
  const strain = std.max(stretch, std.length(turnUnder(index, impulse.angular)));
  const time = Core.$.params.substep / substepScale(link.extraSubsteps);
  return (strain * time) / std.select(MAX_STRAIN, MAX_WELD_STRAIN, isWeld(formOf(index)));
}

function extraSubstepsFor(need: number): number {
  'use gpu';
  return d.u32(std.clamp(std.ceil(SUBSTEPS * std.sqrt(need)), SUBSTEPS, MAX_SUBSTEPS)) - SUBSTEPS;
}

export function askForSubsteps(index: number): void {
  'use gpu';
  const link = Joints.$.links[index];
  let strain = d.f32(0);
  let buckling = d.f32(0);
  if (Joints.$.jointSpecs[slotOf(index)].valence > 0) strain = needForStrain(index);
  if (mayBuckle(index)) buckling = needForBuckling(index);
  const swing = std.max(needForSwing(link.records.x, link.frameA), needForSwing(link.records.y, link.frameB));
  // Buckling is slow, so those are added slowly: a blow does not call for many, and a wall that settles is not jolted.
  const most = link.extraSubsteps + d.u32(counter(Core.counters.steps) % BUCKLING_PERIOD === 0);
  const againstBuckling = std.min(extraSubstepsFor(buckling), most);
  const joint = Joints.$.joints[slotOf(index)];
  const needed = std.max(extraSubstepsFor(std.max(strain, swing)), againstBuckling);
  joint.extraSubsteps = std.max(needed, (joint.extraSubsteps * 15) >>> 4);
}
