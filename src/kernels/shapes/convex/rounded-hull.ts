/** A hull or box with rounded edges: a smaller hull, its core, with a convex radius. */
import { d, std } from 'typegpu';
import { FAR } from '../../core/constants.ts';
import { directionOr, squared, TINY } from '../../core/math/vector.ts';
import { edgeCount, halfEdgeAlong, halfEdgeOf } from '../storage/hulls.ts';
import { storedRounding } from '../storage/rows.ts';
import { Convex, Feature, type SolidDefinition } from './definition.ts';
import { hull } from './hull.ts';
import { marchWith } from './ray-march.ts';

const { support: coreSupport, tangent: nearestFace } = hull;
const coreCorner = hull.features.corner;

function corner(shape: Convex, feature: Feature, cursor: number, direction: d.v3f): d.v3f {
  'use gpu';
  return coreCorner(shape, feature, cursor, direction) + direction * storedRounding(shape.data);
}

/** The vector to a point from the closest point on any of the core's edges. */
function fromEdges(data: number, point: d.v3f): d.v3f {
  'use gpu';
  let shortest = d.vec3f(FAR);
  for (let edge = d.u32(0); edge < edgeCount(data); edge++) {
    const start = halfEdgeOf(data, halfEdgeAlong(data, edge)).start;
    const along = halfEdgeOf(data, halfEdgeAlong(data, edge) + 1).start - start;
    const away = point - start - along * std.saturate(std.dot(point - start, along) / std.max(squared(along), TINY));
    shortest = std.select(shortest, away, squared(away) < squared(shortest));
  }
  return shortest;
}

/** The signed distance is the greatest height above any supporting plane: a face's, or one through the closest edge. */
function tangent(shape: Convex, point: d.v3f): d.v4f {
  'use gpu';
  const face = nearestFace(shape, point);
  const normal = directionOr(fromEdges(shape.data, point), face.xyz);
  const height = std.dot(normal, point - coreSupport(shape, normal));
  return std.select(face, d.vec4f(normal, height), height > face.w) - d.vec4f(0, 0, 0, storedRounding(shape.data));
}

/** `size` has the half extents of a box around it, rounding included. */
export const roundedHull: SolidDefinition = {
  ...hull,
  storesRounding: true,
  features: { ...hull.features, corner },
  ray: marchWith(tangent),
  tangent,
};
