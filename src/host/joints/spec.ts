/** Converts a joint's options to its `JointSpec`. */
import { Drive, JointSpec, Location, WorldPose } from '../../generated/layout.ts';
import { FAR, NONE } from '../../kernels/core/constants.ts';
import {
  AXES,
  byAxis,
  composeRotations,
  cross,
  directionOf,
  dot,
  IDENTITY,
  rotationOf,
  rotationToAxes,
  scale,
  tripleAt,
  ZERO,
  type Rotation,
  type Triple,
} from '../../math/algebra.ts';
import { cos, sin } from '../../math/portable.ts';
import type { AxisOptions, BodyJointOptions, JointOptions } from '../../options/joints.ts';
import type { Vector } from '../../shapes/core/shape.ts';
import { slotOfId } from '../core/ids.ts';
import { writeLocation } from '../core/locations.ts';
import type { Records } from '../core/records.ts';
import { axesOf, modesOf, type Order } from './axes.ts';

/** Stands for an unlimited force or torque. */
const UNLIMITED = 1e34;
const [X, Y] = AXES;

/** The shortest rotation from one unit vector to another. */
function swingOf(from: Triple, to: Triple): Rotation {
  const cosine = dot(from, to);
  if (cosine > -1 + 1e-12) return rotationOf([...cross(from, to), 1 + cosine]);
  return rotationOf([...cross(from, Math.abs(from[1]) < 0.9 ? Y : X), 0]);
}

/** The rotation from a user's frame to the kernels'. */
export function rotationFor(order: Order): Rotation {
  const [x, y, z] = order.map(([axis, sign]) => scale(AXES[axis], sign));
  return rotationToAxes(x, y, z);
}

/** The slots of the joint's first and second body. The world counts as the first. */
export function endsOf({ a, b }: BodyJointOptions): [number, number] {
  return b === undefined ? [NONE, slotOfId(a)] : [slotOfId(a), slotOfId(b)];
}

/** `sign` is -1 for an axis that is reversed. `rest` is a spring's default position. */
function writeDrive(
  { floats }: Records,
  at: number,
  options: AxisOptions,
  sign: number,
  unit: number,
  rest: number,
): void {
  const { limits, motor, spring } = options;
  floats[at + Drive.limits] = limits ? sign * limits[sign > 0 ? 0 : 1] : -FAR;
  floats[at + Drive.limits + 1] = limits ? sign * limits[sign > 0 ? 1 : 0] : FAR;
  floats[at + Drive.rest] = sign * (spring?.position ?? rest);
  floats[at + Drive.stiffness] = (spring?.stiffness ?? 0) / unit;
  floats[at + Drive.damping] = (spring?.damping ?? 0) / unit;
  floats[at + Drive.preload] = (sign * (spring?.damping ?? 0) * (spring?.velocity ?? 0)) / unit;
  floats[at + Drive.maxSpringForce] = (spring?.maxForce ?? 1e30) / unit;
  floats[at + Drive.targetPosition] = motor?.position === undefined ? FAR : sign * motor.position;
  floats[at + Drive.speed] =
    motor?.position === undefined ? sign * (motor?.velocity ?? 0) : Math.abs(motor.velocity ?? FAR);
  floats[at + Drive.maxForce] = motor ? (motor.maxForce ?? UNLIMITED) / unit : 0;
}

export const hasTwoAnchors = ({ type }: JointOptions): boolean => type === 'distance' || type === 'pulley';

/**
 * The anchors on the joint's first and second body, where they are given. The world is the first body, so a distance
 * joint's `anchor`, which is on a, comes second if there is no b. Given alone, it is the end in the world.
 */
function anchorsOf(options: BodyJointOptions): [Vector | undefined, Vector | undefined] {
  const { b, anchor, anchorB } = options;
  if (!hasTwoAnchors(options)) return [anchor, anchorB ?? anchor];
  return b === undefined && anchorB ? [anchorB, anchor] : [anchor, anchorB];
}

