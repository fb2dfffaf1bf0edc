/**
 * Fat bounds, as in Box2D's broad phase: each body has enlarged bounds that are kept until it leaves them, so pairs
 * change rarely. They are a box intersected with a sphere. With displacement s = v Δt and angle θ = |ω| Δt, the box is
 * the body's own, swept along s and grown by θ times its radius and by a padding.
 */
import { d, std } from 'typegpu';
import { ceilLog2 } from '../../../math/portable.ts';
import { hasFlag, isPresent, marginFor } from '../../core/bodies/flags.ts';
import { roundingAt } from '../../core/bodies/locations.ts';
import { Flag, SLOT_BITS } from '../../core/constants.ts';
import { maxCounter } from '../../core/counters.ts';
import { wideKernel } from '../../core/kernel.ts';
import { largest, TINY } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { FAT_BOUNDS_PADDING, LOOK_AHEAD_STEPS, POINT_RADIUS } from '../../core/tolerances.ts';
import { worldExtents } from '../../shapes/convex.ts';
import { swingRadius } from '../../shapes/kinds.ts';
import { FINEST_EXPONENT, LEVELS } from './constants.ts';
import { FatBounds } from './schemas.ts';
import { Broadphase } from './state.ts';

const LEVEL_BITS = ceilLog2(LEVELS);

/** Parts of `FatBounds.tag`: the body's slot, its level in the grid, then these flags. */
export const Tag = {
  slot: (1 << SLOT_BITS) - 1,
  level: (LEVELS - 1) << SLOT_BITS,
  present: 1 << (SLOT_BITS + LEVEL_BITS),
  mobile: 2 << (SLOT_BITS + LEVEL_BITS),
  /** The fat bounds changed in this step. */
  moved: 4 << (SLOT_BITS + LEVEL_BITS),
  /** The body's existing pairs must be dropped and found again. */
  pairsInvalid: 8 << (SLOT_BITS + LEVEL_BITS),
  /** A child of the compound has been added, changed or removed. */
  childChanged: (16 << (SLOT_BITS + LEVEL_BITS)) >>> 0,
  /** The last three, which last for one pass. */
  changed: (28 << (SLOT_BITS + LEVEL_BITS)) >>> 0,
} as const;

export function levelOf(tag: number): number {
  'use gpu';
  return (tag & Tag.level) >>> SLOT_BITS;
}

export function widthOf(fatBounds: FatBounds): number {
  'use gpu';
  return largest(fatBounds.max - fatBounds.min);
}

export function boxesOverlap(a: FatBounds, b: FatBounds): boolean {
  'use gpu';
  return std.all(std.and(std.le(a.min, b.max), std.le(b.min, a.max)));
}

/**
 * Adding and dropping pairs rely on this giving the same answer in every kernel, and in either order. A GPU may fuse or
 * reorder float arithmetic differently in each, so the spheres are compared in integers, scaled so that the sum of
 * their radii has 12 bits.
 */
export function fatBoundsOverlap(a: FatBounds, b: FatBounds): boolean {
  'use gpu';
  const reach = a.radius + b.radius;
  const scale = std.bitcast(d.u32, d.f32)((265 - (std.bitcast(d.f32, d.u32)(reach) >>> 23)) << 23);
  const lows = d.vec3i(std.clamp((a.min - b.min) * scale, d.vec3f(-16384), d.vec3f(16384)));
  const highs = d.vec3i(std.clamp((a.max - b.max) * scale, d.vec3f(-16384), d.vec3f(16384)));
  const apart = d.vec3u(std.abs(lows + highs));
  const limit = 2 * d.u32(reach * scale) + 6;
  return boxesOverlap(a, b) && std.dot(apart, apart) <= limit * limit;
}

/** Bounds of a body that moves by `displacement` and rotates by `angle`, grown by `padding`. */
function sweptBounds(slot: number, displacement: d.v3f, angle: number, padding: number): FatBounds {
  'use gpu';
  const body = Core.$.bodies[slot];
  const rotatedExtents =
    worldExtents(body.flags, body.size, body.rotation) + d.vec3f(angle * swingRadius(body.flags, body.radius));
  const rounding = roundingAt(body.position);
  const extents = std.min(rotatedExtents, d.vec3f(body.radius)) + d.vec3f(padding) + rounding;
  return FatBounds({
    min: body.position + std.min(displacement, d.vec3f()) - extents,
    max: body.position + std.max(displacement, d.vec3f()) + extents,
    radius: body.radius + padding + std.length(displacement) / 2 + std.dot(rounding, d.vec3f(1)),
    tag: 0,
  });
}

