import { norm, range, rotate, sub } from './maths.js';

export const positionOf = async (world, joint) => (await world.readJoints([joint])).positions[0];

/** How far apart each joint's two anchors are. */
export async function gapsOf(world) {
  const { ids, anchors } = await world.readJoints();
  const at = (index) => [...anchors.subarray(3 * index, 3 * index + 3)];
  return range(ids.length).map((joint) => norm(sub(at(2 * joint), at(2 * joint + 1))));
}

export async function loadsOf(world, joints) {
  const { ids, forces } = await world.readJoints(joints);
  return range(ids.length).map((joint) => [...forces.subarray(3 * joint, 3 * joint + 3)]);
}

export const isAsleep = async (world, ids) => (await world.readStatus(ids)).asleep.every(Boolean);

export function turnJoint(turn, { anchor, axis, ...rest }) {
  return { ...rest, ...(anchor && { anchor: rotate(turn, anchor) }), ...(axis && { axis: rotate(turn, axis) }) };
}
