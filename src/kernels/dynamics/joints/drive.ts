/**
 * Springs, motors and limits on a joint's free coordinate x, with speed v, inverse effective mass w and substep h.
 *
 *   spring   λs = (k h (rest − x) − γ v) / (1 + γ w),    γ = k h² min(k h² w, 1) + c h
 *   motor    λm = clamp((target − v) / w − λs, −maxForce h, maxForce h)
 *   limit    λl = (clamp(v′, low, high) − v′) / w,       v′ = v + w (λs + λm)
 *
 * With γ = k h² + c h the spring would be the implicit Euler soft constraint of Catto, "Soft Constraints: Reinventing
 * the Spring", GDC 2011. That damps it, so here it is only as implicit as stability needs.
 */
import { d, std } from 'typegpu';
import { FAR } from '../../core/constants.ts';
import { substepLength } from '../../core/substeps.ts';
import { SERVO_SHARE } from '../../core/tolerances.ts';
import { Joints } from './state.ts';

/**
 * A row's impulse and resulting speed. `holdsSpeed` is 1 if the row fixes that speed, and 0 if it applies a set impulse.
 */
export const RowResult = d.struct({ impulse: d.f32, speed: d.f32, holdsSpeed: d.f32 });
export type RowResult = d.Infer<typeof RowResult>;

/** Adds the impulse that clamps the speed to a range. */
export function applyLimit(before: RowResult, inverseEffectiveMass: number, range: d.v2f): RowResult {
  'use gpu';
  const speed = std.min(std.max(before.speed, range.x), range.y);
  return RowResult({
    impulse: before.impulse + (speed - before.speed) / inverseEffectiveMass,
    speed,
    holdsSpeed: std.select(before.holdsSpeed, 1, speed !== before.speed || range.x === range.y),
  });
}

/** The impulse of a link's spring, and then its motor. */
export function applyDrive(at: number, speed: number, inverseEffectiveMass: number): RowResult {
  'use gpu';
  const link = Joints.$.links[at];
  const drive = link.drive;
  const substep = substepLength();
  const stiffness = drive.stiffness * substep * substep;
  const gamma = stiffness * std.min(stiffness * inverseEffectiveMass, 1) + drive.damping * substep;
  const spring =
    (drive.stiffness * substep * (drive.rest - link.position) - gamma * speed) / (1 + gamma * inverseEffectiveMass);

  const maxImpulse = drive.maxForce * substep;
  let targetSpeed = drive.speed;
  if (drive.targetPosition < FAR / 2) {
    // Servo: no faster than the speed from which half of the maximum force stops it at the target.
    const error = drive.targetPosition - link.position;
    const brakingSpeed = std.sqrt(std.min(drive.maxForce * inverseEffectiveMass, FAR) * std.abs(error));
    targetSpeed =
      std.sign(error) * std.min(std.min(std.abs(error) * (SERVO_SHARE / substep), brakingSpeed), drive.speed);
  }
  const needed = (targetSpeed - speed) / inverseEffectiveMass - spring;
  const impulse = spring + std.clamp(needed, -maxImpulse, maxImpulse);
  return RowResult({
    impulse,
    speed: speed + impulse * inverseEffectiveMass,
    holdsSpeed: d.f32(std.abs(needed) < maxImpulse),
  });
}
