/**
 * The corners of two outlines' intersection, seen along the normal n. They are the ends of one outline's edges, once
 * clipped to the other's side planes (Liang and Barsky, "A New Concept and Method for Line Clipping", 1984), and those
 * of the other's corners that lie inside the first. A point p has separation (q - p) · m / (n · m) from an outline that
 * has normal m and passes through q.
 */
import { tgpu, d, std } from 'typegpu';
import { FAR } from '../../core/constants.ts';
import { directionOr, largestOfFour, roughLength, side, smallestOfFour, TINY } from '../../core/math/vector.ts';
import { CLIP_SLACK_SHARE, MIN_CLIP_PLANE_COSINE, PARALLEL_SEGMENT_COSINE } from '../../core/tolerances.ts';
import { addWeighted, EQUALLY_SPARE, Spareness } from '../reduce/four-points.ts';
import type { ContactPoints } from '../reduce/points.ts';
import { sparenessOnFacets } from './facets.ts';
import { after, alignmentOf, cornerIn, Outline } from './outline.ts';

/** How points are taken. `facets` is A's and B's `facetCount`; the rest are as in `CollisionInput`. */
export const Clipping = d.struct({ reach: d.f32, weldDistance: d.f32, facets: d.vec2u, previous: d.u32 });
export type Clipping = d.Infer<typeof Clipping>;

/**
 * Four corners, so that they can stay in registers. An outline with more is cut into a fan of these, and one with fewer
 * repeats some. `diagonals` is 1 for the first or the last side, if that is not on the outline.
 */
const Quad = d.struct({ corners: d.arrayOf(d.vec3f, 4), diagonals: d.vec2f, isSegment: d.u32 });
type Quad = d.Infer<typeof Quad>;

const Planes = d.arrayOf(d.vec4f, 4);

/** Each side's plane, facing inward and moved out by about `slack`. A segment has only its ends. */
function sidesOf(quad: Quad, n: d.v3f, slack: number): d.v4f[] {
  'use gpu';
  const diagonals = std.cross(quad.corners[2] - quad.corners[0], quad.corners[3] - quad.corners[1]);
  const up = n * side(std.dot(diagonals, n));
  const planes = Planes();
  for (const k of tgpu.unroll(std.range(4))) {
    const along = quad.corners[(k + 1) % 4] - quad.corners[k];
    let inward = std.cross(up, along);
    if (quad.isSegment !== 0) inward = std.cross(inward, up);
    planes[k] = d.vec4f(inward, slack * roughLength(inward) - std.dot(inward, quad.corners[k]));
  }
  return planes;
}

function heightOver(plane: d.v4f, point: d.v3f): number {
  'use gpu';
  return std.dot(plane.xyz, point) + plane.w;
}

function heightsOver(planes: d.v4f[], point: d.v3f): d.v4f {
  'use gpu';
  const heights = d.vec4f();
  for (const k of tgpu.unroll(std.range(4))) heights[k] = heightOver(planes[k], point);
  return heights;
}

/** An outline's plane, scaled so that a point's height is how far along `n` from it the plane lies. */
function planeAlong(outline: Outline, n: d.v3f, corner: d.v3f): d.v4f {
  'use gpu';
  const normal = outline.axes * outline.feature.normal;
  const cosine = std.dot(n, normal);
  return d.vec4f(std.neg(normal), std.dot(normal, corner)) * (side(cosine) / std.max(std.abs(cosine), TINY));
}

/** Adds a point of one outline, given the other's plane. */
function addPoint(result: d.ref<ContactPoints>, point: d.v3f, plane: d.v4f, isOnA: boolean, clipping: Clipping): void {
  'use gpu';
  const distance = heightOver(plane, point);
  const candidate = std.select(d.vec4f(point + result.$.normal * distance, -distance), d.vec4f(point, distance), isOnA);
  if (candidate.w > clipping.reach) return;
  let spareness = Spareness(EQUALLY_SPARE.$);
  if (clipping.facets.x + clipping.facets.y > 0)
    spareness = sparenessOnFacets(result.$, candidate, clipping.previous, clipping.weldDistance);
  addWeighted(result, candidate, clipping.weldDistance, spareness);
}

/** Whether separations can be measured to an outline's plane. */
function hasPlane(outline: Outline): boolean {
  'use gpu';
  return outline.feature.corners > 2 && alignmentOf(outline) > MIN_CLIP_PLANE_COSINE;
}

