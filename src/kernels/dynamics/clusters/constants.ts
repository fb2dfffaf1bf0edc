/** Numbers that the host shares with these kernels. */

/** Which substep `solveClusters` follows. */
export const Substep = { first: 0, middle: 1, last: 2 } as const;
