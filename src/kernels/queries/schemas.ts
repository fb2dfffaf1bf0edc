import { d } from 'typegpu';

/** A probe and what it may touch: a slot or another probe, and the index of a triangle of that or `NONE`. */
export const Candidate = d.struct({ probe: d.u32, other: d.u32, triangle: d.u32 });

/** A candidate's result. A is the probe. */
export const Collision = d.struct({
  normal: d.vec3f,
  depth: d.f32,
  /** This and `pointB` are from the probe's centre. */
  pointA: d.vec3f,
  probe: d.u32,
  pointB: d.vec3f,
  /** How far the probe went before it touched. */
  distance: d.f32,
  body: d.u32,
  child: d.u32,
});
