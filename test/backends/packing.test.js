import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { pack, unpack } from '../../src/backends/cpu/packing.ts';
import * as shaders from '../../src/backends/gpu/packing.ts';
import { compileShader } from '../../src/compiler/index.ts';
import { SOURCES } from '../../src/generated/sources.ts';

test('any bytes come back from packing as they were, however many look like instructions on locals', () => {
  const byte = fc.oneof(fc.integer({ min: 0x1f, max: 0x23 }), fc.nat(255));
  const roundTrip = (bytes) => void expect([...unpack(pack(Uint8Array.from(bytes)))]).toEqual(bytes);
  fc.assert(fc.property(fc.array(byte, { maxLength: 3000, size: 'max' }), roundTrip), { seed: 1 });
});

test.each(['resetCounters', 'solveColour', 'updateConvex'])(
  'the shader %s comes back from packing as it was',
  (name) => {
    const given = { [name]: { wgsl: compileShader({ name, wgsl: SOURCES[name] }), bindings: [0, 3], written: [3] } };
    expect(shaders.unpack(JSON.parse(JSON.stringify(shaders.pack(given))))).toEqual(given);
  },
);
