import { tgpu, d, std } from 'typegpu';
import { buffers } from '../buffers.ts';
import { FAR } from '../constants.ts';
import { transform } from '../math/symmetric.ts';
import { smallestOfFour, TINY, total } from '../math/vector.ts';
import { loadOf } from './plane.ts';

/** A patch's impulses so far, and the normal velocity field that they leave. */
const Attempt = d.struct({ impulses: d.vec4f, field: d.vec3f });
type Attempt = d.Infer<typeof Attempt>;

/** Moves load across a patch, along the direction in which its points lie at `across`, to correct its tilt that way. */
function shiftLoad(index: number, attempt: Attempt, targets: d.v4f, across: d.v4f): Attempt {
  'use gpu';
  const patch = buffers.$.patches[index];
  const shares = attempt.impulses * (1 / std.max(total(attempt.impulses), TINY));
  const shift = shares * (across - d.vec4f(std.dot(shares, across)));
  const load = loadOf(index, shift);
  const response = transform(patch.diagonal, patch.offDiagonal, load);
  const amount = (std.dot(shift, targets) - std.dot(load, attempt.field)) / std.max(std.dot(load, response), TINY);
  // A point may give up all that it has, but no more.
  const rooms = attempt.impulses / std.max(std.abs(shift), d.vec4f(TINY));
  const room = smallestOfFour(std.select(d.vec4f(FAR * FAR), rooms, std.lt(shift * amount, d.vec4f())));
  const taken = std.select(0, std.sign(amount) * std.min(std.abs(amount), room), room < FAR * FAR);
  return Attempt({
    impulses: std.max(attempt.impulses + shift * taken, d.vec4f()),
    field: attempt.field + response * taken,
  });
}

/**
 * Gauss-Seidel over a patch's points: the impulses that make each part at its target speed or faster. One by one,
 * points find a tilt only slowly when the bodies are braced against turning, so there load is also shifted across them.
 */
export function solvePoints(index: number, start: d.v3f, impulses: d.v4f, targets: d.v4f, sweeps: number): d.v4f {
  'use gpu';
  const patch = buffers.$.patches[index];
  const u = d.vec4f(patch.u);
  const v = d.vec4f(patch.v);
  const masses = d.vec4f(patch.masses);
  const responses = d.arrayOf(d.vec3f, 4)();
  for (const k of tgpu.unroll(std.range(4)))
    responses[k] = transform(patch.diagonal, patch.offDiagonal, d.vec3f(1, u[k], v[k]));
  let attempt = Attempt({ impulses, field: start });
  for (let sweep = 0; sweep < sweeps; sweep++) {
    for (const k of tgpu.unroll(std.range(4))) {
      const speed = std.dot(d.vec3f(1, u[k], v[k]), attempt.field);
      const impulse = std.max(attempt.impulses[k] + masses[k] * (targets[k] - speed), 0);
      attempt.field += responses[k] * (impulse - attempt.impulses[k]);
      attempt.impulses[k] = impulse;
    }
    if (patch.isStiff !== 0) attempt = shiftLoad(index, shiftLoad(index, attempt, targets, patch.u), targets, patch.v);
  }
  return d.vec4f(attempt.impulses);
}
