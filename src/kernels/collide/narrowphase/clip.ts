/**
 * Clips a box's face to a rectangle, edge by edge (Liang and Barsky, "A New Concept and Method for Line Clipping",
 * 1984): p + t e is inside for max(0, entry times) ≤ t ≤ min(1, exit times). The result is reduced to four points as in
 * Gregorius, "Robust Contact Creation for Physics Simulations", GDC 2015.
 */
import { tgpu, d, std } from 'typegpu';
import { FAR } from '../../core/constants.ts';
import { side } from '../../core/math/vector.ts';
import { MIN_DIVISOR, MIN_PROXIMITY } from '../../core/tolerances.ts';

/** A parallelogram above a rectangle that lies about the origin in the plane z = 0. */
export const Face = d.struct({ centre: d.vec3f, u: d.vec3f, v: d.vec3f });
export type Face = d.Infer<typeof Face>;

const CANDIDATES = 12;
const Candidates = d.arrayOf(d.vec3f, CANDIDATES);
const Corners = d.arrayOf(d.vec3f, 4);
const Span = d.struct({ start: d.vec3f, end: d.vec3f });
const NO_CANDIDATE = d.vec3f(0, 0, FAR);

/** The part of an edge that lies over the rectangle. An end that was not cut is left to the next edge. */
function clipEdge(from: d.v3f, along: d.v3f, half: d.v2f): d.Infer<typeof Span> {
  'use gpu';
  const sign = d.vec2f(side(along.x), side(along.y));
  const inverseAlong = d.vec2f(1) / std.max(std.abs(along.xy), d.vec2f(MIN_DIVISOR));
  const enter = (std.neg(half) - from.xy * sign) * inverseAlong;
  const leave = (half - from.xy * sign) * inverseAlong;
  const start = std.max(std.max(enter.x, enter.y), 0);
  const end = std.min(std.min(leave.x, leave.y), 1);
  return Span({
    start: std.select(NO_CANDIDATE, from + along * start, start <= end),
    end: std.select(NO_CANDIDATE, from + along * end, start <= end && end < 1),
  });
}

function cross2(a: d.v2f, b: d.v2f): number {
  'use gpu';
  return a.x * b.y - a.y * b.x;
}

/** The point of the face over a corner of the rectangle, if there is one. */
function overCorner(face: Face, corner: d.v2f): d.v3f {
  'use gpu';
  const from = corner - face.centre.xy;
  const at = d.vec2f(cross2(from, face.v.xy), cross2(face.u.xy, from)) * (1 / cross2(face.u.xy, face.v.xy));
  const height = face.centre.z + at.x * face.u.z + at.y * face.v.z;
  return std.select(NO_CANDIDATE, d.vec3f(corner, height), std.max(std.abs(at.x), std.abs(at.y)) <= 1);
}

/** `best` is a point with its score in w, which a candidate must beat. */
function better(best: d.v4f, candidate: d.v3f, score: number): d.v4f {
  'use gpu';
  return std.select(best, d.vec4f(candidate, score), score > best.w);
}

/**
 * The deepest candidate, then those that span the most area with it. Points within `weldDistance` count as one. Those
 * that are `band` apart count for half: a box whose manifold leaves out a point that bears load rocks about it, and sinks in.
 */
function pickFour(candidates: d.v3f[], reach: number, band: number, weldDistance: number): d.v3f[] {
  'use gpu';
  let a = d.vec3f(NO_CANDIDATE);
  for (const k of tgpu.unroll(std.range(CANDIDATES))) a = std.select(a, candidates[k], candidates[k].z < a.z);

  const weights = d.arrayOf(d.f32, CANDIDATES)();
  for (const k of tgpu.unroll(std.range(CANDIDATES))) {
    const proximity = band / std.max(candidates[k].z + (band - std.max(a.z, 0)), band);
    weights[k] = std.select(0, std.max(proximity, MIN_PROXIMITY), candidates[k].z <= reach);
  }

  let b = d.vec4f(NO_CANDIDATE, weldDistance * weldDistance);
  for (const k of tgpu.unroll(std.range(CANDIDATES))) {
    const offset = (candidates[k].xy - a.xy) * weights[k];
    b = better(b, candidates[k], std.dot(offset, offset));
  }

  const ab = b.xy - a.xy;
  const least = std.select(d.f32(FAR), weldDistance * std.length(ab) * MIN_PROXIMITY, b.z < FAR / 2);
  let c = d.vec4f(NO_CANDIDATE, least);
  for (const k of tgpu.unroll(std.range(CANDIDATES))) {
    c = better(c, candidates[k], std.abs(cross2(ab, candidates[k].xy - a.xy)) * weights[k]);
  }

  const outward = -side(cross2(ab, c.xy - a.xy));
  const area = cross2(ab, c.xy - a.xy) * outward;
  let e = d.vec4f(NO_CANDIDATE, std.select(d.f32(FAR), least, c.z < FAR / 2));
  for (const k of tgpu.unroll(std.range(CANDIDATES))) {
    // The signed areas over the triangle's three sides sum to its own.
    const first = cross2(ab, candidates[k].xy - a.xy) * outward;
    const last = cross2(candidates[k].xy - a.xy, (c.xy - a.xy) * outward);
    e = better(e, candidates[k], std.max(std.max(first, last), area - first - last) * weights[k]);
  }
  return Corners([a.xyz, b.xyz, c.xyz, e.xyz]);
}

/**
 * Up to four corners of the part of a face that lies over the rectangle, deepest first; the rest are `FAR` up.
 * Each corner is the end of a clipped edge or lies over a corner of the rectangle, so no polygon need be built.
 */
export function clipFace(face: Face, half: d.v2f, reach: number, band: number, weldDistance: number): d.v3f[] {
  'use gpu';
  const first = clipEdge(face.centre - face.u - face.v, face.u * 2, half);
  const second = clipEdge(face.centre + face.u - face.v, face.v * 2, half);
  const third = clipEdge(face.centre + face.u + face.v, face.u * -2, half);
  const fourth = clipEdge(face.centre - face.u + face.v, face.v * -2, half);
  const candidates = Candidates([
    first.start,
    second.start,
    third.start,
    fourth.start,
    first.end,
    second.end,
    third.end,
    fourth.end,
    overCorner(face, half),
    overCorner(face, half * d.vec2f(-1, 1)),
    overCorner(face, half * d.vec2f(-1, -1)),
    overCorner(face, half * d.vec2f(1, -1)),
  ]);
  return pickFour(candidates, reach, band, weldDistance);
}
