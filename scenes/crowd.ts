import type { BodyOptions, Shape } from '../src/index.ts';
import { staticBox, type Scenario } from './definition.ts';
import { seededRandom } from './random.ts';
import { hills, wave } from './terrain.ts';

export const WALKERS = 2;
export const PERSON: Shape = { type: 'capsule', radius: 0.3, halfHeight: 0.6 };
const SPACING = 2.5;

const heightAt = (x: number, z: number): number => 0.5 * wave(x / 29) * wave(z / 23);

/** People who walk round a mesh of hills, over steps and past pillars, by a flow field that a kernel reads. */
export function crowd(count: number, seed: number): Scenario {
  const random = seededRandom(seed);
  const side = Math.ceil(Math.sqrt(count));
  const half = Math.ceil(0.75 * side * SPACING) + 3;
  const people = Array.from({ length: count }, (_, at): BodyOptions => {
    const [x, z] = [at % side, Math.floor(at / side)].map(
      (cell) => (cell - (side - 1) / 2 + 0.4 * (random() - 0.5)) * SPACING,
    );
    return { type: 'kinematic', shape: PERSON, group: WALKERS, position: [x, heightAt(x, z) + 1.3, z] };
  });
  const obstacles = Array.from({ length: Math.ceil(count / 10) }, (_, at) => {
    const [x, z] = [0, 1].map(() => (Math.floor(random() * side) - side / 2) * SPACING);
    const ground = heightAt(x, z);
    return at % 2 ? staticBox([x, ground + 1, z], [0.3, 1.5, 0.3]) : staticBox([x, ground - 0.35, z], [1, 0.5, 1]);
  });
  return {
    scene: { version: 2, bodies: [{ type: 'static', shape: hills(2 * half, 1, heightAt) }, ...obstacles, ...people] },
    setup: async (world) => (await import('./steering-kernels.ts')).addWalking(world, half),
    settleSteps: 60,
  };
}
