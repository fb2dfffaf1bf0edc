/**
 * A driven row's impulse λ, at its speed v = s + w λ. Here s is the speed with no impulse, w the inverse effective mass, x
 * the coordinate and h the substep. λ is the sum of:
 *
 *   spring     k h (rest − x) − γ v,    γ = k h² min(k h² w, 1) + c h
 *   motor      up to maxForce h either way, toward its target speed
 *   friction   up to friction h either way, toward 0
 *   limit      whatever keeps x + h v within the limits
 *
 * Each falls as v rises, so there is one solution, which is found by clamping. With γ = k h² + c h the spring would be the
 * implicit Euler soft constraint of Catto, "Soft Constraints: Reinventing the Spring", GDC 2011. That damps it, so here it
 * is only as implicit as stability needs.
 */
import { d, std } from 'typegpu';
import { hasFlag } from '../../core/bodies/flags.ts';
import { FAR } from '../../core/constants.ts';
import { counter } from '../../core/counters.ts';
import { squared, TINY } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import {
  JOINT_LIMIT_ROUNDING,
  JOINT_SURPRISE,
  MAX_MOTOR_GAIN,
  MAX_MOTOR_TURN,
  SERVO_ARRIVAL,
  SERVO_SHARE,
  SERVO_TURN,
} from '../../core/tolerances.ts';
import { ANGULAR, JointKind, Mode } from './constants.ts';
import { slotOf } from './lists.ts';
import type { Row } from './schemas.ts';
import { Joints } from './state.ts';

/**
 * `mass` is how much the impulse would fall for each unit that s rose. `error` is how far it is past a limit, and `excess`
 * how much too fast it is for a limit that was left out. `approach` is the speed at which a limit holds it.
 */
export const Response = d.struct({ impulse: d.f32, mass: d.f32, error: d.f32, excess: d.f32, approach: d.f32 });
export type Response = d.Infer<typeof Response>;

/** A spring's impulse at rest, and its γ. */
function springOf(index: number, stiffness: number, damping: number, stretch: number, inverseMass: number): d.v2f {
  'use gpu';
  const substep = Joints.$.links[index].substep;
  const scaled = stiffness * substep * substep;
  return d.vec2f(-stiffness * substep * stretch, scaled * std.min(scaled * inverseMass, 1) + damping * substep);
}

/** At the most that it may give, a spring is a constant impulse. */
function limitedTo(spring: d.v2f, most: number, speed: number, inverseMass: number): d.v2f {
  'use gpu';
  const impulse = (spring.x - spring.y * speed) / (1 + spring.y * inverseMass);
  return std.select(spring, d.vec2f(std.sign(impulse) * most, 0), std.abs(impulse) > most);
}

/** A ball joint's drive toward its goal. */
function pullOf(index: number, row: Row, speed: number, inverseMass: number): d.v2f {
  'use gpu';
  const pull = Joints.$.jointSpecs[slotOf(index)].pull / squared(row.axis);
  const spring = springOf(index, pull.x, pull.y, row.deflection, inverseMass);
  return limitedTo(spring, pull.z * row.shares.x * Joints.$.links[index].substep, speed, inverseMass);
}

/** A motor that turns is held to what the rows can follow, so that it cannot tear a joint. */
function motorSpeedOf(index: number, axis: number, row: Row, inverseMass: number): number {
  'use gpu';
  const drive = Joints.$.jointSpecs[slotOf(index)].drives[axis];
  const link = Joints.$.links[index];
  const usual = Core.$.params.substep;
  const turns = axis >= ANGULAR;
  const acceleration = std.select(d.f32(FAR), MAX_MOTOR_GAIN / (usual * usual), turns);
  let speed = drive.speed;
  let position = drive.targetPosition;
  if (Joints.$.joints[slotOf(index)].commandedStep === counter(Core.counters.steps) && axis % ANGULAR === 0) {
    const command = Joints.$.joints[slotOf(index)].command;
    speed = std.select(command.x, std.select(d.f32(FAR), speed, position < FAR / 2), command.x > FAR / 2);
    position = command.y;
    if (position < FAR / 2) speed = std.abs(speed);
  }
  let isRunning = speed !== 0;
  if (position < FAR / 2) {
    // A servo goes no faster than half of its force can stop at the target.
    const error = position - row.position;
    isRunning = isRunning && std.abs(error) > SERVO_ARRIVAL;
    const braking = std.sqrt(std.min(drive.maxForce * inverseMass, acceleration) * std.abs(error));
    const fastest = std.select(speed, SERVO_TURN / usual, turns && speed > FAR / 2);
    speed = std.sign(error) * std.min(std.min(std.abs(error) * (SERVO_SHARE / link.substep), braking), fastest);
  }
  if (isRunning) link.isRunning = 1;
  const gain = acceleration * link.substep;
  const most = std.select(d.f32(FAR), MAX_MOTOR_TURN / usual, turns);
  return std.clamp(std.clamp(speed, -most, most), std.min(row.rate, 0) - gain, std.max(row.rate, 0) + gain);
}

