import type { Backend } from '../../backends/backend.ts';
import type { Eventually } from '../../backends/eventually.ts';
import { Counter, Event } from '../../generated/layout.ts';
import { ListCounter } from '../../kernels/core/constants.ts';
import { EventKind } from '../../kernels/features/events/constants.ts';
import { add, length, scale, subtract, tripleAt, unit, type Triple } from '../../math/algebra.ts';
import { readLocation, writeLocation } from '../core/locations.ts';
import { Table } from '../core/table.ts';
import { takeUnread } from '../core/unread.ts';

/** In order of step, then of ids. */
export interface PairEvents {
  steps: Uint32Array;
  /** Two ids for each event, the lower first; 0 stands for a wall of the bounds. */
  bodies: Uint32Array;
  /** For each of those, which child of a compound or triangle of a mesh; otherwise 0. */
  children: Uint32Array;
}

export interface TouchEvents extends PairEvents {
  /** Where they touch, and the direction from the first body to the second. Both are zero for a sensor. */
  points: Float64Array;
  normals: Float32Array;
}

export interface Events {
  /** Two bodies began to touch, or one entered a sensor. For the same two in one step, a begin comes before an end. */
  begin: TouchEvents;
  end: PairEvents;
  /** They collided. `impulses` are in N·s, along the normal. */
  hit: TouchEvents & { impulses: Float32Array };
  /** A joint broke. `points` are its anchor, and `forces` the load that broke it, on b, in N. */
  break: { steps: Uint32Array; joints: Uint32Array; points: Float64Array; forces: Float32Array };
}

/** For each pair of body ids, or of a body and a child that is a sensor, how many pairs of their parts or triangles touch. */
export type Touching = Map<string, number>;

/** A mutable copy of `Event` records. An event is identified by its word offset. */
interface Log {
  readonly words: Uint32Array;
  readonly floats: Float32Array;
}

const CHILDREN = [Event.children, Event.children + 1];

/** Puts the lower id first in each event, and lists the events in an order that does not depend on timing. */
function sortEvents({ words, floats }: Log): number[] {
  const starts: number[] = [];
  for (let at = 0; at < words.length; at += Event.words) {
    const [a, b] = [words[at + Event.a], words[at + Event.b]];
    if (a > b) {
      const [childA, childB] = [words[at + Event.children], words[at + Event.children + 1]];
      const sensors = words[at + Event.sensorChildren];
      [words[at + Event.a], words[at + Event.b]] = [b, a];
      [words[at + Event.children], words[at + Event.children + 1]] = [childB, childA];
      words[at + Event.sensorChildren] = (sensors >> 1) | ((sensors & 1) << 1);
    }
    // Adding zero turns -0 into 0.
    for (let word = at; word < at + 3; word++) {
      floats[word + Event.point] += 0;
      floats[word + Event.normal] = (a < b ? 1 : -1) * floats[word + Event.normal] + 0;
    }
    starts.push(at);
  }
  const [wordKeys, floatKeys] = [
    [Event.passStamp, Event.a, Event.b, Event.kind],
    [
      Event.point,
      Event.point + 1,
      Event.point + 2,
      Event.impulse,
      Event.remainder,
      Event.remainder + 1,
      Event.remainder + 2,
    ],
  ];
  return starts.toSorted((p, q) => {
    for (const key of wordKeys) if (words[p + key] !== words[q + key]) return words[p + key] - words[q + key];
    for (const key of floatKeys) if (floats[p + key] !== floats[q + key]) return floats[p + key] - floats[q + key];
    for (const key of CHILDREN) if (words[p + key] !== words[q + key]) return words[p + key] - words[q + key];
    return 0;
  });
}

