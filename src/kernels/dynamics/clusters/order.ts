import { d, std } from 'typegpu';
import { NONE } from '../../core/constants.ts';
import { Contacts } from '../contacts/state.ts';
import { bodyOpposite, endAfter, firstEndOf, surveyFrom } from './graph.ts';
import { Clusters } from './state.ts';

/*
 * A cluster is solved in parts, which are held together by contacts that are loaded or nearly closed. A heap of debris
 * falls into many, of which few need solving.
 *
 * This finds each part and its order of elimination. Eliminating a contact is exact if one of its bodies has no later
 * contact, which leaves first achieves for any tree (Baraff, "Linear-Time Dynamics using Lagrange Multipliers", 1996).
 * Contacts with bodies that are not dynamic close no loop, and come first of all. What is left has loops, and is taken
 * from the ground up, as in shock propagation: what the factorization then drops is small, since the supports can hardly
 * move.
 */

/** Values of `Member.state`. */
const State = { free: 0, grounded: 1, queued: 2, done: 3 } as const;

function keyOf(end: number): d.v3u {
  'use gpu';
  const contact = Contacts.$.contacts[end >>> 1];
  return d.vec3u(
    std.select(contact.b, contact.a, (end & 1) !== 0),
    contact.pairHash,
    std.bitcast(d.f32, d.u32)(contact.armA.x + contact.normal.y),
  );
}

function precedes(first: number, second: number): boolean {
  'use gpu';
  const p = keyOf(first);
  const q = keyOf(second);
  return std.select(std.select(p.z < q.z, p.y < q.y, p.y !== q.y), p.x < q.x, p.x !== q.x);
}

function setEndAfter(end: number, next: number): void {
  'use gpu';
  Contacts.$.contacts[end >>> 1].nextEnds[end & 1] = next;
}

/** Insertion sort of a body's list, whose order is otherwise that in which the invocations happened to run. */
function sortEnds(slot: number): void {
  'use gpu';
  let sorted = d.u32(NONE);
  let end = firstEndOf(slot);
  while (end !== NONE) {
    const rest = endAfter(end);
    let before = d.u32(NONE);
    let after = d.u32(sorted);
    while (after !== NONE && precedes(after, end)) {
      before = after;
      after = endAfter(after);
    }
    setEndAfter(end, after);
    if (before === NONE) sorted = end;
    else setEndAfter(before, end);
    end = rest;
  }
  Clusters.$.vertices[slot].sortedEnd = sorted;
}

/** Sorts a cluster's lists, once in a pass. Its bodies are then breadth first from the root, by those. */
function sortCluster(at: number): void {
  'use gpu';
  const cluster = Clusters.$.vertices[at].cluster;
  if (cluster.isSorted !== 0) return;
  cluster.isSorted = 1;
  for (let slot = d.u32(cluster.root); slot !== NONE; slot = Clusters.$.vertices[slot].next) {
    sortEnds(slot);
    Clusters.$.vertices[slot].depth = NONE;
  }
  surveyFrom(cluster.root);
}

/** Readies a cluster for `listPart`: no body is a member yet. */
export function beginParts(at: number, reach: number): void {
  'use gpu';
  const cluster = Clusters.$.vertices[at].cluster;
  sortCluster(at);
  cluster.reach = reach;
  for (let slot = d.u32(cluster.root); slot !== NONE; slot = Clusters.$.vertices[slot].next)
    Clusters.$.vertices[slot].member = NONE;
}

/** Whether a contact is loaded, or near enough that a solve could load it. */
function isEngaged(at: number, end: number): boolean {
  'use gpu';
  const contact = Contacts.$.contacts[end >>> 1];
  return contact.impulse + contact.errors.x > 0 || -contact.errors.y < Clusters.$.vertices[at].cluster.reach;
}

function addMember(at: number, slot: number): void {
  'use gpu';
  const cluster = Clusters.$.vertices[at].cluster;
  cluster.members += 1;
  Clusters.$.members[cluster.first + cluster.members].slot = slot;
  Clusters.$.members[cluster.first + cluster.members].state = State.free;
  Clusters.$.vertices[slot].member = cluster.first + cluster.members;
}

function addBlock(at: number, end: number, own: number, other: number): void {
  'use gpu';
  const cluster = Clusters.$.vertices[at].cluster;
  const block = Clusters.$.clusterBlocks[cluster.first + cluster.blocks];
  block.index = end >>> 1;
  block.a = std.select(own, other, (end & 1) !== 0);
  block.b = std.select(other, own, (end & 1) !== 0);
  cluster.blocks += 1;
}

