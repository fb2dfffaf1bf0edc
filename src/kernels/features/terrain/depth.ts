/**
 * How far a body must move along a heightfield's y to be clear of the edited cells. For each triangle under it, the body
 * is let down from above by conservative advancement, as in a shape cast; the highest landing counts.
 */
import { d, std } from 'typegpu';
import { Difference, differenceOf } from '../../collide/narrowphase/difference.ts';
import { descend } from '../../collide/narrowphase/gjk.ts';
import { CollisionInput, convexOf } from '../../collide/narrowphase/input.ts';
import { mayCollide } from '../../core/bodies/filter.ts';
import { hasFlag, kindOf, marginFor } from '../../core/bodies/flags.ts';
import { poseOf } from '../../core/bodies/frames.ts';
import { locationOf } from '../../core/bodies/locations.ts';
import { FAR, Flag, NONE, Trait } from '../../core/constants.ts';
import { maxCounter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { Box } from '../../core/math/box.ts';
import { compose, conjugate } from '../../core/math/quaternion.ts';
import { side } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { CAST_MISS_COSINE, POINT_CLEARANCE, SLOP } from '../../core/tolerances.ts';
import { roundingOf, worldExtents } from '../../shapes/convex.ts';
import { collides, isScenery } from '../../shapes/kinds.ts';
import { Kind } from '../../shapes/registry.ts';
import { heightAbove, isInHole, triangleUnder, walkHeightsWith } from '../../shapes/storage/heightfields.ts';
import { boundsOfTriangle, Triangle } from '../../shapes/storage/triangles.ts';
import { EditPhase } from './constants.ts';
import { inField, isOverEdit, isSolidFrom } from './field.ts';
import { Terrain } from './state.ts';

const MAX_ADVANCES = 32;

/**
 * `bounds` is the body's. `depth` is the greatest so far, and starts at minus the distance that counts as near. Before
 * the edit `allowed` is negative, and depth is measured along the normal. After it, depth is along y, and leaves out
 * what keeps the body in the surface by `allowed`, as it was.
 */
const Search = d.struct({
  difference: Difference,
  bounds: Box,
  side: d.f32,
  depth: d.f32,
  allowed: d.f32,
  isNear: d.u32,
});
type Search = d.Infer<typeof Search>;

/** The most that the depth can be for anything within a box. */
function depthIn(search: Search, box: Box): number {
  'use gpu';
  return std.select(search.bounds.max.y - box.min.y, box.max.y - search.bounds.min.y, search.side > 0);
}

function letDown(search: d.ref<Search>, triangle: Triangle): void {
  'use gpu';
  search.$.isNear = 1;
  const difference = Difference(search.$.difference);
  difference.b.triangle = Triangle(triangle);
  const start = difference.offset.y;
  let normal = d.vec3f(0, -search.$.side, 0);
  let cosine = d.f32(1);
  let lift = depthIn(search.$, boundsOfTriangle(triangle)) + SLOP;
  for (let advance = 0; advance < MAX_ADVANCES; advance++) {
    difference.offset.y = start + search.$.side * lift;
    const found = descend(difference, normal, d.f32(FAR), d.f32(0), false, d.f32(FAR));
    const gap = std.max(-found.overlap - roundingOf(difference.a), 0);
    normal = d.vec3f(found.normal);
    cosine = std.max(-normal.y * search.$.side, CAST_MISS_COSINE);
    lift -= gap / cosine;
    if (lift <= search.$.depth) return;
    if (gap < SLOP / 2) break;
  }
  const depth = std.select(lift - search.$.allowed / cosine, std.min(lift, lift * cosine), search.$.allowed < 0);
  search.$.depth = std.max(search.$.depth, depth);
}

const walk = walkHeightsWith<Search>((search, box) => {
  'use gpu';
  return depthIn(search.$, box) > search.$.depth;
}, letDown);

/** Kinematic bodies go only where they are told, but a character is meant to stay on the ground. */
export function mayBeShoved(owner: number): boolean {
  'use gpu';
  const flags = Core.$.bodies[owner].flags;
  if (hasFlag(flags, Flag.kinematic)) return hasFlag(flags, Flag.character);
  return (flags & (Flag.dynamic | Flag.infiniteMass)) === Flag.dynamic;
}

function isStoppedByField(slot: number): boolean {
  'use gpu';
  const body = Core.$.bodies[slot];
  const field = Core.$.bodies[Terrain.$.heightEdit[0].slot];
  const passesFilter = (body.group & field.mask) !== 0 && (field.group & body.mask) !== 0;
  return passesFilter && !hasFlag(body.traits, Trait.sensor) && mayBeShoved(body.owner);
}

/**
 * One slot, before and after the edit. It notes whether it is near the cells, and asks its body to move by as much as
 * the edit has sunk it. Parts combine by atomic maximum. Before the edit it writes only its own record.
 */
export const measureDepths = kernel((slot, phase) => {
  'use gpu';
  const edit = Terrain.$.heightEdit[0];
  const body = Core.$.bodies[slot];
  const shove = Terrain.$.shoves[slot];
  if (phase === EditPhase.before) {
    for (let way = 0; way < 2; way++) std.atomicStore(shove.distances[way], 0);
    std.atomicStore(shove.isNear, 0);
  }
  if (!collides(body.flags) || hasFlag(body.flags, Flag.static) || isScenery(kindOf(body.flags))) return;
  const offset = inField(locationOf(slot));
  const near = 2 * marginFor(body.radius) + body.slack;
  if (!isOverEdit(offset.xz - d.vec2f(body.radius + near), offset.xz + d.vec2f(body.radius + near))) return;

  const input = CollisionInput();
  input.offset = d.vec3f(offset);
  input.turn = compose(conjugate(poseOf(edit.slot).rotation), body.rotation);
  input.a = convexOf(body.flags, body.size, body.data, d.u32(NONE), false);
  if (input.a.kind === Kind.point) input.a.size = d.vec3f(POINT_CLEARANCE);
  input.b.kind = Kind.triangle;
  input.b.size = d.vec3f(body.radius);
  const under = triangleUnder(edit.data, offset);
  const height = heightAbove(edit.data, under, offset);
  if (phase === EditPhase.before) shove.side = side(height + SLOP);
  const extents = worldExtents(body.flags, input.a.size, input.turn);
  const bounds = Box({ min: offset - extents, max: offset + extents });
  const allowed = std.select(shove.depth, -1, phase === EditPhase.before);
  const search = d.ref(
    Search({ difference: differenceOf(input), bounds, side: shove.side, depth: -near, allowed, isNear: 0 }),
  );
  const low = std.clamp(bounds.min.xz - d.vec2f(near), edit.low, edit.high);
  const high = std.clamp(bounds.max.xz + d.vec2f(near), edit.low, edit.high);
  walk(search, edit.data, Box({ min: d.vec3f(low.x, 0, low.y), max: d.vec3f(high.x, 0, high.y) }));
  let depth = std.max(search.$.depth, 0);
  if (phase === EditPhase.before) {
    shove.depth = depth;
    shove.clearance = std.min(shove.side * height, POINT_CLEARANCE);
    shove.wasNear = search.$.isNear;
    return;
  }
  // A thin body may have been in the surface by more than its own thickness. Its centre still keeps its side.
  if (isOverEdit(offset.xz, offset.xz) && !isInHole(edit.data, under))
    depth = std.max(depth, shove.clearance - shove.side * height);
  const isStopped = isStoppedByField(slot) && isSolidFrom(shove.side);
  if ((search.$.isNear | shove.wasNear) !== 0 && (isStopped || mayCollide(slot, edit.slot)))
    std.atomicStore(Terrain.$.shoves[body.owner].isNear, 1);
  if (depth === 0 || !isStopped) return;
  const distance = std.bitcast(d.f32, d.u32)(depth);
  std.atomicMax(Terrain.$.shoves[body.owner].distances[d.u32(shove.side < 0)], distance);
  maxCounter(Terrain.counters.shoveRounds, 1);
});
