/**
 * Which contacts between dynamic compounds and other dynamic bodies the search for seams has to look at. A part is a
 * surface as any loose body is, and also if the same two bodies have contacts that may be on both sides of a seam.
 */
import { d, std } from 'typegpu';
import { hasFlag, kindOf } from '../../core/bodies/flags.ts';
import { Flag } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { squared } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { FLAT_SINE, FLUSH_TOLERANCE, SAME_NORMAL_SINE_SQUARED } from '../../core/tolerances.ts';
import { isSmooth } from '../../shapes/kinds.ts';
import { Compounds } from '../compounds/state.ts';
import { sweepOf } from '../pairs/motion.ts';
import { Pairs } from '../pairs/state.ts';
import { isAwakeDynamic, isSurfaceTo, listEnds } from '../pairs/surfaces.ts';
import { after, facingOf, gapOf, lengthOf, pointIn } from './child-contacts.ts';

/** With more contacts than this, comparing each with each costs more than it can save. */
const FEW_CONTACTS = 8;

export function hasFaces(slot: number): boolean {
  'use gpu';
  return !isSmooth(kindOf(Core.$.bodies[slot].flags));
}

/**
 * Bit 0 if a compound pair's A may have a seam, and bit 1 if its B may. That takes contacts with two of its parts whose
 * normals differ, of which one is on a face and the other lies in about that plane.
 */
function seamsOf(index: number, list: number): number {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  const slack = 2 * (FLUSH_TOLERANCE + sweepOf(pair.a, pair.b));
  let sides = d.u32(0);
  for (let link = d.u32(list); after(link) !== 0; link = after(link)) {
    const first = facingOf(link, pair.a);
    const point = pointIn(link, d.u32(0), pair.a);
    for (let other = after(link); other !== 0; other = after(other)) {
      const second = facingOf(other, pair.a);
      if (squared(first.normal - second.normal) < SAME_NORMAL_SINE_SQUARED / 4) continue;
      const apart = pointIn(other, d.u32(0), pair.a) - point;
      const limit = slack + 2 * (std.abs(gapOf(link)) + std.abs(gapOf(other))) + FLAT_SINE * std.length(apart);
      for (let side = d.u32(0); side < 2; side++) {
        const isInFirst = hasFaces(first.shapes[side]) && std.abs(std.dot(apart, first.normal)) <= limit;
        const isInSecond = hasFaces(second.shapes[side]) && std.abs(std.dot(apart, second.normal)) <= limit;
        if (first.shapes[side] !== second.shapes[side] && (isInFirst || isInSecond)) sides |= d.u32(1) << side;
      }
    }
  }
  return sides;
}

/** As `seamsOf`, but it takes both to have seams where there are many contacts. */
export function possibleSeamsOf(index: number, list: number): number {
  'use gpu';
  if (after(list) === 0) return 0;
  if (lengthOf(list) > FEW_CONTACTS) return 3;
  return seamsOf(index, list);
}

function isSearched(surface: number, own: number, hasSeam: boolean): number {
  'use gpu';
  return d.u32(isSurfaceTo(surface, own) || (hasSeam && isAwakeDynamic(own)));
}

/** One compound pair: if both bodies are dynamic, appends its own contacts atomically to `surfacePairs`. */
export const listChildSurfaces = kernel((at) => {
  'use gpu';
  const index = Compounds.$.childLinks[at].listed;
  const list = std.atomicLoad(Compounds.$.childLinks[index].firstContact);
  const bodies = Pairs.$.pairs[index];
  if (!hasFlag(Core.$.bodies[bodies.a].flags & Core.$.bodies[bodies.b].flags, Flag.dynamic)) return;
  const seams = possibleSeamsOf(index, list);
  const onB = isSearched(bodies.b, bodies.a, hasFlag(seams, 2));
  const onA = isSearched(bodies.a, bodies.b, hasFlag(seams, 1));
  if (onA + onB === 0) return;
  for (let link = d.u32(list); link !== 0; link = after(link)) {
    const isInOrder = Pairs.$.pairs[link - 1].ownerA === bodies.a;
    listEnds(link - 1, std.select(onA + 2 * onB, onB + 2 * onA, isInOrder), false);
  }
});
