/**
 * One-way surfaces: drops the narrow phase's contacts with what has not come from the solid side. A contact stays if
 * its normal faces that side, and it either touched already or is a landing, which begins with no deep overlap.
 *
 * That alone would let a body that is half way through catch on something: a compound by a part that has cleared the
 * surface, or a ball by the triangles at its waist. So a contact that is too deep, or touches from behind, marks its
 * body as passing through that surface at that height. That forbids landings there and above, unless the surface is
 * holding the body up. Marks are rebuilt in every pass, so it does not matter which pairs are new.
 */
import { d, std } from 'typegpu';
import { INACTIVE, NEW_AT_REST, POINT_COUNT, REUSABLE } from '../../collide/pairs/constants.ts';
import { Pairs } from '../../collide/pairs/state.ts';
import { offsetBetween } from '../../core/bodies/locations.ts';
import { isOneWay, isSolidAt, landingDepthFor, oneWayOf } from '../../core/bodies/one-way.ts';
import { FAR, NONE, SLOT_BITS } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { rotate } from '../../core/math/quaternion.ts';
import { TINY, total } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { ONE_WAY_COSINE, ONE_WAY_LEVEL_SHARE, PARTED_GAP, SLOP } from '../../core/tolerances.ts';
import { OneWayPhase } from './constants.ts';
import { Contacts } from './state.ts';

/** A mark is a surface's slot over a level: `HELD`, or how low on the body the surface cuts it, up to `LOWEST`. */
const LEVEL_BITS = 32 - SLOT_BITS;
const HELD = (1 << LEVEL_BITS) - 1;
const LOWEST = HELD - 1;

const Verdict = { landing: 0, held: 1, missing: 2, passing: 3 } as const;

/** A contact as one of its sides sees it. `body` and `surface` are owners. */
const Crossing = d.struct({ body: d.u32, surface: d.u32, level: d.u32, verdict: d.u32 });
type Crossing = d.Infer<typeof Crossing>;

/** The velocity of a slot's point, which is given from the centre of the slot `from`. */
function velocityAt(slot: number, from: number, point: d.v3f): d.v3f {
  'use gpu';
  const arm = offsetBetween(slot, from) + point;
  return Core.$.motions[slot].velocity + std.cross(Core.$.motions[slot].spin, arm);
}

function crossingOf(index: number, isSurfaceB: boolean): Crossing {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  const manifold = Pairs.$.manifolds[index];
  const surface = std.select(pair.a, pair.b, isSurfaceB);
  const other = std.select(pair.b, pair.a, isSurfaceB);
  const part = Core.$.bodies[other];
  const body = Core.$.bodies[part.owner];
  const direction = rotate(Core.$.bodies[surface].rotation, oneWayOf(surface));
  const rotation = Core.$.bodies[pair.b].rotation;
  const normal = rotate(rotation, manifold.normal) * std.select(d.f32(1), d.f32(-1), isSurfaceB);
  const timeStep = Core.$.params.timeStep;
  let gap = d.f32(FAR);
  let gapBefore = d.f32(FAR);
  let opening = d.f32(FAR);
  let height = d.f32(FAR);
  for (let k = d.u32(0); k < (pair.state & POINT_COUNT); k++) {
    const point = manifold.points[k];
    const onSurface = rotate(rotation, point.xyz + manifold.normal * std.select(0, point.w, isSurfaceB));
    const opens =
      std.dot(velocityAt(other, pair.a, onSurface) - velocityAt(surface, pair.a, onSurface), normal) * timeStep;
    gap = std.min(gap, point.w);
    gapBefore = std.min(gapBefore, point.w - opens);
    opening = std.min(opening, opens);
    height = std.min(height, std.dot(direction, offsetBetween(part.owner, pair.a) + onSurface));
  }
  // A spinning body can sink in before it has a contact, so what counts is also where it was a pass ago.
  const landingDepth = landingDepthFor(part.radius);
  const isDeep = gap < -landingDepth && gapBefore < -SLOP;
  const isEmerging = gap < PARTED_GAP && opening > std.max(body.slack, TINY);
  const isNew = pair.colour === NONE;
  // A wall of the same mesh may cut a body at any height, and says nothing of the floor.
  const cosine = std.dot(direction, normal);
  const isThrough =
    std.abs(cosine) > ONE_WAY_COSINE && std.select(isDeep, std.min(gap, gapBefore) < landingDepth, cosine < 0);
  let verdict = d.u32(Verdict.landing);
  if (!isSolidAt(direction, normal) || (isNew && (isDeep || isEmerging)))
    verdict = std.select(d.u32(Verdict.missing), d.u32(Verdict.passing), isThrough);
  else if (!isNew && (total(manifold.impulses) > 0 || gap < 0)) verdict = Verdict.held;
  const level = d.u32(1 + (LOWEST - 1) * std.saturate(0.5 - height / std.max(2 * body.radius, TINY)));
  return Crossing({ body: part.owner, surface: Core.$.bodies[surface].owner, level, verdict });
}

/** By atomic maximum, word 0 keeps the mark of the surface with the highest slot, and word 1 that with the lowest. */
function keyOf(surface: number, word: number): number {
  'use gpu';
  return std.select(~surface, surface, word === 0) << LEVEL_BITS;
}

function mark(crossing: Crossing): void {
  'use gpu';
  if (crossing.verdict !== Verdict.held && crossing.verdict !== Verdict.passing) return;
  const level = std.select(crossing.level, d.u32(HELD), crossing.verdict === Verdict.held);
  for (let word = d.u32(0); word < 2; word++)
    std.atomicMax(Contacts.$.oneWayMarks[crossing.body].words[word], keyOf(crossing.surface, word) | level);
}

function isDropped(crossing: Crossing): boolean {
  'use gpu';
  for (let word = d.u32(0); word < 2; word++) {
    // This is a level only if the mark is for this surface.
    const level = std.atomicLoad(Contacts.$.oneWayMarks[crossing.body].words[word]) ^ keyOf(crossing.surface, word);
    const isNoHigher = d.f32(level) + (LOWEST * ONE_WAY_LEVEL_SHARE) / 2 >= d.f32(crossing.level);
    if (level > 0 && level < HELD && isNoHigher) return true;
  }
  return crossing.verdict >= Verdict.missing;
}

/**
 * One pair, in one phase, for each of its sides that is one-way. It clears and sets marks by atomics, and drops only
 * its own points. A dropped manifold is not reusable, so the next pass judges it again.
 */
export const filterOneWay = kernel((index, phase) => {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  if (Pairs.$.keys[index] === INACTIVE) return;
  for (let side = 0; side < 2; side++) {
    if ((pair.state & POINT_COUNT) === 0 || !isOneWay(std.select(pair.a, pair.b, side === 1))) continue;
    if (phase === OneWayPhase.clear) {
      const body = std.select(pair.ownerB, pair.ownerA, side === 1);
      for (let word = d.u32(0); word < 2; word++) std.atomicStore(Contacts.$.oneWayMarks[body].words[word], 0);
      continue;
    }
    const crossing = crossingOf(index, side === 1);
    if (phase === OneWayPhase.mark) mark(crossing);
    else if (isDropped(crossing)) pair.state &= ~d.u32(POINT_COUNT | REUSABLE | NEW_AT_REST);
  }
});
