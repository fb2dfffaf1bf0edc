/** Whole runs, from the first step: the fall, the landing and the rest. Their times are means. */
import { describeHealth, healthOf } from '../../scenes/health.ts';
import { seededRandom } from '../../scenes/random.ts';
import type { Simulation } from '../engines/engine.ts';
import { idle, timeEach, WARM_UP } from '../timing.ts';
import { walkersOf } from './actors.ts';
import { scenarioOf, type Job, type Result, type Suite } from './suite.ts';

const STEPS = 300;

/** `frameOf` makes what is done in each frame. A first world warms the engine up. */
async function timeRun(
  job: Job,
  load: Parameters<Suite['measure']>[1],
  frameOf: (simulation: Simulation) => () => unknown,
): Promise<Result[]> {
  const [scenario, { engine }] = [scenarioOf(job), await load()];
  const first = await engine(scenario.scene);
  for (const [frame, end] = [frameOf(first), performance.now() + 2 * WARM_UP]; performance.now() < end;) await frame();
  first.dispose();
  const simulation = await engine(scenario.scene);
  const frame = frameOf(simulation);
  await idle();
  const times = await timeEach(STEPS, frame);
  const note = describeHealth(healthOf(scenario, await simulation.states()));
  simulation.dispose();
  return [{ label: `the mean of the first ${STEPS} steps`, times, isMean: true, note }];
}

export const runs: Suite = {
  sizes: 'sizes',
  measure: (job, load) => timeRun(job, load, (simulation) => () => simulation.step(1)),
};

/** A frame moves the characters, steps, casts a ray for each prop, and reads all poses. */
export const game: Suite = {
  sizes: 'sizes',
  scenes: ['game'],
  peers: ['rapier'],
  measure(job, load) {
    const { indices, displacements } = walkersOf(scenarioOf(job).scene);
    const random = seededRandom(job.seed);
    const rays = Array.from({ length: Math.ceil(job.size / 5) }, () => {
      const angle = 2 * Math.PI * random();
      const way = [Math.cos(angle), -0.1, Math.sin(angle)];
      return { origin: [-16 * way[0], 2, -16 * way[2]], way };
    });
    return timeRun(job, load, (simulation) => {
      const [walk, api] = [simulation.characters!(indices), simulation.api!];
      return async () => {
        await walk(displacements, 1);
        await Promise.all([...rays.map(({ origin, way }) => api.castRay(origin, way, 30)), api.readPoses()]);
      };
    });
  },
};
