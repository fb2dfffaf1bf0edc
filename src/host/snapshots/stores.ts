/** Users' data, tables and unread lists, as a snapshot holds them. */
import type { Backend } from '../../backends/backend.ts';
import { Appended, Data, Life } from '../../kernels/features/gameplay/constants.ts';
import { startsOf } from '../gameplay/lists.ts';
import { SharedData, strideOf, type Store, type Stores } from '../gameplay/stores.ts';
import { ensure, type Contents } from './contents.ts';

type SavedStores = Pick<Contents, 'data' | 'lives' | 'stores' | 'lists'>;

/** Notes where the stores are now, and gives a function that takes them from the buffers once those have been read. */
export function storeSaver(
  stores: Stores,
  slotCount: number,
): (gameplay: Uint32Array, lists: Uint32Array) => SavedStores {
  const { lives, shared } = stores;
  const slots = Math.min(stores.slots, slotCount);
  const all = stores.all.map((store) => ({ ...store }));
  function wordsOf(store: Store, gameplay: Uint32Array): Uint32Array {
    const { first } = store.region;
    if (store.kind !== 'data') return gameplay.subarray(first, first + store.rows * store.width);
    const [stride, size] = [strideOf(store), Data.values + store.width];
    const words = new Uint32Array(slots * size);
    for (let to = 0, from = first; to < words.length; to += size, from += stride)
      for (let word = 0; word < size; word++) words[to + word] = gameplay[from + word];
    return words;
  }
  return (gameplay, lists) => {
    const ordered = new Uint32Array(lists.length);
    let end = 0;
    for (const at of startsOf(lists)) {
      const record = lists.subarray(at, at + Appended.values + lists[at + Appended.width]);
      ordered.set(record, end);
      end += record.length;
    }
    return {
      data: shared,
      lives: gameplay.subarray(lives.first, lives.first + slots * Life.words),
      stores: all.map((store) => ({
        kind: store.kind,
        key: store.key,
        width: store.width,
        words: wordsOf(store, gameplay),
      })),
      lists: ordered,
    };
  };
}

export function checkStores({ data, lives, stores = [], lists = new Uint32Array() }: SavedStores, slots: number): void {
  const counts = [data.length / SharedData.words, (lives?.length ?? 0) / Life.words];
  for (const { kind, width, words } of stores) {
    if (kind === 'data') counts.push(words.length / (Data.values + width));
    ensure(kind === 'table' ? words.length % width === 0 : kind === 'list' || width <= Data.most, 'stores');
  }
  ensure(
    counts.every((count) => Number.isInteger(count) && count <= slots),
    'stores',
  );
  let at = 0;
  for (; at < lists.length; at += Appended.values + lists[at + Appended.width]) {
    const store = stores[lists[at + Appended.list]];
    ensure(store?.kind === 'list' && store.width === lists[at + Appended.width], 'lists');
  }
  ensure(at === lists.length, 'lists');
}

/** Makes room for a snapshot's stores, and gives the world's store for each. It changes no value. */
export function matchStores(stores: Stores, { data, lives, stores: saved = [] }: SavedStores, slots: number): Store[] {
  if (data.length > 0 || lives?.length || saved.length > 0) stores.reserve(slots);
  const taken = new Set<Store>();
  for (const each of saved) {
    const isSame = (store: Store): boolean =>
      store.kind === each.kind && store.key === each.key && store.width === each.width;
    taken.add(stores.all.find((store) => isSame(store) && !taken.has(store)) ?? stores.add(each));
  }
  return [...taken];
}

/** The `lists` buffer, with the world's numbers for its stores. */
export function restoredLists({ lists = new Uint32Array() }: SavedStores, matches: readonly Store[]): Uint32Array {
  const words = lists.slice();
  for (const at of startsOf(words)) words[at + Appended.list] = matches[words[at + Appended.list]].number;
  return words;
}

/** The run of the last record, which later runs must follow. */
export const lastRunOf = (lists: Uint32Array): number => lists[(startsOf(lists).at(-1) ?? 0) + Appended.run] ?? 0;

/** Ids are given out again after a rollback, so whatever the snapshot lacks is cleared. */
export function restoreStores(backend: Backend, stores: Stores, saved: SavedStores, matches: readonly Store[]): void {
  const { data } = saved;
  const lives = new Uint32Array(stores.lives.size);
  for (let from = 0, to = 0; from < data.length; from += SharedData.words, to += Life.words) {
    lives[to + Life.id] = data[from + SharedData.owner];
    lives[to + Life.spawner] = data[from + SharedData.spawner];
  }
  lives.set(saved.lives ?? []);
  if (lives.length > 0) backend.write('gameplay', stores.lives.first, lives);
  stores.shared = data.slice();
  for (const store of stores.all) {
    const words = saved.stores?.[matches.indexOf(store)]?.words;
    if (store.kind === 'data' && words) stores.writeRecords(store, words);
    else if (store.kind === 'data') stores.writeShared(store);
    else stores.setRows(store, (words?.length ?? 0) / store.width);
    if (store.rows > 0) backend.write('gameplay', store.region.first, words!);
  }
}
