/**
 * A mesh's BVH, built top down by median splits along the widest axis of the triangles' centroids (Ericson, "Real-Time
 * Collision Detection", 6.2.1).
 */
import { splitAt } from '../../math/median-split.ts';

/** Triangles in a leaf, at most. */
const LEAF_SIZE = 4;

/** A complete binary tree over triangles: node 1 is the root, and node n has the children 2n and 2n + 1. */
export interface Tree {
  /** The nodes from this number up to twice it are the leaves. */
  readonly firstLeaf: number;
  /** Triangles, leaf by leaf. */
  readonly order: Uint32Array;
  /** Per inner node, the axis along which its first child is the lower. */
  readonly axes: Uint8Array;
}

export function startOfLeaf(leaf: number, leaves: number, triangles: number): number {
  return Math.floor((leaf * triangles) / leaves);
}

/** Splits at medians. A balanced tree needs no pointers, and can be walked nearest first with no stack. */
export function buildTree(vertices: Float32Array, corners: Uint32Array): Tree {
  const count = corners.length / 3;
  const floats = new Float32Array(4 * count);
  const words = new Int32Array(floats.buffer);
  for (let triangle = 0; triangle < count; triangle++) {
    for (let at = 0; at < 9; at++)
      floats[4 * triangle + (at % 3)] += vertices[3 * corners[3 * triangle + ((at / 3) | 0)] + (at % 3)];
    words[4 * triangle + 3] = triangle;
  }
  let firstLeaf = 1;
  while (firstLeaf * LEAF_SIZE < count) firstLeaf *= 2;
  const axes = new Uint8Array(firstLeaf);

  function split(node: number, leaf: number, leaves: number): void {
    if (leaves === 1) return;
    const from = startOfLeaf(leaf, firstLeaf, count);
    const to = startOfLeaf(leaf + leaves, firstLeaf, count);
    axes[node] = splitAt(floats, words, from, startOfLeaf(leaf + leaves / 2, firstLeaf, count), to);
    split(2 * node, leaf, leaves / 2);
    split(2 * node + 1, leaf + leaves / 2, leaves / 2);
  }
  split(1, 0, firstLeaf);
  return { firstLeaf, axes, order: new Uint32Array(count).map((_, at) => words[4 * at + 3]) };
}
