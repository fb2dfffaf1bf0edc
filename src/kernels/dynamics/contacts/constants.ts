/** Numbers that the host shares with these kernels. */

export const SEEDING_ROUNDS = 256;

/** The runs of `filterOneWay`, in order. */
export const OneWayPhase = { clear: 0, mark: 1, drop: 2 } as const;
