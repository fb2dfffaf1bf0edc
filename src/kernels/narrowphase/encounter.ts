import { d, std } from 'typegpu';
import { isBall, kindOf } from '../bodies/traits.ts';
import { FAR, Kind, NONE, Routine } from '../constants.ts';
import { Convex } from '../geometry/convex.ts';
import { POINT_RADIUS } from '../tolerances.ts';

/** Two shapes, seen from B's frame. All geometry starts here, so it is as exact far from the origin as near it. */
export const Encounter = d.struct({
  /** A's centre and rotation. */
  offset: d.vec3f,
  turn: d.vec4f,
  a: Convex,
  b: Convex,
  /** A's velocity relative to B. It gives the normal when the centres coincide. */
  approach: d.vec3f,
  /** Points further apart than this are not wanted. */
  reach: d.f32,
  /** How much deeper than the best axis a face may be, and still be chosen. */
  faceBias: d.f32,
  /** Faces are also clipped if the cosine between one's normal and the best axis is above this. */
  flatCosine: d.f32,
  /** Where a search for the normal starts, and the overlap up to which what it finds near there is believed. */
  guess: d.vec3f,
  shallow: d.f32,
  /** If B is a triangle: its mesh's first row, and 1 or -1 for the side of it that A is on. */
  mesh: d.u32,
  side: d.f32,
  /** Whether A moves along the triangle's normal, and was not touching it. */
  passing: d.u32,
});
export type Encounter = d.Infer<typeof Encounter>;

/** Where two shapes meet, or come nearest. Vectors are along B's axes. */
export const Meeting = d.struct({
  /** From A to B. */
  normal: d.vec3f,
  /** The separation along the normal: minus the depth, or at most the distance. */
  gap: d.f32,
  /** On A's surface, from its centre, with the separation in w. The first is the deepest; unused ones are `FAR`. */
  points: d.arrayOf(d.vec4f, 4),
});
export type Meeting = d.Infer<typeof Meeting>;

export const NO_POINT = d.vec4f(0, 0, 0, FAR);

export function isPoint(point: d.v4f): boolean {
  'use gpu';
  return point.w < FAR / 2;
}

export function meetAt(normal: d.v3f, point: d.v3f, gap: number): Meeting {
  'use gpu';
  return Meeting({
    normal,
    gap,
    points: [d.vec4f(point, gap), d.vec4f(NO_POINT), d.vec4f(NO_POINT), d.vec4f(NO_POINT)],
  });
}

/** Points, spheres and ellipsoids, then every shape with a flat or straight part, then meshes. */
function rankOf(flags: number): number {
  'use gpu';
  return std.min(kindOf(flags), Kind.capsule) + d.u32(kindOf(flags) === Kind.mesh);
}

/** A is the shape of lower rank, or the smaller. Its points then stay small numbers even on a huge floor. */
export function comesFirst(flags: number, radius: number, otherFlags: number, otherRadius: number): boolean {
  'use gpu';
  return std.select(rankOf(flags) < rankOf(otherFlags), radius <= otherRadius, rankOf(flags) === rankOf(otherFlags));
}

/** A body's shape, or one triangle of it. A point has no size, except against another point. */
export function convexOf(flags: number, size: d.v3f, data: number, triangle: number, arePoints: boolean): Convex {
  'use gpu';
  return Convex({
    size: std.select(size, d.vec3f(POINT_RADIUS), arePoints),
    kind: std.select(d.u32(Kind.triangle), kindOf(flags), triangle === NONE),
    data: std.select(triangle, data, triangle === NONE),
  });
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
  return std.select(other, againstRound, kindOf(flagsB) <= Kind.ellipsoid);
}