/** Adds the corners of the intersection of the outline `cut` with a quad of the other, which lies in `plane`. */
function clipToQuad(
  result: d.ref<ContactPoints>,
  cut: Outline,
  isA: boolean,
  quad: Quad,
  plane: d.v4f,
  clipping: Clipping,
): void {
  'use gpu';
  const n = d.vec3f(result.$.normal);
  const sides = sidesOf(quad, n, clipping.weldDistance * CLIP_SLACK_SHARE);
  let cursor = d.u32(cut.feature.first);
  let from = cornerIn(cut, cursor);
  let before = heightsOver(sides, from);
  // How far to the left of the edges each of the quad's corners lies. It is inside if these two have the same sign.
  let least = d.vec4f(FAR);
  let most = d.vec4f(-FAR);
  for (let edge = d.u32(0); edge < cut.feature.corners; edge++) {
    cursor = after(cut, cursor);
    const to = cornerIn(cut, cursor);
    const heights = heightsOver(sides, to);
    const left = std.cross(n, to - from);
    for (const k of tgpu.unroll(std.range(4))) {
      least[k] = std.min(least[k], std.dot(quad.corners[k] - from, left));
      most[k] = std.max(most[k], std.dot(quad.corners[k] - from, left));
    }
    if (smallestOfFour(std.max(before, heights)) >= 0) {
      const crossings = std.abs(before) / std.max(std.abs(before - heights), d.vec4f(TINY));
      const entries = std.select(d.vec4f(), crossings, std.lt(before, d.vec4f()));
      const exits = std.select(d.vec4f(), d.vec4f(1) - crossings, std.lt(heights, d.vec4f()));
      const start = largestOfFour(entries);
      const rest = largestOfFour(exits);
      // An end that was not cut is the next edge's start, and one on a diagonal is no corner.
      const hasStart = start === 0 || start > std.max(entries.x * quad.diagonals.x, entries.w * quad.diagonals.y);
      const hasEnd = rest > std.max(exits.x * quad.diagonals.x, exits.w * quad.diagonals.y);
      const ends = d.u32(start + rest <= 1) * (1 + d.u32(hasEnd));
      for (let end = d.u32(!hasStart); end < ends; end++)
        addPoint(result, from + (to - from) * std.select(start, 1 - rest, end === 1), plane, isA, clipping);
    }
    from = d.vec3f(to);
    before = d.vec4f(heights);
  }
  let inside = d.u32(0);
  for (const k of tgpu.unroll(std.range(4))) inside |= d.u32(least[k] > 0 || most[k] < 0) << k;
  // A triangle's last corner is its first.
  if (std.all(std.eq(quad.corners[3], quad.corners[0]))) inside &= 7;
  for (inside *= d.u32(hasPlane(cut)); inside !== 0; inside &= inside - 1)
    addPoint(result, quad.corners[std.countTrailingZeros(inside)], planeAlong(cut, n, from), !isA, clipping);
}

/** Adds the corners of the two outlines' intersection. A's edges are cut if they can be, as B's may be huge. */
export function clipOutlines(result: d.ref<ContactPoints>, a: Outline, b: Outline, clipping: Clipping): void {
  'use gpu';
  // A segment has no plane to measure to, except for another that lies along it.
  const areSegments = std.max(a.feature.corners, b.feature.corners) === 2;
  const isAlongside = areSegments && std.abs(std.dot(a.axes.columns[1], b.axes.columns[1])) > PARALLEL_SEGMENT_COSINE;
  const cutsA = isAlongside || hasPlane(b);
  let cut = Outline(a);
  let over = Outline(b);
  if (!cutsA) {
    if (!hasPlane(a)) return;
    cut = Outline(b);
    over = Outline(a);
  }
  const count = over.feature.corners;
  const quad = Quad();
  quad.isSegment = d.u32(isAlongside);
  let cursor = d.u32(over.feature.first);
  for (let taken = d.u32(0); taken < std.max(count + (count & 1), 4); taken++) {
    const corner = cornerIn(over, cursor);
    cursor = after(over, cursor);
    quad.corners[0] = std.select(quad.corners[0], corner, taken === 0);
    quad.corners[1] = d.vec3f(quad.corners[2]);
    quad.corners[2] = d.vec3f(quad.corners[3]);
    quad.corners[3] = d.vec3f(corner);
    if (taken < 3 || (taken & 1) === 0) continue;
    quad.diagonals = d.vec2f(d.f32(taken > 3), d.f32(taken + 1 < count));
    clipToQuad(result, cut, cutsA, quad, planeAlong(over, result.$.normal, quad.corners[0]), clipping);
  }
}

/** Whether a point lies over a polygon, seen along `n`, or no more than `slack` outside it. */
export function isOver(outline: Outline, n: d.v3f, point: d.v3f, slack: number): boolean {
  'use gpu';
  let cursor = d.u32(outline.feature.first);
  let from = d.vec3f();
  let least = d.f32(FAR);
  let most = d.f32(-FAR);
  for (let corner = d.u32(0); corner <= outline.feature.corners; corner++) {
    const to = cornerIn(outline, cursor);
    const left = std.dot(point - from, directionOr(std.cross(n, to - from), d.vec3f()));
    least = std.select(least, std.min(least, left), corner > 0);
    most = std.select(most, std.max(most, left), corner > 0);
    cursor = after(outline, cursor);
    from = d.vec3f(to);
  }
  return std.max(least, -most) >= -slack;
}
