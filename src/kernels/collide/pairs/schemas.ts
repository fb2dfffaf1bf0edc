import { d } from 'typegpu';

export const Pair = d.struct({
  /** `NONE` in a free slot. */
  a: d.u32,
  b: d.u32,
  /** Its graph colour. If below `COLOURS`, that bit is set in the colour masks of its dynamic bodies. */
  colour: d.u32,
  /** The number of contact points, and the flags of `constants.ts`. */
  state: d.u32,
  /** A's pose in B's frame when the narrow phase last ran, and a lower bound on their distance then. */
  offset: d.vec3f,
  gap: d.f32,
  turn: d.vec4f,
  ownerA: d.u32,
  ownerB: d.u32,
  /**
   * `NONE`, unless the slot holds one of a mesh pair's manifolds. Then it is the index, within mesh B, of the deepest
   * triangle that went into it.
   */
  triangle: d.u32,
  /** From a mesh pair, a list through the slots of its manifolds, which ends at `NONE`. */
  next: d.u32,
});
export type Pair = d.Infer<typeof Pair>;

/** A pair's contact points and impulses, kept between steps. Vectors are along B's axes. */
export const Manifold = d.struct({
  /** From A to B. */
  normal: d.vec3f,
  /** With `rollingV`, the rolling resistance impulse, about the contact's tangents. */
  rollingU: d.f32,
  /** From B's centre to A's, at the time of impact for which the points were found. */
  arm: d.vec3f,
  rollingV: d.f32,
  /** On A's surface, from its centre, with the separation in w. Unused points are `FAR` apart. */
  points: d.arrayOf(d.vec4f, 4),
  /** Impulses of one substep: normal at each point, then tangential friction, then twist friction about the normal. */
  impulses: d.vec4f,
  frictionImpulse: d.vec3f,
  twist: d.f32,
  /** The part of `impulses` that is still to relax. See `dynamics/contacts/warm-start.ts`. */
  viscous: d.vec4f,
});
