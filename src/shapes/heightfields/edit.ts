/** Edits make new versions of a heightfield, which share its memory. Snapshots and reads under way keep the old ones. */
import { InputError } from '../../input/error.ts';
import type { PreparedShape } from '../core/prepared.ts';
import type { HeightfieldShape, HeightsEdit } from '../core/shape.ts';
import { checkHeightCount } from '../meshes/triangles.ts';
import { layoutOf } from './layout.ts';
import { PagedArray } from './paged-array.ts';
import { extentOf, scaleHeights } from './prepare.ts';
import { refit } from './tree.ts';

/** Its `geometry` is still that of the first version. */
export interface EditedField extends PreparedShape {
  readonly first: HeightfieldShape;
  /** Its heights as they were given, and its `geometry` as floats. */
  readonly heights: PagedArray;
  readonly words: PagedArray;
}

export const isEdited = (shape: PreparedShape): shape is EditedField => 'words' in shape;

function checkBlock(
  where: string,
  field: HeightfieldShape,
  { row, column, rows, columns, heights }: HeightsEdit,
): void {
  if (row + rows > field.rows)
    throw new InputError(`${where}: row + rows must be at most the field's ${field.rows} rows, not ${row + rows}`);
  if (column + columns > field.columns)
    throw new InputError(
      `${where}: column + columns must be at most the field's ${field.columns} columns, not ${column + columns}`,
    );
  checkHeightCount(`${where}: heights`, heights, rows * columns);
}

/** The heights of a version, in the kind of list that the first had if that can hold them. */
function sourceOf(first: HeightfieldShape, heights: PagedArray): HeightfieldShape {
  return {
    ...first,
    get heights() {
      return Array.isArray(first.heights) ? Array.from(heights.toArray()) : heights.toArray();
    },
  };
}

/** The next version of a prepared heightfield. */
export function editedField(where: string, old: PreparedShape, edit: HeightsEdit): EditedField {
  const first = isEdited(old) ? old.first : (old.source as HeightfieldShape);
  checkBlock(where, first, edit);
  const heights = isEdited(old) ? old.heights.successor() : new PagedArray(first.heights);
  const words = isEdited(old) ? old.words.successor() : new PagedArray(new Float32Array(old.geometry!.buffer));
  // Metres come from the heights as they are kept, so that a saved field is prepared to the same bits.
  const given = first.heights instanceof Float32Array ? new Float32Array(edit.heights) : new Float64Array(edit.heights);
  const metres = new Float32Array(given.length);
  scaleHeights(`${where}: heights`, given, first.scale[1], metres);
  const layout = layoutOf(first);
  for (let row = 0, from = 0; row < edit.rows; row++, from += edit.columns) {
    const to = (edit.row + row) * first.columns + edit.column;
    heights.write(to, given.subarray(from, from + edit.columns));
    words.write(layout.levels[0].start + to, metres.subarray(from, from + edit.columns));
  }
  const extent = extentOf(first.scale, refit(words, layout, edit));
  return { ...old, ...extent, source: sourceOf(first, heights), first, heights, words };
}
