/**
 * Speculative contacts (Catto, "Continuous Collision", GDC 2013), taken at the time of
 * impact. That time is estimated much as in conservative advancement (Mirtich, "Impulse-based Dynamic Simulation of
 * Rigid Body Systems", 1996), but with each point's actual closing speed u, not a bound:
 *
 *   u = n · (vA - vB + ωA × rA - ωB × rB)
 *   t ← t + min over points of (separation + overshoot) / u
 *
 * The separation that the solver gets is extrapolated back to the start of the step: separation + u t.
 */
import { tgpu, d, std } from 'typegpu';
import { swingAfterTwist } from '../../core/bodies/slender.ts';
import { FAR } from '../../core/constants.ts';
import { compose, conjugate, rotate, unrotate } from '../../core/math/quaternion.ts';
import { squared } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { FACE_BIAS_SHARE, MIN_CLOSING_SPEED, OVERSHOOT_SHARE, REVERSED_COSINE, SLOP } from '../../core/tolerances.ts';
import { hasEdges } from '../../shapes/kinds.ts';
import { marginOf, solvedVelocitiesOf, sweepOf, Velocities, velocitiesOf } from '../pairs/motion.ts';
import { Pairs } from '../pairs/state.ts';
import { ContactPoints, isPoint, NO_POINT } from '../reduce/points.ts';
import { CollisionInput } from './input.ts';
import { backToAxis, closingBound, idleSpinsOf, ontoIdleAxes, timeToClose, turningOf } from './turning.ts';

export const MAX_ADVANCES = 6;
const MAX_TURNING_ADVANCES = 48;

/**
 * How fast the bodies close at a point, given from A's centre. `arm` leads from B's centre to A's. Points that have one normal
 * share all but the last product.
 */
export function closingSpeed(velocities: Velocities, normal: d.v3f, arm: d.v3f, point: d.v3f): number {
  'use gpu';
  const atCentre = std.dot(normal, velocities.linear - std.cross(velocities.spinB, arm));
  return atCentre + std.dot(std.cross(normal, velocities.spinA - velocities.spinB), point);
}

/** `collide` need give only the closest points, if `toManifold` makes a manifold of them. */
export interface Method {
  readonly collide: (input: CollisionInput) => ContactPoints;
  readonly toManifold?: (input: CollisionInput, nearest: ContactPoints) => ContactPoints;
  /** Of a triangle. It is found at the start of the step, as a later pose may have passed through the one beside it. */
  readonly sideOf?: (input: CollisionInput, nearest: ContactPoints) => number;
  readonly maxPoints: 1 | 4;
}

/**
 * `arm` is as in `Manifold`, and `gap` is at the start of the step. `axis` is the normal of the closest points, which
 * `toManifold` may have replaced, with the separation along it in w. For a sensor, `count` is 1 if they overlapped.
 */
export const StepContact = d.struct({ contact: ContactPoints, arm: d.vec3f, gap: d.f32, axis: d.vec4f, count: d.u32 });
export type StepContact = d.Infer<typeof StepContact>;

/**
 * Makes the function that collides a pair's shapes over a step. If they will hit within it, they are advanced to the
 * time of impact and collided again, so that the normal is the impact's, and a near miss makes no contact. A sensor's
 * pair goes through the same loop after the solver, only to see whether it overlapped.
 */
