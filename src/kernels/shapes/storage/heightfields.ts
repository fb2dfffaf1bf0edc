/**
 * A mesh that is stored as heights, from which its triangles are made when they are needed. After the header's row 0:
 *
 *   row 1      the last cell's column and row, the bits that a column takes in an index, and 0
 *   rows 2, 3  its bounds
 *   row 4      the words at which these start: each column's x, each row's z, the heights, and a bit for each cell that
 *              is a hole (or 0, with no holes)
 *   row 5      cells per metre along x and z
 *   row 6 on   for each level of the tree, the word at which it starts
 *
 * The tree is an implicit quadtree of least and greatest heights (Tevs, Ihrke and Seidel, "Maximum Mipmaps for Fast,
 * Accurate, and Scalable Dynamic Height Field Rendering", 2008). A node of level n covers 2ⁿ × 2ⁿ cells, and each level
 * lies row after row. Level 0 is the cells, whose bounds come from their four heights.
 *
 * Points of the grid are (column, row). A cell has the triangles (0, 0) (0, 1) (1, 0) and (1, 0) (0, 1) (1, 1). A
 * triangle's `index` is its row, its column and then one bit for which of the two it is.
 */
import { d, std } from 'typegpu';
import { FAR } from '../../core/constants.ts';
import { Box } from '../../core/math/box.ts';
import { HEIGHTFIELD_CELL_ROUNDING } from '../../core/tolerances.ts';
import { FieldRow } from './constants.ts';
import { floatAfter, floatsAt, wordAfter, wordsAt } from './rows.ts';
import { Triangle } from './triangles.ts';

export function isHeightfield(mesh: number): boolean {
  'use gpu';
  return wordsAt(mesh).x === 0;
}

function lastCellOf(field: number): d.v2i {
  'use gpu';
  return d.vec2i(wordsAt(field + FieldRow.cells).xy);
}

function shifted(point: d.v2i, bits: number): d.v2i {
  'use gpu';
  return d.vec2i(point.x >> bits, point.y >> bits);
}

function numberOfCell(field: number, cell: d.v2i): number {
  'use gpu';
  return d.u32(cell.y * (lastCellOf(field).x + 1) + cell.x);
}

function vertexAt(field: number, point: d.v2i): d.v3f {
  'use gpu';
  const starts = wordsAt(field + FieldRow.starts);
  return d.vec3f(
    floatAfter(field, starts.x + d.u32(point.x)),
    floatAfter(field, starts.z + d.u32(point.y * (lastCellOf(field).x + 2) + point.x)),
    floatAfter(field, starts.y + d.u32(point.y)),
  );
}

function isHole(field: number, cell: d.v2i): boolean {
  'use gpu';
  const holes = wordsAt(field + FieldRow.starts).w;
  if (holes === 0) return false;
  const number = numberOfCell(field, cell);
  return ((wordAfter(field, holes + (number >>> 5)) >>> (number & 31)) & 1) !== 0;
}

function indexOf(field: number, cell: d.v2i): number {
  'use gpu';
  return 2 * ((d.u32(cell.y) << wordsAt(field + FieldRow.cells).z) | d.u32(cell.x));
}

function cellOf(field: number, index: number): d.v2i {
  'use gpu';
  const bits = wordsAt(field + FieldRow.cells).z;
  return d.vec2i(d.vec2u((index >>> 1) & ((d.u32(1) << bits) - 1), index >>> (bits + 1)));
}

/** The point of the grid at a triangle's corner 0, 1 or 2. */
function pointOf(field: number, index: number, corner: number): d.v2i {
  'use gpu';
  const half = d.i32(index & 1);
  const later = std.select(d.vec2i(1, half), d.vec2i(0, 1), corner === 1);
  return cellOf(field, index) + std.select(later, d.vec2i(half, 0), corner === 0);
}

export function triangleOfHeights(field: number, index: number): Triangle {
  'use gpu';
  const a = vertexAt(field, pointOf(field, index, d.u32(0)));
  const b = vertexAt(field, pointOf(field, index, d.u32(1)));
  const c = vertexAt(field, pointOf(field, index, d.u32(2)));
  // Each slope is taken along an edge that is parallel to its axis, so the normal is exact to rounding at any size.
  const isSecond = (index & 1) !== 0;
  const alongX = c - std.select(a, b, isSecond);
  const alongZ = std.select(b, c, isSecond) - a;
  const fall = std.clamp(d.vec2f(-alongX.y / alongX.x, -alongZ.y / alongZ.z), d.vec2f(-FAR), d.vec2f(FAR));
  const number = 2 * numberOfCell(field, cellOf(field, index)) + (index & 1);
  return Triangle({ a, b, c, normal: std.normalize(d.vec3f(fall.x, 1, fall.y)), index, number });
}

