import { tgpu, d, std } from 'typegpu';
import { hasFlag } from '../../core/bodies/flags.ts';
import { velocityAt } from '../../core/bodies/points.ts';
import { ALL_FLAGS, ASKED_SHIFT, Flag, NONE } from '../../core/constants.ts';
import { counter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { pushOn } from '../../core/lists.ts';
import { Core } from '../../core/state.ts';
import { unionFindOn } from '../../core/union-find.ts';
import { Contacts } from '../contacts/state.ts';
import { CROWDED } from '../contacts/velocities.ts';
import { Islands } from '../islands/state.ts';
import { Extreme } from './schemas.ts';
import { Clusters } from './state.ts';

/*
 * The graph of this pass's contacts: each dynamic body's list of them, and the islands that they form. What a large
 * island needs changes slowly, so the contacts within it are left out except at sleep checks.
 */

/** The most contact ends in a cluster, which is an island that is small enough for one invocation. */
export const MAX_ENDS = 2048;

function parentOf(slot: number): number {
  'use gpu';
  return std.atomicLoad(Clusters.$.vertices[slot].parent);
}

function lowerParent(slot: number, parent: number): number {
  'use gpu';
  return std.atomicMin(Clusters.$.vertices[slot].parent, parent);
}

export const { rootOf, unite } = unionFindOn(parentOf, lowerParent);

const pushEnd = pushOn('Clusters.$.vertices[list].firstEnd', { Clusters });

export function firstEndOf(slot: number): number {
  'use gpu';
  const vertex = Clusters.$.vertices[slot];
  return std.select(vertex.sortedEnd, std.atomicLoad(vertex.firstEnd), vertex.sortedEnd === NONE);
}

export function endAfter(end: number): number {
  'use gpu';
  return Contacts.$.contacts[end >>> 1].nextEnds[end & 1];
}

export function armAt(end: number): d.v3f {
  'use gpu';
  return std.select(Contacts.$.contacts[end >>> 1].armA, Contacts.$.contacts[end >>> 1].armB, (end & 1) !== 0);
}

/** Out of the body at an end, across its contact. */
export function outwardAt(end: number): d.v3f {
  'use gpu';
  return Contacts.$.contacts[end >>> 1].normal * (1 - 2 * d.f32(end & 1));
}

/** The body at a contact's other end, dynamic or not. */
export function slotOpposite(end: number): number {
  'use gpu';
  return std.select(Contacts.$.contacts[end >>> 1].b, Contacts.$.contacts[end >>> 1].a, (end & 1) !== 0);
}

/** The same, or `NONE` if it is not dynamic. */
export function bodyOpposite(end: number): number {
  'use gpu';
  const contact = Contacts.$.contacts[end >>> 1];
  const inverseMass = std.select(contact.inverseMassB, contact.inverseMassA, (end & 1) !== 0);
  return std.select(d.u32(NONE), slotOpposite(end), inverseMass > 0);
}

/** Of the body at a contact's other end, at the contact. */
export function velocityOpposite(end: number): d.v3f {
  'use gpu';
  return velocityAt(slotOpposite(end), armAt(end ^ 1));
}

/** What a breadth-first search finds, none of which depends on the order of the lists. */
export const Survey = d.struct({
  bodies: d.u32,
  /** Its contacts between dynamic bodies, and those with other bodies. */
  links: d.u32,
  supports: d.u32,
  depth: d.u32,
});
export type Survey = d.Infer<typeof Survey>;

/** Chains a cluster's bodies through `Vertex.next`, in the order found. Their depths must be `NONE`. */
export function surveyFrom(root: number): Survey {
  'use gpu';
  const survey = Survey();
  Clusters.$.vertices[root].depth = 0;
  Clusters.$.vertices[root].next = NONE;
  let last = d.u32(root);
  for (let slot = d.u32(root); slot !== NONE; slot = Clusters.$.vertices[slot].next) {
    survey.bodies += 1;
    survey.depth = Clusters.$.vertices[slot].depth;
    for (let end = firstEndOf(slot); end !== NONE; end = endAfter(end)) {
      const other = bodyOpposite(end);
      if (other === NONE) {
        survey.supports += 1;
        continue;
      }
      survey.links += end & 1;
      if (Clusters.$.vertices[other].depth !== NONE) continue;
      Clusters.$.vertices[other].depth = survey.depth + 1;
      Clusters.$.vertices[other].next = NONE;
      Clusters.$.vertices[last].next = other;
      last = other;
    }
  }
  return survey;
}

/** One body: makes its own vertex a singleton with no contacts. */
export const resetVertices = kernel((slot) => {
  'use gpu';
  const vertex = Clusters.$.vertices[slot];
  std.atomicStore(vertex.parent, slot);
  std.atomicStore(vertex.size, 0);
  std.atomicStore(vertex.bodies, 0);
  std.atomicStore(vertex.firstEnd, NONE);
  std.atomicStore(vertex.degree, 0);
  for (const word of tgpu.unroll(std.range(Extreme.words))) std.atomicStore(vertex.extremes[word], 0);
  std.atomicStore(vertex.extraSubsteps, 0);
  vertex.depth = NONE;
  vertex.sortedEnd = NONE;
  if (counter(Islands.counters.sleepCheck) === 0) return;
  // Extra substeps are given up slowly: a stiffness that changed at every step would shake a stack.
  const flags = Core.$.bodies[slot].flags & ~d.u32(Flag.crowded);
  Core.$.bodies[slot].flags = flags - (d.u32(flags > ALL_FLAGS) << ASKED_SHIFT);
});

function addEnd(slot: number, end: number): number {
  'use gpu';
  std.atomicAdd(Clusters.$.vertices[slot].degree, 1);
  return pushEnd(slot, end);
}

/** One contact: adds itself to its bodies' lists and unites them, by atomics. */
export const linkVertices = kernel((index) => {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  if (hasFlag(contact.massFlags, CROWDED)) return;
  if (contact.inverseMassA > 0) contact.nextEnds.x = addEnd(contact.a, 2 * index);
  if (contact.inverseMassB > 0) contact.nextEnds.y = addEnd(contact.b, 2 * index + 1);
  if (std.min(contact.inverseMassA, contact.inverseMassB) > 0) unite(contact.a, contact.b);
});
