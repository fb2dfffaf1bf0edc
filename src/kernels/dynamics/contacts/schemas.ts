import { d } from 'typegpu';

/** A spatial vector's six components summed in fixed point, each as a coarse and a fine word. */
export const Accumulator = d.struct({ words: d.arrayOf(d.atomic(d.i32), 12), isPending: d.atomic(d.u32) });

/** A contact constraint for this step, in world space. All of its rows act at one centre. */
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
  frictionImpulse: d.vec3f,
  /** Along the normal, in one substep. */
  impulse: d.f32,
  /** Effective mass across the normal: the 2 by 2 matrix's xx, yy and xy. */
  frictionMass: d.vec3f,
  /** Effective mass at `twistRadius`, and a bound on the least in any of the three directions of `frictionImpulse`. */
  twistMass: d.f32,
  slidingMass: d.f32,
  /** The points' mean distance from the centre. */
  twistRadius: d.f32,
  /** Rolling resistance in metres. */
  rolling: d.f32,
  /** A's translation locks, then B's, and the bits that `velocities.ts` names. */
  massFlags: d.u32,
  /** The slip that a unit normal impulse causes, which is also the normal velocity for each unit of `frictionImpulse`. */
  coupling: d.vec3f,
  /** As of the last sweep: the change of its impulses over its effective mass, and its overlap, or minus its gap. */
  errors: d.vec2f,

  // Most solves read none of the rest.
  /** About the tangent and bitangent. */
  rollingImpulse: d.vec2f,
  restitution: d.f32,
  /** Time of impact, in seconds into the step; negative if there is none. */
  impactTime: d.f32,
  pairHash: d.u32,
  /** The slot whose axes the manifold uses. */
  frame: d.u32,
  /** For A and B, the contact's fraction of the body's split mass. */
  shares: d.vec2f,
  /** The inertia that rolling resistance acts on. */
  rollingMass: d.f32,
  /** The impulse of this step's bounces and transient impulses, which the warm start leaves out. */
  impactImpulse: d.f32,
  /** The next in A's and in B's list of contacts. See `clusters/schemas.ts`. */
  nextEnds: d.vec2u,
  /** The time of the latest bounce that it could keep a body from, and 1 if its next impact does that. */
  blocksUntil: d.f32,
  isBlocking: d.u32,
});
export type Contact = d.Infer<typeof Contact>;

/** The points of a contact that has several, one in each component. */
export const Patch = d.struct({
  /** From the contact's centre, along its tangent and bitangent. */
  u: d.vec4f,
  v: d.vec4f,
  masses: d.vec4f,
  /** At the start of the step. */
  separations: d.vec4f,
  impulses: d.vec4f,
  /** The normal velocity at one point for a unit impulse at another: of points 0 and 1, 2 or 3, and of 1 and 2, 1 and 3, 2 and 3. */
  firstCouplings: d.vec3f,
  laterCouplings: d.vec3f,
  /** As `Contact.coupling`, for the normal impulse's two moments. */
  couplingU: d.vec3f,
  couplingV: d.vec3f,
  /** Of any contact with `Trait.surface`: the slot of A's shape. B's is the contact's `frame`. */
  partA: d.u32,
  /** Of any `CONVEYED` contact, even with one point: B's surface velocity less A's, along the tangent and bitangent. */
  surfaceSlip: d.vec2f,
});

/** What a body is doing at up to two one-way surfaces in this pass. See `one-way.ts`. */
export const OneWayMarks = d.struct({ words: d.arrayOf(d.atomic(d.u32), 2) });
