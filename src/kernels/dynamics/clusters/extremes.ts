/** What an island's bodies gather at its root, in parallel: its size, and the greatest of some measures of theirs. */
import { tgpu, d, std } from 'typegpu';
import { hasFlag } from '../../core/bodies/flags.ts';
import { Flag, NONE, SUBSTEPS } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { squared, TINY } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { leastSeparationOf } from '../contacts/plane.ts';
import { Contacts } from '../contacts/state.ts';
import { pressingSpeedOf, relative, velocitiesOf } from '../contacts/velocities.ts';
import { bodyOpposite, endAfter, firstEndOf, MAX_ENDS, rootOf } from './graph.ts';
import { Clusters } from './state.ts';
import { stiffnessForStack } from './stiffness.ts';

/** The words of `Vertex.extremes`: mass and its inverse, and those of `Extremes`. */
const Word = { mass: 0, inverseMass: 1, spinning: 2, stiffness: 3, pressing: 4, colliding: 5 } as const;

export const Extremes = d.struct({
  massRatio: d.f32,
  /** The greatest centripetal acceleration of a body's rim, and the greatest `stiffnessForStack`. */
  spinning: d.f32,
  stiffness: d.f32,
  /** The greatest speed at which a kinematic body presses on it. */
  pressing: d.f32,
  /** The greatest speed that one of its contacts must stop in this step, at a body that has others. */
  colliding: d.f32,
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
    massRatio: extremeAt(root, Word.mass) * extremeAt(root, Word.inverseMass),
    spinning: extremeAt(root, Word.spinning),
    stiffness: extremeAt(root, Word.stiffness),
    pressing: extremeAt(root, Word.pressing),
    colliding: extremeAt(root, Word.colliding),
  });
}

/** What the sweeps must stop: the speed that closes more than the gap and does not bounce, and the warm start's. */
function collisionSpeedOf(index: number): number {
  'use gpu';
  const contact = Contacts.$.contacts[index];
  const closing = -std.dot(relative(index, velocitiesOf(index)).linear, contact.normal);
  const hits = closing * Core.$.params.timeStep > leastSeparationOf(index);
  return std.select(0, closing * (1 - contact.restitution), hits) + (SUBSTEPS * contact.impulse) / contact.mass;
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
  raise(root, Word.mass, 1 / std.max(body.inverseMass, TINY));
  raise(root, Word.inverseMass, body.inverseMass);
  raise(root, Word.spinning, squared(Core.$.motions[slot].spin) * body.radius);
  for (let end = firstEndOf(slot); end !== NONE; end = endAfter(end)) {
    if (degree > 1) raise(root, Word.colliding, collisionSpeedOf(end >>> 1));
    if (bodyOpposite(end) !== NONE) continue;
    raise(root, Word.pressing, pressingSpeedOf(end >>> 1));
    raise(root, Word.stiffness, stiffnessForStack(slot, end));
  }
});
