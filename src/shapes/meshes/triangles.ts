/** Meshes, quads and heightfields, each as a list of triangles. */
import { InputError } from '../../input/error.ts';
import type { Triangles } from '../core/prepared.ts';
import type { HeightfieldShape, MeshShape } from '../core/shape.ts';

export const MAX_TRIANGLES = 2 ** 24;

function checkCount(path: string, triangles: number): void {
  if (triangles > MAX_TRIANGLES)
    throw new InputError(`${path} has ${triangles} triangles; the most is ${MAX_TRIANGLES}`);
}

export function meshTriangles(path: string, { vertices, indices, backfaceCulling = false }: MeshShape): Triangles {
  const count = vertices.length / 3;
  checkCount(path, (indices?.length ?? count) / 3);
  if (!indices && count % 3 !== 0)
    throw new InputError(`${path}.vertices must be whole triangles, nine numbers each, as there are no indices`);
  const checked = new Uint32Array(indices?.length ?? count);
  for (let at = 0; at < checked.length; at++) {
    checked[at] = indices ? indices[at] : at;
    if (!indices || (checked[at] === indices[at] && checked[at] < count)) continue;
    throw new InputError(
      `${path}.indices[${at}] must be a whole number below the ${count} vertices, not ${indices[at]}`,
    );
  }
  return { vertices: new Float32Array(vertices), indices: checked, isCulled: backfaceCulling };
}

export function checkHeightCount(path: string, { length }: ArrayLike<number>, count: number): void {
  if (length !== count)
    throw new InputError(`${path} must be a list of rows × columns = ${count} numbers, not of ${length}`);
}

export function checkGrid(path: string, { heights, rows, columns, holes = [] }: HeightfieldShape): void {
  checkCount(path, 2 * (rows - 1) * (columns - 1));
  checkHeightCount(`${path}.heights`, heights, rows * columns);
  const cells = (rows - 1) * (columns - 1);
  for (let at = 0; at < holes.length; at++) {
    const cell = holes[at];
    if (!Number.isInteger(cell) || cell < 0 || cell >= cells)
      throw new InputError(`${path}.holes[${at}] must be a whole number below the ${cells} cells, not ${cell}`);
  }
}

/** The x of a column, or the z of a row. */
export const placeInGrid = (at: number, count: number, width: number): number => (at / (count - 1) - 0.5) * width;

export function gridTriangles(path: string, shape: HeightfieldShape): Triangles {
  checkGrid(path, shape);
  const { heights, rows, columns, scale, holes = [] } = shape;
  const vertices = new Float32Array(3 * heights.length);
  const indices = new Uint32Array(6 * (rows - 1) * (columns - 1));
  for (let at = 0, end = 0; at < heights.length; at++) {
    const row = Math.floor(at / columns);
    const column = at % columns;
    vertices[3 * at] = placeInGrid(column, columns, scale[0]);
    vertices[3 * at + 1] = heights[at] * scale[1];
    vertices[3 * at + 2] = placeInGrid(row, rows, scale[2]);
    if (row === rows - 1 || column === columns - 1) continue;
    for (const corner of [0, columns, 1, 1, columns, columns + 1]) indices[end++] = at + corner;
  }
  // A hole's triangles have no area, so the others keep their numbers.
  for (let at = 0; at < holes.length; at++) indices.fill(indices[6 * holes[at]], 6 * holes[at], 6 * holes[at] + 6);
  return { vertices, indices, isCulled: false };
}
