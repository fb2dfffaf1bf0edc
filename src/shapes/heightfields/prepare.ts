import { Kind } from '../../generated/layout.ts';
import { InputError } from '../../input/error.ts';
import { LARGEST } from '../../kernels/core/constants.ts';
import { FieldRow } from '../../kernels/shapes/storage/constants.ts';
import { IDENTITY_POSE, length, ZERO, type Triple } from '../../math/algebra.ts';
import type { PreparedShape } from '../core/prepared.ts';
import type { HeightfieldShape, Vector } from '../core/shape.ts';
import { checkGrid, placeInGrid } from '../meshes/triangles.ts';
import { layoutOf } from './layout.ts';
import { refit, type Floats } from './tree.ts';

/** Writes heights in metres. `path` names the list in errors. */
export function scaleHeights(path: string, given: ArrayLike<number>, factor: number, to: Float32Array): void {
  for (let at = 0; at < given.length; at++) {
    to[at] = given[at] * factor;
    if (Math.abs(to[at]) > 4 * LARGEST) throw new InputError(`${path}[${at}] makes the shape larger than 1e12 m`);
  }
}

export function extentOf(scale: Vector, halfHeight: number): Pick<PreparedShape, 'size' | 'radius'> {
  const size: Triple = [Math.fround(scale[0] / 2), halfHeight, Math.fround(scale[2] / 2)];
  return { size, radius: length(size) };
}

function markHoles(path: string, bits: Uint32Array, holes: ArrayLike<number>, cells: number): void {
  let count = 0;
  for (let at = 0; at < holes.length; at++) {
    const [word, bit] = [holes[at] >>> 5, 1 << (holes[at] & 31)];
    count += Number((bits[word] & bit) === 0);
    bits[word] |= bit;
  }
  if (count === cells) throw new InputError(`${path} has no triangle with any area`);
}

/** A copy of the same type. Unlike `structuredClone`, it leaves out the rest of a typed array's buffer. */
const copyOf = (list: ArrayLike<number>): ArrayLike<number> =>
  Array.isArray(list) ? list.slice() : new (list.constructor as Float32ArrayConstructor)(list);

export function prepareHeightfield(path: string, shape: HeightfieldShape): PreparedShape {
  checkGrid(path, shape);
  const { heights, rows, columns, scale, holes } = shape;
  const layout = layoutOf(shape);
  const geometry = new Uint32Array(layout.words);
  const floats = new Float32Array(geometry.buffer);
  const starts = layout.levels.map(({ start }) => start);
  geometry.set([columns - 2, rows - 2, 32 - Math.clz32(columns - 2)], 4 * FieldRow.cells);
  floats.set([-scale[0] / 2, 0, -scale[2] / 2, 0, scale[0] / 2, 0, scale[2] / 2], 4 * FieldRow.bounds);
  geometry.set([layout.xs, layout.zs, starts[0], layout.holes], 4 * FieldRow.starts);
  floats.set([(columns - 1) / scale[0], (rows - 1) / scale[2]], 4 * FieldRow.densities);
  geometry.set(starts, 4 * FieldRow.levels);
  for (let column = 0; column < columns; column++) floats[layout.xs + column] = placeInGrid(column, columns, scale[0]);
  for (let row = 0; row < rows; row++) floats[layout.zs + row] = placeInGrid(row, rows, scale[2]);
  scaleHeights(`${path}.heights`, heights, scale[1], floats.subarray(starts[0]));
  if (layout.holes) markHoles(path, geometry.subarray(layout.holes), holes!, (rows - 1) * (columns - 1));
  const inPlace: Floats = {
    read: (from, count) => floats.subarray(from, from + count),
    write: (to, values) => floats.set(values, to),
  };
  return {
    source: { ...shape, heights: copyOf(heights), scale: copyOf(scale), ...(holes && { holes: copyOf(holes) }) },
    kind: Kind.mesh,
    origin: IDENTITY_POSE,
    ...extentOf(scale, refit(inPlace, layout, { row: 0, column: 0, rows, columns })),
    volume: 0,
    moments: ZERO,
    geometry,
  };
}
