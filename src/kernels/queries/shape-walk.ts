/** Shape casts that one invocation makes for itself, as a character or a wheel does. They use the queries' grid. */
import { d, std } from 'typegpu';
import { withTriangleForms } from '../collide/narrowphase/closed-forms.ts';
import { convexWith } from '../collide/narrowphase/convex.ts';
import { CollisionInput } from '../collide/narrowphase/input.ts';
import { collidingWithPlanes } from '../collide/narrowphase/plane.ts';
import { singlePoint } from '../collide/reduce/points.ts';
import { kindOf } from '../core/bodies/flags.ts';
import { between, locationOf, roundingAt } from '../core/bodies/locations.ts';
import { FAR, NONE } from '../core/constants.ts';
import { compose, conjugate, rotate, unrotate } from '../core/math/quaternion.ts';
import { directionOr, flattened, side, squared, TINY } from '../core/math/vector.ts';
import { Frame, WorldPose } from '../core/schemas.ts';
import { Core } from '../core/state.ts';
import { CAST_EDGE_BIAS, CAST_MISS_COSINE, CAST_OVERSHOOT_SHARE } from '../core/tolerances.ts';
import { vectorToTriangle } from '../shapes/closest-point.ts';
import { worldExtents } from '../shapes/convex.ts';
import { Convex, solidOf } from '../shapes/convex/definition.ts';
import { isRounded } from '../shapes/kinds.ts';
import { Kind } from '../shapes/registry.ts';
import { boundsOfTriangle, Triangle } from '../shapes/storage/triangles.ts';
import {
  Advance,
  advancingWith,
  furthestOf,
  guessFor,
  isOnFace,
  isSeparated,
  planeNear,
  queryInputOf,
} from './advance.ts';
import { walkGridWith } from './index-grid.ts';
import { castAt } from './rays.ts';
import { reaches, Sweep, sweepMeshWith, sweepOf } from './sweep.ts';

/** A convex shape that is cast along a unit direction, and how near to it things matter. */
export const Probe = d.struct({
  pose: WorldPose,
  size: d.vec3f,
  kind: d.u32,
  direction: d.vec3f,
  data: d.u32,
  radius: d.f32,
  margin: d.f32,
  /** The slot that is being visited, and the probe's pose in its frame. */
  other: d.u32,
  relative: Frame,
  /** A walk takes triangles' faces first, and their edges only if any was put off. */
  round: d.u32,
  hasEdges: d.u32,
  /** The normal of the best hit so far, which a visit may set. It shows that most edges come later. */
  bestNormal: d.vec3f,
});
export type Probe = d.Infer<typeof Probe>;

/** Its sweep through the world, where `spare` is added to its margin. */
export function sweepFor(probe: Probe, limit: number, spare: number): Sweep {
  'use gpu';
  const extents = worldExtents(probe.kind, probe.size, probe.pose.rotation) + roundingAt(probe.pose.position);
  return sweepOf(probe.pose.position, probe.direction, extents + d.vec3f(probe.margin + spare), limit);
}

function inputFor(probe: Probe, other: Convex, heading: d.v3f): CollisionInput {
  'use gpu';
  const own = solidOf(probe.size, probe.kind, probe.data);
  return queryInputOf(own, other, probe.relative, heading, d.vec2f(probe.radius));
}

/**
 * Makes a walk that calls `visit` for each convex shape and triangle that a probe may reach, and for some twice. The input's
 * `approach` is the probe's direction. `visit` may shorten the sweep.
 */
export function walkShapesWith<State extends { sweep: Sweep; probe: Probe }>(
  passes: (state: d.ref<State>, slot: number) => boolean,
  visit: (state: d.ref<State>, input: CollisionInput) => void,
): (state: d.ref<State>) => void {
  function poseIn(probe: Probe): Frame {
    'use gpu';
    const rotation = Core.$.bodies[probe.other].rotation;
    const position = unrotate(rotation, between(locationOf(probe.other), probe.pose));
    return Frame({ position, rotation: compose(conjugate(rotation), probe.pose.rotation) });
  }

  const walkShape = sweepMeshWith<State>((state, triangle) => {
    'use gpu';
    const body = Core.$.bodies[state.$.probe.other];
    let other = solidOf(body.size, kindOf(body.flags), body.data);
    if (kindOf(body.flags) === Kind.mesh) {
      const bounds = boundsOfTriangle(triangle);
      if (!reaches(state.$.sweep, bounds)) return;
      other = Convex({
        size: (bounds.max - bounds.min) / 2,
        kind: Kind.triangle,
        data: body.data,
        triangle: Triangle(triangle),
      });
    }
    visit(state, inputFor(state.$.probe, other, state.$.sweep.direction));
  }, true);

  const walkOnce = walkGridWith<State>((state, slot) => {
    'use gpu';
    if ((state.$.probe.round > 0 && kindOf(Core.$.bodies[slot].flags) !== Kind.mesh) || !passes(state, slot)) return;
    state.$.probe.other = slot;
    const probe = Probe(state.$.probe);
    const body = Core.$.bodies[slot];
    const pose = poseIn(probe);
    state.$.probe.relative = Frame(pose);
    const heading = unrotate(body.rotation, probe.direction);
    const inWorld = Sweep(state.$.sweep);
    const extents = worldExtents(probe.kind, probe.size, pose.rotation) + d.vec3f(probe.margin);
    state.$.sweep = sweepOf(pose.position, heading, extents, inWorld.limit);
    walkShape(state, std.select(d.u32(NONE), body.data, kindOf(body.flags) === Kind.mesh));
    inWorld.limit = state.$.sweep.limit;
    state.$.sweep = Sweep(inWorld);
  });

  return (state) => {
    'use gpu';
    state.$.probe.hasEdges = 0;
    for (state.$.probe.round = 0; state.$.probe.round <= state.$.probe.hasEdges; state.$.probe.round++) walkOnce(state);
  };
}

