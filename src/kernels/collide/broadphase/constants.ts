/** Numbers that the host shares with these kernels. */

/** The f32 exponent of the cells of level 0, which are 2^-7 m wide. */
export const FINEST_EXPONENT = 120;

/** Levels of the grid, each with cells twice as wide as the last. */
export const LEVELS = 32;

/** One body in this many is sampled to estimate how crowded the cells are. */
export const CROWDING_SAMPLE = 17;

/**
 * Which bodies a grid is filled with, and by which boxes: fat bounds for the step, and tight bounds for queries. Both
 * use the grid of inactive bodies, so `inactiveWithParts` adds to that the tight bounds of compounds' parts.
 */
export const GridFill = {
  fatBounds: 0,
  bounds: 1,
  inactiveFatBounds: 2,
  inactiveWithParts: 3,
  inactiveBounds: 4,
} as const;

/** The grid last filled; that of inactive bodies; and theirs by tight bounds and in order, for neighbour searches. */
export const Grids = { active: 0, inactive: 1, sorted: 2 } as const;

/** How many counters describe a grid. Those of the next grid lie that much further on. */
export const GRID_COUNTERS = 3 + 7 * LEVELS;
