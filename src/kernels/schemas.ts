import { d } from 'typegpu';

const atomicU32 = d.atomic(d.u32);

/** What a query asks, besides its rays or probes. */
export const Query = d.struct({
  direction: d.vec3f,
  maxDistance: d.f32,
  /** A body's id, or 0. */
  ignored: d.u32,
  /** A body is hit only if it has one of these groups, and one of these type flags. */
  mask: d.u32,
  types: d.u32,
  /** Whether any hit will do. */
  any: d.u32,
  /** Whether `readSlots` has an id to ignore for each ray. */
  ignoresEach: d.u32,
  /** Whether sensors can be hit. */
  sensors: d.u32,
});

/** The world's settings, as kernels need them. */
export const Params = d.struct({
  gravity: d.vec3f,
  /** Of one pass. To kernels, that is a step. */
  timeStep: d.f32,
  boundsMin: d.vec3f,
  substep: d.f32,
  boundsMax: d.vec3f,
  bodyCount: d.u32,
  /** A power of two. */
  cellCount: d.u32,
  /** Against gravity, as a unit vector; zero if there is none. */
  up: d.vec3f,
  /** Kilograms in the unit of mass. */
  massUnit: d.f32,
  /** Of mutual gravity: the softening length, and the root of how many times less error than usual is allowed. */
  softening: d.f32,
  caution: d.f32,
  /** Whether mutual gravity acts. */
  attracts: d.u32,
  /** Steps between looks for bodies at rest. */
  restPeriod: d.u32,
  /** Changes with the joints' plan. */
  planVersion: d.u32,
  particleCount: d.u32,
  emitterCount: d.u32,
  /** Invocations for each emitter. */
  emitterLanes: d.u32,
  wholeStep: d.f32,
  /** Whether a user's kernel looks at contacts. */
  feels: d.u32,
  query: Query,
});

/** A body or a compound's part, at its centre of mass and along its principal axes. */
export const Body = d.struct({
  position: d.vec3f,
  flags: d.u32,
  rotation: d.vec4f,
  /** As `PreparedShape.size`. */
  size: d.vec3f,
  /** Of the sphere about the centre that holds the shape. */
  radius: d.f32,
  /** About the body's own axes. Both inverses are zero unless the body is dynamic. */
  inverseInertia: d.vec3f,
  inverseMass: d.f32,
  friction: d.f32,
  restitution: d.f32,
  /** Metres that gravity and applied forces can add to this step's travel. */
  slack: d.f32,
  /** The slot of the body that this moves with: its own, unless it is a part. */
  owner: d.u32,
  /** A hull's or mesh's first row in `geometry`. */
  data: d.u32,
  /** A part's number in its compound. */
  child: d.u32,
  id: d.u32,
  group: d.u32,
  /** The travel that its velocity at the start of this step would give. */
  course: d.vec3f,
  /** Metres that its surface has covered since it was last looked at for sleep. */
  path: d.f32,
  /** Metres: the greatest torque against rolling and against spinning, over the normal force. */
  resistance: d.vec2f,
  /** Two bodies collide if each one's `group` shares a bit with the other's `mask`. */
  mask: d.u32,
  traits: d.u32,
});

/** What only a few kernels need to know of a body. Parts have none of their own. */
export const Material = d.struct({
  /** Its mass times the constant of gravitation. */
  attraction: d.f32,
  /** How particles leave it. */
  bounce: d.f32,
  drag: d.f32,
  gravityScale: d.f32,
  /** Rates of decay of its velocity and its spin, a second. */
  damping: d.vec2f,
});

/** For a body, where its shape's origin lies in its frame; for a part, where it lies in its owner's. */
export const Frame = d.struct({ position: d.vec3f, rotation: d.vec4f });

/** What the solver reads and writes of a body: one cache line. */
export const Motion = d.struct({
  velocity: d.vec3f,
  spin: d.vec3f,
  /** Translation and rotation vector so far in this step. */
  shift: d.vec3f,
  turn: d.vec3f,
});

/** A linear and an angular part: a velocity, an acceleration, or a force and its torque. */
export const Screw = d.struct({ linear: d.vec3f, angular: d.vec3f });

