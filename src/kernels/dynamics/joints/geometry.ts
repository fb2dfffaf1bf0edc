/**
 * Joint frames and angles. A frame F is given in world space at creation, when its body has the pose P₀, so at the pose
 * P it is P P₀⁻¹ F. The twist about x is 2 atan2(q.x, q.w) for q = qa⁻¹ qb: the swing-twist decomposition (Dobrowolski,
 * "Swing-twist decomposition in Clifford algebra", 2015).
 */
import { d, std } from 'typegpu';
import { NONE } from '../../core/constants.ts';
import { compose, conjugate, rotate, unrotate } from '../../core/math/quaternion.ts';
import { roughLength } from '../../core/math/vector.ts';
import { Frame } from '../../core/schemas.ts';
import { Core } from '../../core/state.ts';
import { substepLength } from '../../core/substeps.ts';
import { ATAN2_BIAS } from '../../core/tolerances.ts';
import { Joints } from './state.ts';

export const Frames = d.struct({ a: Frame, b: Frame });

function anchorOf(index: number, own: d.v3f, anchoring: number): d.v3f {
  'use gpu';
  const joint = Joints.$.joints[index];
  return std.select(std.select(own, joint.poseB.position, anchoring === 2), joint.poseA.position, anchoring === 1);
}

/** A joint's two frames in the world, when it was made. */
export function initialFrames(index: number): d.Infer<typeof Frames> {
  'use gpu';
  const spec = Joints.$.jointSpecs[index];
  return Frames({
    a: Frame({ position: anchorOf(index, spec.frameA.position, spec.anchoring.x), rotation: spec.frameA.rotation }),
    b: Frame({ position: anchorOf(index, spec.frameB.position, spec.anchoring.y), rotation: spec.frameB.rotation }),
  });
}

/** Moves a frame with its body, which had `pose` at creation. The position is relative to the centre of mass. */
function frameOnBody(frame: Frame, slot: number, pose: Frame): Frame {
  'use gpu';
  const origin = Core.$.frames[slot];
  const rotation = Core.$.bodies[slot].rotation;
  const local = origin.position + rotate(origin.rotation, unrotate(pose.rotation, frame.position - pose.position));
  const turn = compose(origin.rotation, compose(conjugate(pose.rotation), frame.rotation));
  return Frame({ position: rotate(rotation, local), rotation: compose(rotation, turn) });
}

/** The current frames, each relative to its body's centre of mass. For the world, that centre is the anchor. */
export function currentFrames(index: number): d.Infer<typeof Frames> {
  'use gpu';
  const spec = Joints.$.jointSpecs[index];
  const frames = initialFrames(index);
  if (spec.a === NONE) frames.a.position = d.vec3f();
  else frames.a = frameOnBody(frames.a, spec.a, Joints.$.joints[index].poseA);
  frames.b = frameOnBody(frames.b, spec.b, Joints.$.joints[index].poseB);
  return frames;
}

export function centreOfA(index: number): d.v3f {
  'use gpu';
  const slot = Joints.$.jointSpecs[index].a;
  if (slot === NONE) return d.vec3f(initialFrames(index).a.position);
  return d.vec3f(Core.$.bodies[slot].position);
}

/** The twist of the second frame about the first's x axis, in radians, unwrapped to be nearest to `near`. */
export function twistOf(first: d.v4f, second: d.v4f, near: number): number {
  'use gpu';
  const between = compose(conjugate(first), second);
  const angle = 2 * std.atan2(between.x, between.w + std.select(0, ATAN2_BIAS, between.w === 0));
  return angle + 2 * Math.PI * std.round((near - angle) / (2 * Math.PI));
}

/** The least inertia that is stable under a joint's tension: the geometric stiffness |r| |λ| / h, times h². */
export function stableInertiaOf(impulse: d.v3f, arm: d.v3f): number {
  'use gpu';
  return std.length(arm) * roughLength(impulse) * substepLength();
}
