/** Numbers that kernels and the host agree on. This file imports nothing, so the host can use it without TypeGPU. */

export const NONE = 0xffffffff;

/** Stands for infinity, which WGSL lacks. Its square still fits an f32. */
export const FAR = 1e15;

/** The most that a coordinate or a speed may be. Kernels can still square and sum such numbers. */
export const LARGEST = 1e12;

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
  /** It moves, or has just been edited. Kernels pass over any other body, and over a pair of such. */
  awake: 1 << 10,
  /** Its outside forces have been worked out for this step. */
  begun: 1 << 11,
  /** Edited since it was last looked at for sleep. */
  disturbed: 1 << 12,
  /** Out of the simulation and of queries, but still a body. */
  disabled: 1 << 13,
  jointed: 1 << 14,
  /** A kinematic body whose velocity takes it to a given pose in the next step, and one that has got there. */
  aimed: 1 << 15,
  arrived: 1 << 16,
  /** Something about it was not a usable number, and the host has not been told yet. */
  faulty: 1 << 17,
} as const;

/** Bits of `Body.traits`. Locks are three bits each, for the world's x, y and z. */
export const Trait = {
  translationLocks: 7,
  rotationLocks: 7 << 3,
  locks: 63,
  /** It has damping, or a gravity scale. */
  damped: 1 << 6,
  sensor: 1 << 7,
  /** Its contacts make events. */
  watched: 1 << 8,
  sleepless: 1 << 9,
} as const;

/** The key of a pair of which neither body is awake. It lasts until one is. */
export const DORMANT = 0xfffffffe;

/** `none` is a joint that does not act: broken, asleep or on a disabled body. */
export const JointKind = { none: 0, fixed: 1, ball: 2, hinge: 3, slider: 4, distance: 5 } as const;

/** Strands of a colour share no dynamic body. */
export const JOINT_COLOURS = 8;

/**
 * Words of `jointPlan`: where each colour's strands start and the last ends, then how many links there are, and where
 * the strands' starts and the index of pairs lie. A link is a joint's slot with the `LinkTag` bits.
 */
export const Plan = { colourStarts: 0, linkCount: 9, strandsAt: 10, indexAt: 11, indexCount: 12, links: 13 } as const;
export const LinkTag = { joint: 2 ** 22 - 1, flipped: 2 ** 22, continues: 2 ** 23 } as const;

/** The f32 exponent of the cells of level 0, which are 2^-7 m wide. */
export const FINEST_EXPONENT = 120;

/** `gameplay` has a header for each of users' kernels, and then each slot's data. These count words. */
export const MAX_KERNELS = 16;
export const Header = { group: 0, spawns: 1, params: 2, stride: 64 } as const;
export const Data = { first: MAX_KERNELS * Header.stride, words: 30, spawner: 30, owner: 31, stride: 32 } as const;
export const TALLIES = 16;

export const EventKind = { hit: 0, begin: 1, end: 2, break: 3 } as const;

/** The three counters of a list that lasts until it is read: the room that it needs, its length, and the length read. */
export const Journal = { needed: 0, written: 1, taken: 2 } as const;

