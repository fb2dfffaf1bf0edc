import { d, std } from 'typegpu';
import { SLOT_BITS, Flag } from '../constants.ts';
import { MARGIN_PER_RADIUS, MAX_MARGIN, MIN_MARGIN } from '../tolerances.ts';

export function kindOf(flags: number): number {
  'use gpu';
  return flags & Flag.kind;
}

export function hasFlag(flags: number, flag: number): boolean {
  'use gpu';
  return (flags & d.u32(flag)) !== 0;
}

/** Whether a slot holds an enabled body. For a free slot the subtraction wraps around, so one comparison does. */
export function isPresent(flags: number): boolean {
  'use gpu';
  return (flags & (Flag.anyType | Flag.disabled)) - 1 < Flag.anyType;
}

/** Whether a body is awake, and its parts with it. */
export function hasMoved(flags: number): boolean {
  'use gpu';
  return (flags & (Flag.awake | Flag.unmoved)) === Flag.awake;
}

/** The speculative contact margin, in metres, for a body of this bounding radius. */
export function marginFor(radius: number): number {
  'use gpu';
  return std.min(MIN_MARGIN + MARGIN_PER_RADIUS * radius, MAX_MARGIN);
}

const SLOT_MASK = (1 << SLOT_BITS) - 1;

export function slotOfId(id: number): number {
  'use gpu';
  return id & SLOT_MASK;
}
