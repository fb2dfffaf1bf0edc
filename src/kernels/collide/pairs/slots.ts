import { d, std } from 'typegpu';
import { activatePairBlock } from '../../core/bodies/active-blocks.ts';
import { isSensor } from '../../core/bodies/filter.ts';
import { FAR, NONE } from '../../core/constants.ts';
import { counter, setCounter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { Core } from '../../core/state.ts';
import { isCompound } from '../../shapes/kinds.ts';
import { COLOURS, COMPOUND, SENSOR } from './constants.ts';
import { comesFirst } from './routines.ts';
import { Pair } from './schemas.ts';
import { Pairs } from './state.ts';

/** Only dynamic bodies are ever given colours, so clearing the bit at any other changes nothing. */
export function releaseColour(index: number): void {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  if (pair.colour < COLOURS) {
    std.atomicAnd(Core.$.nodes[pair.ownerA].colours, ~(d.u32(1) << pair.colour));
    std.atomicAnd(Core.$.nodes[pair.ownerB].colours, ~(d.u32(1) << pair.colour));
  }
  pair.colour = NONE;
}

export function dropPair(index: number): void {
  'use gpu';
  releaseColour(index);
  Pairs.$.pairs[index].a = NONE;
  Pairs.$.pairs[index].state = 0;
  Pairs.$.keys[index] = NONE;
  activatePairBlock(index);
  Pairs.$.parents[index] = 0;
  Pairs.$.freePairs[std.atomicAdd(Core.$.counters[Pairs.counters.freePairs], 1)] = index;
}

/** Runs once. The lowest new-pair indices get the free slots, and the rest get slots at the end. */
export const allocatePairs = kernel(() => {
  'use gpu';
  const pairs = counter(Pairs.counters.pairs);
  const free = counter(Pairs.counters.freePairs);
  const reused = std.min(free, counter(Pairs.counters.newPairs));
  const isActive = d.u32(counter(Core.counters.activeBodies) > 0);
  setCounter(Pairs.counters.oldPairs, pairs * isActive);
  setCounter(Pairs.counters.oldFreePairs, free);
  setCounter(Pairs.counters.freePairs, free - reused);
  setCounter(Pairs.counters.pairs, pairs + counter(Pairs.counters.newPairs) - reused);
  setCounter(Core.counters.activePairs, counter(Pairs.counters.pairs) * isActive);
  setCounter(Pairs.counters.newPairs, 0);
});

export function slotOfNewPair(newPairIndex: number): number {
  'use gpu';
  const free = counter(Pairs.counters.oldFreePairs);
  if (newPairIndex < free) return Pairs.$.freePairs[free - 1 - newPairIndex];
  return counter(Pairs.counters.oldPairs) + newPairIndex - free;
}

/** Writes a pair to the slot of its new-pair index, and returns that slot. */
export function placePair(newPairIndex: number, pair: Pair): number {
  'use gpu';
  const index = slotOfNewPair(newPairIndex);
  Pairs.$.pairs[index] = Pair(pair);
  activatePairBlock(index);
  return index;
}

export function newPair(a: number, b: number): Pair {
  'use gpu';
  return Pair({
    a,
    b,
    colour: NONE,
    state: std.select(d.u32(0), d.u32(SENSOR), isSensor(a) || isSensor(b)),
    offset: d.vec3f(),
    gap: -FAR,
    turn: d.vec4f(0, 0, 0, 1),
    ownerA: Core.$.bodies[a].owner,
    ownerB: Core.$.bodies[b].owner,
    triangle: NONE,
    next: NONE,
  });
}

/** A new pair of two slots that are given in either order. */
export function orderedPair(first: number, second: number): Pair {
  'use gpu';
  const low = std.min(first, second);
  const high = std.max(first, second);
  const lowBody = Core.$.bodies[low];
  const highBody = Core.$.bodies[high];
  const inOrder = comesFirst(lowBody.flags, lowBody.radius, highBody.flags, highBody.radius);
  const pair = newPair(std.select(high, low, inOrder), std.select(low, high, inOrder));
  if (isCompound(lowBody.flags) || isCompound(highBody.flags)) pair.state = COMPOUND;
  return pair;
}
