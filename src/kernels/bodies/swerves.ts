import { d, std } from 'typegpu';
import { buffers } from '../buffers.ts';
import { Counter, Flag, NONE } from '../constants.ts';
import { raiseCounter } from '../counters.ts';
import { kernel, wideKernel } from '../kernel.ts';
import { rotate } from '../math/quaternion.ts';
import { smallest } from '../math/vector.ts';
import { walkGridWith } from '../queries/index-grid.ts';
import { castAt } from '../queries/rays.ts';
import { Sweep, sweepOf } from '../queries/sweep.ts';
import { POINT_CLEARANCE } from '../tolerances.ts';
import { collides, hasFlag, isBall } from './traits.ts';

/*
 * Contacts guard the path that a body set out on. One that is knocked or deflected far off that path may be heading
 * through something that it has no contact with, so its centre is cast along the new path against static bodies. It is
 * held short of the first for the rest of the step, with its velocity intact, and meets it in the next.
 */

export function travelOf(slot: number): d.v3f {
  'use gpu';
  return buffers.$.motions[slot].shift + buffers.$.motions[slot].velocity * buffers.$.params.substep;
}

function thicknessOf(slot: number): number {
  'use gpu';
  return std.max(smallest(buffers.$.bodies[slot].size), POINT_CLEARANCE);
}

function hasSwerved(slot: number): boolean {
  'use gpu';
  const body = buffers.$.bodies[slot];
  const travel = travelOf(body.owner);
  // A contact stands for a turning body only roughly, so a thin one can slap through what it touches, on course or not.
  const isTouching = std.atomicLoad(buffers.$.nodes[body.owner].colours) !== 0 && !isBall(body.flags);
  const offCourse = std.min(std.distance(travel, buffers.$.bodies[body.owner].course), std.length(travel));
  const astray = std.select(offCourse, std.length(travel), isTouching);
  return collides(body.flags) && hasFlag(body.flags, Flag.dynamic) && astray > thicknessOf(slot) / 2;
}

/** One body or part. */
export const findSwerves = wideKernel((slot) => {
  'use gpu';
  if (hasSwerved(slot)) raiseCounter(Counter.swerves, 1);
});

const Path = d.struct({ sweep: Sweep, thickness: d.f32, allowed: d.f32 });

const walkScenery = walkGridWith<d.Infer<typeof Path>>((path, slot) => {
  'use gpu';
  if (!hasFlag(buffers.$.bodies[slot].flags, Flag.static)) return;
  const hit = castAt(slot, path.$.sweep.origin, path.$.sweep.direction, path.$.sweep.limit, true);
  if (hit.child === NONE || hit.sweep.limit === 0) return;
  const steepness = -std.dot(rotate(buffers.$.bodies[slot].rotation, hit.normal), path.$.sweep.direction);
  path.$.allowed = std.min(path.$.allowed, std.max(hit.sweep.limit - path.$.thickness / std.max(steepness, 0.2), 0));
});

/** One body or part: raises the share of its owner's travel that must be forgone. */
export const catchSwerves = kernel((slot) => {
  'use gpu';
  if (!hasSwerved(slot)) return;
  const body = buffers.$.bodies[slot];
  const distance = std.length(travelOf(body.owner));
  const sweep = sweepOf(body.position, travelOf(body.owner) / distance, d.vec3f(), distance);
  const path = d.ref(Path({ sweep, thickness: thicknessOf(slot), allowed: distance }));
  walkScenery(path);
  if (path.$.allowed < distance) {
    std.atomicMax(buffers.$.nodes[body.owner].forgone, std.bitcast(d.f32, d.u32)(1 - path.$.allowed / distance));
  }
});
