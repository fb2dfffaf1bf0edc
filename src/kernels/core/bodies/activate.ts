import { d } from 'typegpu';
import { Flag } from '../constants.ts';
import { maxCounter } from '../counters.ts';
import { Core } from '../state.ts';
import { activateBlock } from './active-blocks.ts';
import { hasFlag, hasMoved } from './flags.ts';

function wake(slot: number, before: number, unmoved: number): void {
  'use gpu';
  const body = Core.$.bodies[slot];
  body.flags = (body.flags & ~d.u32(Flag.unmoved)) | Flag.awake | Flag.edited | unmoved;
  activateBlock(slot);
  maxCounter(Core.counters.anyActive, 1);
  if (hasFlag(before, Flag.anyType) && !hasFlag(before, Flag.awake)) maxCounter(Core.counters.editedInactive, 1);
}

/** Wakes an edited body, given its earlier flags. If it was inactive, the next step also wakes what it touched. */
export function activate(slot: number, before: number): void {
  'use gpu';
  wake(slot, before, d.u32(0));
  if (hasFlag(before, Flag.anyType) && !hasFlag(before, Flag.part) && !hasMoved(before))
    maxCounter(Core.counters.placeInactive, 2);
}

/** The same for a static compound of which only children have changed. */
export function activateUnmoved(slot: number, before: number): void {
  'use gpu';
  wake(slot, before, d.u32(Flag.unmoved));
}

export function setEnabled(slot: number, isEnabled: boolean): void {
  'use gpu';
  const body = Core.$.bodies[slot];
  if (hasFlag(body.flags, Flag.disabled) === isEnabled)
    body.flags = (body.flags ^ d.u32(Flag.disabled)) | Flag.pairsInvalid;
}
