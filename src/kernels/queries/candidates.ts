import { d, std } from 'typegpu';
import { kindOf } from '../core/bodies/flags.ts';
import { between } from '../core/bodies/locations.ts';
import { isOneWay } from '../core/bodies/one-way.ts';
import { FAR, NONE } from '../core/constants.ts';
import { maxCounter, setCounter } from '../core/counters.ts';
import { kernel } from '../core/kernel.ts';
import { Box } from '../core/math/box.ts';
import { compose, conjugate, unrotate } from '../core/math/quaternion.ts';
import { directionOr, largest, smallest } from '../core/math/vector.ts';
import { Body } from '../core/schemas.ts';
import { Core } from '../core/state.ts';
import { INSCRIBED_SHARE, CAST_CULL_ROUNDING, POINT_RADIUS, RAY_PARALLEL_COSINE } from '../core/tolerances.ts';
import { worldExtents } from '../shapes/convex.ts';
import { fillsSize } from '../shapes/kinds.ts';
import { Kind } from '../shapes/registry.ts';
import { isCulled, walkTreeWith } from '../shapes/storage/meshes.ts';
import { boundsOfTriangle, cornerOf, type Triangle } from '../shapes/storage/triangles.ts';
import { RESERVED_CANDIDATES } from './constants.ts';
import { passesFilter } from './filter.ts';
import { walkGridWith } from './index-grid.ts';
import { castAt } from './rays.ts';
import { Candidate } from './schemas.ts';
import { Queries } from './state.ts';
import { sureHitOn } from './sure-hit.ts';
import { reaches, Sweep, sweepMeshWith, sweepOf } from './sweep.ts';

/*
 * The broad phase of a shape query. The query's shape is split into convex probes, and a candidate is one probe with
 * one convex shape or triangle. Candidates are appended with an atomic add, so their order is arbitrary. If there are
 * more than `RESERVED_CANDIDATES`, the listing runs again with a larger buffer.
 */

/** In a mesh, `sweep` and the probe's rotation `turn` are in its frame. */
const Listing = d.struct({ sweep: Sweep, turn: d.vec4f, probe: d.u32, other: d.u32, hasRoom: d.u32 });
type Listing = d.Infer<typeof Listing>;

/** Runs once before each listing. */
export const resetCandidates = kernel((_index, hasRoom) => {
  'use gpu';
  setCounter(Queries.counters.candidates, 0);
  setCounter(Queries.counters.manyCandidates, hasRoom);
  setCounter(Queries.counters.overlappedSlot, 0);
  setCounter(Queries.counters.firstHitDistance, ~std.bitcast(d.f32, d.u32)(d.f32(FAR)));
});

function list(listing: Listing, triangle: number): void {
  'use gpu';
  const index = std.atomicAdd(Core.$.counters[Queries.counters.candidates], 1);
  if (listing.hasRoom === 0 && index >= RESERVED_CANDIDATES) maxCounter(Queries.counters.manyCandidates, 1);
  else Queries.$.candidates[index] = Candidate({ probe: listing.probe, other: listing.other, triangle });
}

/**
 * Shortens a first-hit cast. `arrival` is the distance at which the probe's centre hits a shape. The sphere inscribed
 * in the probe hits at least its radius sooner, so no later hit can be the first.
 */
function shorten(listing: d.ref<Listing>, arrival: number): void {
  'use gpu';
  const probe = Queries.$.probes[listing.$.probe];
  const inner = std.select(0, INSCRIBED_SHARE * smallest(probe.size), fillsSize(kindOf(probe.flags)));
  listing.$.sweep.limit = std.min(listing.$.sweep.limit, std.max(arrival - inner, 0));
}

function mayShorten(listing: Listing): boolean {
  'use gpu';
  return Queries.$.probes[listing.probe].radius * d.f32(Core.$.params.query.firstOnly) > 0 && !isOneWay(listing.other);
}

/** Whether a probe's sweep comes within the probe's own extent of a triangle, along a unit axis or none. */
function reachesAlong(listing: Listing, triangle: Triangle, axis: d.v3f): boolean {
  'use gpu';
  const sweep = listing.sweep;
  const corners = d.mat3x3f(triangle.a - sweep.origin, triangle.b - sweep.origin, triangle.c - sweep.origin);
  const heights = axis * corners;
  const travel = std.dot(sweep.direction, axis) * sweep.limit;
  const size = std.min(std.dot(std.abs(axis), sweep.extents), Queries.$.probes[listing.probe].radius);
  const scale = largest(std.abs(corners.columns[0]) + std.abs(triangle.b - triangle.c) + std.abs(sweep.origin));
  const gap = std.max(smallest(heights) - std.max(travel, 0), std.min(travel, 0) - largest(heights));
  return gap <= size + CAST_CULL_ROUNDING * (scale + size);
}

/** A separating axis test, by the triangle's bounds, its normal, and the axis across the sweep and each edge. */
function reachesTriangle(listing: Listing, triangle: Triangle): boolean {
  'use gpu';
  if (!reachesAlong(listing, triangle, triangle.normal) || !reaches(listing.sweep, boundsOfTriangle(triangle)))
    return false;
  for (let corner = d.u32(0); corner < 3; corner++) {
    const edge = cornerOf(triangle, (corner + 1) % 3) - cornerOf(triangle, corner);
    if (!reachesAlong(listing, triangle, directionOr(std.cross(edge, listing.sweep.direction), d.vec3f())))
      return false;
  }
  return true;
}

