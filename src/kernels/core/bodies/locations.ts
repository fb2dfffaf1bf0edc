/**
 * Points of a large world. Far from the origin, the f32 values form a lattice of cells that are too wide to move in: 6 cm
 * at 1,000 km. So a point is a `position` on that lattice, plus a `remainder` that is its offset within the cell. Bounds,
 * drawing and whatever else is content with f32 read `position` alone. Differences of points go through this file.
 *
 * Within `NEAR_ORIGIN` on every axis the remainder is zero.
 */
import { d, std } from 'typegpu';
import { FAR, NEAR_ORIGIN } from '../constants.ts';
import { largest } from '../math/vector.ts';
import { Location } from '../schemas.ts';
import { Core } from '../state.ts';
import { TIGHT_BOUNDS_ROUNDING } from '../tolerances.ts';

/** Any record with the fields of a `Location`. */
type Located = Pick<Location, 'position' | 'remainder'>;

/**
 * A value as it is, rounded to f32. WGSL may reassociate sums, which would cancel a remainder against its position; it
 * cannot do so across this.
 */
function fenced(value: d.v3f): d.v3f {
  'use gpu';
  return std.max(value, d.vec3f(-FAR));
}

function isFar(position: d.v3f): boolean {
  'use gpu';
  return largest(std.abs(position)) >= NEAR_ORIGIN;
}

/** Along each axis, bounds how far a sum that is made with a position is from the truth. It is 0 near the origin. */
export function roundingAt(position: d.v3f): d.v3f {
  'use gpu';
  return std.abs(position) * std.select(0, TIGHT_BOUNDS_ROUNDING, isFar(position));
}

export function locationAt(position: d.v3f): Location {
  'use gpu';
  return Location({ position, remainder: d.vec3f() });
}

export function locationOf(slot: number): Location {
  'use gpu';
  return Location({ position: Core.$.bodies[slot].position, remainder: Core.$.bodies[slot].remainder });
}

export function setLocation(slot: number, location: Located): void {
  'use gpu';
  Core.$.bodies[slot].position = d.vec3f(location.position);
  Core.$.bodies[slot].remainder = d.vec3f(location.remainder);
}

/** The vector from one point to another. */
export function between(from: Located, to: Located): d.v3f {
  'use gpu';
  return fenced(to.position - from.position) + (to.remainder - from.remainder);
}

/** The vector from one slot's centre to another's. */
export function offsetBetween(from: number, to: number): d.v3f {
  'use gpu';
  return between(locationOf(from), locationOf(to));
}

/** A point after a displacement. The position moves by whole cells, and the remainder keeps the rest. */
export function moved(point: Located, displacement: d.v3f): Location {
  'use gpu';
  const offset = fenced(point.remainder + displacement);
  const position = fenced(point.position + offset);
  const remainder = offset - fenced(position - point.position);
  return Location({ position, remainder: std.select(d.vec3f(), remainder, isFar(position)) });
}
