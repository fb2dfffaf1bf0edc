import { d, std } from 'typegpu';
import { buffers } from '../buffers.ts';
import { Flag, Kind } from '../constants.ts';
import { isFree } from '../gravity/sources.ts';
import { wideKernel } from '../kernel.ts';
import { compose, rotate, rotationBy, scaleAlongAxes } from '../math/quaternion.ts';
import { largest, smallest } from '../math/vector.ts';
import { Screw } from '../schemas.ts';
import { yieldTo } from '../solver/bracing.ts';
import { Spinner, tumble } from './free-rotation.ts';
import { hasFlag, kindOf, marginFor, worldExtents } from './traits.ts';
import { travelOf } from './travel.ts';

/** One body: turns gravity and its applied load into the kick of each substep. */
export const beginBodies = wideKernel((slot, spendsLoad) => {
  'use gpu';
  const params = buffers.$.params;
  const body = buffers.$.bodies[slot];
  const load = buffers.$.loads[slot];
  let gravity = d.vec3f(params.gravity);
  if (params.attracts !== 0) gravity += buffers.$.pulls[slot];
  gravity = std.select(d.vec3f(), gravity, hasFlag(body.flags, Flag.dynamic));
  const linear = gravity + load.linear * body.inverseMass;
  let setback = d.vec3f();
  if (params.attracts !== 0 && isFree(slot)) setback = linear * ((-params.timeStep * params.substep) / 2);
  const angular = scaleAlongAxes(body.rotation, body.inverseInertia, load.angular);
  const slack = (std.length(linear) + std.length(angular) * body.radius) * params.timeStep * params.timeStep;
  buffers.$.kicks[slot].outside = Screw({ linear: linear * params.substep, angular: angular * params.substep });
  if (spendsLoad !== 0) buffers.$.loads[slot] = Screw();
  body.slack = slack;
  body.course = buffers.$.motions[slot].velocity * params.timeStep;
  buffers.$.motions[slot].shift = d.vec3f(setback);
  buffers.$.motions[slot].turn = d.vec3f();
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
  const motion = buffers.$.motions[slot];
  const unhindered = buffers.$.kicks[slot].unhindered;
  const shift = motion.shift + motion.velocity * buffers.$.params.substep;
  const turn = motion.turn + motion.spin * buffers.$.params.substep;
  kick(slot, Screw({ linear: motion.velocity - unhindered.linear, angular: motion.spin - unhindered.angular }));
  motion.shift = d.vec3f(shift);
  motion.turn = d.vec3f(turn);
});

/** One body, after the last substep: moves it by the step's travel, and gives it the rest of any impacts. */
export const finishBodies = wideKernel((slot, hasRebounds) => {
  'use gpu';
  const body = buffers.$.bodies[slot];
  if (!hasFlag(body.flags, Flag.dynamic | Flag.kinematic) || hasFlag(body.flags, Flag.part)) return;
  const params = buffers.$.params;
  const motion = buffers.$.motions[slot];
  const position = body.position + travelOf(slot);
  const turn = motion.turn + motion.spin * params.substep;
  let velocity = d.vec3f(motion.velocity);
  let end = Spinner({ rotation: std.normalize(compose(rotationBy(turn), body.rotation)), spin: motion.spin });
  if (hasRebounds !== 0) {
    velocity += buffers.$.rebounds[slot].linear;
    end.spin += buffers.$.rebounds[slot].angular;
  }
  if (largest(body.inverseInertia) > smallest(body.inverseInertia)) {
    // Spin changed during the step, so a steady tumble misses this much. Carrying the spin round with it keeps energy.
    const missed = rotationBy(turn - end.spin * params.timeStep);
    const start = Spinner({ rotation: compose(missed, body.rotation), spin: rotate(missed, end.spin) });
    end = tumble(start, body.inverseInertia, params.timeStep);
  }
  body.position = d.vec3f(position);
  body.rotation = d.vec4f(end.rotation);
  motion.velocity = d.vec3f(velocity);
  motion.spin = d.vec3f(end.spin);
});

/** One body. The walls' contacts do the reflecting; this catches a body that was put outside, or flung past them. */
export const confineBodies = wideKernel((slot) => {
  'use gpu';
  const body = buffers.$.bodies[slot];
  if (!hasFlag(body.flags, Flag.dynamic)) return;
  // A hull's extents are only a bound, so like a compound it is held by its centre.
  const exact = std.select(
    worldExtents(body.flags, body.size, body.rotation),
    d.vec3f(),
    kindOf(body.flags) >= Kind.hull,
  );
  const extents = std.max(exact - d.vec3f(marginFor(body.radius)), d.vec3f());
  const centre = (buffers.$.params.boundsMin + buffers.$.params.boundsMax) * 0.5;
  const low = std.min(buffers.$.params.boundsMin + extents, centre);
  const high = std.max(buffers.$.params.boundsMax - extents, centre);
  body.position = std.min(std.max(body.position, low), high);
});
