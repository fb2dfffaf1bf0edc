import quickhull from 'quickhull3d/dist/quickhull3d.js';
import { add, best, cross, dot, length, scale, subtract, unit, ZERO, type Triple } from './algebra.ts';

/** Hulls with more vertices than this are reduced to it. */
export const MAX_HULL_VERTICES = 256;

/** Shares of a cloud's width: thinner than the first it has no volume, and within the second faces are one. */
const THINNEST = 1e-6;
const COPLANAR = 1e-5;

/** A convex polygon, anticlockwise from outside. Faces that meet share the same vertex objects. */
export type Polygon = Triple[];

/** Each once. `flat` would be a quarter of a hull's time. */
export function cornersOf(faces: readonly Polygon[]): Triple[] {
  const corners = new Set<Triple>();
  for (const face of faces) for (const corner of face) corners.add(corner);
  return [...corners];
}

/** Twice the area, along the normal. */
export function areaOf(polygon: Polygon): Triple {
  let sum = ZERO;
  for (let at = 2; at < polygon.length; at++)
    sum = add(sum, cross(subtract(polygon[at - 1], polygon[0]), subtract(polygon[at], polygon[0])));
  return sum;
}

/** Four points that span the cloud, with its width; nothing if it is flat. */
function spanOf(points: readonly Triple[]): { corners: Triple[]; width: number } | undefined {
  const a = best(points, (point) => length(subtract(point, points[0])));
  const b = best(points, (point) => length(subtract(point, a)));
  const c = best(points, (point) => length(cross(subtract(point, a), subtract(b, a))));
  const across = cross(subtract(b, a), subtract(c, a));
  const heightOf = (point: Triple): number => Math.abs(dot(subtract(point, a), unit(across)));
  const [apex, width] = [best(points, heightOf), length(subtract(b, a))];
  const hasVolume = length(across) > THINNEST * width * width && heightOf(apex) > THINNEST * width;
  return hasVolume ? { corners: [a, b, c, apex], width } : undefined;
}

function trianglesOf(points: readonly Triple[]): Polygon[] {
  return quickhull(points as [number, number, number][]).map((face) => face.map((index) => points[index]));
}

/** Starts from a tetrahedron, and round by round adds the vertices that lie furthest outside. */
function reduce(vertices: readonly Triple[], corners: Triple[]): Polygon[] {
  const kept = new Set(corners);
  for (let before = 0; kept.size > before && kept.size < MAX_HULL_VERTICES;) {
    before = kept.size;
    const outliers = trianglesOf([...kept]).map((face) => {
      const normal = unit(areaOf(face));
      const vertex = best(vertices, (point) => dot(point, normal));
      return { vertex, height: dot(subtract(vertex, face[0]), normal) };
    });
    const room = Math.min(Math.ceil(1.25 * before), MAX_HULL_VERTICES);
    for (const { vertex } of outliers.toSorted((p, q) => q.height - p.height)) if (kept.size < room) kept.add(vertex);
  }
  return trianglesOf([...kept]);
}

/** From the largest triangle down, each swallows the neighbours that lie in its plane. Its outline stays one loop. */
function mergeCoplanar(triangles: readonly Polygon[], tolerance: number): Polygon[] {
  const around = new Map<Triple, Polygon[]>();
  for (const triangle of triangles)
    for (const corner of triangle) (around.get(corner) ?? around.set(corner, []).get(corner)!).push(triangle);
  const sized = triangles.map((triangle) => ({ triangle, area: length(areaOf(triangle)) }));
  const free = new Set(sized.toSorted((p, q) => q.area - p.area).map(({ triangle }) => triangle));
  const faces: Polygon[] = [];
  for (const seed of free) {
    free.delete(seed);
    const normal = unit(areaOf(seed));
    const outline = [...seed];
    for (let at = 0; at < outline.length; at++) {
      const [from, to, after, before] = [0, 1, 2, outline.length - 1].map(
        (ahead) => outline[(at + ahead) % outline.length],
      );
      const beside = around.get(from)!.find((triangle) => free.has(triangle) && triangle.includes(to));
      const apex = beside?.find((corner) => corner !== from && corner !== to);
      if (!apex || Math.abs(dot(subtract(apex, seed[0]), normal)) > tolerance || dot(areaOf(beside!), normal) < 0)
        continue;
      if (apex === after || apex === before) outline.splice(outline.indexOf(apex === after ? to : from), 1);
      else if (outline.includes(apex)) continue;
      else outline.splice(at + 1, 0, apex);
      free.delete(beside!);
      at = -1;
    }
    faces.push(outline);
  }
  return faces;
}

/** A vertex that only two faces meet at lies on their common edge. */
function withoutMidEdgeVertices(faces: Polygon[]): Polygon[] {
  const degrees = new Map<Triple, number>();
  for (const face of faces) for (const corner of face) degrees.set(corner, (degrees.get(corner) ?? 0) + 1);
  const trimmed = faces.map((face) => face.filter((corner) => degrees.get(corner)! > 2));
  return trimmed.every((face) => face.length > 2) ? trimmed : faces;
}

/** The faces of a cloud's convex hull; nothing if the cloud has no volume. */
export function hullFaces(cloud: readonly Triple[]): Polygon[] | undefined {
  const span = cloud.length < 4 ? undefined : spanOf(cloud);
  if (!span) return undefined;
  // The library's tolerances suit points about the origin.
  const middle = scale(span.corners.reduce(add), 1 / 4);
  const centred = (point: Triple): Triple => subtract(point, middle);
  const thickness = Math.abs(dot(subtract(span.corners[3], span.corners[0]), unit(areaOf(span.corners.slice(0, 3)))));
  const merge = (triangles: Polygon[]): Polygon[] =>
    withoutMidEdgeVertices(mergeCoplanar(triangles, Math.min(COPLANAR * span.width, thickness / 100)));

  const triangles = trianglesOf(cloud.map(centred));
  let faces = cornersOf(triangles).length > 16 * MAX_HULL_VERTICES ? triangles : merge(triangles);
  const vertices = cornersOf(faces);
  if (vertices.length > MAX_HULL_VERTICES) faces = merge(reduce(vertices, spanOf(vertices)!.corners));
  const restored = new Map(cornersOf(faces).map((corner) => [corner, add(corner, middle)]));
  return faces.map((face) => face.map((corner) => restored.get(corner)!));
}
