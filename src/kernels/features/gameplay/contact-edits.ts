/** The kernels around users' contact kernels, which run in each pass between the narrow phase and the solver. */
import { d, std } from 'typegpu';
import { DROPPED, INACTIVE, POINT_COUNT } from '../../collide/pairs/constants.ts';
import { Pairs } from '../../collide/pairs/state.ts';
import { activate } from '../../core/bodies/activate.ts';
import { hasFlag } from '../../core/bodies/flags.ts';
import { Flag, NONE } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { rotate } from '../../core/math/quaternion.ts';
import { smallestOfFour } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { combine } from '../../dynamics/contacts/combine.ts';
import { separationsOf } from '../../dynamics/contacts/prepare.ts';
import { Contacts } from '../../dynamics/contacts/state.ts';
import { ContactChange, PendingContact } from './schemas.ts';
import { Gameplay } from './state.ts';
import { isMember } from './store.ts';

function childOf(slot: number, triangle: number): number {
  'use gpu';
  const child = Core.$.bodies[slot].child;
  return std.select(child, triangle, child === NONE);
}

/** One pair: describes its own contact, at the mean of its points. */
export const describeContacts = kernel((index) => {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  const edit = Gameplay.$.contactEdits[index];
  const count = pair.state & POINT_COUNT;
  edit.groups = d.vec2u();
  edit.changes = 0;
  if (Pairs.$.keys[index] === INACTIVE || count === 0) return;
  const a = Core.$.bodies[pair.a];
  const b = Core.$.bodies[pair.b];
  if (hasFlag(a.flags | b.flags, Flag.wall)) return;
  const manifold = Pairs.$.manifolds[index];
  let sum = d.vec3f();
  for (let k = d.u32(0); k < count; k++) sum += manifold.points[k].xyz;
  const mixed = combine(pair.a, pair.b, d.vec2f(a.friction, b.friction));
  edit.groups = d.vec2u(a.group, b.group);
  edit.contact = PendingContact({
    point: a.position + rotate(b.rotation, sum / d.f32(count)),
    a: Core.$.bodies[pair.ownerA].id,
    normal: rotate(b.rotation, manifold.normal),
    b: Core.$.bodies[pair.ownerB].id,
    childA: childOf(pair.a, d.u32(0)),
    childB: childOf(pair.b, pair.triangle),
    depth: -smallestOfFour(separationsOf(index)),
    friction: mixed.x,
    restitution: mixed.y,
  });
});

/** One pair: notes whether its own contact has been dropped, and tells its bodies by atomics. */
export const dropContacts = kernel((index) => {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  if (Pairs.$.keys[index] === INACTIVE || pair.a === NONE) return;
  pair.state &= ~d.u32(DROPPED);
  if (!hasFlag(Gameplay.$.contactEdits[index].changes, ContactChange.drop)) return;
  pair.state |= DROPPED;
  const manifold = Pairs.$.manifolds[index];
  manifold.impulses = d.vec4f();
  manifold.frictionImpulse = d.vec3f();
  manifold.twist = 0;
  std.atomicStore(Gameplay.$.actors[pair.ownerA].hasDropped, 1);
  std.atomicStore(Gameplay.$.actors[pair.ownerB].hasDropped, 1);
});

/** One body: sets its own flag, which continuous collision heeds. */
export const markDropped = kernel((slot) => {
  'use gpu';
  const hasDropped = std.atomicLoad(Gameplay.$.actors[slot].hasDropped) !== 0;
  if (hasDropped !== hasFlag(Core.$.bodies[slot].flags, Flag.hasDropped)) Core.$.bodies[slot].flags ^= Flag.hasDropped;
  if (hasDropped) std.atomicStore(Gameplay.$.actors[slot].hasDropped, 0);
});

/** One contact, once it has been prepared: takes its own new material. */
export const editContacts = kernel((at) => {
  'use gpu';
  const edit = Gameplay.$.contactEdits[Pairs.$.order[at]];
  if (hasFlag(edit.changes, ContactChange.friction)) Contacts.$.contacts[at].friction = edit.contact.friction;
  if (hasFlag(edit.changes, ContactChange.restitution)) Contacts.$.contacts[at].restitution = edit.contact.restitution;
});

/** One body, when a contact kernel has changed: wakes itself, and so what it touches, if it is in that kernel's groups. */
export const wakeMembers = kernel((slot, kernelIndex) => {
  'use gpu';
  if (isMember(slot, kernelIndex)) activate(slot, Core.$.bodies[slot].flags);
});
