import { d, std } from 'typegpu';

/** Keeps a divisor off zero. Its reciprocal still fits an f32 with room to spare. */
export const TINY = 1e-30;

export function largest(v: d.v3f): number {
  'use gpu';
  return std.max(std.max(v.x, v.y), v.z);
}

export function smallest(v: d.v3f): number {
  'use gpu';
  return std.min(std.min(v.x, v.y), v.z);
}

export function middleOf(v: d.v3f): number {
  'use gpu';
  return std.clamp(v.x, std.min(v.y, v.z), std.max(v.y, v.z));
}

export function smallestOfFour(v: d.v4f): number {
  'use gpu';
  return std.min(std.min(v.x, v.y), std.min(v.z, v.w));
}

export function largestOfFour(v: d.v4f): number {
  'use gpu';
  return std.max(std.max(v.x, v.y), std.max(v.z, v.w));
}

export function total(v: d.v4f): number {
  'use gpu';
  return v.x + v.y + (v.z + v.w);
}

/** The unit axis of the largest component; the first of equals. */
export function largestAxis(v: d.v3f): d.v3f {
  'use gpu';
  const later = std.select(d.vec3f(0, 0, 1), d.vec3f(0, 1, 0), v.y >= v.z);
  return std.select(later, d.vec3f(1, 0, 0), v.x >= std.max(v.y, v.z));
}

/** Like `sign`, but 1 at zero. */
export function side(x: number): number {
  'use gpu';
  return std.select(d.f32(1), d.f32(-1), x < 0);
}

export function sides(v: d.v3f): d.v3f {
  'use gpu';
  return d.vec3f(side(v.x), side(v.y), side(v.z));
}

export function squared(v: d.v3f): number {
  'use gpu';
  return std.dot(v, v);
}

/** Within 30%, and safe for a vector too large to square. */
export function roughLength(v: d.v3f): number {
  'use gpu';
  return std.dot(std.abs(v), d.vec3f(0.75));
}

export function directionOr(v: d.v3f, fallback: d.v3f): d.v3f {
  'use gpu';
  const length2 = squared(v);
  return std.select(fallback, v * std.inverseSqrt(std.max(length2, TINY)), length2 > TINY);
}

/** A unit vector at right angles to a unit vector. */
export function perpendicular(n: d.v3f): d.v3f {
  'use gpu';
  return std.normalize(std.select(d.vec3f(0, n.z, -n.y), d.vec3f(n.y, -n.x, 0), std.abs(n.x) > 0.6));
}

/** A vector less its part along a unit normal. */
export function flattened(v: d.v3f, normal: d.v3f): d.v3f {
  'use gpu';
  return v - normal * std.dot(v, normal);
}
