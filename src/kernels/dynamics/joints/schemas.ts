import { d } from 'typegpu';
import { COLOURS } from '../../collide/pairs/constants.ts';
import { SpatialVector } from '../../core/math/spatial.ts';
import { Frame, Location, WorldPose } from '../../core/schemas.ts';
import { InverseInertia } from '../clusters/articulated.ts';
import { AXES, MAX_SUPPORTS, SUPPORT_ROWS } from './constants.ts';

/** The limits, spring and motor on one axis. `FAR` means no limit. */
export const Drive = d.struct({
  limits: d.vec2f,
  rest: d.f32,
  stiffness: d.f32,
  damping: d.f32,
  /** The spring's force at its rest position and no speed, and the most that it gives. */
  preload: d.f32,
  maxSpringForce: d.f32,
  /** The motor runs at `speed`, or if `targetPosition` is not `FAR`, toward that at up to `speed`. */
  speed: d.f32,
  targetPosition: d.f32,
  maxForce: d.f32,
});

/** A joint as the host describes it. Its frames were in world space when it was made, with x for a preset's axis. */
export const JointSpec = d.struct({
  /** Slots. `a` is `NONE` for the world. A gear has its joints' slots here. */
  a: d.u32,
  b: d.u32,
  kind: d.u32,
  modes: d.u32,
  /** Its list's `JointKey` and length if it is the first of that, as each is in a plain colour, or else `NONE`; and the next. */
  key: d.u32,
  listLength: d.u32,
  next: d.u32,
  place: d.u32,
  id: d.u32,
  /** Of the hash table of joints whose bodies do not collide: the first in this slot's bucket, and the next in this joint's. */
  bucket: d.u32,
  nextInBucket: d.u32,
  frameA: WorldPose,
  frameB: WorldPose,
  /** Where each frame's anchor is: 0 at the frame's own position, 1 at a's origin, 2 at b's. */
  anchoring: d.vec2u,
  breakForce: d.f32,
  breakTorque: d.f32,
  /** Its angles when it was made. */
  startAngles: d.vec3f,
  ratio: d.f32,
  /** Of a ball joint: the rotation that it is driven toward; that drive's stiffness, damping and greatest torque. */
  goal: d.vec4f,
  pull: d.vec3f,
  friction: d.f32,
  /** Its greatest swings about y and z. */
  swing: d.vec2f,
  /** Of a distance joint or a pulley. If negative, it is as made. */
  length: d.f32,
  /** On a loop, the most joints that either body has. Otherwise 0. */
  valence: d.u32,
  drives: d.align(16, d.arrayOf(Drive, AXES)),
  over: d.arrayOf(Location, 2),
});

export const Joint = d.struct({
  /** Its impulse on b in the last substep, at the anchor. A gear's is on its second joint's b. */
  impulse: SpatialVector,
  /** In a loop, how far its locked rows have yielded, over the substep, in the order of elimination. See `loops.ts`. */
  strain: SpatialVector,
  /**
   * The changes of velocity that it gave its bodies in that substep, for warm starting. Only a gear has four. Only gears
   * and pulleys keep the linear parts, which for others follow from `impulse`.
   */
  changes: d.arrayOf(SpatialVector, 4),
  /** Its angles from `startAngles`, including whole turns. A gear has its offset in x, as of the ratio in y. */
  angles: d.vec3f,
  /** 1 once it has broken, and 2 once the break event has been posted. */
  broken: d.u32,
  /** The length of that substep, or 0. */
  substep: d.f32,
  /** A speed and a position that a user's kernel has given its motor, or `FAR`, and the step that they are for. */
  commandedStep: d.u32,
  command: d.vec2f,
  /** Those that it asks of the next pass. A sixteenth are given up in each. */
  extraSubsteps: d.u32,
  /** Of a weld on a loop: the mean thrust around it, and how far welded bodies rise above a, or if negative, above b. */
  meanThrust: d.f32,
  height: d.f32,
  /** Its `Link` in this pass, or `NONE` if it does not act. */
  link: d.u32,
  /** Its bodies' poses when it was made. */
  poseA: WorldPose,
  poseB: WorldPose,
});

