import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { pack, unpack } from '../../src/backends/cpu/packing.ts';

test('any bytes come back from packing as they were, however many look like instructions on locals', () => {
  const byte = fc.oneof(fc.integer({ min: 0x1f, max: 0x23 }), fc.nat(255));
  const roundTrip = (bytes) => void expect([...unpack(pack(Uint8Array.from(bytes)))]).toEqual(bytes);
  fc.assert(fc.property(fc.array(byte, { maxLength: 3000, size: 'max' }), roundTrip), { seed: 1 });
});
