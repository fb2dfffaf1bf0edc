import { d, std } from 'typegpu';
import { buffers } from '../buffers.ts';
import { Flag } from '../constants.ts';
import { wideKernel } from '../kernel.ts';
import { compose, rotate, rotationBy, unrotate } from '../math/quaternion.ts';
import { largest, smallest } from '../math/vector.ts';
import { Screw } from '../schemas.ts';
import { Spinner, tumble } from './free-rotation.ts';
import { hasFlag, marginFor, worldExtents } from './traits.ts';

/** One body: turns gravity and its applied load into the kick of each substep. */
export const beginBodies = wideKernel((slot) => {
  'use gpu';
  const params = buffers.$.params;
  const body = buffers.$.bodies[slot];
  const load = buffers.$.loads[slot];
  const gravity = std.select(d.vec3f(), params.gravity, hasFlag(body.flags, Flag.dynamic));
  const linear = gravity + load.linear * body.inverseMass;
  const angular = rotate(body.rotation, unrotate(body.rotation, load.angular) * body.inverseInertia);
  const slack = (std.length(linear) + std.length(angular) * body.radius) * params.timeStep * params.timeStep;
  buffers.$.kicks[slot].outside = Screw({ linear: linear * params.substep, angular: angular * params.substep });
  buffers.$.loads[slot] = Screw();
  body.slack = slack;
  buffers.$.motions[slot].shift = d.vec3f();
  buffers.$.motions[slot].turn = d.vec3f();
});

/**
 * One body, at the start of a substep. Whatever its contacts added in the last substep is the sum of their impulses,
 * so adding that again warm-starts them all without visiting one.
 */
export const kickBodies = wideKernel((slot, substep) => {
  'use gpu';
  const motion = buffers.$.motions[slot];
  const kick = buffers.$.kicks[slot];
  const unhindered = Screw({
    linear: motion.velocity + kick.outside.linear,
    angular: motion.spin + kick.outside.angular,
  });
  let velocity = d.vec3f(unhindered.linear);
  let spin = d.vec3f(unhindered.angular);
  if (substep > 0) {
    velocity += motion.velocity - kick.unhindered.linear;
    spin += motion.spin - kick.unhindered.angular;
  }
  kick.unhindered = Screw(unhindered);
  motion.velocity = d.vec3f(velocity);
  motion.spin = d.vec3f(spin);
});

/** One body: adds a substep's travel. The pose itself moves once, in `finishBodies`. */
export const driftBodies = wideKernel((slot) => {
  'use gpu';
  const motion = buffers.$.motions[slot];
  const shift = motion.shift + motion.velocity * buffers.$.params.substep;
  const turn = motion.turn + motion.spin * buffers.$.params.substep;
  motion.shift = d.vec3f(shift);
  motion.turn = d.vec3f(turn);
});

/** One body: moves it by the step's travel. */
export const finishBodies = wideKernel((slot) => {
  'use gpu';
  const body = buffers.$.bodies[slot];
  if (!hasFlag(body.flags, Flag.dynamic | Flag.kinematic)) return;
  const motion = buffers.$.motions[slot];
  const timeStep = buffers.$.params.timeStep;
  const position = body.position + motion.shift;
  let rotation = std.normalize(compose(rotationBy(motion.turn), body.rotation));
  if (largest(body.inverseInertia) > smallest(body.inverseInertia)) {
    // Spin changed during the step, so a steady tumble misses this much. Carrying the spin round with it keeps energy.
    const missed = rotationBy(motion.turn - motion.spin * timeStep);
    const start = Spinner({ rotation: compose(missed, body.rotation), spin: rotate(missed, motion.spin) });
    const end = tumble(start, body.inverseInertia, timeStep);
    rotation = d.vec4f(end.rotation);
    motion.spin = d.vec3f(end.spin);
  }
  body.position = d.vec3f(position);
  body.rotation = d.vec4f(rotation);
});

/** One body. The walls' contacts do the reflecting; this catches a body that was put outside, or flung past them. */
export const confineBodies = wideKernel((slot) => {
  'use gpu';
  const body = buffers.$.bodies[slot];
  if (!hasFlag(body.flags, Flag.dynamic)) return;
  const extents = std.max(
    worldExtents(body.flags, body.size, body.rotation) - d.vec3f(marginFor(body.radius)),
    d.vec3f(),
  );
  const centre = (buffers.$.params.boundsMin + buffers.$.params.boundsMax) * 0.5;
  const low = std.min(buffers.$.params.boundsMin + extents, centre);
  const high = std.max(buffers.$.params.boundsMax - extents, centre);
  body.position = std.min(std.max(body.position, low), high);
});
