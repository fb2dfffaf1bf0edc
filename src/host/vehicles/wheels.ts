/** Writes a vehicle's wheels as the kernels take them. */
import { Wheel, WheelSpec } from '../../generated/layout.ts';
import { NONE } from '../../kernels/core/constants.ts';
import type { WheelOptions } from '../../options/vehicles.ts';
import { Records } from '../core/records.ts';

const meanOf = (wheels: readonly WheelOptions[], axis: number): number =>
  wheels.reduce((sum, { position }) => sum + position[axis], 0) / wheels.length;

/**
 * How each wheel's share of the chassis depends on the centre of mass: the most even shares that balance it. With r̄ the
 * wheels' mean and C their scatter, share = 1 / n + (centre − r̄) · C⁻¹ (r − r̄).
 */
function bearingsOf(wheels: readonly WheelOptions[]): number[][] {
  const [meanX, meanZ] = [meanOf(wheels, 0), meanOf(wheels, 2)];
  const offsets = wheels.map(({ position }) => [position[0] - meanX, position[2] - meanZ]);
  const scatter = (p: number, q: number): number => offsets.reduce((sum, offset) => sum + offset[p] * offset[q], 0);
  // Wheels in a line, as a bicycle's are, can balance only along it.
  const floor = 1e-6 * (scatter(0, 0) + scatter(1, 1)) + 1e-30;
  const [xx, xz, zz] = [scatter(0, 0) + floor, scatter(0, 1), scatter(1, 1) + floor];
  const determinant = xx * zz - xz * xz;
  return offsets.map(([x, z]) => {
    const [byX, byZ] = [(zz * x - xz * z) / determinant, (xx * z - xz * x) / determinant];
    return [byX, byZ, 1 / wheels.length - byX * meanX - byZ * meanZ];
  });
}

/** The vehicle turns about a point in line with the wheels that do not steer, or if all do, with the middle. */
function ackermannOf(wheels: readonly WheelOptions[], { position, radius }: WheelOptions): number {
  const fixed = wheels.filter(({ maxSteering }) => !maxSteering);
  const ahead = position[2] - meanOf(fixed.length > 0 ? fixed : wheels, 2);
  return Math.abs(ahead) < radius ? 0 : (position[0] - meanOf(wheels, 0)) / ahead;
}

export function wheelRecords(vehicle: number, wheels: readonly WheelOptions[]): Records {
  const records = new Records(wheels.length * Wheel.words);
  const { floats, words } = records;
  const bearings = bearingsOf(wheels);
  wheels.forEach((wheel, index) => {
    const { position, radius, suspension, grip = 1, maxSteering = 0, maxTorque = 0, maxBrake = 0 } = wheel;
    const at = index * Wheel.words;
    const spec = at + Wheel.spec;
    const rate = 2 * Math.PI * suspension.frequency;
    records.setVector(spec + WheelSpec.position, position);
    floats[spec + WheelSpec.radius] = radius;
    floats[spec + WheelSpec.length] = suspension.length;
    floats[spec + WheelSpec.stiffness] = rate * rate;
    floats[spec + WheelSpec.damping] = 2 * suspension.dampingRatio * rate;
    floats[spec + WheelSpec.grip] = grip;
    floats[spec + WheelSpec.maxSteering] = maxSteering;
    floats[spec + WheelSpec.maxTorque] = maxTorque;
    floats[spec + WheelSpec.maxBrake] = maxBrake;
    floats[spec + WheelSpec.ackermann] = ackermannOf(wheels, wheel);
    records.setVector(spec + WheelSpec.bearing, bearings[index]);
    words[spec + WheelSpec.vehicle] = vehicle;
    floats[at + Wheel.extension] = suspension.length;
    words[at + Wheel.part] = words[at + Wheel.ground] = NONE;
  });
  return records;
}
