import { d, std } from 'typegpu';
import { Flag, Kind } from '../constants.ts';
import { axesOf } from '../math/quaternion.ts';
import { MARGIN_PER_RADIUS, MAX_MARGIN, MIN_MARGIN } from '../tolerances.ts';

export function kindOf(flags: number): number {
  'use gpu';
  return flags & Flag.kind;
}

export function hasFlag(flags: number, flag: number): boolean {
  'use gpu';
  return (flags & d.u32(flag)) !== 0;
}

export function isPresent(flags: number): boolean {
  'use gpu';
  return (flags & (Flag.anyType | Flag.disabled)) - 1 < Flag.anyType;
}

/** Whether a slot has a shape of its own in the grid. A compound has only its parts. */
export function collides(flags: number): boolean {
  'use gpu';
  return isPresent(flags) && kindOf(flags) !== Kind.compound;
}

/** A point or a sphere. */
export function isBall(flags: number): boolean {
  'use gpu';
  return kindOf(flags) <= Kind.sphere;
}

/** How far turning by one radian can move a body's surface. */
export function swingRadius(flags: number, radius: number): number {
  'use gpu';
  return std.select(radius, d.f32(0), isBall(flags));
}

export function marginFor(radius: number): number {
  'use gpu';
  return std.min(MIN_MARGIN + MARGIN_PER_RADIUS * radius, MAX_MARGIN);
}

/** Half extents of a world-aligned box around a shape: the tightest, except for a hull or a mesh. */
export function worldExtents(flags: number, size: d.v3f, rotation: d.v4f): d.v3f {
  'use gpu';
  const kind = kindOf(flags);
  const axes = axesOf(rotation);
  const x = axes.columns[0] * size.x;
  const y = axes.columns[1] * size.y;
  const z = axes.columns[2] * size.z;
  const round = std.sqrt(x * x + z * z + std.select(d.vec3f(), y * y, kind <= Kind.ellipsoid));
  const barrel = std.abs(y) + std.select(round, d.vec3f(size.x), kind === Kind.capsule);
  return std.select(
    std.select(barrel, round, kind <= Kind.ellipsoid),
    std.abs(x) + std.abs(y) + std.abs(z),
    kind >= Kind.box,
  );
}
