/** Points of the world, between users' doubles and the two f32 vectors of `kernels/core/bodies/locations.ts`. */
import { NEAR_ORIGIN } from '../../kernels/core/constants.ts';

/** Whether the point that starts at `from` needs a remainder. */
export function isFar(values: ArrayLike<number>, from = 0): boolean {
  const reach = Math.max(Math.abs(values[from]), Math.abs(values[from + 1]), Math.abs(values[from + 2]));
  return Math.fround(reach) >= NEAR_ORIGIN;
}

/** Writes the point that starts at `from` as a position at `at`, and a remainder at `remainderAt`. */
export function writeLocation(
  floats: Float32Array,
  at: number,
  remainderAt: number,
  values: ArrayLike<number>,
  from = 0,
): void {
  const hasRemainder = isFar(values, from);
  for (let axis = 0; axis < 3; axis++) {
    const value = values[from + axis];
    floats[at + axis] = value;
    floats[remainderAt + axis] = hasRemainder ? value - Math.fround(value) : 0;
  }
}

export function readLocation(floats: Float32Array, at: number, remainderAt: number): [number, number, number] {
  return [
    floats[at] + floats[remainderAt],
    floats[at + 1] + floats[remainderAt + 1],
    floats[at + 2] + floats[remainderAt + 2],
  ];
}
