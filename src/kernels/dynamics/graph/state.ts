import { defineStage } from '../../core/stage.ts';
import { CONTACT_BUCKETS } from './constants.ts';

export const Graph = defineStage({
  counters: {
    /** Rounds of colouring that are needed, and 1 if a contact is in the overflow. */
    colourRounds: { reset: 0 },
    overflow: { reset: 0 },
    /** Phases of seeding that are needed. A new contact at rest starts them. */
    seedingPhases: { reset: 0 },
    /** Where each bucket of contacts starts in `order`. The end of the last is the number of contacts. */
    contactStarts: { words: CONTACT_BUCKETS },
    contacts: {},
    uncoloured: { reset: 0, contended: true },
  },
});
