/** Users' parameters and per-body data, as words of `gameplay`. */
import { d, std } from 'typegpu';
import { hasFlag, isPresent } from '../../core/bodies/flags.ts';
import { Flag } from '../../core/constants.ts';
import { kernel } from '../../core/kernel.ts';
import { Core } from '../../core/state.ts';
import { Queries } from '../../queries/state.ts';
import { Data, Directory, Entry, Header, Life } from './constants.ts';
import { Gameplay } from './state.ts';

export function headerWord(kernelIndex: number, word: number): number {
  'use gpu';
  return Gameplay.$.gameplay[d.u32(kernelIndex) * Header.stride + d.u32(word)];
}

export function entryWord(kernelIndex: number, store: number, word: number): number {
  'use gpu';
  return headerWord(kernelIndex, Header.entries + store * Entry.words + d.u32(word));
}

export function lifeAt(slot: number): number {
  'use gpu';
  return Gameplay.$.gameplay[Directory.lives] + slot * Life.words;
}

/** Where a slot's record starts, in a store of data that starts at `first`. */
export function dataAt(first: number, width: number, slot: number): number {
  'use gpu';
  return first + slot * (Data.values + 2 * width);
}

/** Whether a slot has a body that callers can see, in one of these groups. */
export function isInGroups(slot: number, groups: number): boolean {
  'use gpu';
  const body = Core.$.bodies[slot];
  return (
    hasFlag(body.flags, Flag.anyType) && !hasFlag(body.flags, Flag.part | Flag.wall) && (body.group & groups) !== 0
  );
}

export function isPresentIn(slot: number, groups: number): boolean {
  'use gpu';
  return isInGroups(slot, groups) && isPresent(Core.$.bodies[slot].flags);
}

export function isMember(slot: number, kernelIndex: number): boolean {
  'use gpu';
  return isPresentIn(slot, headerWord(kernelIndex, Header.group));
}

/** A new body does not inherit the life of the last one in its slot. */
export function renewLife(slot: number): void {
  'use gpu';
  const life = lifeAt(slot);
  if (Gameplay.$.gameplay[life + Life.id] === Core.$.bodies[slot].id) return;
  Gameplay.$.gameplay[life + Life.id] = Core.$.bodies[slot].id;
  Gameplay.$.gameplay[life + Life.count] = 0;
  Gameplay.$.gameplay[life + Life.spawner] = 0;
}

function isCurrent(record: number, slot: number): boolean {
  'use gpu';
  const id = Core.$.bodies[slot].id;
  const life = lifeAt(slot);
  const count = std.select(
    d.u32(0),
    Gameplay.$.gameplay[life + Life.count],
    Gameplay.$.gameplay[life + Life.id] === id,
  );
  return Gameplay.$.gameplay[record + Data.id] === id && Gameplay.$.gameplay[record + Data.life] === count;
}

/** Clears a record that is of another body, or of an earlier life. The slot's life must have been renewed. */
export function renewData(record: number, width: number, slot: number): void {
  'use gpu';
  if (isCurrent(record, slot)) return;
  Gameplay.$.gameplay[record + Data.id] = Core.$.bodies[slot].id;
  Gameplay.$.gameplay[record + Data.life] = Gameplay.$.gameplay[lifeAt(slot) + Life.count];
  for (let word = d.u32(0); word < width; word++) Gameplay.$.gameplay[record + Data.values + word] = 0;
}

/** One requested body: copies its data to its own part of `hits`. `readSlots` has the store's start and width, then the slots. */
export const readData = kernel((index) => {
  'use gpu';
  const width = Core.$.readSlots[1];
  const slot = Core.$.readSlots[2 + index];
  const record = dataAt(Core.$.readSlots[0], width, slot);
  const isOwn = isCurrent(record, slot);
  for (let word = d.u32(0); word < width; word++)
    Queries.$.hits[index * width + word] = std.select(
      d.u32(0),
      Gameplay.$.gameplay[record + Data.values + word],
      isOwn,
    );
});

/** As `readData`: sets the words that the bit mask `picked` selects, from the upload in `rays`. */
export const writeData = kernel((index, picked) => {
  'use gpu';
  const width = Core.$.readSlots[1];
  const slot = Core.$.readSlots[2 + index];
  const record = dataAt(Core.$.readSlots[0], width, slot);
  renewLife(slot);
  renewData(record, width, slot);
  for (let word = d.u32(0); word < width; word++) {
    if (((picked >>> word) & 1) !== 0)
      Gameplay.$.gameplay[record + Data.values + word] = Queries.$.rays[index * width + word];
  }
});

/** One word of a store that is being moved. `readSlots` has where it goes, where it was, and how many words it had. The rest are 0. */
export const moveStore = kernel((word) => {
  'use gpu';
  let value = d.u32(0);
  if (word < Core.$.readSlots[2]) value = Gameplay.$.gameplay[Core.$.readSlots[1] + word];
  Gameplay.$.gameplay[Core.$.readSlots[0] + word] = value;
});
