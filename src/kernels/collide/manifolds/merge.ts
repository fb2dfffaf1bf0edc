/**
 * Manifold reduction for meshes, as in Jolt and BepuPhysics. A pair's leaves are clustered by normal, the deepest
 * first, and each cluster keeps the four points that span most area, or three of those and the deepest. Only these reach
 * the solver, each in a pair slot of its own, so contacts do not grow with the triangles under a body.
 *
 * Leaves that touch, or will first, are kept apart from the rest, or wide speculative points would crowd out the ones
 * that bear the load. Face contacts are kept apart from edge contacts of another normal, which `seams.ts` may drop.
 */
import { tgpu, d, std } from 'typegpu';
import { kindOf } from '../../core/bodies/flags.ts';
import { FAR, NONE } from '../../core/constants.ts';
import { addToCounter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { directionOr, squared } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import {
  DEEPEST_POINT_BIAS,
  FACET_GAP,
  FINE_MANIFOLDS,
  LANDING_BAND_SHARE,
  MAX_MERGE_SINE_SQUARED,
  MERGE_SINE_SQUARED,
  POINT_CLEARANCE,
  SAME_NORMAL_SINE_SQUARED,
  SUPPORT_SPACING_SHARE,
  TOUCHING_BAND,
  WELD_SHARE,
} from '../../core/tolerances.ts';
import { isPolytope } from '../../shapes/kinds.ts';
import { Kind } from '../../shapes/registry.ts';
import { Midphase } from '../midphase/state.ts';
import { closingSpeed } from '../narrowphase/advance.ts';
import { sweepOf, velocitiesOf } from '../pairs/motion.ts';
import { sparenessOnFacets } from '../narrowphase/facets.ts';
import { Pairs } from '../pairs/state.ts';
import { addReduced, addWeighted, Spareness } from '../reduce/four-points.ts';
import { isPoint, NO_POINT, singlePoint, type ContactPoints } from '../reduce/points.ts';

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

/** Above every point, and below the unused ones. */
const NO_CEILING = FAR / 2;

/** A list of leaves, and of their points those with a gap up to `ceiling`. */
const Cluster = d.struct({ first: d.u32, seed: d.u32, ceiling: d.f32 });
type Cluster = d.Infer<typeof Cluster>;

/** Takes the deepest of the free leaves, and those that are like it. */
function takeCluster(free: d.ref<List>, ceiling: number, sineSquared: number): Cluster {
  'use gpu';
  const seed = free.$.deepest;
  const normal = d.vec3f(Midphase.$.leaves[seed].normal);
  const isFace = Midphase.$.leaves[seed].isFace;
  const members = d.ref(emptyList());
  let at = free.$.first;
  free.$ = emptyList();
  while (at !== NONE) {
    const leaf = Midphase.$.leaves[at];
    const next = leaf.next;
    const limit = std.select(SAME_NORMAL_SINE_SQUARED, sineSquared, leaf.isFace === isFace);
    const isUnlike = squared(leaf.normal - normal) > limit;
    if (at !== seed && (leaf.points[0].w > ceiling || leaf.isFace > isFace || isUnlike)) append(free, at);
    else append(members, at);
    at = next;
  }
  return Cluster({ first: members.$.first, seed, ceiling });
}

/** The cluster's point for which `spread` |p - origin|² + (p - origin) · along is greatest. */
function furthest(cluster: Cluster, origin: d.v3f, spread: number, along: d.v3f): d.v4f {
  'use gpu';
  let best = d.vec4f(NO_POINT);
  let greatest = d.f32(-FAR);
  for (let at = d.u32(cluster.first); at !== NONE; at = Midphase.$.leaves[at].next) {
    for (const k of tgpu.unroll(std.range(4))) {
      const point = d.vec4f(Midphase.$.leaves[at].points[k]);
      const offset = point.xyz - origin;
      const score = std.select(-FAR, std.dot(offset, offset * spread + along), point.w <= cluster.ceiling);
      if (score > greatest) {
        best = d.vec4f(point);
        greatest = score;
      }
    }
  }
  return best;
}

/**
 * Adds the two ends of a diameter, and then the furthest point on each side of it, until the manifold is full. A point
 * within `spacing` of the last, or of the diameter, is left out.
 */
function addOutermost(result: d.ref<ContactPoints>, cluster: Cluster, spacing: number): void {
  'use gpu';
  const normal = d.vec3f(result.$.normal);
  let origin = Midphase.$.leaves[cluster.seed].points[0].xyz;
  let sideways = d.vec3f();
  for (let pick = 0; pick < 4 && !isPoint(result.$.points[3]); pick++) {
    const point = furthest(cluster, origin, d.f32(pick < 2), sideways);
    if (pick < 2 || std.dot(point.xyz - origin, sideways) > spacing) addReduced(result, point, spacing);
    if (pick === 1) sideways = directionOr(std.cross(normal, point.xyz - origin), d.vec3f());
    else sideways = std.neg(sideways);
    if (pick < 2) origin = point.xyz;
  }
}

/**
 * On a hull's nearly flat side the widest points stand clear of the mesh, so nearer ones may take their places. Those
 * that it may reach in this step, at up to twice its `sweep` after a blow, do not stand clear.
 */
function preferTouching(result: d.ref<ContactPoints>, cluster: Cluster, weldDistance: number, sweep: number): void {
  'use gpu';
  let highest = d.f32(-FAR);
  for (const k of tgpu.unroll(std.range(4)))
    highest = std.max(highest, std.select(-FAR, result.$.points[k].w, isPoint(result.$.points[k])));
  if (highest < std.max(result.$.gap, 0) + FACET_GAP + 2 * std.max(sweep - 2 * TOUCHING_BAND, 0)) return;
  for (let at = d.u32(cluster.first); at !== NONE; at = Midphase.$.leaves[at].next) {
    const leaf = Midphase.$.leaves[at];
    for (let k = d.u32(0); k < leaf.count; k++) {
      const point = d.vec4f(leaf.points[k]);
      addWeighted(result, point, weldDistance, sparenessOnFacets(result.$, point, d.u32(NONE), weldDistance));
    }
  }
}

/**
 * A face that turns as it falls may meet a bump that is neither outermost nor nearest now. This adds the one that would
 * end deepest. In a full manifold it would take an outermost one's place, so this gives its leaf instead, or else `NONE`.
 */
function addDeepestAtEnd(result: d.ref<ContactPoints>, cluster: Cluster, weldDistance: number): number {
  'use gpu';
  const own = Midphase.$.leaves[cluster.seed];
  const velocities = velocitiesOf(Pairs.$.pairs[own.pair].a, Pairs.$.pairs[own.pair].b);
  const time = Core.$.params.timeStep;
  const atCentre = closingSpeed(velocities, own.normal, own.arm, d.vec3f()) * time;
  const slope = std.cross(own.normal, velocities.spinA - velocities.spinB) * time;
  let depth = d.f32(TOUCHING_BAND);
  for (const k of tgpu.unroll(std.range(4)))
    depth = std.max(depth, atCentre + std.dot(result.$.points[k], d.vec4f(slope, -1)) + TOUCHING_BAND);
  let deepest = d.vec4f(NO_POINT);
  let leaf = d.u32(NONE);
  for (let at = d.u32(cluster.first); at !== NONE; at = Midphase.$.leaves[at].next) {
    for (const k of tgpu.unroll(std.range(4))) {
      const point = Midphase.$.leaves[at].points[k];
      const reached = atCentre + std.dot(point, d.vec4f(slope, -1));
      deepest = std.select(deepest, point, reached > depth);
      leaf = std.select(leaf, at, reached > depth);
      depth = std.max(depth, reached);
    }
  }
  if (leaf !== cluster.seed && isPoint(result.$.points[3])) return leaf;
  if (isPoint(deepest)) addWeighted(result, deepest, weldDistance, Spareness({ points: d.vec4f(1), candidate: -1 }));
  return NONE;
}

/**
 * Replaces the seed's points with its cluster's. Those above the ceiling get only the places that the rest leave. Gives
 * another leaf that must be kept as a manifold, or `NONE`.
 */
function reduceCluster(given: Cluster, radius: number, isHull: boolean, sweep: number): number {
  'use gpu';
  const cluster = Cluster(given);
  const own = Midphase.$.leaves[cluster.seed];
  const deepest = d.vec4f(own.points[0]);
  const result = d.ref(singlePoint(own.normal, d.vec3f(), deepest.w));
  result.$.points[0] = d.vec4f(NO_POINT);
  for (let round = d.u32(cluster.ceiling === NO_CEILING); round < 2; round++) {
    addOutermost(result, cluster, std.select(WELD_SHARE, SUPPORT_SPACING_SHARE, round === 0) * radius);
    cluster.ceiling = NO_CEILING;
  }
  if (deepest.w <= result.$.points[0].w - DEEPEST_POINT_BIAS) addReduced(result, deepest, WELD_SHARE * radius);
  if (isHull) preferTouching(result, cluster, WELD_SHARE * radius, sweep);
  let extra = d.u32(NONE);
  if (sweep > 2 * TOUCHING_BAND) extra = addDeepestAtEnd(result, cluster, WELD_SHARE * radius);
  own.count = 0;
  for (const k of tgpu.unroll(std.range(4))) {
    own.points[k] = d.vec4f(result.$.points[k]);
    own.count += d.u32(isPoint(result.$.points[k]));
  }
  return extra;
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
  range.firstCluster = NONE;
  let clusters = d.u32(0);
  let last = d.u32(NONE);
  let nearest = d.f32(FAR);
  const free = d.ref(emptyList());
  for (let leaf = range.first; leaf < range.end; leaf++) if (Midphase.$.leaves[leaf].count > 0) append(free, leaf);
  while (free.$.first !== NONE) {
    const seed = free.$.deepest;
    const gap = Midphase.$.leaves[seed].points[0].w;
    const top = std.max(gap, 0) + band;
    nearest = std.min(nearest, top);
    const ceiling = std.select(d.f32(NO_CEILING), top, gap < nearest);
    // Contacts that get no colour are solved weakly, so those that are still apart are merged ever more coarsely.
    if (clusters >= FINE_MANIFOLDS && gap > TOUCHING_BAND)
      sineSquared = std.min(2 * sineSquared, MAX_MERGE_SINE_SQUARED);
    const cluster = takeCluster(free, ceiling, sineSquared);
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
