/** Which pairs the search for seams, in `manifolds/seams.ts`, has to look at. */
import { d, std } from 'typegpu';
import { isDynamic } from '../../core/bodies/filter.ts';
import { kindOf } from '../../core/bodies/flags.ts';
import { Flag } from '../../core/constants.ts';
import { addToCounter } from '../../core/counters.ts';
import { squared } from '../../core/math/vector.ts';
import { defineStage } from '../../core/stage.ts';
import { Core } from '../../core/state.ts';
import { SURFACE_SPEED, SURFACE_SPEED_RATIO, TUMBLING_ANGLE } from '../../core/tolerances.ts';
import { Kind } from '../../shapes/registry.ts';
import { tumbleOf } from './motion.ts';
import { Pairs } from './state.ts';

/** The face of a surface that a contact is on. */
export const TouchedFace = d.struct({
  /** Its plane in the world, from the touching body's centre. `level` is `FAR` if the contact is on no face. */
  up: d.vec3f,
  level: d.f32,
  /** The contact's least gap, and the squared difference between its normal and `up`. */
  gap: d.f32,
  lean: d.f32,
  next: d.u32,
});
export type TouchedFace = d.Infer<typeof TouchedFace>;

const SurfacePair = d.struct({
  travel: d.vec3f,
  /** Eight times the pair's slot, plus 1 if B is a surface to A, 2 if A is one to B, and 4 if either tumbles fast. */
  word: d.u32,
});

/** The weight of a pair with new contacts, where one with old contacts has 1. No body's sum reaches `FIRST_LINK`. */
const FRESH = 64;
export const FIRST_LINK = 0x40000000;

export const Seams = defineStage({
  buffers: {
    surfacePairs: { element: SurfacePair, pool: 'pairs' },
    /**
     * For each body, the summed weights of its listed pairs; then the list of the faces that it touches, which ends
     * with that sum. A link is `FIRST_LINK` plus twice a pair's slot, plus 1 if the body is its B.
     */
    firstFaces: { element: d.atomic(d.u32), pool: 'bodies', zeroed: true },
    touchedFaces: { element: d.arrayOf(TouchedFace, 2), pool: 'pairs' },
  },
  counters: { surfacePairs: { reset: 0, contended: true } },
});

export function isAwakeDynamic(slot: number): boolean {
  'use gpu';
  return (Core.$.bodies[slot].flags & (Flag.dynamic | Flag.awake)) === (Flag.dynamic | Flag.awake);
}

function isBodyTumbling(slot: number): boolean {
  'use gpu';
  const body = Core.$.bodies[slot];
  const turn = Core.$.motions[slot].spin * Core.$.params.timeStep;
  if (squared(turn) <= TUMBLING_ANGLE * TUMBLING_ANGLE) return false;
  return squared(tumbleOf(body.flags, turn, body.rotation)) > TUMBLING_ANGLE * TUMBLING_ANGLE;
}

export function isTumbling(index: number): boolean {
  'use gpu';
  return isBodyTumbling(Pairs.$.pairs[index].a) || isBodyTumbling(Pairs.$.pairs[index].b);
}

/** How far A will move against B in this step, in the world. */
export function travelOf(index: number): d.v3f {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  return (Core.$.motions[pair.a].velocity - Core.$.motions[pair.b].velocity) * Core.$.params.timeStep;
}

/** Whether a shape may be part of a floor to a body. Loose bodies count if it is much the faster, which spares piles. */
export function isSurfaceTo(slot: number, own: number): boolean {
  'use gpu';
  const least = SURFACE_SPEED_RATIO * std.length(Core.$.motions[slot].velocity) + SURFACE_SPEED;
  const isFaster = squared(Core.$.motions[own].velocity) > std.select(d.f32(-1), least * least, isDynamic(slot));
  return isAwakeDynamic(own) && isFaster;
}

/**
 * `ends` is as in `SurfacePair`. A manifold that is reused has been searched already, unless its surface is loose, and
 * may not have counted as one then.
 */
export function listEnds(index: number, ends: number, isReused: boolean): void {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  Seams.$.surfacePairs[addToCounter(Seams.counters.surfacePairs, 1)] = SurfacePair({
    travel: travelOf(index),
    word: 8 * index + 4 * d.u32(isTumbling(index)) + ends,
  });
  const several = d.u32(kindOf(Core.$.bodies[pair.b].flags) === Kind.mesh);
  if ((ends & 1) !== 0) {
    const weight = std.select(d.u32(FRESH), d.u32(1), isReused && !isDynamic(pair.b));
    std.atomicAdd(Seams.$.firstFaces[pair.ownerA], weight + several);
  }
  if ((ends & 2) !== 0) {
    const weight = std.select(d.u32(FRESH), d.u32(1), isReused && !isDynamic(pair.a));
    std.atomicAdd(Seams.$.firstFaces[pair.ownerB], weight + several);
  }
}

/** Whether a pair is of two dynamic shapes, of which one is a part. `listChildSurfaces` lists those. */
function isListedLater(a: number, b: number): boolean {
  'use gpu';
  const first = Core.$.bodies[a].flags;
  const second = Core.$.bodies[b].flags;
  return ((first & second & Flag.dynamic) | ((first | second) & Flag.part)) === (Flag.dynamic | Flag.part);
}

/** Lists a pair that may have contacts, if either shape is a surface to the other. */
export function listSurfacePair(index: number, isApart: boolean, isReused: boolean): void {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  if (isApart || isListedLater(pair.a, pair.b)) return;
  const ends = d.u32(isSurfaceTo(pair.b, pair.a)) | (d.u32(isSurfaceTo(pair.a, pair.b)) << 1);
  if (ends !== 0) listEnds(index, ends, isReused);
}

/** Whether a body may have two contacts with surfaces, of which one has not been searched. */
export function needsSearch(owner: number): boolean {
  'use gpu';
  return std.atomicLoad(Seams.$.firstFaces[owner]) > FRESH;
}
