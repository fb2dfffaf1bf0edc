/** Applies the actions that a user's kernel requested. */
import { d, std } from 'typegpu';
import { Broadphase } from '../../collide/broadphase/state.ts';
import { activate, setEnabled } from '../../core/bodies/activate.ts';
import { hasFlag, kindOf } from '../../core/bodies/flags.ts';
import { aimAt, poseFrom, setPose } from '../../core/bodies/frames.ts';
import { addImpulse, addLoad } from '../../core/bodies/impulses.ts';
import { locationAt } from '../../core/bodies/locations.ts';
import { Flag, ListCounter } from '../../core/constants.ts';
import { addToCounter, counter, maxCounter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { SpatialVector } from '../../core/math/spatial.ts';
import { Motion } from '../../core/schemas.ts';
import { Core } from '../../core/state.ts';
import { Kind } from '../../shapes/registry.ts';
import { Data, Entry, Header, Life, Use } from './constants.ts';
import { actorSums } from './invocation.ts';
import { Action } from './schemas.ts';
import { Gameplay } from './state.ts';
import { dataAt, entryWord, headerWord, isInGroups, lifeAt, renewLife } from './store.ts';

const OWN_ACTIONS = Action.push | Action.velocity | Action.spin | Action.remove | Action.pose | Action.target;
const { claimPush, takePush } = actorSums;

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
  renewLife(slot);
  Gameplay.$.gameplay[lifeAt(slot) + Life.count] += 1;
  Gameplay.$.gameplay[lifeAt(slot) + Life.spawner] = Core.$.bodies[spawner].id;
  setEnabled(slot, true);
  activate(slot, before);
});

function commitData(slot: number, kernelIndex: number): void {
  'use gpu';
  for (let left = Gameplay.$.actors[slot].staged; left !== 0; left &= left - 1) {
    const store = std.countTrailingZeros(left);
    const width = entryWord(kernelIndex, store, Entry.width);
    const values = dataAt(entryWord(kernelIndex, store, Entry.first), width, slot) + Data.values;
    for (let word = values; word < values + width; word++)
      Gameplay.$.gameplay[word] = Gameplay.$.gameplay[word + width];
  }
  Gameplay.$.actors[slot].staged = 0;
}

function moveActor(slot: number, actions: number): void {
  'use gpu';
  const actor = Gameplay.$.actors[slot];
  const body = Core.$.bodies[slot];
  const pose = poseFrom(locationAt(actor.newPose.position), actor.newPose.rotation);
  if (hasFlag(actions, Action.pose)) setPose(slot, pose);
  if (hasFlag(actions, Action.velocity)) Core.$.motions[slot].velocity = d.vec3f(actor.newVelocity.linear);
  if (hasFlag(actions, Action.spin) && kindOf(body.flags) !== Kind.point)
    Core.$.motions[slot].spin = d.vec3f(actor.newVelocity.angular);
  if (hasFlag(actions, Action.velocity | Action.spin)) body.flags &= ~d.u32(Flag.hasTarget | Flag.reachedTarget);
  if (hasFlag(actions, Action.target) && hasFlag(body.flags, Flag.kinematic))
    aimAt(slot, pose, 1 / Core.$.params.wholeStep);
}

/** One body: applies its own actions and data, and what others have given it, and clears them. */
export const applyActions = kernel((slot, kernelIndex) => {
  'use gpu';
  const actor = Gameplay.$.actors[slot];
  if (actor.staged !== 0) commitData(slot, kernelIndex);
  const before = Core.$.bodies[slot].flags;
  if (hasFlag(headerWord(kernelIndex, Header.uses), Use.pushesOthers | Use.motors) && claimPush(slot)) {
    addImpulse(slot, takePush(slot));
    activate(slot, before);
  }
  if (actor.actions === 0) return;
  if (hasFlag(actor.actions, Action.refused)) Core.$.bodies[slot].flags |= Flag.faulty;
  const actions =
    actor.actions & std.select(d.u32(OWN_ACTIONS), d.u32(Action.remove | Action.pose), hasFlag(before, Flag.static));
  moveActor(slot, actions);
  if (hasFlag(actions, Action.push)) {
    addLoad(slot, actor.load);
    addImpulse(slot, actor.impulse);
  }
  if (hasFlag(actions, Action.remove)) setEnabled(slot, false);
  if (actions !== 0) activate(slot, before);
  actor.actions = 0;
  actor.load = SpatialVector();
  actor.impulse = SpatialVector();
});

/** One body: copies the records that it appended to their own place at the end of `lists`. */
export const postAppended = kernel((slot) => {
  'use gpu';
  const actor = Gameplay.$.actors[slot];
  if (actor.appended === 0) return;
  const end = counter(Gameplay.counters.lists + ListCounter.needed);
  const to = end - (counter(Gameplay.counters.appendedEnd) - actor.appendAt);
  for (let word = d.u32(0); word < actor.appended; word++)
    Gameplay.$.lists[to + word] = Gameplay.$.gameplay[actor.appendAt + word];
  actor.appended = 0;
  maxCounter(Gameplay.counters.lists + ListCounter.written, end);
});
