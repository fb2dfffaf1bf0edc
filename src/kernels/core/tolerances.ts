/** Every tolerance of the simulation. Lengths are multiples of the slop, or fractions (`_SHARE`) of a body's size. */

/** Metres of overlap that the solver leaves alone, so that resting contacts do not flicker. */
export const SLOP = 0.0005;

/** Bodies nearer than their margin get a speculative contact. It grows with the smaller body, within limits. */
export const MIN_MARGIN = 2 * SLOP;
export const MAX_MARGIN = 200 * SLOP;
export const MARGIN_PER_RADIUS = 0.02;

/** A manifold is reused until its bodies have moved by this share of the margin. */
export const REUSE_SHARE = 0.25;
/** The same for a curved shape that does not lie on a face, whose contact points move as it rolls. */
export const CURVED_REUSE_SHARE = 0.02;
/** Against a thin hull, whose facets a manifold cannot all hold, it is also at most this share of the half thickness. */
export const THIN_REUSE_SHARE = 0.2;

/** The weight of the points' separations, against that of their impulses, in placing a manifold's friction centre. */
export const PROXIMITY_SHARE = 0.3;

/** A face is preferred to a better axis by this share of the margin, which keeps manifolds steady. */
export const FACE_BIAS_SHARE = 0.02;

/** Crossing edges make a face contact when their normal is this close to the face's, as a cosine. */
export const FLAT_COSINE = 0.995;
export const FLAT_SINE = 0.1;
/** Two boxes have parallel faces if the cosine between an axis of each is above this: 0.26°. */
export const PARALLEL_FACE_COSINE = 0.99999;

/** Down to this cosine, a fast pair that meets at crossing edges also gets its faces' corners as contact points. */
export const TILTED_COSINE = 0.7;

/**
 * A box's corners within this fraction of its thickness are contact points, as an impact may close that gap in a step.
 */
export const CORNER_SHARE = 0.1;

/**
 * Polyhedra are swept this fraction of the margin past first touch, which avoids ghost collisions at seams in a floor.
 */
export const OVERSHOOT_SHARE = 0.25;

/** Continuous collision stops a body short of a surface as if its path's cosine with the normal were at least this. */
export const CCD_MIN_COSINE = 0.2;

/** It carries a body that is being run over no further than this many times its displacement. */
export const MAX_CARRIED_SHARE = 16;

/** Beyond this many radians in a step, a contact that does not touch yet cannot be relied on to hide another. */
export const TUMBLING_ANGLE = 0.25;

/** Radians of spin in a step, about a round shape's own axis, beyond which its rim's points would seem to close. */
export const IDLE_SPIN_ANGLE = 0.2;
/** Such a shape's closest point is moved round its rim by at most this share of the radius. */
export const IDLE_SPIN_SHIFT = 0.2;

/** Two points touch within 1 cm. */
export const POINT_RADIUS = 10 * SLOP;

/** A triangle has no inside, so a point is held this far off it. */
export const POINT_CLEARANCE = 2 * SLOP;

/** A body's fat bounds cover this many steps of its motion, plus this fraction of its radius. */
export const LOOK_AHEAD_STEPS = 4;
export const FAT_BOUNDS_PADDING = 0.04;
/** A compound's parts get pairs from this many margins further off than a step needs, and up to this many more for motion. */
export const CHILD_PAIR_PADDING = 0.25;
export const CHILD_PAIR_LOOK_AHEAD = 1.5;

/**
 * Position correction: the fraction of an overlap removed in a substep (Baumgarte factor), and the top speed in m/s.
 */
export const PUSH_SHARE = 0.25;
export const MAX_PUSH_SPEED = 3;
/** The fraction that the direct solver removes in a pass. The contacts are linear, and would not follow a whole step. */
export const CLUSTER_PUSH_SHARE = 0.5;

/** A rebound slower than this, in m/s, is left to the contact solver. */
export const MIN_REBOUND_SPEED = 0.001;
/** A contact that a body would overrun by more metres than this on its way to a bounce stops it first. */
export const MAX_OVERRUN = 0.002;
/** A body that moves fewer metres than this in a substep cannot push through a wall, which is thicker. */
export const MIN_OCCLUDED_TRAVEL = 0.01;

/**
 * A body is integrated as a gyroscope if two of its principal moments agree to this share, and if in a step it twists
 * about the third axis by at least the first angle, in radians, while that axis swings by at most the second, and by
 * at most this share of the twist.
 */
