/** Integer sums come out the same in any order. A number is summed as a coarse and a fine word, for a range of about two million. */
import { d, std } from 'typegpu';

/** The coarse word counts 2^-10, and the fine word 2^-26. */
const COARSE = 2 ** 10;
const FINE = 2 ** 16;

function toFixedPoint(amount: number): d.v2i {
  'use gpu';
  const whole = std.round(amount * COARSE);
  return d.vec2i(d.i32(whole), d.i32(std.round((amount * COARSE - whole) * FINE)));
}

function fromFixedPoint(coarse: number, fine: number): number {
  'use gpu';
  return (d.f32(coarse) + d.f32(fine) / FINE) / COARSE;
}

export interface FixedPointSums {
  readonly addSum: (slot: number, which: number, amount: number) => void;
  readonly sumOf: (slot: number, which: number) => number;
  /** Gives a sum, and clears it. */
  readonly takeSum: (slot: number, which: number) => number;
}

/** Atomic sums, in a buffer whose records have two `words` for each. */
export function fixedPointSumsIn(records: { readonly $: { words: d.atomicI32[] }[] }): FixedPointSums {
  function addSum(slot: number, which: number, amount: number): void {
    'use gpu';
    const words = toFixedPoint(amount);
    if (words.x !== 0) std.atomicAdd(records.$[slot].words[2 * which], words.x);
    std.atomicAdd(records.$[slot].words[2 * which + 1], words.y);
  }

  function sumOf(slot: number, which: number): number {
    'use gpu';
    const record = records.$[slot];
    return fromFixedPoint(std.atomicLoad(record.words[2 * which]), std.atomicLoad(record.words[2 * which + 1]));
  }

  function takeSum(slot: number, which: number): number {
    'use gpu';
    const sum = sumOf(slot, which);
    std.atomicStore(records.$[slot].words[2 * which], 0);
    std.atomicStore(records.$[slot].words[2 * which + 1], 0);
    return sum;
  }

  return { addSum, sumOf, takeSum };
}
