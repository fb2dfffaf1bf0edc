import type { Scenario } from '../../scenes/definition.ts';
import { describeHealth, healthOf } from '../../scenes/health.ts';
import type { LoadedEngine, Simulation } from '../engines/engine.ts';
import { idle, timeEach, WARM_UP } from '../timing.ts';
import { scenarioOf, type Suite, type Platform, type Result } from './suite.ts';

async function describeProfile(simulation: Simulation): Promise<string | undefined> {
  if (!simulation.profile) return undefined;
  const { kernels, dispatches, hostTime } = await simulation.profile();
  const costs = Object.entries(kernels).toSorted(([, a], [, b]) => b - a);
  const total = costs.reduce((sum, [, time]) => sum + time, 0);
  const listed = costs.filter(([, time]) => time > total / 100).map(([name, time]) => `${name} ${time.toPrecision(3)}`);
  const host = hostTime === undefined ? '' : `, ${hostTime.toFixed(2)} ms of host time`;
  return `${dispatches} dispatches${host}, ${total.toFixed(2)} ms in kernels: ${listed.join(', ')}`;
}

/** Settles a scene and times its steps. If settling is too short to warm up the JIT, it runs longer and then reloads. */
export async function timeScenario(
  { engine, batch = 1 }: LoadedEngine,
  scenario: Scenario,
  platform: Platform,
  note: (simulation: Simulation) => Promise<string>,
  steps = 60,
): Promise<Result> {
  (await engine({ version: 2 })).dispose();
  const growth = await platform.watchMemory();
  const settle = async (): Promise<Simulation> => {
    const simulation = await engine(scenario.scene);
    await simulation.step(scenario.settleSteps);
    return simulation;
  };
  const warmAt = performance.now() + WARM_UP;
  let simulation = await settle();
  const isCold = performance.now() < warmAt;
  const bytes = await growth();
  if (isCold) {
    for (const end = performance.now() + WARM_UP; performance.now() < end;) await simulation.step(10);
    simulation.dispose();
    simulation = await settle();
  }
  await idle();
  const times = (await timeEach(steps / batch, () => simulation.step(batch))).map((time) => time / batch);
  const result = { times, bytes, note: await note(simulation), profile: await describeProfile(simulation) };
  simulation.dispose();
  return result;
}

export const stepping: Suite = {
  sizes: 'sizes',
  async measure(job, load, platform) {
    const scenario = scenarioOf(job);
    const health = async (simulation: Simulation): Promise<string> =>
      describeHealth(healthOf(scenario, await simulation.states()));
    return [await timeScenario(await load(), scenario, platform, health, job.size > 30_000 ? 20 : 60)];
  },
};

export const joints: Suite = { ...stepping, scenes: ['ragdolls', 'chains', 'net', 'masonry'] };
