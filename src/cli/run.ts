import { describeHealth, healthOf } from '../../scenes/health.ts';
import { loadScene, type World, type WorldOptions } from '../index.ts';
import { checkWritable, openScenario, writeScene } from './files.ts';
import { progressBar } from './progress.ts';

export interface RunOptions extends Pick<WorldOptions, 'backend' | 'threads'> {
  readonly steps: number;
  readonly bodies: number;
  readonly seed: number;
  readonly out?: string;
  readonly json?: boolean;
}

const STEPS_A_REPORT = 10;

/** Returns the mean milliseconds a step. */
async function simulate(world: World<boolean>, steps: number, isQuiet: boolean): Promise<number> {
  if (steps === 0) return 0;
  const report = isQuiet ? undefined : progressBar(steps);
  const start = performance.now();
  for (let done = 0; done < steps;) {
    const count = Math.min(STEPS_A_REPORT, steps - done);
    world.step(count);
    await world.read([]);
    done += count;
    report?.(done);
  }
  return (performance.now() - start) / steps;
}

export async function runScene(
  source: string,
  { steps, bodies, seed, backend, threads, out, json }: RunOptions,
): Promise<void> {
  const scenario = await openScenario(source, bodies, seed);
  if (out !== undefined) checkWritable(out);
  const world = await loadScene(scenario.scene, { backend, threads });
  await scenario.setup?.(world);
  const msPerStep = await simulate(world, steps, json === true);
  const health = healthOf(scenario, await world.read());
  const faults = (await world.readFaults()).length;
  if (out !== undefined) writeScene(out, await world.toScene());
  const summary = {
    scene: source,
    backend: world.backend,
    threads: world.threads,
    bodies: world.bodyCount,
    steps,
    msPerStep,
    health,
    faults,
  };
  world.dispose();
  if (json) return console.log(JSON.stringify(summary));
  console.log(`Scene:    ${source}, ${summary.bodies} bodies, ${steps} steps`);
  console.log(
    `Back end: ${summary.backend}${summary.backend === 'cpu' ? `, ${summary.threads} thread${summary.threads > 1 ? 's' : ''}` : ''}`,
  );
  console.log(`Speed:    ${msPerStep.toFixed(2)} ms a step`);
  console.log(`Health:   ${describeHealth(health)}${faults ? `, ${faults} stopped for numbers out of range` : ''}`);
}
