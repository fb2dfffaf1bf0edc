/** The pieces of a mesh's triangles, as planes cut them. */
import { add, byAxis, dot, scale, subtract, type Triple } from '../math/algebra.ts';

export interface Polygon {
  readonly corners: readonly Triple[];
  /** Of its whole triangle: the unit normal, which is outward if the mesh is wound one way, and the area. */
  readonly normal: Triple;
  readonly area: number;
}

/** The points p with normal · p ≤ offset are behind it. */
export interface Plane {
  readonly normal: Triple;
  readonly offset: number;
}

export const flipped = ({ normal, offset }: Plane): Plane => ({ normal: scale(normal, -1), offset: -offset });

export function boundsOf(points: readonly Triple[]): { min: Triple; max: Triple } {
  return {
    min: byAxis((axis) => points.reduce((least, point) => Math.min(least, point[axis]), Infinity)),
    max: byAxis((axis) => points.reduce((most, point) => Math.max(most, point[axis]), -Infinity)),
  };
}

/** The parts that are behind a plane. One that lies in the plane, to within `rounding`, goes with what it is the surface of. */
export function clipped(polygons: readonly Polygon[], { normal, offset }: Plane, rounding: number): Polygon[] {
  const kept: Polygon[] = [];
  for (const polygon of polygons) {
    const { corners } = polygon;
    const heights = corners.map((corner) => dot(corner, normal) - offset);
    const [isBehind, isInFront] = [
      heights.some((height) => height < -rounding),
      heights.some((height) => height > rounding),
    ];
    if (!isInFront && (isBehind || dot(polygon.normal, normal) > 0)) kept.push(polygon);
    if (!isInFront || !isBehind) continue;
    const rest: Triple[] = [];
    corners.forEach((corner, at) => {
      const next = (at + 1) % corners.length;
      if (heights[at] <= 0) rest.push(corner);
      if (heights[at] * heights[next] < 0)
        rest.push(add(corner, scale(subtract(corners[next], corner), heights[at] / (heights[at] - heights[next]))));
    });
    kept.push({ corners: rest, normal: polygon.normal, area: polygon.area });
  }
  return kept;
}
