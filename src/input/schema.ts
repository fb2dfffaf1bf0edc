import * as v from 'valibot';
import { InputError } from './error.ts';
import { predicateOf } from './fast-path.ts';
import { ANY, describe, faultOf, isList, type Limits } from './values.ts';

/** Builds a Valibot message. Messages are suffixes: `check` puts the field's path before them. */
export function mustBe(words: string): (issue: { input: unknown }) => string {
  return ({ input }) => ` must be ${words}, not ${describe(input)}`;
}

/** A check that Valibot does not have, such as one that accepts typed arrays. `json` is its exported JSON Schema. */
export function custom<T>(
  accepts: (value: unknown) => boolean,
  message: (issue: { input: unknown }) => string,
  json: object,
): v.GenericSchema<T> {
  return v.pipe(v.custom<T>(accepts, message), v.metadata({ ...json }));
}

/** A union whose member `pick` chooses from the value. That is faster than trying each, and the error is that member's. */
export function choice(
  options: readonly v.GenericSchema[],
  pick: (value: unknown) => v.GenericSchema,
): v.GenericSchema {
  // The JSON Schema export resolves a lazy schema with `undefined`, and writes each lazy member once, by reference.
  const union = v.union(
    options.map((option) => v.lazy(() => option)),
    () => v.safeParse(pick(undefined), undefined).issues![0].message,
  );
  return v.lazy((value) => (value === undefined ? union : pick(value)));
}

const jsonOf = ({ min, max }: Limits): object => ({ type: 'number', minimum: min, maximum: max });

export function number({ min, max, words }: Limits): v.GenericSchema<number> {
  const message = mustBe(words);
  return v.pipe(v.number(message), v.minValue(min, message), v.maxValue(max, message));
}

export function whole(
  min: number,
  max: number,
  words = `a whole number from ${min} to ${max}`,
): v.GenericSchema<number> {
  const message = mustBe(words);
  return v.pipe(v.number(message), v.integer(message), v.minValue(min, message), v.maxValue(max, message));
}

/** An array or typed array of exactly `length` numbers. */
export function numbers(length: number, limits: Limits): v.GenericSchema<ArrayLike<number>> {
  const json = { type: 'array', items: jsonOf(limits), minItems: length, maxItems: length };
  return custom(
    (values) => !faultOf(values, length, limits),
    ({ input }) => faultOf(input, length, limits)!,
    json,
  );
}

/** A flat array or typed array of up to `maxCount` tuples of `width` numbers. */
export function numberList(width: number, limits: Limits, maxCount = Infinity): v.GenericSchema<ArrayLike<number>> {
  const errorOf = (values: unknown): string | undefined => {
    if (!isList(values) || values.length % width !== 0)
      return ` must be a flat list of numbers${width > 1 ? `, ${width} at a time` : ''}, not ${describe(values)}`;
    if (values.length > width * maxCount) return ` has ${values.length} numbers; the most is ${width * maxCount}`;
    return faultOf(values, values.length, limits);
  };
  return custom(
    (values) => !errorOf(values),
    ({ input }) => errorOf(input)!,
    { type: 'array', items: jsonOf(limits) },
  );
}

export const flag = v.optional(v.boolean(mustBe('true or false')));

/** An optional array or typed array. The caller checks its length and elements, once it knows the count. */
export const list = v.optional(
  custom(isList, mustBe('a list of numbers'), { type: 'array', items: { type: 'number' } }),
);

export function oneOf<const Choices extends readonly string[]>(choices: Choices): v.GenericSchema<Choices[number]> {
  return v.picklist(choices, mustBe(`one of ${choices.join(', ')}`));
}

/** A strict object: unknown fields are errors. */
export function record<const Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries, v.ErrorMessage<v.StrictObjectIssue>> {
  return v.strictObject(entries, (issue) => {
    if (issue.expected === 'Object') return mustBe('an object')(issue);
    return issue.expected === 'never' ? ` is not known; use ${Object.keys(entries).join(', ')}` : ' is missing';
  });
}

const ABORT_EARLY = { abortEarly: true };

/** Throws an `InputError` such as "addBody: shape.radius must be ..." unless the value fits the schema. */
export function check(where: string, schema: v.GenericSchema, value: unknown): void {
  if (predicateOf(schema)(value)) return;
  const [issue] = v.safeParse(schema, value, ABORT_EARLY).issues ?? [];
  if (!issue) return;
  const path = (issue.path ?? []).map(({ key }) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`));
  throw new InputError(`${where}: ${path.join('').replace(/^\./, '') || 'the argument'}${issue.message}`);
}

export const vector = numbers(3, ANY);

export const rotation = v.pipe(
  numbers(4, ANY),
  v.check((q) => q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] > 0, ' must not be the zero quaternion'),
);

export const id = whole(1, 2 ** 32 - 1);

export const direction = v.pipe(
  vector,
  v.check((xyz) => xyz[0] !== 0 || xyz[1] !== 0 || xyz[2] !== 0, ' must not be zero'),
);
