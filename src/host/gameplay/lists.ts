/** The records that kernels have appended, as users read them. */
import type { Backend } from '../../backends/backend.ts';
import type { Eventually } from '../../backends/eventually.ts';
import { Counter } from '../../generated/layout.ts';
import { ListCounter } from '../../kernels/core/constants.ts';
import { Appended } from '../../kernels/features/gameplay/constants.ts';
import type { StoreDefinition } from '../../options/kernels.ts';
import { slotOfId } from '../core/ids.ts';
import { Table } from '../core/table.ts';
import { takeUnread } from '../core/unread.ts';
import { checkDefinition, columnsIn, type DataColumn } from './data.ts';
import type { Stores } from './stores.ts';

/** In the order of steps, then of kernels, then of bodies as `read()` lists them, then of one body's calls. */
export interface ListRecords<Name extends string = string> {
  /** The body that each was appended for. */
  bodies: Uint32Array;
  columns: Record<Name, DataColumn>;
}

/** What was appended to every list since the last read. */
export interface Lists {
  of<Name extends string>(list: StoreDefinition<Name, 'list'>): ListRecords<Name>;
}

/** Where each record starts, in order. One body's lie together, in the order that it appended them. */
export function startsOf(words: Uint32Array): number[] {
  const starts: number[] = [];
  for (let at = 0; at < words.length; at += Appended.values + words[at + Appended.width]) starts.push(at);
  const slotAt = (at: number): number => slotOfId(words[at + Appended.id]);
  return starts.toSorted((p, q) => words[p + Appended.run] - words[q + Appended.run] || slotAt(p) - slotAt(q));
}

export function readLists(backend: Backend, stores: Stores): Eventually<Lists> {
  const decode = (given: Float32Array, counters: Uint32Array): Lists => {
    const words = new Uint32Array(given.buffer, given.byteOffset, counters[Counter.lists + ListCounter.taken]).slice();
    const starts = startsOf(words);
    return {
      of(list) {
        checkDefinition('of', list, 'list');
        const { number } = stores.storeOf(list);
        const own = starts.filter((at) => words[at + Appended.list] === number);
        const table = new Table(new Float32Array(words.buffer), 0, 0).select(own);
        return { bodies: table.words(Appended.id), columns: columnsIn(table, list, Appended.values) };
      },
    };
  };
  return backend.fetch(takeUnread('lists'), { buffer: 'lists', decode });
}
