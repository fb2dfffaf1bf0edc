/** Bounds the events, particle hits and users' lists that wait to be read. */
import type { Backend, Job } from '../../backends/backend.ts';
import { Counter } from '../../generated/layout.ts';
import { ListCounter } from '../../kernels/core/constants.ts';
import { run } from '../../pipeline/commands.ts';

/**
 * Lists that grow until they are read. Each allows `perSource` records for each body, or each particle, and at `least` as
 * many as fit a GPU's default buffer with room to spare.
 */
const LISTS = {
  events: {
    counter: Counter.events,
    perSource: 16,
    least: 2 ** 20,
    noun: 'events',
    reader: 'readEvents',
    source: '`events` and `sensor` on bodies',
  },
  particleHits: {
    counter: Counter.particleHits,
    perSource: 8,
    least: 2 ** 21,
    noun: 'particle hits',
    reader: 'readParticleHits',
    source: '`reportHits` on particles',
  },
  lists: {
    counter: Counter.lists,
    perSource: 128,
    least: 2 ** 23,
    noun: 'words of lists',
    reader: 'readLists',
    source: 'the kernels that append',
  },
} as const;

type ListName = keyof typeof LISTS;

export const UNREAD_COUNTERS = Object.values(LISTS).map(({ counter }) => counter + ListCounter.written);

/** The job that makes a list available to a read, and empties it. */
export function takeUnread(name: ListName): Job {
  const { counter } = LISTS[name];
  return { uploads: {}, commands: [run('takeList', 1, counter)], resets: [counter + ListCounter.written] };
}

function messageFor(name: ListName, limit: number): string {
  const { noun, reader, source } = LISTS[name];
  return `more than ${limit} ${noun} have not been read. Call ${reader}(), turn off ${source}, or raise maxUnread`;
}

export class UnreadLimits {
  private readonly backend: Backend;
  private readonly given: number | undefined;
  private readonly defaults: Record<ListName, number> = { events: 0, particleHits: 0, lists: 0 };

  constructor(backend: Backend, maxUnread: number | undefined) {
    this.backend = backend;
    this.given = maxUnread;
  }

  /** Before a step: throws, and changes nothing, if a list is known to be past its limit. */
  check(where: string, bodies: number, particles: number): void {
    this.checkList(where, 'events', bodies);
    this.checkList(where, 'particleHits', particles);
    this.checkList(where, 'lists', bodies);
  }

  private checkList(where: string, name: ListName, sources: number): void {
    const { backend, defaults } = this;
    const { counter, perSource, least } = LISTS[name];
    if (Math.max(least, perSource * sources) > defaults[name]) {
      defaults[name] = Math.max(least, 2 * perSource * sources);
      const limit = this.given ?? defaults[name];
      // Steps that were queued before the GPU's count reached the host cannot be refused, so they get room to spare.
      backend.limit?.(name, limit + defaults[name], messageFor(name, limit));
    }
    const limit = this.given ?? defaults[name];
    if (backend.peek(counter + ListCounter.written) > limit)
      throw new RangeError(`${where}: ${messageFor(name, limit)}`);
  }
}