export const Kick = d.struct({
  /** Velocity that outside forces add in a substep. */
  outside: Screw,
  /** Velocity in the current substep before any contact acted. */
  unhindered: Screw,
});

/** The part of this step's impacts that is still to be added to a body's velocity. */
export const Rebound = d.struct({
  linear: d.vec3f,
  /** Seconds into the step of the body's latest impact. */
  time: d.f32,
  angular: d.vec3f,
  /** The round that follows that impact. */
  round: d.u32,
});

/** The intersection of a box and the sphere about its centre. `tag` is a body's slot and its `Tag` bits. */
export const Volume = d.struct({ min: d.vec3f, radius: d.f32, max: d.vec3f, tag: d.u32 });

export const Proxy = d.struct({
  /** Holds the body for some steps to come. Two bodies form a pair exactly while their volumes overlap. */
  volume: Volume,
  /** The volume when pairs were last found. */
  previous: Volume,
  /** The body's tight bounds, for queries. */
  bounds: Volume,
  cell: d.u32,
  rankInCell: d.u32,
  /** New pairs that this body found, the ticket of the first, and the partner in the last. */
  found: d.u32,
  ticket: d.u32,
  partner: d.u32,
});

/** A body as a node of the contact graph. */
export const Node = d.struct({
  /** Bit mask of the colours of its contacts. */
  colours: atomicU32,
  /** Sums of the claims on its mass by contacts in the overflow. */
  claims: d.arrayOf(atomicU32, 2),
  /** The best bids of contacts for this body. */
  bids: d.arrayOf(atomicU32, 4),
  /** The bits of the share of a leg of its travel that it must forgo, so as not to pass through another body. */
  forgone: atomicU32,
  /** The bits of the factors that contacts ask it to be braced by: across gravity, along it, in turning, for a blow. */
  asked: d.arrayOf(atomicU32, 4),
  /** While a new stack is weighed: its supports and its burden, as gathered in this round and as of the last. */
  gathered: d.arrayOf(atomicU32, 2),
  supports: d.u32,
  burden: d.u32,
  /** Its bracing, as factors on its inverse mass across and along gravity, and on its inverse inertia. */
  ease: d.vec3f,
  /** The factor on its mass that a blow asked for. */
  blow: d.f32,
});

/** A screw's six numbers summed in fixed point, each as a coarse and a fine word. */
export const Tally = d.struct({ words: d.arrayOf(d.atomic(d.i32), 12) });

export const Pair = d.struct({
  /** `NONE` in a free slot. */
  a: d.u32,
  b: d.u32,
  /** Below `COLOURS`, a colour that the pair holds at its dynamic bodies. */
  colour: d.u32,
  /** The number of contact points, and the flags of `classify.ts`. */
  state: d.u32,
  /** A's pose in B's frame when the narrow phase last ran, and a lower bound on their distance then. */
  offset: d.vec3f,
  gap: d.f32,
  turn: d.vec4f,
  ownerA: d.u32,
  ownerB: d.u32,
  /** The triangle's row within mesh B, or `NONE`. */
  triangle: d.u32,
  /** For a pair with a triangle, its gate. For a gate, its first ticket. */
  link: d.u32,
});

/** A pair's contact points and impulses, kept between steps. Vectors are along B's axes. */
export const Manifold = d.struct({
  /** From A to B. */
  normal: d.vec3f,
  /** With `brakeV`, the angular impulse against rolling, about the contact's tangents. */
  brakeU: d.f32,
  /** From B's centre to A's at the moment that the points describe. */
  arm: d.vec3f,
  brakeV: d.f32,
  /** On A's surface, from its centre, with the separation in w. Unused points are `FAR` apart. */
  points: d.arrayOf(d.vec4f, 4),
  /** Impulses of one substep: along the normal at each point, across it, and around it. */
  impulses: d.vec4f,
  grip: d.vec3f,
  twist: d.f32,
});

