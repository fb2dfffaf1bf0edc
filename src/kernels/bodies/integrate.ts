import { d, std } from 'typegpu';
import { buffers } from '../buffers.ts';
import { Counter, Flag, Kind, Trait } from '../constants.ts';
import { raiseCounter } from '../counters.ts';
import { isFree } from '../gravity/sources.ts';
import { wideKernel } from '../kernel.ts';
import { compose, rotate, rotationBy, scaleAlongAxes } from '../math/quaternion.ts';
import { largest, smallest, squared } from '../math/vector.ts';
import { Motion, Screw } from './schemas.ts';
import { yieldTo } from '../solver/bracing.ts';
import { areWild, quarantine } from './faults.ts';
import { isAwake } from './filter.ts';
import { Spinner, tumble } from './free-rotation.ts';
import { freeAxes } from './locks.ts';
import { keepMarked } from './marks.ts';
import { turnedBy } from './pushes.ts';
import { hasFlag, isPresent, kindOf, marginFor, worldExtents } from './traits.ts';
import { travelOf } from './travel.ts';

/** Applies damping and locks to a body's velocity. */
function restrain(slot: number): void {
  'use gpu';
  const traits = buffers.$.bodies[slot].traits;
  const motion = buffers.$.motions[slot];
  const kept = std.exp(buffers.$.materials[slot].damping * -buffers.$.params.timeStep);
  motion.velocity *= freeAxes(traits) * kept.x;
  motion.spin *= freeAxes(traits >>> 3) * kept.y;
}

/** One body, if it is awake and this has not been done: turns gravity and its load into the kick of each substep. */
export const beginBodies = wideKernel((slot, isLastPass) => {
  'use gpu';
  const params = buffers.$.params;
  const body = buffers.$.bodies[slot];
  const flags = body.flags;
  if ((flags & (Flag.awake | Flag.begun)) !== Flag.awake) return;
  const isDynamic = (flags & (Flag.dynamic | Flag.disabled | Flag.part)) === Flag.dynamic;
  const load = buffers.$.loads[slot];
  let gravity = d.vec3f(params.gravity);
  if (params.attracts !== 0) gravity += buffers.$.pulls[slot];
  let linear = std.select(d.vec3f(), gravity, hasFlag(flags, Flag.dynamic)) + load.linear * body.inverseMass;
  let angular = scaleAlongAxes(body.rotation, body.inverseInertia, load.angular);
  if (isDynamic && hasFlag(body.traits, Trait.damped | Trait.locks)) {
    restrain(slot);
    linear = (linear + gravity * (buffers.$.materials[slot].gravityScale - 1)) * freeAxes(body.traits);
    angular = turnedBy(slot, load.angular);
  }
  if (hasFlag(flags, Flag.disabled)) {
    linear = d.vec3f();
    angular = d.vec3f();
  }
  if (hasFlag(flags, Flag.arrived)) buffers.$.motions[slot] = Motion();
  let setback = d.vec3f();
  if (params.attracts !== 0 && isFree(slot)) setback = linear * ((-params.timeStep * params.substep) / 2);
  const slack = (std.length(linear) + std.length(angular) * body.radius) * params.timeStep * params.timeStep;
  buffers.$.kicks[slot].outside = Screw({ linear: linear * params.substep, angular: angular * params.substep });
  if (isLastPass !== 0) buffers.$.loads[slot] = Screw();
  const arrives = isLastPass !== 0 && hasFlag(flags, Flag.aimed);
  body.flags = std.select(flags & ~d.u32(Flag.arrived), flags ^ (Flag.aimed | Flag.arrived), arrives) | Flag.begun;
  body.slack = slack;
  body.course = buffers.$.motions[slot].velocity * params.timeStep;
  buffers.$.motions[slot].shift = d.vec3f(setback);
  buffers.$.motions[slot].turn = d.vec3f();
  const motion = buffers.$.motions[slot];
  if (areWild(motion.velocity, motion.spin, (std.abs(linear) + std.abs(angular)) * params.timeStep)) {
    quarantine(slot);
    buffers.$.kicks[slot].outside = Screw();
  }
  keepMarked(slot);
  raiseCounter(Counter.stirring, 1);
});

/** Starts a substep from the given velocity, adding outside forces and then `warm`. */
function kick(slot: number, warm: d.Infer<typeof Screw>): void {
  'use gpu';
  const motion = buffers.$.motions[slot];
  const linear = motion.velocity + buffers.$.kicks[slot].outside.linear;
  const angular = motion.spin + buffers.$.kicks[slot].outside.angular;
  buffers.$.kicks[slot].unhindered = Screw({ linear, angular });
  motion.velocity = linear + warm.linear;
  motion.spin = angular + warm.angular;
}

