/**
 * A convex hull with polygonal faces: snap the points to integers, run Quickhull, then merge coplanar triangles, as in
 * Gregorius, "Implementing Quickhull", GDC 2014, but after the hull is complete.
 */
import { cross, dot, length, subtract, tripleAt, type Triple } from '../../math/algebra.ts';
import { HULL_COPLANAR_SHARE, HULL_MIN_THICKNESS, HULL_THICKNESS_PARTS } from '../core/tolerances.ts';
import { LATTICE, nextEdge, Quickhull, triangleOf } from './quickhull.ts';

/** Hulls with more vertices than this are reduced to it. */
export const MAX_HULL_VERTICES = 256;

/** A convex polygon. Its corners are numbers of vertices, anticlockwise from outside; its normal has any length. */
export interface Face {
  corners: number[];
  readonly normal: Triple;
}

export interface Polyhedron {
  readonly vertices: readonly Triple[];
  readonly faces: readonly Face[];
}

/** The points on an integer lattice, which is finer than the f32 that kernels get. */
function onLattice(cloud: Float64Array): number[] {
  const low = [cloud[0], cloud[1], cloud[2]];
  let width = Number.MIN_VALUE * LATTICE;
  for (let at = 0; at < cloud.length; at++) low[at % 3] = Math.min(low[at % 3], cloud[at]);
  for (let at = 0; at < cloud.length; at++) width = Math.max(width, cloud[at] - low[at % 3]);
  const points = [];
  for (let at = 0; at < cloud.length; at++) points.push(Math.round(((cloud[at] - low[at % 3]) / width) * LATTICE));
  return points;
}

/** Quickhull's initial tetrahedron, with the cloud's width and thickness; undefined if the cloud is flat. */
function spanOf(points: readonly number[]): { corners: number[]; width: number; thickness: number } | undefined {
  const offset = (from: number, to: number): Triple => subtract(tripleAt(points, 3 * to), tripleAt(points, 3 * from));
  function furthest(from: number, measure: (vector: Triple) => number): number {
    let winner = from;
    for (let point = 0, most = 0; point < points.length / 3; point++) {
      const distance = measure(offset(from, point));
      if (distance > most) winner = point;
      most = Math.max(most, distance);
    }
    return winner;
  }
  const a = furthest(0, length);
  const b = furthest(a, length);
  const along = offset(a, b);
  const c = furthest(a, (vector) => length(cross(vector, along)));
  const across = cross(along, offset(a, c));
  const apex = furthest(a, (vector) => Math.abs(dot(vector, across)));
  const [width, thickness] = [length(along), Math.abs(dot(offset(a, apex), across)) / length(across)];
  const hasVolume = length(across) > HULL_MIN_THICKNESS * width * width && thickness > HULL_MIN_THICKNESS * width;
  return hasVolume ? { corners: [a, b, c, apex], width, thickness } : undefined;
}

/** Grows a face from a triangle over the `free` ones in its plane, and returns its boundary: one loop of half-edges. */
function outlineFrom(hull: Quickhull, seed: number, free: number[], tolerance: number): number[] {
  const { corners, twins, normals, sizes } = hull;
  const outline = [3 * seed, 3 * seed + 1, 3 * seed + 2];
  free[seed] = 0;
  for (let at = 0; at < outline.length; at++) {
    const beside = triangleOf(twins[outline[at]]);
    const outward = nextEdge(twins[outline[at]]);
    const back = nextEdge(outward);
    if (!free[beside] || -hull.scaledHeightOf(seed, corners[back]) > tolerance * sizes[seed]) continue;
    if (dot(tripleAt(normals, 3 * beside), tripleAt(normals, 3 * seed)) < 0) continue;
    const met = outline.findIndex((edge) => corners[edge] === corners[back]);
    const isBefore = met >= 0 && twins[outline[met]] === outward;
    if (met >= 0 && !isBefore && twins[outline.at(met - 1)!] !== back) continue;
    if (met < 0) outline.splice(at, 1, outward, back);
    else {
      outline[at] = isBefore ? back : outward;
      outline.splice(isBefore ? met : met - 1, 1);
    }
    free[beside] = 0;
    at = -1;
  }
  return outline;
}

/** From the largest triangle down, each is merged with the neighbours that lie in its plane. */
function mergeCoplanar(hull: Quickhull, tolerance: number): Face[] {
  const { corners, normals, sizes } = hull;
  const free = sizes.slice();
  const live: number[] = [];
  for (let triangle = 0; triangle < sizes.length; triangle++) if (sizes[triangle] > 0) live.push(triangle);
  const faces: Face[] = [];
  for (const seed of live.toSorted((p, q) => sizes[q] - sizes[p])) {
    if (!free[seed]) continue;
    const outline = outlineFrom(hull, seed, free, tolerance);
    faces.push({ corners: outline.map((edge) => corners[edge]), normal: tripleAt(normals, 3 * seed) });
  }
  return faces;
}

/** Renumbers the faces' corners. A point that only two faces meet at lies on their common edge, and is left out. */
function polyhedronOf(cloud: Float64Array, faces: Face[]): Polyhedron {
  const degrees = new Uint16Array(cloud.length / 3);
  for (const { corners } of faces) for (const corner of corners) degrees[corner]++;
  const isVertex = (corner: number): boolean => degrees[corner] > 2;
  if (degrees.includes(2) && faces.every(({ corners }) => corners.filter(isVertex).length > 2))
    for (const face of faces) face.corners = face.corners.filter(isVertex);
  const vertices: Triple[] = [];
  const numbers = degrees.fill(0);
  for (const { corners } of faces)
    for (let at = 0; at < corners.length; at++)
      corners[at] = (numbers[corners[at]] ||= vertices.push(tripleAt(cloud, 3 * corners[at]))) - 1;
  return { vertices, faces };
}

/** The convex hull of a flat array of x, y, z, with at most `limit` vertices; undefined if the points have no volume. */
export function convexHull(cloud: Float64Array, limit = MAX_HULL_VERTICES): Polyhedron | undefined {
  const points = onLattice(cloud);
  const span = points.length < 12 ? undefined : spanOf(points);
  if (!span) return undefined;
  const tolerance = Math.min(HULL_COPLANAR_SHARE * span.width, span.thickness / HULL_THICKNESS_PARTS);
  const withUpTo = (most: number): Polyhedron =>
    polyhedronOf(cloud, mergeCoplanar(new Quickhull(points, span.corners, most), tolerance));
  // Points that are off a face only by rounding are added last and merge away, so first allow more than the limit.
  const whole = withUpTo(4 * limit);
  return whole.vertices.length > limit ? withUpTo(limit) : whole;
}
