/** Sums impulses on a body from any number of invocations. They are scaled to speeds, so that any mass fits the range. */
import { tgpu, d, std } from 'typegpu';
import { fixedPointSumsIn, type FixedPointSums } from '../../core/math/fixed-point.ts';
import { SpatialVector } from '../../core/math/spatial.ts';
import { TINY } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { POINT_RADIUS } from '../../core/tolerances.ts';
import { Pushes, type Push } from './state.ts';

/** The most that one term may be, so that many of them still fit. */
const MAX_TERM = 1e5;

/** A body's other sums: of what rides on it, and of requests that it wake. */
export const Sum = { riders: 6, wakes: 7 } as const;

export interface Sums extends FixedPointSums {
  /** The impulse is about the body's centre of mass. */
  readonly addPush: (slot: number, impulse: SpatialVector) => void;
  /** Whether the body has been pushed. Of several invocations that ask, only one is told so, and must take the push. */
  readonly claimPush: (slot: number) => boolean;
  readonly takePush: (slot: number) => SpatialVector;
}

function scalesOf(slot: number): d.v2f {
  'use gpu';
  const body = Core.$.bodies[slot];
  return d.vec2f(1, 1 / std.max(body.radius, POINT_RADIUS)) * body.inverseMass;
}

/** `records` gives a buffer of records that have the fields of a `Push`. */
export function sumsIn(records: { readonly $: d.InferGPU<typeof Push>[] }): Sums {
  const { addSum: addUnclamped, sumOf, takeSum } = fixedPointSumsIn(records);

  function addSum(slot: number, which: number, amount: number): void {
    'use gpu';
    addUnclamped(slot, which, std.clamp(amount, -MAX_TERM, MAX_TERM));
  }

  function addPush(slot: number, impulse: SpatialVector): void {
    'use gpu';
    const scales = scalesOf(slot);
    if (scales.x === 0) return;
    for (const k of tgpu.unroll(std.range(3))) {
      addSum(slot, k, impulse.linear[k] * scales.x);
      addSum(slot, 3 + k, impulse.angular[k] * scales.y);
    }
    std.atomicStore(records.$[slot].isPending, 1);
  }

  function claimPush(slot: number): boolean {
    'use gpu';
    return std.atomicLoad(records.$[slot].isPending) !== 0 && std.atomicAnd(records.$[slot].isPending, 0) !== 0;
  }

  function takePush(slot: number): SpatialVector {
    'use gpu';
    const scales = std.max(scalesOf(slot), d.vec2f(TINY));
    const impulse = SpatialVector();
    for (const k of tgpu.unroll(std.range(3))) {
      impulse.linear[k] = takeSum(slot, k) / scales.x;
      impulse.angular[k] = takeSum(slot, 3 + k) / scales.y;
    }
    return impulse;
  }

  return { addSum, sumOf, takeSum, addPush, claimPush, takePush };
}

export const { addSum, sumOf, takeSum, addPush, claimPush, takePush } = sumsIn({
  get $() {
    return Pushes.$.pushes;
  },
});
