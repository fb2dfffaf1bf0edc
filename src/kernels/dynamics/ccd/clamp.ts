/*
 * Continuous collision detection (CCD) by motion clamping, as in Bullet and in Jolt's linear cast motion quality.
 *
 * Speculative contacts cover only a body's predicted path. One that the solver deflects far from it could tunnel, so
 * its centre is cast along its displacement s, relative to each other body. For a relative path of length L that hits
 * at distance t, with inward normal n at cosine c to the path, the fraction of s that is kept is
 *
 *   f = max(1 − c (L − t + thickness / max(c, 0.2)) / (n·s), 0).
 *
 * The least f applies. Velocity is unchanged, so the next step finds the contact. The last leg is cast first, for which
 * `sweep.ts` takes the whole shape, and then the straight line to wherever that leaves the body.
 *
 * A body that is held back could be run over by what pushes it. So it keeps as much of s, or more, as leaves it ahead of
 * each body that is no lighter. A last cast, against static and kinematic bodies, overrules that.
 */
import { d, std } from 'typegpu';
import { displacementOf } from '../../core/bodies/displacement.ts';
import { isAwake } from '../../core/bodies/filter.ts';
import { hasFlag } from '../../core/bodies/flags.ts';
import { between, locationOf, moved } from '../../core/bodies/locations.ts';
import { isSolidAt, oneWayOf } from '../../core/bodies/one-way.ts';
import { Flag, NONE } from '../../core/constants.ts';
import { maxCounter } from '../../core/counters.ts';
import { kernel, wideKernel } from '../../core/kernel.ts';
import { rotate } from '../../core/math/quaternion.ts';
import { Location } from '../../core/schemas.ts';
import { Core } from '../../core/state.ts';
import { CCD_MIN_COSINE, MAX_CARRIED_SHARE, POINT_CLEARANCE } from '../../core/tolerances.ts';
import { walkGridWith } from '../../queries/index-grid.ts';
import { castAt } from '../../queries/rays.ts';
import { Sweep, sweepOf } from '../../queries/sweep.ts';
import { pin } from '../joints/ends.ts';
import { Stretch } from './constants.ts';
import { blocks, clampTo, lastLegOf, Leg, needsCcd, thicknessOf } from './paths.ts';
import { Ccd } from './state.ts';

function legOf(slot: number, stretch: number): Leg {
  'use gpu';
  if (stretch < Stretch.whole) return lastLegOf(slot, stretch);
  return Leg({ shift: displacementOf(slot), before: 0, turn: d.vec3f(), isBounce: 0 });
}

/** One body or part: asks for the other kernels if it needs them. */
export const findFastBodies = wideKernel((slot) => {
  'use gpu';
  if (isAwake(slot) && needsCcd(slot)) maxCounter(Ccd.counters.ccd, 1);
});

/** `before` is the share of the step before the sweep starts. `kept` and `pushed` are shares of the sweep. */
const Path = d.struct({
  sweep: Sweep,
  start: Location,
  before: d.f32,
  slot: d.u32,
  oneWay: d.vec3f,
  isAgainstFixed: d.u32,
  /** The most that any body allows. */
  kept: d.f32,
  /** The least that leaves it ahead of its pushers. */
  pushed: d.f32,
});

