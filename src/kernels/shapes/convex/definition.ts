/** What the kernels need of a convex shape. Everything is in the shape's own frame, about its centre of mass. */
import { d } from 'typegpu';
import { Triangle } from '../storage/triangles.ts';

/** `size` is as `PreparedShape.size`. `data` is its row in `geometry` or, if it has none, the unit cube's. */
export const Convex = d.struct({ size: d.vec3f, kind: d.u32, data: d.u32, triangle: Triangle });
export type Convex = d.Infer<typeof Convex>;

/** A shape of any kind but a triangle. */
export function solidOf(size: d.v3f, kind: number, data: number): Convex {
  'use gpu';
  return Convex({ size, kind, data, triangle: Triangle() });
}

/**
 * A supporting feature: a polygon, a segment (two corners) or nothing (none). `first` is the cursor of a corner, a
 * number whose meaning is up to the shape.
 */
export const Feature = d.struct({ normal: d.vec3f, corners: d.u32, first: d.u32 });
export type Feature = d.Infer<typeof Feature>;

/** An edge's direction, and the normals of the faces beside it. Those are zero if any normal across it is possible. */
export const Edge = d.struct({ along: d.vec3f, left: d.vec3f, right: d.vec3f });
export type Edge = d.Infer<typeof Edge>;

/** The distances at which a line enters and leaves a shape, and the normal where it enters. Empty if enter > leave. */
export const RayInterval = d.struct({ normal: d.vec3f, enter: d.f32, leave: d.f32 });
export type RayInterval = d.Infer<typeof RayInterval>;

/** The flat and straight parts of a surface, which are clipped against each other to make a manifold. */
export interface Features {
  /** The one that best faces a unit direction. */
  readonly facing: (shape: Convex, direction: d.v3f) => Feature;
  /** The cursor of the corner after this one. */
  readonly next: (shape: Convex, feature: Feature, cursor: number) => number;
  /** `direction` is the one that the feature was chosen for. */
  readonly corner: (shape: Convex, feature: Feature, cursor: number, direction: d.v3f) => d.v3f;
}

/** Candidates for the separating axis test. For a curved shape they are only where searches start. */
export interface Axes {
  readonly faceCount: (shape: Convex) => number;
  readonly faceNormal: (shape: Convex, face: number) => d.v3f;
  readonly edgeCount: (shape: Convex) => number;
  readonly edge: (shape: Convex, index: number) => Edge;
}

/** What the narrow phase needs. */
export interface ConvexDefinition {
  /**
   * A `ball` is unchanged by rotation. A `smooth` shape has no features. A `polytope`'s core has only flat faces.
   * Balls and smooth shapes go to the sphere's and the ellipsoid's own routines, so a new curved shape is `mixed`.
   */
  readonly family: 'ball' | 'smooth' | 'mixed' | 'polytope';
  /** Whether it is a core with a convex radius of `size.x` all round, as a capsule is a segment. */
  readonly isRounded: boolean;
  /** Whether it is a solid of revolution about its y axis. */
  readonly isRound?: boolean;
  /** Whether it is a core with the convex radius that `storedRounding` gives. */
  readonly storesRounding?: boolean;
  /** The core's support point: its furthest along a direction of any length. */
  readonly support: (shape: Convex, direction: d.v3f) => d.v3f;
  readonly features: Features;
  readonly axes: Axes;
}

/** What else a shape needs, if a body can have it. */
export interface SolidDefinition extends ConvexDefinition {
  /** Whether `extents` is exact, and a ball whose radius is the least of `size` fits inside about the centre. */
  readonly fillsSize: boolean;
  /** Half extents of a world-aligned box around it. The columns are its axes in the world, each times its `size`. */
  readonly extents: (shape: Convex, halfAxes: d.m3x3f) => d.v3f;
  readonly ray: (shape: Convex, origin: d.v3f, direction: d.v3f) => RayInterval;
  /** For particles: the normal of a supporting plane on the side nearest to a point, with the point's height in w. */
  readonly tangent: (shape: Convex, point: d.v3f) => d.v4f;
}
