/** Makes joints' links for the substeps, and hands their results back afterward. */
import { tgpu, d, std } from 'typegpu';
import { isAwakeBody } from '../../core/bodies/filter.ts';
import { hasFlag } from '../../core/bodies/flags.ts';
import { between, locationOf } from '../../core/bodies/locations.ts';
import { Flag, NONE, SUBSTEPS } from '../../core/constants.ts';
import { counter, maxCounter } from '../../core/counters.ts';
import { kernel, wideKernel } from '../../core/kernel.ts';
import { compose, conjugate } from '../../core/math/quaternion.ts';
import { SpatialVector } from '../../core/math/spatial.ts';
import { TINY } from '../../core/math/vector.ts';
import { Frame } from '../../core/schemas.ts';
import { Core } from '../../core/state.ts';
import { extraSubstepsBetween, substepLength } from '../../core/substeps.ts';
import { LOOP_VALENCE, RATTLE_JOINT_RESISTANCE } from '../../core/tolerances.ts';
import { ALL_ANGULAR, JointKind, Mode } from './constants.ts';
import { scaled } from './ends.ts';
import { formOf, isWeld } from './forms.ts';
import { anglesOf, centreOfA, currentFrames, initialFrames, initialLength } from './geometry.ts';
import { groupsOf, linkOf, overList } from './lists.ts';
import { hasAngularRows } from './rows.ts';
import { JointSpec } from './schemas.ts';
import { Joints } from './state.ts';
import { askForSubsteps } from './substeps.ts';

/** The share by which a substep's length changes when there is one more or one fewer, at most, and a little to spare. */
const GRADUAL_CHANGE = 1.1 / SUBSTEPS;

function joinsAwakeBody(index: number): boolean {
  'use gpu';
  const spec = Joints.$.jointSpecs[index];
  const flags = Core.$.bodies[std.select(spec.a, spec.b, spec.a === NONE)].flags | Core.$.bodies[spec.b].flags;
  return (flags & (Flag.awake | Flag.disabled)) === Flag.awake && Joints.$.joints[index].broken === 0;
}

/** A gear acts while both its joints do. */
export function isJointActive(index: number): boolean {
  'use gpu';
  const spec = Joints.$.jointSpecs[index];
  if (spec.kind === JointKind.none) return false;
  if (spec.kind !== JointKind.gear) return joinsAwakeBody(index);
  return Joints.$.joints[index].broken === 0 && joinsAwakeBody(spec.a) && joinsAwakeBody(spec.b);
}

function recordOf(slot: number): number {
  'use gpu';
  if (slot === NONE) return 0;
  return std.select(d.u32(0), slot + 1, isAwakeBody(slot));
}

/** A ball joint's goal is given along a's own axes, or the world's. This gives it along those of a's frame. */
function goalOf(index: number): d.v4f {
  'use gpu';
  const spec = Joints.$.jointSpecs[index];
  let frame = d.vec4f(initialFrames(index).a.rotation);
  if (spec.a !== NONE) frame = compose(conjugate(Joints.$.joints[index].poseA.rotation), frame);
  return compose(conjugate(frame), compose(spec.goal, frame));
}

function prepareFrames(index: number, slot: number): void {
  'use gpu';
  const spec = Joints.$.jointSpecs[slot];
  const link = Joints.$.links[index];
  const frames = currentFrames(slot);
  const records = d.vec2u(recordOf(spec.a), recordOf(spec.b));
  link.records = d.vec2u(records);
  link.slots = std.select(records, records.yx, std.eq(records, d.vec2u())) - d.vec2u(1);
  link.frameA = Frame(frames.a);
  link.frameB = Frame(frames.b);
  link.armLengths = d.vec2f(std.length(frames.a.position), std.length(frames.b.position));
  link.offset = between(centreOfA(slot), locationOf(spec.b));
  link.length = spec.length;
  if (spec.length < 0) link.length = initialLength(slot);
  if (spec.pull.z > 0) link.goal = goalOf(slot);
  if (spec.kind !== JointKind.pulley) return;
  link.offset = between(spec.over[0], centreOfA(slot));
  link.otherOffset = between(spec.over[1], locationOf(spec.b));
}

/** A limb that goes on rocking gets a little friction, as a body that goes on rolling does. See `islands/rattling.ts`. */
function dampRattling(index: number, slot: number): void {
  'use gpu';
  const spec = Joints.$.jointSpecs[slot];
  const joint = Joints.$.joints[slot];
  const link = Joints.$.links[index];
  const a = Core.$.bodies[std.select(spec.a, spec.b, spec.a === NONE)];
  const b = Core.$.bodies[spec.b];
  if (!hasFlag(a.flags & b.flags, Flag.rattling)) return;
  const force = std.length(joint.impulse.linear) / std.max(joint.substep, TINY);
  link.friction += RATTLE_JOINT_RESISTANCE * std.min(a.radius, b.radius) * force;
  link.modes |= (~spec.modes & ALL_ANGULAR) * Mode.driven;
}

function extraSubstepsOf(index: number): number {
  'use gpu';
  const own = Joints.$.jointSpecs[index];
  const spec = Joints.$.jointSpecs[std.select(index, own.b, own.kind === JointKind.gear)];
  return extraSubstepsBetween(std.select(spec.a, spec.b, spec.a === NONE), spec.b);
}

