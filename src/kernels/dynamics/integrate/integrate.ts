import { d, std } from 'typegpu';
import { keepBlockActive } from '../../core/bodies/active-blocks.ts';
import { displacementOf, velocityOf } from '../../core/bodies/displacement.ts';
import { areOutOfRange, quarantine } from '../../core/bodies/faults.ts';
import { isAwakeBody } from '../../core/bodies/filter.ts';
import { hasFlag, isPresent, kindOf, marginFor } from '../../core/bodies/flags.ts';
import { angularResponseOf } from '../../core/bodies/impulses.ts';
import { locationAt, locationOf, moved, roundingAt, setLocation } from '../../core/bodies/locations.ts';
import { freeAxes } from '../../core/bodies/locks.ts';
import { twistOf } from '../../core/bodies/slender.ts';
import { Flag, SUBSTEPS, Trait } from '../../core/constants.ts';
import { counter, maxCounter, setCounter } from '../../core/counters.ts';
import { wideKernel } from '../../core/kernel.ts';
import { compose, rotate, rotationBy, scaleAlongAxes, unrotate } from '../../core/math/quaternion.ts';
import { plusScaled, SpatialVector } from '../../core/math/spatial.ts';
import { largest, smallest, squared } from '../../core/math/vector.ts';
import { Motion, type Location } from '../../core/schemas.ts';
import { Core } from '../../core/state.ts';
import { substepLengthOf } from '../../core/substeps.ts';
import { MIN_GYROSCOPE_TWIST } from '../../core/tolerances.ts';
import { worldExtents } from '../../shapes/convex.ts';
import { fillsSize } from '../../shapes/kinds.ts';
import { isFree } from '../graph/colouring.ts';
import { Impacts } from '../impacts/state.ts';
import { rotateFreely, RotationState, turnedBy } from './free-rotation.ts';
import { carried, finishGyroscope, gyroscopeOf, halfNutationOf, leadGyroscope, toEnd, toMiddle } from './gyroscope.ts';
import { Integrate } from './state.ts';

/*
 * Semi-implicit (symplectic) Euler with substeps of length h (Macklin et al., "Small Steps in Physics Simulation",
 * 2019):
 *
 *   v ← v + h M⁻¹ f,   solve constraints,   Δx ← Δx + h v.
 *
 * Forces are constant over a step, and poses move once, by Δx, at its end. Every kernel here writes only its own body's
 * records, and atomic flags.
 *
 * Mutual gravity is evaluated where the bodies will be half way through the step. That is drift-kick-drift leapfrog,
 * which is symplectic and keeps no state. Substeps move a body a h Δt / 2 further than leapfrog does, so a free body
 * starts that far back. One with contacts cannot, so its force is evaluated h / 2 earlier.
 */

/** Applies damping and locks to a body's velocity. */
function applyDampingAndLocks(slot: number): void {
  'use gpu';
  const traits = Core.$.bodies[slot].traits;
  const motion = Core.$.motions[slot];
  const kept = std.exp(Core.$.materials[slot].damping * -Core.$.params.timeStep);
  motion.velocity *= freeAxes(traits) * kept.x;
  motion.spin *= freeAxes(traits >>> 3) * kept.y;
}

/** One awake body, once a step: turns gravity and applied forces into a change of velocity per substep. */
export const beginBodies = wideKernel((slot, isLastPass) => {
  'use gpu';
  const params = Core.$.params;
  const body = Core.$.bodies[slot];
  const flags = body.flags;
  if ((flags & (Flag.awake | Flag.begun)) !== Flag.awake) return;
  const isDynamic = (flags & (Flag.dynamic | Flag.disabled | Flag.part)) === Flag.dynamic;
  const load = Core.$.loads[slot];
  let gravity = d.vec3f(params.gravity);
  if (params.attracts !== 0) gravity += Integrate.$.pulls[slot];
  let linear = std.select(d.vec3f(), gravity, hasFlag(flags, Flag.dynamic)) + load.linear * body.inverseMass;
  let angular = scaleAlongAxes(body.rotation, body.inverseInertia, load.angular);
  if (isDynamic && hasFlag(body.traits, Trait.damped | Trait.locks)) {
    applyDampingAndLocks(slot);
    linear = (linear + gravity * (Core.$.materials[slot].gravityScale - 1)) * freeAxes(body.traits);
    angular = angularResponseOf(slot, load.angular);
  }
  if (hasFlag(flags, Flag.disabled | Flag.infiniteMass)) linear = d.vec3f();
  if (hasFlag(flags, Flag.disabled)) angular = d.vec3f();
  if (hasFlag(flags, Flag.reachedTarget)) Core.$.motions[slot] = Motion();
  let leapfrogOffset = d.vec3f();
  if (params.attracts !== 0 && isFree(slot)) leapfrogOffset = linear * ((-params.timeStep * params.substep) / 2);
  const slack = (std.length(linear) + std.length(angular) * body.radius) * params.timeStep * params.timeStep;
  Core.$.substepStates[slot].externalDelta = SpatialVector({
    linear: linear * params.substep,
    angular: angular * params.substep,
  });
  Core.$.substepStates[slot].extraSubsteps = 0;
  if (isLastPass !== 0) Core.$.loads[slot] = SpatialVector();
  const arrives = isLastPass !== 0 && hasFlag(flags, Flag.hasTarget);
  body.flags =
    std.select(flags & ~d.u32(Flag.reachedTarget), flags ^ (Flag.hasTarget | Flag.reachedTarget), arrives) | Flag.begun;
  body.slack = slack;
  Core.$.nodes[slot].predictedShift = Core.$.motions[slot].velocity * params.timeStep;
  Core.$.motions[slot].shift = d.vec3f(leapfrogOffset);
  Core.$.motions[slot].turn = d.vec3f();
  const motion = Core.$.motions[slot];
  if (areOutOfRange(motion.velocity, motion.spin, (std.abs(linear) + std.abs(angular)) * params.timeStep)) {
    quarantine(slot);
    Core.$.substepStates[slot].externalDelta = SpatialVector();
  }
  keepBlockActive(slot);
  maxCounter(Core.counters.anyActive, 1);
});

