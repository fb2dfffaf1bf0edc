import { d, std } from 'typegpu';
import { hasFlag, marginFor } from '../../core/bodies/flags.ts';
import { FAR, Flag, NONE } from '../../core/constants.ts';
import { largest, TINY, total } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import {
  BUCKLING_LOAD,
  MASS_CONTRAST,
  MAX_STACK_TURN,
  MIN_BACKING_COSINE,
  STRAIGHT_COSINE,
} from '../../core/tolerances.ts';
import { leastSeparationOf } from '../contacts/plane.ts';
import { Contacts } from '../contacts/state.ts';
import { inverseMassesOf, relative, velocitiesOf } from '../contacts/velocities.ts';
import { armAt, bodyOpposite, endAfter, firstEndOf, outwardAt, velocityOpposite } from './graph.ts';

/*
 * Sweeps that have not converged act as springs: a contact's stiffness is its effective mass m, or in turning its inertia
 * I, over the substep h squared. These functions give the stiffness that a contact needs, as a multiple of that.
 */

/** No stack is followed further, which also ends a walk that interlocked shapes have led in a circle. */
const MAX_HEIGHT = 1024;

/**
 * A load λ / h on a face tips a body with stiffness λ r / h, where r is √3 times the height of its centre over the face: a
 * cube's radius. This is that over I / h². It is 0 where there is no balance to keep: on an edge or a corner, and between
 * bodies that are tumbling over each other.
 */
function tippingAt(end: number): number {
  'use gpu';
  const contact = Contacts.$.contacts[end >>> 1];
  if (contact.points <= 2) return 0;
  const isB = (end & 1) !== 0;
  const inverseInertia = largest(std.select(contact.diagonalA, contact.diagonalB, isB));
  const radius = Core.$.bodies[std.select(contact.a, contact.b, isB)].radius;
  const touching = total(std.step(Contacts.$.patches[end >>> 1].separations, d.vec4f(marginFor(radius))));
  const tumbling = std.distance(Core.$.motions[contact.a].spin, Core.$.motions[contact.b].spin);
  if (touching < 3 || tumbling * Core.$.params.timeStep > MAX_STACK_TURN) return 0;
  const lever = std.min(std.sqrt(3) * std.abs(std.dot(armAt(end), contact.normal)), radius);
  return contact.impulse * lever * inverseInertia * Core.$.params.substep;
}

/** The stiffness that it needs, and its number of bodies. */
const Stack = d.struct({ stiffness: d.f32, height: d.f32 });
type Stack = d.Infer<typeof Stack>;

/**
 * To keep a stack from buckling, given a body at its base and its contact with the ground. The stack is the path of the
 * most loaded faces straight on from there. A column of n bodies buckles when n times the sum of their tipping is about 4
 * (Greenhill, "Determination of the Greatest Height Consistent with Stability", 1881).
 */
export function stackOn(base: number, ground: number): Stack {
  'use gpu';
  const onward = std.neg(outwardAt(ground));
  let sum = d.f32(0);
  let height = d.f32(0);
  let strongest = tippingAt(ground);
  for (let slot = d.u32(base); strongest > 0 && height < MAX_HEIGHT; height += 1) {
    sum += strongest;
    strongest = 0;
    for (let end = firstEndOf(slot); end !== NONE; end = endAfter(end)) {
      const other = bodyOpposite(end);
      if (other === NONE || std.dot(outwardAt(end), onward) < STRAIGHT_COSINE) continue;
      const tipping = tippingAt(end);
      if (tipping < strongest || (tipping === strongest && other > slot)) continue;
      strongest = tipping;
      slot = other;
    }
  }
  return Stack({ stiffness: (sum * height) / BUCKLING_LOAD, height });
}

/**
 * The speed at which the other body at an end presses this one against a third, or -1 if there is none within its reach. A
 * crowded body's contacts are not all listed, so it is taken to have one.
 */
function squeezeAt(slot: number, end: number): number {
  'use gpu';
  const body = Core.$.bodies[slot];
  if (hasFlag(body.flags, Flag.crowded)) return FAR;
  let most = d.f32(-1);
  for (let back = firstEndOf(slot); back !== NONE; back = endAfter(back)) {
    if (std.dot(outwardAt(back), outwardAt(end)) > -MIN_BACKING_COSINE) continue;
    const speed = std.max(std.dot(velocityOpposite(back) - velocityOpposite(end), outwardAt(end)), 0);
    if (leastSeparationOf(back >>> 1) < marginFor(body.radius) + speed * Core.$.params.timeStep)
      most = std.max(most, speed);
  }
  return most;
}

/**
 * To keep a much heavier body, of mass M, within the margin of the body at an end. A load λ / h sinks it by λ h / m, and
 * a closing speed v by v h √(M / m). A body with nothing behind it just gives way.
 */
export function stiffnessForWeight(slot: number, end: number): number {
  'use gpu';
  const index = end >>> 1;
  const inverseMasses = inverseMassesOf(index);
  const ratio = inverseMasses[end & 1] / std.max(inverseMasses[1 - (end & 1)], TINY);
  if (ratio < MASS_CONTRAST) return 0;
  const squeeze = squeezeAt(slot, end);
  if (squeeze < 0) return 0;
  const contact = Contacts.$.contacts[index];
  const speed = marginFor(Core.$.bodies[slot].radius) / Core.$.params.substep;
  const closing = std.clamp(-std.dot(relative(index, velocitiesOf(index)).linear, contact.normal), 0, squeeze) / speed;
  return std.max(contact.impulse / (contact.mass * speed), closing * closing * ratio);
}
