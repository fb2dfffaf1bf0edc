import { tgpu, d, std } from 'typegpu';
import { buffers } from '../buffers.ts';
import { transform } from '../math/symmetric.ts';
import { FAR } from '../constants.ts';
import { smallestOfFour, squared, TINY, total } from '../math/vector.ts';
import { MAX_PUSH_SPEED, PUSH_SHARE, SLOP } from '../tolerances.ts';
import { Couple, plusScaled, pushed, relative } from './couple.ts';
import { atPoints, frictionImpulse, gripToStop, loadOf, normalField, normalImpulse, slipOf } from './plane.ts';

/** Sweeps over a patch's points in one visit. They cost little, as they touch no body. */
const PATCH_SWEEPS = 2;

/** Gauss-Seidel over a patch's points: the impulses that make each part at its target speed or faster. */
export function solvePoints(index: number, start: d.v3f, impulses: d.v4f, targets: d.v4f, sweeps: number): d.v4f {
  'use gpu';
  const patch = buffers.$.patches[index];
  let field = d.vec3f(start);
  const solved = d.vec4f(impulses);
  for (let sweep = 0; sweep < sweeps; sweep++) {
    for (const k of tgpu.unroll(std.range(4))) {
      const row = d.vec3f(1, patch.u[k], patch.v[k]);
      const impulse = std.max(solved[k] + patch.masses[k] * (targets[k] - std.dot(row, field)), 0);
      field += transform(patch.diagonal, patch.offDiagonal, row) * (impulse - solved[k]);
      solved[k] = impulse;
    }
  }
  return solved;
}

/** Keeps each point from closing by more than its gap in this substep. */
function solveNormal(index: number, couple: Couple, gaps: d.v4f): Couple {
  'use gpu';
  const contact = buffers.$.contacts[index];
  const field = normalField(index, relative(index, couple));
  const targets = std.max(gaps, d.vec4f()) * (-1 / buffers.$.params.substep);
  let change = d.vec3f();
  if (contact.points > 1) {
    const patch = buffers.$.patches[index];
    const impulses = solvePoints(index, field, patch.impulses, targets, PATCH_SWEEPS);
    change = loadOf(index, impulses - patch.impulses);
    patch.impulses = d.vec4f(impulses);
    contact.impulse = total(impulses);
  } else {
    const impulse = std.max(contact.impulse + contact.mass * (targets.x - field.x), 0);
    change.x = impulse - contact.impulse;
    contact.impulse = impulse;
  }
  return pushed(index, couple, normalImpulse(index, change));
}

/**
 * Coulomb friction at the contact's centre. Sliding and twisting draw on one limit, as they do at real contact points:
 * the two tangent impulses, and the twist over the radius at which it acts, lie within a ball.
 */
function solveFriction(index: number, couple: Couple): Couple {
  'use gpu';
  const contact = buffers.$.contacts[index];
  const motion = relative(index, couple);
  const radius = contact.twistRadius;
  const slip = d.vec3f(slipOf(index, motion), std.dot(motion.angular, contact.normal) * radius);
  const old = d.vec3f(contact.grip);
  const limit = contact.friction * contact.impulse;
  let grip = old + d.vec3f(gripToStop(index, slip.xy), -contact.twistMass * slip.z);
  if (squared(grip) > limit * limit) {
    // A sliding contact must resist along its slip, so every direction takes the same mass.
    const sliding = old - slip * contact.slidingMass;
    grip = sliding * std.min(limit / std.max(std.length(sliding), TINY), 1);
  }
  const after = pushed(index, couple, frictionImpulse(index, grip - old));
  contact.grip = d.vec3f(grip);
  return after;
}

/** Applies the last step's impulses. */
export function warmStart(index: number, couple: Couple): Couple {
  'use gpu';
  const contact = buffers.$.contacts[index];
  let load = d.vec3f(contact.impulse, 0, 0);
  if (contact.points > 1) load = loadOf(index, buffers.$.patches[index].impulses);
  return pushed(index, couple, plusScaled(normalImpulse(index, load), frictionImpulse(index, contact.grip), d.f32(1)));
}

/** Each point's separation after the bodies' travel so far. */
export function gapsOf(index: number, travels: Couple): d.v4f {
  'use gpu';
  const contact = buffers.$.contacts[index];
  const opened = normalField(index, relative(index, travels));
  let gaps = d.vec4f(contact.separation + opened.x, FAR, FAR, FAR);
  if (contact.points > 1) gaps = buffers.$.patches[index].separations + atPoints(index, opened);
  return gaps;
}

export function solveVelocities(index: number, couple: Couple, gaps: d.v4f): Couple {
  'use gpu';
  return solveFriction(index, solveNormal(index, couple, gaps));
}

export function isSunk(gaps: d.v4f): boolean {
  'use gpu';
  return smallestOfFour(gaps) < -SLOP;
}

/** Moves overlapping bodies apart, the lighter one further. Their velocities stay, so this adds no kinetic energy. */
export function pushOut(index: number, travels: Couple, gaps: d.v4f): Couple {
  'use gpu';
  const contact = buffers.$.contacts[index];
  const excess = std.neg(gaps) - d.vec4f(SLOP);
  const targets = std.min(std.min(excess, excess * PUSH_SHARE), d.vec4f(MAX_PUSH_SPEED * buffers.$.params.substep));
  let load = d.vec3f(contact.mass * targets.x, 0, 0);
  if (contact.points > 1) load = loadOf(index, solvePoints(index, d.vec3f(), d.vec4f(), targets, 1));
  return pushed(index, travels, normalImpulse(index, load));
}