/** In the grid, a triangle and its neighbour make a parallelogram. */
export function farCornerOfHeights(field: number, index: number, edge: number): d.v4f {
  'use gpu';
  const from = pointOf(field, index, edge);
  const to = pointOf(field, index, (edge + 1) % 3);
  const far = from + to - pointOf(field, index, (edge + 2) % 3);
  const cell = std.min(std.min(from, to), far);
  if (!std.allEq(cell, std.clamp(cell, d.vec2i(), lastCellOf(field)))) return d.vec4f();
  return d.vec4f(vertexAt(field, far), d.f32(!isHole(field, cell)));
}

/** The cell under a point, or the nearest, after moving it by `spare` times the rounding error. */
function cellUnder(field: number, point: d.v3f, spare: number): d.v2i {
  'use gpu';
  const last = d.vec2f(lastCellOf(field));
  const middle = (last + d.vec2f(1)) * (0.5 + spare * HEIGHTFIELD_CELL_ROUNDING);
  return d.vec2i(std.clamp(point.xz * floatsAt(field + FieldRow.densities).xy + middle, d.vec2f(), last));
}

/** The point within the field's bounds that is nearest in x and z. */
function overField(field: number, point: d.v3f): d.v3f {
  'use gpu';
  const within = std.clamp(point, floatsAt(field + FieldRow.bounds).xyz, floatsAt(field + FieldRow.bounds + 1).xyz);
  return d.vec3f(within.x, point.y, within.z);
}

/** The triangle that a point is over or under, or the nearest. It may be in a hole. */
export function triangleUnder(field: number, point: d.v3f): Triangle {
  'use gpu';
  const cell = cellUnder(field, point, d.f32(0));
  const low = vertexAt(field, cell).xz;
  const within = (overField(field, point).xz - low) / (vertexAt(field, cell + d.vec2i(1)).xz - low);
  return triangleOfHeights(field, indexOf(field, cell) + d.u32(within.x + within.y > 1));
}

export function isInHole(field: number, triangle: Triangle): boolean {
  'use gpu';
  return isHole(field, cellOf(field, triangle.index));
}

/** How far along y a point is above its `triangleUnder`. Beyond its edges the surface counts as level. */
export function heightAbove(field: number, triangle: Triangle, point: d.v3f): number {
  'use gpu';
  return std.dot(overField(field, point) - triangle.a, triangle.normal) / triangle.normal.y;
}

/** The least and greatest height in a node. */
function heightsIn(field: number, level: number, node: d.v2i): d.v2f {
  'use gpu';
  if (level === 0) {
    const near = d.vec2f(vertexAt(field, node).y, vertexAt(field, node + d.vec2i(1, 0)).y);
    const far = d.vec2f(vertexAt(field, node + d.vec2i(0, 1)).y, vertexAt(field, node + d.vec2i(1)).y);
    const low = std.min(near, far);
    const high = std.max(near, far);
    return d.vec2f(std.min(low.x, low.y), std.max(high.x, high.y));
  }
  const number = d.u32(node.y * ((lastCellOf(field).x >> level) + 1) + node.x);
  const word = wordAfter(field + FieldRow.levels, level) + 2 * number;
  return d.vec2f(floatAfter(field, word), floatAfter(field, word + 1));
}

function boundsIn(field: number, level: number, node: d.v2i): Box {
  'use gpu';
  const first = node * (d.i32(1) << level);
  const low = vertexAt(field, first);
  const high = vertexAt(field, std.min(first + d.vec2i(d.i32(1) << level), lastCellOf(field) + d.vec2i(1)));
  const heights = heightsIn(field, level, node);
  return Box({ min: d.vec3f(low.x, heights.x, low.z), max: d.vec3f(high.x, heights.y, high.z) });
}

/**
 * A walk of the cells from `low` to `high`. It starts at `top`, the lowest level at which those lie in 2 × 2 nodes, so a
 * small region costs the same in a field of any size. Along an axis that it walks backwards, `flip` is -1 and the other
 * vectors are complemented, which commutes with shifting; so they only ever count up.
 */
