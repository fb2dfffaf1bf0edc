/** Numbers that the host shares with these kernels. */

/** The key of a pair of which neither body is awake. It lasts until one is. */
export const INACTIVE = 0xfffffffe;

/** The keys of a compound pair in the narrow phase, if a child pair is to be collided, and if its trees are to be walked. */
export const CompoundKey = { fresh: 0xfffffffc, stale: 0xfffffffd } as const;

/** The routines of the narrow phase. Each has its own kernel. */
export const Routine = { ballBall: 0, ballBox: 1, boxBox: 2, curved: 3, convex: 5 } as const;
/** Pairs with a mesh are grouped too, and go through the midphase. */
export const MESH_ROUTINE = 4;
/** Within a routine, pairs are sorted by the points that they had: none, a corner, an edge or a face. Each takes its own branches. */
export const BUCKETS_PER_ROUTINE = 4;
/** For the same reason the convex routine, which is the last, is split by its shapes' families and by speed. */
export const CONVEX_FAMILIES = 4;
export const ROUTINE_BUCKETS = (Routine.convex + 2 * CONVEX_FAMILIES * CONVEX_FAMILIES) * BUCKETS_PER_ROUTINE;

/** Contacts of a colour share no dynamic body. Those that fit none get the colour `COLOURS`, the overflow. */
export const COLOURS = 12;

/** Parts of `Pair.state`. */
export const POINT_COUNT = 7;
export const REUSABLE = 8;
/** The manifold holds a normal, even if it has no points. */
export const HAS_NORMAL = 16;
/** While a mesh pair's manifolds are stored: this slot has been given one. */
export const TAKEN = 32;
/** An awake body is passing a sleeping one without touching it, so the pair has no contact in this pass. */
export const PASSING = 64;
/** The pair began in this step, already touching and at rest. */
export const NEW_AT_REST = 128;
/** One of its bodies is a sensor, and whether they overlapped in this step. */
export const SENSOR = 256;
export const SENSOR_OVERLAP = 512;
/** A joint keeps its bodies from colliding. */
export const JOINT_FILTERED = 1024;
/** A user's kernel has dropped its contact in this pass. */
export const DROPPED = 2048;
/** One of its bodies is a compound, so it only stands for its child pairs. */
export const COMPOUND = 1 << 16;
/** From this bit up, a mesh's manifold has its place in its pair's list, counted from 1. */
export const PLACE_SHIFT = 17;
