/** The benchmark that any user can run, from `scree bench` or the sandbox. */
import { createWorld, loadScene, type World, type WorldOptions } from '../src/index.ts';
import { checkOnGpu } from './gpu-checks.ts';
import { SCENES } from './index.ts';

export const BENCH_SCENES = ['box-pile', 'gas', 'hull-pile', 'terrain', 'ragdolls'];
export const LARGEST_SIZE = 1_000_000;
const SIZES = [1000, 10_000, 100_000, LARGEST_SIZE];
const CHECK = { bodies: 10_000, steps: 200 };
/** On a software adapter, where races do not show and time is short. */
const SOFTWARE_CHECK = { bodies: 100, steps: 30 };
/** A scene that takes more milliseconds a step is not run at a larger size. */
const SLOW_STEP = 10;
const [BATCHES, STEPS_A_BATCH, SEED] = [5, 6, 1];

export interface BenchOptions {
  readonly world: Pick<WorldOptions, 'backend' | 'device' | 'threads'>;
  readonly scenes: readonly string[];
  /** The most bodies. */
  readonly bodies: number;
  onProgress(done: number, total: number, doing: string): void;
}

export interface BenchReport {
  /** In Markdown. */
  readonly text: string;
  readonly hasPassed: boolean;
}

function describeEngine({ device, threads }: World<boolean>): string {
  if (!device) return `CPU, ${threads} ${threads === 1 ? 'thread' : 'threads'}`;
  const { vendor, architecture, description, isFallbackAdapter } = device.adapterInfo;
  const name = [vendor, architecture, description].filter(Boolean).join(', ');
  return `GPU: ${name}${isFallbackAdapter ? ' (software: its times say nothing of a GPU)' : ''}`;
}

/** Returns the milliseconds a step. */
async function timeSteps(world: World<boolean>): Promise<number> {
  const start = performance.now();
  world.step(STEPS_A_BATCH);
  await world.read([]);
  const time = (performance.now() - start) / STEPS_A_BATCH;
  // The CPU answers at once, and a page could not show its progress.
  await new Promise((resolve) => setTimeout(resolve));
  return time;
}

async function timeScene(name: string, size: number, options: WorldOptions): Promise<number> {
  const { scene, setup, settleSteps } = SCENES.get(name)!(size, SEED);
  const world = await loadScene(scene, { ...options, sleep: false });
  try {
    await setup?.(world);
    while (world.stepCount <= settleSteps) await timeSteps(world);
    const times: number[] = [];
    while (times.length < BATCHES) times.push(await timeSteps(world));
    return times.toSorted((p, q) => p - q)[BATCHES >> 1];
  } finally {
    world.dispose();
  }
}

/** Checks a GPU for races, and then times each scene at rising sizes. */
export async function runBenchmark({ world: options, scenes, bodies, onProgress }: BenchOptions): Promise<BenchReport> {
  const world = await createWorld(options);
  const [{ device }, engine] = [world, describeEngine(world)];
  const sizes = [...SIZES.filter((size) => size < bodies), bodies];
  const total = scenes.length * (sizes.length + (device ? 1 : 0));
  const check = device?.adapterInfo.isFallbackAdapter ? SOFTWARE_CHECK : CHECK;
  const [checks, rows]: string[][] = [[], []];
  let [done, hasPassed] = [0, true];
  try {
    for (const name of device ? scenes : []) {
      onProgress(done++, total, `checking ${name}`);
      const size = Math.min(check.bodies, bodies);
      const { isGood, text } = await checkOnGpu(SCENES.get(name)!(size, SEED), options, check.steps);
      checks.push(`- ${isGood ? 'Passed' : 'FAILED'}: ${name} of ${size} ${text}`);
      hasPassed &&= isGood;
    }
    for (const name of scenes) {
      const cells: string[] = [];
      let time = 0;
      for (const size of sizes) {
        onProgress(done++, total, `timing ${name} of ${size}`);
        if (time > SLOW_STEP) cells.push('not run');
        else {
          time = await timeScene(name, size, options).catch(infiniteIfTooLarge);
          cells.push(Number.isFinite(time) ? time.toFixed(2) : 'does not fit');
        }
      }
      rows.push(`| ${[name, ...cells].join(' | ')} |`);
    }
  } finally {
    world.dispose();
  }
  onProgress(total, total, 'done');
  const head = [`| ms a step, sleep off | ${sizes.join(' | ')} |`, `|---|${'--:|'.repeat(sizes.length)}`];
  const parts = [[`Scree on the ${engine}`], checks, [...head, ...rows]].filter(({ length }) => length > 0);
  return { text: parts.map((lines) => lines.join('\n')).join('\n\n'), hasPassed };
}

function infiniteIfTooLarge(error: Error): number {
  if (error instanceof RangeError || error.cause instanceof RangeError) return Infinity;
  throw error;
}
