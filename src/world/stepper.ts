import type { Backend, Job } from '../backends/backend.ts';
import { Params } from '../generated/layout.ts';
import { BLOW_MASS } from '../kernels/tolerances.ts';
import { length, scale, tripleAt } from '../shapes/algebra.ts';
import { passesFor, stepCommands, SUBSTEPS, type Contents } from '../step/step.ts';
import type { Bodies } from './bodies.ts';
import type { Bounds, Settings } from './options.ts';
import { Records } from './records.ts';

/** A world's settings with the defaults filled in, as copies that the caller cannot change. */
export interface FullSettings extends Required<Omit<Settings, 'bounds'>> {
  readonly bounds?: Required<Bounds>;
}

export function fullSettings({
  gravity = [0, -9.81, 0],
  timeStep = 1 / 60,
  sleep = true,
  bounds,
}: Settings): FullSettings {
  const walls = bounds && {
    min: Array.from(bounds.min),
    max: Array.from(bounds.max),
    restitution: bounds.restitution ?? 1,
  };
  return { gravity: Array.from(gravity), timeStep, sleep, ...(walls && { bounds: walls }) };
}

const MIN_CELLS = 64;

/** Keeps the job that makes one step up to date with what the world holds. */
export class Stepper {
  /** How many times a step's job has been asked for. */
  jobsGiven = 0;
  private readonly params = new Records(Params.words);
  private readonly backend: Backend;
  private readonly fixed: Pick<Contents, 'bounded' | 'hasGravity' | 'passes'>;
  private latest: { job: Job; key: string } | undefined;

  constructor(backend: Backend, { gravity, timeStep, bounds }: FullSettings) {
    const { params } = this;
    this.backend = backend;
    const strength = length(tripleAt(gravity));
    const passes = passesFor(timeStep, strength > 0);
    this.fixed = { bounded: bounds !== undefined, hasGravity: strength > 0, passes };
    if (strength > 0) params.setVector(Params.up, scale(tripleAt(gravity), -1 / strength));
    params.setVector(Params.gravity, gravity);
    params.floats[Params.timeStep] = timeStep / passes;
    params.floats[Params.substep] = timeStep / passes / SUBSTEPS;
    if (!bounds) return;
    params.setVector(Params.boundsMin, bounds.min);
    params.setVector(Params.boundsMax, bounds.max);
  }

  paramsFor({ ids }: Bodies): Records {
    const { params } = this;
    const cellCount = Math.max(2 ** (33 - Math.clz32(ids.slotCount)), MIN_CELLS);
    this.backend.reserve('cells', cellCount + 1);
    params.words[Params.bodyCount] = ids.slotCount;
    params.words[Params.cellCount] = cellCount;
    return params;
  }

  jobFor(bodies: Bodies): Job {
    const { kinds, bouncy } = bodies;
    const params = this.paramsFor(bodies);
    const hasMixedMasses = bodies.heaviest * BLOW_MASS > bodies.lightest;
    const key = `${kinds} ${bouncy} ${hasMixedMasses}`;
    this.jobsGiven++;
    if (this.latest?.key !== key) {
      const commands = stepCommands({ ...this.fixed, kinds, bouncy, hasMixedMasses });
      this.latest = { job: { uploads: { params: params.bytes() }, commands }, key };
    }
    return this.latest.job;
  }
}
