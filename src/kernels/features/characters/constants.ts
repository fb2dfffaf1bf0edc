/** Numbers that the host shares with these kernels. */

/** Values of `Character.state`: it has no move, has been asked for one, or has found one that the next step makes. */
export const MoveState = { idle: 0, requested: 1, found: 2 } as const;

/** Bits of `Move.actions`: start the record afresh, and ask for the move. */
export const MoveAction = { clear: 1, request: 2 } as const;

/** The most obstacles that one move reports. */
export const MAX_OBSTACLES = 8;

/** A snapshot keeps this many of a record's first words for any release. */
export const KEPT_WORDS = 28;