/** Casts the centre in the other body's moving frame: first as it moves, and then as if it stood still. */
const walkOthers = walkGridWith<d.Infer<typeof Path>>((path, slot) => {
  'use gpu';
  const other = Core.$.bodies[slot];
  if (!blocks(slot, path.$.slot) || (path.$.isAgainstFixed !== 0 && hasFlag(other.flags, Flag.dynamic))) return;
  const own = path.$.sweep.direction * path.$.sweep.limit;
  const otherShift = displacementOf(other.owner);
  const thickness = thicknessOf(path.$.slot);
  const isNoLighter =
    Core.$.bodies[other.owner].inverseMass <= Core.$.bodies[Core.$.bodies[path.$.slot].owner].inverseMass;
  for (let isStill = d.u32(0); isStill <= d.u32(isNoLighter && path.$.isAgainstFixed === 0); isStill++) {
    const relativeShift = own * d.f32(1 - isStill) - otherShift * (1 - path.$.before);
    const distance = std.length(relativeShift);
    if (distance < POINT_CLEARANCE / 2) continue;
    const origin = between(locationOf(slot), path.$.start) - otherShift * path.$.before;
    const hit = castAt(slot, origin, relativeShift / distance, distance, true);
    const inward = std.neg(rotate(other.rotation, hit.normal));
    const cosine = std.dot(inward, relativeShift) / distance;
    if (hit.child === NONE || hit.sweep.limit === 0 || !isSolidAt(path.$.oneWay, inward)) continue;
    const depth = (distance - hit.sweep.limit) * cosine;
    const clearance = (thickness * cosine) / std.max(cosine, CCD_MIN_COSINE);
    const approach = std.dot(inward, own);
    if (isStill === 0 && approach > 0) {
      path.$.kept = std.min(path.$.kept, std.max(1 - (depth + clearance) / approach, 0));
    } else if (isStill !== 0 && approach < 0) {
      // It is carried further than the solver took it only if it would end half buried, and is heading away.
      const needed = std.clamp(d.f32(1), (depth + clearance / 2) / -approach, (depth + clearance) / -approach);
      const most = std.select(d.f32(1), d.f32(MAX_CARRIED_SHARE), -approach > CCD_MIN_COSINE * path.$.sweep.limit);
      path.$.pushed = std.max(path.$.pushed, std.min(needed, most));
    }
  }
});

/** One body or part: raises its owner's `clampShare` and `pushedShare`. */
export const castFastBodies = kernel((slot, stretch) => {
  'use gpu';
  if (!isAwake(slot) || !needsCcd(slot)) return;
  const body = Core.$.bodies[slot];
  const leg = legOf(body.owner, stretch);
  const distance = std.length(leg.shift);
  if (distance === 0) return;
  if (stretch < Stretch.whole && leg.isBounce === 0) return;
  const start = moved(locationOf(slot), displacementOf(body.owner) - leg.shift);
  const path = d.ref(
    Path({
      sweep: sweepOf(start.position, leg.shift / distance, d.vec3f(), distance),
      start,
      before: leg.before,
      slot,
      oneWay: rotate(body.rotation, oneWayOf(slot)),
      kept: 1,
      isAgainstFixed: d.u32(stretch === Stretch.wholeAgainstFixed),
      pushed: 0,
    }),
  );
  walkOthers(path);
  clampTo(body.owner, path.$.kept);
  const pushed = path.$.pushed;
  if (pushed > 0) std.atomicMax(Core.$.nodes[body.owner].pushedShare, std.bitcast(d.f32, d.u32)(pushed));
});

/** One body: removes the clamped share of a leg from its own motion. */
export const clampMotion = kernel((slot, stretch) => {
  'use gpu';
  const node = Core.$.nodes[slot];
  const clampShare = std.bitcast(d.u32, d.f32)(std.atomicLoad(node.clampShare));
  const pushedShare = std.bitcast(d.u32, d.f32)(std.atomicLoad(node.pushedShare));
  if (clampShare + pushedShare === 0) return;
  const leg = legOf(slot, stretch);
  const lost = std.min(clampShare, 1 - pushedShare);
  Core.$.motions[slot].shift -= leg.shift * lost;
  Core.$.motions[slot].turn -= leg.turn * std.max(lost, 0);
  if (lost > 0 && Core.$.params.jointCount > 0 && hasFlag(Core.$.bodies[slot].flags, Flag.jointed)) pin(slot + 1);
  std.atomicStore(node.clampShare, 0);
  std.atomicStore(node.pushedShare, 0);
});
