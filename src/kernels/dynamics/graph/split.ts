import { d, std } from 'typegpu';
import { TINY } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';

/*
 * Mass splitting (Tonge, Benevolenski and Voroshilov, "Mass Splitting for Jitter-Free Parallel Rigid Body Simulation",
 * 2012). Overflow contacts are solved at once, Jacobi style, each on its own part of a body's mass m. Here parts are
 * weighted:
 *
 *   w = m_other / (m + m_other),   part = m w / Σw.
 *
 * So a tray's one contact with the floor counts for more than a hundred balls lying on it. The weights of contacts with
 * immovable bodies are scaled to total at most 2, or a raft's hundreds would leave no mass for what lands on it.
 */

const FULL_WEIGHT = 1024;
const STATIC_WEIGHT = 2 * FULL_WEIGHT;

/** w in fixed point, so that the sum is the same in any order. */
function splitWeightOf(slot: number, other: number): number {
  'use gpu';
  const own = Core.$.bodies[slot].inverseMass;
  return std.ceil(FULL_WEIGHT * (own / std.max(own + Core.$.bodies[other].inverseMass, TINY)));
}

function isImmovable(slot: number): boolean {
  'use gpu';
  return Core.$.bodies[slot].inverseMass === 0;
}

export function addSplitWeight(slot: number, other: number): void {
  'use gpu';
  if (!isImmovable(slot))
    std.atomicAdd(Core.$.nodes[slot].splitWeights[d.u32(isImmovable(other))], d.u32(splitWeightOf(slot, other)));
}

/** The summed weights of a body's overflow contacts with dynamic bodies, and with immovable ones. */
function splitWeightsOn(slot: number): d.v2f {
  'use gpu';
  return d.vec2f(
    d.vec2u(std.atomicLoad(Core.$.nodes[slot].splitWeights[0]), std.atomicLoad(Core.$.nodes[slot].splitWeights[1])),
  );
}

/** Σw / w: the factor on a body's inverse mass and inertia, in its contact with `other`. */
export function splitOf(slot: number, other: number): number {
  'use gpu';
  const splitWeights = splitWeightsOn(slot);
  const discount = std.select(1, std.max(splitWeights.y / STATIC_WEIGHT, 1), isImmovable(other));
  return (
    ((splitWeights.x + std.min(splitWeights.y, STATIC_WEIGHT)) * discount) / std.max(splitWeightOf(slot, other), 1)
  );
}
