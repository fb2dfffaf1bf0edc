import { CONTESTANTS } from '../contestants.ts';
import { bodies } from './bodies.ts';
import { drawing } from './drawing.ts';
import { events, kernels, sleeping, snapshots, spawning } from './games.ts';
import { gravity } from './gravity.ts';
import { shapes, startup } from './loading.ts';
import type { Job, Part, Platform, Result } from './part.ts';
import { particles } from './particles.ts';
import { queries } from './queries.ts';
import { joints, stepping } from './stepping.ts';

export const PARTS: ReadonlyMap<string, Part> = new Map(
  Object.entries({
    stepping,
    joints,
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

/** Stands for a part's specialist among the engines. */
export const SPECIALIST = 'specialist';

export function measure(job: Job, platform: Platform): Promise<Result[]> {
  const part = PARTS.get(job.part)!;
  return job.engine === SPECIALIST
    ? part.specialist!.measure(job)
    : part.measure(job, CONTESTANTS.get(job.engine)!.load, platform);
}
