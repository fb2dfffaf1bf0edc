import { d } from 'typegpu';
import { SpatialVector } from '../../core/math/spatial.ts';
import { PairMotion } from '../contacts/velocities.ts';
import { InverseInertia } from './articulated.ts';

const atomicU32 = d.atomic(d.u32);

/** Bodies in contact that one invocation solves together. */
export const Cluster = d.struct({
  root: d.u32,
  /**
   * Its blocks start at `first`, and its members just after. The member at `first` stands for every body that is not
   * dynamic. It needs `size` of each.
   */
  first: d.u32,
  size: d.u32,
  members: d.u32,
  blocks: d.u32,
  /** The residual, in m/s, above which it is solved. */
  trigger: d.f32,
  /** The least residual for which it is solved before the last substep. */
  urgent: d.f32,
  /** What tumbling adds to the trigger, while its contacts hold little. */
  tumbling: d.f32,
  /** The most that one of its stacks needs. Above 1 it is slender, and is solved once a step, as it could buckle otherwise. */
  stiffness: d.f32,
  /** 1 once its lists are in an order that does not depend on the invocations'. */
  isSorted: d.u32,
  /** The gap within which a contact joins a part. The next three, `members` and `blocks` are of the part being solved. */
  reach: d.f32,
  isTree: d.u32,
  mass: d.f32,
  /** The greatest speed that a kinematic body or an overlap imposes on it. With none, it cannot jam. */
  imposed: d.f32,
  /** Solves of one contact that it may still take in this pass. */
  budget: d.i32,
});

/** The words of `Vertex.extremes`. */
export const Extreme = {
  mass: 0,
  inverseMass: 1,
  spinning: 2,
  stiffness: 3,
  height: 4,
  pressing: 5,
  words: 6,
} as const;

/** A body as a vertex of the contact graph. An end of a contact is twice its index, plus 1 for the end at B. */
export const Vertex = d.struct({
  /** Its union-find parent, and at an island's root the numbers of its contact ends and of its bodies. */
  parent: atomicU32,
  size: atomicU32,
  bodies: atomicU32,
  /** The list of its contacts' ends, which goes on through `Contact.nextEnds`, and the list's length. */
  firstEnd: atomicU32,
  degree: atomicU32,
  /** At an island's root. See `extremes.ts`. */
  extremes: d.arrayOf(atomicU32, Extreme.words),
  /** The most that its joints ask for, and then at an island's root, that any of it does. See `substeps.ts`. */
  extraSubsteps: atomicU32,
  /** The next body of its cluster, and its distance in contacts from the first. `NONE` until it is reached. */
  next: d.u32,
  depth: d.u32,
  /** Once its list has been sorted, this is the head. The direct solver then changes no atomic, and so a GPU caches its loads. */
  sortedEnd: d.u32,
  /** Its `Member`, while its cluster is solved. */
  member: d.u32,
  /** An entry of the list of clusters, which has nothing to do with this body. It is here to spare a binding. */
  cluster: Cluster,
});

/** A body of a cluster. */
export const Member = d.struct({
  /** With the rows eliminated so far holding. */
  articulated: InverseInertia,
  /** Going forward, its change of velocity by the rows so far. Coming back, the impulse of the later rows. */
  sum: SpatialVector,
  /** Its velocity at the trial impulses, and at the best ones so far. */
  trial: SpatialVector,
  best: SpatialVector,
  slot: d.u32,
  /** An end of one of its contacts, whose record has its inverse mass and inertia. */
  end: d.u32,
  /** While the cluster is ordered: how far this member has got, its place in the queue, and the member in this place. */
  state: d.u32,
  rank: d.u32,
  ranked: d.u32,
});

/** A contact's impulses: along the normal at each point, and `Contact.frictionImpulse`. */
export const Impulses = d.struct({ points: d.vec4f, friction: d.vec3f });
export type Impulses = d.Infer<typeof Impulses>;

/** A constraint row after elimination. See `eliminate.ts`. */
const Row = d.struct({
  /** The combination of the contact's points, or of its friction impulses, that the row stands for. */
  weights: d.vec4f,
  /** Jₖ and wₖ. */
  jacobian: PairMotion,
  response: PairMotion,
  /** sₖ, εₖ, and 1 / Dₖ, which is 0 in an unused row. */
  speed: d.f32,
  compliance: d.f32,
  mass: d.f32,
});

/** A contact of a cluster. A cluster's blocks are in the order of elimination. */
export const Block = d.struct({
  index: d.u32,
  a: d.u32,
  b: d.u32,
  /** 1 if it slides, and so its last row is not held. */
  slides: d.u32,
  /** The least velocity at which each point may separate. */
  targets: d.vec4f,
  /** Added to B's velocity, to stand for that of a kinematic body. */
  bias: SpatialVector,
  /** When the solve began, and the best so far. The trial impulses are in the contact. */
  start: Impulses,
  best: Impulses,
  rows: d.arrayOf(Row, 6),
});
