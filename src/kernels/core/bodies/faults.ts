import { d, std } from 'typegpu';
import { Flag, LARGEST } from '../constants.ts';
import { kernel } from '../kernel.ts';
import { SpatialVector } from '../math/spatial.ts';
import { Motion } from '../schemas.ts';
import { Core } from '../state.ts';
import { hasFlag } from './flags.ts';

const LARGEST_BITS = new Uint32Array(Float32Array.of(LARGEST).buffer)[0];

/**
 * The bits of the largest absolute component. A GPU may optimise away a float test for NaN, but not an integer test.
 */
export function magnitudeBits(v: d.v3f): number {
  'use gpu';
  const bits = std.bitcast(d.vec3f, d.vec3u)(v);
  return std.max(std.max(bits.x & 0x7fffffff, bits.y & 0x7fffffff), bits.z & 0x7fffffff);
}

export function areOutOfRange(first: d.v3f, second: d.v3f, third: d.v3f): boolean {
  'use gpu';
  return std.max(std.max(magnitudeBits(first), magnitudeBits(second)), magnitudeBits(third)) > LARGEST_BITS;
}

/**
 * Stops and disables a body in place, before a NaN or overflow can spread. It stays awake so that it leaves the grid.
 */
export function quarantine(slot: number): void {
  'use gpu';
  const body = Core.$.bodies[slot];
  const cleared = body.flags & ~d.u32(Flag.hasTarget | Flag.reachedTarget);
  body.flags = cleared | Flag.disabled | Flag.pairsInvalid | Flag.faulty | Flag.awake;
  Core.$.motions[slot] = Motion();
  Core.$.loads[slot] = SpatialVector();
}

/** One requested body: reports and clears its fault flag. The slots are distinct, so the writes cannot race. */
export const takeFaults = kernel((index) => {
  'use gpu';
  const body = Core.$.bodies[Core.$.readSlots[index]];
  Core.$.readings[index] = d.f32(hasFlag(body.flags, Flag.faulty));
  body.flags &= ~d.u32(Flag.faulty);
});

export const INFINITY_BITS = 0x7f800000;

export function isFiniteVector(v: d.v3f): boolean {
  'use gpu';
  return magnitudeBits(v) < INFINITY_BITS;
}
