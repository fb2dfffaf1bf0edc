import { describe, expect, onTestFinished, test } from 'vitest';
import { seededRandom } from '../../scenes/random.ts';
import { COUNTERS } from '../../src/kernels/constants.ts';
import { engineOf, wordsOf } from '../support/engines.js';
import { range } from '../support/maths.js';

const COUNT = 10;
const STARTS = 20;

describe.each(['cpu', 'gpu'])('primitives (%s)', (kind) => {
  async function runOn(pool, input, values, command, output) {
    const { backend } = await engineOf(kind);
    onTestFinished(() => backend.dispose());
    backend.reserve('counters', COUNTERS);
    backend.reserve(pool, values.length + 1);
    const counters = new Uint32Array(COUNT + 1).fill(values.length, COUNT);
    const uploads = { counters: new Uint8Array(counters.buffer), [input]: new Uint8Array(values.buffer) };
    const result = await wordsOf(backend, output, { uploads, commands: [{ ...command, over: { to: COUNT, pool } }] });
    return { ...result, input: (await wordsOf(backend, input)).words };
  }

  test.each([1, 64, 1024, 1025, 300_000])(
    'a scan of %d sizes gives their running totals, and clears them',
    async (count) => {
      const random = seededRandom(count);
      const sizes = new Uint32Array(count).map(() => 9 * random());
      const { words, input } = await runOn(
        'cells',
        'cellSizes',
        sizes,
        { kind: 'scan', sizes: 'cellSizes', starts: 'cellStarts' },
        'cellStarts',
      );
      expect(words[0]).toBe(0);
      expect(sizes.findIndex((size, at) => words[at + 1] - words[at] !== size)).toBe(-1);
      expect(input.some(Boolean)).toBe(false);
    },
  );

  test.each([
    [0, 4],
    [5, 4],
    [3000, 416],
  ])('grouping %d keys into %d buckets lists each index once, under its key', async (count, buckets) => {
    const random = seededRandom(count);
    const keys = new Uint32Array(count).map(() => (random() < 0.3 ? 0xffffffff : buckets * random() ** 2));
    const { words, counters } = await runOn(
      'pairs',
      'keys',
      keys,
      { kind: 'group', keys: 'keys', order: 'order', buckets, starts: STARTS },
      'order',
    );
    for (const key of range(buckets)) {
      const listed = words.slice(counters[STARTS + key], counters[STARTS + key + 1]).toSorted();
      expect([...listed]).toEqual(range(count).filter((index) => keys[index] === key));
    }
  });
});
