import { d } from 'typegpu';

export const KEPT_RUNS = 24;

/**
 * A triangle's index, and a bit for each of the 32 from that one on: whether it was found, and whether it is well within
 * the outline of a box's face. Those are listed together, so that SIMD lanes take the closed form for them together.
 */
export const Run = d.struct({ first: d.u32, found: d.u32, inner: d.u32 });

/** A convex shape and one triangle near it, for this pass only. The narrow phase fills in its contact points. */
export const Leaf = d.struct({
  /** The mesh pair's slot, and the triangle's index in the mesh. */
  pair: d.u32,
  triangle: d.u32,
  /** How many points it has. */
  count: d.u32,
  /** While leaves are merged: the next in its cluster or, before that, the next that is in none. `NONE` ends a list. */
  next: d.u32,
  /** These three are as in `Manifold`. */
  normal: d.vec3f,
  /** 1 if the normal is the triangle's own. */
  isFace: d.u32,
  arm: d.vec3f,
  /** In a leaf that holds a merged manifold: the next such leaf, or `NONE`. */
  nextCluster: d.u32,
  points: d.arrayOf(d.vec4f, 4),
  /** The normal of the closest points, and the separation along it. At a hidden edge, `normal` is the face's instead. */
  axis: d.vec4f,
});

/** By a pair's position in its list: the range of its leaves, and what merging them gave. */
export const LeafRange = d.struct({
  /** The triangles found, so that a pair with no more runs than these walks the tree only once. */
  runs: d.arrayOf(Run, KEPT_RUNS),
  runCount: d.u32,
  pair: d.u32,
  first: d.u32,
  end: d.u32,
  /** The first leaf that holds a merged manifold, or `NONE`. */
  firstCluster: d.u32,
  /** How many more slots its manifolds need, and the first new-pair index that it has reserved for them. */
  newSlots: d.u32,
  firstNewPair: d.u32,
});
