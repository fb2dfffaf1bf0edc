import { tgpu, d, std } from 'typegpu';
import { NEW_AT_REST } from '../../collide/pairs/constants.ts';
import { Pairs } from '../../collide/pairs/state.ts';
import { maxCounter } from '../../core/counters.ts';
import { isDynamic } from '../../core/bodies/filter.ts';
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

/** The first of a round's two words in `Node.seeds`: how many contacts hold the body up, and the burden on it. */
function wordsOf(round: number): number {
  'use gpu';
  return 2 * (round & 1);
}

/** Gives a contact its weight, if it is level and at rest on something that was held up in the last round. */
function seedContact(index: number, round: number): void {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  const last = wordsOf(round + 1);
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
  const isHeld = inverseMass === 0 || std.atomicLoad(Core.$.nodes[lower].seeds[last]) > 0;
  if (!isHeld || pressing <= LEVEL_COSINE * std.length(pull) || Core.$.bodies[upper].inverseMass === 0) return;
  if (hasFlag(Core.$.bodies[upper].flags, Flag.infiniteMass)) return;

  const above = Core.$.nodes[upper];
  const supports = std.max(std.atomicLoad(above.seeds[last]), 1);
  const mass =
    (1 + d.f32(std.atomicLoad(above.seeds[last + 1])) / PARTS) / (Core.$.bodies[upper].inverseMass * d.f32(supports));
  const touching = d.vec4f();
  for (const k of tgpu.unroll(std.range(4))) touching[k] = d.f32(manifold.points[k].w < SLOP);
  const impulses = touching * ((mass * pressing) / total(touching));
  if (!std.allEq(impulses, manifold.impulses)) maxCounter(Graph.counters.seedingPhases, 2 * round + 3);
  manifold.impulses = d.vec4f(impulses);
  std.atomicAdd(above.seeds[wordsOf(round)], 1);
  const burden = d.u32(std.min(mass * inverseMass * PARTS + 0.5, MAX_PARTS));
  if (inverseMass > 0) std.atomicAdd(Core.$.nodes[lower].seeds[wordsOf(round) + 1], burden);
}

/**
 * One new contact, in one phase. In a round's first phase it reads its bodies' sums of the last round, and adds to this
 * round's by atomics. In the second it clears those that it read.
 */
export const seedContacts = kernel((at, phase) => {
  'use gpu';
  const index = Pairs.$.uncoloured[at];
  const pair = Pairs.$.pairs[index];
  if ((pair.state & NEW_AT_REST) === 0) return;
  if ((phase & 1) === 0) {
    seedContact(index, phase >>> 1);
    return;
  }
  const last = wordsOf((phase >>> 1) + 1);
  for (const word of tgpu.unroll(std.range(2))) {
    if (isDynamic(pair.ownerA)) std.atomicStore(Core.$.nodes[pair.ownerA].seeds[last + word], 0);
    if (isDynamic(pair.ownerB)) std.atomicStore(Core.$.nodes[pair.ownerB].seeds[last + word], 0);
  }
});
