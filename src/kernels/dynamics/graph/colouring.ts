import { tgpu, d, std } from 'typegpu';
import { power } from '../../../math/portable.ts';
import { Seams } from '../../collide/pairs/surfaces.ts';
import { COLOURS, DROPPED, INACTIVE, NEW_AT_REST, PASSING, POINT_COUNT } from '../../collide/pairs/constants.ts';
import { releaseColour } from '../../collide/pairs/slots.ts';
import { Pairs } from '../../collide/pairs/state.ts';
import { keepPairBlockActive } from '../../core/bodies/active-blocks.ts';
import { isDynamic } from '../../core/bodies/filter.ts';
import { hasFlag } from '../../core/bodies/flags.ts';
import { NONE } from '../../core/constants.ts';
import { maxCounter } from '../../core/counters.ts';
import { kernel, wideKernel } from '../../core/kernel.ts';
import { Core } from '../../core/state.ts';
import { SLOP } from '../../core/tolerances.ts';
import { Bidding, bidOf, hashOfPair, hasWon, placeBid } from './bids.ts';
import { BUCKETS_PER_COLOUR, BUCKETS_PER_REGION, REGIONS } from './constants.ts';
import { addSplitWeight } from './split.ts';
import { Graph } from './state.ts';

/*
 * Incremental graph colouring, by random priorities (Jones and Plassmann, "A Parallel Graph Coloring Heuristic", 1993).
 * Contacts of one colour share no dynamic body, so Gauss-Seidel solves them in parallel. As in Box2D v3's constraint
 * graph, colours persist between steps, and what does not fit goes to an overflow set (`split.ts`). A new contact takes
 *
 *   colour = lowest bit of ~(colours of A | colours of B).
 */

const ALL_COLOURS = power(2, COLOURS) - 1;

/** Regions smaller than this would mix the kinds of contact in too many groups of lanes. */
const MIN_REGION = 1024;

function pointsOf(state: number): number {
  'use gpu';
  return std.select(state & POINT_COUNT, 0, hasFlag(state, PASSING | DROPPED));
}

/** One body: clears its own node's per-step sums. Its colours persist. */
export const resetNodes = kernel((slot) => {
  'use gpu';
  const node = Core.$.nodes[slot];
  std.atomicStore(Seams.$.firstFaces[slot], 0);
  for (const word of tgpu.unroll(std.range(2))) std.atomicStore(node.splitWeights[word], 0);
  for (const word of tgpu.unroll(std.range(4))) std.atomicStore(node.bids[word], 0);
  for (const word of tgpu.unroll(std.range(4))) std.atomicStore(node.seeds[word], 0);
});

/**
 * One pair: releases its colour if it no longer touches. If it needs one, it is appended atomically to `uncoloured`.
 */
export const admitContacts = wideKernel((index) => {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  if (Pairs.$.keys[index] === INACTIVE) return;
  const touches = pointsOf(pair.state) > 0;
  if (touches && pair.colour >= COLOURS) {
    pair.colour = NONE;
    Pairs.$.uncoloured[std.atomicAdd(Core.$.counters[Graph.counters.uncoloured], 1)] = index;
    maxCounter(Graph.counters.colourRounds, 1);
    if ((pair.state & NEW_AT_REST) !== 0) maxCounter(Graph.counters.seedingPhases, 1);
  } else if (!touches && pair.colour !== NONE) {
    releaseColour(index);
  }
});

function freeColours(a: number, b: number): number {
  'use gpu';
  return ~(std.atomicLoad(Core.$.nodes[a].colours) | std.atomicLoad(Core.$.nodes[b].colours)) & ALL_COLOURS;
}

function hasWonBody(slot: number, bid: number, round: number): boolean {
  'use gpu';
  return !isDynamic(slot) || hasWon(slot, Bidding.colours, round, bid);
}

/**
 * One contact that needs a colour, in one round. If it won the last round's bidding, no other contact is using its
 * bodies' colours, and it takes the lowest that is free; otherwise it bids again. Rounds bid in alternate words.
 */
export const colourContacts = kernel((at, round) => {
  'use gpu';
  const pair = Pairs.$.pairs[Pairs.$.uncoloured[at]];
  if (pair.colour !== NONE) return;
  const a = pair.ownerA;
  const b = pair.ownerB;
  const pairHash = hashOfPair(Pairs.$.uncoloured[at]);
  if (round === 0) {
    if (freeColours(a, b) === 0) pair.colour = COLOURS;
  } else if (
    hasWonBody(a, bidOf(pairHash, round, round), round) &&
    hasWonBody(b, bidOf(pairHash, round, round), round)
  ) {
    const colour = std.min(std.countTrailingZeros(freeColours(a, b)), COLOURS);
    const bit = (d.u32(1) << colour) & ALL_COLOURS;
    if (isDynamic(a)) std.atomicOr(Core.$.nodes[a].colours, bit);
    if (isDynamic(b)) std.atomicOr(Core.$.nodes[b].colours, bit);
    pair.colour = colour;
  }
  if (pair.colour !== NONE) return;
  const next = round + 1;
  if (isDynamic(a)) placeBid(a, Bidding.colours, next, bidOf(pairHash, next, next));
  if (isDynamic(b)) placeBid(b, Bidding.colours, next, bidOf(pairHash, next, next));
  maxCounter(Graph.counters.colourRounds, next + 1);
});

/** One pair: writes its own sort key, the bucket that it is solved in. One with no colour joins the overflow. */
export const keyContacts = wideKernel((index) => {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  if (Pairs.$.keys[index] === INACTIVE) return;
  if (pair.a !== NONE) keepPairBlockActive(index);
  const points = pointsOf(pair.state);
  let key = d.u32(NONE);
  if (points > 0) {
    const colour = std.min(pair.colour, COLOURS);
    if (colour === COLOURS) {
      maxCounter(Graph.counters.overflow, 1);
      addSplitWeight(pair.ownerA, pair.ownerB);
      addSplitWeight(pair.ownerB, pair.ownerA);
    }
    const region = d.u32(
      d.f32(std.max(pair.ownerA, pair.ownerB)) *
        (REGIONS / d.f32(std.max(Core.$.params.bodyCount, MIN_REGION * REGIONS))),
    );
    // Neighbouring buckets differ in one way only, as a group of lanes may span two.
    const isApart = pair.gap > 2 * SLOP;
    const bucket = std.select(d.u32(!isApart), 2 + d.u32(isApart), points > 1);
    key = colour * BUCKETS_PER_COLOUR + BUCKETS_PER_REGION * std.min(region, REGIONS - 1) + bucket;
  }
  Pairs.$.keys[index] = key;
});

/* Whether a body has no coloured contact. Mutual gravity integrates such a body differently: see `integrate.ts`. */

export function isFree(slot: number): boolean {
  'use gpu';
  return std.atomicLoad(Core.$.nodes[slot].colours) === 0;
}
