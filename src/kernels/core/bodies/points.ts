/** A body's motion and response at a point, which is given as an arm from its centre of mass. */
import { d, std } from 'typegpu';
import { SpatialVector } from '../math/spatial.ts';
import { Core } from '../state.ts';
import { angularResponseOf } from './impulses.ts';
import { freeAxes } from './locks.ts';

export function velocityAt(slot: number, arm: d.v3f): d.v3f {
  'use gpu';
  return Core.$.motions[slot].velocity + std.cross(Core.$.motions[slot].spin, arm);
}

export function impulseAt(arm: d.v3f, impulse: d.v3f): SpatialVector {
  'use gpu';
  return SpatialVector({ linear: impulse, angular: std.cross(arm, impulse) });
}

/** The speed that a unit impulse along a unit direction gives the point. */
export function inverseMassAt(slot: number, arm: d.v3f, direction: d.v3f): number {
  'use gpu';
  const body = Core.$.bodies[slot];
  const lever = std.cross(arm, direction);
  return (
    body.inverseMass * std.dot(direction * freeAxes(body.traits), direction) +
    std.dot(lever, angularResponseOf(slot, lever))
  );
}
