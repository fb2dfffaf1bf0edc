/**
 * Joint frames and angles. A frame F is given in world space at creation, when its body has the pose P₀, so at the pose
 * P it is P P₀⁻¹ F. The twist about x is 2 atan2(q.x, q.w) for q = qa⁻¹ qb: the swing-twist decomposition (Dobrowolski,
 * "Swing-twist decomposition in Clifford algebra", 2015).
 */
import { d, std } from 'typegpu';
import { between, locationOf, moved } from '../../core/bodies/locations.ts';
import { NONE } from '../../core/constants.ts';
import { compose, conjugate, rotate, unrotate } from '../../core/math/quaternion.ts';
import { roughLength } from '../../core/math/vector.ts';
import { Frame, WorldPose, type Location } from '../../core/schemas.ts';
import { Core } from '../../core/state.ts';
import { ATAN2_BIAS } from '../../core/tolerances.ts';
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

/** The twist of the second frame about the first's x axis, in radians, unwrapped to be nearest to `near`. */
export function twistOf(first: d.v4f, second: d.v4f, near: number): number {
  'use gpu';
  const relative = compose(conjugate(first), second);
  const angle = 2 * std.atan2(relative.x, relative.w + std.select(0, ATAN2_BIAS, relative.w === 0));
  return angle + 2 * Math.PI * std.round((near - angle) / (2 * Math.PI));
}

/** The least inertia that is stable under a joint's tension: the geometric stiffness |r| |λ| / h, times h². */
export function stableInertiaOf(impulse: d.v3f, arm: d.v3f): number {
  'use gpu';
  return std.length(arm) * roughLength(impulse) * Core.$.params.substep;
}