export const CellCursor = d.struct({
  low: d.vec2i,
  high: d.vec2i,
  flip: d.vec2i,
  node: d.vec2i,
  level: d.u32,
  top: d.u32,
});
export type CellCursor = d.Infer<typeof CellCursor>;

function flipped(point: d.v2i, flip: d.v2i): d.v2i {
  'use gpu';
  return d.vec2i(point.x ^ flip.x, point.y ^ flip.y);
}

export function cellCursorOf(field: number, region: Box, heading: d.v3f): CellCursor {
  'use gpu';
  const flip = d.vec2i(-d.i32(heading.x < 0), -d.i32(heading.z < 0));
  const first = flipped(cellUnder(field, region.min, d.f32(-1)), flip);
  const last = flipped(cellUnder(field, region.max, d.f32(1)), flip);
  const low = std.min(first, last);
  const high = std.max(first, last);
  const top = 32 - std.countLeadingZeros(d.u32(std.max(std.max(high.x - low.x, high.y - low.y), 1) - 1));
  return CellCursor({ low, high, flip, node: shifted(low, top), level: top, top });
}

/** Moves on to the next sibling within the region, or that of an ancestor. After the last, the level is above the top. */
function skipNode(cursor: d.ref<CellCursor>): void {
  'use gpu';
  while (cursor.$.level <= cursor.$.top) {
    const node = d.vec2i(cursor.$.node);
    let first = shifted(cursor.$.low, cursor.$.level);
    let last = shifted(cursor.$.high, cursor.$.level);
    if (cursor.$.level < cursor.$.top) {
      first = std.max(first, shifted(node, d.u32(1)) * 2);
      last = std.min(last, d.vec2i(node.x | 1, node.y | 1));
    }
    cursor.$.node = std.select(d.vec2i(first.x, node.y + 1), d.vec2i(node.x + 1, node.y), node.x < last.x);
    if (cursor.$.node.y <= last.y) break;
    cursor.$.node = shifted(node, d.u32(1));
    cursor.$.level++;
  }
}

/** As `nextLeafWith`, where a leaf is a cell. */
export function nextCellWith<State>(
  wants: (state: d.ref<State>, bounds: Box) => boolean,
): (state: d.ref<State>, field: number, cursor: d.ref<CellCursor>) => d.v3u {
  return (state, field, cursor) => {
    'use gpu';
    let leaf = d.vec3u();
    while (cursor.$.level <= cursor.$.top) {
      const node = flipped(cursor.$.node, cursor.$.flip);
      if (wants(state, boundsIn(field, cursor.$.level, node))) {
        if (cursor.$.level > 0) {
          cursor.$.level--;
          cursor.$.node = std.max(cursor.$.node * 2, shifted(cursor.$.low, cursor.$.level));
          continue;
        }
        if (!isHole(field, node)) leaf = d.vec3u(indexOf(field, node), indexOf(field, node) + 2, 1);
      }
      skipNode(cursor);
      if (leaf.z !== 0) break;
    }
    return leaf;
  };
}

/** Whether a box is surely wholly above the surface, or wholly below it. */
export function isClearOfHeights(field: number, box: Box): boolean {
  'use gpu';
  const cursor = cellCursorOf(field, box, d.vec3f());
  const last = shifted(cursor.high, cursor.top);
  let span = d.vec2f(FAR, -FAR);
  for (let row = cursor.node.y; row <= last.y; row++) {
    for (let column = cursor.node.x; column <= last.x; column++) {
      const heights = heightsIn(field, cursor.top, d.vec2i(column, row));
      span = d.vec2f(std.min(span.x, heights.x), std.max(span.y, heights.y));
    }
  }
  return box.min.y > span.y || box.max.y < span.x;
}

/** Makes a walk that calls `visit` with the triangles of the cells that lie under a region, and that `wants` accepts. */
export function walkHeightsWith<State>(
  wants: (state: d.ref<State>, bounds: Box) => boolean,
  visit: (state: d.ref<State>, triangle: Triangle) => void,
): (state: d.ref<State>, field: number, region: Box) => void {
  const nextCell = nextCellWith(wants);
  return (state, field, region) => {
    'use gpu';
    const cursor = d.ref(cellCursorOf(field, region, d.vec3f()));
    while (true) {
      const leaf = nextCell(state, field, cursor);
      if (leaf.z === 0) break;
      for (let index = leaf.x; index < leaf.y; index++) visit(state, triangleOfHeights(field, index));
    }
  };
}
