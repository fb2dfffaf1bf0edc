import { hasFlag } from '../bodies/traits.ts';
import { buffers } from '../buffers.ts';
import { Flag } from '../constants.ts';

/** Whether the query may hit a slot. `ignored` is a body's id, or 0. */
export function passesFilter(slot: number, ignored: number): boolean {
  'use gpu';
  const owner = buffers.$.bodies[buffers.$.bodies[slot].owner];
  const query = buffers.$.params.query;
  return owner.id !== ignored && (owner.group & query.mask) !== 0 && hasFlag(owner.flags & query.types, Flag.anyType);
}
