import { convert, memberOf, type Data } from '../model/data.ts';
import { isLane, type Row, type Value, type Variable } from '../model/ir.ts';
import { checkLimit, MAX_LOCALS } from '../model/limits.ts';
import { leavesOf, memberAt, type SequenceType, type Type } from '../model/types.ts';
import { commonDivisor, type Footprint } from './alias.ts';
import type { Builder } from './builder.ts';
import { elementInTable, readTable, tableOf, type Table } from './tables.ts';

export interface Registers {
  readonly kind: 'registers';
  readonly type: Type;
  readonly variables: readonly Variable[];
}

/** An element of a local array with an index that is known only at run time. It is read and written with selects. */
export interface Choice {
  readonly kind: 'choice';
  readonly type: Type;
  readonly index: Value;
  readonly options: readonly Place[];
}

export interface Memory extends Footprint {
  readonly kind: 'memory';
  readonly type: Type;
  readonly address: Value;
  /** In bytes: its size, and the padding after it. */
  readonly paddedSize: number;
  /** `whole` is an interleaved buffer not yet indexed; `record` is within one of its records. */
  readonly interleaved: 'no' | 'whole' | 'record';
}

/** Anything that can be read, indexed or have a member taken. A pointer is simply its place. */
export type Place = Data | Registers | Choice | Table | Memory;

/** Records in a group of an interleaved buffer: word w of record r is word `4 w + r` of the group. */
const GROUP = 4;

/** The largest constant offset of an access. Inactive lanes access the thread's scratch area, which must cover it. */
export const MAX_OFFSET = 2048;

/**
 * Up to this many bytes, the constant in `a[i + 1]` becomes the access's offset. No buffer starts at so low an address, so
 * the address of `a[i]` does not wrap when `i` is -1.
 */
const MAX_FOLDED_OFFSET = 128;

export function declare(ir: Builder, initial: Data): Registers {
  checkLimit(initial.parts.length, MAX_LOCALS, 'numbers in variables at one time');
  return { kind: 'registers', type: initial.type, variables: initial.parts.map((part) => ir.declare(part)) };
}

/** For the word at `offset` within a place: its footprint, the row that holds it, and which word of the row it is. */
export function rowOf(ir: Builder, place: Memory, offset: number, grouped = true): [Footprint, Row, number] {
  const interleaved = place.interleaved !== 'no';
  const bytes = (place.offset + offset) * (interleaved ? GROUP : 1);
  const word = interleaved || !grouped ? 0 : (bytes % 16) / 4;
  const far = bytes - (bytes % MAX_OFFSET);
  const address = ir.op('add', place.address, ir.constant('u32', far));
  const footprint = { buffer: place.buffer, offset: place.offset + offset, period: place.period };
  return [footprint, { address, offset: bytes - far - 4 * word }, word];
}

function isIndex(ir: Builder, index: Value, at: number): Value {
  return ir.op('eq', index, ir.constant('u32', at));
}

function partsOf(ir: Builder, place: Place): readonly Value[] {
  switch (place.kind) {
    case 'data':
      return place.parts;
    case 'registers':
      return place.variables.map((variable) => ir.get(variable));
    case 'memory':
      return leavesOf(place.type).map((leaf) => ir.load(...rowOf(ir, place, leaf.offset), leaf.scalar));
    case 'table':
      return readTable(ir, place);
    case 'choice':
      return place.options
        .map((option) => partsOf(ir, option))
        .reduce((rest, parts, at) =>
          parts.map((part, k) => ir.op('select', part, rest[k], isIndex(ir, place.index, at))),
        );
  }
}

export function read(ir: Builder, place: Place): Data {
  return place.kind === 'data' ? place : { kind: 'data', type: place.type, parts: partsOf(ir, place) };
}

function writeMemory(ir: Builder, place: Memory, parts: readonly Value[]): void {
  const leaves = leavesOf(place.type);
  if (leaves.every(({ offset }, at) => ir.holds(...rowOf(ir, place, offset), parts[at]))) return;
  leaves.forEach(({ offset }, at) => {
    ir.store(...rowOf(ir, place, offset), parts[at]);
    if (place.interleaved !== 'no') return;
    const next = leaves[at + 1]?.offset ?? place.paddedSize;
    for (let gap = offset + 4; gap < next; gap += 4) ir.store(...rowOf(ir, place, gap), 'padding');
  });
}

