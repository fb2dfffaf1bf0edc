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
});
