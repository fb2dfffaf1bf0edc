import * as fc from 'fast-check';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { predicateOf, skippingRepeats } from '../../src/input/fast-path.ts';
import { record, whole } from '../../src/input/schema.ts';
import { singular } from '../../src/options/bodies.ts';
import { shape as shapeSchema } from '../../src/options/shapes.ts';

const number = fc.constantFrom(0, 0.5, 1, 2, -1, NaN, '1', undefined, null);
const list = fc.array(fc.constantFrom(0, 1, 1, 1, NaN), { minLength: 2, maxLength: 4 });
const some = (fields) => fc.record(fields, { requiredKeys: Object.keys(fields).slice(0, 1), noNullPrototype: true });
const shape = fc.oneof(
  some({ type: fc.constant('sphere'), radius: number }),
  some({ type: fc.constantFrom('box', 'torus'), halfExtents: list }),
  fc.constant({ type: 'point' }),
  fc
    .array(some({ shape: some({ type: fc.constant('sphere'), radius: number }), rotation: list }), { maxLength: 2 })
    .map((children) => ({ type: 'compound', children })),
);
const field = fc.oneof(
  fc.record({ shape }),
  fc.record({ rotation: list }),
  fc.record({ restitution: number }),
  fc.record({ type: fc.constantFrom('static', 'still') }),
  fc.record({ lockRotation: fc.oneof(fc.boolean(), list) }),
  fc.record({ colour: number }),
);

function firstIssue(schema, value) {
  const issue = v.safeParse(schema, value, { abortEarly: true }).issues?.[0];
  return issue && { message: issue.message, path: v.getDotPath(issue) };
}

function expectSameIssues(fast, plain, values) {
  const verdicts = new Set();
  fc.assert(
    fc.property(values, (value) => {
      verdicts.add(v.is(plain, value));
      expect(firstIssue(fast, value)).toEqual(firstIssue(plain, value));
    }),
    { seed: 1, numRuns: 3000 },
  );
  expect(verdicts.size).toBe(2);
}

test('the quick test agrees with Valibot on plain values, and refuses those that inherit', () => {
  const schema = record({ count: whole(0, 10), ...singular });
  const count = fc.oneof(fc.record({ count: number }), fc.constant({}));
  const objects = fc.tuple(count, field, field).map((parts) => Object.assign({}, ...parts));
  const verdicts = new Set();
  fc.assert(
    fc.property(fc.oneof(objects, number, list), (value) => {
      verdicts.add(v.is(schema, value));
      expect(predicateOf(schema)(value)).toBe(v.is(schema, value));
    }),
    { seed: 1, numRuns: 5000 },
  );
  expect(verdicts.size).toBe(2);
  expect(predicateOf(schema)(Object.assign(Object.create({ restitution: NaN }), { count: 1 }))).toBe(false);
  expect(predicateOf(v.array(whole(0, 10)))(Object.assign([1], { length: 2 }))).toBe(false);
});

test('skipping repeats gives the same verdict and error as Valibot', () => {
  const plain = v.array(shapeSchema);
  const lists = fc.tuple(shape, shape).map(([first, second]) => [first, first, second, first]);
  expectSameIssues(skippingRepeats(plain), plain, fc.oneof(lists, number));
});

test('an item that is repeated is checked once', () => {
  const seen = [];
  const schema = skippingRepeats(v.array(v.custom((item) => seen.push(item) > 0)));
  expect(v.is(schema, ['a', 'b', 'a', 'a', 'b'])).toBe(true);
  expect(seen).toEqual(['a', 'b']);
});
