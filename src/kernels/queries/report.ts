import { d, std } from 'typegpu';
import { hasFlag } from '../bodies/traits.ts';
import { buffers } from '../buffers.ts';
import { Flag, NONE } from '../constants.ts';
import { kernel } from '../kernel.ts';
import { smallestOfFour } from '../math/vector.ts';
import { Report } from '../schemas.ts';

/** One contact of the last step. `a` is `NONE` if either body has been removed or rebuilt since. */
export const reportContacts = kernel((index) => {
  'use gpu';
  const contact = buffers.$.contacts[index];
  const bodyA = buffers.$.bodies[contact.a];
  const isVoid = hasFlag(bodyA.flags | buffers.$.bodies[contact.b].flags, Flag.renewed);
  let separation = contact.separation;
  if (contact.points > 1) separation = smallestOfFour(buffers.$.patches[index].separations);
  buffers.$.reports[index] = Report({
    a: std.select(contact.a, d.u32(NONE), isVoid),
    b: contact.b,
    point: bodyA.position + contact.armA,
    normal: contact.normal,
    depth: -separation,
    force: contact.impulse / buffers.$.params.substep,
  });
});
