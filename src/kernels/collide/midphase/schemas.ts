import { d } from 'typegpu';

export const KEPT_TRIANGLES = 24;

/** A convex shape and one triangle near it, for this pass only. The narrow phase fills in its contact points. */
export const Leaf = d.struct({
  /** The mesh pair's slot, and the triangle's index in the mesh. */
  pair: d.u32,
  triangle: d.u32,
  /** How many points it has. */
  count: d.u32,
  /** `NONE` until it is merged. Then the leaf that it was merged into, which may be itself. */
  cluster: d.u32,
  /** These three are as in `Manifold`. */
  normal: d.vec3f,
  /** 1 if the normal is the triangle's own. */
  isFace: d.u32,
  arm: d.vec3f,
  /** In a leaf that holds a merged manifold: the next such leaf, or `NONE`. */
  nextCluster: d.u32,
  points: d.arrayOf(d.vec4f, 4),
});

/** By a pair's position in its list: the range of its leaves, and what merging them gave. */
export const LeafRange = d.struct({
  /** The first triangles found, so that a pair with no more than these walks the tree only once. */
  triangles: d.arrayOf(d.u32, KEPT_TRIANGLES),
  pair: d.u32,
  first: d.u32,
  end: d.u32,
  /** The first leaf that holds a merged manifold, or `NONE`. */
  firstCluster: d.u32,
  /** How many more slots its manifolds need, and the first new-pair index that it has reserved for them. */
  newSlots: d.u32,
  firstNewPair: d.u32,
});
