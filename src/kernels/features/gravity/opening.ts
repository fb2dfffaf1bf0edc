/**
 * The opening criterion (multipole acceptance criterion). It is relative, nearest to that of Springel, "The
 * cosmological simulation code GADGET-2", 2005, but with an estimated field g in place of the last step's acceleration.
 * A cluster with μ = G m, at a softened distance d from the target's box, is accepted if
 *
 *   (μ / d²) (s / d)² ≤ error · g / openingScale²    and    d ≥ separation · radius
 *
 * To use its multipole, s is the cluster's RMS radius and radius its bounding one. To add it to a local expansion, the
 * test must also pass with the target's radius for both.
 */
import { d, std } from 'typegpu';
import { FAR } from '../../core/constants.ts';
import { counter } from '../../core/counters.ts';
import { Box } from '../../core/math/box.ts';
import { squared } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import {
  BLOCK_ERROR,
  BLOCK_SEPARATION,
  CLUSTER_ERROR,
  CLUSTER_SEPARATION,
  NEAREST_ATTRACTOR,
  SPARSE_BLOCK_SHARE,
} from '../../core/tolerances.ts';
import { fieldPointAt, strengthAt } from './field.ts';
import { bitsOfLevel, indexOfBlock, topLevel } from './levels.ts';
import { Gravity } from './state.ts';

const CLUSTER_ERROR_RSQRT = Math.sqrt(1 / CLUSTER_ERROR);
const BLOCK_ERROR_RSQRT = Math.sqrt(1 / BLOCK_ERROR);

/** The region that a tree walk evaluates gravity for. `strictness` is openingScale / √g. */
export const Target = d.struct({ box: Box, radius: d.f32, strictness: d.f32 });
export type Target = d.Infer<typeof Target>;

export function boxOf(level: number, block: number): Box {
  'use gpu';
  const sum = Gravity.$.blocks[indexOfBlock(level, block)];
  return Box({ min: sum.min, max: sum.max });
}

function radiusOf(box: Box): number {
  'use gpu';
  return std.distance(box.min, box.max) / 2;
}

/** g is the largest of the typical field, and the fields of the block and of its ancestors at their own radii. */
export function targetOf(level: number, block: number): Target {
  'use gpu';
  let field = std.bitcast(d.u32, d.f32)(counter(Gravity.counters.typicalField));
  for (let above = d.u32(level); above <= topLevel(); above++) {
    const ancestor = block >>> (2 * (above - level));
    const radius = radiusOf(boxOf(above, ancestor));
    const attraction = Gravity.$.blocks[indexOfBlock(above, ancestor)].attraction;
    field = std.max(field, strengthAt(attraction, radius));
  }
  const box = boxOf(level, block);
  return Target({
    box,
    radius: radiusOf(box) + NEAREST_ATTRACTOR / 100,
    strictness: Core.$.params.openingScale * std.inverseSqrt(field),
  });
}

function isBeyond(node: number, distanceSquared: number, target: Target, radius: number, size: number): boolean {
  'use gpu';
  const cluster = Gravity.$.clusters[node];
  const byError = std.sqrt(cluster.attraction) * target.strictness * size;
  return distanceSquared + fieldPointAt(cluster.centre).w >= std.max(radius * radius, byError);
}

/** The squared distance from the cluster's centre of mass to the target's box. */
function toBox(node: number, target: Target): number {
  'use gpu';
  const centre = Gravity.$.clusters[node].centre;
  return squared(centre - std.clamp(centre, target.box.min, target.box.max));
}

function isDistantAt(node: number, distanceSquared: number, target: Target): boolean {
  'use gpu';
  const cluster = Gravity.$.clusters[node];
  return isBeyond(
    node,
    distanceSquared,
    target,
    cluster.radius * CLUSTER_SEPARATION,
    cluster.spread * CLUSTER_ERROR_RSQRT,
  );
}

/** Whether a cluster's multipole may replace its bodies. */
export function isDistant(node: number, target: Target): boolean {
  'use gpu';
  return isDistantAt(node, toBox(node, target), target);
}

/**
 * The same, from each body of a level 0 block. The box of a few stragglers can hold the whole system, and one invocation
 * would then sum all its bodies while a GPU waited.
 */
export function isDistantFromBodies(node: number, block: number, target: Target): boolean {
  'use gpu';
  const cluster = Gravity.$.clusters[node];
  if (cluster.radius > SPARSE_BLOCK_SHARE * target.radius) return false;
  const end = std.min((block + 1) << bitsOfLevel(d.u32(0)), counter(Gravity.counters.attractors));
  let nearest = d.f32(FAR * FAR);
  for (let at = block << bitsOfLevel(d.u32(0)); at < end; at++)
    nearest = std.min(nearest, squared(Gravity.$.ordered[at].attractor.xyz - cluster.centre));
  return isDistantAt(node, nearest, target);
}

/** Whether its field also varies little enough over the target to go into a local expansion. */
export function isSmooth(node: number, target: Target): boolean {
  'use gpu';
  return isBeyond(
    node,
    toBox(node, target),
    target,
    target.radius * BLOCK_SEPARATION,
    target.radius * BLOCK_ERROR_RSQRT,
  );
}
