import { d, std } from 'typegpu';
import { buffers } from '../buffers.ts';

import { FAR } from '../constants.ts';
import { smallestOfFour, squared, TINY, total } from '../math/vector.ts';
import { DEEP_OVERLAP, LASTING_SHARE, LASTING_SPEED, MAX_PUSH_SPEED, PUSH_SHARE, SLOP } from '../tolerances.ts';
import { Couple, plusScaled, pushed, relative } from './couple.ts';
import { solvePoints } from './points.ts';
import {
  atPoints,
  bitangentOf,
  brakeImpulse,
  frictionImpulse,
  gripToStop,
  loadOf,
  normalField,
  normalImpulse,
  slipOf,
} from './plane.ts';

/** Sweeps over a patch's points in one visit. They cost little, as they touch no body. */
const PATCH_SWEEPS = 2;

/** `passing` is the part of the normal load that is not to be repeated. `pressure` is the whole normal impulse. */
const Solved = d.struct({ couple: Couple, passing: d.vec3f, pressure: d.f32 });
type Solved = d.Infer<typeof Solved>;

/**
 * Keeps each point from closing by more than its gap in this substep. What stops a collision is applied but not
 * remembered: warm-starting it would push again after the bodies had stopped, and make them bounce.
 */
function solveNormal(index: number, couple: Couple, gaps: d.v4f): Solved {
  'use gpu';
  const contact = buffers.$.contacts[index];
  const field = normalField(index, relative(index, couple));
  const before = contact.impulse;
  // Closing every hair of a gap under load would feed an oscillation, so a loaded contact has slop on both sides.
  const skin = std.select(0, SLOP, before > 0);
  const targets = std.max(gaps - d.vec4f(skin), d.vec4f()) * (-1 / buffers.$.params.substep);
  const lasting = contact.mass * LASTING_SPEED + before * LASTING_SHARE;
  let change = d.vec3f(std.max(contact.mass * (targets.x - field.x), -before), 0, 0);
  if (contact.points > 1) {
    const patch = buffers.$.patches[index];
    const impulses = solvePoints(index, field, patch.impulses, targets, PATCH_SWEEPS);
    change = loadOf(index, impulses - patch.impulses);
    patch.impulses = std.mix(patch.impulses, impulses, lasting / std.max(change.x, lasting));
    contact.impulse = total(patch.impulses);
  } else {
    contact.impulse = before + std.min(change.x, lasting);
  }
  const passing = change * (std.max(change.x - lasting, 0) / std.max(change.x, lasting));
  return Solved({
    couple: pushed(index, couple, normalImpulse(index, change)),
    passing,
    pressure: std.max(before + change.x, 0),
  });
}

/**
 * Coulomb friction at the contact's centre. Sliding and twisting draw on one limit, as they do at real contact points:
 * the two tangent impulses, and the twist over the radius at which it acts, lie within a ball.
 */
function solveFriction(index: number, couple: Couple, pressure: number): Couple {
  'use gpu';
  const contact = buffers.$.contacts[index];
  const motion = relative(index, couple);
  const radius = contact.twistRadius;
  const slip = d.vec3f(slipOf(index, motion), std.dot(motion.angular, contact.normal) * radius);
  const old = d.vec3f(contact.grip);
  const limit = contact.friction * pressure;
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

/** A torque against rolling, of at most the normal force times the rolling resistance. */
function solveRolling(index: number, couple: Couple, pressure: number): Couple {
  'use gpu';
  const contact = buffers.$.contacts[index];
  const roll = couple.b.angular - couple.a.angular;
  const old = d.vec2f(contact.brake);
  const wanted = old - d.vec2f(std.dot(roll, contact.tangent), std.dot(roll, bitangentOf(index))) * contact.brakeMass;
  const brake = wanted * std.min((contact.rolling * pressure) / std.max(std.length(wanted), TINY), 1);
  contact.brake = d.vec2f(brake);
  return pushed(index, couple, brakeImpulse(index, brake - old));
}

/** Applies the last step's impulses. */
export function warmStart(index: number, couple: Couple): Couple {
  'use gpu';
  const contact = buffers.$.contacts[index];
  let load = d.vec3f(contact.impulse, 0, 0);
  if (contact.points > 1) load = loadOf(index, buffers.$.patches[index].impulses);
  const impulse = plusScaled(normalImpulse(index, load), frictionImpulse(index, contact.grip), d.f32(1));
  if (contact.rolling > 0) impulse.angular += brakeImpulse(index, contact.brake).angular;
  return pushed(index, couple, impulse);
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

export function solveVelocities(index: number, couple: Couple, gaps: d.v4f): Solved {
  'use gpu';
  const solved = solveNormal(index, couple, gaps);
  if (buffers.$.contacts[index].rolling > 0) solved.couple = solveRolling(index, solved.couple, solved.pressure);
  solved.couple = solveFriction(index, solved.couple, solved.pressure);
  return solved;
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
  const targets = std.min(
    std.min(excess, std.max(excess * PUSH_SHARE, excess - d.vec4f(DEEP_OVERLAP))),
    d.vec4f(MAX_PUSH_SPEED * buffers.$.params.substep),
  );
  let load = d.vec3f(contact.mass * targets.x, 0, 0);
  if (contact.points > 1) load = loadOf(index, solvePoints(index, d.vec3f(), d.vec4f(), targets, 1));
  return pushed(index, travels, normalImpulse(index, load));
}
