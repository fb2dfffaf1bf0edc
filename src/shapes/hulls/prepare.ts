import { Kind } from '../../generated/layout.ts';
import { FIRST_VERTEX } from '../../kernels/shapes/storage/constants.ts';
import { AXES, byAxis, dot, invert, length, rotate, transformPoint, unit, type Triple } from '../../math/algebra.ts';
import { Solid } from '../core/mass.ts';
import { withRounding, type PreparedShape } from '../core/prepared.ts';
import type { Shape } from '../core/shape.ts';
import { MAX_HULL_VERTICES, type Polyhedron } from './faces.ts';
import { addShell } from './shell.ts';
import { packSupportMap } from './support-map.ts';

/** For each two vertices, one more than the number of the half-edge between them. */
const halfEdges = new Uint16Array(MAX_HULL_VERTICES * MAX_HULL_VERTICES);

/** The format is described in `kernels/shapes/storage/hulls.ts`. */
function packHull({ vertices, faces }: Polyhedron): Uint32Array {
  const count = vertices.length;
  const edges = count + faces.length - 2;
  const firstPlane = FIRST_VERTEX + count;
  const firstRing = firstPlane + faces.length;
  const firstHalfEdge = 2 * Math.ceil((firstRing + faces.length) / 2);
  const listRow = firstHalfEdge + 2 * edges;
  const { cells, longLists } = packSupportMap(vertices);
  const words = new Uint32Array(4 * (listRow + Math.ceil(longLists.length / 4)));
  words.set(cells, 4);
  words.set(longLists, 4 * listRow);
  const floats = new Float32Array(words.buffer);
  function setRow(row: number, values: Triple, last = 0): void {
    for (let at = 0; at < 3; at++) floats[4 * row + at] = values[at];
    floats[4 * row + 3] = last;
  }
  let numbered = 0;
  halfEdges.fill(0, 0, count * count);
  function sideOf(corners: readonly number[], at: number): number {
    const from = corners[at % corners.length];
    const to = corners[(at + 1) % corners.length];
    if (halfEdges[from * count + to] === 0) {
      halfEdges[from * count + to] = ++numbered;
      halfEdges[to * count + from] = ++numbered;
    }
    return firstHalfEdge + halfEdges[from * count + to] - 1;
  }
  words.set([count, faces.length, edges, firstHalfEdge]);
  vertices.forEach((vertex, at) => setRow(FIRST_VERTEX + at, vertex));
  faces.forEach(({ corners, normal }, face) => {
    let distance = -Infinity;
    for (let at = 0; at < corners.length; at++) {
      distance = Math.max(distance, dot(vertices[corners[at]], normal));
      const halfEdge = sideOf(corners, at);
      setRow(halfEdge, vertices[corners[at]]);
      words[4 * halfEdge + 3] = sideOf(corners, at + 1) | (face << 16);
      words[4 * (FIRST_VERTEX + corners[at]) + 3] = halfEdge;
    }
    setRow(firstPlane + face, unit(normal), distance / length(normal));
    words[4 * (firstRing + face)] = sideOf(corners, 0);
    words[4 * (firstRing + face) + 1] = corners.length;
  });
  return words;
}

/** The hull of a box of half extent 1, which boxes scale. */
export const CUBE: Polyhedron = {
  vertices: Array.from({ length: 8 }, (_, corner) => byAxis((axis) => (corner & (1 << axis) ? 1 : -1))),
  faces: AXES.flatMap((normal, axis) => {
    const [along, u, v] = [0, 1, 2].map((next) => 1 << ((axis + next) % 3));
    return [
      { corners: [0, u, u + v, v].map((corner) => corner + along), normal },
      { corners: [0, v, u + v, u], normal: byAxis((part) => 0 - normal[part]) },
    ];
  }),
};

export const unitCube = (): Uint32Array => packHull(CUBE);

function solidOf({ vertices, faces }: Polyhedron): Solid {
  const solid = new Solid(vertices[0]);
  for (const { corners } of faces)
    for (let at = 2; at < corners.length; at++)
      solid.addTetrahedron(vertices[corners[0]], vertices[corners[at - 1]], vertices[corners[at]]);
  return solid;
}

/** A polyhedron, grown all round by the convex radius `rounding`. */
export function prepareHull(source: Shape, hull: Polyhedron, rounding: number): PreparedShape {
  const solid = solidOf(hull);
  if (rounding > 0) addShell(solid, hull, rounding);
  const { volume, frame, moments } = solid.properties();
  const origin = invert(frame);
  const vertices = hull.vertices.map((vertex) => transformPoint(origin, vertex));
  const faces = hull.faces.map(({ corners, normal }) => ({ corners, normal: rotate(origin.rotation, normal) }));
  const greatest = (measure: (vertex: Triple) => number): number =>
    vertices.reduce((most, vertex) => Math.max(most, measure(vertex)), 0) + rounding;
  const geometry = packHull({ vertices, faces });
  return {
    source,
    kind: rounding > 0 ? Kind.roundedHull : Kind.hull,
    origin,
    size: byAxis((axis) => greatest((vertex) => Math.abs(vertex[axis]))),
    radius: greatest(length),
    volume,
    moments,
    ...(rounding > 0 ? withRounding(geometry, rounding) : { geometry }),
  };
}
