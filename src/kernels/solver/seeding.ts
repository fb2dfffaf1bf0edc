import { tgpu, d, std } from 'typegpu';
import { buffers } from '../buffers.ts';
import { Counter } from '../constants.ts';
import { raiseCounter } from '../counters.ts';
import { kernel } from '../kernel.ts';
import { rotate } from '../math/quaternion.ts';
import { total } from '../math/vector.ts';
import { NEWBORN } from '../narrowphase/classify.ts';
import { SLOP } from '../tolerances.ts';
import { braceForLoad } from './bracing.ts';

/*
 * A stack that is created at rest has no impulses yet. Left to find them, it sags for as long as the news of the floor
 * takes to reach its top, and then bounces. So its contacts are given the weight that they will bear: support spreads
 * up from the scenery, and weight comes down again, shared equally between a body's supports, one body a round.
 */

/** Burdens are summed in fixed point, as this many parts of the bearer's own mass. */
const PARTS = 1024;
const MAX_PARTS = 2 ** 26;
const LEVEL_COSINE = 0.999;

/** One contact, in one round, if it is new, level and at rest on something that is held up. */
export const seedContacts = kernel((at) => {
  'use gpu';
  const index = buffers.$.order[at];
  const pair = buffers.$.pairs[index];
  if ((pair.state & NEWBORN) === 0) return;
  const manifold = buffers.$.manifolds[index];
  const rise = std.dot(rotate(buffers.$.bodies[pair.b].rotation, manifold.normal), buffers.$.params.up);
  const lower = std.select(pair.ownerB, pair.ownerA, rise > 0);
  const upper = std.select(pair.ownerA, pair.ownerB, rise > 0);
  const inverseMass = buffers.$.bodies[lower].inverseMass;
  const isHeld = inverseMass === 0 || buffers.$.nodes[lower].supports > 0;
  if (!isHeld || std.abs(rise) < LEVEL_COSINE || buffers.$.bodies[upper].inverseMass === 0) return;

  const above = buffers.$.nodes[upper];
  const mass =
    (1 + d.f32(above.burden) / PARTS) / (buffers.$.bodies[upper].inverseMass * d.f32(std.max(above.supports, 1)));
  const touching = d.vec4f();
  for (const k of tgpu.unroll(std.range(4))) touching[k] = d.f32(manifold.points[k].w < SLOP);
  const impulse = mass * std.length(buffers.$.params.gravity) * buffers.$.params.substep;
  manifold.impulses = touching * (impulse / total(touching));
  braceForLoad(lower, upper, impulse, total(touching) > 2);
  std.atomicAdd(above.gathered[0], 1);
  if (inverseMass > 0)
    std.atomicAdd(buffers.$.nodes[lower].gathered[1], d.u32(std.min(mass * inverseMass * PARTS + 0.5, MAX_PARTS)));
});

/** One body, in one round: takes in what its contacts gathered, and asks for another round if that has changed. */
export const seedBodies = kernel((slot, round) => {
  'use gpu';
  const node = buffers.$.nodes[slot];
  const supports = std.atomicLoad(node.gathered[0]);
  const burden = std.atomicLoad(node.gathered[1]);
  if (supports !== node.supports || burden !== node.burden) raiseCounter(Counter.seedingRounds, round + 2);
  node.supports = supports;
  node.burden = burden;
  std.atomicStore(node.gathered[0], 0);
  std.atomicStore(node.gathered[1], 0);
});