export const GYROSCOPE_ASYMMETRY = 0.05;
export const MIN_GYROSCOPE_TWIST = 0.03;
export const MAX_GYROSCOPE_SWING = 0.3;
export const GYROSCOPE_SWING_SHARE = 0.25;
/** It rolls on its tip, and not on its rim, if the sine between that axis and the lever arm is under this. */
export const MAX_TIP_SINE = 0.5;
/** A slender top's contact points lie within this many of its radii of gyration of their centre. */
export const MAX_TOP_PATCH = 2;
/** Below this between its axis and a contact's normal, it is upright, and no side of it is the lowest. */
export const UPRIGHT_SINE_SQUARED = 1e-4;

/** A slender body's twist is told apart from its swing from this many radians in a step. */
export const MIN_TWIST = 0.01;
/** Its contacts may lie off its long axis by this share of its radius of gyration more than they really do. */
export const OFF_AXIS_SHARE = 0.25;
/** The largest splitting angle, in radians, of one slice of the free-rotation integrator. */
export const MAX_SPLITTING_ANGLE = 0.02;

/**
 * A cluster's trigger is the residual at which the direct solver takes it: this many m/s for each unit of its cost, plus
 * what its bodies' rims gain by spin in this many seconds, up to a limit, over its mass ratio. One whose trigger is above
 * the range is not listed.
 */
export const TRIGGER_SPEED = 0.005;
export const TUMBLING_TIME = 2;
export const MAX_TUMBLING_SPEED = 16;
export const MIN_TRIGGER_SPEED = 0.001;
export const MAX_TRIGGER_SPEED = 5;
/** Before a pass's last substep the mass ratio does not lower the trigger, except to this many m/s: the slop in a substep. */
export const URGENT_SPEED = 0.25;
/** A collision of this many m/s can wind up the warm start, so tumbling does not keep its cluster off the list. */
export const WINDING_SPEED = 3;

/** It stops at this share of the first residual, or at this many m/s. */
export const CONVERGED_SHARE = 0.003;
export const CONVERGED_SPEED = 1e-4;

/** Its rows' compliance, over the cluster's inverse mass. It bounds the impulses of redundant contacts that disagree. */
export const CLUSTER_COMPLIANCE = 0.03;

/** In a large island, a body can call for more substeps if it is this many times as heavy as one that it touches. */
export const MASS_CONTRAST = 32;
/** That one must be backed by another contact, whose normal opposes the first by at least this cosine. */
export const MIN_BACKING_COSINE = 0.05;

/** A stack is made stiff enough to keep its load under this, where 4 would buckle it. See `clusters/stiffness.ts`. */
export const BUCKLING_LOAD = 0.6;
/** One under half of the load that would buckle it, whose residual in m/s is only rounding, is solved just once in this many steps. */
export const CALM_STIFFNESS = 2 / BUCKLING_LOAD;
export const CALM_RESIDUAL = 1e-6;
export const BALANCING_PERIOD = 8;
/** One that needs this share of the sweeps' stiffness is solved too while its residual is this many m/s, as it then rocks. */
export const ROCKING_STIFFNESS = 0.1;
export const ROCKING_RESIDUAL = 0.001;

/** A contact continues a stack if its normal is this close to the ground's, as a cosine. */
export const STRAIGHT_COSINE = 0.7;
/** It does not if its bodies turn by more than this many radians a step, one against the other. */
export const MAX_STACK_TURN = 0.005;

/** A contact slides only if its friction is at least this share of the limit. */
export const SLIDING_SHARE = 0.999;

/** A combination of a contact's points is spanned by others if less than this share of it is left. */
export const SPANNED_SHARE = 1e-3;

/** In a substep, a contact's warm-start impulse grows by at most this fraction, plus effective mass times this m/s. */
export const WARM_START_GROWTH = 0.4;
export const WARM_START_SPEED = 0.1;
/**
 * While it is over effective mass times the first of these m/s, it is wound up. If a solve then lowers it by more than the
 * second, it loses this many times the excess too. Much more, and a pile's own trembling would let it sink.
 */
export const WOUND_SPEED = 1;
export const UNLOADING_SPEED = 0.03;
export const UNLOADING_FACTOR = 8;

