/** Per-invocation state of a user's kernel, and its access to data, tables and lists. A store is named by its place in the header. */
import { tgpu, d, std } from 'typegpu';
import { markBlock } from '../../core/bodies/active-blocks.ts';
import { slotOfId } from '../../core/bodies/flags.ts';
import { ListCounter } from '../../core/constants.ts';
import { addToCounter, counter } from '../../core/counters.ts';
import { scramble } from '../../core/math/random.ts';
import type { SpatialVector } from '../../core/math/spatial.ts';
import { Core } from '../../core/state.ts';
import { sumsIn } from '../pushes/sums.ts';
import { Appended, Data, Entry, MAX_KERNELS, REPLAY } from './constants.ts';
import { Gameplay } from './state.ts';
import { dataAt, entryWord, isMember } from './store.ts';

export const ownSlot = tgpu.privateVar(d.u32);
export const ownKernel = tgpu.privateVar(d.u32);
/** For the next random number. */
export const seed = tgpu.privateVar(d.u32);
/** A kernel that appends runs twice: to count its records' words, and then, with no other effect, to write them. */
export const isReplay = tgpu.privateVar(d.bool);
const appended = tgpu.privateVar(d.u32);
const staged = tgpu.privateVar(d.u32);

/** What bodies give each other. */
export const actorSums = sumsIn({
  get $() {
    return Gameplay.$.actors;
  },
});
const { addPush } = actorSums;

/** Gives a body an impulse, and sees that `applyActions` visits it. */
export function pushActor(slot: number, impulse: SpatialVector): void {
  'use gpu';
  addPush(slot, impulse);
  markBlock(Gameplay.counters.memberBlocks, slot);
}

export function start(slot: number, argument: number, key: number): void {
  'use gpu';
  ownSlot.$ = slot;
  ownKernel.$ = argument % MAX_KERNELS;
  isReplay.$ = argument >= REPLAY;
  seed.$ = scramble(scramble(counter(Core.counters.steps) * MAX_KERNELS + ownKernel.$) + key);
  appended.$ = 0;
  staged.$ = 0;
}

/** Gives whether the kernel is to run for this slot. */
export const begin = tgpu.fn(
  [d.u32, d.u32],
  d.bool,
)((slot, argument) => {
  'use gpu';
  if (!isMember(slot, argument % MAX_KERNELS) || (argument >= REPLAY && Gameplay.$.actors[slot].appended === 0))
    return false;
  start(slot, argument, Core.$.bodies[slot].id);
  return true;
});

/** Takes room for what it has appended. */
export const finish = tgpu.fn([])(() => {
  'use gpu';
  const actor = Gameplay.$.actors[ownSlot.$];
  if (staged.$ !== 0) actor.staged = staged.$;
  if (appended.$ === 0 || isReplay.$) return;
  actor.appended = appended.$;
  actor.appendAt = addToCounter(Gameplay.counters.appendedEnd, appended.$);
  addToCounter(Gameplay.counters.lists + ListCounter.needed, appended.$);
});

/** Clamped, so that an invalid id cannot read out of bounds. */
export function slotFor(id: number): number {
  'use gpu';
  return std.min(slotOfId(id), Core.$.params.bodyCount - 1);
}

export const wordAt = tgpu.fn(
  [d.u32],
  d.u32,
)((at) => {
  'use gpu';
  return Gameplay.$.gameplay[at];
});

export const setWordAt = tgpu.fn([d.u32, d.u32])((at, value) => {
  'use gpu';
  Gameplay.$.gameplay[at] = value;
});

const placeIn = tgpu.fn([d.u32, d.u32, d.u32], d.u32);

/** Where a body's values are. An invocation sees its own changes at once, and those of others in the next kernel. */
export const dataToGet = placeIn((store, width, id) => {
  'use gpu';
  const isStaged = slotFor(id) === ownSlot.$ && ((staged.$ >>> store) & 1) !== 0;
  const record = dataAt(entryWord(ownKernel.$, store, Entry.first), width, slotFor(id));
  return record + Data.values + std.select(d.u32(0), width, isStaged);
});

export const dataToSet = tgpu.fn(
  [d.u32, d.u32],
  d.u32,
)((store, width) => {
  'use gpu';
  staged.$ |= d.u32(1) << store;
  return dataAt(entryWord(ownKernel.$, store, Entry.first), width, ownSlot.$) + Data.values + width;
});

export const lengthOfTable = tgpu.fn(
  [d.u32],
  d.u32,
)((store) => {
  'use gpu';
  return entryWord(ownKernel.$, store, Entry.length);
});

/** 0 past the table's end. */
export const rowOfTable = placeIn((store, width, row) => {
  'use gpu';
  return std.select(d.u32(0), entryWord(ownKernel.$, store, Entry.first) + row * width, row < lengthOfTable(store));
});

/** Where to write a new record's values, or 0 while they are only counted. */
export const roomToAppend = tgpu.fn(
  [d.u32, d.u32],
  d.u32,
)((store, width) => {
  'use gpu';
  const at = Gameplay.$.actors[ownSlot.$].appendAt + appended.$;
  appended.$ += Appended.values + width;
  if (!isReplay.$) return 0;
  Gameplay.$.gameplay[at + Appended.list] = entryWord(ownKernel.$, store, Entry.first);
  Gameplay.$.gameplay[at + Appended.width] = width;
  Gameplay.$.gameplay[at + Appended.run] = counter(Gameplay.counters.listRuns);
  Gameplay.$.gameplay[at + Appended.id] = Core.$.bodies[ownSlot.$].id;
  return at + Appended.values;
});
