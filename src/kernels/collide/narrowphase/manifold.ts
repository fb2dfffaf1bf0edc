/**
 * Builds a full manifold from one pair of closest points, by clipping the shapes' supporting features against each
 * other along the normal n (Gregorius, "Robust Contact Creation for Physics Simulations", GDC 2015). Each edge is
 * clipped to the other feature's side planes. A point p so found has separation (q - p) · m / (n · m), where the other
 * feature has normal m and passes through q.
 */
import { d, std } from 'typegpu';
import { directionOr, side } from '../../core/math/vector.ts';
import {
  BACK_FACE_COSINE,
  CLIP_SLACK_SHARE,
  FLAT_COSINE,
  MIN_CLIP_COSINE,
  MIN_CLIP_PLANE_COSINE,
  MIN_DIVISOR,
  PARALLEL_SEGMENT_COSINE,
  REFERENCE_FACE_BIAS,
  SAME_SIDE_COSINE,
  SLOP,
  WELD_ROUNDING,
  WELD_SHARE,
} from '../../core/tolerances.ts';
import { roundingOf } from '../../shapes/convex.ts';
import { Kind } from '../../shapes/registry.ts';
import { isCulled } from '../../shapes/storage/meshes.ts';
import { addReduced, addWeighted, EQUALLY_SPARE, Spareness } from '../reduce/four-points.ts';
import { ContactPoints, NO_POINT, singlePoint } from '../reduce/points.ts';
import { differenceOf, overlapAlong, supportOfA, type Difference } from './difference.ts';
import { facetCount, facetUnder, isFacet, sparenessOnFacets, withFacet } from './facets.ts';
import type { CollisionInput } from './input.ts';
import { isTrueNormal } from './internal-edges.ts';
import { after, cornerIn, Outline, outlineOf } from './outline.ts';

/** The parameter range of a segment that lies over an outline, seen along `n`. Empty if y is below x. */
function spanOver(outline: Outline, n: d.v3f, from: d.v3f, along: d.v3f, slack: number): d.v2f {
  'use gpu';
  let span = d.vec2f(0, 1);
  let cursor = after(outline, outline.feature.first);
  let start = cornerIn(outline, outline.feature.first);
  let end = cornerIn(outline, cursor);
  const winding = side(std.dot(std.cross(end - start, cornerIn(outline, after(outline, cursor)) - end), n));
  for (let edge = d.u32(0); edge < outline.feature.corners; edge++) {
    const flat = end - start - n * std.dot(end - start, n);
    const inward = directionOr(
      std.select(std.cross(n, flat) * winding, flat, outline.feature.corners === 2),
      d.vec3f(),
    );
    const room = std.dot(from - start, inward) + slack;
    const rate = std.dot(along, inward);
    const crossing = -room / (side(rate) * std.max(std.abs(rate), MIN_DIVISOR));
    span = std.select(d.vec2f(std.max(span.x, crossing), span.y), d.vec2f(span.x, std.min(span.y, crossing)), rate < 0);
    if (span.y < span.x) break;
    cursor = after(outline, cursor);
    start = d.vec3f(end);
    end = cornerIn(outline, cursor);
  }
  return span;
}

/** How far along `n` from a point an outline's plane lies. */
function distanceTo(outline: Outline, n: d.v3f, point: d.v3f): number {
  'use gpu';
  const normal = outline.axes * outline.feature.normal;
  return std.dot(cornerIn(outline, outline.feature.first) - point, normal) / std.dot(n, normal);
}

function alignmentOf(outline: Outline): number {
  'use gpu';
  return std.select(std.dot(outline.feature.normal, outline.facing), -1, outline.feature.corners === 0);
}

/** How points are taken. `facets` is A's and B's `facetCount`; the rest are as in `CollisionInput`. */
const Clipping = d.struct({ reach: d.f32, weldDistance: d.f32, facets: d.vec2u, previous: d.u32 });
type Clipping = d.Infer<typeof Clipping>;

