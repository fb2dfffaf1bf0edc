/** A box with half extents h. Its support point along v is sign(v) h, on each axis. */
import { d, std } from 'typegpu';
import { largest, largestAxis, sides } from '../../core/math/vector.ts';
import { Convex, type Feature, type SolidDefinition } from './definition.ts';
import { faceFeature, hull } from './hull.ts';

function support(shape: Convex, direction: d.v3f): d.v3f {
  'use gpu';
  return sides(direction) * shape.size;
}

/** The unit cube has two faces for each axis, the positive one first. */
function facing(shape: Convex, direction: d.v3f): Feature {
  'use gpu';
  const axis = largestAxis(std.abs(direction));
  return faceFeature(shape, d.u32(2 * axis.y + 4 * axis.z) + d.u32(std.dot(axis, direction) < 0));
}

function tangent(shape: Convex, point: d.v3f): d.v4f {
  'use gpu';
  const beyond = std.abs(point) - shape.size;
  return d.vec4f(largestAxis(beyond) * sides(point), largest(beyond));
}

/** `size` has its half extents. The rest is as for a hull, on the unit cube. */
export const box: SolidDefinition = {
  ...hull,
  fillsSize: true,
  support,
  features: { ...hull.features, facing },
  tangent,
};
