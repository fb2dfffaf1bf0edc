import { d, std } from 'typegpu';
import { displacementOf } from '../../core/bodies/displacement.ts';
import { isAwake, isSensor, mayCollide } from '../../core/bodies/filter.ts';
import { hasFlag } from '../../core/bodies/flags.ts';
import { between, locationOf, moved } from '../../core/bodies/locations.ts';
import { isSolidAt, oneWayOf } from '../../core/bodies/one-way.ts';
import { Flag, NONE } from '../../core/constants.ts';
import { maxCounter } from '../../core/counters.ts';
import { kernel, wideKernel } from '../../core/kernel.ts';
import { rotate } from '../../core/math/quaternion.ts';
import { smallest } from '../../core/math/vector.ts';
import { Location } from '../../core/schemas.ts';
import { Core } from '../../core/state.ts';
import { POINT_CLEARANCE } from '../../core/tolerances.ts';
import { walkGridWith } from '../../queries/index-grid.ts';
import { castAt } from '../../queries/rays.ts';
import { Sweep, sweepOf } from '../../queries/sweep.ts';
import { collides, isBall } from '../../shapes/kinds.ts';
import { Impacts } from '../impacts/state.ts';
import { Ccd } from './state.ts';

/*
 * Continuous collision detection (CCD) by motion clamping. Nearest to Bullet's CCD motion clamping and Jolt's linear
 * cast motion quality, but with a ray from the centre in place of a shape cast.
 *
 * Speculative contacts cover only a body's predicted path. One that the solver deflects far from it could tunnel, so
 * its centre is cast along its displacement s, relative to each other body. For a relative path of length L that hits
 * at distance t, with inward normal n at cosine c to the path, the fraction of s that is kept is
 *
 *   f = max(1 − c (L − t + thickness / max(c, 0.2)) / (n·s), 0).
 *
 * The least f applies. Velocity is unchanged, so the next step finds the contact. The segment since the last bounce is
 * cast first, then the straight line to wherever that leaves the body.
 */

function thicknessOf(slot: number): number {
  'use gpu';
  return std.max(smallest(Core.$.bodies[slot].size), POINT_CLEARANCE);
}

/** A body's whole displacement, or the part since its last bounce. w is the fraction of the step at which it starts. */
function segmentOf(slot: number, isSinceBounce: number): d.v4f {
  'use gpu';
  if (isSinceBounce === 0) return d.vec4f(displacementOf(slot), 0);
  const timeStep = Core.$.params.timeStep;
  const rebound = Impacts.$.rebounds[slot];
  const time = std.select(timeStep, rebound.time, rebound.round > 0);
  return d.vec4f((Core.$.motions[slot].velocity + rebound.linear) * (timeStep - time), time / timeStep);
}

function needsCcd(slot: number): boolean {
  'use gpu';
  const body = Core.$.bodies[slot];
  const displacement = displacementOf(body.owner);
  // Contacts are linearised in rotation, so a thin body can rotate through what it touches even on its predicted path.
  const isTouching = std.atomicLoad(Core.$.nodes[body.owner].colours) !== 0 && !isBall(body.flags);
  const deviation = std.distance(displacement, Core.$.nodes[body.owner].predictedShift);
  const uncovered = std.max(deviation, std.select(0, std.length(displacement), isTouching));
  return collides(body.flags) && hasFlag(body.flags, Flag.dynamic) && uncovered > thicknessOf(slot) / 2;
}

/** One body or part: raises its owner's `clampShare`. Parts combine by an atomic maximum, so order does not matter. */
export const findFastBodies = wideKernel((slot) => {
  'use gpu';
  if (isAwake(slot) && needsCcd(slot)) maxCounter(Ccd.counters.ccd, 1);
});

/** Bodies with joints may be joined to each other, and then may overlap. */
function blocks(other: number, own: number): boolean {
  'use gpu';
  const flags = Core.$.bodies[Core.$.bodies[other].owner].flags & Core.$.bodies[Core.$.bodies[own].owner].flags;
  const areJointed = hasFlag(flags, Flag.jointed);
  return mayCollide(other, own) && !isSensor(other) && !isSensor(own) && !areJointed;
}

/** `before` is the share of the step before the sweep starts. */
const Path = d.struct({
  sweep: Sweep,
  start: Location,
  before: d.f32,
  slot: d.u32,
  thickness: d.f32,
  keptFraction: d.f32,
  oneWay: d.vec3f,
});

/** Casts the centre in the other body's moving frame, and lowers the fraction of the segment that is kept. */
const walkOthers = walkGridWith<d.Infer<typeof Path>>((path, slot) => {
  'use gpu';
  const other = Core.$.bodies[slot];
  const own = path.$.sweep.direction * path.$.sweep.limit;
  const otherShift = displacementOf(other.owner);
  const relativeShift = own - otherShift * (1 - path.$.before);
  const distance = std.length(relativeShift);
  if (!blocks(slot, path.$.slot) || distance < POINT_CLEARANCE / 2) return;
  const hit = castAt(
    slot,
    between(locationOf(slot), path.$.start) - otherShift * path.$.before,
    relativeShift / distance,
    distance,
    true,
  );
  const inward = std.neg(rotate(other.rotation, hit.normal));
  const cosine = std.dot(inward, relativeShift) / distance;
  if (hit.child === NONE || hit.sweep.limit === 0 || !isSolidAt(path.$.oneWay, inward)) return;
  const excess = (distance - hit.sweep.limit + path.$.thickness / std.max(cosine, 0.2)) * cosine;
  const approach = std.dot(inward, own);
  if (approach > 0) path.$.keptFraction = std.min(path.$.keptFraction, std.max(1 - excess / approach, 0));
});

/** One body or part: raises the share of its owner's leg that must be forgone. */
export const castFastBodies = kernel((slot, isSinceBounce) => {
  'use gpu';
  if (!isAwake(slot) || !needsCcd(slot)) return;
  const body = Core.$.bodies[slot];
  const segment = segmentOf(body.owner, isSinceBounce);
  const distance = std.length(segment.xyz);
  if (distance === 0) return;
  const start = moved(locationOf(slot), displacementOf(body.owner) - segment.xyz);
  const sweep = sweepOf(start.position, segment.xyz / distance, d.vec3f(), distance);
  const path = d.ref(
    Path({
      sweep,
      start,
      before: segment.w,
      slot,
      thickness: thicknessOf(slot),
      keptFraction: 1,
      oneWay: rotate(body.rotation, oneWayOf(slot)),
    }),
  );
  walkOthers(path);
  if (path.$.keptFraction < 1)
    std.atomicMax(Core.$.nodes[body.owner].clampShare, std.bitcast(d.f32, d.u32)(1 - path.$.keptFraction));
});

/** One body: removes the clamped fraction from its own displacement. */
export const clampMotion = kernel((slot, isSinceBounce) => {
  'use gpu';
  const clampShare = std.bitcast(d.u32, d.f32)(std.atomicLoad(Core.$.nodes[slot].clampShare));
  if (clampShare === 0) return;
  Core.$.motions[slot].shift -= segmentOf(slot, isSinceBounce).xyz * clampShare;
  std.atomicStore(Core.$.nodes[slot].clampShare, 0);
});
