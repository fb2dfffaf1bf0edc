/** Scenes whose contacts never settle while they are timed. */
import type { BodyOptions, Shape } from '../src/index.ts';
import { staticBox, type Scenario } from './definition.ts';
import { BARRELS } from './piles.ts';
import { randomRotation, seededRandom } from './random.ts';

const DOMINO: Shape = { type: 'box', halfExtents: [0.05, 0.5, 0.25] };
const ROW = 50;

/** Rows of 50 dominoes, whose first ones are falling. */
export function dominoes(count: number): Scenario {
  const [length, width] = [0.3 * ROW + 2, 0.5 * Math.ceil(count / ROW) + 2];
  const bodies = Array.from({ length: count }, (_, at): BodyOptions => ({
    shape: DOMINO,
    position: [0.6 * ((at % ROW) - ROW / 2), 0.5, Math.floor(at / ROW) - width + 2],
    ...(at % ROW === 0 && { velocity: [1, 0, 0], angularVelocity: [0, 0, -2] }),
  }));
  return {
    scene: { version: 2, bodies: [staticBox([0, -1, 0], [length, 1, width]), ...bodies] },
    settleSteps: 120,
    region: { min: [-length, 0, -width], max: [length, 2, width] },
  };
}

const [TREAD, RISE, STAIRS] = [1, 0.6, 60];

/** Capsules and cylinders that tumble down a wide flight of stairs. */
export function stairs(count: number, seed: number): Scenario {
  const random = seededRandom(seed);
  const lanes = Math.ceil(count / 40);
  const [half, end] = [0.8 * lanes + 20, STAIRS * TREAD];
  const flight = Array.from({ length: STAIRS }, (_, at) =>
    staticBox([(at + 0.5) * TREAD, (STAIRS - at) * RISE - 1, 0], [TREAD / 2, 1, half]),
  );
  const bodies = Array.from({ length: count }, (_, at): BodyOptions => {
    const x = 1 + 1.6 * (at % 20);
    return {
      shape: BARRELS[at % BARRELS.length],
      position: [
        x,
        (STAIRS - x / TREAD) * RISE + 1.8 + 1.8 * (Math.floor(at / 20) % 2),
        1.6 * (Math.floor(at / 40) - lanes / 2),
      ],
      rotation: randomRotation(random),
      velocity: [2, 0, 0],
    };
  });
  return {
    scene: { version: 2, bodies: [staticBox([2 * end, -1, 0], [2 * end, 1, half]), ...flight, ...bodies] },
    settleSteps: 90,
    region: { min: [-1, 0, -half], max: [4 * end, STAIRS * RISE + 6, half] },
  };
}
