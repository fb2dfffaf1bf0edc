import { d } from 'typegpu';
import { defineStage } from '../../core/stage.ts';
import { ROUTINE_BUCKETS } from './constants.ts';
import { Manifold, Pair } from './schemas.ts';

export const Pairs = defineStage({
  buffers: {
    pairs: { element: Pair, saved: true },
    manifolds: { element: Manifold, pool: 'pairs', saved: true },
    freePairs: { element: d.u32, pool: 'pairs', saved: true },
    /** A child pair's compound pair, plus 1. Any other slot has 0. */
    parents: { element: d.u32, pool: 'pairs', zeroed: true, saved: true },
    /** A list of pairs: first those that need a colour, and later those with a sensor. */
    uncoloured: { element: d.u32, pool: 'pairs' },
    /** Each pair's routine, and later its contact's bucket; and the pairs, grouped by that key. */
    keys: { element: d.u32, pool: 'pairs', zeroed: true, saved: true },
    order: { element: d.u32, pool: 'pairs' },
  },
  counters: {
    /** Slots of `pairs` in use or on the free list. */
    pairs: {},
    /** `pairs` and `freePairs` as they were before this step's new pairs were given slots. */
    oldPairs: {},
    oldFreePairs: {},
    /** Where each routine's pairs start in `order`, then where the last ends. */
    routineStarts: { words: ROUTINE_BUCKETS + 1 },
    freePairs: { contended: true },
    newPairs: { contended: true },
  },
});