/** This share of each change in a resting contact's warm start relaxes over this many seconds, which damps a stack's sway. */
export const VISCOUS_SHARE = 0.6;
export const RELAXATION_TIME = 0.2;

/** Overlap beyond this depth is corrected in full, up to `MAX_PUSH_SPEED`. */
export const DEEP_OVERLAP = 4 * SLOP;

/** A contact is jammed if it is deeper than that by this share of the smaller radius, with an impulse of its effective mass times this m/s. */
export const JAM_SHARE = 0.15;
export const JAM_SPEED = 5;

/** A cluster is jammed if an impulse grows by this many times the momentum that it would have at the speeds imposed. */
export const JAM_FACTOR = 2;
/** A solution is refused if it would squeeze a body out faster than any moved, and at this many times their mean speed. */
export const SQUEEZE_FACTOR = 8;

/** Metres within which mutual gravity fades, so that a body does not attract itself or one at the same spot. */
export const NEAREST_ATTRACTOR = 1e-5;

/**
 * Opening criteria. A cluster's multipole replaces its bodies while acceleration × (spread / distance)² is under the
 * first fraction of the field. A block uses a local expansion while the same holds with the second, and the block's
 * radius.
 */
export const CLUSTER_ERROR = 0.003;
export const BLOCK_ERROR = 0.011;

/** The least distance to an unopened cluster, however weak: in its own radii, and in the block's. */
export const CLUSTER_SEPARATION = 1.2;
export const BLOCK_SEPARATION = 1;

/**
 * A block defers a nearer cluster to its four children, unopened, if its spread is under this fraction of the block's
 * radius.
 */
export const DEFERRED_SPREAD = 0.5;
/** A cluster of under this fraction of a block's radius is measured from the block's bodies, and not only from its box. */
export const SPARSE_BLOCK_SHARE = 0.25;

/** A particle is held this far off a surface, and by this share of its coordinates besides, which covers rounding. */
export const PARTICLE_SKIN = SLOP / 10;
export const PARTICLE_SKIN_SHARE = 5e-7;

/**
 * In the solver, a locked axis keeps this fraction of its inverse mass or inertia. Integration discards that motion.
 */
export const LOCK_COMPLIANCE = 1e-4;

/**
 * What stands in for an infinite mass, in the kernels' unit. For a body that can turn it is at most this ratio times the
 * mass that its rim has in turning, so that a contact's effective mass can be inverted in an f32.
 */
export const INFINITE_MASS = 1e15;
export const INFINITE_MASS_RATIO = 1e6;

/** A given centre of mass and axes are the shape's own if they differ by less, in radii and radians. */
export const SAME_FRAME_ROUNDING = 1e-9;

/** A contact that slips at under this many m/s has static friction. */
export const STICKING_SPEED = 0.01;

/** A surface velocity with less than this share of it along a contact's plane is taken to be along the normal. */
export const CONVEYOR_ROUNDING = 1e-4;

/** A one-way surface is solid where the cosine between its normal and its direction is above this. */
export const ONE_WAY_COSINE = 0.02;

/** What is this much deeper in a one-way surface than its contact margin came from behind, unless it was held before. */
export const ONE_WAY_DEPTH = 8 * SLOP;

/** A body that is passing through a one-way surface can land on a level of it that is this share of its radius lower. */
export const ONE_WAY_LEVEL_SHARE = 0.25;

/** Seconds between sleep checks. To sleep, a body must move less than this fraction of its margin between checks. */
export const SLEEP_CHECK_PERIOD = 0.25;
export const SLEEP_MOTION_SHARE = 1 / 8;
/** Motion above this fraction of that limit counts as creep. */
export const CREEP_SHARE = 1 / 1024;
/** An island stays awake while its motion grows by this factor between checks, as when it starts to topple. */
export const SLEEP_GROWTH = 1.001;

/**
 * A body rattles if it stays within this many of its radii for this many sleep checks, and turns back or gets no further
 * than this share of its path. It then has this share of its radius as rolling and spinning resistance.
 */
export const RATTLE_RANGE = 1;
export const RATTLE_CHECKS = 12;
export const RATTLE_SPIN_SHARE = 0.1;
export const RATTLE_RESISTANCE = 0.01;
/** The same for a joint with limits: its friction over its force, as a fraction of the smaller body's radius. */
export const RATTLE_JOINT_RESISTANCE = 0.05;
/** The factor on the sleep threshold of a limb that has gone on rattling. It comes to a few centimetres a second. */
export const LIMB_SLEEP_FACTOR = 24;

