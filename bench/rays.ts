import { setTimeout as sleep } from 'node:timers/promises';
import type { Trial } from '../scenes/definition.ts';
import { randomRotation, seededRandom } from '../scenes/random.ts';
import { IDLE_MS, Scoreboard, type Contestant } from './scoreboard.ts';

const ROUNDS = 11;
const MAX_DISTANCE = 200;

/**
 * Casts rays in all directions from all over a scene. Each round follows a step, so it includes bringing any index up
 * to date.
 */
export async function compareRays(
  title: string,
  { scene, region }: Trial,
  count: number,
  seed: number,
  contestants: readonly Contestant[],
): Promise<void> {
  const random = seededRandom(seed);
  const origins = new Float32Array(3 * count).map(
    (_, at) => region!.min[at % 3] + random() * (region!.max[at % 3] - region!.min[at % 3]),
  );
  const directions = new Float32Array(3 * count);
  for (let at = 0; at < directions.length; at += 3) {
    const along = randomRotation(random).slice(0, 3);
    directions.set(
      along.map((part) => part / Math.hypot(...along)),
      at,
    );
  }
  const scoreboard = new Scoreboard(title);
  for (const contestant of contestants) {
    const simulation = await contestant.engine(scene);
    const times = [];
    let hits = 0;
    for (let round = -3; round < ROUNDS; round++) {
      if (round === 0) await sleep(IDLE_MS);
      await simulation.step(1);
      const before = performance.now();
      hits = await simulation.castRays(origins, directions, MAX_DISTANCE);
      if (round >= 0) times.push(performance.now() - before);
    }
    scoreboard.add(contestant, times, `${hits} hits`);
    simulation.dispose();
  }
}
