import type { Backend } from '../../backends/backend.ts';
import { InputError } from '../../input/error.ts';
import { describe, isList } from '../../input/values.ts';
import { MAX_TABLE_WORDS, type StoreDefinition, type TableRange } from '../../options/kernels.ts';
import { copyFor } from '../core/gpu-buffers.ts';
import { recordsOf, wordsOf } from './data.ts';
import type { Stores } from './stores.ts';

/** Every field's words, for as many rows as the columns have. */
function rowsOf(table: StoreDefinition, values: unknown, given: number | undefined): Uint32Array {
  const { fields, width } = table;
  const columns = (isList(values) && fields.length === 1 ? { [fields[0].name]: values } : values) as Record<
    string,
    unknown
  >;
  if (typeof columns !== 'object' || columns === null || isList(columns))
    throw new InputError(
      `writeTable: values must have a list for each of ${fields.map(({ name }) => name).join(', ')}, not ${describe(values)}`,
    );
  const listed = fields.find(({ name }) => isList(columns[name]));
  const count = given ?? (listed && Math.ceil((columns[listed.name] as ArrayLike<number>).length / listed.width));
  if (count === undefined) throw new InputError('writeTable: count is missing, and no field has a list');
  checkSize(count * width);
  const words = wordsOf('writeTable: values', table, columns, count);
  const missing = fields.find(({ name }) => columns[name] === undefined);
  if (missing) throw new InputError(`writeTable: values.${missing.name} is missing`);
  return recordsOf(words, width, count);
}

function checkSize(words: number): void {
  if (words > MAX_TABLE_WORDS)
    throw new InputError(`writeTable: a table may have ${MAX_TABLE_WORDS} numbers, not ${words}`);
}

/** Everything that can throw runs before anything changes. */
export function writeTable(
  backend: Backend,
  stores: Stores,
  table: StoreDefinition,
  values: unknown,
  { start, count }: TableRange,
): void {
  const { width } = table;
  const outside =
    typeof values === 'object' && values !== null && 'mapState' in values ? (values as GPUBuffer) : undefined;
  if (outside && !backend.encode)
    throw new InputError('writeTable: values is a GPUBuffer, but this world runs on the CPU');
  const words = outside ? undefined : rowsOf(table, values, count);
  const rows = words ? words.length / width : (count ?? Math.floor(outside!.size / (4 * width)));
  const end = (start ?? 0) + rows;
  checkSize(end * width);
  const copy = outside && copyFor('writeTable: values', outside, 'COPY_SRC', 'gameplay', 0, rows * width);
  const store = stores.storeOf(table);
  stores.setRows(store, start === undefined ? rows : Math.max(store.rows, end));
  if (rows === 0) return;
  const first = store.region.first + (start ?? 0) * width;
  if (copy) backend.run({ uploads: {}, commands: [], copiesIn: [{ ...copy, offset: 4 * first }] });
  else backend.write('gameplay', first, words!);
}
