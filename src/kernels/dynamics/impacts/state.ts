import { defineStage } from '../../core/stage.ts';
import { Rebound } from './schemas.ts';

export const Impacts = defineStage({
  buffers: { rebounds: { element: Rebound, pool: 'bodies', zeroed: true } },
  counters: { impactPhases: { reset: 1 } },
});
