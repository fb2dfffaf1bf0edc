/** Races show only in large scenes on real hardware, which the test suite cannot count on. */
import { loadScene, type BodyStates, type WorldOptions } from '../src/index.ts';
import type { Scenario } from './definition.ts';
import { describeHealth, healthOf } from './health.ts';

/** In metres, for 99% of the coordinates. */
const AGREEMENT = 1e-3;
const COMPARED_STEPS = 20;

export interface Verdict {
  readonly isGood: boolean;
  readonly text: string;
}

/** The states after the steps that are compared with the CPU's, and after the rest. */
async function simulate({ scene, setup }: Scenario, options: WorldOptions, steps: number): Promise<BodyStates[]> {
  const world = await loadScene(scene, options);
  try {
    await setup?.(world);
    world.step(COMPARED_STEPS);
    const early = await world.read();
    world.step(steps - COMPARED_STEPS);
    return [early, await world.read()];
  } finally {
    world.dispose();
  }
}

/** Whether a scene repeats bit for bit on a GPU, stays healthy, and starts as it does on the CPU. */
export async function checkOnGpu(scenario: Scenario, options: WorldOptions, steps: number): Promise<Verdict> {
  const [[onGpu, first], [, second]] = [
    await simulate(scenario, options, steps),
    await simulate(scenario, options, steps),
  ];
  const [onCpu] = await simulate(scenario, { backend: 'cpu' }, COMPARED_STEPS);
  const health = healthOf(scenario, first);
  const differences = onGpu.positions.map((value, at) => Math.abs(value - onCpu.positions[at])).toSorted();
  const typical = differences[Math.floor(0.99 * differences.length)];
  const repeats = (['positions', 'rotations', 'velocities', 'angularVelocities'] as const).every((name) =>
    first[name].every((value, at) => Object.is(value, second[name][at])),
  );
  return {
    isGood: repeats && health.escaped === 0 && !health.fallen && typical < AGREEMENT,
    text: `${repeats ? 'repeats bit for bit' : 'does not repeat'}; ${describeHealth(health)}; 99% within ${typical.toExponential(1)} m of the CPU`,
  };
}
