import { d, std } from 'typegpu';

/** Maps a float to an unsigned integer with the same order, so that `atomicMax` can compare floats. No number gives 0. */
export function orderedBits(value: number): number {
  'use gpu';
  const bits = std.bitcast(d.f32, d.u32)(value);
  return std.select(bits | 0x80000000, ~bits, bits >= 0x80000000);
}

export function fromOrderedBits(bits: number): number {
  'use gpu';
  return std.bitcast(d.u32, d.f32)(std.select(~bits, bits & 0x7fffffff, bits >= 0x80000000));
}
