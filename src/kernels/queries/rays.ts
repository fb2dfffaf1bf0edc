/** Raycasts: walk the grid, then test each body in its own frame, shortening the ray at every hit. */
import { d, std } from 'typegpu';
import { INFINITY_BITS } from '../core/bodies/faults.ts';
import { kindOf } from '../core/bodies/flags.ts';
import { poseOf } from '../core/bodies/frames.ts';
import { between, locationOf } from '../core/bodies/locations.ts';
import { isOneWay, isSolidAt, oneWayOf } from '../core/bodies/one-way.ts';
import { NONE } from '../core/constants.ts';
import { kernel } from '../core/kernel.ts';
import { rotate, unrotate } from '../core/math/quaternion.ts';
import { directionOr, largest, squared } from '../core/math/vector.ts';
import { Location } from '../core/schemas.ts';
import { Core } from '../core/state.ts';
import { MIN_NORMAL_FLOAT, SURFACE_RAY_FACTOR } from '../core/tolerances.ts';
import { solidOf } from '../shapes/convex/definition.ts';
import { rayConvex, rayTriangle } from '../shapes/rays.ts';
import { Kind } from '../shapes/registry.ts';
import { isCulled } from '../shapes/storage/meshes.ts';
import { passesFilter } from './filter.ts';
import { walkGridWith } from './index-grid.ts';
import { Queries } from './state.ts';
import { Sweep, sweepMeshWith, sweepOf } from './sweep.ts';

/** A ray and its nearest hit so far, whose distance is the sweep's limit. Ties go to the lower slot, then child. */
const Ray = d.struct({
  sweep: Sweep,
  /** In the world, it makes a `Location` with the sweep's origin. */
  remainder: d.vec3f,
  normal: d.vec3f,
  slot: d.u32,
  child: d.u32,
  ignored: d.u32,
  culls: d.u32,
  after: d.f32,
  oneWay: d.vec3f,
});
type Ray = d.Infer<typeof Ray>;

export function rayOf(origin: d.v3f, direction: d.v3f, limit: number): Ray {
  'use gpu';
  return Ray({
    sweep: sweepOf(origin, direction, d.vec3f(), limit),
    remainder: d.vec3f(),
    normal: d.vec3f(),
    slot: NONE,
    child: NONE,
    ignored: 0,
    culls: 0,
    after: -1,
    oneWay: d.vec3f(),
  });
}

/** Shortens a ray, which is in a mesh's frame, to its nearest hit beyond `after`. */
export const walkTriangles: (ray: d.ref<Ray>, mesh: number) => void = sweepMeshWith<Ray>((ray, triangle) => {
  'use gpu';
  const hit = rayTriangle(triangle, ray.$.sweep.origin, ray.$.sweep.direction, ray.$.sweep.limit, ray.$.culls !== 0);
  if (hit.w > ray.$.sweep.limit || (hit.w === ray.$.sweep.limit && triangle.number > ray.$.child)) return;
  if (hit.w <= ray.$.after || !isSolidAt(ray.$.oneWay, hit.xyz)) return;
  ray.$.sweep.limit = hit.w;
  ray.$.normal = hit.xyz;
  ray.$.child = triangle.number;
});

/**
 * A ray against one slot, with its origin given from the slot's centre. The result is in that slot's frame, and its `child`
 * is `NONE` if it missed. Culling includes a one-way body's.
 */
export function castAt(slot: number, origin: d.v3f, direction: d.v3f, limit: number, heedsCulling: boolean): Ray {
  'use gpu';
  const body = Core.$.bodies[slot];
  const ray = d.ref(rayOf(unrotate(body.rotation, origin), unrotate(body.rotation, direction), limit));
  if (heedsCulling) ray.$.oneWay = oneWayOf(slot);
  if (kindOf(body.flags) === Kind.mesh) {
    ray.$.culls = d.u32(heedsCulling && isCulled(body.data));
    walkTriangles(ray, body.data);
    if (ray.$.child !== NONE && body.child !== NONE) ray.$.child = body.child;
  } else {
    const hit = rayConvex(solidOf(body.size, kindOf(body.flags), body.data), ray.$.sweep.origin, ray.$.sweep.direction);
    ray.$.child = std.select(d.u32(NONE), body.child, hit.w <= limit);
    // A ray that starts inside a one-way body has not come from its solid side.
    if (heedsCulling && isOneWay(slot) && (hit.w === 0 || !isSolidAt(ray.$.oneWay, hit.xyz))) ray.$.child = NONE;
    ray.$.sweep.limit = hit.w;
    ray.$.normal = hit.xyz;
  }
  return Ray(ray.$);
}

