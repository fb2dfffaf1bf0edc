/** Crouching shortens a primitive along its y axis, and moves its record so that the shape's origin and its feet stay. */
import { d, std } from 'typegpu';
import { locationOf, moved, setLocation } from '../../core/bodies/locations.ts';
import { kindOf } from '../../core/bodies/flags.ts';
import { Flag } from '../../core/constants.ts';
import { rotate } from '../../core/math/quaternion.ts';
import { side } from '../../core/math/vector.ts';
import { Core } from '../../core/state.ts';
import { isAmong, Kind } from '../../shapes/registry.ts';
import { upward } from './mover.ts';

const CROUCHING = (1 << Kind.capsule) | (1 << Kind.cylinder) | (1 << Kind.box);

export function canCrouch(slot: number): boolean {
  'use gpu';
  return isAmong(kindOf(Core.$.bodies[slot].flags), CROUCHING);
}

/** Its y axis, or the opposite if that points down. */
export function spineOf(slot: number): d.v3f {
  'use gpu';
  const axis = rotate(Core.$.bodies[slot].rotation, d.vec3f(0, 1, 0));
  return axis * side(std.dot(axis, upward()));
}

/** Makes a body's record show this crouch. A new shape, or an earlier release's snapshot, starts with none. */
export function setCrouch(slot: number, crouch: number): void {
  'use gpu';
  if (!canCrouch(slot)) return;
  const body = Core.$.bodies[slot];
  const frame = Core.$.frames[slot];
  const full = body.size.y + std.abs(frame.position.y);
  const lowered = std.min(crouch / 2, full);
  if (lowered === std.abs(frame.position.y)) return;
  const origin = d.vec3f(0, lowered * std.dot(rotate(body.rotation, d.vec3f(0, 1, 0)), spineOf(slot)), 0);
  origin.y = lowered * side(origin.y);
  setLocation(slot, moved(locationOf(slot), rotate(body.rotation, frame.position - origin)));
  frame.position = d.vec3f(origin);
  body.size.y = full - lowered;
  body.flags |= Flag.pairsInvalid;
}
