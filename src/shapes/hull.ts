import { InputError } from '../input-error.ts';
import { Kind } from '../kernels/constants.ts';
import { byAxis, cross, dot, invert, length, place, subtract, tripleAt, unit, type Triple } from './algebra.ts';
import { areaOf, cornersOf, hullFaces, type Polygon } from './hull-faces.ts';
import { massOfLumps, tetrahedron, type Lump } from './mass.ts';
import type { PreparedShape } from './prepared.ts';

/** The format is described in `kernels/geometry/hulls.ts`. */
export function packHull(vertices: readonly Triple[], faces: readonly (readonly number[])[]): Uint32Array {
  const halfEdges = new Map<number, number>();
  const keyOf = (from: number, to: number): number => from * vertices.length + to;
  const sides = faces.map((face) =>
    face.map((from, at) => {
      const to = face[(at + 1) % face.length];
      if (!halfEdges.has(keyOf(from, to)))
        halfEdges.set(keyOf(from, to), halfEdges.size).set(keyOf(to, from), halfEdges.size);
      return halfEdges.get(keyOf(from, to))!;
    }),
  );
  const firstPlane = 1 + vertices.length;
  const firstRing = firstPlane + faces.length;
  const firstHalfEdge = firstRing + faces.length;
  const words = new Uint32Array(4 * (firstHalfEdge + halfEdges.size));
  const floats = new Float32Array(words.buffer);
  words.set([vertices.length, faces.length, halfEdges.size / 2, firstHalfEdge]);
  vertices.forEach((vertex, at) => floats.set(vertex, 4 * (1 + at)));
  faces.forEach((face, index) => {
    const corners = face.map((vertex) => vertices[vertex]);
    const normal = unit(areaOf(corners));
    floats.set([...normal, Math.max(...corners.map((corner) => dot(corner, normal)))], 4 * (firstPlane + index));
    words.set([sides[index][0], face.length], 4 * (firstRing + index));
    sides[index].forEach((side, at) =>
      words.set([face[at], index, sides[index][(at + 1) % face.length]], 4 * (firstHalfEdge + side)),
    );
  });
  return words;
}

/** The hull of a box of half extent 1, which boxes scale. */
export function unitCube(): Uint32Array {
  const vertices = Array.from({ length: 8 }, (_, corner) => byAxis((axis) => (corner & (1 << axis) ? 1 : -1)));
  const faces = [0, 1, 2].flatMap((axis) => {
    const [along, u, v] = [0, 1, 2].map((next) => 1 << ((axis + next) % 3));
    return [[0, u, u + v, v].map((corner) => corner + along), [0, v, u + v, u]];
  });
  return packHull(vertices, faces);
}

function lumpsOf(faces: readonly Polygon[]): Lump[] {
  const [[apex]] = faces;
  return faces.flatMap((face) =>
    face.slice(2).map((corner, at) => {
      const corners = [face[0], face[at + 1], corner];
      const [a, b, c] = corners.map((point) => subtract(point, apex));
      return tetrahedron([apex, ...corners], dot(a, cross(b, c)) / 6);
    }),
  );
}

/** `points` are flat, and become the shape's own. */
export function prepareHull(path: string, points: Float64Array): PreparedShape {
  const faces = hullFaces(Array.from({ length: points.length / 3 }, (_, at) => tripleAt(points, 3 * at)));
  if (!faces)
    throw new InputError(`${path}.points have no volume: a hull needs four points that do not lie in one plane`);
  const { volume, frame, moments } = massOfLumps(lumpsOf(faces));
  const origin = invert(frame);
  const corners = cornersOf(faces);
  const vertices = corners.map((corner) => place(origin, corner));
  return {
    source: { type: 'hull', points },
    kind: Kind.hull,
    origin,
    size: byAxis((axis) => Math.max(...vertices.map((vertex) => Math.abs(vertex[axis])))),
    radius: Math.max(...vertices.map(length)),
    volume,
    moments,
    geometry: packHull(
      vertices,
      faces.map((face) => face.map((corner) => corners.indexOf(corner))),
    ),
  };
}
