import { d, std } from 'typegpu';
import { buffers } from '../buffers.ts';
import { Change, Flag, NONE } from '../constants.ts';
import { kernel } from '../kernel.ts';
import { scaleAlongAxes } from '../math/quaternion.ts';
import { Frame, Material, Screw } from '../schemas.ts';
import { poseOf, setPose } from './frames.ts';
import { hasFlag } from './traits.ts';

function rebuild(index: number): void {
  'use gpu';
  const edit = buffers.$.edits[index];
  const body = buffers.$.bodies[edit.slot];
  buffers.$.frames[edit.slot] = Frame(edit.frame);
  buffers.$.nodes[edit.slot].ease = d.vec3f(1);
  body.flags = edit.body.flags | Flag.renewed;
  body.size = d.vec3f(edit.body.size);
  body.radius = edit.body.radius;
  body.inverseInertia = d.vec3f(edit.body.inverseInertia);
  body.inverseMass = edit.body.inverseMass;
  body.owner = edit.body.owner;
  body.data = edit.body.data;
  body.child = edit.body.child;
  body.id = edit.body.id;
}

function setState(index: number): void {
  'use gpu';
  const edit = buffers.$.edits[index];
  const body = buffers.$.bodies[edit.slot];
  const motion = buffers.$.motions[edit.slot];
  if (hasFlag(edit.changes, Change.position | Change.rotation | Change.build)) {
    const pose = poseOf(edit.slot);
    if (hasFlag(edit.changes, Change.position)) pose.position = d.vec3f(edit.position);
    if (hasFlag(edit.changes, Change.rotation)) pose.rotation = d.vec4f(edit.rotation);
    if (hasFlag(edit.changes, Change.build)) rebuild(index);
    setPose(edit.slot, pose);
  }
  if (hasFlag(edit.changes, Change.velocity)) motion.velocity = d.vec3f(edit.velocity);
  if (hasFlag(edit.changes, Change.spin)) motion.spin = d.vec3f(edit.spin);
  if (hasFlag(edit.changes, Change.clearLoad)) buffers.$.loads[edit.slot] = Screw();
  if (hasFlag(edit.changes, Change.material)) {
    buffers.$.materials[edit.slot] = Material(edit.material);
    body.friction = edit.body.friction;
    body.restitution = edit.body.restitution;
    body.group = edit.body.group;
    body.resistance = d.vec2f(edit.body.resistance);
  }
}

function push(index: number): void {
  'use gpu';
  const edit = buffers.$.edits[index];
  const body = buffers.$.bodies[edit.slot];
  let torque = d.vec3f(edit.spin);
  if (hasFlag(edit.changes, Change.atPoint)) torque += std.cross(edit.position - body.position, edit.velocity);
  if (hasFlag(edit.changes, Change.force)) {
    buffers.$.loads[edit.slot].linear += edit.velocity;
    buffers.$.loads[edit.slot].angular += torque;
  } else {
    const motion = buffers.$.motions[edit.slot];
    motion.velocity += edit.velocity * body.inverseMass;
    motion.spin += scaleAlongAxes(body.rotation, body.inverseInertia, torque);
  }
}

/** A body's first edit in the batch applies all of that body's edits in order, so no two invocations share a body. */
export const applyEdits = kernel((first) => {
  'use gpu';
  if (hasFlag(buffers.$.edits[first].changes, Change.follows)) return;
  for (let index = d.u32(first); index !== NONE; index = buffers.$.edits[index].next) {
    if (hasFlag(buffers.$.edits[index].changes, Change.impulse | Change.force)) push(index);
    else setState(index);
  }
});
