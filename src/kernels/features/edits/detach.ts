import { d } from 'typegpu';
import { poseFrom, poseOf, setPose } from '../../core/bodies/frames.ts';
import { moved, offsetBetween } from '../../core/bodies/locations.ts';
import { velocityAt } from '../../core/bodies/points.ts';
import { kernel } from '../../core/kernel.ts';
import { compose, rotate } from '../../core/math/quaternion.ts';
import { Core } from '../../core/state.ts';

/** Runs once, for a new body whose pose is as yet in its parent's frame: puts it there, moving as the parent does. */
export const placeDetached = kernel((_index, parent) => {
  'use gpu';
  const slot = Core.$.readSlots[0];
  const local = poseOf(slot);
  const origin = poseOf(parent);
  const location = moved(origin, rotate(origin.rotation, local.position + local.remainder));
  setPose(slot, poseFrom(location, compose(origin.rotation, local.rotation)));
  Core.$.motions[slot].velocity = velocityAt(parent, offsetBetween(parent, slot));
  Core.$.motions[slot].spin = d.vec3f(Core.$.motions[parent].spin);
});
