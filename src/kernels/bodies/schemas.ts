import { d } from 'typegpu';

/** A body or a compound's part, at its centre of mass and along its principal axes. */
export const Body = d.struct({
  position: d.vec3f,
  flags: d.u32,
  rotation: d.vec4f,
  /** As `PreparedShape.size`. */
  size: d.vec3f,
  /** Of the sphere about the centre that holds the shape. */
  radius: d.f32,
  friction: d.f32,
  restitution: d.f32,
  /** Metres that gravity and applied forces can add to this step's travel. */
  slack: d.f32,
  /** The slot of the body that this moves with: its own, unless it is a part. */
  owner: d.u32,
  /** About the body's own axes. Both inverses are zero unless the body is dynamic. */
  inverseInertia: d.vec3f,
  inverseMass: d.f32,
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
