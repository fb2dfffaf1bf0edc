/** What users' kernels keep: data for each body, tables that they read, and lists that they append to. */
import { tgpu, d, type TgpuFn } from 'typegpu';
import { InputError } from '../input/error.ts';
import { describe } from '../input/values.ts';
import { Data, MAX_STORES, StoreKind } from '../kernels/features/gameplay/constants.ts';
import * as invocation from '../kernels/features/gameplay/invocation.ts';
import type { StoreDefinition } from '../options/kernels.ts';
import { fieldsOf, packing, unpacking, widthOf } from './fields.ts';

type NameIn<Schema> = Schema extends d.WgslStruct ? keyof Schema['propTypes'] & string : 'value';

export interface BodyData<Schema extends d.WgslStruct> extends StoreDefinition<NameIn<Schema>, 'data'> {
  /** Any body's record, by its id. It starts as zeros. */
  readonly get: TgpuFn<(id: d.U32) => Schema>;
  /** Sets the record of the kernel's own body. */
  readonly set: TgpuFn<(record: Schema) => d.Void>;
}

export interface Table<Schema extends d.AnyWgslData> extends StoreDefinition<NameIn<Schema>, 'table'> {
  /** A row, or zeros past the end. */
  readonly get: TgpuFn<(row: d.U32) => Schema>;
  readonly count: TgpuFn<() => d.U32>;
}

export interface List<Schema extends d.WgslStruct> extends StoreDefinition<NameIn<Schema>, 'list'> {
  readonly append: TgpuFn<(record: Schema) => d.Void>;
}

const MAX_ROW_WORDS = 256;

/** A store's functions are made before any kernel that uses them, so they name it by a comment that `placeStores` replaces. */
const defined: WeakRef<StoreDefinition>[] = [];

/** Numbers the stores that a shader uses. */
export function placeStores(shader: string): { shader: string; stores: StoreDefinition[] } {
  const stores: StoreDefinition[] = [];
  const placed = shader.replaceAll(/\/\*store (\d+)\*\//g, (_, serial) => {
    const store = defined[serial].deref()!;
    if (!stores.includes(store)) stores.push(store);
    return `${stores.indexOf(store)}u`;
  });
  if (stores.length > MAX_STORES)
    throw new Error(`it uses ${stores.length} data, tables and lists, and may use ${MAX_STORES}`);
  return { shader: placed, stores };
}

/** Each function is given as its argument types, its result type, and its WGSL. */
type Functions = Record<string, [d.AnyWgslData[], d.AnyWgslData | undefined, string]>;

/** Keeps a definition for as long as any of its functions is kept. */
const owners = new WeakMap<object, StoreDefinition>();

function define(
  where: string,
  kind: keyof typeof StoreKind,
  schema: d.WgslStruct,
  name: string | undefined,
  functionsOf: (store: string, fields: StoreDefinition['fields'], width: string) => Functions,
): never {
  if (name !== undefined && typeof name !== 'string')
    throw new InputError(`${where}: name must be a text, not ${describe(name)}`);
  const fields = fieldsOf(`${where}: schema`, schema, kind === 'data' ? Data.most : MAX_ROW_WORDS);
  const signature = fields.map((field) => `${field.name}:${field.scalar}x${field.width}`).join();
  const definition = { kind, fields, width: widthOf(fields), isNamed: !!name, key: `${name ?? ''}{${signature}}` };
  const functions = functionsOf(`/*store ${defined.length}*/`, fields, `${definition.width}u`);
  defined.push(new WeakRef(definition));
  for (const [field, [parameters, result, wgsl]] of Object.entries(functions)) {
    const fn = tgpu
      .fn(
        parameters,
        result!,
      )(wgsl)
      .$uses({ Record: schema, ...invocation });
    owners.set(fn, Object.assign(definition, { [field]: fn }));
  }
  return definition as never;
}

/** Each call makes storage of its own, unless it gives the same `name` and schema as another. */
export function defineData<Schema extends d.WgslStruct>(schema: Schema, name?: string): BodyData<Schema> {
  return define('defineData', 'data', schema, name, (store, fields, width) => ({
    get: [
      [d.u32],
      schema,
      `(id) { let at = dataToGet(${store}, ${width}, id); return Record(${unpacking(fields, wordFrom)}); }`,
    ],
    set: [[schema], undefined, `(record) { let at = dataToSet(${store}, ${width}); ${packing(fields)} }`],
  }));
}

/** A row is a struct, or one number or vector. */
export function defineTable<Schema extends d.AnyWgslData>(schema: Schema, name?: string): Table<Schema> {
  const isStruct = d.isWgslStruct(schema);
  if (!d.isWgslData(schema)) throw new InputError('defineTable: schema must be a d.struct, a number or a vector');
  return define(
    'defineTable',
    'table',
    isStruct ? schema : d.struct({ value: schema }),
    name,
    (store, fields, width) => {
      const row = (record: string): string => `Record(${record})${isStruct ? '' : '.value'}`;
      return {
        get: [
          [d.u32],
          schema,
          `(row) { let at = rowOfTable(${store}, ${width}, row); if (at == 0u) { return ${row('')}; } return ${row(unpacking(fields, wordFrom))}; }`,
        ],
        count: [[], d.u32, `() { return lengthOfTable(${store}); }`],
      };
    },
  );
}

export function defineList<Schema extends d.WgslStruct>(schema: Schema, name?: string): List<Schema> {
  return define('defineList', 'list', schema, name, (store, fields, width) => ({
    append: [
      [schema],
      undefined,
      `(record) { let at = roomToAppend(${store}, ${width}); if (at != 0u) { ${packing(fields)} } }`,
    ],
  }));
}

function wordFrom(word: number): string {
  return `wordAt(at + ${word}u)`;
}
