import * as v from 'valibot';
import {
  choice,
  direction,
  flag,
  id,
  mustBe,
  number,
  numbers,
  oneOf,
  record,
  rotation,
  vector,
  whole,
} from '../input/schema.ts';
import { ANY, type Limits } from '../input/values.ts';
import type { Quaternion, Vector } from '../shapes/core/shape.ts';

export type JointType = 'fixed' | 'ball' | 'hinge' | 'slider' | 'distance' | 'generic' | 'gear' | 'pulley';

export interface Motor {
  /** The target velocity, in rad/s or m/s. With a `position`, it is the maximum speed. */
  readonly velocity?: number;
  /** The target position, in radians or metres, which makes the motor a servo. Default: none. */
  readonly position?: number;
  /** The maximum torque in N·m, or force in N. Default: no limit. */
  readonly maxForce?: number;
}

export interface Spring {
  /** In N·m/rad or N/m. */
  readonly stiffness: number;
  /** In N·m·s/rad or N·s/m. Default 0. */
  readonly damping?: number;
  /** The rest position, in radians or metres. Default: 0, or a distance joint's `length`. */
  readonly position?: number;
  /** The velocity toward which it damps, in rad/s or m/s. Default 0. */
  readonly velocity?: number;
  /** The most that it gives, in N·m or N. Default: no limit. */
  readonly maxForce?: number;
}

/** What acts on one axis. `null` removes an option. */
export interface AxisOptions {
  /** `[lower, upper]`, in radians or metres. Angles do not wrap, so a limit may exceed a full turn. Default: none. */
  readonly limits?: ArrayLike<number> | null;
  /** Default: none. */
  readonly motor?: Motor | null;
  /** Default: none. */
  readonly spring?: Spring | null;
}

export type JointAxis = 'locked' | 'free' | AxisOptions;

/** A spring that turns a ball joint toward a pose. */
export interface RotationDrive {
  /** b's rotation relative to a's since the joint was made, along a's own axes. Default: none, which is the pose as made. */
  readonly rotation?: Quaternion;
  /** In N·m/rad. */
  readonly stiffness: number;
  /** In N·m·s/rad. Default 0. */
  readonly damping?: number;
  /** In N·m. Default: no limit. */
  readonly maxTorque?: number;
}

/**
 * Limits, motors and springs act on a joint's position: a hinge's angle, a ball joint's twist, a slider's travel or a
 * distance. It is measured for b relative to a, or for a relative to the world if there is no b. `null` removes an
 * option.
 */
export interface JointChanges extends AxisOptions {
  /** Generic joints only: its x, y and z. Default: all locked. */
  readonly linear?: readonly JointAxis[] | null;
  readonly angular?: readonly JointAxis[] | null;
  /**
   * Ball joints only: the cone limit, as the maximum angle between the two axes, in radians. Two angles make it an ellipse:
   * they are the swings about the y and z of the joint's frame. Default: none.
   */
  readonly swing?: number | ArrayLike<number> | null;
  /** Ball joints only. Default: none. */
  readonly drive?: RotationDrive | null;
  /**
   * A distance joint's rest length in metres, which is rigid unless the joint has limits, a motor or a spring; or a
   * pulley's rope. Default: as it is when the joint is created.
   */
  readonly length?: number;
  /** A gear's second position over its first, or how many times a pulley's rope runs on b's side. Default 1. */
  readonly ratio?: number;
  /** The force in N, or torque in N·m, that resists its free motion. Default 0. */
  readonly friction?: number | null;
  /** The joint breaks above this force, in N. Default: unbreakable. */
  readonly breakForce?: number | null;
  /** The joint breaks above this torque, in N·m. Default: unbreakable. */
  readonly breakTorque?: number | null;
  /** Whether the two connected bodies collide with each other. Default false. */
  readonly collide?: boolean;
}

