import { d, std } from 'typegpu';
import { disturb } from '../bodies/disturb.ts';
import { isAwake } from '../bodies/filter.ts';
import { mark } from '../bodies/marks.ts';
import { hasFlag } from '../bodies/traits.ts';
import { buffers } from '../buffers.ts';
import { Counter, DORMANT, Flag, NONE } from '../constants.ts';
import { moment, raiseCounter } from '../counters.ts';
import { kernel } from '../kernel.ts';
import { POINT_COUNT } from '../narrowphase/classify.ts';

/* No contact or joint links a sleeping body to an awake one, or to another island. Whatever would, wakes the island. */

export function isAsleep(slot: number): boolean {
  'use gpu';
  return (buffers.$.bodies[slot].flags & (Flag.dynamic | Flag.awake | Flag.disabled | Flag.part)) === Flag.dynamic;
}

/** Of two linked bodies of which one is awake, asks for the other's island to wake. */
export function wakeEither(a: number, b: number): void {
  'use gpu';
  const sleeper = std.select(a, b, isAwake(a));
  if (isAwake(a) === isAwake(b) || !isAsleep(sleeper)) return;
  std.atomicStore(buffers.$.rests[std.atomicLoad(buffers.$.rests[sleeper].parent)].woken, moment());
  raiseCounter(Counter.waking, 1);
}

/** One pair, after edits: wakes what touched a body that has been changed or removed. */
export const rousePairs = kernel((index) => {
  'use gpu';
  const pair = buffers.$.pairs[index];
  if ((pair.state & POINT_COUNT) > 0) wakeEither(pair.ownerA, pair.ownerB);
});

/** One body. */
export const wakeBodies = kernel((slot) => {
  'use gpu';
  if (!isAsleep(slot)) return;
  const island = std.atomicLoad(buffers.$.rests[slot].parent);
  if (std.atomicLoad(buffers.$.rests[island].woken) !== moment()) return;
  buffers.$.bodies[slot].flags |= Flag.awake | Flag.disturbed;
  mark(slot);
});

/** One pair. */
export const wakePairs = kernel((index) => {
  'use gpu';
  if (buffers.$.keys[index] !== DORMANT) return;
  if (isAwake(buffers.$.pairs[index].ownerA) || isAwake(buffers.$.pairs[index].ownerB)) buffers.$.keys[index] = NONE;
});

/** One body, when gravity has changed. */
export const wakeAll = kernel((slot) => {
  'use gpu';
  const flags = buffers.$.bodies[slot].flags;
  if (hasFlag(flags, Flag.dynamic)) disturb(slot, flags);
  buffers.$.nodes[slot].ease = d.vec3f(1);
});
