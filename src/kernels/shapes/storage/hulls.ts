import { d } from 'typegpu';
import { FIRST_VERTEX } from './constants.ts';
import { floatsAt, wordsAt } from './rows.ts';

/*
 * A hull's rows: a header (vertices, faces, edges, the first half-edge's row); the support map's cells; the
 * vertices, each with a half-edge that leaves it; each face's plane; each face's ring (a half-edge, and how many it has);
 * the half-edges (the vertex it leaves, and in w the next one round its face, plus 65,536 times that face); the map's
 * long lists. A half-edge is named by its row, so that support points and corners need no header. Twins differ in the
 * lowest bit of that. Row 0 starts the unit cube.
 *
 * The support map is a cube map of directions. A cell lists the vertices that can be furthest along a direction in it, in
 * rising order, a byte each and four to a word. If they are more than four, the cell's word is `LONG_LIST`, plus 64 times
 * the word where the list starts, plus the number of words after that one. No four rising bytes look like that.
 */

export function faceCount(data: number): number {
  'use gpu';
  return wordsAt(data).y;
}

export function edgeCount(data: number): number {
  'use gpu';
  return wordsAt(data).z;
}

export function vertexOf(data: number, vertex: number): d.v3f {
  'use gpu';
  return floatsAt(data + FIRST_VERTEX + vertex).xyz;
}

export function halfEdgeFrom(data: number, vertex: number): number {
  'use gpu';
  return wordsAt(data + FIRST_VERTEX + vertex).w;
}

/** The row in `geometry` of the first face's plane. */
export function planesOf(data: number): number {
  'use gpu';
  return data + FIRST_VERTEX + wordsAt(data).x;
}

/** The outward normal, and the distance along it in w. */
export function planeOf(data: number, face: number): d.v4f {
  'use gpu';
  return floatsAt(planesOf(data) + face);
}

export const Ring = d.struct({ first: d.u32, count: d.u32 });

export function ringOf(data: number, face: number): d.Infer<typeof Ring> {
  'use gpu';
  const row = wordsAt(planesOf(data) + faceCount(data) + face);
  return Ring({ first: row.x, count: row.y });
}

/** One of an edge's two half-edges. */
export function halfEdgeAlong(data: number, edge: number): number {
  'use gpu';
  return wordsAt(data).w + 2 * edge;
}

/** The row where the support map's long lists start. */
export function longListsOf(data: number): number {
  'use gpu';
  return data + halfEdgeAlong(data, edgeCount(data));
}

export const HalfEdge = d.struct({ start: d.vec3f, face: d.u32, next: d.u32 });

export function halfEdgeOf(data: number, halfEdge: number): d.Infer<typeof HalfEdge> {
  'use gpu';
  const links = wordsAt(data + halfEdge).w;
  return HalfEdge({ start: floatsAt(data + halfEdge).xyz, face: links >>> 16, next: links & 0xffff });
}
