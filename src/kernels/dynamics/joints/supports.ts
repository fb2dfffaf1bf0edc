/**
 * Contacts that bear a tree of joints. A sweep gives a foot's contact only the foot's mass, so under a whole ragdoll it
 * would be a soft spring. So the loaded rows of a body's contacts with immovable ones are eliminated first, as leaves of the
 * tree. The guess of which rows hold may be wrong, so that step goes only as far as keeps their impulses feasible, as in an
 * active-set method. The tree is then solved again without them, and the sweep does the rest.
 */
import { tgpu, d, std } from 'typegpu';
import { COLOURS } from '../../collide/pairs/constants.ts';
import { Pairs } from '../../collide/pairs/state.ts';
import { isAwakeBody } from '../../core/bodies/filter.ts';
import { hasFlag } from '../../core/bodies/flags.ts';
import { Flag } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { plusScaled, power, SpatialVector } from '../../core/math/spatial.ts';
import { TINY, total } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { bodySkipsSubstep, substepScale } from '../../core/substeps.ts';
import {
  DEEP_OVERLAP,
  MAX_SUPPORT_CHANGE,
  STICKING_SHARE,
  SUPPORT_COMPLIANCE,
  SUPPORT_SPEED,
} from '../../core/tolerances.ts';
import { InverseInertia, responseBy, stiffened } from '../clusters/articulated.ts';
import { gapsOf, targetsOf } from '../contacts/contact.ts';
import {
  frictionImpulseOf,
  frictionSlipOf,
  leastSeparationOf,
  normalField,
  normalImpulse,
  pointImpulsesOf,
  valuesAt,
} from '../contacts/plane.ts';
import { Contacts } from '../contacts/state.ts';
import { displacementsOf, extraSubstepsAt, relative, velocitiesOf } from '../contacts/velocities.ts';
import { Articulation, MAX_SUPPORTS, Place, SUPPORT_ROWS } from './constants.ts';
import { addVelocity, responseOf, scaled, wrenchFrom } from './ends.ts';
import { Articulated, SupportRow } from './schemas.ts';
import { Joints } from './state.ts';

const POINTS = 4;

export function isJointed(slot: number): boolean {
  'use gpu';
  return isAwakeBody(slot) && hasFlag(Core.$.bodies[slot].flags, Flag.jointed);
}

/** One contact: lists itself on its jointed body, if the other is immovable. A body has one contact of each colour.
 * It also marks those that overlap. */
export const listSupports = kernel((index) => {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  if (leastSeparationOf(index) < -DEEP_OVERLAP) {
    if (isJointed(contact.a)) std.atomicStore(Joints.$.supports[contact.a + 1].overlaps, 1);
    if (isJointed(contact.b)) std.atomicStore(Joints.$.supports[contact.b + 1].overlaps, 1);
  }
  const slot = std.select(contact.b, contact.a, contact.inverseMassA > 0);
  if (std.min(contact.inverseMassA, contact.inverseMassB) > 0 || !isJointed(slot)) return;
  const colour = Pairs.$.pairs[Pairs.$.order[index]].colour;
  if (colour >= COLOURS || Core.$.bodies[slot].inverseMass === 0) return;
  const supports = Joints.$.supports[slot + 1];
  supports.contacts[colour] = index;
  std.atomicOr(supports.colours, d.u32(1) << colour);
});

/** Whether a jointed body is being pushed out of another, or an immovable one bears on it at the end of this pass. */
export function isHeldBack(slot: number): boolean {
  'use gpu';
  const supports = Joints.$.supports[slot + 1];
  let bears = std.atomicLoad(supports.overlaps) !== 0;
  for (let left = std.atomicLoad(supports.colours); left !== 0; left &= left - 1) {
    const contact = Contacts.$.contacts[supports.contacts[std.countTrailingZeros(left)]];
    if (contact.impulse + contact.impactImpulse > 0) bears = true;
  }
  return bears;
}

