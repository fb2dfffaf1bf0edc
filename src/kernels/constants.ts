/** Numbers that kernels and the host agree on. This file imports nothing, so the host can use it without TypeGPU. */

export const NONE = 0xffffffff;

/** Stands for infinity, which WGSL lacks. Its square still fits an f32. */
export const FAR = 1e15;

/** The order matters: kinds from `box` to `triangle` are polytopes. A triangle is part of a mesh, never a body. */
export const Kind = {
  point: 0,
  sphere: 1,
  ellipsoid: 2,
  capsule: 3,
  cylinder: 4,
  box: 5,
  hull: 6,
  triangle: 7,
  mesh: 8,
  compound: 9,
} as const;

/** Rows of the `geometry` buffer in a node of a mesh's tree, and in a triangle. */
export const NODE_ROWS = 2;
export const TRIANGLE_ROWS = 4;

/** Parts of a cell of a mesh's grid, along each axis. */
export const CELL_PARTS = 16;

/**
 * A cell's clearance holds for `span` cells around it. Its direction is `unit` long, and its heights are in `levels`
 * to that direction's product with an offset of one cell.
 */
export const Clearance = { span: 0.27, unit: 15, levels: 5, isEmpty: 2 ** 31 } as const;

/** Bits of `Body.flags`, above the kind. A free slot has none set. */
export const Flag = {
  kind: 0xf,
  static: 1 << 4,
  dynamic: 1 << 5,
  kinematic: 1 << 6,
  anyType: 7 << 4,
  /** One of the six walls of the world's bounds. */
  wall: 1 << 7,
  /** Added, removed or changed so that its pairs no longer hold. */
  renewed: 1 << 8,
  /** A convex part of a compound. It collides on behalf of its owner, and has its type. */
  part: 1 << 9,
} as const;

/** Bits of `Edit.changes`. */
export const Change = {
  position: 1 << 0,
  rotation: 1 << 1,
  velocity: 1 << 2,
  spin: 1 << 3,
  /** Shape, type and mass together. */
  build: 1 << 4,
  material: 1 << 5,
  clearLoad: 1 << 6,
  impulse: 1 << 7,
  force: 1 << 8,
  /** The impulse or force acts at `Edit.position` rather than at the centre of mass. */
  atPoint: 1 << 9,
  /** Another edit of the same body comes earlier in the batch, and leads to this one. */
  follows: 1 << 10,
} as const;

/** Parts of `Particle.tag`. The top 24 bits are the share of the step that passed before it was born. */
export const ParticleTag = { stage: 3, reportsHits: 4 } as const;

/** A particle may be passed on within a step: for being near a surface, and until there is room for its hits. */
export const ParticleStage = { fresh: 0, near: 1, struck: 2 } as const;

/** Up to this many colliders, every particle is first tested against them all, four at a time. */
export const FEW_COLLIDERS = 32;

/** The routines of the narrow phase. Each has its own kernel. */
export const Routine = { ballBall: 0, ballBox: 1, boxBox: 2, curved: 3, convex: 4 } as const;
export const ROUTINES = 5;

/** Body slots are numbered within this many bits. */
export const SLOT_BITS = 22;

/** Levels of the grid, each with cells twice as wide as the last. */
export const LEVELS = 32;

/** One body in this many tells how crowded its cell is. */
export const CROWDING_SAMPLE = 17;

/** The usual strength of mutual gravity is gauged in this many parts of the bodies. */
export const FIELD_GAUGES = 32;

/** Contacts of a colour share no dynamic body. Those that fit none get the colour `COLOURS`, the overflow. */
export const COLOURS = 12;
export const COLOUR_ROUNDS = 15;
export const SEEDING_ROUNDS = 256;
export const BRACING_ROUNDS = 16;
export const IMPACT_ROUNDS = 256;

/** Within a colour, contacts are grouped by a range of bodies, then as apart, touching at one point, or at several. */
export const REGIONS = 12;
export const BUCKETS_PER_COLOUR = 3 * REGIONS;
export const CONTACT_BUCKETS = (COLOURS + 1) * BUCKETS_PER_COLOUR;

const LEVEL_BOUNDS = 96;
const CONTACT_STARTS = LEVEL_BOUNDS + 6 * LEVELS;

/** Words of the `counters` buffer. The first four belong to the back end. */
export const Counter = {
  bodies: 4,
  cells: 5,
  /** 1 if a body left its volume in this step. */
  regrid: 6,
  /** Bit masks of the levels that hold a body, and that hold one that left its volume. */
  levelsUsed: 7,
  levelsMoved: 8,
  /** Slots of `pairs` in use or on the free list. */
  pairs: 9,
  freePairs: 10,
  newPairs: 11,
  /** `pairs` and `freePairs` as they were before this step's new pairs were given slots. */
  oldPairs: 12,
  oldFreePairs: 13,
  uncoloured: 14,
  colourRounds: 15,
  colours: 16,
  /** 1 if a contact is in the overflow. */
  overflow: 17,
  impactRounds: 18,
  candidates: 19,
  bracingRounds: 20,
  seedingRounds: 22,
  /** 1 if a body has gone far off its course in this step. */
  swerves: 21,
  /** Bodies that attract, and four for each block of them. */
  attractors: 23,
  blockLanes: 24,
  /** The level that the step's grid lifts small bodies to, and a sample of how many bodies found their cell taken. */
  floorLevel: 25,
  crowding: 26,
  /** The bits of the strength of mutual gravity that most bodies feel, roughly. */
  usualField: 27,
  /** Steps begun. */
  steps: 28,
  /** Places for particles, and for emitters times the invocations that share one. */
  particles: 29,
  emitterLanes: 30,
  emitters: 31,
  /** Hits not yet read: the room that they need, those written, and those being read. */
  hitsNeeded: 72,
  hitsWritten: 73,
  hitsTaken: 74,
  /** Which pass of the step this is. */
  pass: 75,
  /** Per level, the bits of the greatest width of a volume in it. */
  levelWidths: 32,
  /** Where each routine's pairs start in `order`, then where the last ends. */
  routineStarts: 64,
  /** Per level, the box around its bodies in the queries' grid. */
  levelBounds: LEVEL_BOUNDS,
  /** Where each bucket of contacts starts in `order`, then where the last ends. */
  contactStarts: CONTACT_STARTS,
  contacts: CONTACT_STARTS + CONTACT_BUCKETS,
} as const;
export const COUNTERS = Counter.contacts + 1;
