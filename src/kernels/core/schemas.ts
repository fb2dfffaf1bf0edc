import { d } from 'typegpu';
import { SpatialVector } from './math/spatial.ts';

const atomicU32 = d.atomic(d.u32);

/** A body or a compound's part, at its centre of mass and along its principal axes. */
export const Body = d.struct({
  position: d.vec3f,
  flags: d.u32,
  rotation: d.vec4f,
  /** As `PreparedShape.size`. */
  size: d.vec3f,
  /** The bounding sphere's radius, about the centre of mass. */
  radius: d.f32,
  /** With `position`, a `Location`. */
  remainder: d.vec3f,
  /** Metres that gravity and applied forces can add to this step's displacement. It widens the speculative distance. */
  slack: d.f32,
  /** About the body's own axes. Both inverses are zero unless the body is dynamic. A part has `oneWayOf` here. */
  inverseInertia: d.vec3f,
  inverseMass: d.f32,
  /** A hull's or mesh's first row in `geometry`. */
  data: d.u32,
  /** A part's number in its compound. `NONE` for a mesh that is a whole shape, whose hits name a triangle instead. */
  child: d.u32,
  id: d.u32,
  group: d.u32,
  friction: d.f32,
  restitution: d.f32,
  /** The slot of the body that this moves with: its own, unless it is a part. */
  owner: d.u32,
  /** An upper bound on the metres that any of its points has moved since the last sleep check. */
  path: d.f32,
  /** Rolling and spinning resistance, in metres: the greatest torque divided by the normal force. */
  resistance: d.vec2f,
  /** Two bodies collide if each one's `group` shares a bit with the other's `mask`. */
  mask: d.u32,
  traits: d.u32,
});
export type Body = d.Infer<typeof Body>;

/** What only a few kernels need to know of a body or a part. */
export const Material = d.struct({
  /** Along the body's own axes. */
  surfaceVelocity: d.vec3f,
  staticFriction: d.f32,
  /** Its mass times the constant of gravitation. */
  attraction: d.f32,
  /** Restitution and drag for particles that hit it. */
  bounce: d.f32,
  drag: d.f32,
  gravityScale: d.f32,
  /** Linear and angular damping, in 1/s: v ← v exp(−damping Δt). */
  damping: d.vec2f,
  /** Its shape's. An edit of the material alone keeps it. */
  volume: d.f32,
  fluidDrag: d.f32,
  flow: d.vec3f,
  fluidDensity: d.f32,
});

/** For a body, where its shape's origin lies in its frame; for a part, where it lies from its owner's origin. */
export const Frame = d.struct({ position: d.vec3f, rotation: d.vec4f });
export type Frame = d.Infer<typeof Frame>;

/** A point of the world: the nearest f32, and what that leaves over. See `bodies/locations.ts`. */
export const Location = d.struct({ position: d.vec3f, remainder: d.vec3f });
export type Location = d.Infer<typeof Location>;

/** A `Location` and a rotation. */
export const WorldPose = d.struct({ position: d.vec3f, rotation: d.vec4f, remainder: d.vec3f });
export type WorldPose = d.Infer<typeof WorldPose>;

/** What the solver reads and writes of a body: one cache line. */
export const Motion = d.struct({
  velocity: d.vec3f,
  spin: d.vec3f,
  /** Translation and rotation vector so far in this step. */
  shift: d.vec3f,
  turn: d.vec3f,
});
export type Motion = d.Infer<typeof Motion>;

export const SubstepState = d.struct({
  /** The change of velocity that external forces cause in one substep. */
  externalDelta: SpatialVector,
  /** Velocity in the current substep before any contact acted. */
  unconstrained: SpatialVector,
  /** See `dynamics/integrate/gyroscope.ts`. Where `jointed.ts` turns the body, w is negative, and xyz is that turn. */
  gyroscope: d.vec4f,
  /** 1 if the substeps move it. This spares each of them a read of its `Body`. */
  moves: d.u32,
  /** Its island's, in this pass. */
  extraSubsteps: d.u32,
});

/** A body as a node of the constraint graph. */
export const Node = d.struct({
  /** Velocity at the start of the step times the time step: the path that its speculative contacts cover. */
  predictedShift: d.vec3f,
  /** Bit mask of the colours of its contacts. */
  colours: atomicU32,
  /** Mass splitting: the summed weights of its overflow contacts with dynamic bodies, and with immovable ones. */
  splitWeights: d.arrayOf(atomicU32, 2),
  /** The highest priorities that contacts have bid for this body. See `graph/bids.ts`. */
  bids: d.arrayOf(atomicU32, 4),
  /** Motion clamping: the fraction of a path segment to remove so that it does not tunnel, as a float's bits. */
  clampShare: atomicU32,
  /** The fraction that it must keep all the same, to stay ahead of what pushes it. */
  pushedShare: atomicU32,
  /** While a new stack is weighed: its supports and its burden, for even rounds and for odd ones. */
  seeds: d.arrayOf(atomicU32, 4),
});
