/** A cluster's contacts and bodies, as the direct solver reads and writes them. */
import { d, std } from 'typegpu';
import { plusScaled, SpatialVector } from '../../core/math/spatial.ts';
import { total } from '../../core/math/vector.ts';
import { frictionImpulseOf, loadOf, normalImpulse, pointImpulsesOf } from '../contacts/plane.ts';
import { Contacts } from '../contacts/state.ts';
import { PairMotion } from '../contacts/velocities.ts';
import { Impulses } from './schemas.ts';
import { Clusters } from './state.ts';

export function impulsesOf(index: number): Impulses {
  'use gpu';
  return Impulses({ points: pointImpulsesOf(index), friction: Contacts.$.contacts[index].frictionImpulse });
}

export function setImpulses(index: number, impulses: Impulses): void {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  if (contact.points > 1) Contacts.$.patches[index].impulses = d.vec4f(impulses.points);
  contact.impulse = total(impulses.points);
  contact.frictionImpulse = d.vec3f(impulses.friction);
}

export function changeBetween(from: Impulses, to: Impulses): Impulses {
  'use gpu';
  return Impulses({ points: to.points - from.points, friction: to.friction - from.friction });
}

export function along(from: Impulses, change: Impulses, share: number): Impulses {
  'use gpu';
  return Impulses({ points: from.points + change.points * share, friction: from.friction + change.friction * share });
}

export function product(first: Impulses, second: Impulses): number {
  'use gpu';
  return std.dot(first.points, second.points) + std.dot(first.friction, second.friction);
}

/** The impulse on B at the contact's centre. */
export function wrenchOf(index: number, impulses: Impulses): SpatialVector {
  'use gpu';
  let load = d.vec3f(impulses.points.x, 0, 0);
  if (Contacts.$.contacts[index].points > 1) load = loadOf(index, impulses.points);
  return plusScaled(normalImpulse(index, load), frictionImpulseOf(index, impulses.friction), d.f32(1));
}

export function trialVelocitiesOf(at: number): PairMotion {
  'use gpu';
  const block = Clusters.$.clusterBlocks[at];
  return PairMotion({
    a: Clusters.$.members[block.a].trial,
    b: plusScaled(Clusters.$.members[block.b].trial, block.bias, d.f32(1)),
  });
}

export function addToTrial(at: number, change: PairMotion): void {
  'use gpu';
  const a = Clusters.$.members[Clusters.$.clusterBlocks[at].a];
  const b = Clusters.$.members[Clusters.$.clusterBlocks[at].b];
  a.trial = plusScaled(a.trial, change.a, d.f32(1));
  b.trial = plusScaled(b.trial, change.b, d.f32(1));
}
