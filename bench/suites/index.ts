import { ENGINES } from '../engines/index.ts';
import { characters, vehicles } from './actors.ts';
import { bodies } from './bodies.ts';
import { drawing } from './drawing.ts';
import { events, kernels, sleeping, snapshots, spawning } from './games.ts';
import { gravity } from './gravity.ts';
import { shapes, startup } from './loading.ts';
import type { Job, Suite, Platform, Result } from './suite.ts';
import { particles } from './particles.ts';
import { queries } from './queries.ts';
import { game, runs } from './runs.ts';
import { joints, stepping } from './stepping.ts';

export const SUITES: ReadonlyMap<string, Suite> = new Map(
  Object.entries({
    stepping,
    joints,
    runs,
    game,
    characters,
    vehicles,
    bodies,
    queries,
    spawning,
    events,
    sleeping,
    snapshots,
    kernels,
    drawing,
    gravity,
    particles,
    shapes,
    startup,
  }),
);

/** The engine name that selects a suite's `library`. */
export const LIBRARY = 'library';

export function measure(job: Job, platform: Platform): Promise<Result[]> {
  const suite = SUITES.get(job.suite)!;
  return job.engine === LIBRARY
    ? suite.library!.measure(job)
    : suite.measure(job, ENGINES.get(job.engine)!.load, platform);
}
