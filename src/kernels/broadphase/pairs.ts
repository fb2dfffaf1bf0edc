import { d, std } from 'typegpu';
import { isSensor } from '../bodies/filter.ts';
import { hasFlag } from '../bodies/traits.ts';
import { buffers } from '../buffers.ts';
import { Counter, DORMANT, FAR, NONE } from '../constants.ts';
import { counter, setCounter } from '../counters.ts';
import { releaseColour } from '../graph/colouring.ts';
import { kernel } from '../kernel.ts';
import { SENSOR } from '../narrowphase/classify.ts';
import { comesFirst } from '../narrowphase/encounter.ts';
import { Pair, PARTNERS } from './schemas.ts';
import { searchWith } from './search.ts';
import { Tag, volumesOverlap } from './volumes.ts';

export function dropPair(index: number): void {
  'use gpu';
  releaseColour(index);
  buffers.$.pairs[index].a = NONE;
  buffers.$.pairs[index].state = 0;
  buffers.$.keys[index] = NONE;
  buffers.$.freePairs[std.atomicAdd(buffers.$.counters[Counter.freePairs], 1)] = index;
}

/** One pair: frees its slot if its volumes have parted. Which slot a pair has never affects a result. */
export const dropPairs = kernel((index) => {
  'use gpu';
  const pair = buffers.$.pairs[index];
  if (buffers.$.keys[index] === DORMANT || pair.a === NONE) return;
  const a = buffers.$.proxies[pair.a].volume;
  const b = buffers.$.proxies[pair.b].volume;
  if (!hasFlag(a.tag | b.tag, Tag.moved)) return;
  if (hasFlag(a.tag | b.tag, Tag.renewed) || !volumesOverlap(a, b)) dropPair(index);
});

const countNew = searchWith((slot, other, ordinal) => {
  'use gpu';
  buffers.$.proxies[slot].partners[ordinal % PARTNERS] = other;
});

/** One body: counts its new pairs and draws that many tickets. */
export const countPairs = kernel((slot) => {
  'use gpu';
  const found = countNew(slot);
  buffers.$.proxies[slot].found = found;
  if (found > 0) buffers.$.proxies[slot].ticket = std.atomicAdd(buffers.$.counters[Counter.newPairs], found);
});

/** Runs once. The first tickets get the free slots, and the rest new ones. */
export const allotPairs = kernel(() => {
  'use gpu';
  const pairs = counter(Counter.pairs);
  const free = counter(Counter.freePairs);
  const reused = std.min(free, counter(Counter.newPairs));
  const isStirred = d.u32(counter(Counter.stirredBodies) > 0);
  setCounter(Counter.oldPairs, pairs * isStirred);
  setCounter(Counter.oldFreePairs, free);
  setCounter(Counter.freePairs, free - reused);
  setCounter(Counter.pairs, pairs + counter(Counter.newPairs) - reused);
  setCounter(Counter.stirredPairs, counter(Counter.pairs) * isStirred);
  setCounter(Counter.newPairs, 0);
});

export function slotOfTicket(ticket: number): number {
  'use gpu';
  const free = counter(Counter.oldFreePairs);
  if (ticket < free) return buffers.$.freePairs[free - 1 - ticket];
  return counter(Counter.oldPairs) + ticket - free;
}

export function newPair(a: number, b: number): d.Infer<typeof Pair> {
  'use gpu';
  return Pair({
    a,
    b,
    colour: NONE,
    state: std.select(
      d.u32(0),
      d.u32(SENSOR),
      isSensor(buffers.$.bodies[a].owner) || isSensor(buffers.$.bodies[b].owner),
    ),
    offset: d.vec3f(),
    gap: -FAR,
    turn: d.vec4f(0, 0, 0, 1),
    ownerA: buffers.$.bodies[a].owner,
    ownerB: buffers.$.bodies[b].owner,
    triangle: NONE,
    link: NONE,
  });
}

function addPair(slot: number, other: number, ordinal: number): void {
  'use gpu';
  const low = std.min(slot, other);
  const high = std.max(slot, other);
  const lowBody = buffers.$.bodies[low];
  const highBody = buffers.$.bodies[high];
  const inOrder = comesFirst(lowBody.flags, lowBody.radius, highBody.flags, highBody.radius);
  const index = slotOfTicket(buffers.$.proxies[slot].ticket + ordinal);
  buffers.$.pairs[index] = newPair(std.select(high, low, inOrder), std.select(low, high, inOrder));
}

const addNew = searchWith(addPair);

/** One body: writes its new pairs to the slots of its own tickets. */
export const addPairs = kernel((slot) => {
  'use gpu';
  const proxy = buffers.$.proxies[slot];
  if (proxy.found === 0) return;
  if (proxy.found > PARTNERS) addNew(slot);
  else for (let ordinal = d.u32(0); ordinal < proxy.found; ordinal++) addPair(slot, proxy.partners[ordinal], ordinal);
  proxy.found = 0;
});
