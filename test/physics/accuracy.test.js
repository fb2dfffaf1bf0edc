import { describe, test } from 'vitest';
import { CASES, USUAL } from '../../scenes/accuracy.ts';
import { expectNear } from '../support/maths.js';
import { onBothBackends, openScene } from '../support/worlds.js';

async function check(backend, { target, tolerance, measure }, conditions) {
  const run = async (scene, stops) => {
    const world = await openScene(backend, scene);
    const history = stops.map((stop, at) => {
      world.step(stop - (stops[at - 1] ?? 0));
      return world.read();
    });
    return Promise.all(history);
  };
  expectNear(await measure(run, conditions), target, tolerance);
}

/** A software GPU driver takes many minutes over the full pile, and so would all the corners below. */
const SMALL_PILE = 500;

onBothBackends('the accuracy table', (_, backend) => {
  const conditions = backend === 'cpu' ? USUAL : { ...USUAL, pile: SMALL_PILE };
  test.each(CASES)('$name', (row) => check(backend, row, conditions));
});

const CORNERS = [0.02, 1, 50].flatMap((size) =>
  [30, 240].flatMap((rate) => [0, 1000].map((away) => ({ size, rate, away }))),
);

/** Each extreme once, as a software driver is slow. */
const GPU_CORNERS = [
  { size: 0.02, rate: 30, away: 1000 },
  { size: 50, rate: 240, away: 0 },
];

describe.each([
  ...CORNERS.map((corner) => ({ ...corner, backend: 'cpu' })),
  ...GPU_CORNERS.map((corner) => ({ ...corner, backend: 'gpu' })),
])('the accuracy table for bodies of $size m, at $rate Hz, $away m out ($backend)', ({ size, rate, away, backend }) => {
  const rows = CASES.filter(({ scales }) => scales || (size === 1 && away === 0));
  test.each(rows)('$name', (row) => check(backend, row, { size, away, timeStep: 1 / rate, pile: SMALL_PILE }));
});