/** Starts a substep from the velocity that the body would have with no contacts, and adds the warm start. */
function startSubstep(slot: number, unconstrained: SpatialVector, warm: SpatialVector): void {
  'use gpu';
  Core.$.substepStates[slot].unconstrained = SpatialVector(unconstrained);
  Core.$.motions[slot].velocity = unconstrained.linear + warm.linear;
  Core.$.motions[slot].spin = unconstrained.angular + warm.angular;
}

/** One body: decides whether it moves, and whether it is a top. It writes only its own state, while others read its velocity and contacts. */
export const findGyroscopes = wideKernel((slot) => {
  'use gpu';
  Core.$.substepStates[slot].moves = d.u32(isAwakeBody(slot));
  if (!isAwakeBody(slot)) return;
  let gyroscope = d.vec4f();
  if (std.length(Core.$.motions[slot].spin) * Core.$.params.timeStep > MIN_GYROSCOPE_TWIST)
    gyroscope = gyroscopeOf(slot);
  Core.$.substepStates[slot].gyroscope = d.vec4f(gyroscope);
});

/** One body, at the start of the first substep. */
export const integrateVelocities = wideKernel((slot) => {
  'use gpu';
  if (!isAwakeBody(slot)) return;
  const state = Core.$.substepStates[slot];
  const next = plusScaled(velocityOf(slot), state.externalDelta, d.f32(1));
  if (state.gyroscope.w > 0) {
    const gyroscope = leadGyroscope(slot, state.gyroscope);
    const spin = carried(next.angular, state.gyroscope.xyz, gyroscope.xyz);
    next.angular = toMiddle(halfNutationOf(slot, gyroscope, spin), spin);
    state.gyroscope = d.vec4f(gyroscope);
  }
  startSubstep(slot, next, SpatialVector());
});

/**
 * One body, between substeps: integrates its displacement, and starts the next substep. Velocity minus `unconstrained`
 * is the effect of all its contacts' impulses, so adding that again warm-starts them without visiting any.
 * Extra substeps are numbered from `SUBSTEPS`. All invocations tell the later kernels the same of which this is.
 */
export const advanceBodies = wideKernel((slot, substep) => {
  'use gpu';
  const extraSubstep = std.max(substep + 1, SUBSTEPS) - SUBSTEPS;
  if (counter(Core.counters.extraSubstep) !== extraSubstep) setCounter(Core.counters.extraSubstep, extraSubstep);
  const state = Core.$.substepStates[slot];
  if (state.moves === 0 || extraSubstep > state.extraSubsteps) return;
  const motion = Core.$.motions[slot];
  const solved = velocityOf(slot);
  const warm = plusScaled(solved, state.unconstrained, d.f32(-1));
  const next = plusScaled(solved, state.externalDelta, d.f32(1));
  if (state.gyroscope.w > 0) {
    const nutation = halfNutationOf(slot, state.gyroscope, solved.angular);
    // Contacts warm-start the first substep themselves, and know nothing of the nutation.
    if (substep === 1) solved.angular += toMiddle(nutation, warm.angular) - warm.angular;
    const start = toEnd(nutation, solved.angular) + state.externalDelta.angular + warm.angular;
    next.angular = toMiddle(nutation, start) - warm.angular;
  }
  const shift = motion.shift + solved.linear * substepLengthOf(slot);
  const turn = motion.turn + solved.angular * substepLengthOf(slot);
  startSubstep(slot, next, warm);
  motion.shift = d.vec3f(shift);
  motion.turn = d.vec3f(turn);
});