/** A body while the joints of its tree that have been eliminated so far hold. */
export const Articulated = d.struct({
  inverseInertia: InverseInertia,
  /** Its change of velocity and its displacement by those joints. */
  velocitySum: SpatialVector,
  shiftSum: SpatialVector,
});
export type Articulated = d.Infer<typeof Articulated>;

/** A body that has joints, which are solved at its pose of each substep. */
export const JointedBody = d.struct({
  /** Its rotation so far in this step, and the `Motion.turn` that this includes. */
  turned: d.vec4f,
  turnSeen: d.vec3f,
  /** See `inertiaScaleFor`. */
  inertiaScale: d.f32,
  /** Its velocity as it came into this substep. The rest are as in `Arc`. */
  velocity: d.vec3f,
  chord: d.f32,
  spin: d.vec3f,
  bend: d.f32,
  lead: d.vec3f,
  trust: d.f32,
  /** Without its locks. */
  inverseMass: d.f32,
  /** With an infinite moment, a row may have no response but rounding error. It then gets this compliance. */
  leastCompliance: d.f32,
  /** The median of its principal inverse moments, times `inertiaScale`. */
  medianInverseInertia: d.f32,
  /** How many contacts were eliminated before its tree in this substep. See `supports.ts`. */
  supports: d.u32,
  /** By `Articulation`. The free one has its locks, and its inverse inertia times `inertiaScale`. */
  articulated: d.arrayOf(Articulated, 2),
  /** In back substitution, the impulses on it so far: for the velocities, and for the positions. */
  laterImpulse: SpatialVector,
  laterCorrection: SpatialVector,
  /** The least inertia that is stable under its joints' tension, summed in this substep for the next. */
  stableInertia: d.f32,
  /** The last link of its tree that holds it, or `NONE`. */
  lastLink: d.u32,
  /** 1 once it has been made heavier for the closing of its joints. */
  isPinned: d.u32,
  /** 1 if a joint with `Mode.drives` holds it. */
  isDriven: d.u32,
  /** The bits of its tree's joints' `Place`s. */
  places: d.u32,
  /** Of its welds, for `buckling.ts`: the most that one rises or drops, and how far welded bodies rise above it. */
  course: d.f32,
  height: d.f32,
  /** The sum of their `meanThrust`, and their number. */
  thrusts: d.vec2f,
});

/** A contact's row. If it has a compliance it is taken to hold: its impulse grows by `change + gain · Q` for the joints' Q. */
export const SupportRow = d.struct({
  jacobian: SpatialVector,
  gain: SpatialVector,
  impulse: d.f32,
  speed: d.f32,
  change: d.f32,
  compliance: d.f32,
});
export type SupportRow = d.Infer<typeof SupportRow>;

/** A contact's four points' rows, and then those of its friction, whose coefficient here is 0 if it slips. */
export const Support = d.struct({ rows: d.arrayOf(SupportRow, SUPPORT_ROWS), friction: d.f32, contact: d.u32 });

export const Supports = d.struct({
  /** A jointed body's contacts with immovable ones: a bit mask of their colours, and the one of each. */
  colours: d.atomic(d.u32),
  contacts: d.arrayOf(d.u32, COLOURS),
  /** 1 if it started this pass deep in another body. */
  overlaps: d.atomic(d.u32),
  /** How many of `held` its tree has changed in this substep. */
  changed: d.u32,
  held: d.arrayOf(Support, MAX_SUPPORTS),
});