function rotationsOf(options: BodyJointOptions, order: Order): Rotation[] {
  const { type, axis = Y, axisB = axis, angle = 0, rotation, rotationB } = options;
  const twist: Rotation = [sin(angle / 2), 0, 0, cos(angle / 2)];
  if (type === 'generic' || rotation || rotationB) {
    const first = rotationOf(rotation ?? IDENTITY);
    const second = rotationB ? rotationOf(rotationB) : composeRotations(first, twist);
    return [first, second].map((frame) => composeRotations(frame, rotationFor(order)));
  }
  const first = swingOf(X, directionOf(axis));
  return [first, composeRotations(swingOf(directionOf(axis), directionOf(axisB)), composeRotations(first, twist))];
}

function writeFrames(records: Records, at: number, options: BodyJointOptions, order: Order): void {
  const { words, floats } = records;
  const anchors = anchorsOf(options);
  rotationsOf(options, order).forEach((rotation, end) => {
    const frame = at + (end ? JointSpec.frameB : JointSpec.frameA);
    writeLocation(floats, frame + WorldPose.position, frame + WorldPose.remainder, tripleAt(anchors[end] ?? ZERO));
    records.setRotation(frame + WorldPose.rotation, rotation);
  });
  words[at + JointSpec.anchoring] = anchors[0] ? 0 : hasTwoAnchors(options) && options.b !== undefined ? 1 : 2;
  words[at + JointSpec.anchoring + 1] = anchors[1] ? 0 : 2;
  const { angle = 0, angles = [angle, 0, 0], over = [] } = options;
  records.setVector(
    at + JointSpec.startAngles,
    byAxis((own) => angles[order[own][0]] * order[own][1]),
  );
  over.forEach((point, end) => {
    const location = at + JointSpec.over + end * Location.words;
    writeLocation(floats, location + Location.position, location + Location.remainder, tripleAt(point));
  });
}

/** Writes all but the joint's place in the plan and in the hash table. `unit` is the world's unit of mass. */
export function writeSpec(records: Records, id: number, options: JointOptions, unit: number): void {
  const { swing, drive, friction, breakForce, breakTorque, ratio = 1, length = -1 } = options;
  const { words, floats } = records;
  const at = slotOfId(id) * JointSpec.words;
  const axes = axesOf(options);
  const [a, b] = options.type === 'gear' ? Array.from(options.joints, slotOfId) : endsOf(options);
  words[at + JointSpec.a] = a;
  words[at + JointSpec.b] = b;
  words[at + JointSpec.kind] = axes.kind;
  words[at + JointSpec.modes] = modesOf(axes, options);
  words[at + JointSpec.id] = id;
  floats[at + JointSpec.breakForce] = (breakForce ?? UNLIMITED) / unit;
  floats[at + JointSpec.breakTorque] = (breakTorque ?? UNLIMITED) / unit;
  floats[at + JointSpec.ratio] = ratio;
  floats[at + JointSpec.friction] = (friction ?? 0) / unit;
  floats[at + JointSpec.length] = hasTwoAnchors(options) ? length : 0;
  floats.set(typeof swing === 'number' ? [swing, swing] : (swing ?? [FAR, FAR]), at + JointSpec.swing);
  records.setRotation(at + JointSpec.goal, drive?.rotation ?? IDENTITY);
  records.setVector(
    at + JointSpec.pull,
    drive ? [drive.stiffness, drive.damping ?? 0, drive.maxTorque ?? UNLIMITED] : ZERO,
    0,
    1 / unit,
  );
  axes.axes.forEach((axis, own) => {
    const [place, [, sign]] = [at + JointSpec.drives + own * Drive.words, axes.order[own % 3]];
    writeDrive(records, place, typeof axis === 'string' ? {} : axis, sign, unit, options.type === 'distance' ? -1 : 0);
  });
  if (options.type !== 'gear') writeFrames(records, at, options, axes.order);
}
