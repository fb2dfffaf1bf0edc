import { d, std } from 'typegpu';
import { poseFrom } from '../../core/bodies/frames.ts';
import { between, locationOf, moved } from '../../core/bodies/locations.ts';
import { kernel } from '../../core/kernel.ts';
import { unrotate } from '../../core/math/quaternion.ts';
import { TINY } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { JointKind } from './constants.ts';
import { scaled } from './ends.ts';
import { anglesOf, centreOfA, currentFrames, initialLength, ropeLengthOf } from './geometry.ts';
import { JointReport } from './schemas.ts';
import { Joints } from './state.ts';

/** The joint whose frames stand for this one's: a gear's second. */
export function framedJointOf(index: number): number {
  'use gpu';
  const spec = Joints.$.jointSpecs[index];
  return std.select(d.u32(index), spec.b, spec.kind === JointKind.gear);
}

/** One requested joint: writes its own report. */
export const reportJoints = kernel((at) => {
  'use gpu';
  const joint = Joints.$.joints[Core.$.readSlots[at]];
  const index = framedJointOf(Core.$.readSlots[at]);
  const spec = Joints.$.jointSpecs[index];
  const frames = currentFrames(index);
  const centre = locationOf(spec.b);
  const anchorA = moved(centreOfA(index), frames.a.position);
  const anchorB = moved(centre, frames.b.position);
  const apart = between(centreOfA(index), centre) + (frames.b.position - frames.a.position);
  let offsets = unrotate(frames.a.rotation, apart);
  if (spec.kind === JointKind.distance) offsets = d.vec3f(std.length(apart), 0, 0);
  if (spec.kind === JointKind.pulley)
    offsets = d.vec3f(ropeLengthOf(index, between(spec.over[0], anchorA), between(spec.over[1], anchorB)), 0, 0);
  const load = scaled(
    joint.impulse,
    std.select(0, Core.$.params.massUnit / std.max(joint.substep, TINY), joint.substep > 0),
  );
  Joints.$.jointReports[at] = JointReport({
    frameA: poseFrom(anchorA, frames.a.rotation),
    frameB: poseFrom(anchorB, frames.b.rotation),
    force: load.linear,
    torque: load.angular,
    broken: d.f32(joint.broken > 0),
    length: initialLength(index),
    offsets,
    angles: anglesOf(index, frames.a.rotation, frames.b.rotation),
  });
});
