/**
 * The midphase for compounds. The broad phase gives a compound pair: two bodies, of which one or both is a compound.
 * Each leaf of A that is near B is taken down B's tree, and every two shapes that are near get a child pair, which the
 * narrow phase collides like any other pair. Child pairs keep their slots, and so their cached manifolds.
 *
 * A walk looks further than this step needs, and leaves in `Pair.gap` a lower bound on the distance between any two
 * shapes that have no child pair. So there is no other walk until the bodies' relative motion has used that up.
 */
import { d, std } from 'typegpu';
import { kindOf } from '../../core/bodies/flags.ts';
import { offsetBetween } from '../../core/bodies/locations.ts';
import { FAR, NONE } from '../../core/constants.ts';
import { addToCounter, counter, maxCounter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { Box } from '../../core/math/box.ts';
import { compose, conjugate, unrotate } from '../../core/math/quaternion.ts';
import { largest } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import {
  CHILD_PAIR_LOOK_AHEAD,
  CHILD_PAIR_PADDING,
  LOOK_AHEAD_STEPS,
  POINT_RADIUS,
  TIGHT_BOUNDS_ROUNDING,
} from '../../core/tolerances.ts';
import { worldExtents } from '../../shapes/convex.ts';
import { isCompound } from '../../shapes/kinds.ts';
import { Kind } from '../../shapes/registry.ts';
import { marginOf, relativePose, speculativeDistanceOf, sweepOf } from '../pairs/motion.ts';
import { mayPair } from '../pairs/routines.ts';
import { Pairs } from '../pairs/state.ts';
import { listHolderOf } from './child-pairs.ts';
import { Compounds } from './state.ts';
import { leafFrom, nodeAfter, partAt } from './trees.ts';

/** Shapes within `reach` of each other anywhere along A's `travel` from B, which is in the world, get a child pair. */
const Search = d.struct({ travel: d.vec3f, reach: d.f32, horizon: d.f32 });
type Search = d.Infer<typeof Search>;

function searchOf(a: number, b: number): Search {
  'use gpu';
  const travel = (Core.$.motions[a].velocity - Core.$.motions[b].velocity) * Core.$.params.timeStep;
  const margin = marginOf(a, b);
  const ahead = std.min(LOOK_AHEAD_STEPS * sweepOf(a, b), CHILD_PAIR_LOOK_AHEAD * margin);
  const reach = speculativeDistanceOf(a, b) - std.length(travel) + CHILD_PAIR_PADDING * margin + ahead;
  return Search({ travel, reach, horizon: 2 * reach });
}

/** The box that a shape sweeps, out to the horizon, in the frame of a compound's tree. */
function boxIn(compound: number, slot: number, travel: d.v3f, horizon: number): Box {
  'use gpu';
  const body = Core.$.bodies[slot];
  const origin = Core.$.frames[compound];
  const pose = relativePose(slot, compound);
  const centre = unrotate(origin.rotation, pose.offset - origin.position);
  const along = unrotate(compose(Core.$.bodies[compound].rotation, origin.rotation), travel);
  const turned = worldExtents(body.flags, body.size, compose(conjugate(origin.rotation), pose.turn));
  const padding = horizon + 2 * POINT_RADIUS + 2 * TIGHT_BOUNDS_ROUNDING * largest(std.abs(centre));
  const extents = std.min(turned, d.vec3f(body.radius)) + d.vec3f(padding);
  return Box({ min: centre + std.min(along, d.vec3f()) - extents, max: centre + std.max(along, d.vec3f()) + extents });
}

/** A lower bound on the distance of two shapes while the first travels, from the second's own box. */
function gapAlongAxes(slot: number, other: number, travel: d.v3f): number {
  'use gpu';
  const body = Core.$.bodies[slot];
  const frame = Core.$.bodies[other];
  const pose = relativePose(slot, other);
  const half = unrotate(frame.rotation, travel) / 2;
  const extents = worldExtents(body.flags, body.size, pose.turn) + std.abs(half);
  if (kindOf(frame.flags) === Kind.plane) return pose.offset.y + half.y - extents.y;
  const outside = std.abs(pose.offset + half) - worldExtents(frame.flags, frame.size, d.vec4f(0, 0, 0, 1));
  const fromSphere = std.length(std.max(outside - std.abs(half), d.vec3f())) - body.radius;
  return std.max(std.length(std.max(outside - extents, d.vec3f())), fromSphere);
}

/** A lower bound on the same. It is refined only while it is under `enough`. */
function gapBetween(a: number, b: number, travel: d.v3f, enough: number): number {
  'use gpu';
  const radii = Core.$.bodies[a].radius + Core.$.bodies[b].radius;
  let gap = std.length(offsetBetween(b, a)) - std.max(radii, 2 * POINT_RADIUS) - std.length(travel);
  if (radii === 0) return gap;
  if (gap < enough) gap = std.max(gap, gapAlongAxes(a, b, travel));
  if (gap < enough) gap = std.max(gap, gapAlongAxes(b, a, std.neg(travel)));
  return gap;
}

/** Flags two shapes' child pair as still wanted. Returns whether they have one. */
function confirm(a: number, b: number): boolean {
  'use gpu';
  let link = std.atomicLoad(Compounds.$.firstChildPairs[listHolderOf(a, b)]);
  while (link !== 0) {
    const pair = Pairs.$.pairs[link - 1];
    if (std.min(pair.a, pair.b) === std.min(a, b) && std.max(pair.a, pair.b) === std.max(a, b)) {
      Compounds.$.childLinks[link - 1].isFound = 1;
      return true;
    }
    link = Compounds.$.childLinks[link - 1].next;
  }
  return false;
}

/** Appends a new child pair atomically. The first run has only the room that there was before these were counted. */
function listNew(parent: number, a: number, b: number, isSecondRun: number): void {
  'use gpu';
  const at = addToCounter(
    std.select(Pairs.counters.newPairs, Compounds.counters.relistedChildPairs, isSecondRun !== 0),
    1,
  );
  if (at >= counter(Pairs.counters.pairs)) {
    maxCounter(Compounds.counters.secondWalks, counter(Compounds.counters.staleCompoundPairs));
    return;
  }
  const fresh = Compounds.$.childLinks[at];
  fresh.a = a;
  fresh.b = b;
  fresh.parent = parent;
}

/**
 * One compound pair whose walk is stale. It writes only itself and its own child pairs, and lists the new ones in any
 * order. If they did not all fit, a second run lists them again.
 */
export const walkCompounds = kernel((at, isSecondRun) => {
  'use gpu';
  const index = Compounds.$.childLinks[at].listed;
  const pair = Pairs.$.pairs[index];
  const search = searchOf(pair.a, pair.b);
  let least = search.horizon;
  let added = d.u32(0);
  const hasTreeA = isCompound(Core.$.bodies[pair.a].flags);
  const hasTreeB = isCompound(Core.$.bodies[pair.b].flags);
  let nearB = Box();
  let leafA = d.u32(0);
  if (hasTreeA) {
    nearB = boxIn(pair.a, pair.b, std.neg(search.travel), search.horizon);
    leafA = leafFrom(Core.$.bodies[pair.a].data, nearB);
  }
  while (leafA !== NONE) {
    let a = pair.a;
    if (hasTreeA) a = partAt(leafA);
    let nearA = Box();
    let leafB = d.u32(0);
    if (hasTreeB) {
      nearA = boxIn(pair.b, a, search.travel, search.horizon);
      leafB = leafFrom(Core.$.bodies[pair.b].data, nearA);
    }
    while (leafB !== NONE) {
      let b = pair.b;
      if (hasTreeB) b = partAt(leafB);
      let gap = d.f32(FAR);
      if (mayPair(a, b)) gap = gapBetween(a, b, search.travel, least);
      if (gap > search.reach) {
        least = std.min(least, gap);
      } else if (!confirm(a, b)) {
        listNew(index, a, b, isSecondRun);
        added++;
      }
      if (!hasTreeB) break;
      leafB = leafFrom(nodeAfter(leafB), nearA);
    }
    if (!hasTreeA) break;
    leafA = leafFrom(nodeAfter(leafA), nearB);
  }
  if (added > 0 && isSecondRun === 0) addToCounter(Compounds.counters.newChildPairs, added);
  const pose = relativePose(pair.a, pair.b);
  pair.offset = d.vec3f(pose.offset);
  pair.gap = least;
  pair.turn = d.vec4f(pose.turn);
});
