import { d, std } from 'typegpu';
import { Flag } from '../constants.ts';
import { wideKernel } from '../kernel.ts';
import { compose, conjugate, rotate, turnBetween } from '../math/quaternion.ts';
import { Frame, WorldPose, type Location } from '../schemas.ts';
import { Core } from '../state.ts';
import { setEnabled } from './activate.ts';
import { activateBlock } from './active-blocks.ts';
import { hasFlag, hasMoved } from './flags.ts';
import { between, locationOf, moved, setLocation } from './locations.ts';

export function poseFrom(location: Location, rotation: d.v4f): WorldPose {
  'use gpu';
  return WorldPose({ position: location.position, rotation, remainder: location.remainder });
}

/** Where a frame that is fixed in a body lies in the world. */
export function inWorld(slot: number, frame: Frame): WorldPose {
  'use gpu';
  const rotation = Core.$.bodies[slot].rotation;
  return poseFrom(moved(locationOf(slot), rotate(rotation, frame.position)), compose(rotation, frame.rotation));
}

/** The pose that users see: that of the shape's origin, rather than of its centre of mass and principal axes. */
export function poseOf(slot: number): WorldPose {
  'use gpu';
  return inWorld(slot, Core.$.frames[slot]);
}

/** Where a body's centre of mass and principal axes would be, with its shape's origin at a pose. */
export function centreAt(slot: number, pose: WorldPose): WorldPose {
  'use gpu';
  const frame = Core.$.frames[slot];
  const rotation = compose(pose.rotation, conjugate(frame.rotation));
  return poseFrom(moved(pose, std.neg(rotate(rotation, frame.position))), rotation);
}

export function setPose(slot: number, pose: WorldPose): void {
  'use gpu';
  const centre = centreAt(slot, pose);
  setLocation(slot, centre);
  Core.$.bodies[slot].rotation = d.vec4f(centre.rotation);
}

/** Sets the velocities that take a kinematic body to a pose in one step, of which there are `rate` in a second. */
export function aimAt(slot: number, pose: WorldPose, rate: number): void {
  'use gpu';
  const body = Core.$.bodies[slot];
  const centre = centreAt(slot, pose);
  Core.$.motions[slot].velocity = between(locationOf(slot), centre) * rate;
  Core.$.motions[slot].spin = turnBetween(body.rotation, centre.rotation) * rate;
  body.flags = (body.flags & ~d.u32(Flag.reachedTarget | Flag.character)) | Flag.hasTarget;
}

/** One slot: a compound's part takes its pose, velocity and state from its owner, which is never a part itself. */
export const placeParts = wideKernel((slot) => {
  'use gpu';
  const part = Core.$.bodies[slot];
  if (!hasFlag(part.flags, Flag.part)) return;
  const ownerFlags = Core.$.bodies[part.owner].flags;
  if (!hasMoved(ownerFlags) && !hasFlag(part.flags, Flag.awake)) return;
  setEnabled(slot, !hasFlag(ownerFlags, Flag.disabled));
  // A part that has been edited stays awake until a step has seen it.
  const isAwake = hasMoved(ownerFlags) || hasFlag(part.flags, Flag.pairsInvalid | Flag.edited);
  part.flags = (part.flags & ~d.u32(Flag.awake)) | std.select(d.u32(0), d.u32(Flag.awake), isAwake);
  activateBlock(slot);
  const origin = Core.$.frames[part.owner];
  const frame = Core.$.frames[slot];
  const pose = inWorld(
    part.owner,
    Frame({
      position: origin.position + rotate(origin.rotation, frame.position),
      rotation: compose(origin.rotation, frame.rotation),
    }),
  );
  const owner = Core.$.motions[part.owner];
  const lever = between(locationOf(part.owner), pose);
  Core.$.motions[slot].velocity = owner.velocity + std.cross(owner.spin, lever);
  Core.$.motions[slot].spin = d.vec3f(owner.spin);
  setLocation(slot, pose);
  part.rotation = d.vec4f(pose.rotation);
});