function addPoint(result: d.ref<ContactPoints>, candidate: d.v4f, clipping: Clipping): void {
  'use gpu';
  let spareness = Spareness(EQUALLY_SPARE.$);
  if (clipping.facets.x + clipping.facets.y > 0)
    spareness = sparenessOnFacets(result.$, candidate, clipping.previous, clipping.weldDistance);
  addWeighted(result, candidate, clipping.weldDistance, spareness);
}

/** Adds the corners of the two outlines' intersection, by clipping each one's edges to the other. */
function clipOutlines(result: d.ref<ContactPoints>, a: Outline, b: Outline, clipping: Clipping): void {
  'use gpu';
  const n = d.vec3f(result.$.normal);
  let cut = Outline(a);
  let over = Outline(b);
  for (let turn = 0; turn < 2; turn++) {
    // A segment has no plane to measure to, except for another that lies along it.
    const isAlongside =
      std.abs(std.dot(a.axes.columns[1], b.axes.columns[1])) * d.f32(cut.feature.corners === 2) >
      PARALLEL_SEGMENT_COSINE;
    const isUsable = std.select(isAlongside, alignmentOf(over) > MIN_CLIP_PLANE_COSINE, over.feature.corners > 2);
    let cursor = d.u32(cut.feature.first);
    let uncut = d.u32(0);
    for (let edge = d.u32(0); edge < std.select(d.u32(0), cut.feature.corners, isUsable); edge++) {
      const from = cornerIn(cut, cursor);
      cursor = after(cut, cursor);
      const along = cornerIn(cut, cursor) - from;
      const span = spanOver(over, n, from, along, clipping.weldDistance * CLIP_SLACK_SHARE);
      uncut += d.u32(span.y - span.x === 1);
      // An end that was not cut is the next edge's start.
      const ends = std.select(0, std.select(1, 2, span.y < 1), span.x <= span.y);
      for (let end = 0; end < ends; end++) {
        const point = from + along * std.select(span.x, span.y, end === 1);
        const distance = distanceTo(over, n, point);
        const candidate = std.select(d.vec4f(point + n * distance, -distance), d.vec4f(point, distance), turn === 0);
        if (candidate.w <= clipping.reach) addPoint(result, candidate, clipping);
      }
    }
    // A polygon that lies wholly over the other is the intersection.
    if (uncut === std.max(cut.feature.corners, 3)) break;
    const held = Outline(cut);
    cut = Outline(over);
    over = Outline(held);
  }
}