/** Bodies begin to touch within the first gap, and end beyond the second. */
export const TOUCHING_GAP = 2 * SLOP;
export const PARTED_GAP = 4 * SLOP;

/**
 * The fraction of a joint's error that a substep corrects, in a tree and in a loop, and the cap: in radians, or as a
 * fraction of its lever arms.
 */
export const JOINT_CORRECTION = 0.5;
export const MAX_JOINT_TURN = 0.1;
/** A joint is at its limit within this share of its coordinate. */
export const JOINT_LIMIT_ROUNDING = 5e-7;

/** A contact supports a tree if its impulse in a substep is this many m/s for its own mass: eight times a body's weight. */
export const SUPPORT_SPEED = 0.16;
/** Its rows keep this share of their inverse mass, as several supports are redundant. */
export const SUPPORT_COMPLIANCE = 0.03;
/** A tree changes its impulses by at most this share of its load in a substep, as a joint's limit may be guessed wrong. */
export const MAX_SUPPORT_CHANGE = 0.4;
/** It is taken to stick while its friction is under this share of the limit. */
export const STICKING_SHARE = 0.95;

/** A tree takes another Newton step if a limit, motor or spring was judged at a speed that was off by this much. */
export const JOINT_SURPRISE = 1;

/** The fraction of the way to an elastic share of the load that a loop's joint goes in a substep. */
export const LOOP_RELAXATION = 0.03;
/** A rod's is less, so that a net's position corrections can keep up with the creep. A weld's damps a wall's slow sway. */
export const ROD_RELAXATION = 0.003;
export const WELD_RELAXATION = 0.01;
/**
 * That share is reckoned with a spring κ times as stiff as one solve makes a joint. Stiffer than the sweeps, it would feed
 * an oscillation. It falls with the square of a body's joints past `LOOP_VALENCE`.
 */
export const LOOP_STIFFNESS = 0.7;
export const WELD_STIFFNESS = 1;
export const LOOP_VALENCE = 6;
/** A loop asks for more substeps at this strain: radians, or a fraction of a joint's size, which is at least these metres. */
export const MAX_STRAIN = 0.003;
/** The same for a weld, whose strain does not gather along a slack row as a net's does. */
export const MAX_WELD_STRAIN = 0.045;
/** A welded column is made stiff enough to keep its load under this, where 7.84 would buckle it. See `joints/buckling.ts`. */
export const WELD_BUCKLING_LOAD = 5;
/** A load on its top buckles it as its own weight would one that is this many times as tall (Euler's case to Greenhill's). */
export const TOP_LOAD_FACTOR = 1.8;
/** A weld's own share in the mean thrust around it, which then spans about three bodies each way. */
export const OWN_THRUST_SHARE = 0.05;
/** Welded bodies are level if the line between them slopes by less than this. */
export const LEVEL_SINE = 0.03;
export const MIN_STRAINED_LENGTH = 0.05;
/** Any joint asks for more if a body swings its lever arm by this many radians in one. */
export const MAX_ARM_TURN = 0.15;
/** The most rotation in a substep, in radians, whose arc a joint's rows follow in full. */
export const MAX_FORESEEN_TURN = 0.3;
/** A tree's joints are closed at the end of a step, if any would be left open by this many metres. */
export const MAX_JOINT_GAP = 2 * SLOP;
/** A body that an immovable one holds back counts as this many times heavier while its joints are closed. */
export const PINNED_WEIGHT = 300;
/** Contacts keep a body's inertia fixed for a step. Its joints do too, if it would change by more than this fraction. */
export const MAX_INERTIA_DRIFT = 0.5;
/** They also do if it changes by this many times itself in a radian, as a blow within the step could turn it too far. */
export const MAX_INERTIA_CONTRAST = 6;
/** Below this many radians in a substep, the midpoint rule turns a jointed body as well as splitting does. */
export const MAX_MIDPOINT_TURN = 0.05;
/** Angles have gradients of one over a cosine, which vanishes at gimbal lock. It is taken to be at least this. */
export const MIN_GIMBAL_COSINE = 0.2;

/**
 * A joint row's compliance (constraint force mixing), as a fraction of its inverse effective mass. The first outweighs
 * rounding along a chain. The second is for each anchor of a tree that has several, which then share its load: rigid, a taut
 * bridge would need infinite tension.
 */
