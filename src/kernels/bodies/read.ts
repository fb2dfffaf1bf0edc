import type { d } from 'typegpu';
import { buffers } from '../buffers.ts';
import { kernel } from '../kernel.ts';
import { poseOf } from './frames.ts';

function put(at: number, v: d.v3f): void {
  'use gpu';
  buffers.$.readings[at] = v.x;
  buffers.$.readings[at + 1] = v.y;
  buffers.$.readings[at + 2] = v.z;
}

/** One of `count` bodies asked for. `readings` gets all positions, then rotations, velocities and spins. */
export const readBodies = kernel((index, count) => {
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
