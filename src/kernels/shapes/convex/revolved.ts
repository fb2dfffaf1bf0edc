/**
 * The convex hull of two solid rings (tori) about the y axis. Rings of no thickness make a cone or a tapered cylinder,
 * thicker ones round its edges, and rings of no width are the spheres of a tapered capsule. Along a unit direction n in
 * the profile, a ring with centre c and tube radius ρ reaches n · c + ρ, and the shape reaches the further of the two.
 */
import { d, std } from 'typegpu';
import { FAR } from '../../core/constants.ts';
import { directionOr, side } from '../../core/math/vector.ts';
import { ringAt, sideNormalOf } from '../storage/revolved.ts';
import { storedRounding } from '../storage/rows.ts';
import { cylinder, RIM_CORNERS, rimCorner } from './cylinder.ts';
import { Convex, Feature, type SolidDefinition } from './definition.ts';
import { marchWith } from './ray-march.ts';
import { nextInOrder, OWN_AXES } from './shared.ts';

/** The unit direction away from the axis. */
function outwardOf(v: d.v3f): d.v3f {
  'use gpu';
  return directionOr(d.vec3f(v.x, 0, v.z), d.vec3f(1, 0, 0));
}

function toProfile(v: d.v3f): d.v2f {
  'use gpu';
  return d.vec2f(std.length(v.xz), v.y);
}

function fromProfile(v: d.v2f, outward: d.v3f): d.v3f {
  'use gpu';
  return d.vec3f(outward.x * v.x, v.y, outward.z * v.x);
}

function reachOf(ring: d.v3f, n: d.v2f): number {
  'use gpu';
  return std.dot(ring.xy, n) + ring.z;
}

function support(shape: Convex, direction: d.v3f): d.v3f {
  'use gpu';
  const n = directionOr(direction, d.vec3f(0, 1, 0));
  const bottom = ringAt(shape.data, 0);
  const top = ringAt(shape.data, 1);
  const ring = std.select(bottom, top, reachOf(top, toProfile(n)) > reachOf(bottom, toProfile(n)));
  return fromProfile(ring.xy, outwardOf(n)) + n * (ring.z - storedRounding(shape.data));
}

/** A cap, or a segment of the side. An end that comes to a point has no cap. */
function facing(shape: Convex, direction: d.v3f): Feature {
  'use gpu';
  const normal = fromProfile(sideNormalOf(shape.data), outwardOf(direction));
  const hasCap = ringAt(shape.data, d.u32(direction.y >= 0)).x > 0;
  const isCap = std.abs(direction.y) > std.select(d.f32(2), std.dot(normal, direction), hasCap);
  return Feature({
    normal: std.select(normal, d.vec3f(0, side(direction.y), 0), isCap),
    corners: std.select(d.u32(2), d.u32(RIM_CORNERS), isCap),
    first: 0,
  });
}

function corner(shape: Convex, feature: Feature, cursor: number, direction: d.v3f): d.v3f {
  'use gpu';
  const isSide = feature.corners === 2;
  const ring = ringAt(shape.data, std.select(d.u32(feature.normal.y > 0), cursor, isSide));
  const rim = rimCorner(cursor);
  const outward = std.select(d.vec3f(rim.x, 0, rim.y), outwardOf(feature.normal), isSide);
  return fromProfile(ring.xy, outward) + direction * ring.z;
}

function faceCount(_shape: Convex): number {
  'use gpu';
  return d.u32(RIM_CORNERS + 2);
}

/** The side's normals at the corners of the rim, then the caps'. */
function faceNormal(shape: Convex, face: number): d.v3f {
  'use gpu';
  const rim = rimCorner(face % RIM_CORNERS);
  const onSide = fromProfile(sideNormalOf(shape.data), d.vec3f(rim.x, 0, rim.y));
  return std.select(onSide, d.vec3f(0, 2 * d.f32(face & 1) - 1, 0), face >= RIM_CORNERS);
}

/** The signed distance is the greatest height above any supporting plane: that of a cap, a ring or the side. */
function tangent(shape: Convex, point: d.v3f): d.v4f {
  'use gpu';
  const at = toProfile(point);
  const bottom = ringAt(shape.data, 0);
  const top = ringAt(shape.data, 1);
  let best = d.vec3f(0, 1, -FAR);
  // Even candidates are the bottom's, and odd ones the top's.
  for (let candidate = d.u32(0); candidate < 5; candidate++) {
    const away = at - std.select(bottom.xy, top.xy, (candidate & 1) === 1);
    const radial = d.vec3f(std.max(away.x, 0), away.y, 0) * d.f32(candidate >= 2);
    const ofEnd = directionOr(radial, d.vec3f(0, 2 * d.f32(candidate & 1) - 1, 0)).xy;
    const n = std.select(ofEnd, sideNormalOf(shape.data), candidate === 4);
    const height = std.dot(at, n) - std.max(reachOf(bottom, n), reachOf(top, n));
    best = std.select(best, d.vec3f(n, height), height > best.z);
  }
  return d.vec4f(fromProfile(best.xy, outwardOf(point)), best.z);
}

/** `size` is that of a cylinder around it. */
export const revolved: SolidDefinition = {
  family: 'mixed',
  isRound: true,
  isRounded: false,
  storesRounding: true,
  fillsSize: false,
  support,
  features: { facing, next: nextInOrder, corner },
  axes: { ...OWN_AXES, faceCount, faceNormal },
  extents: cylinder.extents,
  ray: marchWith(tangent),
  tangent,
};
