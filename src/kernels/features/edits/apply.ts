/** Applies the queued host writes (the command buffer) to bodies. */
import { d, std } from 'typegpu';
import { activate, activateUnmoved, setEnabled } from '../../core/bodies/activate.ts';
import { hasFlag, hasMoved } from '../../core/bodies/flags.ts';
import { aimAt, poseOf, setPose } from '../../core/bodies/frames.ts';
import { addImpulse, addLoad } from '../../core/bodies/impulses.ts';
import { between, locationOf, moved, setLocation } from '../../core/bodies/locations.ts';
import { Flag, NONE } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { compose, rotate, rotationBy } from '../../core/math/quaternion.ts';
import { SpatialVector } from '../../core/math/spatial.ts';
import { Frame, Location, Material, WorldPose } from '../../core/schemas.ts';
import { Core } from '../../core/state.ts';
import { Joints } from '../../dynamics/joints/state.ts';
import { isCompound } from '../../shapes/kinds.ts';
import { Kind } from '../../shapes/registry.ts';
import { Change } from './constants.ts';
import { Edits } from './state.ts';

function copyShape(index: number): void {
  'use gpu';
  const edit = Edits.$.edits[index];
  const original = Edits.$.edits[edit.original];
  const body = Core.$.bodies[edit.slot];
  Core.$.frames[edit.slot] = Frame(original.frame);
  body.size = d.vec3f(original.body.size);
  body.radius = original.body.radius;
  body.inverseInertia = d.vec3f(original.body.inverseInertia);
  body.inverseMass = original.body.inverseMass;
  body.owner = edit.owner;
  body.data = original.body.data;
  body.child = original.body.child;
  body.id = edit.id;
}

function rebuild(index: number): void {
  'use gpu';
  const original = Edits.$.edits[Edits.$.edits[index].original];
  const body = Core.$.bodies[Edits.$.edits[index].slot];
  copyShape(index);
  const kept = std.select(
    d.u32(0),
    body.flags & (Flag.disabled | Flag.jointed | Flag.faulty | Flag.character),
    hasFlag(original.body.flags, Flag.anyType),
  );
  body.flags = original.body.flags | kept | Flag.pairsInvalid;
}

/** Moves a body's record to its new centre of mass. Each point of the body keeps its place and its velocity. */
function recentre(index: number): void {
  'use gpu';
  const edit = Edits.$.edits[index];
  const body = Core.$.bodies[edit.slot];
  const motion = Core.$.motions[edit.slot];
  const lever = rotate(body.rotation, edit.position);
  const timeStep = edit.velocity.x;
  // A kinematic target is reached along a chord.
  const chord = (rotate(rotationBy(motion.spin * timeStep), lever) - lever) / timeStep;
  motion.velocity += std.select(std.cross(motion.spin, lever), chord, hasFlag(body.flags, Flag.hasTarget));
  setLocation(edit.slot, moved(locationOf(edit.slot), lever));
  body.rotation = std.normalize(compose(body.rotation, edit.rotation));
  copyShape(index);
  const gained = edit.body.flags & ~body.flags & Flag.unfiltered;
  if (!isCompound(body.flags) || gained !== 0) body.flags |= Flag.pairsInvalid;
  body.flags = (body.flags & ~d.u32(Flag.kind)) | Kind.compound | Flag.childChanged | gained;
}

/** The edit's pose, with the body's own for any part that it lacks. */
function requestedPose(index: number): WorldPose {
  'use gpu';
  const edit = Edits.$.edits[index];
  let pose = WorldPose({ position: edit.position, rotation: edit.rotation, remainder: edit.remainder });
  if (!hasFlag(edit.changes, Change.position)) pose = poseOf(edit.slot);
  if (hasFlag(edit.changes, Change.rotation)) pose.rotation = d.vec4f(edit.rotation);
  else pose.rotation = d.vec4f(poseOf(edit.slot).rotation);
  return pose;
}

