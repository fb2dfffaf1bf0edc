/** Keeps a heightfield's tree of least and greatest heights, and its bounds, true to its heights. */
import { FieldRow } from '../../kernels/shapes/storage/constants.ts';
import type { HeightBlock } from '../core/shape.ts';
import type { Layout } from './layout.ts';

export interface Floats {
  read(from: number, count: number): ArrayLike<number>;
  write(to: number, values: Float32Array): void;
}

/** The first and last of the cells along one axis that have a corner among some samples. */
export function cellsAround(first: number, count: number, samples: number): [number, number] {
  return [Math.max(first - 1, 0), Math.min(first + count - 1, samples - 2)];
}

/** Widens each node's pair of bounds to hold `width` values, of which the next node's begin `stride` later. */
function include(nodes: Float32Array, values: ArrayLike<number>, stride: number, width: number): void {
  for (let node = 0, from = 0; node < nodes.length; node += 2, from += stride) {
    let [low, high] = [nodes[node], nodes[node + 1]];
    for (let at = from, end = Math.min(from + width, values.length); at < end; at++) {
      low = Math.min(low, values[at]);
      high = Math.max(high, values[at]);
    }
    nodes[node] = low;
    nodes[node + 1] = high;
  }
}

/** Computes the nodes over a block of heights again, from the bottom up. Returns the field's greatest absolute height. */
export function refit(floats: Floats, { levels }: Layout, block: HeightBlock): number {
  const [firstRow, lastRow] = cellsAround(block.row, block.rows, levels[0].rows);
  const [firstColumn, lastColumn] = cellsAround(block.column, block.columns, levels[0].columns);
  let nodes = new Float32Array();
  for (let level = 1; level < levels.length; level++) {
    const [below, own] = [levels[level - 1], levels[level]];
    // A node covers 3 × 3 heights of one word, or 2 × 2 nodes of two.
    const [span, words] = level === 1 ? [3, 1] : [2, 2];
    const [first, last] = [firstColumn >> level, lastColumn >> level];
    const count = words * (Math.min(2 * last + span, below.columns) - 2 * first);
    const empty = new Float32Array(2 * (last - first + 1)).map((_, at) => (at & 1 ? -Infinity : Infinity));
    nodes = empty.slice();
    for (let row = firstRow >> level; row <= lastRow >> level; row++) {
      nodes.set(empty);
      for (let from = 2 * row; from < Math.min(2 * row + span, below.rows); from++)
        include(
          nodes,
          floats.read(below.start + words * (from * below.columns + 2 * first), count),
          2 * words,
          span * words,
        );
      floats.write(own.start + 2 * (row * own.columns + first), nodes);
    }
  }
  floats.write(4 * FieldRow.bounds + 1, nodes.subarray(0, 1));
  floats.write(4 * FieldRow.bounds + 5, nodes.subarray(1));
  return Math.max(-nodes[0], nodes[1]);
}