export function advanceWith({
  collide,
  toManifold,
  sideOf,
  maxPoints,
}: Method): (index: number, given: CollisionInput, isSensing: number) => StepContact {
  const usesGjk = toManifold !== undefined;
  const hasSides = sideOf !== undefined;
  const pointsFound = usesGjk ? 1 : maxPoints;

  /** Along B's axes at the start of the step, for points that were found once it had turned and A had swung. */
  function atStart(found: ContactPoints, turnB: d.v4f, swingA: d.v3f): ContactPoints {
    'use gpu';
    const result = ContactPoints(found);
    result.normal = rotate(turnB, found.normal);
    for (const k of tgpu.unroll(std.range(maxPoints)))
      result.points[k] = d.vec4f(rotate(turnB, found.points[k].xyz) + swingA, found.points[k].w);
    return result;
  }

  return (index, given, isSensing) => {
    'use gpu';
    const pair = Pairs.$.pairs[index];
    const start = CollisionInput(given);
    const margin = marginOf(pair.a, pair.b);
    let velocities = velocitiesOf(pair.a, pair.b);
    let sweep = sweepOf(pair.a, pair.b);
    if (isSensing !== 0) {
      velocities = solvedVelocitiesOf(pair.a, pair.b);
      sweep += std.length(velocities.linear) * Core.$.params.timeStep;
      start.reach += sweep;
    }
    const overshoot = std.select(d.f32(0), OVERSHOOT_SHARE * margin, hasEdges(start.a.kind));
    const turning = turningOf(index, start, velocities);
    const timeStep = Core.$.params.timeStep;

    const input = CollisionInput(start);
    let result = ContactPoints();
    let arm = d.vec3f(start.offset);
    let turnA = d.vec4f(0, 0, 0, 1);
    let turnB = d.vec4f(0, 0, 0, 1);
    let swingA = d.vec3f();
    let swingB = d.vec3f();
    let time = d.f32(0);
    let gap = d.f32(0);
    // Positive while a pair that turns fast is known to be apart: its least gap so far.
    let clearance = d.f32(0);
    // The last advance's time, which is negative once it has been taken back.
    let stride = d.f32(0);
    for (let advance = 1; advance <= MAX_TURNING_ADVANCES; advance++) {
      result = collide(input);
      gap = std.select(gap, result.gap, advance === 1);
      if (hasSides && advance === 1) input.side = sideOf(input, result);
      let timeToImpact = d.f32(FAR);
      const now = Velocities(velocities);
      if (turning.isFast !== 0) {
        now.spinA += rotate(turnA, turning.twistA) - turning.twistA;
        now.spinB += rotate(turnB, turning.twistB) - turning.twistB;
      }
      if (turning.acceleration > 0 && gap > SLOP) {
        clearance = std.min(std.select(clearance, gap, advance === 1), result.gap);
        // So many steps mean that it only skims the other, and is not closing.
        if (clearance <= 0 || advance === MAX_TURNING_ADVANCES) break;
        now.linear += std.cross(now.spinA, swingA) - std.cross(now.spinB, swingB);
        const speed = closingBound(index, input, result.normal, turnB, now);
        if (time + timeToClose(result.gap / 2, speed, turning.acceleration) >= timeStep) break;
        timeToImpact = timeToClose(result.gap + OVERSHOOT_SHARE * margin, speed, turning.acceleration);
        timeToImpact = std.min(timeToImpact, timeStep - time);
      } else if (maxPoints > 1 && stride > 0 && std.dot(result.normal, input.guess) < REVERSED_COSINE) {
        // Another point closed faster than the nearest, and took a thin shape past its middle.
        timeToImpact = -stride;
        result.normal = d.vec3f(input.guess);
      } else {
        if (stride < 0) break;
        // A top turns about its momentum and not its spin, so its pose later in the step would be guessed wrong.
        if (turning.isFast !== 0 && gap <= SLOP) break;
        let seen = ContactPoints(result);
        if (time > 0) seen = atStart(result, turnB, swingA);
        for (const k of tgpu.unroll(std.range(pointsFound))) {
          const speed = closingSpeed(now, seen.normal, arm, seen.points[k].xyz);
          timeToImpact = std.min(timeToImpact, (result.points[k].w + overshoot) / std.max(speed, MIN_CLOSING_SPEED));
        }
        const isSlow = timeToImpact * sweep < FACE_BIAS_SHARE * margin * timeStep;
        if (advance === MAX_ADVANCES || isSlow || time + timeToImpact > timeStep) break;
      }
      time += timeToImpact;
      stride = timeToImpact;
      arm = start.offset + velocities.linear * time;
      turnA = swingAfterTwist(velocities.spinA * time, turning.twistA * time);
      turnB = swingAfterTwist(velocities.spinB * time, turning.twistB * time);
      let offset = d.vec3f(arm);
      if (squared(turning.leverA) + squared(turning.leverB) > 0) {
        arm += (std.cross(velocities.spinB, turning.leverB) - std.cross(velocities.spinA, turning.leverA)) * time;
        swingA = rotate(turnA, turning.leverA) - turning.leverA;
        swingB = rotate(turnB, turning.leverB) - turning.leverB;
        offset = arm + swingA - swingB;
      }
      input.offset = unrotate(turnB, offset);
      input.turn = compose(conjugate(turnB), compose(turnA, start.turn));
      input.guess = d.vec3f(result.normal);
    }
    const axis = d.vec4f(rotate(turnB, result.normal), result.gap);
    let count = d.u32(result.gap <= std.select(0, 2 * start.faceBias, time > 0));
    if (isSensing === 0) {
      let backA = d.vec4f(0, 0, 0, 1);
      let backB = d.vec4f(0, 0, 0, 1);
      if (time > 0) {
        backA = backToAxis(pair.ownerA, Core.$.bodies[pair.b].rotation, turnA);
        backB = backToAxis(pair.ownerB, Core.$.bodies[pair.b].rotation, turnB);
      }
      let idle = Velocities();
      if (usesGjk) {
        idle = idleSpinsOf(index, input, compose(backA, compose(turnA, start.turn)), compose(backB, turnB), velocities);
        // The closest point must be the manifold's first, as it is the only one that such spin does not move.
        if (squared(idle.spinA) + squared(idle.spinB) > 0) input.faceBias = 0;
        // An overlap that only the advance has made does not count as deep.
        if (hasSides) input.shallow += std.max(std.min(gap, 0) - result.gap, 0);
        result = toManifold(input, result);
      }

      if (time > 0) result = atStart(result, turnB, swingA);
      if (std.min(backA.w, backB.w) < 1) {
        const onB = rotate(backB, result.points[0].xyz + arm + turning.leverB) - turning.leverB;
        for (const k of tgpu.unroll(std.range(maxPoints)))
          result.points[k] = d.vec4f(
            rotate(backA, result.points[k].xyz + turning.leverA) - turning.leverA,
            result.points[k].w,
          );
        arm = onB - result.points[0].xyz;
      }
      count = 0;
      for (const k of tgpu.unroll(std.range(maxPoints))) {
        let point = d.vec3f(result.points[k].xyz);
        if (usesGjk && k === 0) point = ontoIdleAxes(index, idle, result.normal, arm, point);
        const separation = result.points[k].w;
        const speed = closingSpeed(velocities, result.normal, arm, point);
        let before = std.max(separation + speed * time, std.min(separation, gap));
        if (clearance > 0) before = std.max(before, speed * timeStep + clearance / 2);
        if (usesGjk && k > 0) before += 2 * std.max(closingSpeed(idle, result.normal, arm, point), 0) * timeStep;
        count += d.u32(isPoint(result.points[k]));
        result.points[k] = std.select(NO_POINT, d.vec4f(point, before), isPoint(result.points[k]));
      }
      axis.w += std.max(closingSpeed(velocities, axis.xyz, arm, result.points[0].xyz), 0) * time;
      if (result.points[0].w > start.reach && time === 0) count = 0;
    }
    return StepContact({ contact: result, arm, gap, axis, count });
  };
}
