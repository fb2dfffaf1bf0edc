/**
 * A mesh that is stored as triangles. After the header come the nodes of its BVH from node 1, then its triangles. A node
 * is its low and high corner; their w hold the split axis or, in a leaf, the range of triangle rows. A triangle is three
 * corners, then its normal with its number in w. A corner's w is the row of the far corner across the edge that starts
 * there, or 0. A triangle's `index` is its row.
 *
 * A scaled copy has only a header and a root. Its row 1 is its scale, with the first row of the mesh that it copies in w.
 */
import { d, std } from 'typegpu';
import { Box } from '../../core/math/box.ts';
import { NODE_ROWS, TRIANGLE_ROWS } from './constants.ts';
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

/** Each bit of `trail` says whether that level's sibling is still to be visited. `backwards` has a bit for each axis. */
export const TreeCursor = d.struct({ node: d.u32, trail: d.u32, backwards: d.u32 });
export type TreeCursor = d.Infer<typeof TreeCursor>;

export function treeCursorOf(mesh: number, heading: d.v3f): TreeCursor {
  'use gpu';
  const along = heading * scaleOf(mesh);
  const backwards = d.u32(along.x < 0) | (d.u32(along.y < 0) << 1) | (d.u32(along.z < 0) << 2);
  return TreeCursor({ node: 1, trail: 0, backwards });
}

/**
 * Makes a stackless BVH traversal (Barringer and Akenine-Möller, "Dynamic Stackless Binary Tree Traversal", 2013), which
 * takes the nearer child first. Each call gives the first index, the end and the stride of the triangles in the next
 * leaf that `wants` accepts, or zeros.
 */
export function nextLeafWith<State>(
  wants: (state: d.ref<State>, bounds: Box) => boolean,
): (state: d.ref<State>, mesh: number, cursor: d.ref<TreeCursor>) => d.v3u {
  return (state, mesh, cursor) => {
    'use gpu';
    const basis = basisOf(mesh);
    const firstLeaf = wordsAt(mesh).x;
    let leaf = d.vec3u();
    while (cursor.$.node !== 0) {
      const node = cursor.$.node;
      let bounds = boundsOfNode(basis, node);
      if (basis !== mesh) bounds = scaledBox(bounds, scaleOf(mesh));
      if (wants(state, bounds)) {
        const word = wordsAt(basis + NODE_ROWS * node).w;
        if (node < firstLeaf) {
          cursor.$.node = 2 * node + ((cursor.$.backwards >>> word) & 1);
          cursor.$.trail = 2 * cursor.$.trail + 1;
          continue;
        }
        leaf = d.vec3u(word, wordsAt(basis + NODE_ROWS * node + 1).w, TRIANGLE_ROWS);
      }
      const up = std.countTrailingZeros(cursor.$.trail);
      cursor.$.node = std.select((node >>> up) ^ 1, d.u32(0), cursor.$.trail === 0);
      cursor.$.trail = (cursor.$.trail >>> up) ^ 1;
      if (leaf.z !== 0) break;
    }
    return leaf;
  };
}
