/** Cuts a mesh until its parts are nearly convex, and then merges their hulls until they are few enough. */
import { add, cross, dot, length, scale, subtract, type Triple } from '../math/algebra.ts';
import { convexHull, type Polyhedron } from '../shapes/hulls/faces.ts';
import { bestCut } from './cuts.ts';
import { boundsOf, clipped, flipped, type Plane, type Polygon } from './polygons.ts';
import { Voxels, type Waste } from './voxels.ts';

const MAX_VERTICES = 64;
/** It cuts this many times as many parts as are allowed, so that merging can mend a poor cut. */
const SURPLUS = 1.5;
/** A hull may be merged with this many of its nearest. */
const NEIGHBOURS = 6;
/** Shares of the mesh's diagonal: what counts as lying in a plane, and the thickness that a sheet is given. */
const [ROUNDING, THICKNESS] = [1e-6, 4e-3];

interface Hull {
  readonly hull: Polyhedron;
  readonly waste: Waste;
}

interface Part extends Hull {
  readonly polygons: readonly Polygon[];
  /** It lies behind each of these. */
  readonly planes: readonly Plane[];
}

/** The corners at which three of a part's planes meet within the solid. No polygon has them. */
function innerCorners(planes: readonly Plane[], voxels: Voxels, rounding: number): Triple[] {
  const corners = planes.flatMap((p, first) =>
    planes.slice(0, first).flatMap((q, second) =>
      planes.slice(0, second).flatMap((r) => {
        const volume = dot(p.normal, cross(q.normal, r.normal));
        const terms = [
          [p, q, r],
          [q, r, p],
          [r, p, q],
        ].map(([a, b, c]) => scale(cross(b.normal, c.normal), a.offset / volume));
        return Math.abs(volume) > 1e-3 ? [terms.reduce(add)] : [];
      }),
    ),
  );
  return corners.filter(
    (corner) =>
      voxels.isDeepInside(corner) && planes.every(({ normal, offset }) => dot(corner, normal) <= offset + rounding),
  );
}

/** Of points that may lie in a plane or on a line. `normal` is that of the surface that they are from. */
function thickHull(points: readonly Triple[], normal: Triple, thickness: number): Polyhedron {
  const hull = convexHull(Float64Array.from(points.flat()), MAX_VERTICES);
  const widthAlong = (axis: Triple): number => {
    const heights = hull!.vertices.map((vertex) => dot(vertex, axis) / length(axis));
    return Math.max(...heights) - Math.min(...heights);
  };
  if (hull?.faces.every((face) => widthAlong(face.normal) > thickness / 2)) return hull;
  const sheet = points.flatMap((point) => [-0.5, 0.5].flatMap((side) => add(point, scale(normal, side * thickness))));
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((at): Triple => [
    (at & 1) - 0.5,
    ((at >> 1) & 1) - 0.5,
    (at >> 2) - 0.5,
  ]);
  const swollen = (): number[] =>
    points.flatMap((point) => corners.flatMap((corner) => add(point, scale(corner, thickness))));
  return convexHull(Float64Array.from(sheet), MAX_VERTICES) ?? convexHull(Float64Array.from(swollen()), MAX_VERTICES)!;
}

function volumeOf({ vertices, faces }: Polyhedron): number {
  let volume = 0;
  for (const { corners } of faces) {
    const [a, ...rest] = corners.map((corner) => subtract(vertices[corner], vertices[0]));
    for (let at = 1; at < rest.length; at++) volume += dot(a, cross(rest[at - 1], rest[at])) / 6;
  }
  return volume;
}

