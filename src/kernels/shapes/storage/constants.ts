/** Rows of the `geometry` buffer in a node of a mesh's tree, and in a triangle. */
export const NODE_ROWS = 2;
export const TRIANGLE_ROWS = 4;

/**
 * A link in a mesh's tree is a node's number or a triangle's row, shifted. Below that is the bit of a leaf, and a detail: the
 * axis of a split, `bySize` if its first child has the wide triangles, or one less than a leaf's number of triangles.
 */
export const Link = { shift: 3, leaf: 4, detail: 3, bySize: 3, leafSize: 4 } as const;

/** Words of a mesh's header: the row of its particle grid, its scale, and the row of the mesh that it is a copy of. */
export const MeshWord = { cells: 2, scale: 4, original: 7 } as const;

/** Parts of a cell of a mesh's grid, along each axis. */
export const CELL_PARTS = 16;

/**
 * A cell's clearance covers the triangles within `span` cells of it. The slab's direction u has length `unit`, and an
 * offset x in cells from the centre is stored as the height 128 + `levels` u · x.
 */
export const Clearance = { span: 0.27, unit: 15, levels: 5, isEmpty: 2 ** 31 } as const;

/** The highest bit set in a support map's cell that points to its list. */
export const LONG_LIST = 1 << 23;

/** Rows of a heightfield's header. See `heightfields.ts`. */
export const FieldRow = { cells: 1, bounds: 2, starts: 4, densities: 5, levels: 6 } as const;

/** Cells along each edge of a support map's cube. With up to about 50 vertices, few of them list more than four. */
export const MAP_SIDE = 8;

/** The row of a hull's first vertex, which follows its header and the cells of its support map. */
export const FIRST_VERTEX = 1 + (6 * MAP_SIDE * MAP_SIDE) / 4;
