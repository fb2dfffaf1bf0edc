import type { d } from 'typegpu';
import { buffers } from '../buffers.ts';

/** How far a body goes in this step, once its last substep is solved. */
export function travelOf(slot: number): d.v3f {
  'use gpu';
  return buffers.$.motions[slot].shift + buffers.$.motions[slot].velocity * buffers.$.params.substep;
}
