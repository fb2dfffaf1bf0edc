import type { Range } from '../backends/backend.ts';
import { Counter, Kind } from '../generated/layout.ts';
import { BUCKETS_PER_ROUTINE, Routine, ROUTINE_BUCKETS } from '../kernels/collide/pairs/constants.ts';

export type RoutineName = keyof typeof Routine;

const BALLS = (1 << Kind.point) | (1 << Kind.sphere);
const ELLIPSOIDS = 1 << Kind.ellipsoid;
const BOXES = 1 << Kind.box;
const OTHERS = ~(BALLS | ELLIPSOIDS | BOXES | (1 << Kind.compound));

/** The kinds of shape that each routine takes, on one side of a pair and on the other. */
const SIDES: Record<RoutineName, readonly [number, number]> = {
  ballBall: [BALLS, BALLS],
  ballBox: [BALLS, BOXES],
  boxBox: [BOXES, BOXES],
  curved: [ELLIPSOIDS, BALLS | ELLIPSOIDS | BOXES],
  convex: [OTHERS, ~0],
};

/** The routines that shapes of these kinds can need against those of others, as bit masks. A GPU compiles no others. */
export function routinesFor(kinds: number, others = kinds): RoutineName[] {
  const takes = ([first, second]: readonly [number, number]): boolean =>
    Boolean((kinds & first && others & second) || (kinds & second && others & first));
  return (Object.keys(Routine) as RoutineName[]).filter((routine) => takes(SIDES[routine]));
}

/** The name of a routine's kernel in a family: `update` and `boxBox` give `updateBoxBox`. */
export function kernelOf<Family extends string>(
  family: Family,
  routine: RoutineName,
): `${Family}${Capitalize<RoutineName>}` {
  return `${family}${routine[0].toUpperCase()}${routine.slice(1)}` as `${Family}${Capitalize<RoutineName>}`;
}

/** A routine's part of the step's list of pairs. */
export function pairsOf(routine: number): Range {
  const from = Counter.routineStarts + routine * BUCKETS_PER_ROUTINE;
  const to = routine === Routine.convex ? Counter.routineStarts + ROUTINE_BUCKETS : from + BUCKETS_PER_ROUTINE;
  return { from, to, pool: 'pairs' };
}

/** In a step, where meshes have kernels of their own. */
export const convexRoutinesFor = (kinds: number): RoutineName[] => routinesFor(kinds & ~(1 << Kind.mesh));