/** `unit` is the row's unit impulse on B, and `speed` how far it is from its target. */
function rowOf(slot: number, index: number, unit: SpatialVector, impulse: number, speed: number): SupportRow {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const isA = contact.a === slot;
  const sign = std.select(d.f32(1), d.f32(-1), isA);
  const jacobian = scaled(wrenchFrom(unit, std.select(contact.armB, contact.armA, isA)), sign);
  const compliance = power(jacobian, responseOf(slot + 1, jacobian)) * SUPPORT_COMPLIANCE;
  return SupportRow({ jacobian, gain: SpatialVector(), impulse, speed, change: 0, compliance });
}

function writeRows(slot: number, at: number, index: number): void {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const patch = Contacts.$.patches[index];
  const support = Joints.$.supports[slot + 1].held[at];
  const motion = relative(index, velocitiesOf(index));
  const speeds = valuesAt(index, normalField(index, motion)) - targetsOf(index, gapsOf(index, displacementsOf(index)));
  const impulses = pointImpulsesOf(index);
  const slip = frictionSlipOf(index, motion);
  const sticks = std.length(contact.frictionImpulse * (1 / contact.impulse)) < STICKING_SHARE * contact.friction;
  support.contact = index;
  support.friction = std.select(0, contact.friction, sticks);
  for (let k = d.u32(0); k < POINTS; k++) {
    const load = std.select(d.vec3f(1, 0, 0), d.vec3f(1, patch.u[k], patch.v[k]), contact.points > 1);
    support.rows[k] = SupportRow();
    if (impulses[k] > 0) support.rows[k] = rowOf(slot, index, normalImpulse(index, load), impulses[k], speeds[k]);
  }
  for (let k = d.u32(0); k < 3; k++) {
    const unit = frictionImpulseOf(index, d.vec3f(d.f32(k === 0), d.f32(k === 1), d.f32(k === 2)));
    support.rows[POINTS + k] = SupportRow();
    if (sticks) support.rows[POINTS + k] = rowOf(slot, index, unit, contact.frictionImpulse[k], slip[k]);
  }
}

/** Eliminates the rows. Each is a soft constraint, so its change of impulse is then its speed over its compliance. */
function solveRows(record: number): void {
  'use gpu';
  const body = Joints.$.jointedBodies[record];
  let inverse = InverseInertia(body.articulated[Articulation.free].inverseInertia);
  let change = SpatialVector();
  for (let at = d.u32(0); at < body.supports * SUPPORT_ROWS; at++) {
    const row = Joints.$.supports[record].held[std.intdiv(at, SUPPORT_ROWS)].rows[at % SUPPORT_ROWS];
    if (row.compliance === 0) continue;
    const response = responseBy(inverse, row.jacobian);
    const mass = 1 / (std.max(power(row.jacobian, response), 0) + row.compliance);
    inverse = stiffened(inverse, response, mass);
    change = plusScaled(change, response, -(row.speed + power(row.jacobian, change)) * mass);
  }
  for (let at = d.u32(0); at < body.supports * SUPPORT_ROWS; at++) {
    const row = Joints.$.supports[record].held[std.intdiv(at, SUPPORT_ROWS)].rows[at % SUPPORT_ROWS];
    if (row.compliance === 0) continue;
    row.change = -(row.speed + power(row.jacobian, change)) / row.compliance;
    row.gain = scaled(responseBy(inverse, row.jacobian), -1 / row.compliance);
  }
  body.articulated[Articulation.held] = Articulated({
    inverseInertia: inverse,
    velocitySum: change,
    shiftSum: SpatialVector(),
  });
}