const advance = advancingWith(collidingWithPlanes(withTriangleForms(convexWith(false))), false);

/** `rank` orders hits. An edge's is a little more than its distance, so that a face that is flush with it comes first. */
export const Cast = d.struct({ advance: Advance, rank: d.f32 });
export type Cast = d.Infer<typeof Cast>;

/** The axis across the cast and across the edge that a point is furthest beyond, toward the triangle. */
function axisFrom(point: d.v3f, input: CollisionInput): d.v3f {
  'use gpu';
  const inward = directionOr(vectorToTriangle(point, input.b.triangle), d.vec3f());
  const edge = std.cross(input.b.triangle.normal, inward);
  const axis = directionOr(std.cross(edge, input.approach), inward);
  return axis * side(std.dot(axis, inward));
}

/**
 * Makes a function that moves A along its `approach` until it is within `clearance` of B. With a `limit` of 0, it measures the
 * two, unless they are over `clearance` apart. Most casts are settled by B's nearest plane, which is quick and gives an exact
 * normal. A miss has the rank `FAR`, and so does a hit that belongs to the walk's other round.
 */
export function castingFor<State extends { probe: Probe }>(): (
  state: d.ref<State>,
  input: d.ref<CollisionInput>,
  limit: number,
  clearance: number,
) => Cast {
  return (state, input, limit, clearance) => {
    'use gpu';
    const heading = d.vec3f(input.$.approach);
    const plane = planeNear(input.$);
    const inward = std.neg(plane.xyz);
    const lowest = furthestOf(input.$, inward);
    const height = plane.w - std.dot(lowest, inward);
    const distance = std.max(height - clearance, 0) / std.max(std.dot(heading, inward), CAST_MISS_COSINE);
    const result = Cast({
      advance: Advance({ contact: singlePoint(inward, lowest, std.min(height, clearance)), distance }),
      rank: FAR,
    });
    if (distance > limit) return result;
    const point = input.$.offset + heading * distance + lowest + inward * result.advance.contact.gap;
    const radius = state.$.probe.radius;
    const isFirst = state.$.probe.round === 0;
    if (plane.w > 0 && isOnFace(input.$.b, point, CAST_OVERSHOOT_SHARE * radius)) {
      input.$.offset += heading * distance;
      if (isFirst) result.rank = distance;
      return result;
    }
    const room = std.max(limit - CAST_EDGE_BIAS, 0);
    if (distance > room) return result;
    // A ball or a capsule is advanced in less time than these tests would take.
    if (input.$.b.kind === Kind.triangle && !isRounded(input.$.a.kind)) {
      const best = std.neg(unrotate(Core.$.bodies[state.$.probe.other].rotation, state.$.probe.bestNormal));
      if (squared(best) > 0 && isSeparated(input.$, heading, best, room, clearance)) return result;
      const across = axisFrom(point, input.$);
      if (squared(across) > 0 && isSeparated(input.$, heading, across, room, clearance)) return result;
      state.$.probe.hasEdges = 1;
      if (isFirst) return result;
    }
    input.$.guess = guessFor(input.$);
    input.$.reach = limit + clearance + TINY;
    result.advance = advance(input, heading, limit, radius, clearance);
    if (result.advance.distance <= limit && result.advance.contact.gap <= clearance)
      result.rank = result.advance.distance + CAST_EDGE_BIAS;
    return result;
  };
}

/**
 * A contact on an edge has a slanted normal. This gives that of the surface just beyond the point, which is from the slot's
 * centre, by a short ray from above; or the same normal, if the ray misses.
 */
export function surfaceNormalAt(slot: number, point: d.v3f, normal: d.v3f, up: d.v3f, reach: number): d.v3f {
  'use gpu';
  const outward = directionOr(flattened(normal, up), d.vec3f());
  const ray = castAt(slot, point + (up - outward / 4) * reach, std.neg(up), 2 * reach, true);
  return std.select(
    normal,
    rotate(Core.$.bodies[slot].rotation, ray.normal),
    ray.child !== NONE && ray.sweep.limit > 0,
  );
}