function setState(index: number): void {
  'use gpu';
  const edit = Edits.$.edits[index];
  const body = Core.$.bodies[edit.slot];
  const motion = Core.$.motions[edit.slot];
  if (hasFlag(edit.changes, Change.position | Change.rotation | Change.definition)) {
    const pose = requestedPose(index);
    if (hasFlag(edit.changes, Change.definition)) rebuild(index);
    setPose(edit.slot, pose);
  }
  if (hasFlag(edit.changes, Change.children)) recentre(index);
  if (hasFlag(edit.changes, Change.velocity)) motion.velocity = d.vec3f(edit.velocity);
  if (hasFlag(edit.changes, Change.spin)) motion.spin = d.vec3f(edit.spin);
  if (hasFlag(edit.changes, Change.velocity | Change.spin)) body.flags &= ~d.u32(Flag.hasTarget | Flag.reachedTarget);
  if (hasFlag(edit.changes, Change.enable | Change.disable))
    setEnabled(edit.slot, hasFlag(edit.changes, Change.enable));
  if (hasFlag(edit.changes, Change.add)) Core.$.loads[edit.slot] = SpatialVector();
  if (hasFlag(edit.changes, Change.material)) {
    const original = Edits.$.edits[edit.original];
    let volume = original.material.volume;
    if (!hasFlag(edit.changes, Change.definition)) volume = Core.$.materials[edit.slot].volume;
    Core.$.materials[edit.slot] = Material(original.material);
    Core.$.materials[edit.slot].volume = volume;
    body.friction = original.body.friction;
    body.restitution = original.body.restitution;
    body.mask = original.body.mask;
    body.traits = original.body.traits;
    body.group = original.body.group;
    body.resistance = d.vec2f(original.body.resistance);
  }
}

function applyLoad(index: number): void {
  'use gpu';
  const edit = Edits.$.edits[index];
  let torque = d.vec3f(edit.spin);
  if (hasFlag(edit.changes, Change.atPoint))
    torque += std.cross(
      between(locationOf(edit.slot), Location({ position: edit.position, remainder: edit.remainder })),
      edit.velocity,
    );
  const given = SpatialVector({ linear: edit.velocity, angular: torque });
  if (hasFlag(edit.changes, Change.force)) addLoad(edit.slot, given);
  else addImpulse(edit.slot, given);
}

/** A character that is only turned stays one. */
function setTarget(index: number): void {
  'use gpu';
  const edit = Edits.$.edits[index];
  const kept = std.select(
    Core.$.bodies[edit.slot].flags & Flag.character,
    d.u32(0),
    hasFlag(edit.changes, Change.position),
  );
  aimAt(edit.slot, requestedPose(index), edit.velocity.x);
  Core.$.bodies[edit.slot].flags |= kept;
}

/** Each of a joint's two edits writes only its own fields. */
function attach(index: number): void {
  'use gpu';
  const edit = Edits.$.edits[index];
  const joint = Joints.$.joints[edit.joint];
  Core.$.bodies[edit.slot].flags |= Flag.jointed;
  if (hasFlag(edit.changes, Change.attachA)) {
    joint.poseA = poseOf(edit.slot);
    return;
  }
  joint.poseB = poseOf(edit.slot);
  joint.impulse = SpatialVector();
  joint.strain = SpatialVector();
  for (let end = 0; end < 4; end++) joint.changes[end] = SpatialVector();
  joint.angles = d.vec3f();
  joint.substep = 0;
  joint.extraSubsteps = 0;
  joint.broken = 0;
  joint.commandedStep = 0;
}

/** A body's first edit in the batch applies all of that body's edits in order, so no two invocations share a body. */
export const applyEdits = kernel((first) => {
  'use gpu';
  if (hasFlag(Edits.$.edits[first].changes, Change.follows)) return;
  const slot = Edits.$.edits[first].slot;
  // A new body's records are written before they are read. The other way round, each fresh page of memory faults twice.
  let before = d.u32(0);
  if (!hasFlag(Edits.$.edits[first].changes, Change.add)) before = Core.$.bodies[slot].flags;
  let isUnmoved = hasFlag(before, Flag.static) && !hasMoved(before);
  for (let index = d.u32(first); index !== NONE; index = Edits.$.edits[index].next) {
    isUnmoved = isUnmoved && hasFlag(Edits.$.edits[index].changes, Change.children);
    if (hasFlag(Edits.$.edits[index].changes, Change.impulse | Change.force)) applyLoad(index);
    else if (hasFlag(Edits.$.edits[index].changes, Change.target)) setTarget(index);
    else if (hasFlag(Edits.$.edits[index].changes, Change.attachA | Change.attachB)) attach(index);
    else setState(index);
  }
  if (isUnmoved && isCompound(before)) activateUnmoved(slot, before);
  else activate(slot, before);
});
