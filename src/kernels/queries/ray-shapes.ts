import { d, std } from 'typegpu';
import { FAR, Kind } from '../constants.ts';
import { scaleOf, type Convex } from '../geometry/convex.ts';
import { faceCount, planeOf } from '../geometry/hulls.ts';
import { cornerOf, normalOf } from '../geometry/meshes.ts';
import { directionOr, largest, side, squared, TINY } from '../math/vector.ts';

/**
 * The part of a ray's line that is in a shape, and the outward normal where it enters. Empty if `enter` is above
 * `leave`.
 */
const Passage = d.struct({ normal: d.vec3f, enter: d.f32, leave: d.f32 });
type Passage = d.Infer<typeof Passage>;

/** Through the unit sphere or, with a zero in `weights`, an endless cylinder, after space is scaled by `weights`. */
function throughQuadric(origin: d.v3f, direction: d.v3f, weights: d.v3f): Passage {
  'use gpu';
  const from = origin * weights;
  const along = direction * weights;
  const rate = std.max(squared(along), TINY);
  // Working from the line's nearest point keeps a small shape exact from far away.
  const middle = -std.dot(from, along) / rate;
  const nearest = from + along * middle;
  const half = std.sqrt(std.max(1 - squared(nearest), 0) / rate);
  const normal = directionOr((nearest - along * half) * weights, std.neg(direction));
  const isMiss = squared(nearest) > 1.000001;
  return Passage({
    normal,
    enter: std.select(middle - half, FAR, isMiss),
    leave: std.select(middle + half, -FAR, isMiss),
  });
}

/** Keeps what is behind a plane. A ray that runs in the plane is behind it. */
function behindPlane(passage: Passage, origin: d.v3f, direction: d.v3f, normal: d.v3f, level: number): Passage {
  'use gpu';
  const height = std.dot(origin, normal) - level;
  const rate = std.dot(direction, normal);
  const isParallel = std.abs(rate) < 1e-7;
  const crossing = -height / std.select(rate, 1, isParallel);
  const enter = std.select(
    std.select(-FAR, crossing, rate < 0),
    std.select(d.f32(-FAR), d.f32(FAR), height > 1e-6 * std.abs(level)),
    isParallel,
  );
  return Passage({
    normal: std.select(passage.normal, normal, enter > passage.enter),
    enter: std.max(passage.enter, enter),
    leave: std.min(passage.leave, std.select(FAR / 2, crossing, rate >= 1e-7)),
  });
}

function throughBarrel(shape: Convex, origin: d.v3f, direction: d.v3f): Passage {
  'use gpu';
  const weight = 1 / shape.size.x;
  let passage = throughQuadric(origin, direction, d.vec3f(weight, 0, weight));
  passage = behindPlane(passage, origin, direction, d.vec3f(0, 1, 0), shape.size.y);
  passage = behindPlane(passage, origin, direction, d.vec3f(0, -1, 0), shape.size.y);
  if (shape.kind === Kind.cylinder) return passage;
  if (passage.enter > passage.leave) passage = Passage({ normal: d.vec3f(), enter: FAR, leave: -FAR });
  for (let end = d.f32(-1); end <= 1; end += 2) {
    const cap = throughQuadric(origin - d.vec3f(0, end * shape.size.y, 0), direction, d.vec3f(weight));
    passage.normal = std.select(passage.normal, cap.normal, cap.enter <= passage.enter);
    passage.enter = std.min(passage.enter, cap.enter);
    passage.leave = std.max(passage.leave, cap.leave);
  }
  return passage;
}

/**
 * Where a ray meets a solid shape: the normal, with the distance in w, or `FAR` there. From inside, it meets it at
 * once.
 */
export function rayConvex(shape: Convex, origin: d.v3f, direction: d.v3f): d.v4f {
  'use gpu';
  let passage = Passage({ normal: d.vec3f(), enter: -FAR, leave: FAR / 2 });
  if (shape.kind >= Kind.box) {
    for (let face = d.u32(0); face < faceCount(shape.data); face++) {
      const plane = planeOf(shape.data, face);
      passage = behindPlane(passage, origin, direction, plane.xyz, plane.w * std.length(plane.xyz * scaleOf(shape)));
    }
  } else if (shape.kind > Kind.ellipsoid) {
    passage = throughBarrel(shape, origin, direction);
  } else {
    passage = throughQuadric(origin, direction, d.vec3f(1) / std.max(shape.size, d.vec3f(1e-9)));
  }
  const hit = std.select(d.vec4f(passage.normal, passage.enter), d.vec4f(std.neg(direction), 0), passage.enter < 0);
  const isHit = hit.w <= passage.leave + 1e-6 * std.abs(passage.leave) && shape.kind !== Kind.point;
  return std.select(d.vec4f(FAR), hit, isHit);
}

/** As `rayConvex`. Edges are widened by their rounding error, so no ray slips between two triangles. */
export function rayTriangle(
  triangle: number,
  origin: d.v3f,
  direction: d.v3f,
  limit: number,
  isCulled: boolean,
): d.v4f {
  'use gpu';
  const a = cornerOf(triangle, 0) - origin;
  const normal = normalOf(triangle);
  const rate = std.dot(direction, normal);
  const distance = std.dot(a, normal) / std.select(rate, 1, std.abs(rate) < 1e-7);
  const rounding = 5e-7 * (std.length(a) + std.abs(distance)) * std.min(1 / std.abs(rate), 20);
  const faces = std.select(std.abs(rate), -rate, isCulled) >= 1e-7;
  if (!faces || distance < -rounding || distance > limit) return d.vec4f(FAR);
  const b = cornerOf(triangle, 1) - origin;
  const c = cornerOf(triangle, 2) - origin;
  const point = direction * distance;
  const insides = d.vec3f(
    std.dot(std.cross(b - a, point - a), normal),
    std.dot(std.cross(c - b, point - b), normal),
    std.dot(std.cross(a - c, point - c), normal),
  );
  // A bound on each side's length, which needs no root.
  const sides = d.vec3f(largest(std.abs(b - a)), largest(std.abs(c - b)), largest(std.abs(a - c))) * 1.75;
  const isHit = std.all(std.ge(insides, sides * -rounding));
  return std.select(d.vec4f(FAR), d.vec4f(normal * -side(rate), std.max(distance, 0)), isHit);
}
