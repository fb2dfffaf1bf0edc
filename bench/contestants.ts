import type { WorldOptions } from '../src/index.ts';
import type { Contestant } from './engines/engine.ts';

export interface Entry {
  readonly title: string;
  /** The targets are against the rivals. Other peers are shown beside them. */
  readonly role: 'rival' | 'peer' | 'ours';
  /** Each is loaded only when it is measured, so the GPU bundle runs without the others' packages. */
  readonly load: () => Promise<Contestant>;
}

const ours = (title: string, options: WorldOptions, batch?: number): Entry => ({
  title,
  role: 'ours',
  load: async () => ({ engine: (await import('./engines/scree.ts')).scree(options), options, batch }),
});

export const CONTESTANTS = new Map<string, Entry>([
  [
    'havok',
    { title: 'Havok', role: 'rival', load: async () => ({ engine: (await import('./engines/havok.ts')).havok }) },
  ],
  [
    'rapier',
    { title: 'Rapier', role: 'rival', load: async () => ({ engine: (await import('./engines/rapier.ts')).rapier }) },
  ],
  [
    'jolt',
    {
      title: 'Jolt, threads',
      role: 'peer',
      load: async () => ({ engine: (await import('./engines/jolt.ts')).joltEngine }),
    },
  ],
  ['cpu1', ours('Scree, 1 thread', { backend: 'cpu', threads: 1 })],
  ['cpu', ours('Scree', { backend: 'cpu' })],
  ['crowd', ours('Scree, 16 threads', { backend: 'cpu', threads: 16 })],
  ['gpu', ours('Scree, GPU', { backend: 'gpu' }, 10)],
]);
