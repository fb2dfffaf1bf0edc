/*
 * A pass has `SUBSTEPS` substeps, or more if a large island needs them. Impulses and changes of velocity are stored as
 * if it had no more, and are scaled only while the solver runs.
 */
import { d } from 'typegpu';
import { SUBSTEPS } from './constants.ts';
import { counter } from './counters.ts';
import { Core } from './state.ts';

/** The length of this pass's substeps, over `params.substep`. */
export function substepScale(): number {
  'use gpu';
  return SUBSTEPS / d.f32(SUBSTEPS + counter(Core.counters.extraSubsteps));
}

/** In seconds. */
export function substepLength(): number {
  'use gpu';
  return Core.$.params.substep * substepScale();
}
