/**
 * A cube map of directions whose cells list the vertices that can be a support point there. A cell is the cone of its
 * four corner directions, so a vertex is left out if one other reaches at least as far along all four. That needs no
 * adjacency, so unlike hill climbing it cannot stall on merged faces or short edges.
 */
import { LONG_LIST, MAP_SIDE } from '../../kernels/shapes/storage/constants.ts';
import type { Triple } from '../../math/algebra.ts';

/**
 * `points` has u, v and the height along the cube face's normal, for each vertex. The cell has directions (u, v, 1)
 * from `u`, `v` to `width` further.
 */
function candidatesOf(points: Float64Array, among: readonly number[], u: number, v: number, width: number): number[] {
  const kept = among.slice();
  let count = kept.length;
  for (let corner = 0; corner < 4 && count > 1; corner++) {
    const cornerU = u + width * (corner & 1);
    const cornerV = v + width * (corner >> 1);
    let winner = 0;
    for (let at = 0, most = -Infinity; at < count; at++) {
      const row = 3 * kept[at];
      const reach = points[row] * cornerU + points[row + 1] * cornerV + points[row + 2];
      if (reach > most) winner = row;
      most = Math.max(most, reach);
    }
    const before = count;
    count = 0;
    for (let at = 0; at < before; at++) {
      const row = 3 * kept[at];
      const alongU = points[row] - points[winner];
      const alongV = points[row + 1] - points[winner + 1];
      const lead = alongU * u + alongV * v + points[row + 2] - points[winner + 2];
      if (row === winner || lead + width * (Math.max(alongU, 0) + Math.max(alongV, 0)) > 0) kept[count++] = kept[at];
    }
  }
  kept.length = count;
  return kept;
}

/** Four vertices of a list. The last is repeated to fill the word. */
function wordOf(list: readonly number[], first: number): number {
  let word = 0;
  for (let byte = 0; byte < 4; byte++) word |= list[Math.min(first + byte, list.length - 1)] << (8 * byte);
  return word;
}

/** The format is described in `kernels/shapes/storage/hulls.ts`. */
export function packSupportMap(vertices: readonly Triple[]): { cells: Uint32Array; longLists: number[] } {
  const cells = new Uint32Array(6 * MAP_SIDE * MAP_SIDE);
  const longLists: number[] = [];
  const points = new Float64Array(3 * vertices.length);
  function fill(face: number, among: number[], column: number, row: number, width: number): void {
    const step = 2 / MAP_SIDE;
    const kept = candidatesOf(points, among, column * step - 1, row * step - 1, width * step);
    const first = (face * MAP_SIDE + row) * MAP_SIDE + column;
    if (kept.length <= 4) {
      const word = wordOf(kept, 0);
      for (let down = 0; down < width; down++)
        for (let across = 0; across < width; across++) cells[first + down * MAP_SIDE + across] = word;
    } else if (width > 1) {
      const half = width / 2;
      for (let part = 0; part < 4; part++) fill(face, kept, column + half * (part & 1), row + half * (part >> 1), half);
    } else {
      cells[first] = LONG_LIST | (longLists.length << 6) | ((kept.length - 1) >> 2);
      for (let at = 0; at < kept.length; at += 4) longLists.push(wordOf(kept, at));
    }
  }
  const all = vertices.map((_, at) => at);
  for (let face = 0; face < 6; face++) {
    const axis = face >> 1;
    for (let at = 0; at < vertices.length; at++) {
      points[3 * at] = vertices[at][(axis + 1) % 3];
      points[3 * at + 1] = vertices[at][(axis + 2) % 3];
      points[3 * at + 2] = face & 1 ? -vertices[at][axis] : vertices[at][axis];
    }
    fill(face, all, 0, 0, MAP_SIDE);
  }
  return { cells, longLists };
}
