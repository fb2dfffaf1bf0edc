import { d, std } from 'typegpu';
import { isAwake } from '../bodies/filter.ts';
import { kindOf, marginFor, swingRadius } from '../bodies/traits.ts';
import { buffers } from '../buffers.ts';
import { DORMANT, Kind, NONE } from '../constants.ts';
import { isPolytope } from '../geometry/convex.ts';
import { wideKernel } from '../kernel.ts';
import { compose, conjugate, smallTurn, unrotate } from '../math/quaternion.ts';
import { scoutPair } from '../scouts.ts';
import { CURVED_REUSE_SHARE, REUSE_SHARE } from '../tolerances.ts';
import { routineFor } from './encounter.ts';

/** Parts of `Pair.state`. */
export const POINT_COUNT = 7;
export const REUSABLE = 8;
/** The manifold holds a normal, even if it has no points. */
export const HAS_NORMAL = 16;
/** Of a gate: it has a window, and that moved in this step. */
export const WINDOW_OPEN = 32;
export const WINDOW_MOVED = 64;
/** The pair began in this step, already touching and at rest. */
export const NEWBORN = 128;
/** One of its bodies is a sensor, and whether they overlapped in this step. */
export const SENSOR = 256;
export const SENSED = 512;
/** A joint keeps its bodies from colliding. */
export const EXCUSED = 1024;

/** Whether a pair is with a whole mesh, and so only stands for those with its triangles. */
export function isGate(index: number): boolean {
  'use gpu';
  return (
    buffers.$.pairs[index].triangle === NONE && kindOf(buffers.$.bodies[buffers.$.pairs[index].b].flags) === Kind.mesh
  );
}

const Pose = d.struct({ offset: d.vec3f, turn: d.vec4f });

/** Body a's pose in body b's frame. */
export function relativePose(a: number, b: number): d.Infer<typeof Pose> {
  'use gpu';
  const bodyA = buffers.$.bodies[a];
  const bodyB = buffers.$.bodies[b];
  return Pose({
    offset: unrotate(bodyB.rotation, bodyA.position - bodyB.position),
    turn: compose(conjugate(bodyB.rotation), bodyA.rotation),
  });
}

/** The most that two bodies' surfaces can close in this step at their present velocities. */
export function sweepOf(a: number, b: number): number {
  'use gpu';
  const bodyA = buffers.$.bodies[a];
  const bodyB = buffers.$.bodies[b];
  const motionA = buffers.$.motions[a];
  const motionB = buffers.$.motions[b];
  const leverB = std.min(
    swingRadius(bodyB.flags, bodyB.radius),
    std.distance(bodyA.position, bodyB.position) + bodyA.radius,
  );
  const swing = std.length(motionA.spin) * swingRadius(bodyA.flags, bodyA.radius) + std.length(motionB.spin) * leverB;
  return (std.distance(motionA.velocity, motionB.velocity) + swing) * buffers.$.params.timeStep;
}

export function marginOf(a: number, b: number): number {
  'use gpu';
  return marginFor(std.min(buffers.$.bodies[a].radius, buffers.$.bodies[b].radius));
}

/** How far two bodies may move before their manifold is out of date. */
export function reuseLimitOf(a: number, b: number): number {
  'use gpu';
  return marginOf(a, b) * std.select(CURVED_REUSE_SHARE, REUSE_SHARE, isPolytope(kindOf(buffers.$.bodies[a].flags)));
}

/** The gap within which two bodies need a contact in this step. */
export function reachOf(a: number, b: number): number {
  'use gpu';
  return marginOf(a, b) + std.max(buffers.$.bodies[a].slack, buffers.$.bodies[b].slack) + sweepOf(a, b);
}

/** One pair: names the routine that must look at it again, unless it is surely apart or has hardly moved. */
export const classifyPairs = wideKernel((index) => {
  'use gpu';
  const pair = buffers.$.pairs[index];
  if (buffers.$.keys[index] === DORMANT) return;
  let routine = d.u32(NONE);
  if (pair.a !== NONE && (pair.state & WINDOW_MOVED) === 0 && !isAwake(pair.a) && !isAwake(pair.b)) {
    routine = DORMANT;
  } else if (pair.a !== NONE && (pair.state & (WINDOW_OPEN | SENSOR | EXCUSED)) === 0) {
    const bodyA = buffers.$.bodies[pair.a];
    const pose = relativePose(pair.a, pair.b);
    // A chord is at least 2 / pi of its arc.
    const swing = 1.6 * std.length(smallTurn(pair.turn, pose.turn)) * swingRadius(bodyA.flags, bodyA.radius);
    const drift = std.distance(pose.offset, pair.offset) + swing;
    const isStill = drift + sweepOf(pair.a, pair.b) < reuseLimitOf(pair.a, pair.b);
    const isApart = pair.gap - drift > reachOf(pair.a, pair.b);
    const isKnown = isApart || (isStill && (pair.state & REUSABLE) !== 0);
    routine = std.select(routineFor(bodyA.flags, buffers.$.bodies[pair.b].flags), routine, isKnown);
    const state = pair.state & std.select(~d.u32(NEWBORN), d.u32(HAS_NORMAL), isApart);
    if (state !== pair.state) pair.state = state;
  }
  buffers.$.keys[index] = routine;
}, scoutPair);
