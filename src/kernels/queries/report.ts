import { tgpu, d, std } from 'typegpu';
import { hasFlag } from '../bodies/traits.ts';
import { buffers } from '../buffers.ts';
import { Counter, DORMANT, Flag, Journal, NONE } from '../constants.ts';
import { addToCounter, counter } from '../counters.ts';
import { numberOf } from '../geometry/meshes.ts';
import { kernel } from '../kernel.ts';
import { rotate } from '../math/quaternion.ts';
import { smallestOfFour, TINY, total } from '../math/vector.ts';
import { POINT_COUNT } from '../narrowphase/classify.ts';
import { Report } from './schemas.ts';

/** Its `childA` is `NONE` if either body has been removed or rebuilt since the step. */
function reportOf(
  index: number,
  point: d.v3f,
  normal: d.v3f,
  separation: number,
  impulse: number,
): d.Infer<typeof Report> {
  'use gpu';
  const pair = buffers.$.pairs[index];
  const bodyA = buffers.$.bodies[pair.ownerA];
  const bodyB = buffers.$.bodies[pair.ownerB];
  const isVoid = hasFlag(bodyA.flags | bodyB.flags, Flag.renewed);
  let childB = buffers.$.bodies[pair.b].child;
  if (pair.triangle !== NONE && !isVoid) childB = numberOf(bodyB.data + pair.triangle);
  return Report({
    a: bodyA.id,
    b: bodyB.id,
    childA: std.select(buffers.$.bodies[pair.a].child, d.u32(NONE), isVoid),
    childB,
    point,
    normal,
    depth: -separation,
    force: (impulse / buffers.$.params.substep) * buffers.$.params.massUnit,
  });
}

/** One contact of the last step. */
export const reportContacts = kernel((index) => {
  'use gpu';
  const contact = buffers.$.contacts[index];
  let separation = contact.separation;
  if (contact.points > 1) separation = smallestOfFour(buffers.$.patches[index].separations);
  const point = buffers.$.bodies[contact.a].position + contact.armA;
  buffers.$.reports[index] = reportOf(buffers.$.order[index], point, contact.normal, separation, contact.impulse);
});

/** One pair: if it is a contact of sleeping bodies, reports it after those, as it was when they fell asleep. */
export const reportDormant = kernel((index) => {
  'use gpu';
  const pair = buffers.$.pairs[index];
  if (buffers.$.keys[index] !== DORMANT || (pair.state & POINT_COUNT) === 0) return;
  const manifold = buffers.$.manifolds[index];
  const impulse = total(manifold.impulses);
  const shares = std.select(d.vec4f(1, 0, 0, 0), manifold.impulses / std.max(impulse, TINY), impulse > TINY);
  let centre = d.vec3f();
  for (const k of tgpu.unroll(std.range(4))) centre += manifold.points[k].xyz * shares[k];
  const rotation = buffers.$.bodies[pair.b].rotation;
  const point = buffers.$.bodies[pair.a].position + rotate(rotation, centre);
  const at = counter(Counter.contacts) + addToCounter(Counter.dormantContacts + Journal.written, 1);
  buffers.$.reports[at] = reportOf(index, point, rotate(rotation, manifold.normal), manifold.points[0].w, impulse);
});
