/** Where a heightfield's parts lie in its words. The format is described in `kernels/shapes/storage/heightfields.ts`. */
import { FieldRow } from '../../kernels/shapes/storage/constants.ts';
import type { HeightfieldShape } from '../core/shape.ts';

/** An array of records that lie row after row, from the word `start`. */
export interface Level {
  readonly start: number;
  readonly rows: number;
  readonly columns: number;
}

export interface Layout {
  readonly xs: number;
  readonly zs: number;
  /** The heights, of one word each; and then the tree's levels, of two. The last has one node. */
  readonly levels: readonly Level[];
  /** 0 if there are none. */
  readonly holes: number;
  /** Whole rows of `geometry`. */
  readonly words: number;
}

export function layoutOf({ rows, columns, holes }: Omit<HeightfieldShape, 'heights'>): Layout {
  const top = Math.max(32 - Math.clz32(Math.max(rows, columns) - 2), 1);
  let end = 4 * FieldRow.levels + top + 1;
  const take = (words: number): number => (end += words) - words;
  const [xs, zs] = [take(columns), take(rows)];
  const levels = [{ start: take(rows * columns), rows, columns }];
  for (let level = 1; level <= top; level++) {
    const size = { rows: ((rows - 2) >> level) + 1, columns: ((columns - 2) >> level) + 1 };
    levels.push({ start: take(2 * size.rows * size.columns), ...size });
  }
  const bits = holes?.length ? take(Math.ceil(((rows - 1) * (columns - 1)) / 32)) : 0;
  return { xs, zs, levels, holes: bits, words: 4 * Math.ceil(end / 4) };
}
