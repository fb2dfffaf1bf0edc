import { d, std } from 'typegpu';
import { FAR, Kind } from '../constants.ts';
import { directionOr, side, sides } from '../math/vector.ts';
import { vertexCount } from './hulls.ts';
import { floatsAt } from './store.ts';

/** A convex shape in its own frame. `data` is a hull's or a triangle's first row, and otherwise the unit cube's. */
export const Convex = d.struct({ size: d.vec3f, kind: d.u32, data: d.u32 });
export type Convex = d.Infer<typeof Convex>;

export function isPolytope(kind: number): boolean {
  'use gpu';
  return kind >= Kind.box;
}

/** A sphere is a point, and a capsule a segment, with this much all round. Working on those cores is exact. */
export function roundingOf(shape: Convex): number {
  'use gpu';
  return std.select(
    d.f32(0),
    shape.size.x,
    std.any(std.eq(d.vec3u(shape.kind), d.vec3u(Kind.point, Kind.sphere, Kind.capsule))),
  );
}

/** What a hull's vertices are multiplied by. */
export function scaleOf(shape: Convex): d.v3f {
  'use gpu';
  return std.select(shape.size, d.vec3f(1), shape.kind === Kind.hull);
}

function furthestRow(first: number, count: number, direction: d.v3f): d.v3f {
  'use gpu';
  let best = d.u32(first);
  let furthest = d.f32(-FAR);
  for (let row = d.u32(first); row < first + count; row++) {
    const reach = std.dot(floatsAt(row).xyz, direction);
    best = std.select(best, row, reach > furthest);
    furthest = std.max(furthest, reach);
  }
  return floatsAt(best).xyz;
}

/** The furthest point of a shape's core along a direction. */
export function coreSupport(shape: Convex, direction: d.v3f): d.v3f {
  'use gpu';
  let point = d.vec3f();
  if (shape.kind >= Kind.hull) {
    const isHull = shape.kind === Kind.hull;
    point = furthestRow(shape.data + d.u32(isHull), std.select(d.u32(3), vertexCount(shape.data), isHull), direction);
  } else if (shape.kind === Kind.box) {
    point = sides(direction) * shape.size;
  } else if (shape.kind > Kind.sphere) {
    const isEllipsoid = shape.kind === Kind.ellipsoid;
    const radii = std.select(d.vec3f(1, 0, 1) * (shape.size.x - roundingOf(shape)), shape.size, isEllipsoid);
    point = radii * directionOr(radii * direction, d.vec3f());
    point.y += std.select(side(direction.y) * shape.size.y, 0, isEllipsoid);
  }
  return point;
}
