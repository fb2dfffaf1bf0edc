import { TRIANGLE_ROWS } from '../../kernels/shapes/storage/constants.ts';
import { MESH_CELL_ROUNDING } from '../core/tolerances.ts';
import { clearancesOf } from './clearances.ts';
import { gridFor, rasterise } from './raster.ts';

const CELLS_PER_TRIANGLE = 4;
const MIN_CELLS = 4096;
const MAX_CELLS = 2 ** 22;

/**
 * A mesh's uniform grid, by counting sort, in the format of `kernels/shapes/storage/cells.ts`. It is made coarser if
 * long slivers would give too many entries.
 */
export function cellsOf(geometry: Uint32Array): Uint32Array {
  const floats = new Float32Array(geometry.buffer);
  const firstRow = geometry[0];
  const triangles = (geometry.length / 4 - firstRow) / TRIANGLE_ROWS;
  for (let budget = Math.min(MIN_CELLS + CELLS_PER_TRIANGLE * triangles, MAX_CELLS); ; budget = Math.ceil(budget / 8)) {
    const grid = gridFor(floats, budget);
    const ends = new Uint32Array(grid.cells[0] * grid.cells[1] * grid.cells[2] + 1);
    let entries = 0;
    if (
      !rasterise(
        floats,
        firstRow,
        grid,
        MESH_CELL_ROUNDING,
        (cell) => (ends[cell]++, ++entries <= MIN_CELLS + 16 * triangles),
      )
    )
      continue;
    const words = new Uint32Array(8 + 4 * Math.ceil((2 * ends.length + 2 * entries) / 4));
    const lists = words.subarray(8);
    for (let cell = 0, end = ends.length; cell < ends.length; cell++) lists[cell] = end += 2 * ends[cell];
    rasterise(floats, firstRow, grid, MESH_CELL_ROUNDING, (cell, row, bounds) => {
      lists[--lists[cell]] = bounds;
      lists[--lists[cell]] = row;
      return true;
    });
    new Float32Array(words.buffer).set([...grid.corner, grid.density]);
    words.set([...grid.cells, ends.length + 2 * entries], 4);
    lists.set(clearancesOf(floats, firstRow, grid), ends.length + 2 * entries);
    return words;
  }
}
