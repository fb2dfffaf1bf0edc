import type { Backend } from '../../backends/backend.ts';
import { PartNode } from '../../generated/layout.ts';
import { NodeLink } from '../../kernels/collide/compounds/constants.ts';
import { NONE } from '../../kernels/core/constants.ts';
import { splitAt } from '../../math/median-split.ts';
import { run } from '../../pipeline/commands.ts';
import type { Box } from '../../shapes/core/prepared.ts';
import { Records } from '../core/records.ts';

/**
 * The compounds' BVHs, one for each body, and their copy in the back end. A tree is built by median splits along the widest axis. A leaf is
 * then inserted where it adds least area, and rotations keep the heights balanced, as in Box2D's dynamic tree. No result
 * depends on a tree's shape. A tree is named by its root, which is `NONE` if it is empty.
 */
export class PartTrees {
  private readonly backend: Backend;
  private nodes = new Records(0);
  private readonly heights: number[] = [];
  private readonly free: number[] = [];
  /** The nodes that have changed since the last `send`, and for each node whether it is among them. */
  private unsent: number[] = [];
  private readonly isUnsent: boolean[] = [];

  constructor(backend: Backend) {
    this.backend = backend;
  }

  /** A leaf that is in no tree yet. */
  leafFor(slot: number, { min, max }: Box): number {
    const leaf = this.take();
    this.nodes.setVector(leaf * PartNode.words + PartNode.min, min);
    this.nodes.setVector(leaf * PartNode.words + PartNode.max, max);
    this.set(leaf, PartNode.first, NodeLink.leaf | slot);
    this.heights[leaf] = 0;
    return leaf;
  }

  /** Adds leaves to a tree, and gives its new root. */
  insert(tree: number, leaves: readonly number[]): number {
    if (leaves.length === 0) return tree;
    const root = tree === NONE ? this.build(leaves) : leaves.reduce((node, leaf) => this.descend(node, leaf), tree);
    this.set(root, PartNode.next, NONE);
    return root;
  }

  /** Takes a leaf out of its tree and frees it. Gives the tree's new root. */
  remove(leaf: number): number {
    const parent = this.parentOf(leaf);
    this.free.push(leaf);
    if (parent === NONE) return NONE;
    let subtree = this.siblingOf(leaf);
    for (let node = parent, above = this.parentOf(node); above !== NONE; node = above, above = this.parentOf(node))
      subtree = this.balance(above, this.siblingOf(node), subtree);
    this.free.push(parent);
    this.set(subtree, PartNode.next, NONE);
    return subtree;
  }

  /** Frees a whole tree. */
  release(node: number): void {
    if (this.heights[node] > 0) for (const child of this.childrenOf(node)) this.release(child);
    this.free.push(node);
  }

  /** Brings the back end's copy up to date. */
  send(): void {
    const { backend, unsent } = this;
    const count = unsent.length;
    if (count === 0) return;
    const words = new Uint32Array(count * (1 + PartNode.words));
    let index = 0;
    for (const node of unsent) {
      for (let word = 0; word < PartNode.words; word++)
        words[count + index * PartNode.words + word] = this.get(node, word);
      words[index++] = node;
    }
    backend.reserve('partNodes', this.heights.length);
    backend.reserve('readSlots', words.length);
    backend.run({
      uploads: { readSlots: new Uint8Array(words.buffer) },
      commands: [run('writePartNodes', count, count)],
    });
    for (const node of unsent) this.isUnsent[node] = false;
    this.unsent = [];
  }

  private take(): number {
    if (this.free.length > 0) return this.free.pop()!;
    this.heights.push(0);
    this.isUnsent.push(false);
    this.nodes = this.nodes.holding(this.heights.length * PartNode.words);
    return this.heights.length - 1;
  }

  private get(node: number, field: number): number {
    return this.nodes.words[node * PartNode.words + field];
  }

  private set(node: number, field: number, word: number): void {
    this.nodes.words[node * PartNode.words + field] = word;
    if (!this.isUnsent[node]) this.unsent.push(node);
    this.isUnsent[node] = true;
  }

  private min(node: number, axis: number): number {
    return this.nodes.floats[node * PartNode.words + PartNode.min + axis];
  }

  private max(node: number, axis: number): number {
    return this.nodes.floats[node * PartNode.words + PartNode.max + axis];
  }

  private childrenOf(node: number): [number, number] {
    const first = this.get(node, PartNode.first);
    return [first, this.get(first, PartNode.next)];
  }

  private parentOf(node: number): number {
    const next = this.get(node, PartNode.next);
    if (next === NONE) return NONE;
    return next & NodeLink.up ? next ^ NodeLink.up : this.parentOf(next);
  }

  private siblingOf(node: number): number {
    const next = this.get(node, PartNode.next);
    return next & NodeLink.up ? this.get(next ^ NodeLink.up, PartNode.first) : next;
  }

  /** Makes a node the parent of two others. It keeps its own link. */
  private join(node: number, first: number, second: number): number {
    for (let axis = 0, at = node * PartNode.words; axis < 3; axis++) {
      this.nodes.floats[at + PartNode.min + axis] = Math.min(this.min(first, axis), this.min(second, axis));
      this.nodes.floats[at + PartNode.max + axis] = Math.max(this.max(first, axis), this.max(second, axis));
    }
    this.set(node, PartNode.first, first);
    this.set(first, PartNode.next, second);
    this.set(second, PartNode.next, NodeLink.up | node);
    this.heights[node] = 1 + Math.max(this.heights[first], this.heights[second]);
    return node;
  }

  /** As `join`, with a rotation if one of the two is much the taller. */
  private balance(node: number, first: number, second: number): number {
    const { heights } = this;
    if (Math.abs(heights[first] - heights[second]) < 2) return this.join(node, first, second);
    const [tall, short] = heights[first] > heights[second] ? [first, second] : [second, first];
    const [lowered, raised] = this.childrenOf(tall).toSorted(
      (p, q) => heights[p] - heights[q] || this.areaOf(p, short) - this.areaOf(q, short),
    );
    return this.join(node, raised, this.join(tall, lowered, short));
  }

  /** Half the surface area of the box around two nodes. */
  private areaOf(node: number, other: number): number {
    const [x, y, z] = [0, 1, 2].map(
      (axis) =>
        Math.max(this.max(node, axis), this.max(other, axis)) - Math.min(this.min(node, axis), this.min(other, axis)),
    );
    return x * y + y * z + z * x;
  }

  private descend(node: number, leaf: number): number {
    if (this.heights[node] === 0) return this.join(this.take(), node, leaf);
    const growthOf = (child: number): number => this.areaOf(child, leaf) - this.areaOf(child, child);
    const [near, far] = this.childrenOf(node).toSorted((p, q) => growthOf(p) - growthOf(q));
    return this.balance(node, this.descend(near, leaf), far);
  }

  private build(leaves: readonly number[]): number {
    const floats = new Float32Array(4 * leaves.length);
    const words = new Int32Array(floats.buffer);
    leaves.forEach((leaf, at) => {
      for (let axis = 0; axis < 3; axis++) floats[4 * at + axis] = this.min(leaf, axis) + this.max(leaf, axis);
      words[4 * at + 3] = leaf;
    });
    const subtree = (from: number, to: number): number => {
      if (to - from === 1) return words[4 * from + 3];
      const middle = (from + to) >> 1;
      if (to - from > 2) splitAt(floats, words, from, middle, to);
      return this.join(this.take(), subtree(from, middle), subtree(middle, to));
    };
    return subtree(0, leaves.length);
  }
}