/** Whether the bounding spheres of a probe and a body meet along the sweep. */
function reachesBody(listing: Listing, body: Body): boolean {
  'use gpu';
  const probe = Queries.$.probes[listing.probe];
  const offset = between(probe, body);
  const along = std.clamp(std.dot(offset, listing.sweep.direction), 0, listing.sweep.limit);
  const radii = probe.radius + body.radius + 2 * POINT_RADIUS;
  return std.distance(offset, listing.sweep.direction * along) <= radii + CAST_CULL_ROUNDING * (radii + along);
}

const listNearby = sweepMeshWith<Listing>((listing, triangle) => {
  'use gpu';
  if (reaches(listing.$.sweep, boundsOfTriangle(triangle))) list(listing.$, triangle.index);
});

const listAlongSweep = sweepMeshWith<Listing>((listing, triangle) => {
  'use gpu';
  const sweep = listing.$.sweep;
  if (!reachesTriangle(listing.$, triangle)) return;
  list(listing.$, triangle.index);
  const culls = isCulled(Core.$.bodies[listing.$.other].data);
  if (mayShorten(listing.$) && !(culls && std.dot(sweep.direction, triangle.normal) > -RAY_PARALLEL_COSINE))
    sweep.limit = std.min(sweep.limit, sureHitOn(triangle, Queries.$.probes[listing.$.probe], listing.$.turn, sweep));
});

/** A probe's sweep in a mesh's frame. */
function sweepIn(mesh: Body, probe: Body, direction: d.v3f, limit: number): Sweep {
  'use gpu';
  const extents = worldExtents(probe.flags, probe.size, compose(conjugate(mesh.rotation), probe.rotation));
  return sweepOf(unrotate(mesh.rotation, between(mesh, probe)), unrotate(mesh.rotation, direction), extents, limit);
}

const listBodies = walkGridWith<Listing>((listing, slot) => {
  'use gpu';
  if (!passesFilter(slot, Core.$.params.query.ignored)) return;
  listing.$.other = slot;
  const sweep = listing.$.sweep;
  const body = Core.$.bodies[slot];
  if (kindOf(body.flags) === Kind.mesh) {
    const inMesh = d.ref(Listing(listing.$));
    inMesh.$.sweep = sweepIn(body, Queries.$.probes[listing.$.probe], sweep.direction, sweep.limit);
    inMesh.$.turn = compose(conjugate(body.rotation), Queries.$.probes[listing.$.probe].rotation);
    listAlongSweep(inMesh, body.data);
    sweep.limit = inMesh.$.sweep.limit;
    return;
  }
  if (!reachesBody(listing.$, body)) return;
  list(listing.$, d.u32(NONE));
  if (mayShorten(listing.$))
    shorten(
      listing,
      castAt(slot, between(body, Queries.$.probes[listing.$.probe]), sweep.direction, sweep.limit, true).sweep.limit,
    );
});

/** One probe: lists what it may touch in the world, along the query's direction. */
export const listInWorld = kernel((index, hasRoom) => {
  'use gpu';
  const probe = Queries.$.probes[index];
  const query = Core.$.params.query;
  const extents =
    worldExtents(probe.flags, probe.size, probe.rotation) + d.vec3f(std.max(2 * POINT_RADIUS - probe.radius, 0));
  const listing = d.ref(
    Listing({
      sweep: sweepOf(probe.position, query.direction, extents, query.maxDistance),
      turn: d.vec4f(),
      probe: index,
      other: 0,
      hasRoom,
    }),
  );
  listBodies(listing);
  if (query.firstOnly !== 0)
    maxCounter(Queries.counters.firstHitDistance, ~std.bitcast(d.f32, d.u32)(listing.$.sweep.limit));
});

/** Shrinks the sweep's extents to the distance of a near vertex of a mesh, which bounds the distance to the mesh. */
const findNearestCorner = walkTreeWith<Listing>(
  (listing, bounds) => {
    'use gpu';
    const beyond = std.max(
      std.max(bounds.min - listing.$.sweep.origin, listing.$.sweep.origin - bounds.max),
      d.vec3f(),
    );
    return std.length(beyond) <= listing.$.sweep.extents.x;
  },
  (listing, triangle) => {
    'use gpu';
    listing.$.sweep.extents = std.min(
      listing.$.sweep.extents,
      d.vec3f(std.distance(triangle.a, listing.$.sweep.origin)),
    );
  },
  (_listing, bounds) => {
    'use gpu';
    return Box(bounds);
  },
);

/**
 * One pair of consecutive probes, of which only the second may be a mesh: lists the pair, or each triangle that could
 * be the closest.
 */
export const listPairs = kernel((index, hasRoom) => {
  'use gpu';
  const probe = Queries.$.probes[2 * index];
  const other = Queries.$.probes[2 * index + 1];
  const listing = d.ref(
    Listing({
      sweep: sweepIn(other, probe, d.vec3f(0, 1, 0), d.f32(0)),
      turn: d.vec4f(),
      probe: 2 * index,
      other: 2 * index + 1,
      hasRoom,
    }),
  );
  if (kindOf(other.flags) === Kind.mesh) {
    listing.$.sweep.extents = d.vec3f(FAR);
    findNearestCorner(listing, other.data, std.neg(listing.$.sweep.origin));
    listing.$.sweep.extents += d.vec3f(probe.radius);
    listNearby(listing, other.data);
  } else {
    list(listing.$, d.u32(NONE));
  }
});
