/** Numbers that the host shares with these kernels. */

/** The words of one change of controls: the vehicle's slot, a bit for each control that is given, and the three. */
export const Control = { slot: 0, given: 1, values: 2, words: 5 } as const;

/** The argument of `solveVehicles`. */
export const WheelPhase = { warm: 0, solve: 1 } as const;
