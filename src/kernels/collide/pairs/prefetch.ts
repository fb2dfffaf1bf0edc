/** What the kernels over pairs prefetch. See `Prefetch`. */
import { d, std } from 'typegpu';
import { NONE } from '../../core/constants.ts';
import { Core } from '../../core/state.ts';
import { INACTIVE } from './constants.ts';
import { Pairs } from './state.ts';

export function bitsOf(value: number): number {
  'use gpu';
  return std.bitcast(d.f32, d.u32)(value);
}

function prefetchMotion(slot: number): number {
  'use gpu';
  return Core.$.bodies[slot].flags + bitsOf(Core.$.motions[slot].velocity.x);
}

export function prefetchPair(index: number): number {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  if (Pairs.$.keys[index] === INACTIVE || pair.a === NONE) return 0;
  return prefetchMotion(pair.a) + prefetchMotion(pair.b);
}

export function prefetchManifold(index: number): number {
  'use gpu';
  const manifold = Pairs.$.manifolds[index];
  return bitsOf(manifold.rollingU) + bitsOf(manifold.points[2].w) + bitsOf(manifold.viscous.w);
}

export function prefetchCollision(at: number, isSensing: number): number {
  'use gpu';
  if (isSensing !== 0) return 0;
  const index = Pairs.$.order[at];
  return prefetchMotion(Pairs.$.pairs[index].a) + prefetchMotion(Pairs.$.pairs[index].b) + prefetchManifold(index);
}