/** Adds one hit to another of the same two bodies. The point and the normal are means, weighted by impulse. */
function mergeHit({ floats }: Log, into: number, from: number): void {
  const impulse = floats[into + Event.impulse] + floats[from + Event.impulse];
  const share = floats[from + Event.impulse] / impulse;
  const mean = (read: (at: number) => Triple): Triple =>
    add(read(into), scale(subtract(read(from), read(into)), share));
  const normal = mean((at) => tripleAt(floats, at + Event.normal));
  const point = mean((at) => readLocation(floats, at + Event.point, at + Event.remainder));
  writeLocation(floats, into + Event.point, into + Event.remainder, point);
  if (length(normal) > 0) floats.set(unit(normal), into + Event.normal);
  floats[into + Event.impulse] = impulse;
}

/** The key of an event's entry in `Touching`. */
function keyOf(words: Uint32Array, at: number): string {
  const bodies = `${words[at + Event.a]} ${words[at + Event.b]}`;
  const sensors = words[at + Event.sensorChildren];
  if (sensors === 0) return bodies;
  return [bodies, ...CHILDREN.map((field, end) => (sensors & (1 << end) ? words[at + field] : '-'))].join(' ');
}

/**
 * Splits events by kind, and merges those of parts into those of bodies: a begin is reported for the first pair of
 * parts to touch, and an end for the last to separate. Within a pass, begins count first. A hit names the children that
 * were hit hardest.
 */
function byKind(log: Log, touching: Touching): number[][] {
  const { words, floats } = log;
  let hardest = 0;
  const lists: number[][] = Object.keys(EventKind).map(() => []);
  for (const at of sortEvents(log)) {
    const kind = words[at + Event.kind];
    const list = lists[kind];
    const last = list.at(-1);
    if (kind === EventKind.begin || kind === EventKind.end) {
      const key = keyOf(words, at);
      const before = touching.get(key) ?? 0;
      const after = before + (kind === EventKind.begin ? 1 : -1);
      if (after > 0) touching.set(key, after);
      else touching.delete(key);
      if (before === 0 || after === 0) list.push(at);
    } else if (
      last !== undefined &&
      [Event.passStamp, Event.a, Event.b].every((key) => words[last + key] === words[at + key])
    ) {
      if (floats[at + Event.impulse] > hardest) for (const field of CHILDREN) words[last + field] = words[at + field];
      hardest = Math.max(hardest, floats[at + Event.impulse]);
      mergeHit(log, last, at);
    } else {
      hardest = floats[at + Event.impulse];
      list.push(at);
    }
  }
  return lists;
}

const stepsOf = (events: Table): Uint32Array => events.words(Event.passStamp).map((passStamp) => passStamp >>> 1);

const pairsOf = (events: Table): PairEvents => ({
  steps: stepsOf(events),
  bodies: events.words(Event.a, Event.b),
  children: events.words(...CHILDREN),
});

const touchesOf = (events: Table): TouchEvents => ({
  ...pairsOf(events),
  points: events.locations([Event.point, Event.remainder]),
  normals: events.vectors(Event.normal),
});

/** Brings `touching` up to date, when the events arrive. */
export function readEvents(backend: Backend, touching: Touching): Eventually<Events> {
  const decode = (records: Float32Array, counters: Uint32Array): Events => {
    const floats = records.slice(0, counters[Counter.events + ListCounter.taken] * Event.words);
    const lists = byKind({ floats, words: new Uint32Array(floats.buffer) }, touching);
    const tables = lists.map((starts) => new Table(floats, Event.words, 0).select(starts));
    const [hits, breaks] = [tables[EventKind.hit], tables[EventKind.break]];
    return {
      begin: touchesOf(tables[EventKind.begin]),
      end: pairsOf(tables[EventKind.end]),
      hit: { ...touchesOf(hits), impulses: hits.floats(Event.impulse) },
      break: {
        steps: stepsOf(breaks),
        joints: breaks.words(Event.b),
        points: breaks.locations([Event.point, Event.remainder]),
        forces: breaks.vectors(Event.normal),
      },
    };
  };
  return backend.fetch(takeUnread('events'), { buffer: 'events', decode });
}
