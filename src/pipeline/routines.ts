import type { Range } from '../backends/backend.ts';
import { Counter, Kind } from '../generated/layout.ts';
import { BUCKETS_PER_ROUTINE, Routine, ROUTINE_BUCKETS } from '../kernels/collide/pairs/constants.ts';

export type RoutineName = keyof typeof Routine;

const BALLS = (1 << Kind.point) | (1 << Kind.sphere);
const ELLIPSOIDS = 1 << Kind.ellipsoid;
const BOXES = 1 << Kind.box;
const OTHERS = ~(BALLS | ELLIPSOIDS | BOXES | (1 << Kind.compound));

/** The routines that shapes of these kinds, given as a bit mask, can need. A GPU compiles no others. */
export function routinesFor(kinds: number): RoutineName[] {
  const needs: Record<RoutineName, number[]> = {
    ballBall: [BALLS],
    ballBox: [BALLS, BOXES],
    boxBox: [BOXES],
    curved: [ELLIPSOIDS],
    convex: [OTHERS],
  };
  return (Object.keys(Routine) as RoutineName[]).filter((routine) => needs[routine].every((mask) => kinds & mask));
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
