/** Integer sums come out the same in any order. A number is summed as a coarse and a fine word, for a range of about two million. */
import { d, std } from 'typegpu';

/** The coarse word counts 2^-10, and the fine word 2^-26. */
const COARSE = 2 ** 10;
const FINE = 2 ** 16;

export function toFixedPoint(amount: number): d.v2i {
  'use gpu';
  const whole = std.round(amount * COARSE);
  return d.vec2i(d.i32(whole), d.i32(std.round((amount * COARSE - whole) * FINE)));
}

export function fromFixedPoint(coarse: number, fine: number): number {
  'use gpu';
  return (d.f32(coarse) + d.f32(fine) / FINE) / COARSE;
}
