import { d, std } from 'typegpu';
import { isDynamic } from '../../core/bodies/filter.ts';
import { hasFlag } from '../../core/bodies/flags.ts';
import { between, locationOf } from '../../core/bodies/locations.ts';
import { Flag, Trait } from '../../core/constants.ts';
import { Core } from '../../core/state.ts';
import { LIMB_SLEEP_FACTOR, RATTLE_CHECKS, RATTLE_RANGE, RATTLE_SPIN_SHARE } from '../../core/tolerances.ts';
import { Islands } from './state.ts';

/*
 * A pile of round bodies has rattlers, which bear no load, and go on rocking or turning in their hollows: ideal rolling
 * loses no energy. They would keep the pile awake for ever. So a body that has been beside another dynamic body, and has
 * then stayed slow and in one place for some seconds, is given a little rolling resistance until it sleeps or leaves.
 * One that rolls steadily away, however slowly, is not. A limb cannot: it has a joint with limits, to something that lies
 * on the ground or is a limb itself. It gets friction in that joint too. Joints and contacts are solved in turn, which leaves
 * the limbs of a heap trembling, so after as long again a limb may sleep at a higher speed.
 */

/** Bits of `SleepState.company`: it has touched a dynamic body; it has joints and has borne on anything; it is a limb. */
export const Company = { neighbour: 1, support: 2, limb: 4 } as const;

/** Updates a body's `Flag.rattling` at a sleep check, before its `path` is cleared. Gives a factor on its sleep threshold. */
export function watchForRattling(slot: number): number {
  'use gpu';
  const body = Core.$.bodies[slot];
  const state = Islands.$.sleepStates[slot];
  const distance = std.length(between(state.anchor, locationOf(slot)));
  const isExempt = hasFlag(body.flags, Flag.edited) || hasFlag(body.traits, Trait.neverSleeps);
  if (isExempt) std.atomicStore(state.company, 0);
  state.companyBefore = std.atomicLoad(state.company);
  const isLimb = hasFlag(state.companyBefore, Company.limb);
  if (isExempt || std.max(distance, std.select(body.path, 0, isLimb)) > RATTLE_RANGE * body.radius) {
    state.anchor = locationOf(slot);
    state.distance = 0;
    state.path = 0;
    state.checks = 0;
    body.flags &= ~d.u32(Flag.rattling);
    return d.f32(1);
  }
  state.path += body.path;
  state.checks += 1;
  const staysPut = distance < state.distance || distance < RATTLE_SPIN_SHARE * state.path;
  state.distance = distance;
  const rattles = isLimb || (staysPut && hasFlag(state.companyBefore, Company.neighbour));
  if (rattles && state.checks >= RATTLE_CHECKS) body.flags |= Flag.rattling;
  return std.select(d.f32(1), d.f32(LIMB_SLEEP_FACTOR), isLimb && state.checks >= 2 * RATTLE_CHECKS);
}

export function addCompany(slot: number, bit: number): void {
  'use gpu';
  const state = Islands.$.sleepStates[slot];
  if (!hasFlag(std.atomicLoad(state.company), d.u32(bit))) std.atomicOr(state.company, d.u32(bit));
}

/** For the two bodies of a joint with limits. It goes by the start of this check, so limbs are found a joint at a time. */
export function findLimbs(a: number, b: number): void {
  'use gpu';
  const company = Islands.$.sleepStates[a].companyBefore | Islands.$.sleepStates[b].companyBefore;
  if (a === b || !isDynamic(a) || !isDynamic(b) || !hasFlag(company, Company.support | Company.limb)) return;
  addCompany(a, Company.limb);
  addCompany(b, Company.limb);
}
