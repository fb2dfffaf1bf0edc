/** Numbers that the host shares with these kernels. */

/** Which substep `solveClusters` follows. */
export const Substep = { first: 0, middle: 1, last: 2 } as const;

/** Invocations of the direct solver. Each takes its clusters in turn in one workspace, which bounds the memory. */
export const CLUSTER_LANES = 2048;
