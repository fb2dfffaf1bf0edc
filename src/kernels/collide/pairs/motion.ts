/**
 * Bounds on a pair's relative motion, as in conservative advancement (Mirtich, "Impulse-based Dynamic Simulation of
 * Rigid Body Systems", 1996). In a step, two surfaces close by at most (|vA - vB| + |ωA| rA + |ωB| rB) Δt.
 */
import { d, std } from 'typegpu';
import { displacementOf } from '../../core/bodies/displacement.ts';
import { hasFlag, kindOf, marginFor } from '../../core/bodies/flags.ts';
import { offsetBetween } from '../../core/bodies/locations.ts';
import { FAR, Flag } from '../../core/constants.ts';
import { compose, conjugate, rotate, unrotate } from '../../core/math/quaternion.ts';
import { smallest } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { CURVED_REUSE_SHARE, REUSE_SHARE, THIN_REUSE_SHARE } from '../../core/tolerances.ts';
import { isBall, isPolytope, isRound, swingRadius } from '../../shapes/kinds.ts';
import { Kind } from '../../shapes/registry.ts';

const Pose = d.struct({ offset: d.vec3f, turn: d.vec4f });

/** Body a's pose in body b's frame. */
export function relativePose(a: number, b: number): d.Infer<typeof Pose> {
  'use gpu';
  const bodyA = Core.$.bodies[a];
  const bodyB = Core.$.bodies[b];
  return Pose({
    offset: unrotate(bodyB.rotation, offsetBetween(b, a)),
    turn: compose(conjugate(bodyB.rotation), bodyA.rotation),
  });
}

/** The most that two bodies' surfaces can close in this step at their present velocities. */
export function sweepOf(a: number, b: number): number {
  'use gpu';
  const bodyA = Core.$.bodies[a];
  const bodyB = Core.$.bodies[b];
  const motionA = Core.$.motions[a];
  const motionB = Core.$.motions[b];
  const leverB = std.min(swingRadius(bodyB.flags, bodyB.radius), std.length(offsetBetween(b, a)) + bodyA.radius);
  const swing = std.length(motionA.spin) * swingRadius(bodyA.flags, bodyA.radius) + std.length(motionB.spin) * leverB;
  return (std.distance(motionA.velocity, motionB.velocity) + swing) * Core.$.params.timeStep;
}

/** From the centre that a compound's part turns about to its own, in the world. */
export function leverOf(slot: number): d.v3f {
  'use gpu';
  const body = Core.$.bodies[slot];
  if (!hasFlag(body.flags, Flag.part)) return d.vec3f();
  return offsetBetween(body.owner, slot);
}

/** The part of a spin that moves a shape's surface. Spinning about its own axis leaves a wheel where it is. */
export function tumbleOf(flags: number, spin: d.v3f, turn: d.v4f): d.v3f {
  'use gpu';
  const axis = rotate(turn, d.vec3f(0, 1, 0));
  return (spin - axis * (std.dot(spin, axis) * d.f32(isRound(kindOf(flags))))) * d.f32(!isBall(flags));
}

export function marginOf(a: number, b: number): number {
  'use gpu';
  return marginFor(std.min(Core.$.bodies[a].radius, Core.$.bodies[b].radius));
}

/** A hull's least half extent, and `FAR` for any other shape. */
function hullThickness(slot: number): number {
  'use gpu';
  const body = Core.$.bodies[slot];
  return std.select(d.f32(FAR), smallest(body.size), kindOf(body.flags) === Kind.hull);
}

/** How far two bodies may move before their manifold is out of date. With three points or more, they lie face to face. */
export function reuseLimitOf(a: number, b: number, points: number): number {
  'use gpu';
  const share = std.select(CURVED_REUSE_SHARE, REUSE_SHARE, points > 2 || isPolytope(kindOf(Core.$.bodies[a].flags)));
  return std.min(marginOf(a, b) * share, THIN_REUSE_SHARE * std.min(hullThickness(a), hullThickness(b)));
}

/** The gap within which two bodies need a contact in this step. */
export function speculativeDistanceOf(a: number, b: number): number {
  'use gpu';
  return marginOf(a, b) + std.max(Core.$.bodies[a].slack, Core.$.bodies[b].slack) + sweepOf(a, b);
}

/** The two bodies' velocities along B's axes at the start of the step; `linear` is A's relative to B's. */
export const Velocities = d.struct({ linear: d.vec3f, spinA: d.vec3f, spinB: d.vec3f });
export type Velocities = d.Infer<typeof Velocities>;

export function velocitiesOf(a: number, b: number): Velocities {
  'use gpu';
  const rotation = Core.$.bodies[b].rotation;
  return Velocities({
    linear: unrotate(rotation, Core.$.motions[a].velocity - Core.$.motions[b].velocity),
    spinA: unrotate(rotation, Core.$.motions[a].spin),
    spinB: unrotate(rotation, Core.$.motions[b].spin),
  });
}

/** As `velocitiesOf`, but with the linear velocity taken from the displacements of the solved step. */
export function solvedVelocitiesOf(a: number, b: number): Velocities {
  'use gpu';
  const velocities = velocitiesOf(a, b);
  const displacement = displacementOf(Core.$.bodies[a].owner) - displacementOf(Core.$.bodies[b].owner);
  velocities.linear = unrotate(Core.$.bodies[b].rotation, displacement) * (1 / Core.$.params.timeStep);
  return velocities;
}
