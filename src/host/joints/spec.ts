/** Converts a joint's options to its `JointSpec`, and a report back to options. */
import { Drive, JointReport, JointSpec, WorldPose } from '../../generated/layout.ts';
import { FAR, NONE } from '../../kernels/core/constants.ts';
import { JointKind } from '../../kernels/dynamics/joints/constants.ts';
import {
  add,
  AXES,
  composeRotations,
  cross,
  directionOf,
  dot,
  rotate,
  rotationOf,
  tripleAt,
  ZERO,
  type Pose,
  type Rotation,
  type Triple,
} from '../../math/algebra.ts';
import { cos, sin } from '../../math/portable.ts';
import type { JointOptions } from '../../options/joints.ts';
import type { Vector } from '../../shapes/core/shape.ts';
import { slotOfId } from '../core/ids.ts';
import { readLocation, writeLocation } from '../core/locations.ts';
import type { Records } from '../core/records.ts';

/** Stands for an unlimited force or torque. */
const UNLIMITED = 1e34;
const [X, Y] = AXES;

/** The shortest rotation from one unit vector to another. */
function swingOf(from: Triple, to: Triple): Rotation {
  const cosine = dot(from, to);
  if (cosine > -1 + 1e-12) return rotationOf([...cross(from, to), 1 + cosine]);
  return rotationOf([...cross(from, Math.abs(from[1]) < 0.9 ? Y : X), 0]);
}

/** The slots of the joint's first and second body. The world counts as the first. */
export function endsOf({ a, b }: JointOptions): [number, number] {
  return b === undefined ? [NONE, slotOfId(a)] : [slotOfId(a), slotOfId(b)];
}

function writeDrive({ floats }: Records, at: number, options: JointOptions, unit: number): void {
  const { limits, motor, spring, swing, length = -1, breakForce, breakTorque } = options;
  const isDistance = options.type === 'distance';
  const isRod = isDistance && !motor && !spring;
  floats.set(limits ?? (isRod ? [length, length] : [-FAR, FAR]), at + Drive.limits);
  floats[at + Drive.swing] = swing ?? FAR;
  floats[at + Drive.rest] = spring?.position ?? (isDistance ? length : 0);
  floats[at + Drive.stiffness] = (spring?.stiffness ?? 0) / unit;
  floats[at + Drive.damping] = (spring?.damping ?? 0) / unit;
  floats[at + Drive.targetPosition] = motor?.position ?? FAR;
  floats[at + Drive.speed] = motor?.position === undefined ? (motor?.velocity ?? 0) : Math.abs(motor.velocity ?? FAR);
  floats[at + Drive.maxForce] = motor ? (motor.maxForce ?? UNLIMITED) / unit : 0;
  floats[at + Drive.breakForce] = (breakForce ?? UNLIMITED) / unit;
  floats[at + Drive.breakTorque] = (breakTorque ?? UNLIMITED) / unit;
}

/**
 * The anchors on the joint's first and second body, where they are given. The world is the first body, so a distance
 * joint's `anchor`, which is on a, comes second if there is no b. Given alone, it is the end in the world.
 */
function anchorsOf({ type, b, anchor, anchorB }: JointOptions): [Vector | undefined, Vector | undefined] {
  if (type !== 'distance') return [anchor, anchorB ?? anchor];
  return b === undefined && anchorB ? [anchorB, anchor] : [anchor, anchorB];
}

function writeFrame(records: Records, at: number, { position, rotation }: Pose): void {
  writeLocation(records.floats, at + WorldPose.position, at + WorldPose.remainder, position);
  records.setRotation(at + WorldPose.rotation, rotation);
}

/** `unit` is the world's unit of mass. */
export function writeSpec(records: Records, id: number, options: JointOptions, unit: number): void {
  const { type, axis = Y, axisB = axis, angle = 0 } = options;
  const { words, floats } = records;
  const at = slotOfId(id) * JointSpec.words;
  const [a, b] = endsOf(options);
  const [anchor, anchorB] = anchorsOf(options);
  const rotation = swingOf(X, directionOf(axis));
  const twisted = composeRotations(rotation, [sin(angle / 2), 0, 0, cos(angle / 2)]);
  writeFrame(records, at + JointSpec.frameA, { position: tripleAt(anchor ?? ZERO), rotation });
  writeFrame(records, at + JointSpec.frameB, {
    position: tripleAt(anchorB ?? ZERO),
    rotation: composeRotations(swingOf(directionOf(axis), directionOf(axisB)), twisted),
  });
  words[at + JointSpec.anchoring] = anchor ? 0 : type === 'distance' && a !== NONE ? 1 : 2;
  words[at + JointSpec.anchoring + 1] = anchorB ? 0 : 2;
  words[at + JointSpec.a] = a;
  words[at + JointSpec.b] = b;
  words[at + JointSpec.kind] = JointKind[type];
  words[at + JointSpec.id] = id;
  floats[at + JointSpec.startAngle] = angle;
  writeDrive(records, at + JointSpec.drive, options, unit);
}

/** The options that recreate a joint in the state that a report gives. */
export function presentOptions(options: JointOptions, reports: Float32Array, at: number): JointOptions {
  const anchorOf = (frame: number): Triple =>
    add(readLocation(reports, at + frame + WorldPose.position, at + frame + WorldPose.remainder), ZERO);
  const axisOf = (frame: number): Triple =>
    add(rotate(rotationOf(reports.subarray(at + frame + WorldPose.rotation)), X), ZERO);
  const { frameA, frameB } = JointReport;
  const [own, other] = options.type === 'distance' && options.b === undefined ? [frameB, frameA] : [frameA, frameB];
  const anchors = { ...options, anchor: anchorOf(own), anchorB: anchorOf(other) };
  if (options.type === 'distance') return { ...anchors, length: options.length ?? reports[at + JointReport.length] };
  const angle = options.type === 'slider' ? 0 : reports[at + JointReport.position];
  return { ...anchors, axis: axisOf(frameA), axisB: axisOf(frameB), angle };
}
