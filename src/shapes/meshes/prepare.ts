import { Kind } from '../../generated/layout.ts';
import { InputError } from '../../input/error.ts';
import { Link, MeshWord, NODE_ROWS, TRIANGLE_ROWS } from '../../kernels/shapes/storage/constants.ts';
import { byAxis, IDENTITY_POSE, length, ZERO } from '../../math/algebra.ts';
import type { PreparedShape, Triangles } from '../core/prepared.ts';
import { UNSCALED } from '../core/scale.ts';
import type { Shape } from '../core/shape.ts';
import { farCorners, weld } from './topology.ts';
import { buildTree, type Tree } from './tree.ts';

interface CleanTriangles {
  readonly corners: Uint32Array;
  readonly normals: Float32Array;
  /** Each one's number in the caller's list. */
  readonly numbers: Uint32Array;
}

/** Welds vertices and drops degenerate triangles. Normals are computed here in f64, where slivers' stay accurate. */
function clean({ vertices: v, indices }: Triangles, reach: number): CleanTriangles {
  const welded = weld(v, reach);
  const corners = new Uint32Array(indices.length);
  const normals = new Float32Array(indices.length);
  const numbers = new Uint32Array(indices.length / 3);
  let end = 0;
  for (let at = 0; at < indices.length; at += 3) {
    for (let k = 0; k < 3; k++) corners[end + k] = welded[indices[at + k]];
    const a = 3 * corners[end];
    const b = 3 * corners[end + 1];
    const c = 3 * corners[end + 2];
    const x = (v[b + 1] - v[a + 1]) * (v[c + 2] - v[a + 2]) - (v[b + 2] - v[a + 2]) * (v[c + 1] - v[a + 1]);
    const y = (v[b + 2] - v[a + 2]) * (v[c] - v[a]) - (v[b] - v[a]) * (v[c + 2] - v[a + 2]);
    const z = (v[b] - v[a]) * (v[c + 1] - v[a + 1]) - (v[b + 1] - v[a + 1]) * (v[c] - v[a]);
    const area = Math.sqrt(x * x + y * y + z * z);
    if (area === 0) continue;
    normals[end] = x / area;
    normals[end + 1] = y / area;
    normals[end + 2] = z / area;
    numbers[end / 3] = at / 3;
    end += 3;
  }
  return { corners: corners.subarray(0, end), normals, numbers };
}

function packTriangles(
  words: Uint32Array,
  firstRow: number,
  vertices: Float32Array,
  { corners, normals, numbers }: CleanTriangles,
  order: Uint32Array,
  far: Int32Array,
): void {
  const floats = new Float32Array(words.buffer);
  const rows = new Uint32Array(order.length);
  for (let at = 0; at < order.length; at++) rows[order[at]] = firstRow + TRIANGLE_ROWS * at;
  for (let triangle = 0; triangle < order.length; triangle++) {
    let word = 4 * rows[triangle];
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++, word += 4) {
      for (let axis = 0; axis < 3; axis++) floats[word + axis] = vertices[3 * corners[corner] + axis];
      words[word + 3] = far[corner] < 0 ? 0 : rows[(far[corner] / 3) | 0] + (far[corner] % 3);
    }
    for (let axis = 0; axis < 3; axis++) floats[word + axis] = normals[3 * triangle + axis];
    words[word + 3] = numbers[triangle];
  }
}

/** Computes the nodes' bounds from the leaves up, from their triangles' corners or their children's bounds. */
function packNodes(words: Uint32Array, firstRow: number, { links }: Tree): void {
  const floats = new Float32Array(words.buffer);
  for (let node = links.length - 1; node > 0; node--) {
    const isLeaf = (links[node] & Link.leaf) !== 0;
    const target = links[node] >>> Link.shift;
    const detail = links[node] & Link.detail;
    const from = isLeaf ? firstRow + TRIANGLE_ROWS * target : NODE_ROWS * target;
    const to = from + (isLeaf ? TRIANGLE_ROWS * (detail + 1) : 2 * NODE_ROWS);
    const word = 4 * NODE_ROWS * node;
    for (let axis = 0; axis < 3; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (let row = from; row < to; row++) {
        if (isLeaf && (row - from) % TRIANGLE_ROWS === 3) continue;
        low = Math.min(low, floats[4 * row + axis]);
        high = Math.max(high, floats[4 * row + axis]);
      }
      floats[word + axis] = low;
      floats[word + 4 + axis] = high;
    }
    words[word + 3] = isLeaf ? (from << Link.shift) | Link.leaf | detail : links[node];
    if (!isLeaf) words[4 * from + 7] = words[4 * (from + NODE_ROWS) + 7] = (node << Link.shift) | detail;
  }
}

/** The format is described in `kernels/shapes/storage/bvh.ts`. */
export function prepareMesh(path: string, source: Shape, triangles: Triangles): PreparedShape {
  const { vertices, isCulled } = triangles;
  let reach = 0;
  for (let at = 0; at < vertices.length; at++) reach = Math.max(reach, Math.abs(vertices[at]));
  const cleaned = clean(triangles, reach);
  if (cleaned.corners.length === 0) throw new InputError(`${path} has no triangle with any area`);
  const tree = buildTree(vertices, cleaned.corners);
  const firstRow = tree.links.length * NODE_ROWS;
  const geometry = new Uint32Array(4 * (firstRow + TRIANGLE_ROWS * tree.order.length));
  const far = farCorners(cleaned.corners, vertices.length / 3);
  geometry.set([firstRow, Number(isCulled), 0, Number(!far.includes(-1))]);
  new Float32Array(geometry.buffer).set(UNSCALED, MeshWord.scale);
  packTriangles(geometry, firstRow, vertices, cleaned, tree.order, far);
  packNodes(geometry, firstRow, tree);
  const root = new Float32Array(geometry.buffer, 16 * NODE_ROWS);
  const size = byAxis((axis) => Math.max(-root[axis], root[4 + axis]));
  return {
    source,
    kind: Kind.mesh,
    origin: IDENTITY_POSE,
    size,
    radius: length(size),
    volume: 0,
    moments: ZERO,
    geometry,
  };
}