export const ROUNDING_COMPLIANCE = 1e-5;
export const CLOSING_COMPLIANCE = 0.05;
/** Every joint of a linkage has this instead, so that redundant rows share a load; and sheds this share of their stress in a substep. */
export const LINKAGE_COMPLIANCE = 1e-4;
export const LINKAGE_RELAXATION = 0.02;
/** The least factor on the inverse inertia of a body of a linkage that has contacts. */
export const MIN_TOUCHING_INERTIA_SCALE = 0.1;
/** The fraction of such an anchor's error that is corrected. Tightening a chain lifts it far, into whatever rests on it. */
export const CLOSING_CORRECTION = 0.02;
/** The same after the substeps, if the tree is still open. */
export const FINAL_CLOSING_CORRECTION = 0.12;

/** The fraction of its position error that a servo motor removes in a substep, within its limits. */
export const SERVO_SHARE = 0.2;
/** Within this many radians or metres of its target, it lets its island sleep. */
export const SERVO_ARRIVAL = 1e-4;
/** In radians a substep: the speed of a servo that is given none, the most of any motor, and the most that it gains in one. */
export const SERVO_TURN = 0.15;
export const MAX_MOTOR_TURN = 2;
export const MAX_MOTOR_GAIN = 0.01;

// Tolerances of single algorithms, most of which allow for rounding. One f32 rounding is 6e-8 of a value.

// Collision detection.

/** A grid search looks back by the widest entry's width times this, as that width was rounded. */
export const GRID_WIDTH_FACTOR = 1.000001;

/** The least magnitude of a length, squared length or speed that is divided by, so that the quotient stays finite. */
export const MIN_DIVISOR = 1e-12;

/** The same for a value of any scale: just above where an f32 turns subnormal, which a GPU may flush to zero. */
export const MIN_NORMAL_FLOAT = 1e-37;

/** Box edges whose squared sine is below this are parallel to within rounding, and the face axes cover them. */
export const BOX_PARALLEL_SINE_SQUARED = 1e-8;

/** Two edges whose squared sine is below this give no usable cross product: no separating axis, and no GJK triangle. */
export const DEGENERATE_SINE_SQUARED = 1e-10;

/** A box's distance from a box or a triangle equals their gap along the best axis if it is within this share of their sizes. */
export const BOX_DISTANCE_ROUNDING = 1e-6;

/** Contact points within this share of the shapes' size are merged. */
export const WELD_SHARE = 1e-3;

/** That distance grows by this share of the offset between the shapes, which covers rounding. */
export const WELD_ROUNDING = 1e-6;

/** A box's corner apart by this share of the speculative distance counts for half in its manifold, and any for at least this. */
export const PROXIMITY_BAND_SHARE = 0.2;
export const MIN_PROXIMITY = 0.1;

/** Clipping planes are moved out by this share of that distance, so that flush edges are not lost to rounding. */
export const CLIP_SLACK_SHARE = 0.01;

/** Features are clipped against each other only if one's normal is this close to the contact's, as a cosine. */
export const MIN_CLIP_COSINE = 0.95;
/** A cone wobbles on its side as a disc does, if the side's normal is this close to its axis, as a cosine. */
export const FLAT_CONE_COSINE = 0.95;
/** A rim gets a point for the end of the step if it may dip by this share of the margin. */
export const RIM_DIP_SHARE = 0.25;
/** An ellipsoid gets points for a turn of this share of the most that a blow can give it in a step, which is up to a radian. */
export const TIPPING_ANGLE_SHARE = 0.65;

/** A hull's faces whose normals are this close to the contact's, as a cosine, are facets of one nearly flat side. */
export const FACET_COSINE = 0.995;

/** Unless a hull is thinner than this share of its width, a side needs a second facet this close, which spares rocks. */
export const THIN_HULL_SHARE = 0.3;
export const THICK_FACET_COSINE = 0.9997;

/** On such a side, each gap of this much beyond the least makes a point that much more readily left out. */
export const FACET_GAP = 0.6 * SLOP;

/** A point within this many weld distances of one that bore load is the same point, and is this much less spare. */
export const SAME_POINT_WELDS = 5;
export const LOADED_SPARENESS = 1e-6;

