/** Counts that predict speed on a GPU, and can be measured on any adapter. */
import { SCENES } from '../scenes/index.ts';
import { CpuBackend } from '../src/backends/cpu/cpu-backend.ts';
import { ownDevice } from '../src/backends/gpu/device.ts';
import { analyse } from '../src/compiler/emit/analysis.ts';
import { flatten, resultsOf } from '../src/compiler/model/ir.ts';
import { lowerKernel } from '../src/compiler/lower/module.ts';
import { SOURCES } from '../src/generated/sources.ts';
import { BUFFERS } from '../src/generated/layout.ts';
import { createWorld, loadScene } from '../src/index.ts';
import { kernelModule } from '../src/api/cpu-engine.ts';
import { World } from '../src/api/world.ts';
import { median } from './timing.ts';

const STEPS = 15;

/** The bytes accessed by one invocation that takes every branch, and runs each loop once. */
function bytesOf(kernel: string): number {
  const { body } = lowerKernel(SOURCES[kernel as keyof typeof SOURCES], kernel, new Set());
  const { uses } = analyse(body, 1);
  const words = new Set<string>();
  for (const each of flatten(body)) {
    if (each.kind !== 'load' && each.kind !== 'store' && each.kind !== 'atomic') continue;
    // Settings and counters are the same for all, so they stay in a cache.
    if (each.address.op === 'base') continue;
    const moved =
      each.kind === 'load'
        ? resultsOf(each).filter((word) => uses.has(word))
        : each.kind === 'store'
          ? each.words
          : [1];
    moved.forEach((_, word) => words.add(`${each.kind} ${each.address.id} ${each.offset + word}`));
  }
  return 4 * words.size;
}

class CountingBackend extends CpuBackend {
  readonly invocations = new Map<string, number>();

  protected override dispatch(kernel: string, begin: number, end: number, argument: number): void {
    this.invocations.set(kernel, (this.invocations.get(kernel) ?? 0) + end - begin);
    super.dispatch(kernel, begin, end, argument);
  }
}

/** Both back ends run the same invocations, so they are counted on the CPU. */
async function describeTraffic(snapshot: Uint8Array): Promise<string> {
  const backend = new CountingBackend(BUFFERS, await kernelModule(), { count: 1, startAfter: 0 });
  const world = new World<true>({ backend, name: 'cpu', threads: 1, direct: true }, {});
  world.restore(snapshot);
  backend.invocations.clear();
  world.step();
  const costs = [...backend.invocations].map(
    ([name, count]) => [name, (count * bytesOf(name)) / 1000 / world.bodyCount] as const,
  );
  const listed = costs
    .toSorted(([, a], [, b]) => b - a)
    .slice(0, 6)
    .map(([name, size]) => `${name} ${size.toFixed(1)}`);
  return `about ${costs.reduce((sum, [, size]) => sum + size, 0).toFixed(0)} kB moved a body: ${listed.join(', ')}`;
}

/** Counts the calls of a method, and the time in them. */
function watch<Owner>(owner: Owner, name: keyof Owner): { calls: number; milliseconds: number } {
  const [tally, original] = [{ calls: 0, milliseconds: 0 }, owner[name] as (...given: unknown[]) => unknown];
  owner[name] = ((...given: unknown[]) => {
    const before = performance.now();
    const result = original.apply(owner, given);
    tally.calls++;
    tally.milliseconds += performance.now() - before;
    return result;
  }) as Owner[keyof Owner];
  return tally;
}

export async function printBudgets(scenes: readonly string[], size: number, seed: number): Promise<void> {
  const device = (await ownDevice(false))!;
  const [compiles, submits] = [watch(device, 'createComputePipeline'), watch(device.queue, 'submit')];
  for (const name of scenes) {
    const { scene, setup, settleSteps } = SCENES.get(name)!(size, seed);
    const fillInactiveGrid = await loadScene(scene, { backend: 'cpu', sleep: false });
    await setup?.(fillInactiveGrid);
    fillInactiveGrid.step(settleSteps);
    const snapshot = fillInactiveGrid.snapshot();
    fillInactiveGrid.dispose();
    const world = await createWorld({ device, snapshot });
    await setup?.(world);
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
    const { dispatches } = await world.profileStep();
    world.dispose();
    console.log(
      `\nbudgets, ${name}, ${size}\n  ${dispatches} dispatches, ${count} submit, ${time.toFixed(2)} ms of host time`,
    );
    console.log(
      `  ${compiles.calls} pipelines so far, compiled in ${(compiles.milliseconds / 1000).toFixed(1)} s\n  ${await describeTraffic(snapshot)}`,
    );
  }
}
