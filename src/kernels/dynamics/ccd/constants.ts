/**
 * What is cast: the path since the last bounce or turn, in a world without or with restitution; all of it; or all of it
 * against static and kinematic bodies only.
 */
export const Stretch = { lastLeg: 0, lastLegWithBounces: 1, whole: 2, wholeAgainstFixed: 3 } as const;
