/** Applies the actions that a user's kernel requested. */
import { d, std } from 'typegpu';
import { Broadphase } from '../../collide/broadphase/state.ts';
import { activate, setEnabled } from '../../core/bodies/activate.ts';
import { hasFlag, kindOf } from '../../core/bodies/flags.ts';
import { poseFrom, setPose } from '../../core/bodies/frames.ts';
import { addImpulse, addLoad } from '../../core/bodies/impulses.ts';
import { locationAt } from '../../core/bodies/locations.ts';
import { Flag } from '../../core/constants.ts';
import { addToCounter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { SpatialVector } from '../../core/math/spatial.ts';
import { Motion } from '../../core/schemas.ts';
import { Core } from '../../core/state.ts';
import { Kind } from '../../shapes/registry.ts';
import { Header } from './constants.ts';
import { Action } from './schemas.ts';
import { Gameplay } from './state.ts';
import { clearData, dataAt, headerWord, isInGroups } from './store.ts';

/**
 * One body: flags whether it requests a spawn, and whether it is free to be spawned. The two arrays of flags reuse the
 * grid's `cellSizes`, whose prefix sum then ranks both.
 */
export const countSpawns = kernel((slot, kernelIndex) => {
  'use gpu';
  const isFree =
    isInGroups(slot, headerWord(kernelIndex, Header.spawns)) && hasFlag(Core.$.bodies[slot].flags, Flag.disabled);
  std.atomicStore(Broadphase.$.cellSizes[slot], d.u32(hasFlag(Gameplay.$.actors[slot].actions, Action.spawn)));
  std.atomicStore(Broadphase.$.cellSizes[Core.$.params.bodyCount + slot], d.u32(isFree));
});

/** The slot of the spawn request with this rank, by binary search of the prefix sum. */
function spawnerAt(rank: number): number {
  'use gpu';
  let low = d.u32(0);
  let high = Core.$.params.bodyCount;
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if (Broadphase.$.cellStarts[middle] > rank) high = middle;
    else low = middle;
  }
  return low;
}

/** One body: if it is the nth free one, spawns for the nth request. Writes only itself. */
export const spawnBodies = kernel((slot) => {
  'use gpu';
  const count = Core.$.params.bodyCount;
  const requested = Broadphase.$.cellStarts[count];
  const free = Broadphase.$.cellStarts[2 * count] - requested;
  if (slot === 0 && requested > free) addToCounter(Gameplay.counters.unmetSpawns, requested - free);
  const rank = Broadphase.$.cellStarts[count + slot] - requested;
  if (rank >= requested || Broadphase.$.cellStarts[count + slot + 1] === rank + requested) return;
  const spawner = spawnerAt(rank);
  const before = Core.$.bodies[slot].flags;
  const pose = Gameplay.$.actors[spawner].spawnPose;
  setPose(slot, poseFrom(locationAt(pose.position), pose.rotation));
  Core.$.motions[slot] = Motion();
  if (!hasFlag(before, Flag.static)) Core.$.motions[slot].velocity = d.vec3f(Gameplay.$.actors[spawner].spawnVelocity);
  Core.$.loads[slot] = SpatialVector();
  clearData(slot, Core.$.bodies[spawner].id);
  setEnabled(slot, true);
  activate(slot, before);
});

/** One body: applies its own actions and data. */
export const applyActions = kernel((slot) => {
  'use gpu';
  const actor = Gameplay.$.actors[slot];
  for (let word = d.u32(0); word < actor.dataWords; word++) Gameplay.$.gameplay[dataAt(slot) + word] = actor.data[word];
  if (hasFlag(actor.actions, Action.refused)) Core.$.bodies[slot].flags |= Flag.faulty;
  const before = Core.$.bodies[slot].flags;
  let actions = actor.actions & ~d.u32(Action.spawn | Action.refused);
  if (hasFlag(before, Flag.static)) actions &= Action.remove;
  if (actions === 0) return;
  if (hasFlag(actions, Action.velocity)) Core.$.motions[slot].velocity = d.vec3f(actor.newVelocity.linear);
  if (hasFlag(actions, Action.spin) && kindOf(before) !== Kind.point)
    Core.$.motions[slot].spin = d.vec3f(actor.newVelocity.angular);
  if (hasFlag(actions, Action.velocity | Action.spin))
    Core.$.bodies[slot].flags &= ~d.u32(Flag.hasTarget | Flag.reachedTarget);
  if (hasFlag(actions, Action.push)) {
    addLoad(slot, actor.load);
    addImpulse(slot, actor.impulse);
  }
  if (hasFlag(actions, Action.remove)) setEnabled(slot, false);
  activate(slot, before);
});
