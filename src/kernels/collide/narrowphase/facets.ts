/**
 * Nearly flat sides of hulls. A body tips across several facets of such a side within one step, so a manifold from one
 * facet lets the next corner sink in, and pushing that out again keeps the body rocking. So all the facets
 * give points. The widest four of those would stand clear of the surface, so the reduction also prefers points that
 * nearly touch, and keeps those that bore load in the last step.
 */
import { tgpu, d, std } from 'typegpu';
import { FAR, NONE } from '../../core/constants.ts';
import { largest, squared } from '../../core/math/vector.ts';
import {
  FACET_COSINE,
  FACET_GAP,
  LOADED_SPARENESS,
  SAME_POINT_WELDS,
  THICK_FACET_COSINE,
  THIN_HULL_SHARE,
} from '../../core/tolerances.ts';
import type { Feature } from '../../shapes/convex/definition.ts';
import { faceFeature } from '../../shapes/convex/hull.ts';
import { isHull } from '../../shapes/kinds.ts';
import { faceCount, halfEdgeOf, planesOf, ringOf } from '../../shapes/storage/hulls.ts';
import { floatsAt } from '../../shapes/storage/rows.ts';
import { Pairs } from '../pairs/state.ts';
import { Spareness } from '../reduce/four-points.ts';
import type { ContactPoints } from '../reduce/points.ts';
import { after, cornerIn, type Outline } from './outline.ts';

/** The first of a hull's faces from `first` that is on the side that the outline faces, or else `end`. */
export function nextFacet(outline: Outline, first: number, end: number, skipsOwn: boolean): number {
  'use gpu';
  const planes = planesOf(outline.shape.data);
  let face = d.u32(first);
  for (; face < end; face++) {
    const normal = floatsAt(planes + face).xyz;
    if (std.dot(normal, outline.facing) <= FACET_COSINE) continue;
    if (!skipsOwn || ringOf(outline.shape.data, face).first !== outline.feature.first) break;
  }
  return face;
}

/** How many faces to look through for facets: none, unless the outline is a hull's and has a facet beside it. */
export function facetCount(outline: Outline): number {
  'use gpu';
  if (!isHull(outline.shape.kind)) return 0;
  const data = outline.shape.data;
  const planes = planesOf(data);
  let cursor = d.u32(outline.feature.first);
  let nearest = d.f32(-1);
  for (let edge = d.u32(0); edge < outline.feature.corners; edge++) {
    nearest = std.max(nearest, std.dot(floatsAt(planes + halfEdgeOf(data, cursor ^ 1).face).xyz, outline.facing));
    cursor = halfEdgeOf(data, cursor).next;
  }
  const isThin = std.dot(std.abs(outline.facing), outline.shape.size) < THIN_HULL_SHARE * largest(outline.shape.size);
  return std.select(d.u32(0), faceCount(data), nearest > std.select(THICK_FACET_COSINE, FACET_COSINE, isThin));
}

/** The mean of a feature's first three corners. */
export function middleOfFeature(outline: Outline): d.v3f {
  'use gpu';
  let cursor = d.u32(outline.feature.first);
  let sum = d.vec3f();
  for (let corner = 0; corner < 3; corner++) {
    sum += cornerIn(outline, cursor);
    cursor = after(outline, cursor);
  }
  return sum / 3;
}

/** The facet of a hull that lies opposite a point: the first plane that a ray from inside leaves. */
export function facetUnder(outline: Outline, opposite: d.v3f): Feature {
  'use gpu';
  const point = (opposite - outline.origin) * outline.axes;
  const planes = planesOf(outline.shape.data);
  const count = faceCount(outline.shape.data);
  let best = d.u32(0);
  let least = d.f32(FAR);
  for (let face = d.u32(0); face < count; face++) {
    const plane = floatsAt(planes + face);
    const cosine = std.dot(plane.xyz, outline.facing);
    if (cosine <= FACET_COSINE) continue;
    const distance = (plane.w - std.dot(plane.xyz, point)) / cosine;
    best = std.select(best, face, distance < least);
    least = std.min(least, distance);
  }
  return faceFeature(outline.shape, best);
}

function clearanceFactor(gap: number): number {
  'use gpu';
  return 1 + std.max(gap, 0) / FACET_GAP;
}

/** For a manifold on a nearly flat side. `previous` is as in `CollisionInput`. */
export function sparenessOnFacets(
  manifold: ContactPoints,
  candidate: d.v4f,
  previous: number,
  weldDistance: number,
): Spareness {
  'use gpu';
  const radius = SAME_POINT_WELDS * weldDistance;
  const shares = d.vec4f(1);
  let share = d.f32(1);
  for (let old = d.u32(0); old < std.select(d.u32(4), d.u32(0), previous === NONE); old++) {
    const point = Pairs.$.manifolds[previous].points[old].xyz;
    const limit = std.select(-1, radius * radius, Pairs.$.manifolds[previous].impulses[old] > 0);
    for (const k of tgpu.unroll(std.range(4)))
      shares[k] = std.select(shares[k], LOADED_SPARENESS, squared(manifold.points[k].xyz - point) < limit);
    share = std.select(share, LOADED_SPARENESS, squared(candidate.xyz - point) < limit);
  }
  const least = std.max(manifold.gap, 0);
  for (const k of tgpu.unroll(std.range(4))) shares[k] *= clearanceFactor(manifold.points[k].w - least);
  return Spareness({ points: shares, candidate: share * clearanceFactor(candidate.w - least) });
}
