import { expect, test } from 'vitest';
import { callAtRandom, tinyAndRoomy } from '../support/random-calls.js';

test.each([
  ['cpu', 1, 1500],
  ['cpu', 2, 1500],
  ['cpu', 3, 1500],
  ['gpu', 4, 150],
])(
  'random calls keep the invariants, with the same bits from tiny and large buffers (%s, seed %d)',
  async (backend, seed, calls) => {
    expect(await callAtRandom(await tinyAndRoomy(backend), seed, calls)).toBeGreaterThan(5);
  },
);
