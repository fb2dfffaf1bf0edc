/**
 * A blast pushes a convex shape along the line from itself to the shape's nearest point, as in Box2D. Each piece of the surface
 * that faces that way gets I (1 − d / R) A cos θ, where d is its own distance. A body's parts shade each other. Other bodies
 * do not.
 */
import { d, std } from 'typegpu';
import { activate } from '../../core/bodies/activate.ts';
import { isDynamic, isSensor } from '../../core/bodies/filter.ts';
import { hasFlag, kindOf } from '../../core/bodies/flags.ts';
import { addImpulse } from '../../core/bodies/impulses.ts';
import { between, locationOf, offsetBetween } from '../../core/bodies/locations.ts';
import { impulseAt } from '../../core/bodies/points.ts';
import { FAR, Flag, NONE } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { rotate, unrotate } from '../../core/math/quaternion.ts';
import { directionOr, squared, TINY } from '../../core/math/vector.ts';
import { Location } from '../../core/schemas.ts';
import { Core } from '../../core/state.ts';
import { rayOf, walkBodiesWith } from '../../queries/rays.ts';
import { vectorToTriangle } from '../../shapes/closest-point.ts';
import { tangentNear } from '../../shapes/convex.ts';
import { solidOf } from '../../shapes/convex/definition.ts';
import { collides, isRounded } from '../../shapes/kinds.ts';
import { Kind } from '../../shapes/registry.ts';
import { Triangle } from '../../shapes/storage/triangles.ts';
import { walkSurfaceWith } from '../../shapes/surface.ts';
import { addPush, claimPush, takePush } from '../pushes/sums.ts';
import { Blasts } from './state.ts';

/** A triangle is cut into pieces of about this share of the blast's radius, and at most so many a side. */
const PIECE_SHARE = 1 / 8;
const MAX_PIECES = 32;
/** A blast that is inside a shape, or within this share of its radius, pushes square to the nearest face. */
const TOUCHING_SHARE = 1e-3;

const Exposure = d.struct({
  /** The shape's centre, from the blast. */
  centre: d.vec3f,
  slot: d.u32,
  /** From the blast to the nearest point so far; then the unit direction of the push. */
  direction: d.vec3f,
  /** The greatest length of a piece. */
  piece: d.f32,
  /** The area that is pushed, with its first moment about the centre; and the volume within the triangles. */
  moment: d.vec3f,
  area: d.f32,
  volume: d.f32,
});
type Exposure = d.Infer<typeof Exposure>;

const walkOwnParts = walkBodiesWith((slot, owner) => {
  'use gpu';
  return Core.$.bodies[slot].owner === owner && !isSensor(slot);
});

function isShaded(slot: number, direction: d.v3f, distance: number): boolean {
  'use gpu';
  const ray = d.ref(rayOf(Blasts.$.blast[0].position, direction, distance * 1.0001));
  ray.$.remainder = d.vec3f(Blasts.$.blast[0].remainder);
  ray.$.ignored = Core.$.bodies[slot].owner;
  walkOwnParts(ray);
  return ray.$.slot !== NONE && ray.$.slot !== slot;
}

const findNearest = walkSurfaceWith<Exposure>((state, a, b, c) => {
  'use gpu';
  const rotation = Core.$.bodies[state.$.slot].rotation;
  const triangle = Triangle();
  triangle.a = d.vec3f(a);
  triangle.b = d.vec3f(b);
  triangle.c = d.vec3f(c);
  triangle.normal = directionOr(std.cross(b - a, c - a), d.vec3f());
  if (squared(triangle.normal) === 0) return;
  const toNearest = rotate(rotation, vectorToTriangle(unrotate(rotation, std.neg(state.$.centre)), triangle));
  if (squared(toNearest) < squared(state.$.direction)) state.$.direction = d.vec3f(toNearest);
});

function expose(state: d.ref<Exposure>, point: d.v3f, area: number): void {
  'use gpu';
  const offset = state.$.centre + point;
  const distance = std.length(offset);
  const size = area * (1 - distance / Blasts.$.blast[0].radius);
  if (size <= 0) return;
  const isPart = hasFlag(Core.$.bodies[state.$.slot].flags, Flag.part);
  if (isPart && isShaded(state.$.slot, directionOr(offset, state.$.direction), distance)) return;
  state.$.area += size;
  state.$.moment += point * size;
}

const exposeSurface = walkSurfaceWith<Exposure>((state, first, second, third) => {
  'use gpu';
  const rotation = Core.$.bodies[state.$.slot].rotation;
  const a = rotate(rotation, first);
  const u = rotate(rotation, second - first);
  const v = rotate(rotation, third - first);
  const area = std.cross(u, v) / 2;
  state.$.volume += std.dot(area, a) / 3;
  const facing = -std.dot(area, state.$.direction);
  if (facing <= 0) return;
  const longest = std.sqrt(std.max(std.max(squared(u), squared(v)), squared(u - v)));
  const pieces = std.min(std.ceil(longest / state.$.piece), MAX_PIECES);
  for (let row = d.f32(0); row < pieces; row += 1) {
    for (let at = d.f32(0); at < 2 * (pieces - row) - 1; at += 1) {
      const inset = (1 + at - 2 * std.floor(at / 2)) / 3;
      const point = a + (u * (row + inset) + v * (std.floor(at / 2) + inset)) / pieces;
      expose(state, point, facing / (pieces * pieces));
    }
  }
});

/** One slot: adds its shape's impulse to its body's sum, by atomics. */
export const exposeToBlast = kernel((slot) => {
  'use gpu';
  const blast = Blasts.$.blast[0];
  const body = Core.$.bodies[slot];
  const kind = kindOf(body.flags);
  if (!isDynamic(slot) || !collides(body.flags) || isSensor(slot) || (body.group & blast.mask) === 0) return;
  const centre = between(Location({ position: blast.position, remainder: blast.remainder }), locationOf(slot));
  if (kind === Kind.point || std.length(centre) >= blast.radius + body.radius) return;
  const shape = solidOf(body.size, kind, body.data);
  const nearest = tangentNear(shape, unrotate(body.rotation, std.neg(centre)));
  const inward = std.neg(rotate(body.rotation, nearest.xyz));
  const state = d.ref(Exposure());
  state.$.centre = d.vec3f(centre);
  state.$.slot = slot;
  state.$.direction = d.vec3f(inward);
  if (nearest.w > TOUCHING_SHARE * body.radius && !isRounded(kind)) {
    state.$.direction = d.vec3f(FAR);
    findNearest(state, shape);
    state.$.direction = directionOr(state.$.direction, inward);
  }
  state.$.piece =
    PIECE_SHARE * std.select(blast.radius, std.min(blast.radius, 2 * body.radius), hasFlag(body.flags, Flag.part));
  exposeSurface(state, shape);
  if (state.$.area === 0) return;
  // Triangles that lie inside a curved shape have about this much less area.
  const growth = (1 + (2 * Core.$.materials[slot].volume) / std.max(state.$.volume, TINY)) / 3;
  const point = std.select(state.$.moment / state.$.area, d.vec3f(), kind === Kind.sphere);
  const impulse = state.$.direction * (blast.impulse * state.$.area * growth);
  addPush(body.owner, impulseAt(offsetBetween(body.owner, slot) + point, impulse));
});

/** One body: takes its own sum as an impulse, and wakes. */
export const applyPushes = kernel((slot) => {
  'use gpu';
  if (!claimPush(slot)) return;
  addImpulse(slot, takePush(slot));
  activate(slot, Core.$.bodies[slot].flags);
});
