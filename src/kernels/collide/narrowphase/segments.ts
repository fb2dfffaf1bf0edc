/** Closest points of a segment, which leads from a point `from` by a vector `along`. */
import { d, std } from 'typegpu';
import { largest, sides, smallest, squared, TINY } from '../../core/math/vector.ts';
import { SEGMENT_LEAST_SLOPE } from '../../core/tolerances.ts';

/** The vector to a point from the closest point of a box about the origin. */
export function outsideBox(point: d.v3f, halfExtents: d.v3f): d.v3f {
  'use gpu';
  return point - std.clamp(point, std.neg(halfExtents), halfExtents);
}

/**
 * How far along a segment it is nearest to a box about the origin, from 0 to 1. If its line is within the box's ith slab
 * from aᵢ to bᵢ, the squared distance at t is Σ alongᵢ² (t − clamp(t, aᵢ, bᵢ))². That is least between the earliest b and the
 * latest a, where those two terms are plain squares. Their minimum shows which side of the third slab the whole sum's is on.
 */
export function nearestToBox(from: d.v3f, along: d.v3f, halfExtents: d.v3f): number {
  'use gpu';
  const rates = std.max(std.abs(along), d.vec3f(SEGMENT_LEAST_SLOPE * largest(std.abs(along)) + Math.sqrt(TINY)));
  const inverse = d.vec3f(1) / rates;
  const middles = std.neg(from * sides(along));
  const entries = (middles - halfExtents) * inverse;
  const exits = (middles + halfExtents) * inverse;
  const weights = rates * rates;
  const latest = largest(entries);
  const earliest = smallest(exits);
  const entering = std.select(std.select(weights.z, weights.y, entries.y === latest), weights.x, entries.x === latest);
  const leaving = std.select(std.select(weights.z, weights.y, exits.y === earliest), weights.x, exits.x === earliest);
  const first = (entering * latest + leaving * earliest) / (entering + leaving);
  return std.saturate(std.dot(weights, std.clamp(d.vec3f(first), entries, exits)) / squared(rates));
}

/** How far along each of two segments they are nearest (Ericson, "Real-Time Collision Detection", 5.1.9). */
export function nearestToSegment(from: d.v3f, along: d.v3f, otherFrom: d.v3f, otherAlong: d.v3f): d.v2f {
  'use gpu';
  const apart = otherFrom - from;
  const across = std.cross(along, otherAlong);
  const first = std.saturate(std.dot(std.cross(apart, otherAlong), across) / std.max(squared(across), TINY));
  const onOther = std.saturate(std.dot(along * first - apart, otherAlong) / std.max(squared(otherAlong), TINY));
  return d.vec2f(std.saturate(std.dot(apart + otherAlong * onOther, along) / std.max(squared(along), TINY)), onOther);
}
