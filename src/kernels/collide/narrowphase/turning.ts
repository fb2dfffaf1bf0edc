/**
 * Pairs that turn so fast that their points' paths are far from straight. In B's frame, along a direction n that is
 * fixed there, A's surface comes closer by at most
 *
 *   u t + a t² / 2,    u = n · v + the most of n · (ω × p) over A's points p
 *
 * where v and ω are A's relative velocities, and a bounds its points' acceleration. Advancing by that can miss no hit
 * (Mirtich, "Impulse-based Dynamic Simulation of Rigid Body Systems", 1996).
 */
import { d, std } from 'typegpu';
import { kindOf } from '../../core/bodies/flags.ts';
import { twistOf } from '../../core/bodies/slender.ts';
import { largest, largestAxis, middleOf, squared, TINY } from '../../core/math/vector.ts';
import { compose, conjugate, rotate, unrotate } from '../../core/math/quaternion.ts';
import { Core } from '../../core/state.ts';
import { IDLE_SPIN_ANGLE, IDLE_SPIN_SHIFT, MIN_CLOSING_SPEED, OFF_AXIS_SHARE } from '../../core/tolerances.ts';
import { isRound, swingRadius } from '../../shapes/kinds.ts';
import { Kind } from '../../shapes/registry.ts';
import { leverOf, marginOf, tumbleOf, Velocities } from '../pairs/motion.ts';
import { Pairs } from '../pairs/state.ts';
import type { CollisionInput } from './input.ts';

/** Along B's axes at the start of the step. `acceleration` is 0 for a pair whose paths are nearly straight. */
export const Turning = d.struct({
  leverA: d.vec3f,
  acceleration: d.f32,
  leverB: d.vec3f,
  isFast: d.u32,
  twistA: d.vec3f,
  twistB: d.vec3f,
});
export type Turning = d.Infer<typeof Turning>;

/** The greatest centripetal acceleration of a shape's points, but for those further than `reach` from its centre. */
function bendOf(slot: number, lever: d.v3f, reach: number): number {
  'use gpu';
  const body = Core.$.bodies[slot];
  return (
    squared(Core.$.motions[slot].spin) * (std.length(lever) + std.min(swingRadius(body.flags, body.radius), reach))
  );
}

export function turningOf(index: number, input: CollisionInput, velocities: Velocities): Turning {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  const a = Core.$.bodies[pair.a];
  const b = Core.$.bodies[pair.b];
  const timeStep = Core.$.params.timeStep;
  const least = (2 * marginOf(pair.a, pair.b)) / (timeStep * timeStep);
  const leverA = leverOf(pair.a);
  const leverB = leverOf(pair.b);
  const reach = std.length(input.offset) + a.radius;
  const turning = Turning();
  if (std.max(bendOf(pair.a, leverA, a.radius), bendOf(pair.b, leverB, reach)) <= least) return turning;
  turning.isFast = 1;
  turning.leverA = unrotate(b.rotation, leverA);
  turning.leverB = unrotate(b.rotation, leverB);
  turning.twistA = unrotate(b.rotation, twistOf(pair.ownerA, Core.$.motions[pair.a].spin));
  turning.twistB = unrotate(b.rotation, twistOf(pair.ownerB, Core.$.motions[pair.b].spin));
  const rateA = std.length(velocities.spinA);
  const rateB = std.length(velocities.spinB);
  const tumbleA = std.length(tumbleOf(a.flags, velocities.spinA, input.turn));
  const tumbleB = std.length(tumbleOf(b.flags, velocities.spinB, d.vec4f(0, 0, 0, 1)));
  const ofCentres = rateA * rateA * std.length(leverA) + rateB * rateB * std.length(leverB);
  const speed = std.length(velocities.linear) + ofCentres * timeStep;
  const ofA = tumbleA * a.radius * (rateA + 2 * tumbleB);
  const acceleration = ofCentres + ofA + tumbleB * (rateB * (reach + speed * timeStep) + 2 * speed);
  turning.acceleration = std.select(0, acceleration, acceleration > least);
  return turning;
}

/**
 * The rotation that takes a slender body's long axis back to where it began the step, given its turn since then. The solver
 * has its inertia as it was there, and a point off that axis would only set it twisting. All is along the axes of `frame`.
 */
