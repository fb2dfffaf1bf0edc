import { d, std } from 'typegpu';
import { plusScaled, power, SpatialVector } from '../../core/math/spatial.ts';
import { smallestOfFour, TINY, total } from '../../core/math/vector.ts';
import { SPANNED_SHARE } from '../../core/tolerances.ts';
import { Contacts } from '../contacts/state.ts';
import { PairMotion, responseTo } from '../contacts/velocities.ts';
import { InverseInertia, responseBy, stiffened } from './articulated.ts';
import { addToTrial, changeBetween, impulsesOf, setImpulses, wrenchOf } from './blocks.ts';
import { POINT_ROWS, ROWS } from './rows.ts';
import { Impulses } from './schemas.ts';
import { Clusters } from './state.ts';

/*
 * LDLᵀ elimination of a cluster's rows, which solves (J M⁻¹ Jᵀ + ε) Δλ = −s for their velocities s. The matrix is never
 * formed. Each body keeps its articulated inverse inertia W: its response while the rows so far hold, as in
 * Featherstone's articulated-body algorithm. With j over the contact's earlier rows,
 *
 *   forward    wₖ = W Jₖᵀ − Σ wⱼ (Jₖ wⱼ) / Dⱼ      Dₖ = Jₖ wₖ + εₖ      W ← W − wₖ wₖᵀ / Dₖ
 *              sₖ ← sₖ + Jₖ Δv                     Δv ← Δv − wₖ sₖ / Dₖ
 *   backward   Δλₖ = −(sₖ + wₖ · Σ(later) Jᵀ Δλ) / Dₖ
 *
 * W holds nothing of how one body responds to an impulse on another. In a tree that is never needed. With loops, this is
 * an incomplete Cholesky factorization. The backward pass keeps each contact's impulses in its friction cone, and
 * earlier rows take that into account.
 */

/** Jᵀ times an impulse at the contact's centre: its impulse on each body. */
function onBodies(index: number, wrench: SpatialVector): PairMotion {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  return PairMotion({
    a: SpatialVector({
      linear: std.neg(wrench.linear),
      angular: std.cross(wrench.linear, contact.armA) - wrench.angular,
    }),
    b: SpatialVector({ linear: wrench.linear, angular: std.cross(contact.armB, wrench.linear) + wrench.angular }),
  });
}

function pairPower(impulses: PairMotion, motions: PairMotion): number {
  'use gpu';
  return power(impulses.a, motions.a) + power(impulses.b, motions.b);
}

function pairPlusScaled(x: PairMotion, y: PairMotion, scale: number): PairMotion {
  'use gpu';
  return PairMotion({ a: plusScaled(x.a, y.a, scale), b: plusScaled(x.b, y.b, scale) });
}

/** Makes a contact's first rows hold, for the body at one of its ends. */
function stiffening(end: 'a' | 'b'): (at: number, held: number) => void {
  return (at, held) => {
    'use gpu';
    const block = Clusters.$.clusterBlocks[at];
    let articulated = InverseInertia(Clusters.$.members[block[end]].articulated);
    for (let k = d.u32(0); k < held; k++) {
      const row = block.rows[k];
      if (row.mass !== 0) articulated = stiffened(articulated, row.response[end], row.mass);
    }
    Clusters.$.members[block[end]].articulated = InverseInertia(articulated);
  };
}

const stiffenA = stiffening('a');
const stiffenB = stiffening('b');

function sumsOf(at: number): PairMotion {
  'use gpu';
  const block = Clusters.$.clusterBlocks[at];
  return PairMotion({ a: Clusters.$.members[block.a].sum, b: Clusters.$.members[block.b].sum });
}

function setSums(at: number, sums: PairMotion): void {
  'use gpu';
  Clusters.$.members[Clusters.$.clusterBlocks[at].a].sum = SpatialVector(sums.a);
  Clusters.$.members[Clusters.$.clusterBlocks[at].b].sum = SpatialVector(sums.b);
}

