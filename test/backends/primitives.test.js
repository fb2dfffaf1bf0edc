import { describe, expect, onTestFinished, test } from 'vitest';
import { seededRandom } from '../../scenes/random.ts';
import { gpuEngine } from '../../src/api/gpu-engine.ts';
import { COUNTERS } from '../../src/generated/layout.ts';
import { CONTACT_BUCKETS } from '../../src/kernels/dynamics/graph/constants.ts';
import { engineOf, wordsOf } from '../support/engines.js';
import { range } from '../support/maths.js';
import { dawn } from '../support/worlds.js';

const COUNT = 10;
const STARTS = 20;

let opening;

/** The tests' shared device has no subgroups. */
async function engineWithSubgroups() {
  opening ??= dawn.requestAdapter().then((adapter) => adapter.requestDevice({ requiredFeatures: ['subgroups'] }));
  return gpuEngine(await opening);
}

describe.each(['cpu', 'gpu', 'gpu, with subgroups'])('primitives (%s)', (kind) => {
  async function runOn(pool, input, values, command, output, count = values.length) {
    const { backend } = await (kind.includes('subgroups') ? engineWithSubgroups() : engineOf(kind));
    onTestFinished(() => backend.dispose());
    backend.reserve('counters', COUNTERS);
    backend.reserve(pool, values.length + 1);
    const counters = new Uint32Array(COUNT + 1).fill(count, COUNT);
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

  test.each([1, 95, 1025, 20_000, 140_000])('sorting %d keys of two words keeps ties in order', async (count) => {
    const random = seededRandom(count);
    const word = () => (random() < 0.5 ? 0xfffffff0 + 3 * random() : 2 ** 32 * random() ** 4);
    const keys = new Uint32Array(2 * count).map(word);
    const command = { kind: 'sort', keys: 'curveKeys', order: 'curveOrder', spare: 'curveSpare' };
    const { words } = await runOn('attractors', 'curveKeys', keys, command, 'curveOrder', count);
    expect([...words.subarray(0, count)]).toEqual(
      range(count).toSorted((p, q) => keys[2 * p] - keys[2 * q] || keys[2 * p + 1] - keys[2 * q + 1]),
    );
  });

  test.each([
    [0, 4],
    [5, 4],
    [3000, CONTACT_BUCKETS],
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
