/** Reduces a cluster of a mesh pair's leaves to the four points that span most area, or three of those and the deepest. */
import { tgpu, d, std } from 'typegpu';
import { FAR, NONE } from '../../core/constants.ts';
import { directionOr, side, squared, TINY } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import {
  DEEPEST_POINT_BIAS,
  FACET_GAP,
  SUPPORT_SPACING_SHARE,
  TOUCHING_BAND,
  WELD_SHARE,
} from '../../core/tolerances.ts';
import { Midphase } from '../midphase/state.ts';
import { closingSpeed } from '../narrowphase/advance.ts';
import { sparenessOnFacets } from '../narrowphase/facets.ts';
import { velocitiesOf } from '../pairs/motion.ts';
import { Pairs } from '../pairs/state.ts';
import { addReduced, addWeighted, Spareness } from '../reduce/four-points.ts';
import { isPoint, NO_POINT, singlePoint, type ContactPoints } from '../reduce/points.ts';

/** Above every point, and below the unused ones. */
export const NO_CEILING = FAR / 2;

/**
 * A list of leaves, and of their points those with a gap up to `ceiling`. In the search for the outermost, a point's gap
 * counts against its distance with `gapWeight`.
 */
export const Cluster = d.struct({ first: d.u32, seed: d.u32, ceiling: d.f32, gapWeight: d.f32 });
export type Cluster = d.Infer<typeof Cluster>;

/** Makes a search for the cluster's point that is furthest by some measure, less its weighted gap. */
function furthestBy(measure: (point: d.v3f, given: d.v3f) => number): (cluster: Cluster, given: d.v3f) => d.v4f {
  return (cluster, given) => {
    'use gpu';
    let best = d.vec4f(NO_POINT);
    let greatest = d.f32(-FAR);
    for (let at = d.u32(cluster.first); at !== NONE; at = Midphase.$.leaves[at].next) {
      for (const k of tgpu.unroll(std.range(4))) {
        const point = d.vec4f(Midphase.$.leaves[at].points[k]);
        const score = std.select(
          -FAR,
          measure(point.xyz, given) - point.w * cluster.gapWeight,
          point.w <= cluster.ceiling,
        );
        if (score > greatest) {
          best = d.vec4f(point);
          greatest = score;
        }
      }
    }
    return best;
  };
}

const furthestFrom = furthestBy(std.distance);
const furthestAlong = furthestBy(std.dot);

/**
 * Adds the two ends of a diameter, the furthest point on each side of it, and the furthest beyond the longer edge to the
 * further of those. Only with `replaces` does it go on once the manifold is full. A point within `spacing` of the last, or
 * of the line, is left out.
 */
function addOutermost(result: d.ref<ContactPoints>, cluster: Cluster, spacing: number, replaces: boolean): void {
  'use gpu';
  const normal = d.vec3f(result.$.normal);
  let from = d.vec4f();
  let to = d.vec4f(Midphase.$.leaves[cluster.seed].points[0]);
  let apex = d.vec4f();
  let widest = d.f32(0);
  for (let pick = 0; pick < 4 + d.i32(widest > spacing); pick++) {
    if (!replaces && isPoint(result.$.points[3])) break;
    let sign = std.select(d.f32(-1), d.f32(1), pick === 2);
    if (pick === 4) {
      const isFromFurther = squared(apex.xyz - from.xyz) > squared(apex.xyz - to.xyz);
      const inner = std.select(from, to, isFromFurther).xyz;
      from = std.select(to, from, isFromFurther);
      to = d.vec4f(apex);
      sign = side(std.dot(std.cross(normal, to.xyz - from.xyz), to.xyz - inner));
    }
    const line = (to - from) * d.f32(pick >= 2);
    const sideways = directionOr(std.cross(normal, line.xyz), d.vec3f()) * sign;
    // Gaps count from the line's own.
    const rise = line.xyz * ((cluster.gapWeight * line.w) / std.max(squared(line.xyz), TINY));
    let point = d.vec4f();
    if (pick < 2) point = furthestFrom(cluster, to.xyz);
    else point = furthestAlong(cluster, sideways + rise);
    const aside = std.dot(point.xyz - to.xyz, sideways);
    if (pick < 2 || aside > spacing) addReduced(result, point, spacing);
    apex = std.select(apex, point, aside > widest);
    widest = std.max(widest, aside);
    from = std.select(from, to, pick < 2);
    to = std.select(to, point, pick < 2);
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
export function reduceCluster(given: Cluster, radius: number, isHull: boolean, sweep: number): number {
  'use gpu';
  const cluster = Cluster(given);
  const own = Midphase.$.leaves[cluster.seed];
  const deepest = d.vec4f(own.points[0]);
  const result = d.ref(singlePoint(own.normal, d.vec3f(), deepest.w));
  result.$.points[0] = d.vec4f(NO_POINT);
  for (let round = d.u32(cluster.ceiling === NO_CEILING); round < 2; round++) {
    const spacing = std.select(WELD_SHARE, SUPPORT_SPACING_SHARE, round === 0) * radius;
    addOutermost(result, cluster, spacing, given.ceiling === NO_CEILING && given.gapWeight > 0);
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
