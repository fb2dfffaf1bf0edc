import { d } from 'typegpu';
import { defineStage } from '../../core/stage.ts';
import { Rebound } from './schemas.ts';

export const Impacts = defineStage({
  buffers: {
    rebounds: { element: Rebound, pool: 'bodies', zeroed: true },
    /** The latest time at which a body that was heading for a bounce as the pass began may reach it, as a float's bits. */
    bounceTimes: { element: d.atomic(d.u32), pool: 'bodies', zeroed: true },
  },
  counters: { impactPhases: { reset: 0 } },
});