function encloses(outer: FatBounds, inner: FatBounds): boolean {
  'use gpu';
  const apart = std.length(outer.min + outer.max - (inner.min + inner.max)) / 2;
  return (
    std.all(std.and(std.le(outer.min, inner.min), std.le(inner.max, outer.max))) && apart + inner.radius <= outer.radius
  );
}

/** The lowest level whose cells are wider than the bounds. */
export function levelFor(fatBounds: FatBounds): number {
  'use gpu';
  const exponent = (std.bitcast(d.f32, d.u32)(widthOf(fatBounds)) >>> 23) + 1;
  return std.min(std.max(exponent, FINEST_EXPONENT) - FINEST_EXPONENT, LEVELS - 1);
}

/** Replaces a body's fat bounds, unless they still enclose this step's motion and are not far too large. */
function refit(slot: number): void {
  'use gpu';
  const body = Core.$.bodies[slot];
  const motion = Core.$.motions[slot];
  const proxy = Broadphase.$.proxies[slot];
  const flags = body.flags;
  const isDynamic = hasFlag(flags, Flag.dynamic);
  const displacement = motion.velocity * Core.$.params.timeStep;
  const angle = std.length(motion.spin) * Core.$.params.timeStep;
  const margin = std.select(d.f32(0), marginFor(body.radius) / 2 + body.slack, isDynamic);
  const padding = std.max(margin, POINT_RADIUS - body.radius);
  const needed = sweptBounds(slot, displacement, angle, padding);

  const spare = std.select(
    d.f32(0),
    FAT_BOUNDS_PADDING * body.radius + margin,
    hasFlag(flags, Flag.dynamic | Flag.kinematic),
  );
  const steps = std.min(1 + body.radius / std.max(std.length(displacement), TINY), LOOK_AHEAD_STEPS);
  const fresh = sweptBounds(slot, displacement * steps, angle * steps, padding + spare);

  const old = FatBounds(proxy.fatBounds);
  const arePairsInvalid = hasFlag(flags, Flag.pairsInvalid);
  const fits = encloses(old, needed) && old.radius <= fresh.radius + 2 * spare;
  if (!arePairsInvalid && (fits || !isPresent(flags))) return;
  fresh.tag =
    slot |
    (levelFor(fresh) << SLOT_BITS) |
    std.select(d.u32(0), d.u32(Tag.present), isPresent(flags)) |
    std.select(d.u32(0), d.u32(Tag.mobile), hasFlag(flags, Flag.dynamic | Flag.kinematic)) |
    std.select(d.u32(Tag.moved), d.u32(Tag.moved | Tag.pairsInvalid), arePairsInvalid);
  proxy.previous = FatBounds(old);
  proxy.fatBounds = FatBounds(fresh);
  if (arePairsInvalid) {
    body.flags &= ~d.u32(Flag.pairsInvalid);
    Core.$.nodes[slot].ease = d.vec3f(1);
  }
  maxCounter(Broadphase.counters.regrid, 1);
}

/** One slot, which writes only its own records. A part has no fat bounds, and its tag only says if it was replaced. */
export const updateFatBounds = wideKernel((slot) => {
  'use gpu';
  const body = Core.$.bodies[slot];
  const fatBounds = Broadphase.$.proxies[slot].fatBounds;
  const flags = body.flags;
  if (hasFlag(fatBounds.tag, d.u32(Tag.changed))) fatBounds.tag &= ~d.u32(Tag.changed);
  if (!hasFlag(flags, Flag.awake | Flag.grown)) return;
  if (hasFlag(flags, Flag.grown)) body.flags &= ~d.u32(Flag.grown);
  if (!hasFlag(flags, Flag.part)) {
    refit(slot);
  } else if (hasFlag(flags, Flag.pairsInvalid | Flag.edited)) {
    fatBounds.tag = std.select(d.u32(0), d.u32(Tag.pairsInvalid), hasFlag(flags, Flag.pairsInvalid));
    body.flags = flags & ~d.u32(Flag.pairsInvalid | Flag.edited);
    maxCounter(Broadphase.counters.regrid, 1);
  }
  if (hasFlag(flags, Flag.childChanged)) {
    fatBounds.tag |= d.u32(Tag.childChanged);
    body.flags &= ~d.u32(Flag.childChanged);
    maxCounter(Broadphase.counters.regrid, 1);
  }
});