/** One body, at the start of the first substep. Bracing adds mass but no force, so it weakens the kick. */
export const kickBodies = wideKernel((slot) => {
  'use gpu';
  if (!isAwake(slot)) return;
  const ease = buffers.$.nodes[slot].ease;
  const outside = Screw(buffers.$.kicks[slot].outside);
  buffers.$.kicks[slot].outside = Screw({
    linear: yieldTo(outside.linear, ease.x, ease.x - ease.y),
    angular: outside.angular * ease.z,
  });
  kick(slot, Screw());
});

/**
 * One body, between substeps: adds the last one's travel, and starts the next. What its contacts added in the last is
 * the sum of their impulses, so adding that again warm-starts them all without visiting one.
 */
export const advanceBodies = wideKernel((slot) => {
  'use gpu';
  if (!isAwake(slot)) return;
  const motion = buffers.$.motions[slot];
  const unhindered = buffers.$.kicks[slot].unhindered;
  const shift = motion.shift + motion.velocity * buffers.$.params.substep;
  const turn = motion.turn + motion.spin * buffers.$.params.substep;
  kick(slot, Screw({ linear: motion.velocity - unhindered.linear, angular: motion.spin - unhindered.angular }));
  motion.shift = d.vec3f(shift);
  motion.turn = d.vec3f(turn);
});

/** The walls' contacts do the reflecting; this catches a body that was put outside, or flung past them. */
function confined(slot: number, position: d.v3f, rotation: d.v4f): d.v3f {
  'use gpu';
  const body = buffers.$.bodies[slot];
  // A hull's extents are only a bound, so like a compound it is held by its centre.
  const exact = std.select(worldExtents(body.flags, body.size, rotation), d.vec3f(), kindOf(body.flags) >= Kind.hull);
  const extents = std.max(exact - d.vec3f(marginFor(body.radius)), d.vec3f());
  const centre = (buffers.$.params.boundsMin + buffers.$.params.boundsMax) * 0.5;
  const low = std.min(buffers.$.params.boundsMin + extents, centre);
  const high = std.max(buffers.$.params.boundsMax - extents, centre);
  return std.min(std.max(position, low), high);
}

/** One body, after the last substep: moves it by the step's travel, and gives it the rest of any impacts. */
export const finishBodies = wideKernel((slot, hasRebounds) => {
  'use gpu';
  const body = buffers.$.bodies[slot];
  const flags = body.flags;
  if (!hasFlag(flags, Flag.awake)) return;
  const params = buffers.$.params;
  const motion = buffers.$.motions[slot];
  const moves = hasFlag(flags, Flag.dynamic) || squared(motion.velocity) + squared(motion.spin) > 0;
  const staysAwake = moves && isPresent(flags);
  body.flags =
    flags & ~std.select(d.u32(Flag.begun | Flag.awake), d.u32(Flag.begun), staysAwake || hasFlag(flags, Flag.part));
  if (!staysAwake || hasFlag(flags, Flag.part)) return;
  let travel = travelOf(slot);
  let turn = motion.turn + motion.spin * params.substep;
  let velocity = d.vec3f(motion.velocity);
  let end = Spinner({ rotation: body.rotation, spin: motion.spin });
  if (hasRebounds !== 0) {
    velocity += buffers.$.rebounds[slot].linear;
    end.spin += buffers.$.rebounds[slot].angular;
  }
  const locks = std.select(d.u32(0), body.traits & Trait.locks, hasFlag(flags, Flag.dynamic));
  if (locks !== 0) {
    travel *= freeAxes(locks);
    velocity *= freeAxes(locks);
    turn *= freeAxes(locks >>> 3);
    end.spin *= freeAxes(locks >>> 3);
  }
  if (largest(body.inverseInertia) > smallest(body.inverseInertia) && !hasFlag(locks, Trait.rotationLocks)) {
    // Spin changed during the step, so a steady tumble misses this much. Carrying the spin round with it keeps energy.
    const missed = rotationBy(turn - end.spin * params.timeStep);
    const start = Spinner({ rotation: compose(missed, body.rotation), spin: rotate(missed, end.spin) });
    end = tumble(start, body.inverseInertia, params.timeStep);
  } else {
    end.rotation = std.normalize(compose(rotationBy(turn), body.rotation));
  }
  if (areWild(body.position + travel, velocity, std.abs(end.spin) + std.abs(end.rotation.xyz))) {
    quarantine(slot);
    return;
  }
  body.path += std.length(travel) + std.length(turn) * body.radius;
  let position = body.position + travel;
  if (params.bounded !== 0) {
    const room = smallest(std.min(position - params.boundsMin, params.boundsMax - position));
    if (room < body.radius && hasFlag(flags, Flag.dynamic)) position = confined(slot, position, end.rotation);
  }
  body.position = d.vec3f(position);
  body.rotation = d.vec4f(end.rotation);
  motion.velocity = d.vec3f(velocity);
  motion.spin = d.vec3f(end.spin);
});
