import { defineStage } from '../../core/stage.ts';
import { Accumulator, Contact, OneWayMarks, Patch } from './schemas.ts';

export const Contacts = defineStage({
  buffers: {
    contacts: { element: Contact, interleaved: true },
    patches: { element: Patch, pool: 'contacts', interleaved: true },
    velocitySums: { element: Accumulator, pool: 'bodies', zeroed: true },
    displacementSums: { element: Accumulator, pool: 'bodies', zeroed: true },
    transientSums: { element: Accumulator, pool: 'bodies', zeroed: true },
    oneWayMarks: { element: OneWayMarks, pool: 'bodies' },
  },
  counters: {
    /** 1 if a contact of this pass is deep although its warm start is large. See `giveWayOf`. */
    anyJam: { reset: 0 },
  },
});
