import { d, std } from 'typegpu';
import { hasFlag } from '../../core/bodies/flags.ts';
import { between, locationOf } from '../../core/bodies/locations.ts';
import { Flag, Trait } from '../../core/constants.ts';
import { Core } from '../../core/state.ts';
import { RATTLE_CHECKS, RATTLE_RANGE, RATTLE_SPIN_SHARE } from '../../core/tolerances.ts';
import { Islands } from './state.ts';

/*
 * A pile of round bodies has rattlers, which bear no load, and go on rocking or turning in their hollows: ideal rolling
 * loses no energy. They would keep the pile awake for ever. So a body that has been beside another dynamic body, and has
 * then stayed slow and in one place for some seconds, is given a little rolling resistance until it sleeps or leaves.
 * One that rolls steadily away, however slowly, is not.
 */

/** Updates a body's `Flag.rattling` at a sleep check, before its `path` is cleared. */
export function watchForRattling(slot: number): void {
  'use gpu';
  const body = Core.$.bodies[slot];
  const state = Islands.$.sleepStates[slot];
  const distance = std.length(between(state.anchor, locationOf(slot)));
  const isExempt = hasFlag(body.flags, Flag.edited | Flag.jointed) || hasFlag(body.traits, Trait.neverSleeps);
  if (isExempt) std.atomicStore(state.hasNeighbour, 0);
  if (isExempt || std.max(distance, body.path) > RATTLE_RANGE * body.radius) {
    state.anchor = locationOf(slot);
    state.distance = 0;
    state.path = 0;
    state.checks = 0;
    body.flags &= ~d.u32(Flag.rattling);
    return;
  }
  state.path += body.path;
  state.checks += 1;
  const staysPut = distance < state.distance || distance < RATTLE_SPIN_SHARE * state.path;
  state.distance = distance;
  if (staysPut && state.checks >= RATTLE_CHECKS && std.atomicLoad(state.hasNeighbour) !== 0)
    body.flags |= Flag.rattling;
}