/** Takes the last pass's results, scaled to this one's substeps. */
function takeWarmStart(index: number, slot: number): void {
  'use gpu';
  const joint = Joints.$.joints[slot];
  const link = Joints.$.links[index];
  const scale = std.select(0, link.substep / std.max(joint.substep, TINY), joint.substep > 0);
  // A weld keeps its strain, or a wall that was bent would stay so. Over a large change it keeps its force, as others do.
  const keepsStrain = isWeld(formOf(index)) && std.abs(scale - 1) <= GRADUAL_CHANGE;
  link.impulse = scaled(joint.impulse, scale);
  link.strain = scaled(joint.strain, std.select(scale, 1 / std.max(scale, TINY), keepsStrain));
  link.spinChanges = [joint.changes[0].angular * scale, joint.changes[1].angular * scale];
  link.angles = d.vec3f(joint.angles);
  joint.substep = link.substep;
  if (link.kind < JointKind.gear) return;
  for (const end of tgpu.unroll(std.range(4))) joint.changes[end] = scaled(joint.changes[end], scale);
}

function prepareLink(index: number, slot: number): void {
  'use gpu';
  const spec = Joints.$.jointSpecs[slot];
  const link = Joints.$.links[index];
  Joints.$.joints[slot].link = index;
  link.joint = slot;
  link.kind = spec.kind;
  link.modes = spec.modes;
  link.place = spec.place;
  link.extraSubsteps = 0;
  if (counter(Core.counters.extraSubsteps) !== 0) link.extraSubsteps = extraSubstepsOf(slot);
  link.substep = substepLength(link.extraSubsteps);
  link.friction = spec.friction;
  const crowding = std.max(d.f32(spec.valence) / LOOP_VALENCE, 1);
  link.stiffness = 1 / (crowding * crowding);
  link.isRunning = 0;
  if (hasFlag(spec.modes, Mode.rocks)) dampRattling(index, slot);
  link.fragility = d.vec2f(1) / (d.vec2f(spec.breakForce, spec.breakTorque) * link.substep);
  if (spec.kind !== JointKind.gear) prepareFrames(index, slot);
  takeWarmStart(index, slot);
}

/** One list: fills in its own links. */
export const prepareJoints = wideKernel((list) => {
  'use gpu';
  const groups = groupsOf(list);
  let slot = Joints.$.jointLists[list].first;
  for (let group = groups.x; group < groups.y; group++) {
    const index = linkOf(list, group);
    Joints.$.links[index].kind = JointKind.none;
    if (slot === NONE) continue;
    if (isJointActive(slot)) prepareLink(index, slot);
    slot = Joints.$.jointSpecs[slot].next;
  }
});

/** Where a joint has no angular rows, nothing else has counted its turns. */
function finalAnglesOf(index: number): d.v3f {
  'use gpu';
  const link = Joints.$.links[index];
  if (hasAngularRows(formOf(index)) || link.kind === JointKind.distance) return d.vec3f(link.angles);
  const first = compose(Joints.$.jointedBodies[link.records.x].turned, link.frameA.rotation);
  const second = compose(Joints.$.jointedBodies[link.records.y].turned, link.frameB.rotation);
  return anglesOf(link.joint, first, second) - Joints.$.jointSpecs[link.joint].startAngles;
}

/** One list, after the substeps. It writes its own joints, and counters by atomics. */
export const finishJoints = wideKernel(
  overList((index) => {
    'use gpu';
    const link = Joints.$.links[index];
    const joint = Joints.$.joints[link.joint];
    joint.impulse = SpatialVector(link.impulse);
    if (joint.broken !== 0) {
      joint.impulse = SpatialVector();
      joint.angles = std.select(joint.angles, link.angles, link.kind < JointKind.gear);
      maxCounter(Joints.counters.jointBroke, 1);
    } else if (link.kind < JointKind.gear) {
      joint.strain = SpatialVector(link.strain);
      for (const end of tgpu.unroll(std.range(2))) joint.changes[end].angular = d.vec3f(link.spinChanges[end]);
      joint.angles = finalAnglesOf(index);
      askForSubsteps(index);
    }
  }),
);

/** One joint, before the pass's substeps are settled: asks for its own, and if it is a list's first, sets that one's key. */
export const beginJoints = kernel((slot) => {
  'use gpu';
  const spec = Joints.$.jointSpecs[slot];
  const asked = Joints.$.joints[slot].extraSubsteps;
  if (asked > 0 && isJointActive(slot)) maxCounter(Core.counters.extraSubsteps, asked);
  let active = std.select(d.u32(slot), d.u32(NONE), spec.kind === JointKind.none || spec.key === NONE);
  while (active !== NONE && !isJointActive(active)) active = Joints.$.jointSpecs[active].next;
  Joints.$.jointKeys[slot] = std.select(spec.key, d.u32(NONE), active === NONE);
  Joints.$.joints[slot].link = NONE;
});

/** One of the host's changed records: copies it to its slot. */
export const writeJointSpecs = kernel((at) => {
  'use gpu';
  Joints.$.jointSpecs[Core.$.readSlots[at]] = JointSpec(Joints.$.specUploads[at]);
});
