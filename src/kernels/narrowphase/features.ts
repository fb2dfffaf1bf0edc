import { tgpu, d, std } from 'typegpu';
import { Kind } from '../constants.ts';
import { isPolytope, roundingOf, scaleOf, type Convex } from '../geometry/convex.ts';
import { halfEdgeOf, ringOf, vertexOf } from '../geometry/hulls.ts';
import { cornerOf } from '../geometry/meshes.ts';
import { directionOr, side } from '../math/vector.ts';
import { faceNormal, facesOf } from './axes.ts';

/** A cylinder's cap lends these corners to a manifold. Its deepest point is found exactly besides. */
const RIM_CORNERS = 12;
const RIM = tgpu.const(
  d.arrayOf(d.vec2f, RIM_CORNERS),
  [1, Math.sqrt(3) / 2, 0.5, 0, -0.5, -Math.sqrt(3) / 2, -1, -Math.sqrt(3) / 2, -0.5, 0, 0.5, Math.sqrt(3) / 2].map(
    (x, at, all) => d.vec2f(x, all[(at + 9) % RIM_CORNERS]),
  ),
);

/**
 * The flat or straight part of a shape that best faces a direction, in the shape's frame: a polygon, a segment or
 * none.
 */
export const Feature = d.struct({ normal: d.vec3f, corners: d.u32, first: d.u32 });
export type Feature = d.Infer<typeof Feature>;

export function featureOf(shape: Convex, direction: d.v3f): Feature {
  'use gpu';
  const feature = Feature({ normal: direction, corners: 0, first: 0 });
  if (isPolytope(shape.kind)) {
    let best = d.u32(0);
    let alignment = d.f32(-2);
    for (let face = d.u32(0); face < facesOf(shape); face++) {
      const cosine = std.dot(faceNormal(shape, face), direction);
      best = std.select(best, face, cosine > alignment);
      alignment = std.max(alignment, cosine);
    }
    feature.normal = faceNormal(shape, best);
    feature.corners = 3;
    if (shape.kind !== Kind.triangle) {
      feature.corners = ringOf(shape.data, best).count;
      feature.first = ringOf(shape.data, best).first;
    }
  } else if (shape.kind > Kind.ellipsoid) {
    const isCap = std.abs(direction.y) > std.select(d.f32(2), Math.SQRT1_2, shape.kind === Kind.cylinder);
    const outward = directionOr(direction * d.vec3f(1, 0, 1), d.vec3f(1, 0, 0));
    feature.normal = std.select(outward, d.vec3f(0, side(direction.y), 0), isCap);
    feature.corners = std.select(d.u32(2), d.u32(RIM_CORNERS), isCap);
  }
  return feature;
}

/** The cursor of the corner after this one. */
export function nextCorner(shape: Convex, feature: Feature, cursor: number): number {
  'use gpu';
  if (shape.kind === Kind.box || shape.kind === Kind.hull) return halfEdgeOf(shape.data, cursor).next;
  return std.select(cursor + 1, d.u32(0), cursor + 1 === feature.corners);
}

/** `direction` is the one that the feature faces, along which a capsule's rounding lies. */
export function cornerAt(shape: Convex, feature: Feature, cursor: number, direction: d.v3f): d.v3f {
  'use gpu';
  if (shape.kind === Kind.triangle) return cornerOf(shape.data, cursor);
  if (isPolytope(shape.kind)) return vertexOf(shape.data, halfEdgeOf(shape.data, cursor).vertex) * scaleOf(shape);
  const onRim = d.vec3f(RIM.$[cursor].x, feature.normal.y, RIM.$[cursor].y) * shape.size;
  const outward = std.select(feature.normal, direction, roundingOf(shape) > 0) * shape.size.x;
  return std.select(onRim, outward + d.vec3f(0, (1 - 2 * d.f32(cursor)) * shape.size.y, 0), feature.corners === 2);
}
