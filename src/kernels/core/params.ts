import { d } from 'typegpu';

/** A query's options, besides its rays or shapes. */
export const Query = d.struct({
  direction: d.vec3f,
  maxDistance: d.f32,
  /** A body's id, or 0. */
  ignored: d.u32,
  /** A body is hit only if it has one of these groups, and one of these type flags. */
  mask: d.u32,
  types: d.u32,
  /** Whether any hit will do. */
  any: d.u32,
  /** Whether a cast may skip hits beyond its first. */
  firstOnly: d.u32,
  /** Whether `readSlots` has an id to ignore for each ray. */
  ignoresEach: d.u32,
  /** Whether sensors can be hit. */
  sensors: d.u32,
  /** Whether `rays` ends with a remainder for each origin. */
  hasRemainders: d.u32,
});

/** The world's settings, as kernels need them. */
export const Params = d.struct({
  gravity: d.vec3f,
  /** Seconds in one pass. A long step is split into two passes, and kernels treat each as a step. */
  timeStep: d.f32,
  boundsMin: d.vec3f,
  /** The time step over `SUBSTEPS`. See `substeps.ts`. */
  substep: d.f32,
  boundsMax: d.vec3f,
  bodyCount: d.u32,
  /** A power of two. */
  cellCount: d.u32,
  /** Kilograms in the unit of mass. */
  massUnit: d.f32,
  /**
   * Of mutual gravity: the softening length, and √(default tolerance / tolerance), which scales the opening criterion.
   */
  softening: d.f32,
  openingScale: d.f32,
  /** Whether the world has bounds. */
  bounded: d.u32,
  /** Whether mutual gravity acts. */
  attracts: d.u32,
  /** Steps between sleep checks. */
  sleepCheckPeriod: d.u32,
  /** Changes whenever the joints that keep bodies from colliding do. */
  planVersion: d.u32,
  /** The slots of joints, and the number of buckets in their hash table, less 1. */
  jointCount: d.u32,
  jointBucketMask: d.u32,
  characterCount: d.u32,
  vehicleCount: d.u32,
  wheelCount: d.u32,
  particleCount: d.u32,
  emitterCount: d.u32,
  /** Invocations for each emitter. */
  emitterLanes: d.u32,
  wholeStep: d.f32,
  /** Whether a user's kernel reads contacts. */
  readsContacts: d.u32,
  /** The most invocations of the direct solver. Each takes its clusters in turn in one workspace, which bounds the memory. */
  clusterLanes: d.u32,
  query: Query,
});
