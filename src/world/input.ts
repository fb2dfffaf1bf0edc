import * as v from 'valibot';
import { InputError } from '../input-error.ts';
import { LARGEST } from '../kernels/constants.ts';
import { acceptorOf } from './acceptors.ts';

/** The range of a number, and how a message says it. */
export interface Limits {
  readonly min: number;
  readonly max: number;
  readonly words: string;
}

export const ANY: Limits = { min: -LARGEST, max: LARGEST, words: 'a finite number within ±1e12' };
export const LOAD: Limits = { min: -1e36, max: 1e36, words: 'a finite number within ±1e36' };
export const LENGTH: Limits = { min: 1e-6, max: 1e9, words: 'a positive length, from 1e-6 to 1e9' };
export const AMOUNT: Limits = { min: 0, max: 1e40, words: 'a number from 0 to 1e40' };
export const FRICTION: Limits = { min: 0, max: 1e6, words: 'a number from 0 to 1e6' };
export const BITS: Limits = { min: 0, max: 2 ** 32 - 1, words: 'a bit set, from 0 to 2^32 - 1' };
export const SHARE: Limits = { min: 0, max: 1, words: 'a number from 0 to 1' };

export function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40));
  if (isList(value)) return `a list of ${value.length}`;
  return typeof value === 'object' && value !== null ? 'an object' : String(value);
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

/** A copy of checked options that the caller cannot change, with arrays for lists and no field that is `undefined`. */
export function copyOf<T>(value: T): T {
  if (isList(value)) return Array.from(value, copyOf) as T;
  if (typeof value !== 'object' || value === null) return value;
  const given = Object.entries(value).filter(([, field]) => field !== undefined);
  return Object.fromEntries(given.map(([name, field]) => [name, copyOf(field)])) as T;
}

function isWithin(value: unknown, { min, max }: Limits): boolean {
  return typeof value === 'number' && value >= min && value <= max;
}

function firstOutside(values: ArrayLike<unknown>, limits: Limits): number {
  for (let at = 0; at < values.length; at++) if (!isWithin(values[at], limits)) return at;
  return -1;
}

/** A loop that sees one kind of list is several times as quick. */
function firstFloatOutside(values: Float32Array, { min, max }: Limits): number {
  for (let at = 0; at < values.length; at++) if (!(values[at] >= min && values[at] <= max)) return at;
  return -1;
}

/** What is wrong with a list of numbers, as the end of a sentence that starts with its name. */
function faultOf(values: unknown, length: number, limits: Limits): string | undefined {
  if (!isList(values) || values.length !== length)
    return ` must be a list of ${length} numbers, not ${describe(values)}`;
  const at = values instanceof Float32Array ? firstFloatOutside(values, limits) : firstOutside(values, limits);
  return at < 0 ? undefined : `[${at}] must be ${limits.words}, not ${describe(values[at])}`;
}

export function checkNumbers(name: string, values: unknown, length: number, limits: Limits): void {
  const fault = faultOf(values, length, limits);
  if (fault) throw new InputError(name + fault);
}

export function mustBe(words: string): (issue: { input: unknown }) => string {
  return ({ input }) => ` must be ${words}, not ${describe(input)}`;
}

/** A check that Valibot does not have, with the JSON Schema that says as much of it as one can. */
export function custom<T>(
  accepts: (value: unknown) => boolean,
  message: (issue: { input: unknown }) => string,
  json: object,
): v.GenericSchema<T> {
  return Object.assign(v.custom<T>(accepts, message), { json });
}

/** Picks a value's schema by looking at the value, which is quicker than trying each, and gives a plainer message. */
export function choice(
  options: readonly v.GenericSchema[],
  pick: (value: unknown) => v.GenericSchema,
): v.GenericSchema {
  return Object.assign(v.lazy(pick), { options });
}

const jsonOf = ({ min, max }: Limits): object => ({ type: 'number', minimum: min, maximum: max });

export function number(limits: Limits): v.GenericSchema<number> {
  return custom((value) => isWithin(value, limits), mustBe(limits.words), jsonOf(limits));
}

export function whole(
  min: number,
  max: number,
  words = `a whole number from ${min} to ${max}`,
): v.GenericSchema<number> {
  const limits = { min, max, words };
  return custom((value) => Number.isInteger(value) && isWithin(value, limits), mustBe(words), {
    ...jsonOf(limits),
    type: 'integer',
  });
}

export function numbers(length: number, limits: Limits): v.GenericSchema<ArrayLike<number>> {
  const json = { type: 'array', items: jsonOf(limits), minItems: length, maxItems: length };
  return custom(
    (values) => !faultOf(values, length, limits),
    ({ input }) => faultOf(input, length, limits)!,
    json,
  );
}

/** Any whole number of groups of `width` numbers, up to `most` groups. */
export function numberList(width: number, limits: Limits, most = Infinity): v.GenericSchema<ArrayLike<number>> {
  const fault = (values: unknown): string | undefined => {
    if (!isList(values) || values.length % width !== 0)
      return ` must be a flat list of numbers${width > 1 ? `, ${width} at a time` : ''}, not ${describe(values)}`;
    if (values.length > width * most) return ` has ${values.length} numbers; the most is ${width * most}`;
    return faultOf(values, values.length, limits);
  };
  return custom(
    (values) => !fault(values),
    ({ input }) => fault(input)!,
    { type: 'array', items: jsonOf(limits) },
  );
}

export const flag = v.optional(v.boolean(mustBe('true or false')));

/** Its length and numbers are checked where the count is known. */
export const list = v.optional(
  custom(isList, mustBe('a list of numbers'), { type: 'array', items: { type: 'number' } }),
);

export function oneOf<const Choices extends readonly string[]>(choices: Choices): v.GenericSchema<Choices[number]> {
  return v.picklist(choices, mustBe(`one of ${choices.join(', ')}`));
}

/** An object with these fields and no others. */
export function record<const Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries, v.ErrorMessage<v.StrictObjectIssue>> {
  return v.strictObject(entries, (issue) => {
    if (issue.expected === 'Object') return mustBe('an object')(issue);
    return issue.expected === 'never' ? ` is not known; use ${Object.keys(entries).join(', ')}` : ' is missing';
  });
}

/** Throws an `InputError` such as "addBody: shape.radius must be ..." unless the value fits the schema. */
export function check(where: string, schema: v.GenericSchema, value: unknown): void {
  if (acceptorOf(schema)(value)) return;
  const [issue] = v.safeParse(schema, value, { abortEarly: true }).issues ?? [];
  if (!issue) return;
  const path = (issue.path ?? []).map(({ key }) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`));
  throw new InputError(`${where}: ${path.join('').replace(/^\./, '') || 'the argument'}${issue.message}`);
}
