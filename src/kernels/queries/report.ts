import { d, std } from 'typegpu';
import { hasFlag } from '../bodies/traits.ts';
import { buffers } from '../buffers.ts';
import { Flag, NONE } from '../constants.ts';
import { numberOf } from '../geometry/meshes.ts';
import { kernel } from '../kernel.ts';
import { smallestOfFour } from '../math/vector.ts';
import { Report } from '../schemas.ts';

/** One contact of the last step. Its `childA` is `NONE` if either body has been removed or rebuilt since. */
export const reportContacts = kernel((index) => {
  'use gpu';
  const contact = buffers.$.contacts[index];
  const pair = buffers.$.pairs[buffers.$.order[index]];
  const bodyA = buffers.$.bodies[contact.a];
  const bodyB = buffers.$.bodies[contact.b];
  const isVoid = hasFlag(bodyA.flags | bodyB.flags, Flag.renewed);
  let separation = contact.separation;
  if (contact.points > 1) separation = smallestOfFour(buffers.$.patches[index].separations);
  let childB = buffers.$.bodies[pair.b].child;
  if (pair.triangle !== NONE && !isVoid) childB = numberOf(bodyB.data + pair.triangle);
  buffers.$.reports[index] = Report({
    a: bodyA.id,
    b: bodyB.id,
    childA: std.select(buffers.$.bodies[pair.a].child, d.u32(NONE), isVoid),
    childB,
    point: bodyA.position + contact.armA,
    normal: contact.normal,
    depth: -separation,
    force: (contact.impulse / buffers.$.params.substep) * buffers.$.params.massUnit,
  });
});
