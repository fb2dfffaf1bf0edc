import { d } from 'typegpu';
import { buffers } from '../buffers.ts';
import { kernel, wideKernel } from '../kernel.ts';
import { poseOf } from './frames.ts';
import { isPresent } from './traits.ts';

function put(at: number, v: d.v3f): void {
  'use gpu';
  buffers.$.readings[at] = v.x;
  buffers.$.readings[at + 1] = v.y;
  buffers.$.readings[at + 2] = v.z;
}

/** One of `count` bodies asked for. `readings` gets all positions, then rotations, velocities and spins. */
export const readBodies = wideKernel((index, count) => {
  'use gpu';
  const slot = buffers.$.readSlots[index];
  const pose = poseOf(slot);
  const motion = buffers.$.motions[slot];
  put(3 * index, pose.position);
  put(3 * count + 4 * index, pose.rotation.xyz);
  buffers.$.readings[3 * count + 4 * index + 3] = pose.rotation.w;
  put(7 * count + 3 * index, motion.velocity);
  put(10 * count + 3 * index, motion.spin);
});

/** One of the bodies asked for. Its flags are few enough bits for an f32 to hold. */
export const readFlags = kernel((index) => {
  'use gpu';
  buffers.$.readings[index] = d.f32(buffers.$.bodies[buffers.$.readSlots[index]].flags);
});

/** One of the bodies asked for. */
export const writePoses = kernel((index) => {
  'use gpu';
  const slot = buffers.$.readSlots[index];
  const pose = poseOf(slot);
  buffers.$.poses[2 * index] = d.vec4f(pose.position, d.f32(isPresent(buffers.$.bodies[slot].flags)));
  buffers.$.poses[2 * index + 1] = d.vec4f(pose.rotation);
});
