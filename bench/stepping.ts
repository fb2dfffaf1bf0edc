import { setTimeout as sleep } from 'node:timers/promises';
import type { Trial } from '../scenes/definition.ts';
import { describeHealth, healthOf } from '../scenes/health.ts';
import type { Simulation } from './engines/engine.ts';
import { IDLE_MS, Scoreboard, type Contestant } from './scoreboard.ts';

const TIMED_STEPS = 60;

export async function timeEach(count: number, work: () => unknown): Promise<number[]> {
  const times = [];
  while (times.length < count) {
    const before = performance.now();
    await work();
    times.push(performance.now() - before);
  }
  return times;
}

async function timeSteps(simulation: Simulation, batch: number, steps: number): Promise<number[]> {
  return (await timeEach(steps / batch, () => simulation.step(batch))).map((time) => time / batch);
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

/** Settles a scene in one engine, and posts its ms a step with a remark, then its profile. */
export async function timeTrial(
  scoreboard: Scoreboard,
  contestant: Contestant,
  trial: Trial,
  remark: (simulation: Simulation) => Promise<string>,
  steps = TIMED_STEPS,
): Promise<void> {
  const simulation = await contestant.engine(trial.scene);
  await simulation.step(trial.settleSteps);
  await sleep(IDLE_MS);
  scoreboard.add(contestant, await timeSteps(simulation, contestant.batch ?? 1, steps), await remark(simulation));
  for (const line of await describeProfile(simulation)) console.log(line);
  simulation.dispose();
}

/** Runs one scene in each engine in turn, and prints ms a step beside the scene's health. */
export async function compareStepping(title: string, trial: Trial, contestants: readonly Contestant[]): Promise<void> {
  const scoreboard = new Scoreboard(title);
  const health = async (simulation: Simulation): Promise<string> =>
    describeHealth(await healthOf(trial, await simulation.states()));
  for (const contestant of contestants) await timeTrial(scoreboard, contestant, trial, health);
}
