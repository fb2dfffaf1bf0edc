/*
 * A pass has `SUBSTEPS` substeps, and an island that needs more takes extra ones, in which the others are left as they are.
 * Impulses and changes of velocity are stored as if there were no extra ones, and are scaled only while the solver runs.
 */
import { d, std } from 'typegpu';
import { Flag, SUBSTEPS } from './constants.ts';
import { counter } from './counters.ts';
import { Core } from './state.ts';

/** The length of a substep among so many extra ones, over `params.substep`. */
export function substepScale(extraSubsteps: number): number {
  'use gpu';
  return SUBSTEPS / d.f32(SUBSTEPS + extraSubsteps);
}

/** In seconds. */
export function substepLength(extraSubsteps: number): number {
  'use gpu';
  return Core.$.params.substep * substepScale(extraSubsteps);
}

/** Of a constraint between two bodies, which have the same unless one cannot move. */
export function extraSubstepsBetween(a: number, b: number): number {
  'use gpu';
  return std.max(
    Core.$.substepStates[a].extraSubsteps * d.u32((Core.$.bodies[a].flags & Flag.awake) !== 0),
    Core.$.substepStates[b].extraSubsteps * d.u32((Core.$.bodies[b].flags & Flag.awake) !== 0),
  );
}

/** Of an awake body. */
export function substepLengthOf(slot: number): number {
  'use gpu';
  return substepLength(Core.$.substepStates[slot].extraSubsteps);
}

/** Whether the present substep is an extra one, which an island with so many does not take. */
export function skipsSubstep(extraSubsteps: number): boolean {
  'use gpu';
  return counter(Core.counters.extraSubstep) > extraSubsteps;
}

export function bodySkipsSubstep(slot: number): boolean {
  'use gpu';
  return skipsSubstep(Core.$.substepStates[slot].extraSubsteps);
}
