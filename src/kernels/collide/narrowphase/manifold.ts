/**
 * Builds a full manifold from one pair of closest points, by clipping the shapes' supporting features against each
 * other along the normal n (Gregorius, "Robust Contact Creation for Physics Simulations", GDC 2015).
 */
import { d, std } from 'typegpu';
import { flattened, squared } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import {
  CLIP_SLACK_SHARE,
  FLAT_COSINE,
  MIN_CLIP_COSINE,
  REFERENCE_FACE_BIAS,
  WELD_ROUNDING,
  WELD_SHARE,
} from '../../core/tolerances.ts';
import { roundingOf } from '../../shapes/convex.ts';
import { faceFeature } from '../../shapes/convex/hull.ts';
import { addReduced } from '../reduce/four-points.ts';
import { ContactPoints, noPoints } from '../reduce/points.ts';
import { clipOutlines, Clipping, isOver } from './clip-outlines.ts';
import { differenceOf, overlapAlong, supportOfA, type Difference } from './difference.ts';
import { facetCount, facetUnder, middleOfFeature, nextFacet } from './facets.ts';
import type { CollisionInput } from './input.ts';
import { alignmentOf, Outline, outlineOf } from './outline.ts';
import { addLandingPoint, hasOpenRim } from './rims.ts';
import { mayTip, tippingPoint } from './tipping.ts';

/** Clips the two features. Where one is a facet of a nearly flat side, so is each other facet, with what lies opposite. */
function clipSides(result: d.ref<ContactPoints>, a: Outline, b: Outline, clipping: Clipping): void {
  'use gpu';
  const facetsA = clipping.facets.x;
  const facetsB = clipping.facets.y;
  const ofA = Outline(a);
  const ofB = Outline(b);
  let nextA = d.u32(0);
  let nextB = d.u32(0);
  while (true) {
    clipOutlines(result, ofA, ofB, clipping);
    if (facetsA + facetsB === 0) return;
    nextA = nextFacet(a, nextA, facetsA, facetsB === 0);
    if (nextA < facetsA) {
      ofA.feature = faceFeature(a.shape, nextA);
      if (facetsB > 0) ofB.feature = facetUnder(b, middleOfFeature(ofA));
      nextA++;
    } else {
      nextB = nextFacet(b, nextB, facetsB, facetsA === 0);
      if (nextB === facetsB) return;
      ofB.feature = faceFeature(b.shape, nextB);
      if (facetsA > 0) ofA.feature = facetUnder(a, middleOfFeature(ofB));
      nextB++;
    }
  }
}

const IDENTITY = d.mat3x3f(1, 0, 0, 0, 1, 0, 0, 0, 1);

/** A face normal is steadier from step to step than GJK's, so it is taken if its gap is within the face bias. */
function snapToFace(
  input: CollisionInput,
  difference: Difference,
  a: Outline,
  b: Outline,
  nearest: ContactPoints,
): d.v3f {
  'use gpu';
  const isOnA =
    alignmentOf(a) * d.f32(a.feature.corners > 2) > alignmentOf(b) * d.f32(b.feature.corners > 2) + REFERENCE_FACE_BIAS;
  const n = std.select(std.neg(b.feature.normal), a.axes * a.feature.normal, isOnA);
  const isFace = std.select(b.feature.corners, a.feature.corners, isOnA) > 2;
  if (std.dot(n, nearest.normal) * d.f32(isFace) < FLAT_COSINE) return d.vec3f(nearest.normal);
  // The gap changes by no more than the angle times the shapes' sizes.
  const leeway = input.faceBias * input.faceBias;
  if (squared(n - nearest.normal) * squared(input.a.size + input.b.size) < leeway) return n;
  const gap = -overlapAlong(difference, n) - roundingOf(input.a) - roundingOf(input.b);
  return std.select(nearest.normal, n, gap >= nearest.gap - input.faceBias);
}

/** Where a manifold starts from. `isFaceOnly` means that the normal is a triangle's own, in place of the closest points'. */
export const Start = d.struct({ normal: d.vec3f, witness: d.vec4f, isFaceOnly: d.bool });
export type Start = d.Infer<typeof Start>;

export function weldDistanceOf(difference: Difference): number {
  'use gpu';
  return WELD_SHARE * difference.size + WELD_ROUNDING * std.length(difference.offset);
}

/** Clips the features that face along the start's normal. */
export function manifoldFrom(input: CollisionInput, nearest: ContactPoints, start: Start): ContactPoints {
  'use gpu';
  const difference = differenceOf(input);
  const weldDistance = weldDistanceOf(difference);
  const result = d.ref(noPoints(start.normal, nearest.gap));
  let witness = d.vec4f(start.witness);
  const a = outlineOf(input.a, difference.axes, d.vec3f(), start.normal);
  const b = outlineOf(input.b, IDENTITY, std.neg(input.offset), std.neg(start.normal));
  if (!start.isFaceOnly) result.$.normal = snapToFace(input, difference, a, b, nearest);
  if (a.feature.corners === 0) {
    witness = d.vec4f(supportOfA(difference, result.$.normal) + result.$.normal * roundingOf(input.a), witness.w);
  } else if (std.max(alignmentOf(a), alignmentOf(b)) > MIN_CLIP_COSINE) {
    const facets = d.vec2u(facetCount(a), facetCount(b));
    const clipping = Clipping({ reach: input.reach, weldDistance, facets, previous: input.previous });
    clipSides(result, a, b, clipping);
  }
  let isWanted = witness.w < result.$.points[0].w - input.faceBias;
  if (start.isFaceOnly && isWanted) isWanted = isOver(b, result.$.normal, witness.xyz, weldDistance);
  if (isWanted) addReduced(result, witness, weldDistance * CLIP_SLACK_SHARE);
  if (hasOpenRim(a, result.$)) addLandingPoint(result, input, b, weldDistance);
  if (mayTip(input) && b.feature.corners > 2 && alignmentOf(b) > FLAT_COSINE && witness.w <= input.reach) {
    // Each triangle is met at its own time, so a point may lie just beyond the edge of each.
    const sliding = flattened(input.approach, result.$.normal) * Core.$.params.timeStep;
    const slack = std.length(sliding) / 2 + input.shallow;
    for (let nth = d.u32(0); nth < 3; nth++) {
      const point = tippingPoint(input, result.$.normal, witness, nth);
      if (point.w <= input.reach && isOver(b, result.$.normal, point.xyz, slack))
        addReduced(result, point, weldDistance);
    }
    // Its lowest point can run past a triangle between those times. The point nearest to the edge then stands for a clipped one.
    const atEdge = nearest.points[0].xyz;
    if (start.isFaceOnly && !isWanted && std.dot(nearest.normal, result.$.normal) > MIN_CLIP_COSINE)
      addReduced(result, d.vec4f(atEdge, witness.w + std.dot(witness.xyz - atEdge, result.$.normal)), weldDistance);
  }
  return ContactPoints(result.$);
}

/** Turns the closest points of two solids into a manifold. */
export function buildManifold(input: CollisionInput, nearest: ContactPoints): ContactPoints {
  'use gpu';
  if (nearest.gap > input.reach) return noPoints(nearest.normal, nearest.gap);
  return manifoldFrom(input, nearest, Start({ normal: nearest.normal, witness: nearest.points[0], isFaceOnly: false }));
}