/** Makes a walk that finds a ray's hit among the slots that pass a filter. */
export function walkBodiesWith(passes: (slot: number, ignored: number) => boolean): (ray: d.ref<Ray>) => void {
  return walkGridWith<Ray>((ray, slot) => {
    'use gpu';
    if (slot === ray.$.slot || !passes(slot, ray.$.ignored)) return;
    const origin = Location({ position: ray.$.sweep.origin, remainder: ray.$.remainder });
    const hit = castAt(slot, between(locationOf(slot), origin), ray.$.sweep.direction, ray.$.sweep.limit, true);
    if (hit.child === NONE || (hit.sweep.limit === ray.$.sweep.limit && slot > ray.$.slot)) return;
    ray.$.slot = slot;
    ray.$.child = hit.child;
    ray.$.normal = rotate(Core.$.bodies[slot].rotation, hit.normal);
    // A negative limit ends the walk.
    ray.$.sweep.limit = std.select(hit.sweep.limit, -1 - hit.sweep.limit, Core.$.params.query.any !== 0);
  });
}

const walkBodies = walkBodiesWith(passesFilter);

function vectorAt(at: number): d.v3f {
  'use gpu';
  return std.bitcast(d.vec3u, d.vec3f)(d.vec3u(Queries.$.rays[at], Queries.$.rays[at + 1], Queries.$.rays[at + 2]));
}

/**
 * One of `count` rays, which writes only its own words. `rays` has all origins, then directions; `hits` gets ids,
 * children, distances and normals.
 */
export const castRays = kernel((index, count) => {
  'use gpu';
  const given = vectorAt(3 * count + 3 * index);
  const direction = directionOr(given / std.max(largest(std.abs(given)), MIN_NORMAL_FLOAT), d.vec3f());
  const ray = d.ref(rayOf(vectorAt(3 * index), direction, Core.$.params.query.maxDistance));
  ray.$.ignored = Core.$.params.query.ignored;
  if (Core.$.params.query.hasRemainders !== 0) ray.$.remainder = vectorAt(6 * count + 3 * index);
  if (Core.$.params.query.ignoresEach !== 0) ray.$.ignored = Core.$.readSlots[index];
  if (squared(direction) > 0) walkBodies(ray);
  const isHit = ray.$.slot !== NONE;
  const distance = std.select(ray.$.sweep.limit, -1 - ray.$.sweep.limit, ray.$.sweep.limit < 0);
  let id = d.u32(0);
  if (isHit) id = Core.$.bodies[Core.$.bodies[ray.$.slot].owner].id;
  const normal = std.bitcast(d.vec3f, d.vec3u)(ray.$.normal);
  Queries.$.hits[index] = id;
  Queries.$.hits[count + index] = std.select(d.u32(0), ray.$.child, isHit);
  Queries.$.hits[2 * count + index] = std.select(d.u32(INFINITY_BITS), std.bitcast(d.f32, d.u32)(distance), isHit);
  Queries.$.hits[3 * count + 3 * index] = normal.x;
  Queries.$.hits[3 * count + 3 * index + 1] = normal.y;
  Queries.$.hits[3 * count + 3 * index + 2] = normal.z;
});

/** One slot of a body: how far out its surface is along the query's direction, found by a ray back toward the body. */
export const measureSurface = kernel((index) => {
  'use gpu';
  const slot = Core.$.readSlots[index];
  const direction = Core.$.params.query.direction;
  const origin = between(locationOf(slot), poseOf(Core.$.bodies[slot].owner));
  const start = SURFACE_RAY_FACTOR * (std.length(origin) + Core.$.bodies[slot].radius);
  const hit = castAt(slot, origin + direction * start, std.neg(direction), start, false);
  // A plane's surface passes through its origin.
  const isPlane = kindOf(Core.$.bodies[slot].flags) === Kind.plane;
  Core.$.readings[index] = std.select(start - hit.sweep.limit, 0, hit.child === NONE || isPlane);
});