/** Clips the two features. Where one is a facet of a nearly flat side, so is each other facet, with what lies opposite. */
function clipSides(result: d.ref<ContactPoints>, a: Outline, b: Outline, clipping: Clipping): void {
  'use gpu';
  const facetsA = clipping.facets.x;
  const facetsB = clipping.facets.y;
  for (let pass = d.u32(0); pass <= facetsA + facetsB; pass++) {
    let ofA = Outline(a);
    let ofB = Outline(b);
    if (pass > facetsA) {
      if (!isFacet(b, pass - facetsA - 1)) continue;
      ofB = withFacet(b, pass - facetsA - 1);
      if (facetsA === 0 && ofB.feature.first === b.feature.first) continue;
      if (facetsA > 0) ofA = facetUnder(a, ofB);
    } else if (pass > 0) {
      if (!isFacet(a, pass - 1)) continue;
      ofA = withFacet(a, pass - 1);
      if (facetsB === 0 && ofA.feature.first === a.feature.first) continue;
      if (facetsB > 0) ofB = facetUnder(b, ofA);
    }
    clipOutlines(result, ofA, ofB, clipping);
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
  const gap = -overlapAlong(difference, n) - roundingOf(input.a) - roundingOf(input.b);
  return std.select(nearest.normal, n, gap >= nearest.gap - input.faceBias);
}

/**
 * Whether the closest point is inside a face of A, too far from its edges to leave it in this step. That face's normal
 * is then right, whatever the mesh is like there.
 */
function isWithinFace(input: CollisionInput, difference: Difference, nearest: ContactPoints): boolean {
  'use gpu';
  const face = outlineOf(input.a, difference.axes, d.vec3f(), nearest.normal);
  if (face.feature.corners < 3 || alignmentOf(face) < FLAT_COSINE || nearest.gap < -input.shallow) return false;
  const span = spanOver(face, nearest.normal, nearest.points[0].xyz, d.vec3f(), -input.reach);
  return span.x <= span.y;
}

/** A long body that reaches over a ridge can be on top of a triangle while its centre is under that one's plane. */
function sideOf(input: CollisionInput, nearest: ContactPoints): number {
  'use gpu';
  const cosine = -std.dot(input.b.triangle.normal, nearest.normal);
  const isClear = input.isSideGuessed !== 0 && std.abs(cosine) > SAME_SIDE_COSINE && nearest.gap > -input.shallow;
  return std.select(input.side, side(cosine), isClear);
}

/** Turns the closest points of two convex shapes into a manifold. Against a triangle, it may have no points. */
export function buildManifold(input: CollisionInput, nearest: ContactPoints): ContactPoints {
  'use gpu';
  const difference = differenceOf(input);
  const weldDistance = WELD_SHARE * difference.size + WELD_ROUNDING * std.length(input.offset);
  const result = d.ref(singlePoint(nearest.normal, d.vec3f(), nearest.gap));
  result.$.points[0] = d.vec4f(NO_POINT);
  if (nearest.gap > input.reach) return ContactPoints(result.$);

  let witness = d.vec4f(nearest.points[0]);
  let isFaceOnly = false;
  if (input.b.kind === Kind.triangle) {
    const ownSide = sideOf(input, nearest);
    const up = input.b.triangle.normal * ownSide;
    const onTriangle = input.offset + witness.xyz + nearest.normal * witness.w;
    isFaceOnly = !isTrueNormal(input.mesh, input.b.triangle, onTriangle, std.neg(nearest.normal), weldDistance);
    const facing = -std.dot(up, nearest.normal);
    if (isFaceOnly && facing > 0 && facing < FLAT_COSINE) isFaceOnly = !isWithinFace(input, difference, nearest);
    const isBehind = std.min(ownSide, BACK_FACE_COSINE - std.dot(up, nearest.normal)) < 0;
    const isPassing = nearest.gap * d.f32(input.passing) < -SLOP;
    if (isCulled(input.mesh) && (isBehind || isPassing)) return ContactPoints(result.$);
    if (isFaceOnly) {
      result.$.normal = std.neg(up);
      const lowest = supportOfA(difference, std.neg(up)) - up * roundingOf(input.a);
      witness = d.vec4f(lowest, std.dot(lowest + (input.offset - input.b.triangle.a), up));
    }
  }

  const a = outlineOf(input.a, difference.axes, d.vec3f(), result.$.normal);
  const b = outlineOf(input.b, IDENTITY, std.neg(input.offset), std.neg(result.$.normal));
  if (!isFaceOnly) result.$.normal = snapToFace(input, difference, a, b, nearest);
  if (a.feature.corners === 0) {
    witness = d.vec4f(supportOfA(difference, result.$.normal) + result.$.normal * roundingOf(input.a), witness.w);
  } else if (std.max(alignmentOf(a), alignmentOf(b)) > MIN_CLIP_COSINE) {
    const facets = d.vec2u(facetCount(a), facetCount(b));
    const clipping = Clipping({ reach: input.reach, weldDistance, facets, previous: input.previous });
    clipSides(result, a, b, clipping);
  }
  let isWanted = witness.w < result.$.points[0].w - input.faceBias;
  if (isFaceOnly && isWanted) {
    const span = spanOver(b, result.$.normal, witness.xyz, d.vec3f(), weldDistance);
    isWanted = span.x <= span.y;
  }
  if (isWanted) addReduced(result, witness, weldDistance * CLIP_SLACK_SHARE);
  return ContactPoints(result.$);
}
