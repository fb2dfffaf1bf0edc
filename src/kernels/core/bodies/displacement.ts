import type { d } from 'typegpu';
import { SpatialVector } from '../math/spatial.ts';
import { Core } from '../state.ts';

export function velocityOf(slot: number): SpatialVector {
  'use gpu';
  return SpatialVector({ linear: Core.$.motions[slot].velocity, angular: Core.$.motions[slot].spin });
}

/** A body's translation over this step. Valid after the last substep is solved, which `shift` does not yet include. */
export function displacementOf(slot: number): d.v3f {
  'use gpu';
  return Core.$.motions[slot].shift + Core.$.motions[slot].velocity * Core.$.params.substep;
}
