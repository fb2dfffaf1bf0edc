/**
 * A mesh that is stored as triangles. After the header come the nodes of its BVH from node 1, then its triangles. A node
 * is its low and high corner; their w are `Link`s to its first child or triangle, and to its parent. A triangle is three
 * corners, then its normal with its number in w. A corner's w is the row of the far corner across the edge that starts
 * there, or 0. A triangle's `index` is its row.
 *
 * A scaled copy has only a header and a root. Its row 1 is its scale, with the first row of the mesh that it copies in w.
 */
import { d, std } from 'typegpu';
import { Box } from '../../core/math/box.ts';
import { Link, NODE_ROWS, TRIANGLE_ROWS } from './constants.ts';
import { floatsAt, wordsAt } from './rows.ts';
import { Triangle } from './triangles.ts';

export function isScaled(mesh: number): boolean {
  'use gpu';
  return wordsAt(mesh + 1).w !== 0;
}

export function scaleOf(mesh: number): d.v3f {
  'use gpu';
  return floatsAt(mesh + 1).xyz;
}

/** The first row of the mesh that has this one's nodes and triangles. */
export function basisOf(mesh: number): number {
  'use gpu';
  return std.select(mesh, wordsAt(mesh + 1).w, isScaled(mesh));
}

/** A mirror turns the corners a, b, c into a, c, b, so that the front stays the front. */
function isMirrored(mesh: number): boolean {
  'use gpu';
  const scale = scaleOf(mesh);
  return scale.x * scale.y * scale.z < 0;
}

export function scaledBox(box: Box, scale: d.v3f): Box {
  'use gpu';
  return Box({ min: std.min(box.min * scale, box.max * scale), max: std.max(box.min * scale, box.max * scale) });
}

export function boundsOfNode(mesh: number, node: number): Box {
  'use gpu';
  return Box({ min: floatsAt(mesh + NODE_ROWS * node).xyz, max: floatsAt(mesh + NODE_ROWS * node + 1).xyz });
}

export function storedTriangle(mesh: number, index: number): Triangle {
  'use gpu';
  const row = basisOf(mesh) + index;
  const triangle = Triangle({
    a: floatsAt(row).xyz,
    b: floatsAt(row + 1).xyz,
    c: floatsAt(row + 2).xyz,
    normal: floatsAt(row + 3).xyz,
    number: wordsAt(row + 3).w,
    index,
  });
  if (isScaled(mesh)) {
    const scale = scaleOf(mesh);
    triangle.a *= scale;
    triangle.b = floatsAt(row + 1 + d.u32(isMirrored(mesh))).xyz * scale;
    triangle.c = floatsAt(row + 2 - d.u32(isMirrored(mesh))).xyz * scale;
    triangle.normal = std.normalize(triangle.normal / scale);
  }
  return triangle;
}

export function storedFarCorner(mesh: number, index: number, edge: number): d.v4f {
  'use gpu';
  const far = wordsAt(basisOf(mesh) + index + std.select(edge, 2 - edge, isMirrored(mesh))).w;
  return d.vec4f(floatsAt(basisOf(mesh) + far).xyz * scaleOf(mesh), d.f32(far !== 0));
}

/** `backwards` has a bit for each axis along which the second child is the nearer. */
export const TreeCursor = d.struct({ node: d.u32, backwards: d.u32 });
export type TreeCursor = d.Infer<typeof TreeCursor>;

export function treeCursorOf(mesh: number, heading: d.v3f): TreeCursor {
  'use gpu';
  const along = heading * scaleOf(mesh);
  const backwards = d.u32(along.x < 0) | (d.u32(along.y < 0) << 1) | (d.u32(along.z < 0) << 2);
  return TreeCursor({ node: 1, backwards });
}

/** The nearer of the children that a link is to or from: 0 or 1. */
function nearerOf(link: number, backwards: number): number {
  'use gpu';
  return (backwards >>> (link & Link.detail)) & 1;
}

/** The next node that is not under this one, or 0. */
function nodeAfter(basis: number, start: number, backwards: number): number {
  'use gpu';
  let node = d.u32(start);
  while (node > 1) {
    const link = wordsAt(basis + NODE_ROWS * node + 1).w;
    if ((node & 1) === nearerOf(link, backwards)) break;
    node = link >>> Link.shift;
  }
  return node ^ 1;
}

/**
 * Makes a stackless BVH traversal (Hapala and others, "Efficient Stack-less BVH Traversal for Ray Tracing", 2011), which
 * takes the nearer child first. Each call gives the first index, the end and the stride of the triangles in the next
 * leaf that `wants` accepts, or zeros.
 */
export function nextLeafWith<State>(
  wants: (state: d.ref<State>, bounds: Box) => boolean,
): (state: d.ref<State>, mesh: number, cursor: d.ref<TreeCursor>) => d.v3u {
  return (state, mesh, cursor) => {
    'use gpu';
    const basis = basisOf(mesh);
    let leaf = d.vec3u();
    while (cursor.$.node !== 0) {
      const node = cursor.$.node;
      let bounds = boundsOfNode(basis, node);
      if (basis !== mesh) bounds = scaledBox(bounds, scaleOf(mesh));
      if (wants(state, bounds)) {
        const link = wordsAt(basis + NODE_ROWS * node).w;
        const first = link >>> Link.shift;
        if ((link & Link.leaf) === 0) {
          cursor.$.node = first + nearerOf(link, cursor.$.backwards);
          continue;
        }
        leaf = d.vec3u(first, first + TRIANGLE_ROWS * ((link & Link.detail) + 1), TRIANGLE_ROWS);
      }
      cursor.$.node = nodeAfter(basis, node, cursor.$.backwards);
      if (leaf.z !== 0) break;
    }
    return leaf;
  };
}
