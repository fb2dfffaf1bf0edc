/** Prepares joints for the substeps, warm-starts them, and notes their results afterward. */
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
import { mayBuckle, tellBody } from './buckling.ts';
import { ALL_ANGULAR, JointKind, Mode } from './constants.ts';
import { addVelocity, isMovable, scaled, stableInertiaOf } from './ends.ts';
import { formOf, isWeld } from './forms.ts';
import { anglesOf, centreOfA, currentFrames, initialFrames, initialLength } from './geometry.ts';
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

function prepareFrames(index: number): void {
  'use gpu';
  const spec = Joints.$.jointSpecs[index];
  const link = Joints.$.links[index];
  const frames = currentFrames(index);
  const records = d.vec2u(recordOf(spec.a), recordOf(spec.b));
  link.records = d.vec2u(records);
  link.slots = std.select(records, records.yx, std.eq(records, d.vec2u())) - d.vec2u(1);
  link.frameA = Frame(frames.a);
  link.frameB = Frame(frames.b);
  link.armLengths = d.vec2f(std.length(frames.a.position), std.length(frames.b.position));
  link.offset = between(centreOfA(index), locationOf(spec.b));
  link.length = spec.length;
  if (spec.length < 0) link.length = initialLength(index);
  if (spec.pull.z > 0) link.goal = goalOf(index);
  if (spec.kind !== JointKind.pulley) return;
  link.offset = between(spec.over[0], centreOfA(index));
  link.otherOffset = between(spec.over[1], locationOf(spec.b));
}

/** A limb that goes on rocking gets a little friction, as a body that goes on rolling does. See `islands/rattling.ts`. */
function dampRattling(index: number): void {
  'use gpu';
  const spec = Joints.$.jointSpecs[index];
  const joint = Joints.$.joints[index];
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

/** One joint: fills in its own link, and scales its own warm start to its substeps. Its list's key is atomic. */
export const prepareJoints = wideKernel((index) => {
  'use gpu';
  const spec = Joints.$.jointSpecs[index];
  const joint = Joints.$.joints[index];
  const link = Joints.$.links[index];
  const acts = isJointActive(index);
  link.kind = std.select(d.u32(JointKind.none), spec.kind, acts);
  link.modes = spec.modes;
  link.next = spec.next;
  link.previous = spec.previous;
  if (!acts) return;
  std.atomicStore(Joints.$.jointKeys[spec.head], spec.key);
  link.place = spec.place;
  link.extraSubsteps = 0;
  if (counter(Core.counters.extraSubsteps) !== 0) link.extraSubsteps = extraSubstepsOf(index);
  link.substep = substepLength(link.extraSubsteps);
  link.friction = spec.friction;
  const crowding = std.max(d.f32(spec.valence) / LOOP_VALENCE, 1);
  link.stiffness = 1 / (crowding * crowding);
  link.isRunning = 0;
  if (hasFlag(spec.modes, Mode.rocks)) dampRattling(index);
  link.fragility = d.vec2f(1) / (d.vec2f(spec.breakForce, spec.breakTorque) * link.substep);
  if (spec.kind !== JointKind.gear) prepareFrames(index);
  if (joint.substep === link.substep) return;
  const scale = std.select(0, link.substep / std.max(joint.substep, TINY), joint.substep > 0);
  joint.substep = link.substep;
  joint.impulse = scaled(joint.impulse, scale);
  // A weld keeps its strain, or a wall that was bent would stay so. Over a large change it keeps its force, as others do.
  const keepsStrain = isWeld(formOf(index)) && std.abs(scale - 1) <= GRADUAL_CHANGE;
  joint.strain = scaled(joint.strain, std.select(scale, 1 / std.max(scale, TINY), keepsStrain));
  for (const end of tgpu.unroll(std.range(4))) joint.changes[end] = scaled(joint.changes[end], scale);
});

function warmEnd(index: number, at: number, slot: number, record: number, tension: number): void {
  'use gpu';
  if (isMovable(record)) {
    const change = SpatialVector(Joints.$.joints[index].changes[at]);
    if (Joints.$.links[index].kind < JointKind.gear)
      change.linear =
        Joints.$.joints[index].impulse.linear * Joints.$.jointedBodies[record].inverseMasses * (2 * d.f32(at) - 1);
    addVelocity(slot, change);
    Joints.$.jointedBodies[record].stableInertia += tension;
    if (mayBuckle(index)) tellBody(index, at);
    Joints.$.jointedBodies[record].isDriven |= d.u32(hasFlag(Joints.$.links[index].modes, Mode.drives));
  } else {
    Joints.$.joints[index].changes[at] = SpatialVector();
  }
}

/** One list of joints: applies the last step's changes of velocity again. It is free of races as their solves are. */
export const warmJoints = kernel((at) => {
  'use gpu';
  for (let index = Joints.$.jointOrder[at]; index !== NONE; index = Joints.$.links[index].next) {
    const link = Joints.$.links[index];
    if (link.kind === JointKind.none) continue;
    for (let end = d.u32(0); end < 2; end++) {
      if (link.kind === JointKind.gear) {
        const joint = Joints.$.links[std.select(Joints.$.jointSpecs[index].a, Joints.$.jointSpecs[index].b, end === 1)];
        for (let own = d.u32(0); own < 2; own++)
          warmEnd(index, 2 * end + own, joint.slots[own], joint.records[own], d.f32(0));
      } else {
        const tension = stableInertiaOf(Joints.$.joints[index].impulse.linear, link.armLengths[end], link.substep);
        const change = std.select(end, 2 * end, link.kind === JointKind.pulley);
        warmEnd(index, change, link.slots[end], link.records[end], tension);
      }
    }
  }
});

/** One joint, after the substeps. It writes its own records, and counters by atomics. */
export const finishJoints = kernel((index) => {
  'use gpu';
  const link = Joints.$.links[index];
  const joint = Joints.$.joints[index];
  if (link.kind === JointKind.none) return;
  if (joint.broken !== 0) {
    joint.impulse = SpatialVector();
    maxCounter(Joints.counters.jointBroke, 1);
  } else if (link.kind < JointKind.gear) {
    askForSubsteps(index);
    if (hasAngularRows(formOf(index)) || link.kind === JointKind.distance) return;
    // Nothing else has counted its turns.
    const first = compose(Joints.$.jointedBodies[link.records.x].turned, link.frameA.rotation);
    const second = compose(Joints.$.jointedBodies[link.records.y].turned, link.frameB.rotation);
    joint.angles = anglesOf(index, first, second) - Joints.$.jointSpecs[index].startAngles;
  }
});

/** One joint, before the pass's substeps are settled: asks for its own, and clears its key. */
export const beginJoints = kernel((index) => {
  'use gpu';
  std.atomicStore(Joints.$.jointKeys[index], NONE);
  const asked = Joints.$.joints[index].extraSubsteps;
  if (asked > 0 && isJointActive(index)) maxCounter(Core.counters.extraSubsteps, asked);
});

/** One of the host's changed records: copies it to its slot. */
export const writeJointSpecs = kernel((at) => {
  'use gpu';
  Joints.$.jointSpecs[Core.$.readSlots[at]] = JointSpec(Joints.$.specUploads[at]);
});
