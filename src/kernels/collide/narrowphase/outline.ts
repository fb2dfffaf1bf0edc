import { d, std } from 'typegpu';
import { cornerAt, featureOf, nextCorner } from '../../shapes/convex.ts';
import { Convex, Feature } from '../../shapes/convex/definition.ts';

/** One shape's feature, placed relative to A's centre along B's axes. */
export const Outline = d.struct({ shape: Convex, feature: Feature, axes: d.mat3x3f, origin: d.vec3f, facing: d.vec3f });
export type Outline = d.Infer<typeof Outline>;

export function outlineOf(shape: Convex, axes: d.m3x3f, origin: d.v3f, direction: d.v3f): Outline {
  'use gpu';
  const facing = direction * axes;
  return Outline({ shape, feature: featureOf(shape, facing), axes, origin, facing });
}

/** The cosine between the feature's normal and the direction that it was chosen for, or -1 if there is no feature. */
export function alignmentOf(outline: Outline): number {
  'use gpu';
  return std.select(std.dot(outline.feature.normal, outline.facing), -1, outline.feature.corners === 0);
}

export function cornerIn(outline: Outline, cursor: number): d.v3f {
  'use gpu';
  return outline.origin + outline.axes * cornerAt(outline.shape, outline.feature, cursor, outline.facing);
}

export function after(outline: Outline, cursor: number): number {
  'use gpu';
  return nextCorner(outline.shape, outline.feature, cursor);
}
