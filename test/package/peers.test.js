import { expect, test } from 'vitest';
import { plainBody } from '../../bench/engines/engine.ts';
import { box, capsule, compound, corners, hull } from '../support/bodies.js';
import { boxMesh } from '../support/meshes.js';

test("the benchmark's peers refuse a shape's fields that they would ignore", () => {
  const field = { type: 'heightfield', heights: [0, 0, 0, 0, 0, 0], rows: 2, columns: 3, scale: [1, 1, 1], holes: [0] };
  for (const [shape, name] of [
    [{ ...capsule(1, 1), topRadius: 0.5 }, 'topRadius'],
    [{ ...box(1), rounding: 0.1 }, 'rounding'],
    [{ ...boxMesh(1), scale: [1, 2, 1] }, 'scale'],
    [compound({ shape: { ...hull(corners([1, 1, 1])), scale: [2, 2, 2] } }), 'scale'],
    [compound({ shape: box(1), friction: 0 }), 'friction'],
    [field, 'heightfield'],
  ])
    expect(() => plainBody({ shape })).toThrow(name);
  expect(plainBody({ shape: compound({ shape: box(1), position: [1, 0, 0] }) }).density).toBe(1000);
});
