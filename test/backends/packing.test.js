import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { removeRepeats, restoreRepeats } from '../../src/api/repeats.ts';
import { pack, unpack } from '../../src/backends/cpu/packing.ts';
import * as shaders from '../../src/backends/gpu/packing.ts';
import { compileShader } from '../../src/compiler/index.ts';
import { SOURCES } from '../../src/generated/sources.ts';

test('any bytes come back from packing as they were, however many look like instructions on locals', () => {
  const byte = fc.oneof(fc.integer({ min: 0x1f, max: 0x23 }), fc.nat(255));
  const roundTrip = (bytes) => void expect([...unpack(pack(Uint8Array.from(bytes)))]).toEqual(bytes);
  fc.assert(fc.property(fc.array(byte, { maxLength: 3000, size: 'max' }), roundTrip), { seed: 1 });
});

test('bytes come back as they were once their repeats are taken out, and far repeats take little room', () => {
  const pieces = fc.array(fc.uint8Array({ maxLength: 90, size: 'max' }), { minLength: 1, maxLength: 4 });
  const roundTrip = (given, order) => {
    const bytes = Uint8Array.from(order.flatMap((at) => Array.from(given[at % given.length])));
    expect(restoreRepeats(removeRepeats(bytes), bytes.length)).toEqual(bytes);
  };
  fc.assert(fc.property(pieces, fc.array(fc.nat(), { maxLength: 30, size: 'max' }), roundTrip), { seed: 1 });
  const noise = fc.sample(fc.noBias(fc.nat(255)), { seed: 1, numRuns: 70_000 });
  roundTrip([noise], [0, 0]);
  expect(removeRepeats(Uint8Array.from([...noise, ...noise])).length).toBeLessThan(70_100);
});

test.each(['resetCounters', 'solveColour', 'updateConvex'])(
  'the shader %s comes back from packing as it was',
  (name) => {
    const given = { [name]: { wgsl: compileShader({ name, wgsl: SOURCES[name] }), bindings: [0, 3], written: [3] } };
    expect(shaders.unpack(JSON.parse(JSON.stringify(shaders.pack(given))))).toEqual(given);
  },
);
