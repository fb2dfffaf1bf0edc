import { d, std } from 'typegpu';
import { kindOf } from '../../core/bodies/flags.ts';
import { NONE } from '../../core/constants.ts';
import { Core } from '../../core/state.ts';
import { FACE_BIAS_SHARE, FLAT_COSINE, POINT_RADIUS, TILTED_COSINE } from '../../core/tolerances.ts';
import { Convex, solidOf } from '../../shapes/convex/definition.ts';
import { Kind } from '../../shapes/registry.ts';
import { triangleAt } from '../../shapes/storage/meshes.ts';
import { marginOf, relativePose, speculativeDistanceOf, sweepOf, velocitiesOf } from '../pairs/motion.ts';
import { Pairs } from '../pairs/state.ts';

/**
 * The convex routine's searches, in order: from the guess; plain GJK, which finds any gap that there is; from the best separating axis; and
 * from the best axis in each of 26 cones round the sphere.
 */
export const Search = { guess: 0, gap: 1, axis: 2, cones: 28 } as const;

/** Two shapes, seen from B's frame. All geometry starts here, so it is as exact far from the origin as near it. */
export const CollisionInput = d.struct({
  /** A's centre and rotation. */
  offset: d.vec3f,
  turn: d.vec4f,
  a: Convex,
  b: Convex,
  /** A's velocity relative to B. It gives the normal when the centres coincide. */
  approach: d.vec3f,
  /** How far A will turn against B in this step, as an axis times an angle. */
  swing: d.vec3f,
  /** The speculative distance: points further apart than this are dropped. */
  reach: d.f32,
  /** How much more overlap than the best axis a face normal may have, and still be chosen. */
  faceBias: d.f32,
  /** Faces are also clipped if the cosine between one's normal and the best axis is above this. */
  flatCosine: d.f32,
  /** The normal that GJK starts from, and the overlap up to which its local minimum is accepted as the global one. */
  guess: d.vec3f,
  shallow: d.f32,
  /** In a query, the last `Search` that a deeper overlap gets. */
  lastSearch: d.u32,
  /** In a query, the gap beyond which a rough lower bound on it will do. */
  near: d.f32,
  /** If B is a triangle: its mesh's first row, and 1 or -1 for the side of it that A is on. */
  mesh: d.u32,
  side: d.f32,
  /** 1 if A moves along the triangle's normal and was not touching it, as when it passes through a one-sided mesh. */
  passing: d.u32,
  /** 1 if `side` is that of A's centre only, with no earlier contact to confirm it. */
  isSideGuessed: d.u32,
  /** The side that most of its last contacts with the mesh would put it on, or 0. */
  usualSide: d.f32,
  /** The slot of the last step's manifold, or `NONE` if it had no points. */
  previous: d.u32,
});
export type CollisionInput = d.Infer<typeof CollisionInput>;

/** A body's shape, or one triangle of it. A point has no size, except against another point. */
export function convexOf(flags: number, size: d.v3f, data: number, triangle: number, arePoints: boolean): Convex {
  'use gpu';
  const kind = std.select(d.u32(Kind.triangle), kindOf(flags), triangle === NONE);
  const shape = solidOf(std.select(size, d.vec3f(POINT_RADIUS), arePoints), kind, data);
  if (triangle !== NONE) shape.triangle = triangleAt(data, triangle);
  return shape;
}

/** `triangle` is an index in mesh B, or `NONE`. */
export function inputOf(index: number, triangle: number): CollisionInput {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  const a = Core.$.bodies[pair.a];
  const b = Core.$.bodies[pair.b];
  const pose = relativePose(pair.a, pair.b);
  const velocities = velocitiesOf(pair.a, pair.b);
  const arePoints = kindOf(b.flags) === Kind.point;
  return CollisionInput({
    offset: pose.offset,
    turn: pose.turn,
    a: convexOf(a.flags, a.size, a.data, d.u32(NONE), arePoints),
    b: convexOf(b.flags, b.size, b.data, triangle, arePoints),
    approach: velocities.linear,
    swing: (velocities.spinA - velocities.spinB) * Core.$.params.timeStep,
    reach: speculativeDistanceOf(pair.a, pair.b),
    faceBias: FACE_BIAS_SHARE * marginOf(pair.a, pair.b),
    flatCosine: std.select(FLAT_COSINE, TILTED_COSINE, sweepOf(pair.a, pair.b) > marginOf(pair.a, pair.b)),
    guess: d.vec3f(),
    shallow: marginOf(pair.a, pair.b),
    lastSearch: Search.axis,
    near: 0,
    mesh: b.data,
    side: 1,
    passing: 0,
    isSideGuessed: 0,
    usualSide: 0,
    previous: NONE,
  });
}
