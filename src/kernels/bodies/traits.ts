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

/** Half extents of the tightest world-aligned box around a shape. */
export function worldExtents(flags: number, size: d.v3f, rotation: d.v4f): d.v3f {
  'use gpu';
  const axes = axesOf(rotation);
  const x = axes.columns[0] * size.x;
  const y = axes.columns[1] * size.y;
  const z = axes.columns[2] * size.z;
  return std.select(std.sqrt(x * x + y * y + z * z), std.abs(x) + std.abs(y) + std.abs(z), kindOf(flags) === Kind.box);
}
