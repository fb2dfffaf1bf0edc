import { d } from 'typegpu';
import { Body } from '../core/schemas.ts';
import { defineStage } from '../core/stage.ts';
import { Candidate, Collision } from './schemas.ts';

export const Queries = defineStage({
  buffers: {
    rays: { element: d.u32 },
    hits: { element: d.u32 },
    probes: { element: Body },
    probeVelocities: { element: d.vec3f, pool: 'probes' },
    candidates: { element: Candidate },
    collisions: { element: Collision, pool: 'candidates' },
  },
  counters: {
    candidates: {},
    /** 1 if a shape query has more than `RESERVED_CANDIDATES`. */
    manyCandidates: {},
    /** The inverted bits of the least distance by which a cast is known to touch a candidate. */
    firstHitDistance: {},
    /** One more than the highest slot that an overlap query has found. */
    overlappedSlot: {},
  },
  records: { Collision },
});
