import { d } from 'typegpu';
import { isPresent } from '../../core/bodies/flags.ts';
import { poseOf } from '../../core/bodies/frames.ts';
import { kernel, wideKernel } from '../../core/kernel.ts';
import { Core } from '../../core/state.ts';
import { Edits } from './state.ts';

function put(at: number, v: d.v3f): void {
  'use gpu';
  Core.$.readings[at] = v.x;
  Core.$.readings[at + 1] = v.y;
  Core.$.readings[at + 2] = v.z;
}

/**
 * One of `count` requested bodies: writes its own part of `readings`, which has all positions, then all rotations,
 * velocities, spins and remainders.
 */
export const readBodies = wideKernel((index, count) => {
  'use gpu';
  const slot = Core.$.readSlots[index];
  const pose = poseOf(slot);
  const motion = Core.$.motions[slot];
  put(3 * index, pose.position);
  put(3 * count + 4 * index, pose.rotation.xyz);
  Core.$.readings[3 * count + 4 * index + 3] = pose.rotation.w;
  put(7 * count + 3 * index, motion.velocity);
  put(10 * count + 3 * index, motion.spin);
  put(13 * count + 3 * index, pose.remainder);
});

/** One requested body: writes the lowest 24 bits of its flags, which an f32 holds exactly. */
export const readFlags = kernel((index) => {
  'use gpu';
  Core.$.readings[index] = d.f32(Core.$.bodies[Core.$.readSlots[index]].flags & 0xffffff);
});

/** One requested body: writes its own two vectors of `poses`. The position has 1 in w if the body is present. */
export const writePoses = kernel((index) => {
  'use gpu';
  const slot = Core.$.readSlots[index];
  const pose = poseOf(slot);
  Edits.$.poses[2 * index] = d.vec4f(pose.position, d.f32(isPresent(Core.$.bodies[slot].flags)));
  Edits.$.poses[2 * index + 1] = d.vec4f(pose.rotation);
});
