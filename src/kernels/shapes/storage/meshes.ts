/**
 * Reads a mesh's triangles, whether they are stored (`bvh.ts`) or made from heights (`heightfields.ts`). Both start with
 * a header of two rows, and then their bounds. Row 0 is the row of the first triangle, or 0 for a heightfield; back-face culling;
 * the row of the particle grid; and whether the mesh is closed.
 */
import { d, std } from 'typegpu';
import { NONE } from '../../core/constants.ts';
import { Box } from '../../core/math/box.ts';
import { boundsOfNode, nextLeafWith, storedFarCorner, storedTriangle, TreeCursor, treeCursorOf } from './bvh.ts';
import { TRIANGLE_ROWS } from './constants.ts';
import {
  CellCursor,
  cellCursorOf,
  farCornerOfHeights,
  isHeightfield,
  nextCellWith,
  triangleOfHeights,
} from './heightfields.ts';
import { wordsAt } from './rows.ts';
import { Triangle } from './triangles.ts';

export function isCulled(mesh: number): boolean {
  'use gpu';
  return wordsAt(mesh).y !== 0;
}

/** Whether every edge has a triangle on its other side. */
export function isClosed(mesh: number): boolean {
  'use gpu';
  return wordsAt(mesh).w !== 0;
}

export function boundsOfMesh(mesh: number): Box {
  'use gpu';
  return boundsOfNode(mesh, d.u32(1));
}

/** Triangles' indices are multiples of two to this power apart. */
export function indexShiftOf(mesh: number): number {
  'use gpu';
  return std.select(std.countTrailingZeros(d.u32(TRIANGLE_ROWS)), d.u32(0), isHeightfield(mesh));
}

export function triangleAt(mesh: number, index: number): Triangle {
  'use gpu';
  if (isHeightfield(mesh)) return triangleOfHeights(mesh, index);
  return storedTriangle(mesh, index);
}

/** The far corner of the triangle across the edge that starts at a corner. Its w is 0 if there is none. */
export function farCornerOf(mesh: number, index: number, edge: number): d.v4f {
  'use gpu';
  if (isHeightfield(mesh)) return farCornerOfHeights(mesh, index, edge);
  return storedFarCorner(mesh, index, edge);
}

/**
 * Makes a walk that calls `visit` with each triangle in the leaves that `wants` accepts, roughly in their order along
 * `heading`. `regionOf` gives a box around all that it can want within the mesh's bounds, where a heightfield starts.
 * With `takesNone`, a mesh of `NONE` gives one empty triangle, so that a large `visit` serves other shapes and is inlined once.
 */
export function walkTreeWith<State>(
  wants: (state: d.ref<State>, bounds: Box) => boolean,
  visit: (state: d.ref<State>, triangle: Triangle) => void,
  regionOf: (state: d.ref<State>, bounds: Box) => Box,
  takesNone = false,
): (state: d.ref<State>, mesh: number, heading: d.v3f) => void {
  const nextLeaf = nextLeafWith(wants);
  const nextCell = nextCellWith(wants);
  return (state, mesh, heading) => {
    'use gpu';
    const isNone = takesNone && mesh === NONE;
    const inTree = d.ref(TreeCursor());
    const inField = d.ref(CellCursor());
    if (!isNone) {
      inTree.$ = treeCursorOf(mesh, heading);
      if (isHeightfield(mesh)) inField.$ = cellCursorOf(mesh, regionOf(state, boundsOfMesh(mesh)), heading);
    }
    while (true) {
      let leaf = d.vec3u(0, 1, 1);
      if (!isNone) {
        if (isHeightfield(mesh)) leaf = nextCell(state, mesh, inField);
        else leaf = nextLeaf(state, mesh, inTree);
      }
      if (leaf.z === 0) break;
      for (let index = leaf.x; index < leaf.y; index += leaf.z) {
        let triangle = Triangle();
        if (!isNone) triangle = triangleAt(mesh, index);
        visit(state, triangle);
      }
      if (isNone) break;
    }
  };
}