/** The member at a contact's other end, or `NONE`. */
function memberAt(at: number, end: number): number {
  'use gpu';
  const slot = bodyOpposite(end);
  if (slot === NONE || !isEngaged(at, end)) return NONE;
  return Clusters.$.vertices[slot].member;
}

/**
 * Lists the members breadth first from a body, through engaged contacts, and their contacts with bodies that are not
 * dynamic. Gives the greatest of their `Contact.errors`.
 */
export function listPart(at: number, seed: number): d.v2f {
  'use gpu';
  const cluster = Clusters.$.vertices[at].cluster;
  let errors = d.vec2f();
  let links = d.u32(0);
  cluster.members = 0;
  cluster.blocks = 0;
  addMember(at, seed);
  for (let own = cluster.first + 1; own <= cluster.first + cluster.members; own++) {
    const member = Clusters.$.members[own];
    member.end = firstEndOf(member.slot);
    for (let end = d.u32(member.end); end !== NONE; end = endAfter(end)) {
      if (!isEngaged(at, end)) continue;
      errors = std.max(errors, Contacts.$.contacts[end >>> 1].errors);
      const other = bodyOpposite(end);
      if (other === NONE) {
        addBlock(at, end, own, cluster.first);
        if (Contacts.$.contacts[end >>> 1].impulse > 0) member.state = State.grounded;
        continue;
      }
      links += end & 1;
      if (Clusters.$.vertices[other].member === NONE) addMember(at, other);
    }
  }
  cluster.isTree = d.u32(links < cluster.members);
  return errors;
}

/** Eliminates a member's contacts if they are all with one other that is not done. */
function takeIfLeaf(at: number, own: number): void {
  'use gpu';
  const member = Clusters.$.members[own];
  if (member.state === State.done) return;
  let parent = d.u32(NONE);
  for (let end = d.u32(member.end); end !== NONE; end = endAfter(end)) {
    const other = memberAt(at, end);
    if (other === NONE || Clusters.$.members[other].state === State.done) continue;
    if (parent !== NONE && parent !== other) return;
    parent = other;
  }
  if (parent !== NONE) {
    for (let end = d.u32(member.end); end !== NONE; end = endAfter(end)) {
      if (memberAt(at, end) === parent) addBlock(at, end, own, parent);
    }
    Clusters.$.members[parent].state |= member.state;
  }
  member.state = State.done;
}

function enqueue(own: number, last: number): number {
  'use gpu';
  Clusters.$.members[own].state = State.queued;
  Clusters.$.members[own].rank = last + 1;
  Clusters.$.members[last + 1].ranked = own;
  return last + 1;
}

/** Takes the members that lie on loops, breadth first from those on the ground. Each brings its contacts with the earlier. */
function takeLoops(at: number): void {
  'use gpu';
  const cluster = Clusters.$.vertices[at].cluster;
  let queued = d.u32(cluster.first);
  let anyLeft = d.u32(NONE);
  for (let own = cluster.first + cluster.members; own > cluster.first; own--) {
    const member = Clusters.$.members[own];
    member.rank = NONE;
    if (member.state === State.free) anyLeft = own;
    if (member.state === State.grounded) queued = enqueue(own, queued);
  }
  if (queued === cluster.first && anyLeft !== NONE) queued = enqueue(anyLeft, queued);
  for (let rank = cluster.first + 1; rank <= queued; rank++) {
    const own = Clusters.$.members[rank].ranked;
    for (let end = d.u32(Clusters.$.members[own].end); end !== NONE; end = endAfter(end)) {
      const other = memberAt(at, end);
      if (other === NONE) continue;
      if (Clusters.$.members[other].rank < rank) addBlock(at, end, own, other);
      if (Clusters.$.members[other].state === State.free) queued = enqueue(other, queued);
    }
  }
}

/** Fills in the rest of a listed part's blocks. */
export function orderPart(at: number): void {
  'use gpu';
  const cluster = Clusters.$.vertices[at].cluster;
  // Toward the root, and then away from it for a root that is itself a leaf.
  for (let step = d.u32(0); step < 2 * cluster.members; step++)
    takeIfLeaf(
      at,
      cluster.first + std.select(step + 1 - cluster.members, cluster.members - step, step < cluster.members),
    );
  takeLoops(at);
}