/** One body, before its tree is solved: eliminates the contacts whose load is large for its mass. It writes its own records. */
export const eliminateSupports = kernel((slot) => {
  'use gpu';
  if (!isJointed(slot)) return;
  const supports = Joints.$.supports[slot + 1];
  supports.changed = 0;
  if (bodySkipsSubstep(slot)) return;
  // A contact takes the body's true inertia, so its impulses must not be found with another.
  const body = Joints.$.jointedBodies[slot + 1];
  // A cut takes its bodies' responses to be free.
  const most = MAX_SUPPORTS * d.u32(body.inertiaScale === 1 && !hasFlag(body.places, Place.isCut)) * body.isDriven;
  let count = d.u32(0);
  for (let left = std.atomicLoad(supports.colours); left !== 0 && count < most; left &= left - 1) {
    const index = supports.contacts[std.countTrailingZeros(left)];
    if (
      Contacts.$.contacts[index].impulse * Core.$.bodies[slot].inverseMass <=
      SUPPORT_SPEED * substepScale(extraSubstepsAt(index))
    )
      continue;
    writeRows(slot, count, index);
    count++;
  }
  Joints.$.jointedBodies[slot + 1].supports = count;
  if (count > 0) solveRows(slot + 1);
});

/** The share of the way from a margin that is positive to another, at which it is 0. */
function shareUntil(before: number, after: number): number {
  'use gpu';
  return std.select(1, before / std.max(before - after, TINY), after < 0);
}

/** The share of the joints' impulse on a body that its supports can take up. */
export function feasibleShareOf(record: number): number {
  'use gpu';
  const body = Joints.$.jointedBodies[record];
  let share = d.f32(1);
  for (let at = d.u32(0); at < body.supports; at++) {
    const support = Joints.$.supports[record].held[at];
    // Before and after, as speeds.
    let normal = d.vec2f();
    let friction = d.vec2f();
    let change = d.f32(0);
    for (let k = d.u32(0); k < SUPPORT_ROWS; k++) {
      const row = support.rows[k];
      const impulse =
        d.vec2f(row.impulse, row.impulse + row.change + power(row.gain, body.laterImpulse)) * body.inverseMass;
      change += std.abs(impulse.y - impulse.x);
      if (k < POINTS) {
        normal += impulse;
        share = std.min(share, shareUntil(impulse.x, impulse.y));
      } else {
        friction += impulse * impulse;
      }
    }
    const margin = normal * support.friction - std.sqrt(friction);
    const most = MAX_SUPPORT_CHANGE * normal.x;
    share = std.min(share, std.min(shareUntil(margin.x, margin.y), shareUntil(most, most - change)));
  }
  return share;
}

/** Applies that share of the supports' changes of impulse to a body, once. */
export function takeUp(record: number, share: number): void {
  'use gpu';
  const body = Joints.$.jointedBodies[record];
  if (body.supports === 0) return;
  let impulse = SpatialVector();
  for (let at = d.u32(0); at < body.supports * SUPPORT_ROWS; at++) {
    const row = Joints.$.supports[record].held[std.intdiv(at, SUPPORT_ROWS)].rows[at % SUPPORT_ROWS];
    const change = (row.change + power(row.gain, body.laterImpulse)) * share;
    row.impulse += change;
    impulse = plusScaled(impulse, row.jacobian, change);
  }
  addVelocity(record - 1, responseOf(record, impulse));
  Joints.$.supports[record].changed = body.supports;
  body.supports = 0;
}

/** One body, after its tree is solved: gives its supports their impulses. No other movable body has those contacts. */
export const storeSupports = kernel((slot) => {
  'use gpu';
  if (!isJointed(slot)) return;
  for (let at = d.u32(0); at < Joints.$.supports[slot + 1].changed; at++) {
    const support = Joints.$.supports[slot + 1].held[at];
    const contact = Contacts.$.contacts[support.contact];
    const impulses = d.vec4f();
    for (const k of tgpu.unroll(std.range(POINTS))) impulses[k] = std.max(support.rows[k].impulse, 0);
    contact.impulse = total(impulses);
    if (contact.points > 1) Contacts.$.patches[support.contact].impulses = d.vec4f(impulses);
    if (support.friction === 0) continue;
    for (const k of tgpu.unroll(std.range(3))) contact.frictionImpulse[k] = support.rows[POINTS + k].impulse;
  }
});
