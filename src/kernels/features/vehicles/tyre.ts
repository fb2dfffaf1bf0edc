/**
 * A tyre and its wheel, over one substep. With the contact's velocities u before its impulse P, its inverse masses W, and
 * the rim's speed s, along and across the wheel:
 *
 *   slip = u + W P − (s, 0) = −(γ + t) P,    m Δs = drive + brake − P.x.
 *
 * γ is the tyre's compliance, which grows with its speed, so that a force calls for a slip ratio or a slip angle. t is 0
 * inside the friction circle, and otherwise what puts P on it. That is a trust-region problem, which Newton's method on
 * 1 / |P| solves in a few rounds (Moré and Sorensen, "Computing a Trust Region Step", 1983). A sliding tyre then opposes
 * its slip exactly, though the wheel is far lighter than the car.
 */
import { d, std } from 'typegpu';
import { TINY } from '../../core/math/vector.ts';

const ROUNDS = 4;

export const Tyre = d.struct({
  velocity: d.vec2f,
  /** W + γ. */
  inverseMasses: d.vec2f,
  /** The wheel's inertia over its radius squared, and its momentum at the rim with the drive's impulse. */
  mass: d.f32,
  momentum: d.f32,
  /** The greatest impulses of the brake and of friction. */
  brake: d.f32,
  limit: d.f32,
});
export type Tyre = d.Infer<typeof Tyre>;

export function tyreImpulse(tyre: Tyre): d.v2f {
  'use gpu';
  let impulse = d.vec2f();
  let sliding = d.f32(0);
  for (let round = 0; round < ROUNDS; round++) {
    const inverseMasses = tyre.inverseMasses + d.vec2f(sliding);
    impulse = std.neg(tyre.velocity) / inverseMasses;
    const held = impulse.x - tyre.momentum;
    if (std.abs(held) > tyre.brake) {
      inverseMasses.x += 1 / tyre.mass;
      impulse.x = ((tyre.momentum + std.sign(held) * tyre.brake) / tyre.mass - tyre.velocity.x) / inverseMasses.x;
    }
    const size = std.length(impulse);
    if (size <= tyre.limit && round === 0) return impulse;
    const direction = impulse / std.max(size, TINY);
    sliding = std.max(
      sliding + (size / tyre.limit - 1) / std.max(std.dot(direction, direction / inverseMasses), TINY),
      0,
    );
  }
  return impulse * std.min(tyre.limit / std.max(std.length(impulse), TINY), 1);
}

/** The rim's speed after the ground has given this impulse along the wheel. */
export function rimSpeed(tyre: Tyre, impulse: number): number {
  'use gpu';
  const momentum = tyre.momentum - impulse;
  return (momentum - std.clamp(momentum, -tyre.brake, tyre.brake)) / tyre.mass;
}
