import type { Scenario } from '../../scenes/definition.ts';
import { SCENES } from '../../scenes/index.ts';
import type { LoadedEngine } from '../engines/engine.ts';

/** One case of a suite, on one engine. It is plain data, as it may be sent to another process or a page. */
export interface Job {
  readonly suite: string;
  readonly scene: string;
  readonly size: number;
  readonly seed: number;
  readonly engine: string;
}

export interface Result {
  /** What was timed, if the suite times several things. */
  readonly label?: string;
  /** In milliseconds. */
  readonly times: number[];
  /** Whether to report their mean, and not their median. */
  readonly isMean?: boolean;
  readonly note?: string;
  /** How much more memory the process or page needed, at its peak. */
  readonly bytes?: number;
  readonly profile?: string;
}

/** What differs between Node and a page. */
export interface Platform {
  /** Starts to measure memory. The function that it returns gives the peak growth, in bytes. */
  watchMemory(): Promise<() => Promise<number | undefined>>;
  /** Where the built package is. */
  readonly dist: string;
}

export interface Suite {
  /** The flag that lists its sizes. */
  readonly sizes: 'sizes' | 'stars' | 'particles' | 'triangles' | 'none';
  /** Default: those of `--scenes`. */
  readonly scenes?: readonly string[];
  /** The other engines that support it. Default: all. */
  readonly peers?: readonly string[];
  /** A single-purpose library to compare with. It runs whenever an engine other than Scree is selected. */
  readonly library?: { readonly title: string; measure(job: Job): Promise<Result[]> };
  /** How many fresh processes or pages each engine gets. Default 1. */
  readonly starts?: number;
  measure(job: Job, load: () => Promise<LoadedEngine>, platform: Platform): Promise<Result[]>;
}

export function scenarioOf({ scene, size, seed }: Job): Scenario {
  return SCENES.get(scene)!(size, seed);
}