/** Clamps a position to the world's bounds, for a body that was placed outside or got past the walls' contacts. */
function clampToBounds(slot: number, location: Location, rotation: d.v4f): Location {
  'use gpu';
  const position = location.position;
  const body = Core.$.bodies[slot];
  // A hull's extents are only a bound, so like a compound it is held by its centre.
  const exact = std.select(d.vec3f(), worldExtents(body.flags, body.size, rotation), fillsSize(kindOf(body.flags)));
  const extents = std.max(exact - d.vec3f(marginFor(body.radius)), d.vec3f()) - roundingAt(position);
  const centre = (Core.$.params.boundsMin + Core.$.params.boundsMax) * 0.5;
  const low = std.min(Core.$.params.boundsMin + extents, centre);
  const high = std.max(Core.$.params.boundsMax - extents, centre);
  const clamped = std.min(std.max(position, low), high);
  return moved(locationAt(clamped), std.select(d.vec3f(), location.remainder, std.eq(clamped, position)));
}

/** One body, after the last substep: integrates its pose, and adds the deferred velocity of any impacts. */
export const finishBodies = wideKernel((slot, hasRebounds) => {
  'use gpu';
  const body = Core.$.bodies[slot];
  const flags = body.flags;
  if (!hasFlag(flags, Flag.awake)) return;
  const params = Core.$.params;
  const motion = Core.$.motions[slot];
  const moves = hasFlag(flags, Flag.dynamic) || squared(motion.velocity) + squared(motion.spin) > 0;
  const staysAwake = moves && isPresent(flags);
  body.flags =
    flags & ~std.select(d.u32(Flag.begun | Flag.awake), d.u32(Flag.begun), staysAwake || hasFlag(flags, Flag.part));
  if (!staysAwake || hasFlag(flags, Flag.part)) return;
  let displacement = displacementOf(slot);
  let turn = motion.turn + motion.spin * params.substep;
  let velocity = d.vec3f(motion.velocity);
  let end = RotationState({ rotation: body.rotation, spin: motion.spin });
  const gyroscope = Core.$.substepStates[slot].gyroscope;
  if (gyroscope.w > 0) end.spin = toEnd(halfNutationOf(slot, gyroscope, end.spin), end.spin);
  if (hasRebounds !== 0) {
    velocity += Impacts.$.rebounds[slot].linear;
    end.spin += Impacts.$.rebounds[slot].angular;
  }
  if (hasFlag(flags, Flag.infiniteMass)) {
    displacement = d.vec3f(Core.$.nodes[slot].predictedShift);
    velocity = displacement / params.timeStep;
  }
  const locks = std.select(d.u32(0), body.traits & Trait.locks, hasFlag(flags, Flag.dynamic));
  if (locks !== 0) {
    displacement *= freeAxes(locks);
    velocity *= freeAxes(locks);
    turn *= freeAxes(locks >>> 3);
    end.spin *= freeAxes(locks >>> 3);
  }
  const isUneven = largest(body.inverseInertia) > smallest(body.inverseInertia) && !hasFlag(locks, Trait.rotationLocks);
  if (gyroscope.w < 0) {
    end.rotation = std.normalize(compose(rotationBy(turn), body.rotation));
    // Closing its joints or clamping its motion may have turned it further. That must not change its energy.
    if (isUneven) end.spin = rotate(rotationBy(turn), unrotate(rotationBy(gyroscope.xyz), end.spin));
  } else if (gyroscope.w > 0) {
    end = finishGyroscope(slot, end.spin, gyroscope.xyz, turn);
  } else if (isUneven && smallest(body.inverseInertia) > 0) {
    // The turn that free rotation at the final angular velocity would miss.
    const missed = turn - end.spin * params.timeStep;
    const start = turnedBy(end, body.inverseInertia, missed, twistOf(slot, missed));
    end = rotateFreely(start, body.inverseInertia, params.timeStep);
  } else {
    end.rotation = std.normalize(compose(rotationBy(turn), body.rotation));
    // With an infinite moment, the spin is constant along the body's axes (Suslov's problem).
    if (isUneven) end.spin = rotate(rotationBy(turn), end.spin);
  }
  if (areOutOfRange(body.position + displacement, velocity, std.abs(end.spin) + std.abs(end.rotation.xyz))) {
    quarantine(slot);
    return;
  }
  body.path += std.length(displacement) + std.length(turn) * body.radius;
  let location = moved(locationOf(slot), displacement);
  if (params.bounded !== 0) {
    const room = smallest(std.min(location.position - params.boundsMin, params.boundsMax - location.position));
    if (room < body.radius && hasFlag(flags, Flag.dynamic)) location = clampToBounds(slot, location, end.rotation);
  }
  setLocation(slot, location);
  body.rotation = d.vec4f(end.rotation);
  motion.velocity = d.vec3f(velocity);
  motion.spin = d.vec3f(end.spin);
});
