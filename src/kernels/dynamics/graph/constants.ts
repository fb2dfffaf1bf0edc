/** Numbers that the host shares with these kernels. */
import { COLOURS } from '../../collide/pairs/constants.ts';

export const COLOUR_ROUNDS = 15;

/** Within a colour, contacts are grouped by a range of bodies, and then by whether they touch and have several points. */
export const REGIONS = 12;
export const BUCKETS_PER_REGION = 4;
export const BUCKETS_PER_COLOUR = BUCKETS_PER_REGION * REGIONS;
export const CONTACT_BUCKETS = (COLOURS + 1) * BUCKETS_PER_COLOUR;
