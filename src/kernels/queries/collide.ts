/**
 * The narrow phase of shape queries. A shape cast is conservative advancement along a line (van den Bergen, "Ray
 * Casting against General Convex Objects with Application to Continuous Collision Detection", 2004). With unit
 * direction v, and the normal n and gap at the distance s so far:
 *
 *   s ← s + (gap + overshoot) / (v · n)
 */
import { d, std } from 'typegpu';
import { ballBall, lineOfCentres } from '../collide/narrowphase/ball-ball.ts';
import { ballBox } from '../collide/narrowphase/ball-box.ts';
import { vectorToTriangle } from '../collide/narrowphase/ball-triangle.ts';
import { boxBoxExact } from '../collide/narrowphase/box-distance.ts';
import { convexWith } from '../collide/narrowphase/convex.ts';
import { differenceOf, supportOfA } from '../collide/narrowphase/difference.ts';
import { curved } from '../collide/narrowphase/ellipsoid.ts';
import { CollisionInput, convexOf } from '../collide/narrowphase/input.ts';
import { isTrueNormal } from '../collide/narrowphase/internal-edges.ts';
import { weldDistanceOf } from '../collide/narrowphase/manifold.ts';
import { collidingWithPlanes } from '../collide/narrowphase/plane.ts';
import { Routine } from '../collide/pairs/constants.ts';
import { comesFirst, routineFor } from '../collide/pairs/routines.ts';
import { ContactPoints } from '../collide/reduce/points.ts';
import { kindOf } from '../core/bodies/flags.ts';
import { between } from '../core/bodies/locations.ts';
import { isOneWay, isSolidAt, landingDepthFor, oneWayOf } from '../core/bodies/one-way.ts';
import { FAR, NONE } from '../core/constants.ts';
import { counter, maxCounter } from '../core/counters.ts';
import { kernel, type Kernel } from '../core/kernel.ts';
import { compose, conjugate, rotate, unrotate } from '../core/math/quaternion.ts';
import { directionOr, side } from '../core/math/vector.ts';
import { Body } from '../core/schemas.ts';
import { Core } from '../core/state.ts';
import {
  CAST_BACKOFF_COSINE,
  CAST_MISS_COSINE,
  CAST_OVERSHOOT_ROUNDING,
  CAST_OVERSHOOT_SHARE,
  QUERY_FACE_BIAS_SHARE,
  QUERY_SHALLOW_SHARE,
} from '../core/tolerances.ts';
import { roundingOf } from '../shapes/convex.ts';
import { Kind } from '../shapes/registry.ts';
import { isCulled } from '../shapes/storage/meshes.ts';
import { Collision } from './schemas.ts';
import { Queries } from './state.ts';

const MAX_ADVANCES = 48;

/** The least distance at which a candidate has been touched so far. */
function firstHitDistance(): number {
  'use gpu';
  return std.bitcast(d.u32, d.f32)(~counter(Queries.counters.firstHitDistance));
}

function inputOf(a: Body, b: Body, triangle: number, approach: d.v3f): CollisionInput {
  'use gpu';
  const input = CollisionInput({
    offset: unrotate(b.rotation, between(b, a)),
    turn: compose(conjugate(b.rotation), a.rotation),
    a: convexOf(a.flags, a.size, a.data, d.u32(NONE), kindOf(b.flags) === Kind.point),
    b: convexOf(b.flags, b.size, b.data, triangle, kindOf(b.flags) === Kind.point),
    approach: unrotate(b.rotation, approach),
    guess: d.vec3f(),
    reach: FAR / 4,
    // Only enough to break ties that rounding would otherwise decide.
    faceBias: QUERY_FACE_BIAS_SHARE * (a.radius + b.radius),
    flatCosine: 2,
    shallow: QUERY_SHALLOW_SHARE * a.radius,
    mesh: b.data,
    side: 1,
    passing: 0,
    isSideGuessed: 0,
    previous: NONE,
  });
  input.guess = lineOfCentres(input);
  if (triangle !== NONE) input.guess = directionOr(vectorToTriangle(input.offset, input.b.triangle), input.guess);
  return input;
}

/** Uses flags alone, as every routine's kernel calls it for every candidate. Within a rank, order does not matter. */
function routineOf(index: number, isInWorld: number): number {
  'use gpu';
  const candidate = Queries.$.candidates[index];
  const own = Queries.$.probes[candidate.probe].flags;
  let other = d.u32(0);
  if (isInWorld !== 0) other = Core.$.bodies[candidate.other].flags;
  else other = Queries.$.probes[candidate.other].flags;
  return std.select(routineFor(other, own), routineFor(own, other), comesFirst(own, d.f32(0), other, d.f32(0)));
}

/** Aiming just past touching lets a probe graze a surface, or cross a seam in it, without hitting it. */
function overshootOf(a: Body, input: CollisionInput, distance: number): number {
  'use gpu';
  return CAST_OVERSHOOT_SHARE * a.radius + CAST_OVERSHOOT_ROUNDING * (std.length(input.offset) + distance);
}

