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
