/**
 * Manifold reduction for meshes, as in Jolt and BepuPhysics. A pair's leaves are clustered by normal, the deepest
 * first, and each cluster keeps four points (`leaf-reduction.ts`). Only these reach the solver, each in a pair slot of its
 * own, so contacts do not grow with the triangles under a body.
 *
 * Leaves that touch, or will first, are kept apart from the rest, or wide speculative points would crowd out the ones
 * that bear the load. A fast body over flat ground is the exception, as it needs its corners most. Face contacts are kept
 * apart from edge contacts of another normal, which `seams.ts` may drop.
 */
import { d, std } from 'typegpu';
import { kindOf } from '../../core/bodies/flags.ts';
import { FAR, NONE } from '../../core/constants.ts';
import { addToCounter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { squared } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import {
  DEEPEST_POINT_BIAS,
  FINE_MANIFOLDS,
  FLAT_LANDING_SHARE,
  LANDING_BAND_SHARE,
  LANDING_GAP_WEIGHT,
  MAX_MERGE_SINE_SQUARED,
  MERGE_SINE_SQUARED,
  POINT_CLEARANCE,
  SAME_NORMAL_SINE_SQUARED,
  SLOP,
  TOUCHING_BAND,
} from '../../core/tolerances.ts';
import { isPolytope } from '../../shapes/kinds.ts';
import { Kind } from '../../shapes/registry.ts';
import { triangleAt } from '../../shapes/storage/meshes.ts';
import { Midphase } from '../midphase/state.ts';
import { closingSpeed } from '../narrowphase/advance.ts';
import { sweepOf, velocitiesOf } from '../pairs/motion.ts';
import { Pairs } from '../pairs/state.ts';
import { correctBehindEdges } from './behind-edges.ts';
import { Cluster, NO_CEILING, reduceCluster } from './leaf-reduction.ts';

/** A list of leaves through `next`, and the deepest of them: the first of equals, but a face contact before an edge's. */
const List = d.struct({ first: d.u32, last: d.u32, deepest: d.u32, least: d.f32 });
type List = d.Infer<typeof List>;

function emptyList(): List {
  'use gpu';
  return List({ first: NONE, last: NONE, deepest: NONE, least: FAR });
}

function append(list: d.ref<List>, at: number): void {
  'use gpu';
  const leaf = Midphase.$.leaves[at];
  const gap = leaf.points[0].w - DEEPEST_POINT_BIAS * d.f32(leaf.isFace);
  if (list.$.last === NONE) list.$.first = at;
  else Midphase.$.leaves[list.$.last].next = at;
  leaf.next = NONE;
  list.$.last = at;
  list.$.deepest = std.select(at, list.$.deepest, gap >= list.$.least);
  list.$.least = std.min(list.$.least, gap);
}

function isLike(at: number, normal: d.v3f, isFace: number, sineSquared: number): boolean {
  'use gpu';
  const leaf = Midphase.$.leaves[at];
  const limit = std.select(SAME_NORMAL_SINE_SQUARED, sineSquared, leaf.isFace === isFace);
  return squared(leaf.normal - normal) <= limit && leaf.isFace <= isFace;
}

/** Takes the deepest of the free leaves, and those that are like it. */
function takeCluster(free: d.ref<List>, ceiling: number, sineSquared: number, gapWeight: number): Cluster {
  'use gpu';
  const seed = free.$.deepest;
  const normal = d.vec3f(Midphase.$.leaves[seed].normal);
  const isFace = Midphase.$.leaves[seed].isFace;
  const members = d.ref(emptyList());
  let at = free.$.first;
  free.$ = emptyList();
  while (at !== NONE) {
    const next = Midphase.$.leaves[at].next;
    const isMember = Midphase.$.leaves[at].points[0].w <= ceiling && isLike(at, normal, isFace, sineSquared);
    if (at === seed || isMember) append(members, at);
    else append(free, at);
    at = next;
  }
  return Cluster({ first: members.$.first, seed, ceiling, gapWeight });
}

/**
 * Whether the free leaves that are like the deepest lie on its face's plane, to within a little of how far the body will
 * fall in this step. Its outermost points then hold all the rest.
 */
function isFlatAround(free: List, sineSquared: number): boolean {
  'use gpu';
  const seed = Midphase.$.leaves[free.deepest];
  const pair = Pairs.$.pairs[seed.pair];
  const mesh = Core.$.bodies[pair.b].data;
  const corner = triangleAt(mesh, seed.triangle).a;
  const speed = closingSpeed(velocitiesOf(pair.a, pair.b), seed.normal, seed.arm, d.vec3f());
  const tolerance = std.max(SLOP, FLAT_LANDING_SHARE * speed * Core.$.params.timeStep);
  let isFlat = seed.isFace !== 0;
  for (let at = d.u32(free.first); at !== NONE && isFlat; at = Midphase.$.leaves[at].next) {
    if (isLike(at, seed.normal, seed.isFace, sineSquared))
      isFlat = std.abs(std.dot(triangleAt(mesh, Midphase.$.leaves[at].triangle).a - corner, seed.normal)) <= tolerance;
  }
  return isFlat;
}

/** One mesh pair: merges its own leaves, and reserves new-pair indices for any manifolds that it has no slot for. */
export const mergeLeaves = kernel((at) => {
  'use gpu';
  const range = Midphase.$.leafRanges[at];
  const pair = Pairs.$.pairs[range.pair];
  const body = Core.$.bodies[pair.a];
  // A normal that is not its own would put a flat spot on a curved shape.
  let sineSquared = std.select(SAME_NORMAL_SINE_SQUARED, MERGE_SINE_SQUARED, isPolytope(kindOf(body.flags)));
  const sweep = sweepOf(pair.a, pair.b);
  const band = std.max(TOUCHING_BAND, LANDING_BAND_SHARE * sweep);
  const isFast = band > TOUCHING_BAND;
  range.firstCluster = NONE;
  let clusters = d.u32(0);
  let last = d.u32(NONE);
  let nearest = d.f32(FAR);
  if (isFast) correctBehindEdges(range.first, range.end);
  const free = d.ref(emptyList());
  for (let leaf = range.first; leaf < range.end; leaf++) if (Midphase.$.leaves[leaf].count > 0) append(free, leaf);
  while (free.$.first !== NONE) {
    const seed = free.$.deepest;
    const gap = Midphase.$.leaves[seed].points[0].w;
    const top = std.max(gap, 0) + band;
    nearest = std.min(nearest, top);
    let ceiling = std.select(d.f32(NO_CEILING), top, gap < nearest);
    if (gap < nearest && isFast && isFlatAround(free.$, sineSquared)) ceiling = NO_CEILING;
    // Contacts that get no colour are solved weakly, so those that are still apart are merged ever more coarsely.
    if (clusters >= FINE_MANIFOLDS && gap > TOUCHING_BAND)
      sineSquared = std.min(2 * sineSquared, MAX_MERGE_SINE_SQUARED);
    const cluster = takeCluster(free, ceiling, sineSquared, d.f32(isFast) * LANDING_GAP_WEIGHT);
    let extra = d.u32(NONE);
    if (Midphase.$.leaves[cluster.first].next !== NONE)
      extra = reduceCluster(cluster, std.max(body.radius, POINT_CLEARANCE), kindOf(body.flags) === Kind.hull, sweep);
    if (last === NONE) range.firstCluster = seed;
    else Midphase.$.leaves[last].nextCluster = seed;
    Midphase.$.leaves[seed].nextCluster = extra;
    last = std.select(extra, seed, extra === NONE);
    Midphase.$.leaves[last].nextCluster = NONE;
    clusters += 1 + d.u32(extra !== NONE);
  }
  for (let slot = pair.next; slot !== NONE && clusters > 0; slot = Pairs.$.pairs[slot].next) clusters--;
  range.newSlots = clusters;
  if (clusters > 0) range.firstNewPair = addToCounter(Pairs.counters.newPairs, clusters);
});
