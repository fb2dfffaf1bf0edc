/** Numbers that the host shares with these kernels. */

/** Bits of `Edit.changes`. */
export const Change = {
  position: 1 << 0,
  rotation: 1 << 1,
  velocity: 1 << 2,
  spin: 1 << 3,
  /** Shape, type and mass together. */
  definition: 1 << 4,
  material: 1 << 5,
  /** The slot was free, and its load is to be cleared. */
  add: 1 << 6,
  impulse: 1 << 7,
  force: 1 << 8,
  /** The impulse or force acts at `Edit.position` rather than at the centre of mass. */
  atPoint: 1 << 9,
  /** Another edit of the same body comes earlier in the batch, and leads to this one. */
  follows: 1 << 10,
  enable: 1 << 11,
  disable: 1 << 12,
  /** A kinematic target, to be reached in the next step. `Edit.velocity.x` is 1 / the time step. */
  target: 1 << 13,
  /** A new joint records this body's pose, as its body a or b. */
  attachA: 1 << 14,
  attachB: 1 << 15,
  /**
   * A child has changed, and with it the body's bounds and mass. `Edit.position` and `rotation` are its new centre and
   * axes in its old ones, and `velocity.x` is the time step.
   */
  children: 1 << 16,
} as const;
