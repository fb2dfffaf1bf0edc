/**
 * A shape cast against one convex shape is conservative advancement along a line (van den Bergen, "Ray Casting against
 * General Convex Objects with Application to Continuous Collision Detection", 2004). With unit direction v, and the normal
 * n and gap at the distance s so far:
 *
 *   s ← s + (gap + overshoot) / (v · n)
 */
import { d, std } from 'typegpu';
import { lineOfCentres } from '../collide/narrowphase/ball-ball.ts';
import { differenceOf, supportOfA } from '../collide/narrowphase/difference.ts';
import { CollisionInput, Search } from '../collide/narrowphase/input.ts';
import { isTrueNormal } from '../collide/narrowphase/internal-edges.ts';
import { weldDistanceOf } from '../collide/narrowphase/manifold.ts';
import { ContactPoints, singlePoint } from '../collide/reduce/points.ts';
import { FAR, NONE } from '../core/constants.ts';
import { rotate, unrotate } from '../core/math/quaternion.ts';
import { directionOr, flattened, side } from '../core/math/vector.ts';
import type { Frame } from '../core/schemas.ts';
import {
  CAST_BACKOFF_COSINE,
  CAST_MISS_COSINE,
  CAST_OVERSHOOT_ROUNDING,
  CAST_OVERSHOOT_SHARE,
  QUERY_FACE_BIAS_SHARE,
  QUERY_SHALLOW_SHARE,
} from '../core/tolerances.ts';
import { isNearTriangle, vectorToTriangle } from '../shapes/closest-point.ts';
import { coreSupport, roundingOf, tangentNear } from '../shapes/convex.ts';
import type { Convex } from '../shapes/convex/definition.ts';
import { Kind } from '../shapes/registry.ts';

const MAX_ADVANCES = 48;

/** `pose` is A's in B's frame, `approach` its velocity there, and `radii` their bounding radii. It has no `guess` yet. */
export function queryInputOf(a: Convex, b: Convex, pose: Frame, approach: d.v3f, radii: d.v2f): CollisionInput {
  'use gpu';
  return CollisionInput({
    offset: pose.position,
    turn: pose.rotation,
    a,
    b,
    approach,
    swing: d.vec3f(),
    guess: d.vec3f(),
    reach: FAR / 4,
    // Only enough to break ties that rounding would otherwise decide.
    faceBias: QUERY_FACE_BIAS_SHARE * (radii.x + radii.y),
    flatCosine: 2,
    shallow: QUERY_SHALLOW_SHARE * radii.x,
    lastSearch: Search.axis,
    near: FAR,
    mesh: b.data,
    side: 1,
    passing: 0,
    isSideGuessed: 0,
    usualSide: 0,
    previous: NONE,
  });
}

export function guessFor(input: CollisionInput): d.v3f {
  'use gpu';
  if (input.b.kind !== Kind.triangle) return lineOfCentres(input);
  return directionOr(vectorToTriangle(input.offset, input.b.triangle), lineOfCentres(input));
}

/** Aiming just past touching lets a shape graze a surface, or cross a seam in it, without hitting it. */
export function overshootOf(radius: number, input: CollisionInput, distance: number): number {
  'use gpu';
  return CAST_OVERSHOOT_SHARE * radius + CAST_OVERSHOOT_ROUNDING * (std.length(input.offset) + distance);
}

/** A's furthest point along a unit direction, from its centre. */
export function furthestOf(input: CollisionInput, direction: d.v3f): d.v3f {
  'use gpu';
  return rotate(input.turn, coreSupport(input.a, unrotate(input.turn, direction))) + direction * roundingOf(input.a);
}

/** Whether A stays over `clearance` from a triangle along this axis, which points toward it, until it has gone `limit`. */
export function isSeparated(
  input: CollisionInput,
  heading: d.v3f,
  axis: d.v3f,
  limit: number,
  clearance: number,
): boolean {
  'use gpu';
  const triangle = input.b.triangle;
  const nearest = std.min(std.dot(triangle.a, axis), std.min(std.dot(triangle.b, axis), std.dot(triangle.c, axis)));
  const gap = nearest - std.dot(input.offset + furthestOf(input, axis), axis) - clearance;
  return gap > std.max(std.dot(heading, axis), 0) * limit;
}

/** A plane that has all of B behind it, with the height of A's centre in w. */
export function planeNear(input: CollisionInput): d.v4f {
  'use gpu';
  if (input.b.kind !== Kind.triangle) return tangentNear(input.b, input.offset);
  const height = std.dot(input.offset - input.b.triangle.a, input.b.triangle.normal);
  return d.vec4f(input.b.triangle.normal, height) * side(height);
}

