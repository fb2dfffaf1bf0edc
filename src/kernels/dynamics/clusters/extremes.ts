/** What an island's bodies gather at its root, in parallel: its size, and the greatest of some measures of theirs. */
import { tgpu, d, std } from 'typegpu';
import { hasFlag } from '../../core/bodies/flags.ts';
import { Flag, NONE } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { squared, TINY } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { pressingSpeedOf } from '../contacts/velocities.ts';
import { bodyOpposite, endAfter, firstEndOf, MAX_ENDS, rootOf, slotOpposite } from './graph.ts';
import { Extreme } from './schemas.ts';
import { Clusters } from './state.ts';
import { stackOn } from './stiffness.ts';

export const Extremes = d.struct({
  massRatio: d.f32,
  /** The greatest centripetal acceleration of a body's rim. */
  spinning: d.f32,
  /** The greatest of its stacks'. */
  stiffness: d.f32,
  height: d.f32,
  /** The greatest speed at which a kinematic body presses on it. */
  pressing: d.f32,
});
export type Extremes = d.Infer<typeof Extremes>;

function extremeAt(root: number, word: number): number {
  'use gpu';
  return std.bitcast(d.u32, d.f32)(std.atomicLoad(Clusters.$.vertices[root].extremes[word]));
}

/** The bits of positive floats are in the same order as their values. */
const raise = tgpu.fn([d.u32, d.u32, d.f32])((root, word, value) => {
  'use gpu';
  if (value > extremeAt(root, word))
    std.atomicMax(Clusters.$.vertices[root].extremes[word], std.bitcast(d.f32, d.u32)(value));
});

export function extremesOf(root: number): Extremes {
  'use gpu';
  return Extremes({
    massRatio: extremeAt(root, Extreme.mass) * extremeAt(root, Extreme.inverseMass),
    spinning: extremeAt(root, Extreme.spinning),
    stiffness: extremeAt(root, Extreme.stiffness),
    height: extremeAt(root, Extreme.height),
    pressing: extremeAt(root, Extreme.pressing),
  });
}

/** One body: adds to its island's root by atomics, unless the island is too large already for them to be used. */
export const measureIslands = kernel((slot) => {
  'use gpu';
  const degree = std.atomicLoad(Clusters.$.vertices[slot].degree);
  if (degree === 0) return;
  const body = Core.$.bodies[slot];
  const ends = std.select(degree, MAX_ENDS + 1, hasFlag(body.flags, Flag.crowded));
  const root = rootOf(slot);
  if (std.atomicLoad(Clusters.$.vertices[root].size) > MAX_ENDS) return;
  if (std.atomicAdd(Clusters.$.vertices[root].size, ends) + ends > MAX_ENDS) return;
  if (degree === 1 && bodyOpposite(firstEndOf(slot)) === NONE) return;
  std.atomicAdd(Clusters.$.vertices[root].bodies, 1);
  raise(root, Extreme.mass, 1 / std.max(body.inverseMass, TINY));
  raise(root, Extreme.inverseMass, body.inverseMass);
  raise(root, Extreme.spinning, squared(Core.$.motions[slot].spin) * body.radius);
  for (let end = firstEndOf(slot); end !== NONE; end = endAfter(end)) {
    if (bodyOpposite(end) !== NONE) continue;
    if (hasFlag(Core.$.bodies[slotOpposite(end)].flags, Flag.dynamic | Flag.kinematic))
      raise(root, Extreme.pressing, pressingSpeedOf(end >>> 1));
    const stack = stackOn(slot, end);
    raise(root, Extreme.stiffness, stack.stiffness);
    raise(root, Extreme.height, stack.height);
  }
});
