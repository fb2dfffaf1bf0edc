import type { Trial } from '../../scenes/definition.ts';
import { SCENES } from '../../scenes/index.ts';
import type { Contestant } from '../engines/engine.ts';

/** One engine's turn at one case of a part. It is plain data, as it may go to another process or a page. */
export interface Job {
  readonly part: string;
  readonly scene: string;
  readonly size: number;
  readonly seed: number;
  readonly engine: string;
}

export interface Result {
  /** What was timed, if the part times several things. */
  readonly work?: string;
  /** In milliseconds. */
  readonly times: number[];
  readonly remark?: string;
  /** How much more memory the process or page needed, at its peak. */
  readonly bytes?: number;
  readonly profile?: string;
}

/** What differs between Node and a page. */
export interface Platform {
  /** Starts to watch memory, and gives a way to ask how far it has risen. */
  watchMemory(): Promise<() => Promise<number | undefined>>;
  /** Where the built package is. */
  readonly dist: string;
}

export interface Part {
  /** The flag that lists its sizes. */
  readonly sizes: 'sizes' | 'stars' | 'particles' | 'triangles' | 'none';
  /** Default: those of `--scenes`. */
  readonly scenes?: readonly string[];
  /** The peers that can do it. Default: all. */
  readonly peers?: readonly string[];
  /** A peer that does nothing else. It takes part whenever another peer is asked for. */
  readonly specialist?: { readonly title: string; measure(job: Job): Promise<Result[]> };
  /** How many fresh processes or pages each engine gets. Default 1. */
  readonly starts?: number;
  measure(job: Job, load: () => Promise<Contestant>, platform: Platform): Promise<Result[]>;
}

export function trialOf({ scene, size, seed }: Job): Trial {
  return SCENES.get(scene)!(size, seed);
}
