/** Kernels for the parts of restoring a snapshot that are not plain buffer writes. */
import { Pairs } from '../../collide/pairs/state.ts';
import { BACKEND_COUNTERS } from '../../core/constants.ts';
import { setCounter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { SubstepState } from '../../core/schemas.ts';
import { Core } from '../../core/state.ts';
import { Touch } from '../events/schemas.ts';
import { Events } from '../events/state.ts';

/** One pair slot: resets its key and its parent to those of an unused slot. */
export const clearPairKeys = kernel((index) => {
  'use gpu';
  Pairs.$.keys[index] = 0;
  Pairs.$.parents[index] = 0;
});

/** One pair slot: clears its event state. */
export const clearTouches = kernel((index) => {
  'use gpu';
  Events.$.touches[index] = Touch();
});

/** One body: clears its substep state, which the solver reads even of inactive bodies, and a snapshot does not hold. */
export const clearSubstepStates = kernel((slot) => {
  'use gpu';
  Core.$.substepStates[slot] = SubstepState();
});

/** One counter, from `readSlots`. The first few are the back end's own. */
export const loadCounters = kernel((which) => {
  'use gpu';
  if (which >= BACKEND_COUNTERS) setCounter(which, Core.$.readSlots[which]);
});

/** One body: adds the flags that `readSlots` has for it. */
export const setBodyFlags = kernel((slot) => {
  'use gpu';
  Core.$.bodies[slot].flags |= Core.$.readSlots[slot];
});