/** The row's speed under all but its limits. `spring` is as from `springOf`, and `sprung` the speed under that alone. */
const Driven = d.struct({ spring: d.vec2f, softness: d.f32, sprung: d.f32, speed: d.f32, isHeld: d.bool });
type Driven = d.Infer<typeof Driven>;

function drivenOf(index: number, axis: number, row: Row, speed: number, inverseMass: number): Driven {
  'use gpu';
  const spec = Joints.$.jointSpecs[slotOf(index)];
  const link = Joints.$.links[index];
  const drive = spec.drives[axis];
  // A distance joint's rest is negative if it is the joint's length.
  const rest = std.select(drive.rest, link.length, link.kind === JointKind.distance && drive.rest < 0);
  let spring = springOf(index, drive.stiffness, drive.damping, row.position - rest, inverseMass);
  spring.x += drive.preload * link.substep;
  if (drive.preload !== 0) link.isRunning = 1;
  if (drive.maxSpringForce < FAR) spring = limitedTo(spring, drive.maxSpringForce * link.substep, speed, inverseMass);
  if (spec.pull.z > 0) spring += pullOf(index, row, speed, inverseMass);
  const softness = 1 / (1 + spring.y * inverseMass);
  const sprung = (speed + inverseMass * spring.x) * softness;

  // The motor and friction each hold one speed, as far as their impulses reach.
  const reach = inverseMass * softness * link.substep;
  const motor = std.min(drive.maxForce * reach, FAR);
  const friction = std.min((link.friction * row.shares.y * reach) / squared(row.axis), FAR);
  let target = d.f32(0);
  if (motor > 0) target = motorSpeedOf(index, axis, row, inverseMass);
  const between = sprung + std.select(friction - motor, motor - friction, target > 0);
  const low = std.max(std.min(target, 0), std.min(between, std.max(std.max(target, 0), sprung - motor - friction)));
  const driven = std.min(sprung + motor + friction, low);
  const isHeld = (motor > 0 && driven === target) || (friction > 0 && driven === 0);
  return Driven({ spring, softness, sprung, speed: driven, isHeld });
}

/** From one coordinate up to another. Within rounding it is 0, or a taut rope's tension would jump by an ulp a substep. */
export function gapBetween(low: number, high: number): number {
  'use gpu';
  return std.max(high - low - JOINT_LIMIT_ROUNDING * std.abs(low), 0);
}

/**
 * A limit that is still ahead holds its row at the speed that reaches it, so a wrong guess would drive the row. Before the
 * later rows are solved, a light body can seem to have any speed. So no guess holds a row at much more than its true speed.
 */
export function mostHeldAt(speed: number): number {
  'use gpu';
  return std.abs(speed) + JOINT_SURPRISE;
}

export function driveResponse(index: number, axis: number, row: Row, speed: number, inverseMass: number): Response {
  'use gpu';
  const link = Joints.$.links[index];
  const drive = Joints.$.jointSpecs[slotOf(index)].drives[axis];
  let driven = Driven({ spring: d.vec2f(), softness: 1, sprung: speed, speed, isHeld: false });
  if (hasFlag(link.modes, Mode.drives) || link.friction > 0) driven = drivenOf(index, axis, row, speed, inverseMass);
  const inside = std.clamp(row.position, drive.limits.x, drive.limits.y);
  const range = d.vec2f(-gapBetween(drive.limits.x, inside), gapBetween(inside, drive.limits.y)) * (1 / link.substep);
  const allowed = std.clamp(driven.speed, range.x, range.y);
  const isLikely = std.abs(allowed) <= row.mostHeld;
  const limited = std.select(driven.speed, allowed, isLikely);
  const error = row.position - inside;
  const mass = 1 / std.max(inverseMass, TINY);
  return Response({
    impulse: driven.spring.x - driven.spring.y * limited + (limited - driven.sprung) * (mass / driven.softness),
    mass: std.select(
      driven.spring.y * driven.softness,
      mass,
      driven.isHeld || limited !== driven.speed || range.x === range.y || (error !== 0 && isLikely),
    ),
    error,
    excess: std.abs(limited - allowed),
    approach: std.select(0, limited, limited !== driven.speed),
  });
}
