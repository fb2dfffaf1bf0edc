import { d } from 'typegpu';

/** A pair's contact points and impulses, kept between steps. Vectors are along B's axes. */
export const Manifold = d.struct({
  /** From A to B. */
  normal: d.vec3f,
  /** With `brakeV`, the angular impulse against rolling, about the contact's tangents. */
  brakeU: d.f32,
  /** From B's centre to A's at the moment that the points describe. */
  arm: d.vec3f,
  brakeV: d.f32,
  /** On A's surface, from its centre, with the separation in w. Unused points are `FAR` apart. */
  points: d.arrayOf(d.vec4f, 4),
  /** Impulses of one substep: along the normal at each point, across it, and around it. */
  impulses: d.vec4f,
  grip: d.vec3f,
  twist: d.f32,
});
