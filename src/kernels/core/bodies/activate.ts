import { d } from 'typegpu';
import { Flag } from '../constants.ts';
import { maxCounter } from '../counters.ts';
import { Core } from '../state.ts';
import { activateBlock } from './active-blocks.ts';
import { hasFlag } from './flags.ts';

/** Wakes an edited body, given its earlier flags. If it was inactive, the next step also wakes what it touched. */
export function activate(slot: number, before: number): void {
  'use gpu';
  Core.$.bodies[slot].flags = (Core.$.bodies[slot].flags & ~d.u32(Flag.unmoved)) | Flag.awake | Flag.edited;
  activateBlock(slot);
  maxCounter(Core.counters.anyActive, 1);
  if (hasFlag(before, Flag.anyType) && !hasFlag(before, Flag.awake)) maxCounter(Core.counters.editedInactive, 1);
}

export function setEnabled(slot: number, isEnabled: boolean): void {
  'use gpu';
  const body = Core.$.bodies[slot];
  if (hasFlag(body.flags, Flag.disabled) === isEnabled)
    body.flags = (body.flags ^ d.u32(Flag.disabled)) | Flag.pairsInvalid;
}
