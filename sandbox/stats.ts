import type { Stage } from 'scree';
import type { Stepper } from './stepper.ts';
import { energyOf } from './energy.ts';
import type { Sample } from './sample.ts';
import { Graph } from './graph.ts';
import { element } from './page.ts';

const STAGES: Record<Stage, [string, string]> = {
  broadPhase: ['Broad phase', '#4db5ff'],
  narrowPhase: ['Narrow phase', '#3fc1b0'],
  colouring: ['Colouring', '#b5d96b'],
  impacts: ['Impacts', '#f2d16b'],
  solver: ['Solver', '#ffa245'],
  integration: ['Integration', '#f0705d'],
  gravity: ['Gravity', '#e06aa5'],
  particles: ['Particles', '#9d8cf0'],
  characters: ['Characters', '#8fd3a7'],
  vehicles: ['Vehicles', '#c9a27e'],
  fluids: ['Fluids', '#6fa8dc'],
  gameplay: ['Gameplay', '#d5dbe8'],
};

/** Energy is summed on the host, so in a large world it is looked at less often. */
const MILLISECONDS_A_BODY = 0.02;

/** Less is shown as 0. */
const LEAST_JOULES = 1e-3;
const joules = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 4 });

/** Graphs a world's step time, energy and counts. */
export function addStats(sample: Sample, stepper: Stepper): void {
  const { world } = sample;
  const time = new Graph('Step', STAGES, (value) => value.toFixed(2), true);
  const energy = new Graph(
    'Energy, J',
    { kinetic: ['Kinetic', '#ffa245'], total: ['With height', '#4db5ff'] },
    (value) => joules.format(Math.abs(value) < LEAST_JOULES ? 0 : value),
  );
  const counts = new Graph('Counts', { bodies: ['Bodies', '#3fc1b0'], contacts: ['Contacts', '#f2d16b'] }, (value) =>
    value.toLocaleString('en'),
  );
  element('graphs').replaceChildren(time.figure, energy.figure, counts.figure);
  sample.onDispose(() => element('graphs').replaceChildren());
  stepper.afterTiming.push(({ stages }) => time.add(stages));

  let [sampledAt, sampled] = [-Infinity, ''];
  const measure = sample.singleFlight(async () => {
    const state = `${world.stepCount} ${world.revision}`;
    if (state === sampled || performance.now() < sampledAt + Math.max(150, MILLISECONDS_A_BODY * world.bodyCount))
      return;
    [sampledAt, sampled] = [performance.now(), state];
    const [{ kinetic, potential }, { contacts }] = await Promise.all([energyOf(world), world.readCounts()]);
    energy.add({ kinetic, ...(potential !== 0 && { total: kinetic + potential }) });
    counts.add({ bodies: world.bodyCount, contacts });
  });
  sample.onFrame(measure);
}
