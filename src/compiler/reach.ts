/** The words that an access can touch, whatever its indices: those at `offset` bytes plus any multiple of `period`. */
export interface Reach {
  readonly buffer: number;
  readonly offset: number;
  readonly period: number;
}

export function commonDivisor(a: number, b: number): number {
  return b === 0 ? a : commonDivisor(b, a % b);
}

/** So a store to one field of a record leaves what is known of the others. */
export function mayOverlap(a: Reach, b: Reach): boolean {
  return a.buffer === b.buffer && (a.offset - b.offset) % (commonDivisor(a.period, b.period) || Infinity) === 0;
}
