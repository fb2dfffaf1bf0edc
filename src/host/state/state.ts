import type { Backend, Job } from '../../backends/backend.ts';
import { Bodies } from '../bodies/bodies.ts';
import { Geometry } from '../bodies/geometry.ts';
import { Characters } from '../characters/characters.ts';
import { massScaleFor } from '../core/masses.ts';
import type { FullSettings } from '../core/settings.ts';
import { UnreadLimits } from '../core/unread.ts';
import type { Touching } from '../events/events.ts';
import { Gameplay } from '../gameplay/gameplay.ts';
import { Joints } from '../joints/joints.ts';
import { Particles } from '../particles/particles.ts';
import { QueryContext } from '../queries/context.ts';
import { Stepper, type StepInputs, type StepJobs } from '../step/stepper.ts';
import { Vehicles } from '../vehicles/vehicles.ts';

/** All that the host keeps of a world. */
export interface HostState extends StepInputs {
  readonly backend: Backend;
  readonly stepper: Stepper;
  readonly queries: QueryContext;
  readonly unread: UnreadLimits;
  touching: Touching;
}

/** The state of an empty world. */
export function createState(backend: Backend, settings: FullSettings, maxUnread: number | undefined): HostState {
  const bodies = new Bodies(backend, new Geometry(backend), massScaleFor(settings.mutualGravity));
  const stepper = new Stepper(backend, settings);
  return {
    backend,
    bodies,
    joints: new Joints(backend, bodies),
    particles: new Particles(backend, () => stepper.settings.timeStep),
    characters: new Characters(backend, bodies),
    vehicles: new Vehicles(backend, bodies),
    gameplay: new Gameplay(backend),
    stepper,
    queries: new QueryContext(backend, bodies, stepper),
    unread: new UnreadLimits(backend, maxUnread),
    touching: new Map(),
  };
}

/** Counts a step that is about to run and gives its job, or throws if it may not. */
export function beginStep(where: string, { unread, bodies, particles, stepper }: HostState, jobs: StepJobs): Job {
  unread.check(where, bodies.ids.slotCount, particles.regions.end);
  return stepper.advance(jobs);
}

/** Sends all queued writes to the back end. */
export function flush({ bodies, characters, vehicles }: HostState): void {
  bodies.edits.flush();
  characters.flush();
  vehicles.flush();
}
