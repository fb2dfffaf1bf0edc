import { BALL, CUBE, type Trial } from './definition.ts';
import { randomRotation, seededRandom } from './random.ts';

const FILL = 0.05;
const MAX_SPEED = 5;

/** Elastic, frictionless spheres and cubes that fill 5% of a closed box, at up to 5 m/s along each axis. */
export function gas(count: number, seed: number): Trial {
  const random = seededRandom(seed);
  const half = Math.max(Math.cbrt((count * (1 + Math.PI / 6)) / 2 / FILL) / 2, 2);
  const side = Math.ceil(Math.cbrt(count));
  const cell = (2 * half) / side;
  const play = Math.max(cell - Math.sqrt(3), 0);
  const bodies = Array.from({ length: count }, (_, index) => {
    const place = Math.floor((index * side ** 3) / count);
    const cells = [place % side, Math.floor(place / side) % side, Math.floor(place / side ** 2)];
    return {
      shape: index % 2 ? CUBE : BALL,
      position: cells.map((at) => (at + 0.5) * cell - half + (random() - 0.5) * play),
      rotation: randomRotation(random),
      velocity: cells.map(() => (2 * random() - 1) * MAX_SPEED),
      friction: 0,
      restitution: 1,
    };
  });
  const region = { min: [-half, -half, -half], max: [half, half, half] };
  return { scene: { version: 1, world: { gravity: [0, 0, 0], bounds: region }, bodies }, settleSteps: 60, region };
}