/**
 * Whether a probe has met an edge that a neighbouring triangle hides, with some of it under the triangle's plane. It can
 * only be part way through the mesh.
 */
function isAtInnerEdge(input: CollisionInput, contact: ContactPoints, tolerance: number): boolean {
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

/**
 * One candidate; only the kernel of its routine writes its result. The probe is advanced until it touches. With a
 * `maxDistance` of 0, this measures the two shapes where they are.
 */
function collideWith(collide: (input: CollisionInput) => ContactPoints, routine: number): Kernel {
  const meetsTriangles = routine === Routine.convex;
  return kernel((index, isInWorld) => {
    'use gpu';
    if (routineOf(index, isInWorld) !== routine) return;
    const candidate = Queries.$.candidates[index];
    const query = Core.$.params.query;
    const probe = Body(Queries.$.probes[candidate.probe]);
    let other = Body(probe);
    if (isInWorld !== 0) other = Body(Core.$.bodies[candidate.other]);
    else other = Body(Queries.$.probes[candidate.other]);
    const inOrder = comesFirst(probe.flags, probe.radius, other.flags, other.radius);
    let a = Body(probe);
    let b = Body(other);
    if (!inOrder) {
      a = Body(other);
      b = Body(probe);
    }
    const sign = std.select(d.f32(-1), d.f32(1), inOrder);
    const triangle = meetsTriangles ? candidate.triangle : d.u32(NONE);
    const input = inputOf(a, b, triangle, Queries.$.probeVelocities[candidate.probe] * sign);
    const start = d.vec3f(input.offset);
    const heading = unrotate(b.rotation, query.direction) * sign;
    let result = ContactPoints();
    let distance = d.f32(0);
    for (let advance = 0; advance < MAX_ADVANCES; advance++) {
      if (isInWorld !== 0) input.reach = std.min(query.maxDistance, firstHitDistance() + a.radius) - distance;
      result = collide(input);
      if (query.maxDistance === 0) break;
      const overshoot = overshootOf(a, input, distance);
      const speed = std.dot(heading, result.normal);
      if (result.gap <= -overshoot / 2) {
        if (advance > 0) {
          distance = std.max(distance + result.gap / std.max(speed, CAST_BACKOFF_COSINE), 0);
          result.gap = 0;
        }
        break;
      }
      // Backing off gains at most this much, so the order in which candidates finish changes no result.
      const limit = std.min(query.maxDistance, firstHitDistance() + (2 * overshoot) / CAST_BACKOFF_COSINE);
      const isMiss =
        speed < CAST_MISS_COSINE || result.gap > (limit - distance) * speed || advance === MAX_ADVANCES - 1;
      distance += std.select((result.gap + overshoot) / std.max(speed, CAST_MISS_COSINE), FAR, isMiss);
      if (isMiss) break;
      input.offset = start + heading * distance;
      input.guess = d.vec3f(result.normal);
    }

    let child = d.u32(other.child);
    if (triangle !== NONE) {
      if (child === NONE) child = input.b.triangle.number;
      if (isCulled(b.data) && std.dot(heading, input.b.triangle.normal) > 0) distance = FAR;
    }
    const normal = rotate(b.rotation, result.normal);
    if (isInWorld !== 0 && query.maxDistance > 0 && isOneWay(candidate.other)) {
      const isSolid = isSolidAt(oneWayOf(candidate.other), unrotate(other.rotation, normal * -sign));
      const isLanding = result.gap > -landingDepthFor(probe.radius) && std.dot(heading, result.normal) > 0;
      if (!isSolid || !isLanding) distance = FAR;
      if (meetsTriangles && triangle !== NONE && isAtInnerEdge(input, result, overshootOf(a, input, distance)))
        distance = FAR;
    }
    if (query.firstOnly !== 0) maxCounter(Queries.counters.firstHitDistance, ~std.bitcast(d.f32, d.u32)(distance));
    const onA =
      between(probe, a) +
      rotate(b.rotation, result.points[0].xyz) +
      query.direction * std.select(0, std.min(distance, query.maxDistance), inOrder);
    const onB = onA + normal * result.gap;
    let body = d.u32(0);
    if (isInWorld !== 0) body = Core.$.bodies[other.owner].id;
    Queries.$.collisions[index] = Collision({
      normal: normal * sign,
      depth: -result.gap,
      pointA: std.select(onB, onA, inOrder),
      pointB: std.select(onA, onB, inOrder),
      probe: candidate.probe,
      distance,
      body,
      child,
    });
  });
}

export const collideBallBall = collideWith(ballBall, Routine.ballBall);
export const collideBallBox = collideWith(ballBox, Routine.ballBox);
export const collideBoxBox = collideWith(boxBoxExact, Routine.boxBox);
export const collideCurved = collideWith(curved, Routine.curved);
export const collideConvex = collideWith(collidingWithPlanes(convexWith(true)), Routine.convex);
