/**
 * The slab test (Kay and Kajiya, "Ray Tracing Complex Scenes", 1986), against a box grown by the moving box's extents.
 * On each axis t = (bound - origin) / direction; it hits if the latest entry is no later than the earliest exit.
 */
import { d, std } from 'typegpu';
import { FAR } from '../core/constants.ts';
import { Box } from '../core/math/box.ts';
import { largest, sides, smallest } from '../core/math/vector.ts';
import { SLAB_DISTANCE_ROUNDING, SLAB_ORIGIN_ROUNDING, SLAB_PADDING } from '../core/tolerances.ts';
import { walkTreeWith } from '../shapes/storage/meshes.ts';
import type { Triangle } from '../shapes/storage/triangles.ts';

/** A box moving along a unit direction for up to `limit` metres. A ray has zero extents; an overlap has zero limit. */
export const Sweep = d.struct({
  origin: d.vec3f,
  limit: d.f32,
  direction: d.vec3f,
  inverseDirection: d.vec3f,
  extents: d.vec3f,
});
export type Sweep = d.Infer<typeof Sweep>;

/** 1 / direction on each axis, kept finite. */
export function inverseDirectionOf(direction: d.v3f): d.v3f {
  'use gpu';
  return sides(direction) / std.max(std.abs(direction), d.vec3f(1 / FAR));
}

export function sweepOf(origin: d.v3f, direction: d.v3f, extents: d.v3f, limit: number): Sweep {
  'use gpu';
  return Sweep({ origin, direction, inverseDirection: inverseDirectionOf(direction), extents, limit });
}

function spareOf(sweep: Sweep): d.v3f {
  'use gpu';
  return sweep.extents + std.abs(sweep.origin) * SLAB_ORIGIN_ROUNDING + d.vec3f(SLAB_PADDING);
}

/**
 * The distances at which a sweep enters and leaves a box, with a little to spare for rounding. It misses if y is below
 * x.
 */
export function spanIn(sweep: Sweep, box: Box): d.v2f {
  'use gpu';
  const spare = spareOf(sweep);
  const first = (box.min - (sweep.origin + spare)) * sweep.inverseDirection;
  const second = (box.max - (sweep.origin - spare)) * sweep.inverseDirection;
  return d.vec2f(
    std.max(largest(std.min(first, second)) * (1 - SLAB_DISTANCE_ROUNDING), 0),
    std.min(smallest(std.max(first, second)) * (1 + SLAB_DISTANCE_ROUNDING), sweep.limit),
  );
}

/** A box around the part of a sweep that is within some bounds. */
function regionWithin(sweep: Sweep, bounds: Box): Box {
  'use gpu';
  const span = spanIn(sweep, bounds);
  const end = std.max(span.y, 0);
  const first = sweep.direction * std.min(span.x, end);
  const last = sweep.direction * end;
  const spare = spareOf(sweep) + std.abs(last) * SLAB_DISTANCE_ROUNDING;
  return Box({ min: sweep.origin + std.min(first, last) - spare, max: sweep.origin + std.max(first, last) + spare });
}

export function reaches(sweep: Sweep, box: Box): boolean {
  'use gpu';
  const span = spanIn(sweep, box);
  return span.x <= span.y;
}

/** Makes a walk that calls `visit` with the triangles of a mesh that a sweep may reach, the nearer ones first. */
export function sweepMeshWith<State extends { sweep: Sweep }>(
  visit: (state: d.ref<State>, triangle: Triangle) => void,
  takesNone = false,
): (state: d.ref<State>, mesh: number) => void {
  const walk = walkTreeWith<State>(
    (state, bounds) => {
      'use gpu';
      return reaches(state.$.sweep, bounds);
    },
    visit,
    (state, bounds) => {
      'use gpu';
      return regionWithin(state.$.sweep, bounds);
    },
    takesNone,
  );
  return (state, mesh) => {
    'use gpu';
    walk(state, mesh, d.vec3f(state.$.sweep.direction));
  };
}
