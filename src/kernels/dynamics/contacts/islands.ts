import { tgpu, d, std } from 'typegpu';
import { closingSpeed } from '../../collide/narrowphase/advance.ts';
import { DROPPED, INACTIVE, PASSING, POINT_COUNT } from '../../collide/pairs/constants.ts';
import { velocitiesOf } from '../../collide/pairs/motion.ts';
import { Pairs } from '../../collide/pairs/state.ts';
import { hasFlag } from '../../core/bodies/flags.ts';
import { Flag } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { smallestOfFour } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { PARTED_GAP } from '../../core/tolerances.ts';
import { IslandFlag, isMoving, link } from '../islands/islands.ts';
import { addCompany, Company } from '../islands/rattling.ts';
import { isAsleep, wakeEither } from '../islands/wake.ts';
import { leastSeparationOf } from './plane.ts';
import { separationsOf } from './prepare.ts';
import { Contacts } from './state.ts';
import { CONVEYED } from './velocities.ts';

/*
 * Contacts and sleep. A speculative contact links bodies at rest, so that an impact passes through a row with small gaps
 * in one step. It does not link a body that moves: a ball that rolls about in a hollow lets the pile around it sleep.
 */

/** One contact: unites its bodies' islands, by atomics only. */
export const linkContacts = kernel((index) => {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const isLink = std.min(contact.inverseMassA, contact.inverseMassB) > 0;
  if (isLink) {
    addCompany(contact.a, Company.neighbour);
    addCompany(contact.b, Company.neighbour);
  }
  const own = std.select(contact.b, contact.a, contact.inverseMassA > 0);
  if (contact.impulse > 0 && hasFlag(Core.$.bodies[own].flags, Flag.jointed)) addCompany(own, Company.support);
  const isApart = leastSeparationOf(index) > PARTED_GAP && contact.impulse + contact.impactImpulse === 0;
  if (isLink && isApart && (isMoving(contact.a) || isMoving(contact.b))) return;
  // On one point or on a line, a body can roll for ever.
  const brakes = contact.friction > 0 && (contact.points > 2 || contact.rolling > 0);
  const bits =
    IslandFlag.held +
    std.select(d.u32(IslandFlag.loose), d.u32(IslandFlag.braked), brakes) +
    d.u32(hasFlag(contact.massFlags, CONVEYED)) * IslandFlag.restless;
  link(contact.a, contact.b, d.u32(contact.impulse > 0) * bits);
});

function staysApart(index: number): boolean {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  const manifold = Pairs.$.manifolds[index];
  const velocities = velocitiesOf(pair.a, pair.b);
  const closing = d.vec4f();
  for (const k of tgpu.unroll(std.range(4)))
    closing[k] = closingSpeed(velocities, manifold.normal, manifold.arm, manifold.points[k].xyz);
  const gaps = separationsOf(index) - std.max(closing, d.vec4f()) * Core.$.params.timeStep;
  return smallestOfFour(gaps) > PARTED_GAP;
}

/** One pair, which writes only its own state: wakes a sleeping body, unless the other is only passing it by. */
export const passSleepers = kernel((index) => {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  if (Pairs.$.keys[index] === INACTIVE || (pair.state & POINT_COUNT) === 0 || hasFlag(pair.state, DROPPED)) return;
  pair.state &= ~d.u32(PASSING);
  if (isAsleep(pair.ownerA) === isAsleep(pair.ownerB)) return;
  if (isMoving(std.select(pair.ownerA, pair.ownerB, isAsleep(pair.ownerA))) && staysApart(index)) pair.state |= PASSING;
  else wakeEither(pair.ownerA, pair.ownerB);
});
