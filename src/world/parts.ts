import type { Backend } from '../backends/backend.ts';
import { Bodies } from './bodies.ts';
import type { Touching } from './events.ts';
import type { Gameplay } from './gameplay/gameplay.ts';
import type { Geometry } from './geometry.ts';
import { Joints } from './joints/joints.ts';
import { massScaleFor } from './masses.ts';
import { Particles } from './particles/particles.ts';
import { QueryContext } from './queries/context.ts';
import { Stepper, type FullSettings, type Stepped } from './stepper.ts';

/** All that the host keeps of a world. */
export interface Parts extends Stepped {
  readonly backend: Backend;
  readonly stepper: Stepper;
  readonly queries: QueryContext;
  readonly touching: Touching;
}

/** The parts of an empty world. */
export function partsOf(backend: Backend, settings: FullSettings, geometry: Geometry, gameplay: Gameplay): Parts {
  const bodies = new Bodies(backend, geometry, massScaleFor(settings.mutualGravity));
  const stepper = new Stepper(backend, settings);
  return {
    backend,
    bodies,
    joints: new Joints(backend, bodies),
    particles: new Particles(backend, settings.timeStep, () => stepper.steps),
    gameplay,
    stepper,
    queries: new QueryContext(backend, bodies, stepper),
    touching: new Map(),
  };
}