/** One constraint row in this substep. See `rows.ts`. */
export const Row = d.struct({
  /** A locked row's error, or a driven one's coordinate. */
  position: d.f32,
  /** The speed that keeps `position` as it is through the substep, and how fast that changed in the last one. */
  bias: d.f32,
  rate: d.f32,
  /** The last substep's. */
  impulse: d.f32,
  axis: d.vec3f,
  /** Of a ball joint: its part of the rotation from the goal, and its shares of the drive's and friction's bounds. */
  deflection: d.f32,
  shares: d.vec2f,
  /** The greatest speed at which a guess may hold it. See `mostHeldAt`. */
  mostHeld: d.f32,
});
export type Row = d.Infer<typeof Row>;

/** In the order of elimination. The arms reach from each body's centre to b's anchor. */
export const Rows = d.struct({ armA: d.vec3f, armB: d.vec3f, rows: d.arrayOf(Row, AXES) });
export type Rows = d.Infer<typeof Rows>;

/** A row after forward elimination, in the symbols of `eliminate.ts`. */
export const Pivot = d.struct({
  /** pₖ, with Δλₖ and the position solve's impulse. */
  linear: d.vec3f,
  change: d.f32,
  angular: d.vec3f,
  correction: d.f32,
  /** mₖ, and Gₖⱼ for the earlier rows. */
  mass: d.f32,
  couplings: d.arrayOf(d.f32, AXES - 1),
  /** As in `Response`. */
  excess: d.f32,
});
export type Pivot = d.Infer<typeof Pivot>;

export const Pivots = d.struct({ rows: d.arrayOf(Pivot, AXES) });
export type Pivots = d.Infer<typeof Pivots>;

/** The slot of a list's first joint. A batch's first list also has the batch's first group of links, and the end of them. */
export const JointList = d.struct({ first: d.u32, groups: d.vec2u });

/** A joint prepared for this pass. See `lists.ts` for where it lies. */
export const Link = d.struct({
  /** `JointKind.none` if it does not act: asleep, broken, on a disabled body, or past the end of its list. */
  kind: d.u32,
  modes: d.u32,
  /** The slot of its `Joint` and its `JointSpec`. */
  joint: d.u32,
  extraSubsteps: d.u32,
  /** The slots of its `Motion`s. An end that does not move has the other's. */
  slots: d.vec2u,
  /** Its `JointedBody` records. An end that does not move has record 0, which is all at rest. */
  records: d.vec2u,
  /** One over the impulses in a substep that break it. */
  fragility: d.vec2f,
  /** Of the frames' positions. */
  armLengths: d.vec2f,
  /** From a's centre to b's. For a pulley, from each fixed point to its body's centre, with `otherOffset`. */
  offset: d.vec3f,
  /** The length of its island's substeps. */
  substep: d.f32,
  length: d.f32,
  /** Its own, and what it is given while it rattles. */
  friction: d.f32,
  /** The factor on κ, as in `loops.ts`, for how many joints its bodies have. */
  stiffness: d.f32,
  /** As in `JointSpec`, with the bits that `markOrder` adds. */
  place: d.u32,
  /** At the start of the step, from each body's centre. */
  frameA: Frame,
  frameB: Frame,
  /** As in `Joint`, which gets them back after the substeps. */
  impulse: SpatialVector,
  strain: SpatialVector,
  spinChanges: d.arrayOf(d.vec3f, 2),
  angles: d.vec3f,
  /** 1 if a motor has been told to move in this pass. */
  isRunning: d.u32,
  rows: Rows,
  pivots: Pivots,
  /** Only a tree uses this. */
  change: SpatialVector,
  /** The rotation of frame b from frame a that a ball joint is driven toward. */
  goal: d.vec4f,
  otherOffset: d.vec3f,
  /** The force that broke it. */
  breakLoad: d.vec3f,
});

/** A joint as users see it. */
export const JointReport = d.struct({
  frameA: WorldPose,
  frameB: WorldPose,
  force: d.vec3f,
  broken: d.f32,
  torque: d.vec3f,
  /** Of a distance joint or a pulley when it was made. */
  length: d.f32,
  /** Along and about each axis. A distance or a rope's length is in x. */
  offsets: d.vec3f,
  angles: d.vec3f,
});
