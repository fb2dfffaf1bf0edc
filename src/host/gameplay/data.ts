/** Reads and writes users' records, a column for each field. */
import type { Backend } from '../../backends/backend.ts';
import type { Eventually } from '../../backends/eventually.ts';
import { InputError } from '../../input/error.ts';
import { BITS, checkNumbers, describe, LOAD, type Limits } from '../../input/values.ts';
import type { DataDefinition, Field, StoreDefinition } from '../../options/kernels.ts';
import { jobOver } from '../core/slot-job.ts';
import { Table } from '../core/table.ts';
import type { Store, Stores } from './stores.ts';

const ARRAYS = { f32: Float32Array, i32: Int32Array, u32: Uint32Array } as const;
const LIMITS: Record<Field['scalar'], Limits> = {
  f32: LOAD,
  u32: { ...BITS, words: 'a u32' },
  i32: { min: -(2 ** 31), max: 2 ** 31 - 1, words: 'an i32' },
};

export type DataColumn = Float32Array | Int32Array | Uint32Array;

const MAKERS = { kernel: 'defineKernel', data: 'defineData', table: 'defineTable', list: 'defineList' } as const;

export function checkDefinition(where: string, definition: DataDefinition, kind: keyof typeof MAKERS): void {
  if (!Array.isArray(definition?.fields) || ((definition as StoreDefinition).kind ?? 'kernel') !== kind)
    throw new InputError(`${where}: expected the result of ${MAKERS[kind]}, not ${describe(definition)}`);
}

/** The fields that are given, each with its numbers for `count` records, checked and as words. */
export function wordsOf(
  where: string,
  { fields }: DataDefinition,
  given: object,
  count: number,
): [Field, Uint32Array][] {
  if (typeof given !== 'object' || given === null)
    throw new InputError(`${where} must be an object, not ${describe(given)}`);
  return Object.entries(given).flatMap(([name, value]: [string, number | ArrayLike<number> | undefined]) => {
    const field = fields.find((each) => each.name === name);
    if (!field)
      throw new InputError(
        `${where}.${name} is not known; use ${fields.map((each) => each.name).join(', ') || 'none'}`,
      );
    if (value === undefined) return [];
    const values =
      typeof value === 'number' && field.width === 1
        ? new Float64Array(count).fill(value)
        : (value as ArrayLike<number>);
    checkNumbers(`${where}.${name}`, values, count * field.width, LIMITS[field.scalar]);
    return [[field, new Uint32Array(new ARRAYS[field.scalar](values).buffer)]];
  });
}

/** The records that have those fields, with zeros for the others. */
export function recordsOf(given: [Field, Uint32Array][], stride: number, count: number): Uint32Array {
  if (given[0]?.[0].width === stride) return given[0][1];
  const records = new Uint32Array(stride * count);
  for (const [{ width, at }, words] of given)
    for (let record = 0; record < count; record++)
      for (let part = 0; part < width; part++) records[record * stride + at + part] = words[record * width + part];
  return records;
}

/** A column for each field of records whose values start at this word. */
export function columnsIn(table: Table, { fields }: DataDefinition, start = 0): Record<string, DataColumn> {
  const columnOf = ({ scalar, width, at }: Field): DataColumn =>
    new ARRAYS[scalar](table.words(...Array.from({ length: width }, (_, part) => start + at + part)).buffer);
  return Object.fromEntries(fields.map((field) => [field.name, columnOf(field)]));
}

function requestFor({ region, width }: Store, slots: Uint32Array): Uint32Array {
  const words = new Uint32Array(2 + slots.length);
  words.set([region.first, width]);
  words.set(slots, 2);
  return words;
}

export function writeData(
  backend: Backend,
  stores: Stores,
  data: StoreDefinition,
  slots: Uint32Array,
  columns: object,
): void {
  const given = wordsOf('writeData: columns', data, columns, slots.length);
  const picked = given.reduce((bits, [{ width, at }]) => bits | (((1 << width) - 1) << at), 0);
  const records = recordsOf(given, data.width, slots.length);
  const request = requestFor(stores.storeOf(data), slots);
  backend.reserve('rays', records.length);
  backend.run(jobOver(backend, 'writeData', request, picked, { rays: new Uint8Array(records.buffer) }, slots.length));
}

export function readData(
  backend: Backend,
  stores: Stores,
  data: StoreDefinition,
  slots: Uint32Array,
): Eventually<Record<string, DataColumn>> {
  const elements = data.width * slots.length;
  const request = requestFor(stores.storeOf(data), slots);
  backend.reserve('hits', elements);
  const decode = (floats: Float32Array): Record<string, DataColumn> =>
    columnsIn(new Table(floats, data.width, slots.length), data);
  return backend.fetch(jobOver(backend, 'readData', request, 0, {}, slots.length), {
    buffer: 'hits',
    elements,
    decode,
  });
}
