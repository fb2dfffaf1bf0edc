/** Where a fluid is, near one convex shape. */
import { d, std } from 'typegpu';
import { kindOf } from '../../core/bodies/flags.ts';
import { offsetBetween } from '../../core/bodies/locations.ts';
import { NONE } from '../../core/constants.ts';
import { compose, conjugate, rotate, unrotate } from '../../core/math/quaternion.ts';
import { largestAxis, TINY } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { castAt } from '../../queries/rays.ts';
import { tangentNear, worldExtents } from '../../shapes/convex.ts';
import { solidOf } from '../../shapes/convex/definition.ts';
import { Kind } from '../../shapes/registry.ts';

/**
 * The surface is `depth` from the shape's centre along `normal`. Of what is below that, `share` is within the fluid's sides
 * and bottom, with its centre moved by `shift`.
 */
export const Region = d.struct({ normal: d.vec3f, depth: d.f32, shift: d.vec3f, share: d.f32 });
export type Region = d.Infer<typeof Region>;

/** Takes the shape as its bounds along the fluid's axes. The shares of boxes that lie side by side add up to 1. */
function regionInBox(fluid: number, part: number, up: d.v3f): Region {
  'use gpu';
  const box = Core.$.bodies[fluid];
  const body = Core.$.bodies[part];
  const centre = unrotate(box.rotation, offsetBetween(fluid, part));
  const extents = worldExtents(body.flags, body.size, compose(conjugate(box.rotation), body.rotation));
  const ownUp = unrotate(box.rotation, up);
  const top = largestAxis(std.abs(ownUp)) * std.sign(ownUp);
  const low = std.max(std.neg(extents), std.neg(box.size) - centre);
  const high = std.min(extents, box.size - centre);
  const wetLow = std.select(std.neg(extents), low, std.lt(top, d.vec3f()));
  const wetHigh = std.select(extents, high, std.gt(top, d.vec3f()));
  const shares = std.max(high - low, d.vec3f()) / std.max(wetHigh - wetLow, d.vec3f(TINY));
  return Region({
    normal: rotate(box.rotation, top),
    depth: std.dot(box.size, std.abs(top)) - std.dot(centre, top),
    shift: rotate(box.rotation, (low - wetLow + (high - wetHigh)) / 2),
    share: shares.x * shares.y * shares.z,
  });
}

/** Other than a box's, the surface is the plane that a ray finds over the shape's centre. */
export function regionOf(fluid: number, part: number, up: d.v3f): Region {
  'use gpu';
  const shape = Core.$.bodies[fluid];
  const kind = kindOf(shape.flags);
  const radius = Core.$.bodies[part].radius;
  const offset = offsetBetween(fluid, part);
  let region = Region({ normal: up, depth: radius, shift: d.vec3f(), share: 1 });
  if (kind === Kind.box || kind === Kind.mesh) region = regionInBox(fluid, part, up);
  if (kind === Kind.box) return region;
  const height = std.select(2 * radius, std.max(region.depth, 0) + 2 * radius, kind === Kind.mesh);
  const ray = castAt(fluid, offset + up * height, std.neg(up), height + 2 * radius, false);
  if (ray.child === NONE) return Region();
  if (ray.sweep.limit > 0) {
    region.normal = rotate(shape.rotation, ray.normal);
    region.depth = (height - ray.sweep.limit) * std.dot(region.normal, up);
  }
  if (kind !== Kind.mesh) {
    const nearest = tangentNear(solidOf(shape.size, kind, shape.data), unrotate(shape.rotation, offset));
    if (std.dot(rotate(shape.rotation, nearest.xyz), up) < -0.01) {
      const body = Core.$.bodies[part];
      const extents = worldExtents(body.flags, body.size, compose(conjugate(shape.rotation), body.rotation));
      region.share = std.saturate(0.5 - nearest.w / (2 * std.dot(extents, std.abs(nearest.xyz))));
    }
  }
  return region;
}
