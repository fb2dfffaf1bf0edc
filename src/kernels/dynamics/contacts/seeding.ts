import { tgpu, d, std } from 'typegpu';
import { NEW_AT_REST } from '../../collide/pairs/constants.ts';
import { Pairs } from '../../collide/pairs/state.ts';
import { maxCounter } from '../../core/counters.ts';
import { hasFlag } from '../../core/bodies/flags.ts';
import { Flag } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { rotate } from '../../core/math/quaternion.ts';
import { total } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { LEVEL_COSINE, SLOP } from '../../core/tolerances.ts';
import { Graph } from '../graph/state.ts';

/*
 * A stack that is created at rest has no impulses yet. Left to find them, it sags for as long as the news of the floor
 * takes to reach its top, and then bounces. So its contacts are given the weight that they will bear: support spreads
 * up from the scenery, and weight comes down again, shared equally between a body's supports, one body a round. Down
 * is the way that a body's external forces pull it. This is only a first guess, which the solver corrects.
 */

/** Burdens are summed in fixed point, as this many parts of the bearer's own mass. */
const PARTS = 1024;
const MAX_PARTS = 2 ** 26;

/** One contact, in one round, if it is new, level and at rest on something that is held up. */
export const seedContacts = kernel((at) => {
  'use gpu';
  const index = Pairs.$.order[at];
  const pair = Pairs.$.pairs[index];
  if ((pair.state & NEW_AT_REST) === 0) return;
  const manifold = Pairs.$.manifolds[index];
  const normal = rotate(Core.$.bodies[pair.b].rotation, manifold.normal);
  const pullA = Core.$.substepStates[pair.ownerA].externalDelta.linear;
  const pullB = Core.$.substepStates[pair.ownerB].externalDelta.linear;
  const isAOnTop = std.dot(pullA, normal) > -std.dot(pullB, normal);
  const lower = std.select(pair.ownerA, pair.ownerB, isAOnTop);
  const upper = std.select(pair.ownerB, pair.ownerA, isAOnTop);
  const pull = std.select(std.neg(pullB), pullA, isAOnTop);
  const pressing = std.dot(pull, normal);
  const inverseMass = Core.$.bodies[lower].inverseMass;
  const isHeld = inverseMass === 0 || Core.$.nodes[lower].supports > 0;
  if (!isHeld || pressing <= LEVEL_COSINE * std.length(pull) || Core.$.bodies[upper].inverseMass === 0) return;
  if (hasFlag(Core.$.bodies[upper].flags, Flag.infiniteMass)) return;

  const above = Core.$.nodes[upper];
  const mass =
    (1 + d.f32(above.burden) / PARTS) / (Core.$.bodies[upper].inverseMass * d.f32(std.max(above.supports, 1)));
  const touching = d.vec4f();
  for (const k of tgpu.unroll(std.range(4))) touching[k] = d.f32(manifold.points[k].w < SLOP);
  const impulse = mass * pressing;
  manifold.impulses = touching * (impulse / total(touching));
  std.atomicAdd(above.gathered[0], 1);
  if (inverseMass > 0)
    std.atomicAdd(Core.$.nodes[lower].gathered[1], d.u32(std.min(mass * inverseMass * PARTS + 0.5, MAX_PARTS)));
});

/** One body, in one round: takes in what its contacts gathered, and asks for another round if that has changed. */
export const seedBodies = kernel((slot, round) => {
  'use gpu';
  const node = Core.$.nodes[slot];
  const supports = std.atomicLoad(node.gathered[0]);
  const burden = std.atomicLoad(node.gathered[1]);
  if (supports !== node.supports || burden !== node.burden) maxCounter(Graph.counters.seedingRounds, round + 2);
  node.supports = supports;
  node.burden = burden;
  std.atomicStore(node.gathered[0], 0);
  std.atomicStore(node.gathered[1], 0);
});
