import { tgpu, d, std } from 'typegpu';
import { INACTIVE, POINT_COUNT } from '../../collide/pairs/constants.ts';
import { Pairs } from '../../collide/pairs/state.ts';
import { hasFlag } from '../../core/bodies/flags.ts';
import { locationOf, moved } from '../../core/bodies/locations.ts';
import { Flag, ListCounter, NONE } from '../../core/constants.ts';
import { addToCounter, counter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { rotate } from '../../core/math/quaternion.ts';
import { TINY, total } from '../../core/math/vector.ts';
import type { Location } from '../../core/schemas.ts';
import { Core } from '../../core/state.ts';
import { leastSeparationOf } from '../../dynamics/contacts/plane.ts';
import { Contacts } from '../../dynamics/contacts/state.ts';
import { Graph } from '../../dynamics/graph/state.ts';
import { triangleAt } from '../../shapes/storage/meshes.ts';
import { Report } from './schemas.ts';
import { Events } from './state.ts';

/** Which child or triangle of each body a pair is between; otherwise 0. */
export function childrenOf(index: number): d.v2u {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  const b = Core.$.bodies[pair.b];
  let childB = std.select(b.child, d.u32(0), b.child === NONE);
  if (b.child === NONE && pair.triangle !== NONE) childB = triangleAt(b.data, pair.triangle).number;
  return d.vec2u(Core.$.bodies[pair.a].child, childB);
}

/** Its `childA` is `NONE` if either body or child has been removed or rebuilt since the step. */
function reportOf(index: number, point: Location, normal: d.v3f, separation: number, impulse: number): Report {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  const bodyA = Core.$.bodies[pair.ownerA];
  const bodyB = Core.$.bodies[pair.ownerB];
  const isVoid = hasFlag(
    bodyA.flags | bodyB.flags | Core.$.bodies[pair.a].flags | Core.$.bodies[pair.b].flags,
    Flag.pairsInvalid,
  );
  let children = d.vec2u(NONE);
  if (!isVoid) children = childrenOf(index);
  return Report({
    a: bodyA.id,
    b: bodyB.id,
    childA: children.x,
    childB: children.y,
    point: point.position,
    remainder: point.remainder,
    normal,
    depth: -separation,
    force: (impulse / Core.$.params.substep) * Core.$.params.massUnit,
  });
}

/** One contact of the last step: writes its own report. */
export const reportContacts = kernel((index) => {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const separation = leastSeparationOf(index);
  const point = moved(locationOf(contact.a), contact.armA);
  Events.$.reports[index] = reportOf(Pairs.$.order[index], point, contact.normal, separation, contact.impulse);
});

/** One pair: if it is a sleeping contact, appends its last manifold's report atomically, after the awake contacts. */
export const reportSleeping = kernel((index) => {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  if (Pairs.$.keys[index] !== INACTIVE || (pair.state & POINT_COUNT) === 0) return;
  const manifold = Pairs.$.manifolds[index];
  const impulse = total(manifold.impulses);
  const shares = std.select(d.vec4f(1, 0, 0, 0), manifold.impulses / std.max(impulse, TINY), impulse > TINY);
  let centre = d.vec3f();
  for (const k of tgpu.unroll(std.range(4))) centre += manifold.points[k].xyz * shares[k];
  const rotation = Core.$.bodies[pair.b].rotation;
  const point = moved(locationOf(pair.a), rotate(rotation, centre));
  const at = counter(Graph.counters.contacts) + addToCounter(Events.counters.sleepingContacts + ListCounter.written, 1);
  Events.$.reports[at] = reportOf(index, point, rotate(rotation, manifold.normal), manifold.points[0].w, impulse);
});