export function write(ir: Builder, place: Place, parts: readonly Value[]): void {
  switch (place.kind) {
    case 'data':
    case 'table':
      throw new Error('The checker allows no assignment to a value');
    case 'registers':
      return place.variables.forEach((variable, at) => ir.assign(variable, parts[at]));
    case 'memory':
      return writeMemory(ir, place, parts);
    case 'choice':
      return place.options.forEach((option, at) => {
        const chosen = isIndex(ir, place.index, at);
        const blended = partsOf(ir, option).map((old, k) => ir.op('select', parts[k], old, chosen));
        write(ir, option, blended);
      });
  }
}

/** The member, column or element at a constant position. */
export function child(place: Place, at: number): Place {
  const { type, offset, first } = memberAt(place.type, at)!;
  switch (place.kind) {
    case 'data':
      return memberOf(place, at);
    case 'registers':
      return { kind: 'registers', type, variables: place.variables.slice(first, first + type.scalarCount) };
    case 'choice':
      return { ...place, type, options: place.options.map((option) => child(option, at)) };
    case 'table':
      return { ...place, type, first: place.first + first };
    case 'memory': {
      const end = memberAt(place.type, at + 1)?.offset ?? place.paddedSize;
      return { ...place, type, offset: place.offset + offset, paddedSize: end - offset };
    }
  }
}

/** Of an interleaved record. One at `(group << 2) | (index & 3)` keeps those parts, so that the emitter can see its lane. */
function groupAndLaneOf(ir: Builder, record: Value): [Value, Value] {
  const two = ir.constant('u32', 2);
  const [high, low] = record.op === 'or' ? record.args : [];
  if (high?.op === 'shl' && high.args[1] === two && isLane(low)) return [high.args[0], low];
  return [ir.op('shr', record, two), ir.op('and', record, ir.constant('u32', GROUP - 1))];
}

function elementInMemory(ir: Builder, place: Memory, index: Value): Memory {
  const { element: type, stride } = place.type as SequenceType;
  const u32 = (number: number): Value => ir.constant('u32', number);
  const moved = (bytes: Value): Memory => ({
    ...place,
    type,
    paddedSize: stride,
    period: commonDivisor(place.period, stride),
    address: ir.op('add', place.address, bytes),
  });
  if (place.interleaved === 'whole') {
    const [group, lane] = groupAndLaneOf(ir, index);
    const bytes = ir.op('add', ir.op('mul', group, u32(stride * GROUP)), ir.op('mul', lane, u32(4)));
    return { ...moved(bytes), interleaved: 'record' };
  }
  if (index.op === 'constant')
    return { ...place, type, paddedSize: stride, offset: place.offset + index.immediate * stride };
  const [start, step] = index.op === 'add' ? index.args : [];
  if (place.interleaved === 'no' && step?.op === 'constant' && step.immediate * stride <= MAX_FOLDED_OFFSET) {
    const first = elementInMemory(ir, place, start);
    return { ...first, offset: first.offset + step.immediate * stride };
  }
  return moved(ir.op('mul', index, u32(place.interleaved === 'no' ? stride : stride * GROUP)));
}

export function element(ir: Builder, place: Place, position: Value): Place {
  const index = convert(ir, position, 'u32');
  const { element: type, count } = place.type as SequenceType;
  if (place.kind === 'memory' && (count === 0 || index.op !== 'constant')) return elementInMemory(ir, place, index);
  // A `let` or an argument can give a constant that is out of range. WGSL then allows any element.
  if (index.op === 'constant') return child(place, index.immediate < count ? index.immediate : 0);
  const table = place.kind === 'data' ? tableOf(ir, place) : place;
  if (table?.kind === 'table') return elementInTable(ir, table, index);
  ir.operations.spend(count);
  return { kind: 'choice', type, index, options: Array.from({ length: count }, (_, at) => child(place, at)) };
}
