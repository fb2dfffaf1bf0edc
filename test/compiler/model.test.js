import { expect, test } from 'vitest';
import { sampleDispatch } from '../../bench/model/sampling.ts';
import { modelStep } from '../../bench/model/step.ts';
import { Warp } from '../../bench/model/warp.ts';
import { SCENES } from '../../scenes/index.ts';
import { SHADER_ATOMICS } from '../../src/compiler/lower/atomics.ts';
import { lowerKernel } from '../../src/compiler/lower/module.ts';
import { openScene } from '../support/worlds.js';

/** Every word that is read is its own number. */
function costOf(code, count, interleavedWords) {
  const source = `
    struct Record { a: vec4u, b: vec4u, c: vec4u, d: vec4u }
    @group(0) @binding(0) var<storage, read_write> totals: array<atomic<u32>>;
    @group(0) @binding(1) var<storage, read_write> words: array<u32>;
    @group(0) @binding(2) var<storage, read> records: array<Record>;
    fn main(index: u32) { ${code} }`;
  const warp = new Warp(lowerKernel(source, 'main', new Set(), SHADER_ATOMICS).body);
  const buffers = { read: (_, word) => word, interleavedWords: (binding) => binding === 2 && interleavedWords };
  return sampleDispatch(warp, buffers, 0, count, 0);
}

test('the GPU model counts the sectors of neighbouring, strided and interleaved words', () => {
  expect(costOf('words[index] = 1;', 3840)).toMatchObject({ bytes: 4 * 3840, usedBytes: 4 * 3840 });
  expect(costOf('words[8 * index] = 1;', 3840)).toMatchObject({ bytes: 32 * 3840, usedBytes: 4 * 3840 });
  expect(costOf('words[index] = records[index].b.x;', 64).bytes).toBe((4 + 32) * 64);
  expect(costOf('words[index] = records[index].b.x;', 64, 16).bytes).toBe((4 + 16) * 64);
});

test('it counts idle lanes, the longest warp, and atomics that meet', () => {
  const { issued, busy, longest } = costOf('for (var k = 0u; k < 100 * words[index]; k++) { words[99] += k; }', 32);
  expect(busy / (32 * issued)).toBeCloseTo(0.5, 2);
  expect(longest).toBeGreaterThan(3100 * 3);
  expect(costOf('atomicAdd(&totals[0], 1);', 3840).contention).toBe(3840);
  expect(costOf('atomicAdd(&totals[index / 4], 1);', 3840).contention).toBe(4);
});

test('it follows a real step, in which the solver moves the most', async () => {
  const world = await openScene('cpu', SCENES.get('pyramids')(210, 1).scene, { sleep: false });
  const models = await modelStep(world.snapshot());
  expect(models.toSorted((p, q) => q.kilobytesABody - p.kilobytesABody)[0].kernel).toBe('solveColour');
});
