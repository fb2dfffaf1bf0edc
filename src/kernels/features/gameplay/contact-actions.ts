/** What a user's contact kernel is given, and what it can do. */
import { tgpu, d, std } from 'typegpu';
import { isFiniteVector } from '../../core/bodies/faults.ts';
import { NONE } from '../../core/constants.ts';
import { addToCounter } from '../../core/counters.ts';
import { scramble } from '../../core/math/random.ts';
import { Header } from './constants.ts';
import { start } from './invocation.ts';
import { ContactChange, PendingContact } from './schemas.ts';
import { Gameplay } from './state.ts';
import { headerWord } from './store.ts';

const ownPair = tgpu.privateVar(d.u32);

/** Its `a` is 0 unless the kernel is to run for this pair, and is otherwise in the kernel's groups. */
export const beginContact = tgpu.fn(
  [d.u32, d.u32],
  PendingContact,
)((index, kernelIndex) => {
  'use gpu';
  const edit = Gameplay.$.contactEdits[index];
  const groups = headerWord(kernelIndex, Header.group);
  if (((edit.groups.x | edit.groups.y) & groups) === 0 || (edit.changes & ContactChange.drop) !== 0)
    return PendingContact();
  const contact = PendingContact(edit.contact);
  ownPair.$ = index;
  start(
    d.u32(NONE),
    kernelIndex,
    scramble(contact.a + contact.childA) + scramble(scramble(contact.b) + contact.childB),
  );
  if ((edit.groups.x & groups) !== 0) return contact;
  contact.a = edit.contact.b;
  contact.b = edit.contact.a;
  contact.childA = edit.contact.childB;
  contact.childB = edit.contact.childA;
  contact.normal = std.neg(contact.normal);
  return contact;
});

/** The two pass through each other in this step. */
export const dropContact = tgpu.fn([])(() => {
  'use gpu';
  Gameplay.$.contactEdits[ownPair.$].changes |= ContactChange.drop;
});

function change(bit: number, value: number): boolean {
  'use gpu';
  const isFinite = isFiniteVector(d.vec3f(value));
  if (isFinite) Gameplay.$.contactEdits[ownPair.$].changes |= d.u32(bit);
  else addToCounter(Gameplay.counters.refusedActions, 1);
  return isFinite;
}

export const setFriction = tgpu.fn([d.f32])((friction) => {
  'use gpu';
  if (change(ContactChange.friction, friction))
    Gameplay.$.contactEdits[ownPair.$].contact.friction = std.clamp(friction, 0, 1e6);
});

export const setRestitution = tgpu.fn([d.f32])((restitution) => {
  'use gpu';
  if (change(ContactChange.restitution, restitution))
    Gameplay.$.contactEdits[ownPair.$].contact.restitution = std.saturate(restitution);
});