export function backToAxis(slot: number, frame: d.v4f, turn: d.v4f): d.v4f {
  'use gpu';
  const body = Core.$.bodies[slot];
  const middle = middleOf(body.inverseInertia);
  // The sine of half the angle that may stay.
  const allowed = (OFF_AXIS_SHARE / 2) * std.sqrt(middle / std.max(largest(body.inverseInertia) - middle, TINY));
  let back = d.vec4f(0, 0, 0, 1);
  if (middle > 0 && squared(turn.xyz) > allowed * allowed) {
    const axis = rotate(compose(conjugate(frame), body.rotation), largestAxis(body.inverseInertia));
    const turned = rotate(turn, axis);
    const whole = std.normalize(d.vec4f(std.cross(turned, axis), std.max(1 + std.dot(turned, axis), 1e-6)));
    back = std.normalize(std.mix(whole, back, allowed / std.max(std.length(whole.xyz), allowed)));
  }
  return back;
}

/** The bound u. `input` and `normal` are in B's frame, which has turned by `turnB`; `linear` is the centres' velocity. */
export function closingBound(
  index: number,
  input: CollisionInput,
  normal: d.v3f,
  turnB: d.v4f,
  velocities: Velocities,
): number {
  'use gpu';
  const a = Core.$.bodies[Pairs.$.pairs[index].a];
  const flagsB = Core.$.bodies[Pairs.$.pairs[index].b].flags;
  const tumbleB = tumbleOf(flagsB, unrotate(turnB, velocities.spinB), d.vec4f(0, 0, 0, 1));
  const tumble = tumbleOf(a.flags, unrotate(turnB, velocities.spinA) - tumbleB, input.turn);
  const across = unrotate(input.turn, std.cross(normal, tumble));
  const extents = a.size + d.vec3f(0, a.size.x * d.f32(kindOf(a.flags) === Kind.capsule), 0);
  const ofTurning = std.min(std.dot(std.abs(across), extents), std.length(across) * a.radius);
  return std.dot(normal, unrotate(turnB, velocities.linear) - std.cross(tumbleB, input.offset)) + ofTurning;
}

/** The time in which u t + a t² / 2 reaches a positive distance. */
export function timeToClose(distance: number, speed: number, acceleration: number): number {
  'use gpu';
  const root = std.sqrt(speed * speed + 2 * acceleration * std.max(distance, 0));
  return std.select(
    (root - speed) / acceleration,
    (2 * distance) / std.max(root + speed, MIN_CLOSING_SPEED),
    speed > 0,
  );
}

function idleSpinOf(slot: number, spin: d.v3f, turn: d.v4f): d.v3f {
  'use gpu';
  const flags = Core.$.bodies[slot].flags;
  const idle = spin - tumbleOf(flags, spin, turn);
  const isFast = std.length(idle) * Core.$.params.timeStep > IDLE_SPIN_ANGLE;
  return idle * d.f32(isFast && isRound(kindOf(flags)));
}

/** Each round shape's spin about its own axis, if that is fast. */
export function idleSpinsOf(
  index: number,
  input: CollisionInput,
  turnA: d.v4f,
  turnB: d.v4f,
  velocities: Velocities,
): Velocities {
  'use gpu';
  const pair = Pairs.$.pairs[index];
  if (!isRound(input.a.kind) && !isRound(input.b.kind)) return Velocities();
  return Velocities({
    linear: d.vec3f(),
    spinA: idleSpinOf(pair.a, velocities.spinA, turnA),
    spinB: idleSpinOf(pair.b, velocities.spinB, turnB),
  });
}

/**
 * A round shape's normals all meet its axis. A closest point that is found a little way round its rim does not, and its
 * spin would seem to close the gap. This moves the point, given from A's centre, until the spin does not.
 */
export function ontoIdleAxes(index: number, idle: Velocities, normal: d.v3f, arm: d.v3f, point: d.v3f): d.v3f {
  'use gpu';
  const across = std.cross(normal, idle.spinA - idle.spinB);
  const speed = std.dot(normal, std.cross(idle.spinA, point) - std.cross(idle.spinB, arm + point));
  const most = IDLE_SPIN_SHIFT * Core.$.bodies[Pairs.$.pairs[index].a].radius * std.length(across);
  return (
    point - across * std.select(0, speed / std.max(std.dot(across, across), MIN_CLOSING_SPEED), std.abs(speed) < most)
  );
}
