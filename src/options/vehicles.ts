import * as v from 'valibot';
import { id, list, mustBe, number, record, vector, whole } from '../input/schema.ts';
import { FRICTION, LENGTH, LENGTH_OR_ZERO, SHARE, type Limits } from '../input/values.ts';
import type { Vector } from '../shapes/core/shape.ts';
import { MAX_BODIES } from './bodies.ts';

export const MAX_WHEELS = 32;

export interface WheelOptions {
  /** Its centre at the top of its travel, in the chassis' frame. It hangs along -y from there. */
  readonly position: Vector;
  readonly radius: number;
  readonly suspension: {
    /** Its travel, in metres. The spring is slack at the bottom. */
    readonly length: number;
    /** In hertz, with the share of the chassis that this wheel carries. A car has 1 to 2. */
    readonly frequency: number;
    /** 1 is critical. A car has about 0.4. */
    readonly dampingRatio: number;
  };
  /** The tyre's friction coefficient, which is mixed with the ground's as a body's is. Default 1. */
  readonly grip?: number;
  /** Radians about the chassis' y at full steering. Default 0. A negative one steers the other way, as a rear wheel may. */
  readonly maxSteering?: number;
  /** N·m at full throttle. Default 0. */
  readonly maxTorque?: number;
  /** N·m at full brake. Default 0. */
  readonly maxBrake?: number;
}

/** Each stays as it is until it is set again, and starts at 0. */
export interface VehicleControls {
  /** From -1, in reverse, to 1. */
  readonly throttle?: number;
  /** From -1 to 1, which turns toward the chassis' +x: its left. */
  readonly steering?: number;
  /** From 0 to 1. */
  readonly brake?: number;
}

/** A singular field applies to every vehicle. A plural one has a value for each. */
export interface BulkControls extends VehicleControls {
  readonly throttles?: ArrayLike<number>;
  readonly steerings?: ArrayLike<number>;
  readonly brakes?: ArrayLike<number>;
}

export interface VehicleOptions extends VehicleControls {
  /** The id of a dynamic body, which faces its +z with its +y up. */
  readonly chassis: number;
  readonly wheels: readonly WheelOptions[];
}

const SIGNED_SHARE: Limits = { min: -1, max: 1, words: 'a number from -1 to 1' };

/** In the order of a vehicle's record. */
export const CONTROLS = [
  { name: 'throttle', plural: 'throttles', limits: SIGNED_SHARE },
  { name: 'steering', plural: 'steerings', limits: SIGNED_SHARE },
  { name: 'brake', plural: 'brakes', limits: SHARE },
] as const;

const torque = v.optional(number({ min: 0, max: 1e20, words: 'a torque from 0 to 1e20' }));

export const wheelOptions = record({
  position: vector,
  radius: number(LENGTH),
  suspension: record({
    length: number(LENGTH_OR_ZERO),
    frequency: number({ min: 0, max: 1000, words: 'a frequency from 0 to 1000' }),
    dampingRatio: number({ min: 0, max: 1000, words: 'a number from 0 to 1000' }),
  }),
  grip: v.optional(number(FRICTION)),
  maxSteering: v.optional(number({ min: -Math.PI / 2, max: Math.PI / 2, words: 'an angle within ±π/2' })),
  maxTorque: torque,
  maxBrake: torque,
});

const wheelCount = mustBe(`a list of 1 to ${MAX_WHEELS}`);
const wheels = v.pipe(
  v.array(wheelOptions, wheelCount),
  v.minLength(1, wheelCount),
  v.maxLength(MAX_WHEELS, wheelCount),
);
const controls = Object.fromEntries(CONTROLS.map(({ name, limits }) => [name, v.optional(number(limits))]));

export const vehicleOptions = record({ chassis: id, wheels, ...controls });
export const sceneVehicle = record({ chassis: whole(0, MAX_BODIES), wheels, ...controls });
export const vehicleControls = record(controls);
export const bulkControls = record({
  ...controls,
  ...Object.fromEntries(CONTROLS.map(({ plural }) => [plural, list])),
});