export function isOnFace(other: Convex, point: d.v3f, tolerance: number): boolean {
  'use gpu';
  if (other.kind === Kind.triangle) return isNearTriangle(point, other.triangle, tolerance);
  return (other.kind === Kind.box || other.kind === Kind.plane) && tangentNear(other, point).w <= tolerance;
}

/** The distance is `FAR` for a miss. */
export const Advance = d.struct({ contact: ContactPoints, distance: d.f32 });
export type Advance = d.Infer<typeof Advance>;

/**
 * Makes a function that moves A, of this bounding radius, until it is within `clearance` of B or has gone `limit`. With a
 * `limit` of 0, it measures the two where they are. With `startsByPlane` its first advance is to `planeNear`, which is
 * quick, and ends the cast if A arrives on a face.
 */
export function advancingWith(
  collide: (input: CollisionInput) => ContactPoints,
  startsByPlane: boolean,
): (input: d.ref<CollisionInput>, heading: d.v3f, limit: number, radius: number, clearance: number) => Advance {
  return (input, heading, limit, radius, clearance) => {
    'use gpu';
    const start = d.vec3f(input.$.offset);
    const reach = input.$.reach;
    let contact = ContactPoints();
    let distance = d.f32(0);
    if (startsByPlane && limit > 0) {
      const plane = planeNear(input.$);
      const inward = std.neg(plane.xyz);
      const lowest = furthestOf(input.$, inward);
      const gap = plane.w - std.dot(lowest, inward) - clearance;
      const speed = std.dot(heading, inward);
      const overshoot = overshootOf(radius, input.$, d.f32(0));
      contact = singlePoint(inward, lowest, clearance);
      if (gap > overshoot && gap > limit * speed) return Advance({ contact, distance: FAR });
      if (gap > overshoot && speed > CAST_BACKOFF_COSINE) {
        input.$.offset = start + heading * (gap / speed);
        // Where it will be once it has overshot, so that it may still graze an edge.
        const point = input.$.offset + lowest + inward * clearance + flattened(heading, inward) * (overshoot / speed);
        if (isOnFace(input.$.b, point, overshoot / 2)) return Advance({ contact, distance: gap / speed });
        distance = (gap + overshoot) / speed;
        input.$.offset = start + heading * distance;
        input.$.guess = guessFor(input.$);
      }
    }
    if (limit > 0) input.$.near = clearance;
    for (let advance = 0; advance < MAX_ADVANCES; advance++) {
      input.$.reach = reach - distance;
      contact = collide(input.$);
      if (limit === 0) break;
      const overshoot = overshootOf(radius, input.$, distance);
      const speed = std.dot(heading, contact.normal);
      const gap = contact.gap - clearance;
      if (gap <= -overshoot / 2) {
        if (distance > 0) {
          distance = std.max(distance + gap / std.max(speed, CAST_BACKOFF_COSINE), 0);
          contact.gap = clearance;
        }
        break;
      }
      const isMiss = speed < CAST_MISS_COSINE || gap > (limit - distance) * speed || advance === MAX_ADVANCES - 1;
      distance += std.select((gap + overshoot) / std.max(speed, CAST_MISS_COSINE), FAR, isMiss);
      if (isMiss) break;
      input.$.offset = start + heading * distance;
      input.$.guess = d.vec3f(contact.normal);
      // It has come from outside, so the nearest minimum is the right one.
      input.$.shallow = FAR;
    }
    return Advance({ contact, distance });
  };
}

/**
 * Whether A has met an edge that a neighbouring triangle hides, with some of it under the triangle's plane. It can only be
 * part way through the mesh.
 */
export function isAtInnerEdge(input: CollisionInput, contact: ContactPoints, tolerance: number): boolean {
  'use gpu';
  const triangle = input.b.triangle;
  const difference = differenceOf(input);
  const down = triangle.normal * side(std.dot(triangle.normal, contact.normal));
  const depth = std.dot(input.offset - triangle.a + supportOfA(difference, down), down) + roundingOf(input.a);
  const point = input.offset + contact.points[0].xyz + contact.normal * contact.points[0].w;
  return (
    depth > tolerance - contact.points[0].w &&
    !isTrueNormal(input.mesh, triangle, point, std.neg(contact.normal), weldDistanceOf(difference))
  );
}
