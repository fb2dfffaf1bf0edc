/** Numbers that the host shares with these kernels. */

/** There is always room for this many candidates of a shape query. */
export const RESERVED_CANDIDATES = 512;

/** Bodies' bounds: as they are; swept over the step that has been solved; or for dynamic ones, over the next at their velocities. */
export const QueryBounds = { current: 0, swept: 1, predicted: 2 } as const;
