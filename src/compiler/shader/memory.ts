import type { Atomic, Load, Row, Store, Value } from '../model/ir.ts';
import { hasRows, ROW_BYTES, type Buffer } from './buffers.ts';
import type { Values } from './values.ts';

/** Records in a group of an interleaved buffer: row n of record r is row `32 n + r` of the group. */
export const SHADER_GROUP = 32;

const WORDS = [0, 1, 2, 3] as const;

/** A place in a buffer, as the sum of these. */
interface Address {
  readonly buffer: Buffer;
  /** In an interleaved buffer: the record's number, and the row at which it starts. */
  readonly record?: { readonly number: string; readonly row: string };
  readonly rows?: string;
  readonly words?: string;
  readonly bytes: number;
}

const sum = (...terms: (string | number | undefined)[]): string => terms.filter(Boolean).join('+') || '0';
const times = (term: string | undefined, factor: number): string | undefined =>
  term === undefined || factor === 1 ? term : `${term}*${factor}`;

function firstRowOf(record: string, stride: number): string {
  return `${record}/${SHADER_GROUP}*${(SHADER_GROUP * stride) / ROW_BYTES}+${record}%${SHADER_GROUP}`;
}

/** Prints loads, stores and atomics. */
export class Memory {
  private readonly addresses = new Map<Value, Address>();
  private readonly values: Values;
  private readonly buffers: ReadonlyMap<number, Buffer>;

  constructor(values: Values, buffers: ReadonlyMap<number, Buffer>) {
    this.values = values;
    this.buffers = buffers;
  }

  /** If a value is an address, which is another plus a constant or a multiple of an index, takes note of it. */
  define(value: Value): boolean {
    const start = value.op === 'add' && this.addressOf(value.args[0]);
    if (start) this.addresses.set(value, this.advanced(start, value.args[1]));
    return Boolean(start);
  }

  load({ words, asFloats = [], ...place }: Load): void {
    const { values } = this;
    const results = WORDS.map((at) => [words[at], asFloats[at]].filter((word) => values.isLive(word)));
    const row = results.filter(({ length }) => length > 0).length > 1 ? this.rowAt(place) : undefined;
    const loaded = row && values.name(row);
    for (const at of WORDS) {
      if (results[at].length === 0) continue;
      const word = this.wordAt(place, at);
      const bits = loaded ? `${loaded}[${at}]` : values.name(this.isAtomic(place) ? `atomicLoad(&${word})` : word);
      for (const result of results[at])
        values.bind(result, result.type === 'u32' ? bits : `bitcast<${result.type}>(${bits})`);
    }
  }

  store({ words, ...place }: Store): void {
    const bits = WORDS.map((at) => (words[at] === 'padding' ? '0u' : words[at] && this.bitsOf(words[at])));
    const row = bits.every(Boolean) && this.rowAt(place);
    if (row) return void (this.values.text += `${row}=${this.addressOf(place.address)!.buffer.element}(${bits});`);
    for (const at of WORDS) {
      if (typeof words[at] !== 'object') continue;
      const word = this.wordAt(place, at);
      this.values.text += this.isAtomic(place) ? `atomicStore(&${word},${bits[at]});` : `${word}=${bits[at]};`;
    }
  }

  atomic({ op, args, result, ...place }: Atomic): void {
    if (result.type !== 'u32' && (op === 'min' || op === 'max')) throw new Error(`A shader has no signed atomic ${op}`);
    const call = `atomic${op[0].toUpperCase()}${op.slice(1)}(&${this.wordAt(place, 0)},${this.bitsOf(args[0])})`;
    if (this.values.isLive(result)) this.values.evaluate(result, `${result.type}(${call})`);
    else this.values.text += `${call};`;
  }

  private bitsOf(value: Value): string {
    return value.type === 'u32' ? this.values.of(value) : `bitcast<u32>(${this.values.of(value)})`;
  }

  private addressOf(value: Value): Address | undefined {
    return value.op === 'base' ? { buffer: this.buffers.get(value.immediate)!, bytes: 0 } : this.addresses.get(value);
  }

  private isAtomic({ address }: Row): boolean {
    return this.addressOf(address)!.buffer.element === 'atomic<u32>';
  }

  private advanced(start: Address, step: Value): Address {
    if (step.op === 'constant') return { ...start, bytes: start.bytes + step.immediate };
    const { values } = this;
    const { interleavedStride } = start.buffer;
    const [index, { immediate: stride }] = step.args;
    const number = values.of(index);
    if (stride === interleavedStride && !start.record)
      return { ...start, record: { number, row: values.name(firstRowOf(number, stride)) } };
    if (hasRows(start.buffer) && stride % ROW_BYTES === 0)
      return { ...start, rows: values.name(sum(start.rows, times(number, stride / ROW_BYTES))) };
    return { ...start, words: values.name(sum(start.words, times(number, stride / 4))) };
  }

  /** The row that holds the byte at `offset`, or with `moreRows`, a later one. */
  private rowOf({ buffer, record, rows, bytes }: Address, offset: number, moreRows?: string): string {
    const { name, interleavedStride: stride } = buffer;
    if (stride === undefined) return `${name}[${sum(rows, moreRows, Math.floor((bytes + offset) / ROW_BYTES))}]`;
    // A constant in the record's number has become part of the offset.
    const later = Math.floor((bytes + offset) / stride);
    const first = later === 0 ? record?.row : firstRowOf(`(${sum(record?.number, `${later}u`)})`, stride);
    const fixed = Math.floor(((bytes + offset) % stride) / ROW_BYTES) * SHADER_GROUP;
    return `${name}[${sum(first, times(rows, SHADER_GROUP), times(moreRows, SHADER_GROUP), fixed)}]`;
  }

  /** The four words as one element of their buffer, if they are that. */
  private rowAt({ address, offset }: Row): string | undefined {
    const start = this.addressOf(address)!;
    return hasRows(start.buffer) && !start.words ? this.rowOf(start, offset) : undefined;
  }

  private wordAt({ address, offset }: Row, at: number): string {
    const start = this.addressOf(address)!;
    const word = (start.bytes + offset) / 4 + at;
    if (!hasRows(start.buffer)) return `${start.buffer.name}[${sum(start.words, word)}]`;
    if (!start.words) return `${this.rowOf(start, offset + 4 * at)}[${word % 4}]`;
    const words = `(${sum(start.words, word % 4)})`;
    return `${this.rowOf(start, offset + 4 * at, `${words}/4`)}[${words}%4]`;
  }
}
