/** Numbers that the host shares with these kernels. */

/** How a joint's rows are made. `none` is a free slot. Every type that has two frames, but for these, is `generic`. */
export const JointKind = { none: 0, generic: 1, ball: 2, distance: 3, gear: 4, pulley: 5 } as const;

/** A joint's axes: x, y and z of translation, and then of rotation. */
export const AXES = 6;
export const ANGULAR = 3;

/**
 * Bits of `JointSpec.modes`. An axis has a row if it is locked or driven, each of which has a bit for every axis. `slides`
 * puts the angular rows first. `rocks`: it turns only within limits. `brakes`: it has friction or a motor.
 * `drives`: it has a spring, a motor or a drive. `motors`: it has a motor.
 */
export const Mode = {
  locked: 1,
  driven: 1 << AXES,
  slides: 1 << (2 * AXES),
  rocks: 2 << (2 * AXES),
  brakes: 4 << (2 * AXES),
  drives: 8 << (2 * AXES),
  motors: 16 << (2 * AXES),
} as const;

export const ALL_LOCKED = (Mode.locked << AXES) - Mode.locked;
export const ALL_LINEAR = 7;
export const ALL_ANGULAR = 7 << ANGULAR;
/** Rotation about y and z. */
export const TILTS = 6 << ANGULAR;

/**
 * Bits of `JointSpec.place`, for a joint of a tree: a is on the root's side; the tree has several anchors, and this is one;
 * the tree is a linkage, whose loops are closed exactly; this closes one. Above `PLACE_BITS`, a cut has how far its spare links
 * lie beyond the list's own. A link also has whether an earlier one of its tree holds its a, and its b.
 */
export const Place = { keepsA: 1, isRedundant: 2, inLinkage: 4, isCut: 8, followsOnA: 16, followsOnB: 32 } as const;
export const PLACE_BITS = 6;

/** The most joints and cuts of a linkage. Its cost grows with the square of its cuts, so without a motor it may have fewer. */
export const MAX_LINKAGE = 48;
export const MAX_CUTS = 12;
export const MAX_PASSIVE_CUTS = 4;

/** A body with no joint eliminated, and with those so far. */
export const Articulation = { free: 0, held: 1 } as const;

/** Joints of one colour share no dynamic body. The last colour is a list, which one invocation takes in turn. */
export const JOINT_COLOURS = 16;
/** Trees of like size are grouped, as four share the SIMD lanes on the CPU. */
export const TREE_SIZES = 9;
export const MAX_TREE = 1 << (TREE_SIZES - 1);

/** The keys by which joints are grouped: the colours of loops, those of gears and pulleys, and the first joints of trees and of linkages. */
export const JointKey = {
  loop: 0,
  coupling: JOINT_COLOURS,
  tree: 2 * JOINT_COLOURS,
  linkage: 2 * JOINT_COLOURS + TREE_SIZES,
} as const;
export const JOINT_KEYS = JointKey.linkage + 1;

/** The most contacts of a body that its tree is solved with, and the rows of each. */
export const MAX_SUPPORTS = 2;
export const SUPPORT_ROWS = 7;

/** The factors of the hash of two slots, by which the joints between two bodies are found. */
export const PairHash = { low: 0x9e3779b1, high: 0x85ebca6b, shift: 10 } as const;
