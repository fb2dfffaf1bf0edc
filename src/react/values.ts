/** Vectors and rotations as Rapier's callers write them. */
export interface Vector3Like {
  x: number;
  y: number;
  z: number;
}

export interface QuaternionLike extends Vector3Like {
  w: number;
}

export type VectorInput = Readonly<Vector3Like> | readonly number[];

export const numbersOf = (value: VectorInput): number[] =>
  'x' in value ? [value.x, value.y, value.z, ...('w' in value ? [value.w as number] : [])] : [...value];

export const vectorAt = (values: ArrayLike<number>, at = 0): Vector3Like => ({
  x: values[at],
  y: values[at + 1],
  z: values[at + 2],
});

const bitsOf = (groups: number | readonly number[]): number =>
  [groups].flat().reduce((bits, group) => bits | (1 << group), 0);

/** The groups that a collider is in, from 0 to 15, and those that it meets. Default: all. */
export function interactionGroups(
  memberships: number | readonly number[],
  filters?: number | readonly number[],
): number {
  return ((bitsOf(memberships) << 16) | (filters === undefined ? 0xffff : bitsOf(filters))) >>> 0;
}