export interface BodyJointOptions extends JointChanges {
  readonly type: Exclude<JointType, 'gear'>;
  /** The id of the first body. */
  readonly a: number;
  /** The id of the second body. Default: none, which joins `a` to the world. */
  readonly b?: number;
  /**
   * In world space, in metres. Default: b's position. For a distance joint or a pulley it is the end on a, and defaults
   * to a's position; the other end is `anchorB`, on b or in the world. A distance joint with neither b nor `anchorB` joins
   * a's position to this point.
   */
  readonly anchor?: Vector;
  /** A direction in world space. Required for a hinge or a slider; otherwise the default is `[0, 1, 0]`. */
  readonly axis?: Vector;
  /** Of a generic or a ball joint's frame, in world space. A ball joint's axis is then its x. Default: none. */
  readonly rotation?: Quaternion;
  /** The anchor on b, in world space, in metres. Default: `anchor`, or b's position for a distance joint or a pulley. */
  readonly anchorB?: Vector;
  /** The axis and the frame on b, in world space. Default: `axis` and `rotation`. */
  readonly axisB?: Vector;
  readonly rotationB?: Quaternion;
  /** The joint's angle when it is created, in radians. Default 0. */
  readonly angle?: number;
  /** Generic joints only: its angles when it is created, for their whole turns. Default: zeros. */
  readonly angles?: Vector;
  /** Pulleys only: the two points in the world that the rope runs over, on a's side and on b's. */
  readonly over?: readonly Vector[];
}

type BodyFields = Exclude<keyof BodyJointOptions, keyof JointChanges | 'type'>;

export interface GearOptions extends JointChanges, Partial<Record<BodyFields, undefined>> {
  readonly type: 'gear';
  /** The ids of two hinges or sliders. */
  readonly joints: ArrayLike<number>;
}

export type JointOptions = BodyJointOptions | GearOptions;

const NON_NEGATIVE: Limits = { min: 0, max: 1e30, words: 'a number from 0 to 1e30' };
const SWING: Limits = { min: 0, max: Math.PI, words: 'an angle from 0 to π' };
const nonNegative = number(NON_NEGATIVE);
const breakThreshold = v.nullish(number({ ...NON_NEGATIVE, min: 1e-9, words: 'a positive number, up to 1e30' }));
const coordinate = v.optional(number(ANY));

const listOf = (item: v.GenericSchema, length: number, words: string): v.GenericSchema =>
  v.pipe(v.array(item, mustBe(words)), v.length(length, ` must be ${words}`));

const axisOptions = record({
  limits: v.nullish(
    v.pipe(
      numbers(2, ANY),
      v.check((range) => range[0] <= range[1], ' must have the least first'),
    ),
  ),
  motor: v.nullish(
    v.pipe(
      record({ velocity: coordinate, position: coordinate, maxForce: v.optional(nonNegative) }),
      v.check((motor) => (motor.velocity ?? motor.position) !== undefined, ' must have a velocity or a position'),
    ),
  ),
  spring: v.nullish(
    record({
      stiffness: nonNegative,
      damping: v.optional(nonNegative),
      position: coordinate,
      velocity: coordinate,
      maxForce: v.optional(nonNegative),
    }),
  ),
});
const axisState = oneOf(['locked', 'free']);
const axis = choice([axisState, axisOptions], (value) => (typeof value === 'object' ? axisOptions : axisState));
const threeAxes = v.nullish(listOf(axis, 3, 'a list of three axes'));
const [oneSwing, twoSwings] = [number(SWING), numbers(2, SWING)];

const changes = {
  ...axisOptions.entries,
  linear: threeAxes,
  angular: threeAxes,
  swing: v.nullish(choice([oneSwing, twoSwings], (value) => (typeof value === 'object' ? twoSwings : oneSwing))),
  drive: v.nullish(
    record({
      rotation: v.optional(rotation),
      stiffness: nonNegative,
      damping: v.optional(nonNegative),
      maxTorque: v.optional(nonNegative),
    }),
  ),
  length: v.optional(number({ ...ANY, min: 0, words: 'a length of 0 or more' })),
  ratio: v.optional(number({ min: -1e6, max: 1e6, words: 'a number from -1e6 to 1e6' })),
  friction: v.nullish(nonNegative),
  breakForce: breakThreshold,
  breakTorque: breakThreshold,
  collide: flag,
};

const fixedOptions = {
  anchor: v.optional(vector),
  axis: v.optional(direction),
  rotation: v.optional(rotation),
  anchorB: v.optional(vector),
  axisB: v.optional(direction),
  rotationB: v.optional(rotation),
  angle: coordinate,
  angles: v.optional(vector),
  over: v.optional(listOf(vector, 2, 'a list of two points')),
};

