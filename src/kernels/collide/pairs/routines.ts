import { d, std } from 'typegpu';
import { mayCollide } from '../../core/bodies/filter.ts';
import { kindOf } from '../../core/bodies/flags.ts';
import { Core } from '../../core/state.ts';
import { isBall, isScenery, isSmooth } from '../../shapes/kinds.ts';
import { Kind } from '../../shapes/registry.ts';
import { MESH_ROUTINE, Routine } from './constants.ts';
import { Pairs } from './state.ts';

/** Points, spheres and ellipsoids, then every shape with a flat or straight part, then meshes and planes. */
function rankOf(flags: number): number {
  'use gpu';
  const kind = kindOf(flags);
  return d.u32(kind !== Kind.point) + d.u32(!isBall(flags)) + d.u32(!isSmooth(kind)) + d.u32(isScenery(kind));
}

/**
 * A is the shape of lower rank, or the smaller. Contact points are relative to A, so they stay precise on a huge floor.
 */
export function comesFirst(flags: number, radius: number, otherFlags: number, otherRadius: number): boolean {
  'use gpu';
  return std.select(rankOf(flags) < rankOf(otherFlags), radius <= otherRadius, rankOf(flags) === rankOf(otherFlags));
}

/** The collision filter, less pairs of meshes and planes, which have no routine. */
export function mayPair(a: number, b: number): boolean {
  'use gpu';
  return mayCollide(a, b) && !(isScenery(kindOf(Core.$.bodies[a].flags)) && isScenery(kindOf(Core.$.bodies[b].flags)));
}

export function routineFor(flagsA: number, flagsB: number): number {
  'use gpu';
  const a = kindOf(flagsA);
  const againstBox = std.select(
    std.select(
      std.select(d.u32(Routine.convex), d.u32(Routine.boxBox), a === Kind.box),
      d.u32(Routine.curved),
      a === Kind.ellipsoid,
    ),
    d.u32(Routine.ballBox),
    isBall(flagsA),
  );
  const againstRound = std.select(d.u32(Routine.curved), d.u32(Routine.ballBall), isBall(flagsB));
  const other = std.select(d.u32(Routine.convex), againstBox, kindOf(flagsB) === Kind.box);
  return std.select(other, againstRound, isSmooth(kindOf(flagsB)));
}

/** As `routineFor`, in a step, where a mesh stands for all its triangles. */
export function stepRoutineFor(flagsA: number, flagsB: number): number {
  'use gpu';
  return std.select(routineFor(flagsA, flagsB), d.u32(MESH_ROUTINE), kindOf(flagsB) === Kind.mesh);
}

/** The pair at a position of the step's list by routine or, after the solver, of the list of those with a sensor. */
export function listedPair(at: number, isSensing: number): number {
  'use gpu';
  let index = Pairs.$.order[at];
  if (isSensing !== 0) index = Pairs.$.uncoloured[at];
  return index;
}
