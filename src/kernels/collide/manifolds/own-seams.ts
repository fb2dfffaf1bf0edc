/**
 * The seams of a dynamic compound, as a sledge has, against a body that is not dynamic, such as a rail. That body may bear
 * thousands of others, so it has no list of faces, and only the contacts of the same two bodies are compared.
 */
import { d, std } from 'typegpu';
import { isDynamic } from '../../core/bodies/filter.ts';
import { hasFlag, kindOf } from '../../core/bodies/flags.ts';
import { FAR } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { Core } from '../../core/state.ts';
import { Kind } from '../../shapes/registry.ts';
import { Compounds } from '../compounds/state.ts';
import { POINT_COUNT } from '../pairs/constants.ts';
import { Pairs } from '../pairs/state.ts';
import { isTumbling, Seams, travelOf } from '../pairs/surfaces.ts';
import { after } from './child-contacts.ts';
import { hasFaces, possibleSeamsOf } from './child-seams.ts';
import { isHiddenBy, recordFace, slackFor } from './seams.ts';
import { touchOf, viewOf } from './views.ts';

/** The end of a contact that is not the compound's. */
function endOpposite(link: number, compound: number): number {
  'use gpu';
  return d.u32(Pairs.$.pairs[link - 1].ownerA === compound);
}

function hasPoints(link: number): boolean {
  'use gpu';
  return (Pairs.$.pairs[link - 1].state & POINT_COUNT) > 0;
}

function isHidden(link: number, list: number, compound: number): boolean {
  'use gpu';
  const view = viewOf(link - 1, endOpposite(link, compound));
  if (!hasPoints(link) || !hasFaces(view.surface)) return false;
  const slack = slackFor(view, Core.$.bodies[compound].radius);
  const touch = touchOf(view);
  const travel = travelOf(view.pair) * (1 - 2 * d.f32(view.end));
  for (let other = d.u32(list); other !== 0; other = after(other))
    if (isHiddenBy(2 * (other - 1) + endOpposite(other, compound), view, touch, slack, travel)) return true;
  return false;
}

/** One compound pair, which writes only its own contacts. Every face is recorded before any is dropped, so their order does not matter. */
export const dropOwnGhosts = kernel((at) => {
  'use gpu';
  const index = Compounds.$.childLinks[at].listed;
  const list = std.atomicLoad(Compounds.$.childLinks[index].firstContact);
  const bodies = Pairs.$.pairs[index];
  const isB = isDynamic(bodies.b);
  const compound = std.select(bodies.a, bodies.b, isB);
  const other = kindOf(Core.$.bodies[std.select(bodies.b, bodies.a, isB)].flags);
  if (isDynamic(bodies.a) === isB || kindOf(Core.$.bodies[compound].flags) !== Kind.compound) return;
  if (other === Kind.plane || !hasFlag(possibleSeamsOf(index, list), 1 + d.u32(isB))) return;
  for (let link = d.u32(list); link !== 0; link = after(link)) {
    const end = endOpposite(link, compound);
    if (hasPoints(link)) recordFace(viewOf(link - 1, end), isTumbling(link - 1));
    else Seams.$.touchedFaces[link - 1][end].level = FAR;
  }
  for (let link = d.u32(list); link !== 0; link = after(link))
    if (isHidden(link, list, compound)) Pairs.$.pairs[link - 1].state &= ~d.u32(POINT_COUNT);
});
