import { d } from 'typegpu';
import { buffers } from '../buffers.ts';
import { Counter, Flag } from '../constants.ts';
import { raiseCounter } from '../counters.ts';
import { mark } from './marks.ts';
import { hasFlag } from './traits.ts';

/** Wakes a body that has been changed, given its flags before. If it was not awake, the step wakes what it touched. */
export function disturb(slot: number, before: number): void {
  'use gpu';
  buffers.$.bodies[slot].flags |= Flag.awake | Flag.disturbed;
  mark(slot);
  raiseCounter(Counter.stirring, 1);
  if (hasFlag(before, Flag.anyType) && !hasFlag(before, Flag.awake)) raiseCounter(Counter.roused, 1);
}

export function setEnabled(slot: number, isEnabled: boolean): void {
  'use gpu';
  const body = buffers.$.bodies[slot];
  if (hasFlag(body.flags, Flag.disabled) === isEnabled) body.flags = (body.flags ^ d.u32(Flag.disabled)) | Flag.renewed;
}