/** Separations are measured to a face only if its normal is this close to the contact's: they divide by the cosine. */
export const MIN_CLIP_PLANE_COSINE = 0.5;

/** Two capsules or cylinders touch along a line if their axes are this close, as a cosine. */
export const PARALLEL_SEGMENT_COSINE = 0.995;

/** A's face must be better aligned than B's by this much to give the normal, so that rounding breaks no tie. */
export const REFERENCE_FACE_BIAS = 1e-6;

/** A one-sided triangle ignores a contact that would push toward its back by more than this cosine. */
export const BACK_FACE_COSINE = 1e-3;

/** A mesh's edge is flat if the sine of its dihedral angle is below this. */
export const FLAT_EDGE_SINE = 1e-4;

/** A manifold keeps its impulses while its normal stays this close to the last one, as a cosine. */
export const WARM_START_COSINE = 0.7;

/** The least closing speed, in m/s, that a time of impact is divided by. */
export const MIN_CLOSING_SPEED = 1e-9;

/** Spheres and capsules whose cores are this share of their radii clear take their normal from the closest points. */
export const CORE_CLEAR_SHARE = 0.1;

/** A segment is taken to cross each of a box's axes by at least this share of its length, which is less than rounding. */
export const SEGMENT_LEAST_SLOPE = 1e-8;

/** GJK ends when its bounds on the distance agree to this share of the shapes' size: a few f32 roundings. */
export const GJK_TOLERANCE = 5e-7;

/** A cast's advance may fall short by this share of the gap. */
export const GJK_ROUGH_SHARE = 0.1;

/** Cores nearer than this share of their size give GJK no reliable direction, so it moves them apart first. */
export const GJK_MIN_GAP = 0.002;

/** It moves them to a gap of this share of their size. */
export const GJK_CLEARANCE = 0.02;

/** Its first two searches lean from the normal that it starts with by this sine. */
export const GJK_LEAN = 0.05;

/** GJK also ends if the squared distance grows by this factor, which only rounding can cause. */
export const GJK_STALL_FACTOR = 1.000001;

/** Newton's method for an ellipsoid's normal ends at a step of this many radians. */
export const NEWTON_TOLERANCE = 2e-6;

/** Its Hessian's least eigenvalue is raised to this share of the diagonal, so that it can be inverted. */
export const NEWTON_MIN_EIGENVALUE_SHARE = 1e-6;

/** Metres added to that, for a diagonal of zero. */
export const NEWTON_MIN_EIGENVALUE = 1e-12;

/** A step may raise the overlap by this share of the terms summed, which is their rounding error. */
export const NEWTON_ROUNDING = 4e-7;

/** A start direction with a squared length below this comes from parallel axes, and is skipped. */
export const NEWTON_MIN_START_SQUARED = 1e-6;

// Rays and shape queries.

/** A ray is parallel to a plane if its cosine with the normal is below this. */
export const RAY_PARALLEL_COSINE = 1e-7;

/** A ray that grazes an edge or a face still hits, within this share of the distances involved. */
export const RAY_GRAZE_SHARE = 1e-6;

/** The same for a quadric, as a squared radius of the unit sphere. */
export const RAY_GRAZE_RADIUS_SQUARED = 1.000001;

/** A triangle is widened by this share of its distance over the ray's cosine, so no ray slips between two. */
export const RAY_TRIANGLE_ROUNDING = 5e-7;

/** The most that the cosine may multiply that by, so that a grazing ray does not hit from afar. */
export const RAY_TRIANGLE_MAX_WIDENING = 20;

/** The least radius, in metres, that a ray test divides by. */
export const MIN_RAY_RADIUS = 1e-9;

/** A body's tight bounds grow by this share of its coordinates, which covers their rounding. */
export const TIGHT_BOUNDS_ROUNDING = 2e-7;

/** Bounds that were stored without that allowance grow by this share when a query reads them. */
export const GRID_BOUNDS_ROUNDING = 4e-7;

/** A query's range of cells grows by this share of its coordinates, so that rounding loses no cell. */
export const GRID_SEARCH_ROUNDING = 1e-6;

/** The least cells per metre that a grid walk divides by. The top level has none. */
export const MIN_CELL_DENSITY = 1e-20;

/** Bounds the rounding in which cell of a heightfield a point is over, as a share of the cells along that axis. */
export const HEIGHTFIELD_CELL_ROUNDING = 2 ** -21;

