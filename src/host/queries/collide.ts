import type { Eventually } from '../../backends/eventually.ts';
import { Kind } from '../../generated/layout.ts';
import { InputError } from '../../input/error.ts';
import { add, scale, subtract, tripleAt, ZERO, type Triple } from '../../math/algebra.ts';
import type { PlacedShape } from '../../options/queries.ts';
import { isScenery } from '../../shapes/core/prepared.ts';
import type { QueryContext } from './context.ts';
import { probesOf, runProbes, type Probe, type ProbeResult } from './probes.ts';

const MAX_PART_PAIRS = 2 ** 19;

/** For a compound or a mesh, this describes the deepest or nearest of its parts. */
export interface Collision {
  /** Whether the shapes overlap or touch. */
  collided: boolean;
  /** Moving b by `depth * normal` is the shortest way to make the two just touch. Negative: the gap. */
  depth: number;
  /** From a to b. */
  normal: [number, number, number];
  /** On each shape's surface, where it is deepest in the other or nearest to it. */
  pointA: [number, number, number];
  pointB: [number, number, number];
  /** Which part of a compound or triangle of a mesh; otherwise 0. */
  childA: number;
  childB: number;
}

interface PairFrame {
  readonly origin: Triple;
  /** A mesh must be the second probe. */
  readonly isSwapped: boolean;
}

function collisionOf({ origin, isSwapped }: PairFrame, result: ProbeResult, probe: Probe): Collision {
  const sides = [
    { point: add(result.pointA, origin), child: probe.child },
    { point: add(result.pointB, origin), child: result.child },
  ];
  const [a, b] = isSwapped ? sides.toReversed() : sides;
  // Adding zero turns -0 into 0.
  const normal = add(scale(result.normal, isSwapped ? -1 : 1), ZERO);
  return {
    collided: result.depth >= 0,
    depth: result.depth + 0,
    normal: [...normal],
    pointA: [...a.point],
    pointB: [...b.point],
    childA: a.child,
    childB: b.child,
  };
}

/**
 * `pathOf` names a pair's first or second shape in errors. Positions are taken relative to one shape of each pair, to
 * keep f32 precision.
 */
export function collidePairs<T>(
  context: QueryContext,
  pairs: readonly (readonly PlacedShape[])[],
  pathOf: (pair: number, side: number) => string,
  pick: (collisions: Collision[]) => T,
): Eventually<T> {
  const probes: Probe[] = [];
  const pairOfProbe: number[] = [];
  const frames = pairs.map((pair, index): PairFrame => {
    const shapes = pair.map(({ shape }, side) =>
      context.bodies.geometry.shapeCache.prepare(`${pathOf(index, side)}.shape`, shape),
    );
    if (shapes.every(isScenery))
      throw new InputError(
        `${pathOf(index, 1)}.shape must be convex or a compound, to meet a ${shapes[0].kind === Kind.plane ? 'plane' : 'mesh'}`,
      );
    const isSwapped = isScenery(shapes[0]);
    const [first, second] = isSwapped ? [1, 0] : [0, 1];
    const origin = tripleAt(pair[first].position ?? ZERO);
    const approach = subtract(tripleAt(pair[first].velocity ?? ZERO), tripleAt(pair[second].velocity ?? ZERO));
    const [probesA, probesB] = [first, second].map((side) => probesOf(shapes[side], pair[side], origin, approach));
    if (probesA.length * probesB.length > MAX_PART_PAIRS)
      throw new InputError(`${pathOf(index, 1)}.shape makes more than ${MAX_PART_PAIRS} pairs of parts`);
    for (const a of probesA) {
      for (const b of probesB) pairOfProbe[probes.push(a, b) / 2 - 1] = index;
    }
    return { origin, isSwapped };
  });
  return runProbes(context, 'collide', { maxDistance: 0 }, probes, 'neighbour', (results) => {
    const deepest: ProbeResult[] = [];
    for (let index = 0; index < results.count; index++) {
      const result = results.at(index);
      const pair = pairOfProbe[result.probe / 2];
      const best = deepest[pair];
      if (!best || (result.depth - best.depth || best.probe - result.probe || best.child - result.child) > 0)
        deepest[pair] = result;
    }
    return pick(frames.map((each, pair) => collisionOf(each, deepest[pair], probes[deepest[pair].probe])));
  });
}
