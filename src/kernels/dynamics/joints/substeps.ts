/** How many substeps a joint needs. Each need is a factor on stiffness, which grows with the square of their number. */
import { d, std } from 'typegpu';
import { MAX_SUBSTEPS, SUBSTEPS } from '../../core/constants.ts';
import { counter } from '../../core/counters.ts';
import { rotate } from '../../core/math/quaternion.ts';
import { TINY } from '../../core/math/vector.ts';
import type { Frame } from '../../core/schemas.ts';
import { Core } from '../../core/state.ts';
import { substepScale } from '../../core/substeps.ts';
import {
  MAX_ARM_TURN,
  MAX_STRAIN,
  MAX_WELD_STRAIN,
  MIN_STRAINED_LENGTH,
  WELD_BUCKLING,
} from '../../core/tolerances.ts';
import { ALL_LOCKED } from './constants.ts';
import { Joints } from './state.ts';

/** Steps for each substep that buckling adds. */
const BUCKLING_PERIOD = 6;

/** For the angle by which a body swings an arm in a substep. */
function needForSwing(record: number, frame: Frame): number {
  'use gpu';
  const body = Joints.$.jointedBodies[record];
  const turn = body.spin * (Core.$.params.substep / MAX_ARM_TURN);
  const inward = std.cross(turn, std.cross(turn, rotate(body.turned, frame.position)));
  return std.length(inward) / std.max(std.length(frame.position), MIN_STRAINED_LENGTH);
}

/**
 * A joint on a loop yields as a spring of its bodies' mass over the substep squared. Gives the need for its strain, and that
 * for Greenhill's buckling of a welded column, which is taken to be as many bodies tall as the joint bears.
 */
function needsOfLoop(index: number): d.v2f {
  'use gpu';
  const link = Joints.$.links[index];
  const impulse = Joints.$.joints[index].impulse;
  const a = Joints.$.jointedBodies[link.records.x];
  const b = Joints.$.jointedBodies[link.records.y];
  const isWeld = (link.modes & ALL_LOCKED) === ALL_LOCKED;
  const arms = link.armLengths.x + link.armLengths.y;
  const size = std.max(std.max(arms, link.length), MIN_STRAINED_LENGTH);
  const time = Core.$.params.substep / substepScale(link.extraSubsteps);
  const turning = a.medianInverseInertia / a.inertiaScale + b.medianInverseInertia / b.inertiaScale;
  const stretch = (std.length(impulse.linear) * (a.inverseMass + b.inverseMass)) / size;
  const strain = std.max(stretch, std.length(impulse.angular) * turning) * time;
  const gain = std.length(Core.$.substepStates[link.slots.y].externalDelta.linear) * substepScale(link.extraSubsteps);
  const thrust = std.max(std.dot(impulse.linear, link.offset), 0) * d.f32(isWeld && gain > 0);
  const borne = std.min(
    (thrust * std.min(a.inverseMass, b.inverseMass)) / std.max(gain * std.length(link.offset), TINY),
    1e3,
  );
  return d.vec2f(
    strain / std.select(MAX_STRAIN, MAX_WELD_STRAIN, isWeld),
    WELD_BUCKLING * thrust * turning * time * borne * borne,
  );
}

function extraSubstepsFor(need: number): number {
  'use gpu';
  return d.u32(std.clamp(std.ceil(SUBSTEPS * std.sqrt(need)), SUBSTEPS, MAX_SUBSTEPS)) - SUBSTEPS;
}

export function askForSubsteps(index: number): void {
  'use gpu';
  const link = Joints.$.links[index];
  let needs = d.vec2f();
  if (Joints.$.jointSpecs[index].valence > 0) needs = needsOfLoop(index);
  const swing = std.max(needForSwing(link.records.x, link.frameA), needForSwing(link.records.y, link.frameB));
  // Buckling is slow, so those are added slowly: a blow does not call for many, and a wall that settles is not jolted.
  const most = link.extraSubsteps + d.u32(counter(Core.counters.steps) % BUCKLING_PERIOD === 0);
  const againstBuckling = std.min(extraSubstepsFor(needs.y), most);
  const joint = Joints.$.joints[index];
  const needed = std.max(extraSubstepsFor(std.max(needs.x, swing)), againstBuckling);
  joint.extraSubsteps = std.max(needed, (joint.extraSubsteps * 15) >>> 4);
}
