import { d } from 'typegpu';
import { Symmetric } from '../../core/math/symmetric.ts';
import { WorldPose } from '../../core/schemas.ts';

export const Vehicle = d.struct({
  /** Throttle, steering and brake. */
  controls: d.vec3f,
  /** The id of its body, or 0 in a free slot. */
  chassis: d.u32,
  /** Its range of `wheels`. */
  first: d.u32,
  count: d.u32,
  /** 1 until its wheels have been given the speed at which they roll. */
  isNew: d.u32,
  /** 1 if it is solved in this pass, and by how much its chassis' inverse mass is then multiplied. */
  isActive: d.u32,
  split: d.f32,
  inverseMass: d.vec3f,
  inverseInertia: Symmetric,
});

/** A wheel as the host describes it. */
export const WheelSpec = d.struct({
  position: d.vec3f,
  radius: d.f32,
  length: d.f32,
  /** The suspension's ω², and 2ζω. */
  stiffness: d.f32,
  damping: d.f32,
  grip: d.f32,
  maxSteering: d.f32,
  maxTorque: d.f32,
  maxBrake: d.f32,
  /** Its distance to the side of the axle that does not steer, over its distance ahead of it. */
  ackermann: d.f32,
  /** The share of the chassis that it carries is this, dotted with (x, z, 1) of the centre of mass. */
  bearing: d.vec3f,
  vehicle: d.u32,
});

export const Wheel = d.struct({
  spec: WheelSpec,
  /** Of the last substep: along `forward`, `normal` and `side`. */
  forces: d.vec3f,
  /** That of its rim, in m/s. */
  speed: d.f32,
  /** From the chassis' centre of mass to the contact, and from the ground's. */
  arm: d.vec3f,
  angle: d.f32,
  groundArm: d.vec3f,
  /** How far it hung below the top of its travel at the start of this pass. That is past `length` in the air. */
  extension: d.f32,
  /** The contact's, out of the ground; and at an edge, that of the surface beyond it. */
  normal: d.vec3f,
  /** The slots of the shape under it and of its body, or `NONE`. */
  part: d.u32,
  surfaceNormal: d.vec3f,
  ground: d.u32,
  /** The way that it rolls, and the way that it is sprung. */
  forward: d.vec3f,
  sprungMass: d.f32,
  up: d.vec3f,
  friction: d.f32,
  /** The contact's inverse masses, in the order of `forces`. */
  inverseMasses: d.vec3f,
  /** What multiplies the ground's inverse mass, or 0 if that is not dynamic. */
  split: d.f32,
  surfaceVelocity: d.vec3f,
  /** Its slip over its force. */
  compliance: d.f32,
  slip: d.vec2f,
  /** Rolling resistance over the load. */
  resistance: d.f32,
  /** How far it has risen since the start of the pass. */
  rise: d.f32,
});

export const WheelReport = d.struct({
  pose: WorldPose,
  controls: d.vec3f,
  load: d.f32,
  slip: d.vec2f,
  ground: d.u32,
  compression: d.f32,
  spin: d.f32,
});
