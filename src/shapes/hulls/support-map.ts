/**
 * A cube map of directions whose cells list the vertices that can be a support point there. A cell is the cone of its
 * four corner directions, so a vertex is left out if one other reaches at least as far along all four. That needs no
 * adjacency, so unlike hill climbing it cannot stall on merged faces or short edges.
 */
import { LONG_LIST, MAP_SIDE } from '../../kernels/shapes/storage/constants.ts';
import type { Triple } from '../../math/algebra.ts';
import { MAX_HULL_VERTICES } from './faces.ts';

const STEP = 2 / MAP_SIDE;

/** Per vertex: its coordinates along the u and v of the cube's face, and along that face's normal. */
const us = new Float64Array(MAX_HULL_VERTICES);
const vs = new Float64Array(MAX_HULL_VERTICES);
const heights = new Float64Array(MAX_HULL_VERTICES);
/** A stack of lists of vertices: all of them, then one list for each level of the subdivision. */
const lists = new Uint8Array(MAX_HULL_VERTICES * MAP_SIDE);

/* These loops use arithmetic in place of branches, which would be mispredicted half the time. */

/** The vertex of a list that reaches furthest along the direction (u, v, 1), counted in cells from the face's corner. */
function winnerAt(start: number, end: number, column: number, row: number): number {
  const u = column * STEP - 1;
  const v = row * STEP - 1;
  let winner = 0;
  for (let at = start, most = -Infinity; at < end; at++) {
    const vertex = lists[at];
    const reach = us[vertex] * u + vs[vertex] * v + heights[vertex];
    winner ^= (winner ^ vertex) & (0 - Number(reach > most));
    most = Math.max(most, reach);
  }
  return winner;
}

/** Copies to `to` the vertices of a list that lead `rival` somewhere in a square of cells, and it. Returns the new end. */
function prune(
  start: number,
  end: number,
  to: number,
  rival: number,
  column: number,
  row: number,
  width: number,
): number {
  const half = (width * STEP) / 2;
  const u = column * STEP - 1 + half;
  const v = row * STEP - 1 + half;
  const rivalU = us[rival];
  const rivalV = vs[rival];
  const rivalHeight = heights[rival];
  for (let at = start; at < end; at++) {
    const vertex = lists[at];
    const alongU = us[vertex] - rivalU;
    const alongV = vs[vertex] - rivalV;
    const lead = alongU * u + alongV * v + (heights[vertex] - rivalHeight);
    lists[to] = vertex;
    to += Number(vertex === rival) | Number(lead + half * (Math.abs(alongU) + Math.abs(alongV)) > 0);
  }
  return to;
}

/** Four vertices of a list. The last is repeated to fill the word. */
function wordOf(start: number, end: number): number {
  let word = 0;
  for (let byte = 0; byte < 4; byte++) word |= lists[Math.min(start + byte, end - 1)] << (8 * byte);
  return word;
}

export interface SupportMap {
  readonly cells: Int32Array;
  readonly longLists: number[];
}

/** Fills a square of cells from the list of a larger one, which lies from `from` to `start`. */
function fill(
  map: SupportMap,
  face: number,
  from: number,
  start: number,
  column: number,
  row: number,
  width: number,
): void {
  const half = width >> 1;
  const rival = width > 1 ? winnerAt(from, start, column + half, row + half) : winnerAt(from, start, column, row);
  let end = prune(from, start, start, rival, column, row, width);
  for (let corner = width === 1 ? 3 : 0; corner > 0 && end - start > 4; corner--)
    end = prune(start, end, start, winnerAt(start, end, column + (corner & 1), row + (corner >> 1)), column, row, 1);
  const { cells, longLists } = map;
  const first = (face * MAP_SIDE + row) * MAP_SIDE + column;
  if (end - start <= 4) {
    const word = wordOf(start, end);
    for (let down = 0; down < width; down++)
      for (let across = 0; across < width; across++) cells[first + down * MAP_SIDE + across] = word;
  } else if (width > 1) {
    for (let part = 0; part < 4; part++)
      fill(map, face, start, end, column + half * (part & 1), row + half * (part >> 1), half);
  } else {
    cells[first] = LONG_LIST | (longLists.length << 6) | ((end - start - 1) >> 2);
    for (let at = start; at < end; at += 4) longLists.push(wordOf(at, end));
  }
}

const sharedCells = new Int32Array(6 * MAP_SIDE * MAP_SIDE);

/** The format is described in `kernels/shapes/storage/hulls.ts`. The next call overwrites the cells. */
export function packSupportMap(vertices: readonly Triple[]): SupportMap {
  const map: SupportMap = { cells: sharedCells, longLists: [] };
  for (let face = 0; face < 6; face++) {
    const axis = face >> 1;
    for (let at = 0; at < vertices.length; at++) {
      lists[at] = at;
      us[at] = vertices[at][(axis + 1) % 3];
      vs[at] = vertices[at][(axis + 2) % 3];
      heights[at] = face & 1 ? -vertices[at][axis] : vertices[at][axis];
    }
    fill(map, face, 0, vertices.length, 0, 0, MAP_SIDE);
  }
  return map;
}
