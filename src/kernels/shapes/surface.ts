/**
 * A convex shape's surface as triangles, wound outward. A box's and a hull's are exact. A curved shape's join its support
 * points, along rings of directions, so they lie a little inside it.
 */
import { tgpu, d, std } from 'typegpu';
import { rotate, rotationBy } from '../core/math/quaternion.ts';
import { sides } from '../core/math/vector.ts';
import { coreSupport, roundingOf } from './convex.ts';
import { Feature, type Convex } from './convex/definition.ts';
import { hull } from './convex/hull.ts';
import { isPolytope } from './kinds.ts';
import { Kind } from './registry.ts';
import { faceCount, halfEdgeOf, ringOf } from './storage/hulls.ts';

const QUARTER = 4;
const SECTORS = 4 * QUARTER;
/** The tangents of the rings' latitudes. The two beside the equator bound a cylinder's or a capsule's side. */
const SLOPES = [-1e6, -Math.sqrt(3), -Math.sqrt(1 / 3), -1e-4, 1e-4, Math.sqrt(1 / 3), Math.sqrt(3), 1e6];
const RINGS = SLOPES.length;
const slopes = tgpu.const(d.arrayOf(d.f32, RINGS), SLOPES);

const storedCorner = hull.features.corner;

/** A rounded hull is taken with its corners sharp. */
function cornerOf(shape: Convex, cursor: number): d.v3f {
  'use gpu';
  const corner = storedCorner(shape, Feature(), cursor, d.vec3f());
  return corner + sides(corner) * roundingOf(shape);
}

/** Ring 0 and the last are poles: one point each, whatever the sector. */
function pointOf(shape: Convex, ring: number, heading: d.v3f): d.v3f {
  'use gpu';
  const isPole = ring === 0 || ring === RINGS - 1;
  const direction = std.normalize(std.select(heading, d.vec3f(), isPole) + d.vec3f(0, slopes.$[ring], 0));
  // An ellipsoid's points are spread as a ball's are.
  const aim = std.select(direction, direction / shape.size, shape.kind === Kind.ellipsoid);
  return coreSupport(shape, aim) + direction * roundingOf(shape);
}

function headingOf(sector: number): d.v3f {
  'use gpu';
  const quarter = rotationBy(d.vec3f(0, (d.f32(sector % QUARTER) * 2 * Math.PI) / SECTORS, 0));
  let heading = rotate(quarter, d.vec3f(1, 0, 0));
  if ((sector & QUARTER) !== 0) heading = d.vec3f(heading.z, 0, -heading.x);
  return std.select(heading, std.neg(heading), (sector & (2 * QUARTER)) !== 0);
}

/** Makes a walk over the triangles, in the shape's own frame. Some may have no area. */
export function walkSurfaceWith<State>(
  visit: (state: d.ref<State>, a: d.v3f, b: d.v3f, c: d.v3f) => void,
): (state: d.ref<State>, shape: Convex) => void {
  return (state, shape) => {
    'use gpu';
    const isFaceted = isPolytope(shape.kind);
    let strips = d.u32(SECTORS);
    if (isFaceted) strips = faceCount(shape.data);
    for (let strip = d.u32(0); strip < strips; strip++) {
      const headings = d.arrayOf(d.vec3f, 2)();
      let cursor = d.u32(0);
      let corners = d.u32(2 * RINGS - 2);
      if (isFaceted) {
        cursor = ringOf(shape.data, strip).first;
        corners = ringOf(shape.data, strip).count;
      } else {
        headings[0] = headingOf(strip);
        headings[1] = headingOf(strip + 1);
      }
      // A face is a fan, and a sector a strip from pole to pole.
      let a = d.vec3f();
      let b = d.vec3f();
      for (let at = d.u32(0); at < corners; at++) {
        let c = d.vec3f();
        if (isFaceted) {
          c = cornerOf(shape, cursor);
          cursor = halfEdgeOf(shape.data, cursor).next;
        } else {
          c = pointOf(shape, (at + 1) >>> 1, headings[at & 1]);
        }
        if (at >= 2 && !std.allEq(c, a) && !std.allEq(c, b)) visit(state, a, b, c);
        if (at === 0 || (!isFaceted && (at & 1) === 0)) a = d.vec3f(c);
        else b = d.vec3f(c);
      }
    }
  };
}
