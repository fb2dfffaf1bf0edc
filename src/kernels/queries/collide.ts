/** The narrow phase of the host's shape queries. */
import { d, std } from 'typegpu';
import { ballBall } from '../collide/narrowphase/ball-ball.ts';
import { ballBox } from '../collide/narrowphase/ball-box.ts';
import { boxBox } from '../collide/narrowphase/box-box.ts';
import { boxDistance } from '../collide/narrowphase/box-distance.ts';
import { withTriangleForms } from '../collide/narrowphase/closed-forms.ts';
import { convexWith } from '../collide/narrowphase/convex.ts';
import { curved } from '../collide/narrowphase/ellipsoid.ts';
import { convexOf, Search, type CollisionInput } from '../collide/narrowphase/input.ts';
import { collidingWithPlanes } from '../collide/narrowphase/plane.ts';
import { Routine } from '../collide/pairs/constants.ts';
import { comesFirst, routineFor } from '../collide/pairs/routines.ts';
import type { ContactPoints } from '../collide/reduce/points.ts';
import { kindOf } from '../core/bodies/flags.ts';
import { between } from '../core/bodies/locations.ts';
import { isOneWay, isSolidAt, landingDepthFor, oneWayOf } from '../core/bodies/one-way.ts';
import { FAR, NONE } from '../core/constants.ts';
import { counter, maxCounter } from '../core/counters.ts';
import { kernel, type Kernel } from '../core/kernel.ts';
import { compose, conjugate, rotate, unrotate } from '../core/math/quaternion.ts';
import { side, TINY } from '../core/math/vector.ts';
import { Body, Frame } from '../core/schemas.ts';
import { Core } from '../core/state.ts';
import { CAST_BACKOFF_COSINE } from '../core/tolerances.ts';
import { Kind } from '../shapes/registry.ts';
import { isCulled } from '../shapes/storage/meshes.ts';
import { advancingWith, guessFor, isAtInnerEdge, isSeparated, overshootOf, queryInputOf } from './advance.ts';
import { Collision } from './schemas.ts';
import { Queries } from './state.ts';

/** The least distance by which a candidate is so far known to be touched. */
function firstHitDistance(): number {
  'use gpu';
  return std.bitcast(d.u32, d.f32)(~counter(Queries.counters.firstHitDistance));
}

function inputOf(a: Body, b: Body, triangle: number, approach: d.v3f): CollisionInput {
  'use gpu';
  const arePoints = kindOf(b.flags) === Kind.point;
  const input = queryInputOf(
    convexOf(a.flags, a.size, a.data, d.u32(NONE), arePoints),
    convexOf(b.flags, b.size, b.data, triangle, arePoints),
    Frame({ position: unrotate(b.rotation, between(b, a)), rotation: compose(conjugate(b.rotation), a.rotation) }),
    unrotate(b.rotation, approach),
    d.vec2f(a.radius, b.radius),
  );
  input.guess = guessFor(input);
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

function miss(index: number): void {
  'use gpu';
  Queries.$.collisions[index].depth = -FAR;
  Queries.$.collisions[index].distance = FAR;
}

/** Whether A stays clear of a triangle's plane until it has gone `limit`. One support point rules out most of a fine mesh. */
function missesTriangle(input: CollisionInput, heading: d.v3f, limit: number): boolean {
  'use gpu';
  const triangle = input.b.triangle;
  const toward = triangle.normal * side(std.dot(triangle.a - input.offset, triangle.normal));
  return isSeparated(input, heading, toward, limit, overshootOf(std.length(input.a.size), input, limit));
}

/**
 * One candidate; only the kernel of its routine writes its result. The probe is advanced until it touches. With a
 * `maxDistance` of 0, this measures the two shapes where they are.
 */
function collideWith(collide: (input: CollisionInput) => ContactPoints, routine: number): Kernel {
  const meetsTriangles = routine === Routine.convex;
  const advance = advancingWith(collide, meetsTriangles);
  return kernel((index, isInWorld) => {
    'use gpu';
    if (routineOf(index, isInWorld) !== routine) return;
    const candidate = Queries.$.candidates[index];
    const query = Core.$.params.query;
    const isOverlap = isInWorld !== 0 && query.maxDistance === 0;
    // One of a mesh's triangles is enough.
    if (isOverlap && candidate.other + 1 === counter(Queries.counters.overlappedSlot)) {
      miss(index);
      return;
    }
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
    const input = d.ref(inputOf(a, b, triangle, Queries.$.probeVelocities[candidate.probe] * sign));
    const heading = unrotate(b.rotation, query.direction) * sign;
    const first = firstHitDistance();
    if (isInWorld !== 0) input.$.reach = std.min(query.maxDistance, first + a.radius);
    else input.$.lastSearch = Search.cones;
    if (isOverlap) input.$.lastSearch = Search.gap;
    // Backing off gains at most this much, so the order in which candidates finish changes no result.
    const spare = (4 * overshootOf(a.radius, input.$, first)) / CAST_BACKOFF_COSINE + TINY;
    const limit = std.min(query.maxDistance, first + spare);
    if (isInWorld !== 0 && triangle !== NONE && missesTriangle(input.$, heading, limit)) {
      miss(index);
      return;
    }
    const found = advance(input, heading, limit, a.radius, d.f32(0));
    const result = found.contact;
    let distance = found.distance;

    let child = d.u32(other.child);
    if (triangle !== NONE) {
      if (child === NONE) child = input.$.b.triangle.number;
      if (isCulled(b.data) && std.dot(heading, input.$.b.triangle.normal) > 0) distance = FAR;
    }
    const normal = rotate(b.rotation, result.normal);
    if (isInWorld !== 0 && query.maxDistance > 0 && isOneWay(candidate.other)) {
      const isSolid = isSolidAt(oneWayOf(candidate.other), unrotate(other.rotation, normal * -sign));
      const isLanding = result.gap > -landingDepthFor(probe.radius) && std.dot(heading, result.normal) > 0;
      if (!isSolid || !isLanding) distance = FAR;
      if (
        meetsTriangles &&
        triangle !== NONE &&
        isAtInnerEdge(input.$, result, overshootOf(a.radius, input.$, distance))
      )
        distance = FAR;
    }
    if (isOverlap && result.gap <= 0) maxCounter(Queries.counters.overlappedSlot, candidate.other + 1);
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

/** A cast or an overlap needs only a separating axis. */
function boxBoxExact(input: CollisionInput): ContactPoints {
  'use gpu';
  const result = boxBox(input);
  if (result.gap <= 0 || result.gap > input.reach || Core.$.params.query.maxDistance > 0) return result;
  return boxDistance(input, result);
}

export const collideBallBall = collideWith(ballBall, Routine.ballBall);
export const collideBallBox = collideWith(ballBox, Routine.ballBox);
export const collideBoxBox = collideWith(boxBoxExact, Routine.boxBox);
export const collideCurved = collideWith(curved, Routine.curved);
export const collideConvex = collideWith(collidingWithPlanes(withTriangleForms(convexWith(true))), Routine.convex);
