import { hills } from '../scenes/terrain.ts';
import type { Scene } from '../src/index.ts';
import { Scoreboard, type Contestant } from './scoreboard.ts';

const ROUNDS = 3;

/** Times making a world with one mesh in it, up to the end of its first step. */
export async function compareLoading(triangles: number, contestants: readonly Contestant[]): Promise<void> {
  const scene: Scene = { version: 1, bodies: [{ type: 'static', shape: hills(Math.round(Math.sqrt(triangles / 2))) }] };
  const scoreboard = new Scoreboard(`Loading ${triangles} triangles`);
  for (const contestant of contestants) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      const before = performance.now();
      const simulation = await contestant.engine(scene);
      await simulation.step(1);
      times.push(performance.now() - before);
      simulation.dispose();
    }
    scoreboard.add(contestant, times, '');
  }
}
