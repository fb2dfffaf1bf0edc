/** Numbers that kernels and the host agree on. This file imports nothing, so the host can use it without TypeGPU. */

export const NONE = 0xffffffff;

/** Stands for infinity, which WGSL lacks. Its square still fits an f32. */
export const FAR = 1e15;

/** The most that a coordinate or a speed may be. Kernels can still square and sum such numbers. */
export const LARGEST = 1e12;

/** Within this many metres of the origin on every axis, an f32 is exact enough for a position: to 0.004 mm. */
export const NEAR_ORIGIN = 64;

/** Bits of `Body.flags`, above the kind. A free slot has none set. */
export const Flag = {
  kind: 0xf,
  static: 1 << 4,
  dynamic: 1 << 5,
  kinematic: 1 << 6,
  anyType: 7 << 4,
  /** One of the six walls of the world's bounds. */
  wall: 1 << 7,
  /** Added, removed or changed so that its broad-phase pairs must be rebuilt. */
  pairsInvalid: 1 << 8,
  /** A convex part of a compound. It collides on behalf of its owner, and has its type. */
  part: 1 << 9,
  /** It moves, or has just been edited. Kernels skip other bodies, and pairs in which neither body is awake. */
  awake: 1 << 10,
  /** Its external forces have been computed for this step. */
  begun: 1 << 11,
  /** Edited since the last sleep check. */
  edited: 1 << 12,
  /** Out of the simulation and of queries, but still a body. */
  disabled: 1 << 13,
  jointed: 1 << 14,
  /** A kinematic body whose velocity takes it to a given pose in the next step, and one that has got there. */
  hasTarget: 1 << 15,
  reachedTarget: 1 << 16,
  /** Its state became NaN or out of range, and the host has not read the fault yet. */
  faulty: 1 << 17,
  /** A dynamic body whose linear velocity no force changes. */
  infiniteMass: 1 << 18,
  /** A part of a one-way body. Such a body always has parts. */
  oneWay: 1 << 19,
  /** A static compound that is awake only because a child has changed. Its other parts, and what touches them, stay asleep. */
  unmoved: 1 << 20,
  /** A compound of which a child has been added, changed or removed since the last step. */
  childChanged: 1 << 21,
  /** A compound that is paired with any body near it, as its children's collision filters may not be its own. */
  unfiltered: 1 << 22,
  /** It was in a fluid when it was last awake. */
  afloat: 1 << 23,
  /** It has been in a large island since the last sleep check. See `dynamics/clusters/graph.ts`. */
  crowded: 1 << 24,
  /** See `dynamics/islands/rattling.ts`. */
  rattling: 1 << 25,
  /** Its shape has grown, so it needs new fat bounds even if it is not awake. */
  grown: 1 << 26,
  /** A kinematic body whose last target came from the character controller. */
  character: 1 << 27,
  /** A user's kernel has dropped a contact of it in this pass. */
  hasDropped: 1 << 28,
} as const;

/** The three bits of `Body.flags` from this one up count the multiples of `SUBSTEPS` that its contacts have asked for. */
export const ASKED_SHIFT = 29;
export const ALL_FLAGS = (1 << ASKED_SHIFT) - 1;

/** Bits of `Body.traits`. Locks are three bits each, for the world's x, y and z. */
export const Trait = {
  translationLocks: 7,
  rotationLocks: 7 << 3,
  locks: 63,
  /** It has damping, or a gravity scale. */
  damped: 1 << 6,
  sensor: 1 << 7,
  /** Its contacts make events. */
  makesEvents: 1 << 8,
  neverSleeps: 1 << 9,
  /** It has static friction or a surface velocity, in its `Material`. */
  surface: 1 << 10,
  oneWay: 1 << 11,
  combineRules: 0xff << 12,
  fluid: 1 << 20,
} as const;

/** Where the combine rules start in `Body.traits`. Each has four bits: average, min, max and multiply. */
export const Combine = { friction: 12, restitution: 16 } as const;

/** The counters of a list that grows until it is read: the capacity that it needs, its length, and the length read. */
export const ListCounter = { needed: 0, written: 1, taken: 2, words: 3 } as const;

/** The substeps of a pass: usually, and at most. */
export const SUBSTEPS = 8;
export const MAX_SUBSTEPS = 64;

/** Body slots are numbered within this many bits. */
export const SLOT_BITS = 22;

/** One active bit covers a block of `2^shift` slots. Past the last word, blocks share the bits of earlier ones. */
export const ActiveBlocks = { shift: 5, words: 256 } as const;

/** The first words of `counters` belong to the back end. */
export const BACKEND_COUNTERS = 4;
