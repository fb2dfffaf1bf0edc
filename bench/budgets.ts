/** Counts that predict speed on a GPU, and can be measured on any adapter. */
import { SCENES } from '../scenes/index.ts';
import { sharedDevice } from '../src/backends/gpu/device.ts';
import { createWorld, loadScene, type World } from '../src/index.ts';
import { modelStep, type KernelModel } from './model/step.ts';
import { median } from './timing.ts';

const STEPS = 15;

const SHOWN_KERNELS = 8;

function printModel(models: readonly KernelModel[]): void {
  const total = (field: 'kilobytesABody' | 'floorMicroseconds'): string =>
    models.reduce((sum, model) => sum + model[field], 0).toFixed(1);
  console.log(
    `  Model: ${total('kilobytesABody')} kB of sectors a body; on an H100, at least ${total('floorMicroseconds')} µs`,
  );
  console.table(
    Object.fromEntries(
      models.slice(0, SHOWN_KERNELS).map((model) => [
        model.kernel,
        {
          'kB a body': Number(model.kilobytesABody.toFixed(2)),
          'bytes used, %': Math.round(100 * model.usedShare),
          'lanes busy, %': Math.round(100 * model.busyShare),
          'longest warp': model.longest,
          'atomics on a word': Math.round(model.contention),
          'floor, µs': Math.round(model.floorMicroseconds),
        },
      ]),
    ),
  );
}

/** Counts the calls of a method. */
function watch<Owner>(owner: Owner, name: keyof Owner): { calls: number } {
  const [tally, original] = [{ calls: 0 }, owner[name] as (...given: unknown[]) => unknown];
  owner[name] = ((...given: unknown[]) => {
    tally.calls++;
    return original.apply(owner, given);
  }) as Owner[keyof Owner];
  return tally;
}

async function printCalls(world: World<boolean>, device: GPUDevice): Promise<void> {
  const [compiles, submits] = [watch(device, 'createComputePipeline'), watch(device.queue, 'submit')];
  const steps: { time: number; submits: number }[] = [];
  while (steps.length < 2 * STEPS) {
    const [before, submitted] = [performance.now(), submits.calls];
    world.step();
    steps.push({ time: performance.now() - before, submits: submits.calls - submitted });
    await world.readCounts();
  }
  const [time, count] = (['time', 'submits'] as const).map((field) =>
    median(steps.slice(STEPS).map((step) => step[field])),
  );
  const synchronous = compiles.calls;
  const { dispatches } = await world.profileStep();
  console.log(
    `  ${dispatches} dispatches, ${count} submit, ${time.toFixed(2)} ms of host time, ${synchronous} synchronous compiles`,
  );
}

/** The model needs no adapter. The rest is counted if `hasDevice`. */
export async function printBudgets(
  scenes: readonly string[],
  size: number,
  seed: number,
  hasDevice: boolean,
): Promise<void> {
  for (const name of scenes) {
    const { scene, setup, settleSteps } = SCENES.get(name)!(size, seed);
    const settling = await loadScene(scene, { backend: 'cpu', sleep: false });
    await setup?.(settling);
    settling.step(settleSteps);
    const snapshot = settling.snapshot();
    settling.dispose();
    console.log(`
budgets, ${name}, ${size}`);
    printModel(await modelStep(snapshot));
    if (!hasDevice) continue;
    const world = await createWorld({ device: await sharedDevice(false), snapshot });
    await setup?.(world);
    // Stages that are seldom needed are encoded once they are compiled, as they soon are on hardware.
    await world.compile();
    await printCalls(world, world.device!);
    world.dispose();
  }
}
