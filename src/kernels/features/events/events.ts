/**
 * Begin, end and hit events, for contacts and sensors (triggers). Each pair keeps the state last reported to the host,
 * and posts only changes.
 */
import { d, std } from 'typegpu';
import { INACTIVE, SENSOR, SENSOR_OVERLAP } from '../../collide/pairs/constants.ts';
import { Pairs } from '../../collide/pairs/state.ts';
import { isSensor } from '../../core/bodies/filter.ts';
import { hasFlag } from '../../core/bodies/flags.ts';
import { locationOf, moved } from '../../core/bodies/locations.ts';
import { NONE, Trait } from '../../core/constants.ts';
import { addToCounter, passStamp } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { plusScaled } from '../../core/math/spatial.ts';
import { smallestOfFour, squared } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { PARTED_GAP, TOUCHING_GAP } from '../../core/tolerances.ts';
import { gapsOf } from '../../dynamics/contacts/contact.ts';
import { Contacts } from '../../dynamics/contacts/state.ts';
import { displacementsOf, PairMotion, relative, velocitiesOf } from '../../dynamics/contacts/velocities.ts';
import { EventKind } from './constants.ts';
import { childrenOf } from './contacts.ts';
import { post } from './post.ts';
import { Event } from './schemas.ts';
import { Events } from './state.ts';

/**
 * One contact, after the solver: if events or users' kernels need it, records in its own pair whether the bodies touch.
 */
export const recordContacts = kernel((index) => {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const a = Core.$.bodies[contact.a];
  const b = Core.$.bodies[contact.b];
  if (!hasFlag(a.traits | b.traits, Trait.makesEvents) && Core.$.params.readsContacts === 0) return;
  const touch = Events.$.touches[Pairs.$.order[index]];
  const wasTouching = (touch.isReported | touch.touchedLastStep) !== 0 && touch.a === a.id && touch.b === b.id;
  const substep = Core.$.params.substep;
  const before = displacementsOf(index);
  const velocities = velocitiesOf(index);
  const displacements = PairMotion({
    a: plusScaled(before.a, velocities.a, substep),
    b: plusScaled(before.b, velocities.b, substep),
  });
  const gap = smallestOfFour(gapsOf(index, displacements));
  if (contact.impactImpulse + contact.impulse === 0 && gap > std.select(TOUCHING_GAP, PARTED_GAP, wasTouching)) return;
  // An impact that spans two steps is one hit: the remaining impulse is estimated now, and skipped in the next.
  const remaining = std.max(-std.dot(relative(index, velocities).linear, contact.normal), 0) * contact.mass;
  const isNew = contact.impactImpulse > 0 && !(wasTouching && passStamp() - touch.unfinishedAt <= 2);
  const spansSteps = isNew && contact.restitution === 0 && remaining > contact.impactImpulse / 100;
  touch.impulse = std.select(
    0,
    (contact.impactImpulse + std.select(0, remaining, spansSteps)) * Core.$.params.massUnit,
    isNew,
  );
  touch.stepImpulse = touch.impulse + std.select(0, touch.stepImpulse, touch.touchedAt >>> 1 === passStamp() >>> 1);
  touch.unfinishedAt = std.select(d.u32(0), passStamp(), spansSteps);
  // After a bounce the surfaces are apart again, so take the point on the body that moved less.
  const across = std.select(d.f32(0), gap, squared(displacements.a.linear) > squared(displacements.b.linear));
  const point = moved(locationOf(contact.a), displacements.a.linear + contact.armA + contact.normal * across);
  touch.point = d.vec3f(point.position);
  touch.remainder = d.vec3f(point.remainder);
  touch.normal = d.vec3f(contact.normal);
  touch.touchedAt = passStamp();
});

/** One pair: if it has a sensor, appends it atomically to `uncoloured`, which the colouring no longer needs. */
export const listSensors = kernel((index) => {
  'use gpu';
  if (Pairs.$.keys[index] === INACTIVE || !hasFlag(Pairs.$.pairs[index].state, SENSOR)) return;
  Pairs.$.uncoloured[addToCounter(Events.counters.sensorPairs, 1)] = index;
});

/** One sensor pair, after the narrow phase: records an overlap in its own `Touch`. */
export const recordSensors = kernel((at) => {
  'use gpu';
  const index = Pairs.$.uncoloured[at];
  if (!hasFlag(Pairs.$.pairs[index].state, SENSOR_OVERLAP)) return;
  const touch = Events.$.touches[index];
  touch.point = d.vec3f();
  touch.remainder = d.vec3f();
  touch.normal = d.vec3f();
  touch.impulse = 0;
  touch.stepImpulse = 0;
  touch.touchedAt = passStamp();
});

function isSensorChild(slot: number): number {
  'use gpu';
  return d.u32(isSensor(slot) && !isSensor(Core.$.bodies[slot].owner));
}

/** A pair's slot may have gone to other shapes since its last report. */
function areOfSameTouch(first: Event, second: Event): boolean {
  'use gpu';
  const areSameBodies = first.a === second.a && first.b === second.b && first.sensorChildren === second.sensorChildren;
  return areSameBodies && (first.sensorChildren === 0 || std.allEq(first.children, second.children));
}

/**
 * One pair: posts its changes since the last report. Runs twice: to count, and then to write and update its `Touch`.
 */
export const postTouches = kernel((index, writes) => {
  'use gpu';
  const touch = Events.$.touches[index];
  if (
    Pairs.$.keys[index] === INACTIVE ||
    (touch.touchedAt !== passStamp() && (touch.isReported | touch.touchedLastStep) === 0)
  )
    return;
  const pair = Pairs.$.pairs[index];
  let traits = d.u32(0);
  if (pair.a !== NONE) traits = Core.$.bodies[pair.a].traits | Core.$.bodies[pair.b].traits;
  const hasEvents = hasFlag(traits, Trait.makesEvents);
  const touches = touch.touchedAt === passStamp() && hasEvents;
  const event = Event({
    point: d.vec3f(),
    kind: EventKind.end,
    normal: d.vec3f(),
    impulse: 0,
    a: touch.a,
    b: touch.b,
    passStamp: passStamp(),
    sensorChildren: touch.sensorChildren,
    children: touch.children,
    remainder: d.vec3f(),
  });
  const now = Event(event);
  now.point = d.vec3f(touch.point);
  now.remainder = d.vec3f(touch.remainder);
  now.normal = d.vec3f(touch.normal);
  now.a = Core.$.bodies[pair.ownerA].id;
  now.b = Core.$.bodies[pair.ownerB].id;
  if (touches) {
    now.children = childrenOf(index);
    now.sensorChildren = isSensorChild(pair.a) | (isSensorChild(pair.b) << 1);
  }
  const persists = touches && touch.isReported !== 0 && areOfSameTouch(event, now);
  if (touch.isReported !== 0 && !persists) post(event, writes);
  now.kind = EventKind.begin;
  if (touches && !persists) post(now, writes);
  now.kind = EventKind.hit;
  now.impulse = touch.impulse;
  if (touches && touch.impulse > 0) post(now, writes);
  if (writes === 0) return;
  touch.isReported = d.u32(touches);
  touch.touchedLastStep = d.u32(touch.touchedAt >>> 1 === passStamp() >>> 1 && pair.a !== NONE);
  touch.a = now.a;
  touch.b = now.b;
  touch.children = d.vec2u(now.children);
  touch.sensorChildren = now.sensorChildren;
});
