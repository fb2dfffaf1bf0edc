import type { Backend, Eventually } from '../backends/backend.ts';
import { Collision as Answer, Probe } from '../generated/layout.ts';
import { prepareShape } from '../shapes/shape.ts';
import { run } from '../step/commands.ts';
import { kernelOf, routinesFor } from '../step/routines.ts';
import type { PlacedShape } from './options.ts';
import { IDENTITY, Records, ZERO } from './records.ts';

type Triple = [number, number, number];

export interface Collision {
  /** Whether the shapes overlap or touch. */
  collided: boolean;
  /** Moving b by `depth * normal` is the shortest way to make the two just touch. Negative: the gap. */
  depth: number;
  /** From a to b. */
  normal: Triple;
  /** On each shape's surface, where it is deepest in the other or nearest to it. */
  pointA: Triple;
  pointB: Triple;
}

/** Positions are taken from the pair's first shape in double precision, so a pair is as exact far from the origin. */
export function collidePairs<T>(
  backend: Backend,
  pairs: readonly (readonly PlacedShape[])[],
  pick: (collisions: Collision[]) => T,
): Eventually<T> {
  const count = pairs.length;
  const origins = pairs.map(([first]) => Array.from(first.position ?? ZERO));
  const probes = new Records(2 * count * Probe.words);
  let kinds = 0;
  pairs.flat().forEach(({ shape, position = ZERO, rotation = IDENTITY, velocity = ZERO }, index) => {
    const { kind, size, radius } = prepareShape(shape);
    const at = index * Probe.words;
    probes.setVector(
      at + Probe.position,
      origins[index >> 1].map((origin, axis) => position[axis] - origin),
    );
    probes.setRotation(at + Probe.rotation, rotation);
    probes.setVector(at + Probe.size, size);
    probes.setVector(at + Probe.velocity, velocity);
    probes.floats[at + Probe.radius] = radius;
    probes.words[at + Probe.flags] = kind;
    kinds |= 1 << kind;
  });
  backend.reserve('probes', 2 * count);
  backend.reserve('collisions', count);

  const decode = (floats: Float32Array): T =>
    pick(
      origins.map((origin, index) => {
        const at = index * Answer.words;
        // Adding the origin, or zero, also turns -0 into 0.
        const vector = (field: number, from: ArrayLike<number>): Triple => [
          floats[at + field] + from[0],
          floats[at + field + 1] + from[1],
          floats[at + field + 2] + from[2],
        ];
        const depth = floats[at + Answer.depth] + 0;
        const normal = vector(Answer.normal, ZERO);
        return {
          collided: depth >= 0,
          depth,
          normal,
          pointA: vector(Answer.pointA, origin),
          pointB: vector(Answer.pointB, origin),
        };
      }),
    );
  const commands = routinesFor(kinds).map((routine) => run(kernelOf('collide', routine), count));
  return backend.fetch(
    { uploads: { probes: probes.bytes() }, commands },
    { buffer: 'collisions', elements: count, decode },
  );
}
