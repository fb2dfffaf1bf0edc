import { d } from 'typegpu';
import { buffers } from '../buffers.ts';
import { Trait } from '../constants.ts';
import { axesOf } from '../math/quaternion.ts';
import { alongAxes, transform, type Symmetric } from '../math/symmetric.ts';
import type { Screw } from './schemas.ts';
import { freeAxes, withLocks } from './locks.ts';
import { hasFlag } from './traits.ts';

/** About the world's axes, times a factor. */
export function inverseInertiaOf(slot: number, factor: number): Symmetric {
  'use gpu';
  const body = buffers.$.bodies[slot];
  let inverse = alongAxes(axesOf(body.rotation), body.inverseInertia * factor);
  if (hasFlag(body.traits, Trait.rotationLocks)) inverse = withLocks(inverse, body.traits >>> 3);
  return inverse;
}

/** The spin that an angular impulse gives a body. */
export function turnedBy(slot: number, impulse: d.v3f): d.v3f {
  'use gpu';
  const inverse = inverseInertiaOf(slot, d.f32(1));
  return transform(inverse.diagonal, inverse.offDiagonal, impulse) * freeAxes(buffers.$.bodies[slot].traits >>> 3);
}

export function addImpulse(slot: number, impulse: d.Infer<typeof Screw>): void {
  'use gpu';
  const body = buffers.$.bodies[slot];
  buffers.$.motions[slot].velocity += impulse.linear * freeAxes(body.traits) * body.inverseMass;
  buffers.$.motions[slot].spin += turnedBy(slot, impulse.angular);
}

export function addLoad(slot: number, load: d.Infer<typeof Screw>): void {
  'use gpu';
  buffers.$.loads[slot].linear += load.linear;
  buffers.$.loads[slot].angular += load.angular;
}