/** A manifold made ready for this step's solver, in world space. Everything acts at one centre. */
export const Contact = d.struct({
  normal: d.vec3f,
  a: d.u32,
  tangent: d.vec3f,
  b: d.u32,
  armA: d.vec3f,
  inverseMassA: d.f32,
  armB: d.vec3f,
  inverseMassB: d.f32,
  /** The bodies' inverse inertias, as symmetric matrices. */
  diagonalA: d.vec3f,
  points: d.u32,
  offDiagonalA: d.vec3f,
  friction: d.f32,
  diagonalB: d.vec3f,
  /** Effective mass along the normal. */
  mass: d.f32,
  offDiagonalB: d.vec3f,
  /** At the start of the step, if the contact has one point. */
  separation: d.f32,
  /** Friction impulse along the tangent and the bitangent, and around the normal at `twistRadius`. */
  grip: d.vec3f,
  /** Along the normal, in one substep. */
  impulse: d.f32,
  /** Effective mass across the normal: the 2 by 2 matrix's xx, yy and xy. */
  gripMass: d.vec3f,
  /** Effective mass at `twistRadius`, and a bound on the least in any of the three directions of `grip`. */
  twistMass: d.f32,
  slidingMass: d.f32,
  /** The points' mean distance from the centre. */
  twistRadius: d.f32,
  restitution: d.f32,
  /** Seconds into the step at which the bodies will strike; negative if they will not. */
  impactTime: d.f32,
  lot: d.u32,
  /** The slot whose axes the manifold uses. */
  frame: d.u32,
  /** Rolling resistance in metres, the inertia that it acts on, and its impulse about the tangent and bitangent. */
  rolling: d.f32,
  brakeMass: d.f32,
  /** For A and B: how much less the inverse mass is along gravity, and the share of the body that the contact holds. */
  bracing: d.vec2f,
  shares: d.vec2f,
  brake: d.vec2f,
  /** A's translation locks, then B's, and `BRACED`. */
  restraints: d.u32,
  /** The impulse of this step's bounces, and of what stopped a collision. */
  shock: d.f32,
});

/** The points of a contact that has several, one in each component. */
export const Patch = d.struct({
  /** From the contact's centre, along its tangent and bitangent. */
  u: d.vec4f,
  v: d.vec4f,
  masses: d.vec4f,
  /** At the start of the step. */
  separations: d.vec4f,
  impulses: d.vec4f,
  /** How the normal velocity at the centre, and its slopes along u and v, answer a force and its two moments. */
  diagonal: d.vec3f,
  /** Whether a body is much braced against turning. */
  isStiff: d.u32,
  offDiagonal: d.vec3f,
});

/** One queued write to a body. `changes` says which fields count; a push reuses `velocity` and `spin`. */
export const Edit = d.struct({
  position: d.vec3f,
  slot: d.u32,
  rotation: d.vec4f,
  velocity: d.vec3f,
  changes: d.u32,
  spin: d.vec3f,
  /** The next edit of the same body, or `NONE`. */
  next: d.u32,
  /** Its pose and slack are unused. */
  body: Body,
  frame: Frame,
  material: Material,
  joint: d.u32,
  /** The edit whose `body`, `frame` and `material` count. Its own owner and id count in any case. */
  model: d.u32,
  owner: d.u32,
  id: d.u32,
});

/** A probe and what it may touch: a slot or another probe, and the row of a triangle of that or `NONE`. */
export const Candidate = d.struct({ probe: d.u32, other: d.u32, triangle: d.u32 });

/** A candidate's answer. A is the probe. */
export const Collision = d.struct({
  normal: d.vec3f,
  depth: d.f32,
  pointA: d.vec3f,
  probe: d.u32,
  pointB: d.vec3f,
  /** How far the probe went before it touched. */
  distance: d.f32,
  body: d.u32,
  child: d.u32,
});

/** A contact of the last step, as users see it. */
export const Report = d.struct({
  point: d.vec3f,
  a: d.u32,
  normal: d.vec3f,
  b: d.u32,
  childA: d.u32,
  childB: d.u32,
  depth: d.f32,
  force: d.f32,
});

/** A volume and its cell, as users see them. `body` is 0 if there is none. */
export const VolumeReport = d.struct({ min: d.vec3f, body: d.u32, max: d.vec3f, width: d.f32, cell: d.vec3f });
