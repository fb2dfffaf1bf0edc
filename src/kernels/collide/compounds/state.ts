import { d } from 'typegpu';
import { defineStage } from '../../core/stage.ts';

/** A node of a compound's BVH, in the frame that the compound was described in. `Body.data` names the root. */
export const PartNode = d.struct({
  min: d.vec3f,
  /** Its first child, or its part. See `NodeLink`. */
  first: d.u32,
  max: d.vec3f,
  /** A first child's sibling, a second child's parent, and `NONE` for the root. */
  next: d.u32,
});

/** Scratch for one pass. Its kernels have no bindings to spare for several buffers. */
const ChildLink = d.struct({
  /** By a child pair's slot: the next in its list. A link is a slot plus 1, and 0 ends the list. */
  next: d.u32,
  /** While its parent is walked: the shape whose list it is in, or `NONE` if it is new; and 1 once it has been found. */
  holder: d.u32,
  isFound: d.u32,
  /** By a compound pair's slot: the list of its contacts, which is empty between passes. */
  firstContact: d.atomic(d.u32),
  /** A list of compound pairs: first the stale ones, and later those with contacts. */
  listed: d.u32,
  /** By a new-pair index: the child pair that is to be added. */
  a: d.u32,
  b: d.u32,
  parent: d.u32,
});

export const Compounds = defineStage({
  buffers: {
    /** The host keeps these up to date, so snapshots need not hold them. */
    partNodes: { element: PartNode },
    childLinks: { element: ChildLink, pool: 'pairs', zeroed: true },
    /** The list of a shape's child pairs, which is empty between passes. */
    firstChildPairs: { element: d.atomic(d.u32), pool: 'bodies', zeroed: true },
  },
  counters: {
    /** How many compound pairs' trees are to be walked in this pass. */
    staleCompoundPairs: { reset: 0, contended: true },
    /** How many have contacts that may have changed. */
    touchingCompoundPairs: { reset: 0, contended: true },
    newChildPairs: { reset: 0, contended: true },
    /** If those did not fit: the stale pairs again, and how many of them the second walks have listed. */
    secondWalks: { reset: 0 },
    relistedChildPairs: { reset: 0, contended: true },
  },
  records: { PartNode },
});
