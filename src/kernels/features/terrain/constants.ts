/** Numbers that the host shares with these kernels. */

/** Whether a kernel runs before the new heights are written, or after. */
export const EditPhase = { before: 0, after: 1 } as const;

/** A shove is passed on through at most this many bodies. */
export const SHOVE_ROUNDS = 256;
