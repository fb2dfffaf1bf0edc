import { tgpu, d, std } from 'typegpu';
import { fixedPointSumsIn } from '../../core/math/fixed-point.ts';
import { SpatialVector } from '../../core/math/spatial.ts';
import { Contacts } from './state.ts';
import { forWholeBodies, type PairMotion } from './velocities.ts';

/** Sums changes to bodies in fixed point, since integer sums come out the same in any order. */
export interface Accumulate {
  /** Adds a contact's changes, weighted by its mass fractions. A body that is not split is changed directly. */
  readonly accumulate: (index: number, change: PairMotion) => void;
  /** Applies and clears the sums of a contact's bodies. Of a body's contacts, the first to clear its flag does that. */
  readonly flush: (index: number) => void;
}

/** `apply` makes a change to a body. */
export function accumulateIn(
  name: 'velocitySums' | 'displacementSums' | 'transientSums',
  apply: (slot: number, change: SpatialVector) => void,
): Accumulate {
  const accumulators = {
    get $(): (typeof Contacts.$)[typeof name] {
      return Contacts.$[name];
    },
  };
  const { addSum, takeSum } = fixedPointSumsIn(accumulators);

  function add(slot: number, share: number, change: SpatialVector): void {
    'use gpu';
    if (share === 1) {
      apply(slot, change);
      return;
    }
    const accumulator = accumulators.$[slot];
    if (std.atomicLoad(accumulator.isPending) === 0) std.atomicStore(accumulator.isPending, 1);
    for (const k of tgpu.unroll(std.range(6))) addSum(slot, k, k < 3 ? change.linear[k % 3] : change.angular[k % 3]);
  }

  function accumulate(index: number, change: PairMotion): void {
    'use gpu';
    const contact = Contacts.$.contacts[index];
    const whole = forWholeBodies(index, change);
    if (contact.inverseMassA > 0) add(contact.a, contact.shares.x, whole.a);
    if (contact.inverseMassB > 0) add(contact.b, contact.shares.y, whole.b);
  }

  function flushBody(slot: number): void {
    'use gpu';
    const accumulator = accumulators.$[slot];
    if (std.atomicLoad(accumulator.isPending) === 0 || std.atomicAnd(accumulator.isPending, 0) === 0) return;
    const sums = d.arrayOf(d.f32, 6)();
    for (const k of tgpu.unroll(std.range(6))) sums[k] = takeSum(slot, k);
    apply(
      slot,
      SpatialVector({ linear: d.vec3f(sums[0], sums[1], sums[2]), angular: d.vec3f(sums[3], sums[4], sums[5]) }),
    );
  }

  function flush(index: number): void {
    'use gpu';
    const contact = Contacts.$.contacts[index];
    for (let end = d.u32(0); end < 2; end++) flushBody(std.select(contact.a, contact.b, end !== 0));
  }

  return { accumulate, flush };
}
