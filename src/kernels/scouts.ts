/** What kernels over pairs read ahead. See `Scout`. */
import { d, std } from 'typegpu';
import { buffers } from './buffers.ts';
import { DORMANT, NONE } from './constants.ts';

function bitsOf(value: number): number {
  'use gpu';
  return std.bitcast(d.f32, d.u32)(value);
}

function scoutMover(slot: number): number {
  'use gpu';
  return buffers.$.bodies[slot].flags + bitsOf(buffers.$.motions[slot].velocity.x);
}

export function scoutPair(index: number): number {
  'use gpu';
  const pair = buffers.$.pairs[index];
  if (buffers.$.keys[index] === DORMANT || pair.a === NONE) return 0;
  return scoutMover(pair.a) + scoutMover(pair.b);
}

function scoutManifold(index: number): number {
  'use gpu';
  return bitsOf(buffers.$.manifolds[index].brakeU) + bitsOf(buffers.$.manifolds[index].twist);
}

export function scoutRefresh(at: number, isSensing: number): number {
  'use gpu';
  if (isSensing !== 0) return 0;
  const index = buffers.$.order[at];
  return scoutMover(buffers.$.pairs[index].a) + scoutMover(buffers.$.pairs[index].b) + scoutManifold(index);
}

function scoutMass(slot: number): number {
  'use gpu';
  return buffers.$.bodies[slot].flags + buffers.$.bodies[slot].traits + bitsOf(buffers.$.nodes[slot].ease.x);
}

export function scoutContact(at: number): number {
  'use gpu';
  const index = buffers.$.order[at];
  return scoutMass(buffers.$.pairs[index].ownerA) + scoutMass(buffers.$.pairs[index].ownerB) + scoutManifold(index);
}
