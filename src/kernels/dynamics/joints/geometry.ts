/**
 * Joint frames and angles. A frame F is given in world space at creation, when its body has the pose P₀, so at the pose
 * P it is P P₀⁻¹ F. The twist about x is 2 atan2(q.x, q.w) for q = qa⁻¹ qb: the swing-twist decomposition (Dobrowolski,
 * "Swing-twist decomposition in Clifford algebra", 2015).
 */
import { d, std } from 'typegpu';
import { between, locationOf, moved } from '../../core/bodies/locations.ts';
import { NONE } from '../../core/constants.ts';
import { axesOf, compose, conjugate, rotate, unrotate } from '../../core/math/quaternion.ts';
import { Frame, WorldPose, type Location } from '../../core/schemas.ts';
import { Core } from '../../core/state.ts';
import { ATAN2_BIAS } from '../../core/tolerances.ts';
import { JointKind, TILTS } from './constants.ts';
import { Joints } from './state.ts';

export const Frames = d.struct({ a: Frame, b: Frame });

/** Where one of a joint's frames was when it was made. `anchoring` is as in `JointSpec`. */
function initialFrameOf(index: number, given: WorldPose, anchoring: number): WorldPose {
  'use gpu';
  let frame = WorldPose(given);
  if (anchoring === 1) frame = WorldPose(Joints.$.joints[index].poseA);
  if (anchoring === 2) frame = WorldPose(Joints.$.joints[index].poseB);
  frame.rotation = d.vec4f(given.rotation);
  return frame;
}

const InitialFrames = d.struct({ a: WorldPose, b: WorldPose });

/** A joint's two frames in the world, when it was made. */
export function initialFrames(index: number): d.Infer<typeof InitialFrames> {
  'use gpu';
  const spec = Joints.$.jointSpecs[index];
  return InitialFrames({
    a: initialFrameOf(index, spec.frameA, spec.anchoring.x),
    b: initialFrameOf(index, spec.frameB, spec.anchoring.y),
  });
}

/** Moves a frame with its body, which had `pose` at creation. The position is relative to the centre of mass. */
function frameOnBody(frame: WorldPose, slot: number, pose: WorldPose): Frame {
  'use gpu';
  const origin = Core.$.frames[slot];
  const rotation = Core.$.bodies[slot].rotation;
  const local = origin.position + rotate(origin.rotation, unrotate(pose.rotation, between(pose, frame)));
  const turn = compose(origin.rotation, compose(conjugate(pose.rotation), frame.rotation));
  return Frame({ position: rotate(rotation, local), rotation: compose(rotation, turn) });
}

/** The current frames, each relative to its body's centre of mass. For the world, that centre is the anchor. */
export function currentFrames(index: number): d.Infer<typeof Frames> {
  'use gpu';
  const spec = Joints.$.jointSpecs[index];
  const initial = initialFrames(index);
  let a = Frame({ position: d.vec3f(), rotation: initial.a.rotation });
  if (spec.a !== NONE) a = frameOnBody(initial.a, spec.a, Joints.$.joints[index].poseA);
  return Frames({ a, b: frameOnBody(initial.b, spec.b, Joints.$.joints[index].poseB) });
}

export function centreOfA(index: number): Location {
  'use gpu';
  const slot = Joints.$.jointSpecs[index].a;
  if (slot === NONE) return moved(initialFrames(index).a, d.vec3f());
  return locationOf(slot);
}

function angleOf(sine: number, cosine: number): number {
  'use gpu';
  return std.atan2(sine, cosine + std.select(0, ATAN2_BIAS, cosine === 0));
}

function unwrapped(angle: number, near: number): number {
  'use gpu';
  return angle + 2 * Math.PI * std.round((near - angle) / (2 * Math.PI));
}

/** The twist of the second frame about the first's x axis, in radians, unwrapped to be nearest to `near`. */
export function twistOf(first: d.v4f, second: d.v4f, near: number): number {
  'use gpu';
  const relative = compose(conjugate(first), second);
  return unwrapped(2 * angleOf(relative.x, relative.w), near);
}

/** The Euler angles of the second frame: about the first's z, then the new y, and then its own x. */
export function eulerAnglesOf(first: d.m3x3f, second: d.m3x3f, near: d.v3f): d.v3f {
  'use gpu';
  const x = second.columns[0] * first;
  const z = first.columns[2] * second;
  return d.vec3f(
    unwrapped(angleOf(z.y, z.z), near.x),
    angleOf(-x.z, std.length(x.xy)),
    unwrapped(angleOf(x.y, x.x), near.z),
  );
}

/** Whether a joint turns about its x axis at most. */
export function isOneAxis(modes: number): boolean {
  'use gpu';
  return (modes & TILTS) === TILTS;
}

/** A joint's angles, given its frames' rotations and the last ones known. */
export function anglesOf(index: number, first: d.v4f, second: d.v4f): d.v3f {
  'use gpu';
  const spec = Joints.$.jointSpecs[index];
  const near = spec.startAngles + Joints.$.joints[index].angles;
  if (spec.kind === JointKind.generic && !isOneAxis(spec.modes))
    return eulerAnglesOf(axesOf(first), axesOf(second), near);
  return d.vec3f(twistOf(first, second, near.x), 0, 0);
}

/** A pulley's whole length, given the vectors from its two fixed points to its anchors. */
export function ropeLengthOf(index: number, toA: d.v3f, toB: d.v3f): number {
  'use gpu';
  return std.length(toA) + Joints.$.jointSpecs[index].ratio * std.length(toB);
}

/** Of a distance joint or a pulley, when it was made. */
export function initialLength(index: number): number {
  'use gpu';
  const spec = Joints.$.jointSpecs[index];
  const frames = initialFrames(index);
  if (spec.kind !== JointKind.pulley) return std.length(between(frames.b, frames.a));
  return ropeLengthOf(index, between(spec.over[0], frames.a), between(spec.over[1], frames.b));
}
