import { d, std } from 'typegpu';
import { isBall, kindOf } from '../bodies/traits.ts';
import { FAR, Kind, Routine } from '../constants.ts';
import { POINT_RADIUS } from '../tolerances.ts';

/** Two shapes, seen from B's frame. All geometry starts here, so it is as exact far from the origin as near it. */
export const Encounter = d.struct({
  /** A's centre and rotation. */
  offset: d.vec3f,
  turn: d.vec4f,
  sizeA: d.vec3f,
  sizeB: d.vec3f,
  kindB: d.u32,
  /** A's velocity relative to B. It gives the normal when the centres coincide. */
  approach: d.vec3f,
  /** Points further apart than this are not wanted. */
  reach: d.f32,
  /** How much deeper than the best axis a face may be, and still be chosen. */
  faceBias: d.f32,
  /** A face is also chosen if the cosine between its normal and the best axis is above this. */
  flatCosine: d.f32,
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

/** A is the simpler shape, or the smaller of two alike. Its points then stay small numbers even on a huge floor. */
export function comesFirst(flags: number, radius: number, otherFlags: number, otherRadius: number): boolean {
  'use gpu';
  return std.select(kindOf(flags) < kindOf(otherFlags), radius <= otherRadius, kindOf(flags) === kindOf(otherFlags));
}

/** A point has no size, except against another point. */
export function sizeAgainst(size: d.v3f, flagsB: number): d.v3f {
  'use gpu';
  return std.select(size, d.vec3f(POINT_RADIUS), kindOf(flagsB) === Kind.point);
}

export function routineFor(flagsA: number, flagsB: number): number {
  'use gpu';
  if (isBall(flagsB)) return d.u32(Routine.ballBall);
  if (kindOf(flagsA) === Kind.box) return d.u32(Routine.boxBox);
  return std.select(d.u32(Routine.curved), d.u32(Routine.ballBox), isBall(flagsA) && kindOf(flagsB) === Kind.box);
}
