/** Prepares the state that a user's kernel reads. */
import { d, std } from 'typegpu';
import { Broadphase } from '../../collide/broadphase/state.ts';
import { Pairs } from '../../collide/pairs/state.ts';
import { markBlock } from '../../core/bodies/active-blocks.ts';
import { hasFlag, isPresent, slotOfId } from '../../core/bodies/flags.ts';
import { poseOf } from '../../core/bodies/frames.ts';
import { Flag, ListCounter, NONE } from '../../core/constants.ts';
import { counter, setCounter } from '../../core/counters.ts';
import { kernel } from '../../core/kernel.ts';
import { pushOn } from '../../core/lists.ts';
import { Core } from '../../core/state.ts';
import { enterBounds, tightBoundsOf } from '../../queries/index-grid.ts';
import { Characters } from '../characters/state.ts';
import { Events } from '../events/state.ts';
import { Directory, Entry, Header, StoreKind, Use } from './constants.ts';
import { Ground } from './schemas.ts';
import { Gameplay } from './state.ts';
import { dataAt, entryWord, headerWord, isInGroups, isMember, renewData, renewLife } from './store.ts';

/**
 * One invocation: sets the ranges of the kernels around a user's, and starts its appended records. `level` is one more than
 * the finest level of its neighbour searches, or 0 if it has none.
 */
export const beginKernel = kernel((_index, level) => {
  'use gpu';
  const params = Core.$.params;
  setCounter(Gameplay.counters.actorCount, params.bodyCount);
  setCounter(Gameplay.counters.drivenCharacters, params.characterCount);
  setCounter(Gameplay.counters.drivenVehicles, params.vehicleCount);
  setCounter(Gameplay.counters.drivenJoints, params.jointCount);
  setCounter(Gameplay.counters.appendedEnd, Gameplay.$.gameplay[Directory.end]);
  const isEmpty = counter(Gameplay.counters.lists + ListCounter.needed) === 0;
  setCounter(Gameplay.counters.listRuns, std.select(counter(Gameplay.counters.listRuns) + 1, d.u32(0), isEmpty));
  setCounter(Gameplay.counters.anySpawn, 0);
  if (level === 0) return;
  const isStale = counter(Core.counters.hasInactiveGrid) !== 0 && counter(Broadphase.counters.sortedLevel) !== level;
  setCounter(Gameplay.counters.fillSortedGrid, d.u32(isStale));
  setCounter(Broadphase.counters.sortedLevel, level);
});

/**
 * One body: puts what the kernel reads of it in its own `Actor`, and clears its own stale data. A block is still active in
 * the step after its last change, so the actors of inactive blocks stay right.
 */
export const prepareActors = kernel((slot, kernelIndex) => {
  'use gpu';
  if (hasFlag(Core.$.bodies[slot].flags, Flag.part)) return;
  const actor = Gameplay.$.actors[slot];
  const uses = headerWord(kernelIndex, Header.uses);
  if (isInGroups(slot, headerWord(kernelIndex, Header.group))) markBlock(Gameplay.counters.memberBlocks, slot);
  if (hasFlag(uses, Use.grounds)) actor.characterGround = Ground();
  if (hasFlag(uses, Use.states)) {
    const pose = poseOf(slot);
    actor.actorPosition = d.vec3f(pose.position);
    actor.actorRotation = d.vec4f(pose.rotation);
    actor.actorVelocity = d.vec3f(Core.$.motions[slot].velocity);
    actor.actorSpin = d.vec3f(Core.$.motions[slot].spin);
  }
  if (!hasFlag(uses, Use.data)) return;
  renewLife(slot);
  for (let store = d.u32(0); store < headerWord(kernelIndex, Header.entryCount); store++) {
    const width = entryWord(kernelIndex, store, Entry.width);
    if (entryWord(kernelIndex, store, Entry.kind) === StoreKind.data)
      renewData(dataAt(entryWord(kernelIndex, store, Entry.first), width, slot), width, slot);
  }
});

/** One character: puts its ground in its own body's `Actor`. */
export const showGrounds = kernel((index) => {
  'use gpu';
  const character = Characters.$.characters[index];
  if (character.asked.id === 0) return;
  Gameplay.$.actors[slotOfId(character.asked.id)].characterGround = Ground({
    normal: character.ground.normal,
    body: character.ground.id,
    velocity: character.groundVelocity,
  });
});

/** One body: empties its own list of touches. Only those of a kernel's bodies are read. */
export const unlinkTouches = kernel((slot) => {
  'use gpu';
  std.atomicStore(Gameplay.$.actors[slot].touch, NONE);
});

const pushTouch = pushOn('Gameplay.$.actors[list].touch', { Gameplay });

/** One pair that touched in the last step: pushes itself atomically on its bodies' linked lists, in any order. */
export const linkTouches = kernel((index) => {
  'use gpu';
  const touch = Events.$.touches[index];
  const pair = Pairs.$.pairs[index];
  if (touch.touchedLastStep === 0 || pair.a === NONE) return;
  if (Core.$.bodies[pair.ownerA].id !== touch.a || Core.$.bodies[pair.ownerB].id !== touch.b) return;
  touch.next[0] = pushTouch(pair.ownerA, 2 * index);
  touch.next[1] = pushTouch(pair.ownerB, 2 * index + 1);
});

function linkAfter(link: number): number {
  'use gpu';
  return Events.$.touches[link >>> 1].next[link & 1];
}

/** One of a kernel's bodies: puts its own list of touches in the order of their pairs, by bottom-up merge sort. */
export const sortTouches = kernel((slot, kernelIndex) => {
  'use gpu';
  if (!isMember(slot, kernelIndex)) return;
  let head = std.atomicLoad(Gameplay.$.actors[slot].touch);
  for (let run = d.u32(1); head !== NONE; run *= 2) {
    let rest = d.u32(head);
    let tail = d.u32(NONE);
    let merges = 0;
    for (; rest !== NONE; merges++) {
      let left = d.u32(rest);
      let leftCount = d.u32(0);
      for (; leftCount < run && rest !== NONE; leftCount++) rest = linkAfter(rest);
      let rightCount = d.u32(run);
      while (leftCount > 0 || (rightCount > 0 && rest !== NONE)) {
        const takesLeft = leftCount > 0 && (rightCount === 0 || left < rest);
        const taken = std.select(rest, left, takesLeft);
        if (takesLeft) {
          left = linkAfter(left);
          leftCount--;
        } else {
          rest = linkAfter(rest);
          rightCount--;
        }
        if (tail === NONE) head = taken;
        else Events.$.touches[tail >>> 1].next[tail & 1] = taken;
        tail = taken;
      }
    }
    Events.$.touches[tail >>> 1].next[tail & 1] = NONE;
    if (merges === 1) break;
  }
  std.atomicStore(Gameplay.$.actors[slot].touch, head);
});

/** One body: enters its bounds in the grid, at `leastLevel` or coarser. A compound is entered too, for its centre. */
export const boundActors = kernel((slot, leastLevel) => {
  'use gpu';
  const flags = Core.$.bodies[slot].flags;
  enterBounds(slot, tightBoundsOf(slot), isPresent(flags) && !hasFlag(flags, Flag.wall), leastLevel);
});