/** A body that an edit of a heightfield lifts also lifts those that touch it within this cosine of that direction. */
export const SHOVE_COSINE = 0.5;

/** The slab test must never miss, so it grows a box by this share of the origin's coordinates. */
export const SLAB_ORIGIN_ROUNDING = 3e-7;

/** It also grows it by this many metres, for an origin at zero. */
export const SLAB_PADDING = 1e-9;

/** It widens the interval that it finds by this share at each end. */
export const SLAB_DISTANCE_ROUNDING = 2e-6;

/** A cast skips a triangle or a body only if it clears it by this share of the coordinates involved. */
export const CAST_CULL_ROUNDING = 1e-5;

/** A cast is shortened by this share of its shape's inscribed radius. The rest keeps the first hit inside the limit. */
export const INSCRIBED_SHARE = 0.9;

/** Any convex shape holds a ball about its centre of mass of this share of its least half extent. */
export const LEAST_INSCRIBED_SHARE = 1 / 8;

/** A cast has surely hit what it overlaps by this share of its radius. */
export const SURE_HIT_SHARE = 2e-3;

/** A shape cast aims past touching by this share of the smaller shape's radius, so that it can graze a surface. */
export const CAST_OVERSHOOT_SHARE = 1e-4;

/** It adds this share of the distances involved, which covers rounding. */
export const CAST_OVERSHOOT_ROUNDING = 1e-6;

/** A cast that has overshot is backed off as if its cosine with the normal were at least this, which bounds how far. */
export const CAST_BACKOFF_COSINE = 0.01;

/** A cast whose cosine with the normal is below this is not closing, and misses. */
export const CAST_MISS_COSINE = 1e-5;

/** A query's face bias, as a share of the two radii: no more than rounding. */
export const QUERY_FACE_BIAS_SHARE = 2e-6;

/** A query accepts a local minimum of depth only up to this share of the radius. Beyond, it tries every start. */
export const QUERY_SHALLOW_SHARE = 1e-5;

/** A ray that measures a surface starts this many bounding radii out, so that it surely starts outside. */
export const SURFACE_RAY_FACTOR = 1.01;

// The solver and particles.

/** Added to the second argument of atan2, which WGSL leaves without an accuracy bound at zero. */
export const ATAN2_BIAS = 1e-20;

/** A new contact gets an initial warm start only if its normal is this close to the external force, as a cosine. */
export const LEVEL_COSINE = 0.999;

/** Spinning resistance is divided by the friction to give a patch radius, but by no less than this. */
export const MIN_TWIST_FRICTION = 1e-3;

/** The least inverse effective mass of twist friction, as a share of the normal's, so that its inverse is finite. */
export const MIN_TWIST_RESPONSE = 1e-6;

/** The most by which sliding and twisting friction may together overshoot, as a share of the motion that they stop. */
export const TWIST_OVERSHOOT = 0.2;

/** A particle is emitted no later than this share of the step, so that it has some of the step left. */
export const MAX_EMIT_DELAY = 0.9999;

/** Two surfaces form a crease for a particle to slide along if the squared sine between them is above this. */
export const CREASE_SINE_SQUARED = 1e-6;

/** A particle's push out of a surface keeps clear of earlier ones if its squared sine with them is above this. */
export const PUSH_OUT_SINE_SQUARED = 1e-4;

/** A contact point that closes at this many m/s is an impact, and its manifold gets more solver iterations. */
export const IMPACT_SPEED = 0.5;

/* Meshes and seams. */

/** Two normals are the same if they differ by less than the root of this. */
export const SAME_NORMAL_SINE_SQUARED = 1e-6;
/** A polytope's contacts with a mesh are merged if their normals differ by less than the root of this: 3°. */
export const MERGE_SINE_SQUARED = 0.0027;
/** The same for a crowd of speculative contacts between two compounds: 26°. */
export const COARSE_SINE_SQUARED = 0.2;
/** After this many of a pair's manifolds, `MERGE_SINE_SQUARED` doubles for each further speculative one, up to 18°. */
export const FINE_MANIFOLDS = 6;
export const MAX_MERGE_SINE_SQUARED = 0.1;
/**
 * A hidden edge is behind a true one if its normal is this far from its face's, and nearer to the true edge's by this share.
 * Both are squared distances between unit vectors: 3°, and a third.
 */