function cut(triangles: readonly Polygon[], voxels: Voxels, diagonal: number, most: number, tolerance: number): Hull[] {
  const rounding = ROUNDING * diagonal;
  function partOf(polygons: readonly Polygon[], planes: readonly Plane[]): Part {
    const points = [...new Set(polygons.flatMap(({ corners }) => corners)), ...innerCorners(planes, voxels, rounding)];
    const hull = thickHull(points, polygons.reduce((p, q) => (q.area > p.area ? q : p)).normal, THICKNESS * diagonal);
    return { polygons, planes, hull, waste: voxels.wasteIn(hull) };
  }
  const done: Part[] = [];
  const pending = [partOf(triangles, [])];
  while (pending.length > 0 && pending.length + done.length < most) {
    const worst = pending.reduce((p, q) => (q.waste.amount > p.waste.amount ? q : p));
    pending.splice(pending.indexOf(worst), 1);
    const plane = worst.waste.depth > tolerance ? bestCut(worst.polygons, worst.waste, voxels, rounding) : undefined;
    const sides = (plane ? [plane, flipped(plane)] : []).map(
      (side) => [clipped(worst.polygons, side, rounding), side] as const,
    );
    if (!plane || sides.some(([polygons]) => polygons.length === 0)) done.push(worst);
    else for (const [polygons, side] of sides) pending.push(partOf(polygons, [...worst.planes, side]));
  }
  return [...done, ...pending];
}

/** Merges the pair that adds the least empty space, while there are too many or that is within the tolerance. */
function merged(given: readonly Hull[], voxels: Voxels, most: number, tolerance: number): Hull[] {
  const boxes = new Map(given.map((each) => [each, boundsOf(each.hull.vertices)]));
  let mergers: { of: Hull[]; result: Hull; cost: number }[] = [];
  function gapBetween(first: Hull, second: Hull): number {
    const [p, q] = [boxes.get(first)!, boxes.get(second)!];
    const gaps = [0, 1, 2].map((axis) => Math.max(p.min[axis] - q.max[axis], q.min[axis] - p.max[axis], 0));
    return Math.max(...gaps) + length(subtract(add(p.min, p.max), add(q.min, q.max))) / 20;
  }
  function propose(own: Hull): void {
    const others = [...boxes.keys()].filter((other) => other !== own);
    for (const other of others.toSorted((p, q) => gapBetween(own, p) - gapBetween(own, q)).slice(0, NEIGHBOURS)) {
      if (mergers.some(({ of }) => of.includes(own) && of.includes(other))) continue;
      const hull = convexHull(Float64Array.from([...own.hull.vertices, ...other.hull.vertices].flat()), MAX_VERTICES);
      if (!hull) continue;
      const waste = voxels.wasteIn(hull);
      const growth =
        (volumeOf(hull) - volumeOf(own.hull) - volumeOf(other.hull)) / (voxels.size * voxels.size * voxels.size);
      mergers.push({
        of: [own, other],
        result: { hull, waste },
        cost: waste.amount - own.waste.amount - other.waste.amount + growth,
      });
    }
  }
  given.forEach(propose);
  while (boxes.size > 1) {
    if (mergers.length === 0) [...boxes.keys()].forEach(propose);
    const allowed = mergers.filter(({ result }) => boxes.size > most || result.waste.depth <= tolerance);
    if (allowed.length === 0) break;
    const { of, result } = allowed.reduce((p, q) => (q.cost < p.cost ? q : p));
    for (const each of of) boxes.delete(each);
    mergers = mergers.filter((merger) => !merger.of.some((each) => of.includes(each)));
    boxes.set(result, boundsOf(result.hull.vertices));
    propose(result);
  }
  return [...boxes.keys()];
}

/** The vertices of each hull. The default tolerance is a hundredth of the mesh's diagonal. */
export function convexParts(
  triangles: readonly Polygon[],
  maxParts: number,
  tolerance?: number,
): (readonly Triple[])[] {
  const { min, max } = boundsOf(triangles.flatMap(({ corners }) => corners));
  const diagonal = length(subtract(max, min));
  const voxels = new Voxels(triangles);
  const allowed = tolerance ?? diagonal / 100;
  const parts = cut(triangles, voxels, diagonal, Math.floor(SURPLUS * maxParts), allowed);
  return merged(parts, voxels, maxParts, allowed).map(({ hull }) => hull.vertices);
}