/** The forward pass, for one contact that has been linearised. */
export function eliminate(at: number): void {
  'use gpu';
  const block = Clusters.$.clusterBlocks[at];
  let changes = sumsOf(at);
  const held = ROWS - block.slides;
  for (let k = d.u32(0); k < ROWS; k++) {
    const row = block.rows[k];
    row.mass = 0;
    if (std.allEq(row.weights, d.vec4f())) continue;
    const unit = Impulses({
      points: row.weights * d.f32(k < POINT_ROWS),
      friction: row.weights.xyz * d.f32(k >= POINT_ROWS),
    });
    const jacobian = onBodies(block.index, wrenchOf(block.index, unit));
    let response = PairMotion({
      a: responseBy(Clusters.$.members[block.a].articulated, jacobian.a),
      b: responseBy(Clusters.$.members[block.b].articulated, jacobian.b),
    });
    for (let j = d.u32(0); j < k; j++) {
      const earlier = block.rows[j];
      if (earlier.mass > 0)
        response = pairPlusScaled(response, earlier.response, -pairPower(jacobian, earlier.response) * earlier.mass);
    }
    row.response = PairMotion(response);
    row.jacobian = PairMotion(jacobian);
    row.mass = 1 / (std.max(pairPower(jacobian, response), 0) + row.compliance);
    row.speed += pairPower(jacobian, changes);
    if (k < held) changes = pairPlusScaled(changes, response, -row.speed * row.mass);
  }
  setSums(at, changes);
  stiffenA(at, held);
  stiffenB(at, held);
}

/** Four points can shift impulse among them and give the same load. This uses that to lift the least, then clamps. */
function withoutPulling(at: number, points: d.v4f): d.v4f {
  'use gpu';
  const rows = Clusters.$.clusterBlocks[at].rows;
  const least = smallestOfFour(points);
  if (least >= 0) return d.vec4f(points);
  const lowest = std.step(points, d.vec4f(least));
  let neutral = d.vec4f(lowest);
  for (let k = 0; k < POINT_ROWS; k++) neutral -= rows[k].weights * std.dot(rows[k].weights, lowest);
  const lift = std.dot(neutral, lowest) / total(lowest);
  return std.max(points - neutral * std.select(0, least / std.max(lift, TINY), lift > SPANNED_SHARE), d.vec4f());
}

function withinLimit(friction: d.v3f, limit: number, mass: number): d.v3f {
  'use gpu';
  return friction * std.min(limit / mass / std.max(std.length(friction / mass), TINY), 1);
}

/** The backward pass, for one contact: sets its trial impulses, and changes its bodies' trial velocities to match. */
export function backSubstitute(at: number): void {
  'use gpu';
  const block = Clusters.$.clusterBlocks[at];
  const index = block.index;
  const contact = Contacts.$.contacts[index];
  const old = impulsesOf(index);
  const later = sumsOf(at);
  let solved = Impulses(old);
  // Friction comes first but is limited by the normal impulse, so a second pass follows if that limit mattered.
  for (let attempt = 0; attempt < 2; attempt++) {
    const limit = contact.friction * total(solved.points);
    let sums = PairMotion(later);
    let friction = d.vec3f(old.friction);
    let isLimited = false;
    for (let k = ROWS - 1; k >= POINT_ROWS; k--) {
      const row = block.rows[k];
      if (row.mass === 0) continue;
      let change = -(row.speed + pairPower(sums, row.response)) * row.mass;
      if (k === ROWS - 1 && block.slides !== 0) {
        const before = std.dot(friction, row.weights.xyz);
        change = std.clamp(before + change, -limit, limit) - before;
        isLimited = true;
      }
      friction += row.weights.xyz * change;
      sums = pairPlusScaled(sums, row.jacobian, change);
    }
    solved.friction = withinLimit(friction, limit, contact.mass);
    isLimited = isLimited || !std.allEq(solved.friction, friction);
    const applied = Impulses({ points: d.vec4f(), friction: solved.friction - old.friction });
    sums = pairPlusScaled(later, onBodies(index, wrenchOf(index, applied)), d.f32(1));
    let points = d.vec4f(old.points);
    for (let k = POINT_ROWS - 1; k >= 0; k--) {
      const row = block.rows[k];
      if (row.mass === 0) continue;
      const change = -(row.speed + pairPower(sums, row.response)) * row.mass;
      points += row.weights * change;
      sums = pairPlusScaled(sums, row.jacobian, change);
    }
    solved.points = withoutPulling(at, points);
    if (!isLimited) break;
  }
  solved.friction = withinLimit(solved.friction, contact.friction * total(solved.points), contact.mass);
  setImpulses(index, solved);
  const wrench = wrenchOf(index, changeBetween(old, solved));
  setSums(at, pairPlusScaled(later, onBodies(index, wrench), d.f32(1)));
  addToTrial(at, responseTo(index, wrench));
}
