/** Carries out what a user's kernel asked for. */
import { d, std } from 'typegpu';
import { disturb, setEnabled } from '../bodies/disturb.ts';
import { setPose } from '../bodies/frames.ts';
import { addImpulse, addLoad } from '../bodies/pushes.ts';
import { hasFlag, kindOf } from '../bodies/traits.ts';
import { buffers } from '../buffers.ts';
import { Counter, Flag, Header, Kind } from '../constants.ts';
import { addToCounter } from '../counters.ts';
import { kernel } from '../kernel.ts';
import { Motion, Screw } from '../bodies/schemas.ts';
import { Wish } from './schemas.ts';
import { clearData, dataAt, headerWord, isInGroups } from './store.ts';

/** One body. The grid is done with, so its cells count those that ask to spawn, and after them those that are free. */
export const countSpawns = kernel((slot, place) => {
  'use gpu';
  const isFree =
    isInGroups(slot, headerWord(place, Header.spawns)) && hasFlag(buffers.$.bodies[slot].flags, Flag.disabled);
  std.atomicStore(buffers.$.cellSizes[slot], d.u32(hasFlag(buffers.$.actors[slot].wishes, Wish.spawn)));
  std.atomicStore(buffers.$.cellSizes[buffers.$.params.bodyCount + slot], d.u32(isFree));
});

/** The slot of the body that has this many askers before it. */
function askerAt(rank: number): number {
  'use gpu';
  let low = d.u32(0);
  let high = buffers.$.params.bodyCount;
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if (buffers.$.cellStarts[middle] > rank) high = middle;
    else low = middle;
  }
  return low;
}

/** One body: the nth that is free answers the nth that asked. */
export const spawnBodies = kernel((slot) => {
  'use gpu';
  const count = buffers.$.params.bodyCount;
  const asked = buffers.$.cellStarts[count];
  const free = buffers.$.cellStarts[2 * count] - asked;
  if (slot === 0 && asked > free) addToCounter(Counter.unmetSpawns, asked - free);
  const rank = buffers.$.cellStarts[count + slot] - asked;
  if (rank >= asked || buffers.$.cellStarts[count + slot + 1] === rank + asked) return;
  const asker = askerAt(rank);
  const before = buffers.$.bodies[slot].flags;
  setPose(slot, buffers.$.actors[asker].birthplace);
  buffers.$.motions[slot] = Motion();
  if (!hasFlag(before, Flag.static)) buffers.$.motions[slot].velocity = d.vec3f(buffers.$.actors[asker].birthVelocity);
  buffers.$.loads[slot] = Screw();
  clearData(slot, buffers.$.bodies[asker].id);
  setEnabled(slot, true);
  disturb(slot, before);
});

/** One body. */
export const grantWishes = kernel((slot) => {
  'use gpu';
  const actor = buffers.$.actors[slot];
  for (let word = d.u32(0); word < actor.dataWords; word++) buffers.$.gameplay[dataAt(slot) + word] = actor.data[word];
  if (hasFlag(actor.wishes, Wish.refused)) buffers.$.bodies[slot].flags |= Flag.faulty;
  const before = buffers.$.bodies[slot].flags;
  let wishes = actor.wishes & ~d.u32(Wish.spawn | Wish.refused);
  if (hasFlag(before, Flag.static)) wishes &= Wish.remove;
  if (wishes === 0) return;
  if (hasFlag(wishes, Wish.velocity)) buffers.$.motions[slot].velocity = d.vec3f(actor.given.linear);
  if (hasFlag(wishes, Wish.spin) && kindOf(before) !== Kind.point)
    buffers.$.motions[slot].spin = d.vec3f(actor.given.angular);
  if (hasFlag(wishes, Wish.velocity | Wish.spin)) buffers.$.bodies[slot].flags &= ~d.u32(Flag.aimed | Flag.arrived);
  if (hasFlag(wishes, Wish.push)) {
    addLoad(slot, actor.load);
    addImpulse(slot, actor.impulse);
  }
  if (hasFlag(wishes, Wish.remove)) setEnabled(slot, false);
  disturb(slot, before);
});
