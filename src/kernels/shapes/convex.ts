/** The operations of `convex/definition.ts`, for a shape of any kind. */
import { d, std } from 'typegpu';
import { kindOf } from '../core/bodies/flags.ts';
import { axesOf } from '../core/math/quaternion.ts';
import { Convex, solidOf, type ConvexDefinition } from './convex/definition.ts';
import { dispatch } from './dispatch.ts';
import { isRounded, storesRounding } from './kinds.ts';
import { CONVEXES, SOLIDS } from './registry.ts';
import { storedRounding } from './storage/rows.ts';

const convexes: Record<string, ConvexDefinition> & { hull: ConvexDefinition } = CONVEXES;

export const coreSupport = dispatch(convexes, ({ support }) => support);
export const featureOf = dispatch(convexes, ({ features }) => features.facing);
export const nextCorner = dispatch(convexes, ({ features }) => features.next);
export const cornerAt = dispatch(convexes, ({ features }) => features.corner);
export const facesOf = dispatch(convexes, ({ axes }) => axes.faceCount);
export const faceNormal = dispatch(convexes, ({ axes }) => axes.faceNormal);
export const edgesOf = dispatch(convexes, ({ axes }) => axes.edgeCount);
export const edgeOf = dispatch(convexes, ({ axes }) => axes.edge);
export const rayInterval = dispatch(SOLIDS, ({ ray }) => ray);
export const tangentNear = dispatch(SOLIDS, ({ tangent }) => tangent);
const extentsOf = dispatch(SOLIDS, ({ extents }) => extents);

/** The convex radius. GJK works on the cores, which is exact, and adds this. */
export function roundingOf(shape: Convex): number {
  'use gpu';
  if (storesRounding(shape.kind)) return storedRounding(shape.data);
  return std.select(d.f32(0), shape.size.x, isRounded(shape.kind));
}

/** Half extents of a world-aligned box around a shape: the tightest, if it `fillsSize`. */
export function worldExtents(flags: number, size: d.v3f, rotation: d.v4f): d.v3f {
  'use gpu';
  const axes = axesOf(rotation);
  const halfAxes = d.mat3x3f(axes.columns[0] * size.x, axes.columns[1] * size.y, axes.columns[2] * size.z);
  return extentsOf(solidOf(size, kindOf(flags), d.u32(0)), halfAxes);
}
