import { defineStage } from '../../core/stage.ts';
import { SleepState } from './schemas.ts';

export const Islands = defineStage({
  buffers: { sleepStates: { element: SleepState, pool: 'bodies', zeroed: true, saved: true } },
  counters: {
    /** 1 if an island is to wake; 1 in a step with a sleep check; 1 if that found a body that may sleep. */
    waking: { reset: 0 },
    sleepCheck: {},
    maySleep: { reset: 0 },
    /** 1 once any body has fallen asleep. */
    anySlept: {},
  },
});
