/** The path that a body took in the solved step, and whether speculative contacts covered it. */
import { d, std } from 'typegpu';
import { displacementOf } from '../../core/bodies/displacement.ts';
import { isSensor, mayCollide } from '../../core/bodies/filter.ts';
import { hasFlag } from '../../core/bodies/flags.ts';
import { Flag } from '../../core/constants.ts';
import { smallest, squared, TINY } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { POINT_CLEARANCE } from '../../core/tolerances.ts';
import { collides, isBall } from '../../shapes/kinds.ts';
import { Impacts } from '../impacts/state.ts';

export function thicknessOf(slot: number): number {
  'use gpu';
  return std.max(smallest(Core.$.bodies[slot].size), POINT_CLEARANCE);
}

/** Whether a dynamic body or part has gone far enough to tunnel, if it goes this far where no contact covers it. */
function isFar(slot: number, distance: number): boolean {
  'use gpu';
  const flags = Core.$.bodies[slot].flags;
  return collides(flags) && hasFlag(flags, Flag.dynamic) && distance > thicknessOf(slot) / 2;
}

function deviationOf(owner: number): number {
  'use gpu';
  return std.distance(displacementOf(owner), Core.$.nodes[owner].predictedShift);
}

export function isDeflected(slot: number): boolean {
  'use gpu';
  return isFar(slot, deviationOf(Core.$.bodies[slot].owner));
}

export function needsCcd(slot: number): boolean {
  'use gpu';
  const body = Core.$.bodies[slot];
  // Contacts are linearised in rotation, so a thin body can rotate through what it touches even on its predicted path.
  const isTouching = std.atomicLoad(Core.$.nodes[body.owner].colours) !== 0 && !isBall(body.flags);
  const touching = std.select(0, std.length(displacementOf(body.owner)), isTouching);
  // One that is struck at the end of the step has hardly moved, but what struck it may have.
  const stride = Core.$.motions[body.owner].velocity * Core.$.params.timeStep;
  const struck = std.length(stride) - std.length(Core.$.nodes[body.owner].predictedShift);
  return isFar(slot, std.max(std.max(deviationOf(body.owner), touching), struck));
}

/** Bodies with joints may be joined to each other, and then may overlap. So may two whose contacts are dropped. */
export function blocks(other: number, own: number): boolean {
  'use gpu';
  const flags = Core.$.bodies[Core.$.bodies[other].owner].flags & Core.$.bodies[Core.$.bodies[own].owner].flags;
  const mayOverlap = hasFlag(flags, Flag.jointed | Flag.hasDropped);
  return mayCollide(other, own) && !isSensor(other) && !isSensor(own) && !mayOverlap;
}

/** The end of a body's path: its translation and rotation vector, and the share of the step before it. */
export const Leg = d.struct({ shift: d.vec3f, before: d.f32, turn: d.vec3f, isBounce: d.u32 });
export type Leg = d.Infer<typeof Leg>;

/**
 * The part of a body's path at its final velocity. That starts at its last bounce, if it had one. Otherwise it starts at
 * the share s of the step that best fits displacement = s predicted + (1 - s) final.
 */
export function lastLegOf(slot: number, hasRebounds: number): Leg {
  'use gpu';
  const timeStep = Core.$.params.timeStep;
  const motion = Core.$.motions[slot];
  let shift = motion.velocity * timeStep;
  let turn = motion.spin * timeStep;
  const change = Core.$.nodes[slot].predictedShift - shift;
  let before = std.saturate(std.dot(displacementOf(slot) - shift, change) / std.max(squared(change), TINY));
  const isBounce = hasRebounds !== 0 && Impacts.$.rebounds[slot].round > 0;
  if (isBounce) {
    const rebound = Impacts.$.rebounds[slot];
    shift += rebound.linear * timeStep;
    turn += rebound.angular * timeStep;
    before = rebound.time / timeStep;
  }
  return Leg({ shift: shift * (1 - before), before, turn: turn * (1 - before), isBounce: d.u32(isBounce) });
}

/** Raises the share of its leg that a body must forgo. Parts combine by an atomic maximum, so order does not matter. */
export function clampTo(owner: number, keptShare: number): void {
  'use gpu';
  if (keptShare < 1) std.atomicMax(Core.$.nodes[owner].clampShare, std.bitcast(d.f32, d.u32)(1 - keptShare));
}
