import { d, std } from 'typegpu';
import { Symmetric, transform } from '../math/symmetric.ts';
import { TINY } from '../math/vector.ts';
import { LOCK_COMPLIANCE } from '../tolerances.ts';

/** For each axis, 0 if the lowest three bits lock it and otherwise 1. */
export function freeAxes(locks: number): d.v3f {
  'use gpu';
  return std.select(d.vec3f(), d.vec3f(1), std.eq(d.vec3u(locks & 1, locks & 2, locks & 4), d.vec3u()));
}

/** A change of velocity under translation locks. A locked axis yields a little, so that no effective mass is infinite. */
export function lockedResponse(change: d.v3f, locks: number): d.v3f {
  'use gpu';
  return change * std.max(freeAxes(locks), d.vec3f(LOCK_COMPLIANCE));
}

/**
 * The inverse inertia W with rotation locks eliminated. Each locked axis e takes a Schur complement, softened by ε =
 * `LOCK_COMPLIANCE`: W ← W − (1 − ε) (W e)(W e)ᵀ / (eᵀ W e).
 */
export function withLocks(inverse: Symmetric, locks: number): Symmetric {
  'use gpu';
  const constrained = Symmetric(inverse);
  let axis = d.vec3f(1, 0, 0);
  for (let bit = d.u32(1); bit < 8; bit <<= 1) {
    const column = transform(constrained.diagonal, constrained.offDiagonal, axis);
    const scaledColumn =
      column * std.select(0, (1 - LOCK_COMPLIANCE) / std.max(std.dot(column, axis), TINY), (locks & bit) !== 0);
    constrained.diagonal -= column * scaledColumn;
    constrained.offDiagonal -= column.yzx * scaledColumn.zxy;
    axis = axis.zxy;
  }
  return constrained;
}
