import { setTimeout as sleep } from 'node:timers/promises';
import type { Trial } from '../scenes/definition.ts';
import { describeHealth, healthOf } from '../scenes/health.ts';
import type { Engine, Simulation } from './engines/engine.ts';
import { median } from './statistics.ts';

const TIMED_STEPS = 60;
/** Lets V8's background compiler finish, which can otherwise make an engine look three times slower. */
const IDLE_MS = 1000;

export interface Contestant {
  readonly name: string;
  readonly engine: Engine;
  readonly isPeer?: boolean;
  /** Steps timed together. A GPU is timed over several, so that the wait for its answer is not counted in each. */
  readonly batch?: number;
}

async function timeSteps(simulation: Simulation, batch: number): Promise<number[]> {
  const times = [];
  for (let done = 0; done < TIMED_STEPS; done += batch) {
    const before = performance.now();
    await simulation.step(batch);
    times.push((performance.now() - before) / batch);
  }
  return times;
}

async function describeProfile(simulation: Simulation): Promise<string[]> {
  if (!simulation.profile) return [];
  const { kernels, dispatches, hostTime } = await simulation.profile();
  const costs = Object.entries(kernels).toSorted(([, a], [, b]) => b - a);
  const total = costs.reduce((sum, [, time]) => sum + time, 0);
  const listed = costs.filter(([, time]) => time > total / 100).map(([name, time]) => `${name} ${time.toFixed(2)}`);
  const host = hostTime === undefined ? '' : `, ${hostTime.toFixed(2)} ms of host time`;
  return [`    ${dispatches} dispatches${host}, ${total.toFixed(2)} ms in kernels: ${listed.join(', ')}`];
}

/** Runs one scene in each engine in turn, and prints ms a step beside the scene's health. */
export async function compareStepping(title: string, trial: Trial, contestants: readonly Contestant[]): Promise<void> {
  console.log(`\n${title}`);
  let fastestPeer = Infinity;
  for (const { name, engine, isPeer, batch = 1 } of contestants) {
    const simulation = await engine(trial.scene);
    await simulation.step(trial.settleSteps);
    await sleep(IDLE_MS);
    const times = await timeSteps(simulation, batch);
    const health = describeHealth(await healthOf(trial, await simulation.poses()));
    const time = median(times);
    if (isPeer) fastestPeer = Math.min(fastestPeer, time);
    const ratio = isPeer || fastestPeer === Infinity ? '' : `${(fastestPeer / time).toFixed(2)}x`;
    const figures = `${time.toFixed(3).padStart(9)} ms (slowest ${Math.max(...times).toFixed(2)})`;
    console.log(
      [
        `  ${name.padEnd(18)}${figures.padEnd(32)}${ratio.padEnd(8)}${health}`,
        ...(await describeProfile(simulation)),
      ].join('\n'),
    );
    simulation.dispose();
  }
}
