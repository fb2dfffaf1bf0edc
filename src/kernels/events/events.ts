import { d, std } from 'typegpu';
import { hasFlag } from '../bodies/traits.ts';
import { buffers } from '../buffers.ts';
import { Counter, DORMANT, EventKind, NONE, Trait } from '../constants.ts';
import { addToCounter, moment } from '../counters.ts';
import { kernel } from '../kernel.ts';
import { smallestOfFour, squared } from '../math/vector.ts';
import { SENSED, SENSOR } from '../narrowphase/classify.ts';
import { gapsOf } from '../solver/contact.ts';
import { Couple, plusScaled, relative, travelsOf, velocitiesOf } from '../solver/couple.ts';
import { PARTED_GAP, TOUCHING_GAP } from '../tolerances.ts';
import { post } from './post.ts';
import { Event } from './schemas.ts';

/** One contact, after the solver: if either body is watched, notes in its own pair's record whether they touch. */
export const noteContacts = kernel((index) => {
  'use gpu';
  const contact = buffers.$.contacts[index];
  const a = buffers.$.bodies[contact.a];
  const b = buffers.$.bodies[contact.b];
  if (!hasFlag(a.traits | b.traits, Trait.watched) && buffers.$.params.feels === 0) return;
  const touch = buffers.$.touches[buffers.$.order[index]];
  const wasTouching = (touch.isTold | touch.isFelt) !== 0 && touch.a === a.id && touch.b === b.id;
  const substep = buffers.$.params.substep;
  const before = travelsOf(index);
  const velocities = velocitiesOf(index);
  const travels = Couple({
    a: plusScaled(before.a, velocities.a, substep),
    b: plusScaled(before.b, velocities.b, substep),
  });
  const gap = smallestOfFour(gapsOf(index, travels));
  if (contact.shock + contact.impulse === 0 && gap > std.select(TOUCHING_GAP, PARTED_GAP, wasTouching)) return;
  // A collision that the step's end cuts in two is one hit, so the rest is reckoned now and passed over in the next.
  const rest = std.max(-std.dot(relative(index, velocities).linear, contact.normal), 0) * contact.mass;
  const isNew = contact.shock > 0 && !(wasTouching && moment() - touch.struck <= 2);
  const isCut = isNew && contact.restitution === 0 && rest > contact.shock / 100;
  touch.impulse = std.select(0, (contact.shock + std.select(0, rest, isCut)) * buffers.$.params.massUnit, isNew);
  touch.blow = touch.impulse + std.select(0, touch.blow, touch.seen >>> 1 === moment() >>> 1);
  touch.struck = std.select(d.u32(0), moment(), isCut);
  // After a bounce the two surfaces are apart again, and they met at the one that has moved less.
  const across = std.select(d.f32(0), gap, squared(travels.a.linear) > squared(travels.b.linear));
  touch.point = a.position + travels.a.linear + contact.armA + contact.normal * across;
  touch.normal = d.vec3f(contact.normal);
  touch.seen = moment();
});

/** One pair: joins the list of those with a sensor, which the colouring has finished with. */
export const listSensors = kernel((index) => {
  'use gpu';
  if (buffers.$.keys[index] === DORMANT || !hasFlag(buffers.$.pairs[index].state, SENSOR)) return;
  buffers.$.uncoloured[addToCounter(Counter.sensorPairs, 1)] = index;
});

/** One pair of that list, once the narrow phase has seen it. */
export const noteSensors = kernel((at) => {
  'use gpu';
  const index = buffers.$.uncoloured[at];
  if (!hasFlag(buffers.$.pairs[index].state, SENSED)) return;
  const touch = buffers.$.touches[index];
  touch.point = d.vec3f();
  touch.normal = d.vec3f();
  touch.impulse = 0;
  touch.blow = 0;
  touch.seen = moment();
});

/** One pair: posts how it differs from what the host was told. It runs to count, and then with room made, to write. */
export const postTouches = kernel((index, writes) => {
  'use gpu';
  const touch = buffers.$.touches[index];
  if (buffers.$.keys[index] === DORMANT || (touch.seen !== moment() && (touch.isTold | touch.isFelt) === 0)) return;
  const pair = buffers.$.pairs[index];
  const isWatched = hasFlag(buffers.$.bodies[pair.ownerA].traits | buffers.$.bodies[pair.ownerB].traits, Trait.watched);
  const touches = touch.seen === moment() && pair.a !== NONE && isWatched;
  const event = Event({
    point: d.vec3f(),
    kind: EventKind.end,
    normal: d.vec3f(),
    impulse: 0,
    a: touch.a,
    b: touch.b,
    moment: moment(),
  });
  const now = Event(event);
  now.point = d.vec3f(touch.point);
  now.normal = d.vec3f(touch.normal);
  now.a = buffers.$.bodies[pair.ownerA].id;
  now.b = buffers.$.bodies[pair.ownerB].id;
  const goesOn = touches && touch.isTold !== 0 && now.a === touch.a && now.b === touch.b;
  if (touch.isTold !== 0 && !goesOn) post(event, writes);
  now.kind = EventKind.begin;
  if (touches && !goesOn) post(now, writes);
  now.kind = EventKind.hit;
  now.impulse = touch.impulse;
  if (touches && touch.impulse > 0) post(now, writes);
  if (writes === 0) return;
  touch.isTold = d.u32(touches);
  touch.isFelt = d.u32(touch.seen >>> 1 === moment() >>> 1 && pair.a !== NONE);
  touch.a = now.a;
  touch.b = now.b;
});