/** `body` and `joint` are how it names those. */
function jointSchema(body: v.GenericSchema, joint: Limits): v.GenericSchema {
  return record({
    type: oneOf(['fixed', 'ball', 'hinge', 'slider', 'distance', 'generic', 'gear', 'pulley']),
    a: v.optional(body),
    b: v.optional(body),
    joints: v.optional(numbers(2, joint)),
    ...fixedOptions,
    ...changes,
  });
}

export const jointChanges = record(changes);
export const jointOptions = jointSchema(id, { min: 1, max: 2 ** 32 - 1, words: "a joint's id" });
export const sceneJoint = jointSchema(whole(0, 2 ** 32, "a body's place in the scene"), {
  min: 0,
  max: 2 ** 32,
  words: "a joint's place in the scene",
});
export const jointList = record({ joints: v.array(jointOptions, mustBe('a list')) });
export const changeList = record({ changes: v.array(jointChanges, mustBe('a list')) });

type Field = keyof BodyJointOptions | keyof GearOptions;

const ON_ONE_AXIS: readonly JointType[] = ['ball', 'hinge', 'slider', 'distance'];
const WITH_AXIS: readonly JointType[] = [...ON_ONE_AXIS, 'fixed'];
const ON_BODIES: readonly JointType[] = [...WITH_AXIS, 'generic', 'pulley'];

/** The types that take an option, where not all do. */
const TYPES_WITH = Object.entries({
  a: ON_BODIES,
  b: ON_BODIES,
  anchor: ON_BODIES,
  anchorB: ON_BODIES,
  collide: ON_BODIES,
  axis: WITH_AXIS,
  axisB: WITH_AXIS,
  angle: WITH_AXIS,
  limits: ON_ONE_AXIS,
  motor: ON_ONE_AXIS,
  spring: ON_ONE_AXIS,
  rotation: ['generic', 'ball'],
  rotationB: ['generic', 'ball'],
  linear: ['generic'],
  angular: ['generic'],
  angles: ['generic'],
  swing: ['ball'],
  drive: ['ball'],
  length: ['distance', 'pulley'],
  ratio: ['gear', 'pulley'],
  joints: ['gear'],
  over: ['pulley'],
} satisfies Partial<Record<Field, readonly JointType[]>>) as [Field, readonly JointType[]][];

const REQUIRED: Readonly<Record<JointType, readonly Field[]>> = {
  fixed: ['a'],
  ball: ['a'],
  hinge: ['a', 'axis'],
  slider: ['a', 'axis'],
  distance: ['a'],
  generic: ['a'],
  gear: ['joints'],
  pulley: ['a', 'b', 'over'],
};

/** Checks the rules that involve several fields, after the schema has passed. Returns the error message, if any. */
export function faultOf(options: JointOptions): string | undefined {
  const { type, ratio = 1, limits } = options;
  const has = (field: Field): boolean =>
    ((options as Partial<Record<Field, unknown>>)[field] ?? undefined) !== undefined;
  const missing = REQUIRED[type].find((field) => !has(field));
  if (missing) return `${missing} is missing, which a ${type} joint needs`;
  const inapplicable = TYPES_WITH.find(([field, types]) => has(field) && !types.includes(type));
  if (inapplicable) return `${inapplicable[0]} does not apply to a ${type} joint`;
  if (type === 'gear') {
    if (options.joints[0] === options.joints[1]) return 'joints must be two different joints';
    return Math.fround(ratio) === 0 ? 'ratio must not be 0' : undefined;
  }
  if (options.a === options.b) return 'b must be another body than a';
  if (ratio <= 0) return 'ratio must be positive for a pulley';
  if ((has('rotation') || has('rotationB')) && (has('axis') || has('axisB')))
    return 'axis cannot be given with rotation, whose x is the axis';
  return type === 'distance' && limits && limits[0] < 0 ? 'limits[0] must be a length of 0 or more' : undefined;
}

/** A joint with other numbers for the bodies or the joints that it names. */
export function renumbered(
  options: JointOptions,
  bodyAt: (body: number, name: string) => number,
  jointAt: (joint: number, name: string) => number,
): JointOptions {
  if (options.type === 'gear')
    return { ...options, joints: Array.from(options.joints, (joint, at) => jointAt(joint, `joints[${at}]`)) };
  const { a, b } = options;
  return { ...options, a: bodyAt(a, 'a'), ...(b !== undefined && { b: bodyAt(b, 'b') }) };
}
