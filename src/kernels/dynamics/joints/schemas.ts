import { d } from 'typegpu';
import { SpatialVector } from '../../core/math/spatial.ts';
import { WorldPose } from '../../core/schemas.ts';

/** The limits, spring and motor on a joint's free coordinate, and its break thresholds. `FAR` means no limit. */
export const Drive = d.struct({
  limits: d.vec2f,
  /** Of a ball joint: the greatest angle between the two axes. */
  swing: d.f32,
  rest: d.f32,
  stiffness: d.f32,
  damping: d.f32,
  /** The motor runs at `speed`, or if `targetPosition` is not `FAR`, toward that at up to `speed`. */
  speed: d.f32,
  targetPosition: d.f32,
  maxForce: d.f32,
  breakForce: d.f32,
  breakTorque: d.f32,
});
export type Drive = d.Infer<typeof Drive>;

/** A joint as the host describes it. Its frames were in world space when it was made, with x for the axis. */
export const JointSpec = d.struct({
  frameA: WorldPose,
  frameB: WorldPose,
  /** Slots. `a` is `NONE` for the world. */
  a: d.u32,
  b: d.u32,
  kind: d.u32,
  id: d.u32,
  /** Where each frame's anchor is: 0 at the frame's own position, 1 at a's origin, 2 at b's. */
  anchoring: d.vec2u,
  /** Its angle when it was made. */
  startAngle: d.f32,
  drive: d.align(16, Drive),
});

/** The active set of the swing row (xy) and the free row (zw): 1 and the speed held, or 0 and the impulse applied. */
const ActiveSet = d.vec4f;

export const Joint = d.struct({
  /** Its bodies' poses when it was made. */
  poseA: WorldPose,
  poseB: WorldPose,
  /** The velocity changes that it caused in the last substep, for warm starting. */
  changeA: SpatialVector,
  changeB: SpatialVector,
  activeSet: ActiveSet,
  /** Its impulse on b in that substep, at the anchor. */
  impulse: SpatialVector,
  /** Its angle from `startAngle`, including whole turns. */
  angle: d.f32,
  /** 1 once it has broken, and 2 once the break event has been posted. */
  broken: d.u32,
});

/** One of a link's two bodies, at the start of the step. */
export const LinkBody = d.struct({
  arm: d.vec3f,
  slot: d.u32,
  rotation: d.vec4f,
  /** Its inverse inertia. This and the inverse mass are zero if the joint cannot move the body. */
  diagonal: d.vec3f,
  inverseMass: d.f32,
  offDiagonal: d.vec3f,
  bracing: d.f32,
  locks: d.u32,
  /** 0 for the world, whose slot means nothing. */
  isBody: d.f32,
  /** The median of its principal inverse moments. */
  medianInverseInertia: d.f32,
  /** The least inertia that is stable under the link's tension. */
  stableInertia: d.f32,
  /** With an infinite moment, a row may have no response but rounding error. It then gets this compliance. */
  leastCompliance: d.f32,
  change: SpatialVector,
});
export type LinkBody = d.Infer<typeof LinkBody>;

/** A row after forward elimination (solve.ts). `linear` and `angular*` are Jₖ; `move*` and `turn*` are wₖ. */
export const Row = d.struct({
  /** On the next body; the previous one gets its opposite. */
  linear: d.vec3f,
  /** sₖ. `low` and `high` bound the speed that the row allows. */
  speed: d.f32,
  angularP: d.vec3f,
  low: d.f32,
  angularN: d.vec3f,
  high: d.f32,
  moveP: d.vec3f,
  /** The pivot Dₖ, or 0 in an unused row. */
  inverseEffectiveMass: d.f32,
  turnP: d.vec3f,
  /** The position correction left after the earlier rows. */
  correction: d.f32,
  moveN: d.vec3f,
  /** 1 / Dₖ, or 0 if the row is not in the active set. */
  effectiveMass: d.f32,
  turnN: d.vec3f,
});

/** A joint prepared for this step, between the previous body of its chain (p) and the next (n). */
export const Link = d.struct({
  p: LinkBody,
  n: LinkBody,
  /** From the previous body's centre to the next's. */
  offset: d.vec3f,
  kind: d.u32,
  drive: Drive,
  /** Its free coordinate. */
  position: d.f32,
  activeSet: ActiveSet,
  impulse: SpatialVector,
  /** In this substep, the next body's arm, and the factors on both inverse inertias. */
  arm: d.vec3f,
  continues: d.u32,
  inertiaScale: d.vec2f,
  broke: d.u32,
  rows: d.arrayOf(Row, 6),
});

/** A joint as users see it. */
export const JointReport = d.struct({
  frameA: WorldPose,
  frameB: WorldPose,
  force: d.vec3f,
  position: d.f32,
  torque: d.vec3f,
  broken: d.f32,
  /** Of a distance joint when it was made. */
  length: d.f32,
});
