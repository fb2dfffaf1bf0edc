/** Every tolerance of the simulation. Lengths are multiples of one slop, or shares of a body's radius. */

/** Metres of overlap that the solver leaves alone, so that resting contacts do not flicker. */
export const SLOP = 0.0005;

/** Bodies nearer than their margin get a speculative contact. It grows with the smaller body, within limits. */
export const MIN_MARGIN = 2 * SLOP;
export const MAX_MARGIN = 200 * SLOP;
export const MARGIN_PER_RADIUS = 0.02;

/** A manifold is reused until its bodies have moved by this share of the margin. */
export const REUSE_SHARE = 0.25;
/** The same for a curved shape, whose contact points move as it rolls. */
export const CURVED_REUSE_SHARE = 0.02;

/** A face is preferred to a better axis by this share of the margin, which keeps manifolds steady. */
export const FACE_BIAS_SHARE = 0.02;

/** Crossing edges make a face contact when their normal is this close to the face's, as a cosine. */
export const FLAT_COSINE = 0.995;

/** Down to this cosine, a fast pair that meets at crossing edges also gets its faces' corners as contact points. */
export const TILTED_COSINE = 0.7;

/** A box's corners within this share of its thickness are contact points, as a knock may yet bring them down. */
export const CORNER_SHARE = 0.1;

/** Polyhedra are swept this share of the margin past first touch, so that a seam between two floors is no wall. */
export const OVERSHOOT_SHARE = 0.25;

/** Two points touch within 1 cm. */
export const POINT_RADIUS = 10 * SLOP;

/** A triangle has no inside, so a point is held this far off it. */
export const POINT_CLEARANCE = 2 * SLOP;

/** A body's broad-phase volume covers this many steps of its motion, and this share of its radius besides. */
export const LOOK_AHEAD_STEPS = 4;
export const VOLUME_PADDING = 0.04;

/** Share of an overlap that one substep pushes out, and the greatest speed at which it does, in m/s. */
export const PUSH_SHARE = 0.25;
export const MAX_PUSH_SPEED = 3;

/** A rebound slower than this, in m/s, is left to the contact solver. */
export const MIN_REBOUND_SPEED = 0.001;

/** Radians of wobble that the free-rotation integrator takes in one go. */
export const MAX_WOBBLE = 0.02;

/** A contact bears a burden if its normal is this close to vertical, as a cosine. */
export const MIN_BEARING_COSINE = 0.4;

/** A burden may sink a body by this share of its margin before it is braced. */
export const SINK_SHARE = 0.06;

/** How many times stiffer a braced body is made than would just keep it from shearing, and from buckling. */
export const SHEAR_SAFETY = 60;
export const BUCKLING_SAFETY = 40;

/**
 * A body is braced so that what lands on it sinks by about this share of its margin, but to no more than this share of
 * the other's mass.
 */
export const BLOW_SHARE = 0.25;
export const BLOW_MASS = 0.5;

/**
 * In a substep, the impulse that a contact remembers grows by at most this share, plus what stops this speed in m/s.
 */
export const LASTING_SHARE = 0.4;
export const LASTING_SPEED = 0.1;

/** An overlap is pushed back to this depth at once. */
export const DEEP_OVERLAP = 4 * SLOP;

/** Metres within which mutual gravity fades, so that a body does not attract itself or one at the same spot. */
export const NEAREST_ATTRACTOR = 1e-5;

/**
 * A cluster stands for its bodies while its pull, times the square of its spread over its distance, is under this share
 * of the field. A block expands that pull while the same holds with the second share, and the block's own radius.
 */
export const CLUSTER_ERROR = 0.003;
export const BLOCK_ERROR = 0.011;

/** However weak a cluster is, it must be this many of its own radii away, and of the block's. */
export const CLUSTER_BERTH = 1.2;
export const BLOCK_BERTH = 1;

/** A block leaves a nearer cluster unopened to its quarters, if its spread is under this share of the block's radius. */
export const DEFERRED_SPREAD = 0.5;

/** A particle is held this far off a surface, and by this share of its coordinates besides, which covers rounding. */
export const PARTICLE_SKIN = SLOP / 10;
export const PARTICLE_SKIN_SHARE = 5e-7;
