import { hasFlag } from '../bodies/traits.ts';
import { buffers } from '../buffers.ts';
import { Flag, Trait } from '../constants.ts';

/** Whether the query may hit a slot. `ignored` is a body's id, or 0. */
export function passesFilter(slot: number, ignored: number): boolean {
  'use gpu';
  const owner = buffers.$.bodies[buffers.$.bodies[slot].owner];
  const query = buffers.$.params.query;
  if (hasFlag(owner.traits, Trait.sensor) && query.sensors === 0) return false;
  return owner.id !== ignored && (owner.group & query.mask) !== 0 && hasFlag(owner.flags & query.types, Flag.anyType);
}
