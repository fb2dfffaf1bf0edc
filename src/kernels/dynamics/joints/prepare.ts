/** Converts joints to the solver's links before the substeps, stores the results after them, and reports joints. */
import { d, std } from 'typegpu';
import { isAwake } from '../../core/bodies/filter.ts';
import { hasFlag } from '../../core/bodies/flags.ts';
import { poseFrom } from '../../core/bodies/frames.ts';
import { inverseInertiaOf } from '../../core/bodies/impulses.ts';
import { between, locationOf, moved } from '../../core/bodies/locations.ts';
import { FAR, Flag, NONE, Trait } from '../../core/constants.ts';
import { maxCounter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { rotate } from '../../core/math/quaternion.ts';
import { plusScaled, SpatialVector } from '../../core/math/spatial.ts';
import { largest, middleOf, smallest } from '../../core/math/vector.ts';
import { Frame } from '../../core/schemas.ts';
import { Core } from '../../core/state.ts';
import { ROUNDING_COMPLIANCE } from '../../core/tolerances.ts';
import { JointKind, LinkTag, Plan } from './constants.ts';
import { centreOfA, currentFrames, initialFrames, stableInertiaOf, twistOf } from './geometry.ts';
import { Drive, JointReport, LinkBody } from './schemas.ts';
import { Joints } from './state.ts';

export function isJointActive(index: number): boolean {
  'use gpu';
  const spec = Joints.$.jointSpecs[index];
  const flags = Core.$.bodies[std.select(spec.a, spec.b, spec.a === NONE)].flags | Core.$.bodies[spec.b].flags;
  return (flags & (Flag.awake | Flag.disabled)) === Flag.awake && Joints.$.joints[index].broken === 0;
}

function linkBodyOf(slot: number, isBody: boolean, frame: Frame, change: SpatialVector, impulse: d.v3f): LinkBody {
  'use gpu';
  const body = Core.$.bodies[slot];
  const ease = Core.$.nodes[slot].ease * d.f32(isBody && isAwake(slot));
  const inertia = inverseInertiaOf(slot, ease.z);
  return LinkBody({
    arm: frame.position,
    slot,
    rotation: frame.rotation,
    diagonal: inertia.diagonal,
    offDiagonal: inertia.offDiagonal,
    inverseMass: body.inverseMass * ease.x,
    bracing: body.inverseMass * (ease.x - ease.y),
    locks: body.traits & Trait.translationLocks,
    isBody: d.f32(isBody),
    medianInverseInertia: middleOf(body.inverseInertia) * ease.z,
    leastCompliance: std.select(
      0,
      ROUNDING_COMPLIANCE * largest(body.inverseInertia) * ease.z,
      smallest(body.inverseInertia) === 0,
    ),
    stableInertia: stableInertiaOf(impulse, frame.position),
    change: plusScaled(SpatialVector(), change, d.f32(body.inverseMass * ease.x > 0)),
  });
}

function initialLength(index: number): number {
  'use gpu';
  return std.length(between(initialFrames(index).b, initialFrames(index).a));
}

/** A negative length stands for the length at creation. In a flipped link, angles and translations change sign. */
function driveOf(index: number, sign: number): Drive {
  'use gpu';
  const drive = Drive(Joints.$.jointSpecs[index].drive);
  if (Joints.$.jointSpecs[index].kind === JointKind.distance) {
    if (drive.limits.y < 0) drive.limits = d.vec2f(initialLength(index));
    if (drive.rest < 0) drive.rest = initialLength(index);
  } else if (sign < 0) {
    drive.limits = std.neg(drive.limits.yx);
    drive.rest = -drive.rest;
    if (drive.targetPosition < FAR / 2) drive.targetPosition = -drive.targetPosition;
    else drive.speed = -drive.speed;
  }
  return drive;
}

function signOf(tag: number): number {
  'use gpu';
  return std.select(d.f32(1), d.f32(-1), hasFlag(tag, LinkTag.flipped));
}

/** One link: fills in its own record from its joint and bodies. */
export const prepareJoints = kernel((at) => {
  'use gpu';
  const tag = Joints.$.jointPlan[Plan.links + at];
  const index = tag & LinkTag.joint;
  const spec = Joints.$.jointSpecs[index];
  const joint = Joints.$.joints[index];
  const link = Joints.$.links[at];
  link.continues = d.u32(hasFlag(tag, LinkTag.continues));
  link.broke = 0;
  const acts = isJointActive(index);
  const frames = currentFrames(index);
  const offset = between(centreOfA(index), locationOf(spec.b));
  const impulse = joint.impulse.linear * d.f32(acts);
  const a = linkBodyOf(
    std.select(spec.a, spec.b, spec.a === NONE),
    spec.a !== NONE,
    frames.a,
    plusScaled(SpatialVector(), joint.changeA, d.f32(acts)),
    impulse,
  );
  const b = linkBodyOf(spec.b, true, frames.b, plusScaled(SpatialVector(), joint.changeB, d.f32(acts)), impulse);
  if (signOf(tag) > 0) {
    link.p = LinkBody(a);
    link.n = LinkBody(b);
  } else {
    link.p = LinkBody(b);
    link.n = LinkBody(a);
  }
  link.offset = offset * signOf(tag);
  link.kind = std.select(d.u32(JointKind.none), spec.kind, acts);
  link.drive = driveOf(index, signOf(tag));
  link.position = (spec.startAngle + joint.angle) * signOf(tag);
  link.activeSet = d.vec4f(joint.activeSet);
  link.impulse = plusScaled(SpatialVector(), joint.impulse, signOf(tag));
});

/** One link: stores its impulses in its joint for warm starting. No joint has two links. */
export const storeJoints = kernel((at) => {
  'use gpu';
  const link = Joints.$.links[at];
  if (link.kind === JointKind.none && link.broke === 0) return;
  const tag = Joints.$.jointPlan[Plan.links + at];
  const joint = Joints.$.joints[tag & LinkTag.joint];
  if (signOf(tag) > 0) {
    joint.changeA = SpatialVector(link.p.change);
    joint.changeB = SpatialVector(link.n.change);
  } else {
    joint.changeA = SpatialVector(link.n.change);
    joint.changeB = SpatialVector(link.p.change);
  }
  joint.activeSet = d.vec4f(link.activeSet);
  joint.impulse = plusScaled(SpatialVector(), link.impulse, signOf(tag) * d.f32(1 - link.broke));
  joint.angle = link.position * signOf(tag) - Joints.$.jointSpecs[tag & LinkTag.joint].startAngle;
  joint.broken = link.broke;
  maxCounter(Joints.counters.jointBroke, link.broke);
});

/** One requested joint: writes its own report. */
export const reportJoints = kernel((at) => {
  'use gpu';
  const index = Core.$.readSlots[at];
  const spec = Joints.$.jointSpecs[index];
  const joint = Joints.$.joints[index];
  const frames = currentFrames(index);
  const centre = locationOf(spec.b);
  const apart = between(centreOfA(index), centre) + (frames.b.position - frames.a.position);
  let position = twistOf(frames.a.rotation, frames.b.rotation, spec.startAngle + joint.angle);
  if (spec.kind === JointKind.slider) position = std.dot(apart, rotate(frames.a.rotation, d.vec3f(1, 0, 0)));
  if (spec.kind === JointKind.distance) position = std.length(apart);
  const load = plusScaled(SpatialVector(), joint.impulse, Core.$.params.massUnit / Core.$.params.substep);
  Joints.$.jointReports[at] = JointReport({
    frameA: poseFrom(moved(centreOfA(index), frames.a.position), frames.a.rotation),
    frameB: poseFrom(moved(centre, frames.b.position), frames.b.rotation),
    force: load.linear,
    torque: load.angular,
    position,
    broken: d.f32(joint.broken > 0),
    length: initialLength(index),
  });
});