/** Bits of `Edit.changes`. */
export const Change = {
  position: 1 << 0,
  rotation: 1 << 1,
  velocity: 1 << 2,
  spin: 1 << 3,
  /** Shape, type and mass together. */
  build: 1 << 4,
  material: 1 << 5,
  /** The slot was free, and its load is to be cleared. */
  birth: 1 << 6,
  impulse: 1 << 7,
  force: 1 << 8,
  /** The impulse or force acts at `Edit.position` rather than at the centre of mass. */
  atPoint: 1 << 9,
  /** Another edit of the same body comes earlier in the batch, and leads to this one. */
  follows: 1 << 10,
  enable: 1 << 11,
  disable: 1 << 12,
  /** The pose is to be reached in the next step. `Edit.velocity.x` is one over its length. */
  aim: 1 << 13,
  /** A new joint notes the body's pose, as its first or its second. */
  fastenA: 1 << 14,
  fastenB: 1 << 15,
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

/** Slots are marked in blocks of `2^shift`, by a bit each. Past the last word, blocks share the bits of earlier ones. */
export const Marks = { shift: 5, words: 256 } as const;

const LEVEL_BOUNDS = 176;
/** The counters that describe a grid lie below this. The still grid's are that much further on. */
export const GRID_COUNTERS = LEVEL_BOUNDS + 6 * LEVELS;
const MARKS = 2 * GRID_COUNTERS;
const CONTACT_STARTS = MARKS + 2 * Marks.words;

/** Which bodies a grid is filled with, and by which boxes: volumes for the step, and tight bounds for queries. */
export const Filling = { volumes: 0, bounds: 1, allBounds: 2, stillVolumes: 3 } as const;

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
  /** `pairs` and `freePairs` as they were before this step's new pairs were given slots. */
  oldPairs: 12,
  oldFreePairs: 13,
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
  /** The level that the step's grid lifts small bodies to. */
  floorLevel: 25,
  /** The bits of the strength of mutual gravity that most bodies feel, roughly. */
  usualField: 27,
  /** Steps begun. */
  steps: 28,
  /** Places for particles, and for emitters times the invocations that share one. */
  particles: 29,
  emitterLanes: 30,
  emitters: 31,
  /** Each of these starts a `Journal`. */
  particleHits: 72,
  events: 76,
  dormantContacts: 79,
  /** Which pass of the step this is. */
  pass: 75,
  /** 1 if a body was awake in this pass, or has been edited since. If none was, these two ranges are empty. */
  stirring: 82,
  stirredBodies: 83,
  stirredPairs: 84,
  /** 1 if a body that was not awake has been edited; if an island is to wake; if a body may be ready to sleep. */
  roused: 85,
  waking: 86,
  calm: 87,
  /** 1 in a step that looks for bodies at rest. */
  drowsy: 88,
  sensorPairs: 89,
  /** `roused`, as this pass found it. */
  rousing: 90,
  /** 1 if a joint has broken; the last plan seen; 1 if either calls for pairs to be looked up again in this pass. */
  jointBroke: 91,
  planSeen: 92,
  rejoined: 93,
  /** How many grids a search must look in, and how many blocks are marked. */
  grids: 94,
  marked: 95,
  /** 1 in a pass that refills the still grid; 1 if it is in use; the work wasted on idle blocks since it was filled. */
  settling: 110,
  settled: 111,
  waste: 112,
  /** 1 if a body has moved that is so large that still bodies must search for it. */
  looming: 113,
  /** 1 if a shape query has more than the usual candidates. */
  manyCandidates: 114,
  /** The bits of the least distance at which a cast has touched a candidate, inverted. */
  firstArrival: 115,
  /** As the first words of `Plan`, but 0 while no body is awake. */
  strandStarts: 96,
  links: 96 + Plan.linkCount,
  /** Threads add to these all the time, so they keep off the cache lines that threads read. */
  freePairs: 128,
  newPairs: 129,
  uncoloured: 130,
  /** A sample of how many bodies found their cell taken. */
  crowding: 131,
  /** Totals kept for users' kernels. */
  tallies: 144,
  unmetSpawns: 144 + TALLIES,
  refusedWishes: 145 + TALLIES,
  /** Per level, the bits of the greatest width of a volume in it. */
  levelWidths: 32,
  /** Where each routine's pairs start in `order`, then where the last ends. */
  routineStarts: 64,
  /** Per level, the box around its bodies in the queries' grid. */
  levelBounds: LEVEL_BOUNDS,
  /** The blocks that a step must visit, and those that have had a body awake since the last look for bodies at rest. */
  marks: MARKS,
  busyMarks: MARKS + Marks.words,
  /** Where each bucket of contacts starts in `order`, then where the last ends. */
  contactStarts: CONTACT_STARTS,
  contacts: CONTACT_STARTS + CONTACT_BUCKETS,
} as const;
export const COUNTERS = Counter.contacts + 1;

/** There is always room for this many candidates of a shape query. */
export const USUAL_CANDIDATES = 512;