export const BEHIND_EDGE_LEAN = MERGE_SINE_SQUARED;
export const BEHIND_EDGE_SHARE = 1 / 9;
/** Contacts with a mesh that are apart by less than this are not merged with those that are further apart. */
export const TOUCHING_BAND = 4 * SLOP;
/** For a fast body on a mesh, that band is this share of how far it can close in a step, as such points land together. */
export const LANDING_BAND_SHARE = 0.15;
/** Ground is flat to it if it has no bump of over this share of its fall in a step. */
export const FLAT_LANDING_SHARE = 0.08;
/** Of two of its points, the outer is preferred unless it is higher by their distance over this, as on a side face. */
export const LANDING_GAP_WEIGHT = 2;
/** A merged manifold gives up one of its widest points only for one that is deeper than all by this much. */
export const DEEPEST_POINT_BIAS = SLOP / 2;
/** Touching points closer together than this share of a body's radius leave room in a manifold for speculative ones. */
export const SUPPORT_SPACING_SHARE = 0.02;
/** A contact counts as being on one side of a triangle if its normal is this near to that side's, as a cosine. */
export const SAME_SIDE_COSINE = 0.9;
/** An advance has gone through a thin shape if it turns the normal beyond this cosine. Going round an edge gives about 0. */
export const REVERSED_COSINE = -0.5;

/** Surfaces are flush if their heights differ by no more than this or the body's margin, plus a share of its coordinates. */
export const FLUSH_TOLERANCE = 4 * SLOP;
export const FLUSH_ROUNDING = 2e-7;
/** Where a speculative contact will meet a mesh is known to this share of its gap. */
export const SWING_ERROR_SHARE = 0.25;
/** A loose body's face hides no contact of several points whose normal is this close to its own, as a cosine. */
export const LOOSE_SEAM_COSINE = 0.9995;
/** A contact holds a part up from a plane if the cosine between their normals is above this. */
export const SUPPORTING_COSINE = 0.9;
/** Two faces are of one sloping surface, and not a tile's top and side, if the cosine between them is above this. */
export const SLOPE_COSINE = 0.25;
/** A body sunk further than this share of its radius is buried, and has no ghost contacts. */
export const SEAM_DEPTH_SHARE = 0.125;
/** A ray's hits on a mesh are one crossing if they are closer than this share of the mesh's extent. */
export const SAME_CROSSING_SHARE = 1e-5;
/** A loose body is a surface to one that moves this many times as fast, plus this many m/s. */
export const SURFACE_SPEED_RATIO = 4;
export const SURFACE_SPEED = 0.05;

/** In a kernel's own cast, an edge's hit counts as this many metres further than a face's. */
export const CAST_EDGE_BIAS = 2e-4;

/** The gap that a character keeps from every surface, and the least motion that it makes, in metres. */
export const CHARACTER_SKIN = 0.01;
export const MIN_CHARACTER_MOTION = 1e-6;
/** It is not stopped by a surface that it approaches at a lesser cosine. */
export const MIN_CHARACTER_APPROACH = 1e-3;
/** A slide goes on, and a step up is kept, only if it gains this share of the walk. */
export const MIN_STEP_GAIN = 1e-4;
/** In m/s²: the force with which it pushes, or resists a blow, over its mass. */
export const CHARACTER_TRACTION = 10;

// --- Vehicles ---

/** A wheel is a disc that is rounded by this share of its radius. */
export const TYRE_ROUNDING_SHARE = 0.25;

/** A wheel does not roll on what is over 75° from square to its suspension. */
export const MIN_WHEEL_COSINE = 0.26;

/** A tyre's force for a slip ratio or angle of 1, over the mass that it carries, in m/s². It is at its limit near 0.05. */
export const TYRE_STIFFNESS = 200;

/** A wheel's inertia over its radius squared, as a share of the mass that it carries. */
export const WHEEL_MASS_SHARE = 0.02;

/** The drive does not turn a rim more than this many m/s faster than the ground goes by. */
export const MAX_WHEELSPIN = 10;

/** The share of its depth past its bump stop that a wheel recovers in a second. */
export const BUMP_STOP_RATE = 5;

// --- Fluids ---

/** The seconds in which a fluid's linear drag slows a body of its own density to 1 / e. */
export const FLUID_DRAG_TIME = 1;

/** Of a body that bobs on a fluid's surface. */
export const WAVE_DAMPING_RATIO = 0.2;
