import type { Backend } from '../../backends/backend.ts';
import { Data, Directory, Life } from '../../kernels/features/gameplay/constants.ts';
import type { StoreDefinition } from '../../options/kernels.ts';
import { Regions, type Region } from '../core/regions.ts';
import { jobOver } from '../core/slot-job.ts';

/** A world's storage for one `defineData`, `defineTable` or `defineList`. */
export interface Store {
  readonly kind: StoreDefinition['kind'];
  readonly key: string;
  readonly width: number;
  /** Its place in `Stores.all`. */
  readonly number: number;
  region: Region;
  /** Of a table. */
  rows: number;
  /** One that a snapshot has brought waits for a definition with its key. */
  isBound: boolean;
}

const NOWHERE: Region = { first: 0, size: 0 };

/** The words of a record in a snapshot's `data`. */
export const SharedData = { spawner: 30, owner: 31, words: 32 } as const;

export const strideOf = ({ width }: Store): number => Data.values + 2 * width;

/** Finds each definition's store, and gives stores their room in `gameplay`. */
export class Stores {
  readonly all: Store[] = [];
  readonly regions = new Regions();
  lives = NOWHERE;
  /** Slots that have room for data. */
  slots = 0;
  /** Increases when a store moves or a table's length changes. */
  revision = 0;
  /** From a snapshot in which all definitions shared one record for each body. Each store of data starts from these. */
  shared: Uint32Array = new Uint32Array();
  private readonly backend: Backend;
  private readonly bound = new WeakMap<StoreDefinition, Store>();

  constructor(backend: Backend) {
    this.backend = backend;
  }

  /** Definitions with one key get that key's stores in the order of their first use. */
  storeOf(definition: StoreDefinition): Store {
    const { kind, key, isNamed } = definition;
    let store = this.bound.get(definition);
    store ??= this.all.find((each) => each.kind === kind && each.key === key && (isNamed || !each.isBound));
    store ??= this.add(definition);
    store.isBound = true;
    this.bound.set(definition, store);
    return store;
  }

  add({ kind, key, width }: Pick<Store, 'kind' | 'key' | 'width'>): Store {
    const store = { kind, key, width, number: this.all.length, region: NOWHERE, rows: 0, isBound: false };
    if (kind === 'data') {
      store.region = this.resized(NOWHERE, this.slots * strideOf(store));
      this.writeShared(store);
    }
    this.all.push(store);
    return store;
  }

  /** Makes room for the headers, and for this many slots' data. */
  reserve(slots: number): void {
    if (this.regions.end === 0) this.resized(NOWHERE, 0);
    if (slots <= this.slots) return;
    const capacity = Math.max(slots, Math.ceil(1.5 * this.slots));
    this.lives = this.resized(this.lives, capacity * Life.words);
    this.backend.write('gameplay', Directory.lives, Uint32Array.of(this.lives.first));
    for (const store of this.all)
      if (store.kind === 'data') store.region = this.resized(store.region, capacity * strideOf(store));
    this.slots = capacity;
  }

  /** Gives a table a length. Rows that it gains are zeros. */
  setRows(table: Store, rows: number): void {
    if (rows === table.rows) return;
    const [kept, size] = [table.rows * table.width, rows * table.width];
    if (size > table.region.size)
      table.region = this.resized(table.region, Math.max(size, Math.ceil(1.5 * kept)), kept);
    else if (size > kept) this.move(table.region.first + kept, size - kept, 0, 0);
    table.rows = rows;
    this.revision++;
  }

  /** Writes a store's records from those of a snapshot, each an id, a life and the values. Other slots' are cleared. */
  writeRecords(store: Store, records: Uint32Array): void {
    const [stride, size] = [strideOf(store), Data.values + store.width];
    const words = new Uint32Array(store.region.size);
    for (let from = 0, to = 0; from < records.length; from += size, to += stride)
      for (let word = 0; word < size; word++) words[to + word] = records[from + word];
    if (words.length > 0) this.backend.write('gameplay', store.region.first, words);
  }

  writeShared(store: Store): void {
    const { shared } = this;
    const size = Data.values + store.width;
    const records = new Uint32Array((shared.length / SharedData.words) * size);
    for (let from = 0, to = 0; from < shared.length; from += SharedData.words, to += size) {
      records[to + Data.id] = shared[from + SharedData.owner];
      records.set(shared.subarray(from, from + store.width), to + Data.values);
    }
    this.writeRecords(store, records);
  }

  /** A new region, with the old one's first words and then zeros. */
  private resized(old: Region, size: number, kept = old.size): Region {
    const { backend, regions } = this;
    const take = (words: number): Region => regions.take(words, (end) => backend.reserve('gameplay', end));
    if (regions.end === 0) take(Directory.words);
    const region = take(size);
    this.move(region.first, size, old.first, Math.min(kept, size));
    regions.release(old);
    backend.write('gameplay', Directory.end, Uint32Array.of(regions.end));
    this.revision++;
    return region;
  }

  private move(to: number, size: number, from: number, kept: number): void {
    if (size > 0) this.backend.run(jobOver(this.backend, 'moveStore', Uint32Array.of(to, from, kept), 0, {}, size));
  }
}
