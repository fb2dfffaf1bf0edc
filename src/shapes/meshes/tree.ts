/** A mesh's BVH, built top down. `split.ts` chooses the splits. */
import { Link } from '../../kernels/shapes/storage/constants.ts';
import { BOX_WORDS, keyOf, splitOf } from './split.ts';

/** How many exponents an f32 has. */
const EXPONENTS = 256;
/** A node is split by size only if under this share of its triangles are wide. */
const MOST_WIDE = 1 / 8;

/** Node 1 is the root. Siblings are 2n and 2n + 1, and come after their parent. */
export interface Tree {
  /** Per node, a `Link` to its first child, or to its first triangle's place in `order`. */
  readonly links: Uint32Array;
  /** Triangles, leaf by leaf. */
  readonly order: Uint32Array;
}

function boxesOf(vertices: Float32Array, corners: Uint32Array): Float32Array {
  const boxes = new Float32Array((BOX_WORDS * corners.length) / 3);
  for (let corner = 0, box = 0; corner < corners.length; corner += 3, box += BOX_WORDS) {
    for (let axis = 0; axis < 3; axis++) {
      const a = vertices[3 * corners[corner] + axis];
      const b = vertices[3 * corners[corner + 1] + axis];
      const c = vertices[3 * corners[corner + 2] + axis];
      boxes[box + axis] = Math.min(a, b, c);
      boxes[box + 3 + axis] = Math.max(a, b, c);
    }
  }
  return boxes;
}

function widthOf(boxes: Float32Array, triangle: number): number {
  const box = BOX_WORDS * triangle;
  return Math.max(boxes[box + 3] - boxes[box], boxes[box + 4] - boxes[box + 1], boxes[box + 5] - boxes[box + 2]);
}

/** A counting sort, by the exponent of each box's greatest width. */
function largestFirst(boxes: Float32Array): Uint32Array {
  const widths = new Float32Array(boxes.length / BOX_WORDS);
  const bits = new Uint32Array(widths.buffer);
  const ends = new Uint32Array(EXPONENTS);
  for (let triangle = 0; triangle < widths.length; triangle++) {
    widths[triangle] = widthOf(boxes, triangle);
    ends[bits[triangle] >>> 23]++;
  }
  for (let exponent = EXPONENTS - 1; exponent > 0; exponent--) ends[exponent - 1] += ends[exponent];
  const order = new Uint32Array(widths.length);
  for (let triangle = order.length - 1; triangle >= 0; triangle--) order[--ends[bits[triangle] >>> 23]] = triangle;
  return order;
}

export function buildTree(vertices: Float32Array, corners: Uint32Array): Tree {
  const boxes = boxesOf(vertices, corners);
  const order = largestFirst(boxes);
  const above = new Uint32Array(order.length);
  const links = new Uint32Array(2 * order.length);
  let nodes = 2;

  /** It is stable, so that each side still has its largest first. Returns where the second side starts. */
  function partition(from: number, to: number, axis: number, limit: number): number {
    let middle = from;
    for (let at = from; at < to; at++) {
      const triangle = (order[middle] = above[at - middle] = order[at]);
      middle += Number(keyOf(boxes, triangle, axis) < limit);
    }
    for (let at = middle; at < to; at++) order[at] = above[at - middle];
    return middle;
  }

  /**
   * How many triangles at the start of a range are wider than its centres' span, or 0 if those are many. They get a child of
   * their own: they would widen any that they joined, level after level, which the cost of one split does not show.
   */
  function countWider(from: number, to: number, span: number): number {
    for (let count = 0; count < MOST_WIDE * (to - from); count++)
      if (widthOf(boxes, order[from + count]) <= span) return count;
    return 0;
  }

  function build(node: number, from: number, to: number): void {
    if (to - from <= Link.leafSize) {
      links[node] = (from << Link.shift) | Link.leaf | (to - from - 1);
      return;
    }
    const { axis, limit, cost, span } = splitOf(boxes, order, from, to);
    const wide = countWider(from, to, span);
    let middle = from + wide;
    if (wide === 0) middle = cost < Infinity ? partition(from, to, axis, limit) : (from + to) >> 1;
    const first = nodes;
    nodes += 2;
    links[node] = (first << Link.shift) | (wide > 0 ? Link.bySize : axis);
    build(first, from, middle);
    build(first + 1, middle, to);
  }
  build(1, 0, order.length);
  return { links: links.subarray(0, nodes), order };
}
