import { d, std } from 'typegpu';
import { Box } from '../../core/math/box.ts';

/**
 * One triangle of a mesh, in the mesh's frame, with its corners anticlockwise about its normal. `index` finds it again
 * in the mesh's rows, and `number` is what users know it by.
 */
export const Triangle = d.struct({ a: d.vec3f, index: d.u32, b: d.vec3f, number: d.u32, c: d.vec3f, normal: d.vec3f });
export type Triangle = d.Infer<typeof Triangle>;

/** Corner 0, 1 or 2. */
export function cornerOf(triangle: Triangle, corner: number): d.v3f {
  'use gpu';
  return std.select(std.select(triangle.c, triangle.b, corner === 1), triangle.a, corner === 0);
}

export function boundsOfTriangle(triangle: Triangle): Box {
  'use gpu';
  return Box({
    min: std.min(std.min(triangle.a, triangle.b), triangle.c),
    max: std.max(std.max(triangle.a, triangle.b), triangle.c),
  });
}

/** A triangle from another origin, along other axes. */
export function triangleIn(triangle: Triangle, origin: d.v3f, axes: d.m3x3f): Triangle {
  'use gpu';
  const seen = Triangle(triangle);
  seen.a = (triangle.a - origin) * axes;
  seen.b = (triangle.b - origin) * axes;
  seen.c = (triangle.c - origin) * axes;
  seen.normal = triangle.normal * axes;
  return seen;
}
