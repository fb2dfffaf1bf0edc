import type { Builder } from '../builder.ts';
import { Unsupported } from '../error.ts';
import type { Row, Value, Variable } from '../ir.ts';
import { commonDivisor, type Reach } from '../reach.ts';
import { convert, dataOf, type Data } from './data.ts';
import { leavesOf, membersOf, scalarsOf, type SequenceType, type Type } from './types.ts';

export interface Registers {
  readonly kind: 'registers';
  readonly type: Type;
  readonly variables: readonly Variable[];
}

/** One of several places, picked at run time. This is how local arrays are indexed without touching memory. */
export interface Choice {
  readonly kind: 'choice';
  readonly type: Type;
  readonly index: Value;
  readonly options: readonly Place[];
}

export interface Memory extends Reach {
  readonly kind: 'memory';
  readonly type: Type;
  readonly address: Value;
  /** Bytes from `offset` that are this place or padding. */
  readonly room: number;
  /** `whole` is an interleaved buffer not yet indexed; `own` is the invocation's record of it, `other` any record. */
  readonly interleaved: 'no' | 'whole' | 'own' | 'other';
}

/** Anything that can be read, indexed or have a member taken. A pointer is simply its place. */
export type Place = Data | Registers | Choice | Memory;

/** Records in a group of an interleaved buffer: word w of record r is word `4 w + r` of the group. */
const GROUP = 4;

/** The largest constant offset of an access. Idle lanes are pointed at a spare area, which must cover it. */
export const MAX_OFFSET = 2048;

/** Bytes within which `a[i + 1]` shares the address of `a[i]`. No buffer starts this low, so an `i` of -1 is safe. */
const NEARBY = 128;

export function declare(ir: Builder, initial: Data): Registers {
  return { kind: 'registers', type: initial.type, variables: initial.parts.map((part) => ir.declare(part)) };
}

/** For the word at `offset` within a place: its reach, the row that holds it, and which word of the row it is. */
export function rowOf(ir: Builder, place: Memory, offset: number, grouped = true): [Reach, Row, number] {
  const interleaved = place.interleaved !== 'no';
  const bytes = (place.offset + offset) * (interleaved ? GROUP : 1);
  const word = interleaved || !grouped ? 0 : (bytes % 16) / 4;
  const far = bytes - (bytes % MAX_OFFSET);
  const address = ir.op('add', place.address, ir.constant('u32', far));
  const reach = { buffer: place.buffer, offset: place.offset + offset, period: place.period };
  return [reach, { address, offset: bytes - far - 4 * word, adjacent: place.interleaved === 'own' }, word];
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
  leaves.forEach(({ offset }, at) => {
    ir.store(...rowOf(ir, place, offset), parts[at]);
    if (place.interleaved !== 'no') return;
    const next = leaves[at + 1]?.offset ?? place.room;
    for (let gap = offset + 4; gap < next; gap += 4) ir.store(...rowOf(ir, place, gap), 'padding');
  });
}

export function write(ir: Builder, place: Place, parts: readonly Value[]): void {
  switch (place.kind) {
    case 'data':
      throw new Unsupported('assigning to a value');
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

/** The member, column or element at a position known now. */
function child(place: Place, at: number): Place {
  const members = membersOf(place.type);
  if (!members[at]) throw new Unsupported(`the index ${at}, which is out of range,`);
  const { type, offset } = members[at];
  if (place.kind === 'choice') return { ...place, type, options: place.options.map((option) => child(option, at)) };
  if (place.kind === 'memory') {
    return { ...place, type, offset: place.offset + offset, room: (members[at + 1]?.offset ?? place.room) - offset };
  }
  const first = members.slice(0, at).reduce((sum, member) => sum + scalarsOf(member.type).length, 0);
  const end = first + scalarsOf(type).length;
  if (place.kind === 'data') return { kind: 'data', type, parts: place.parts.slice(first, end) };
  return { kind: 'registers', type, variables: place.variables.slice(first, end) };
}

export function field(ir: Builder, place: Place, name: string): Place {
  if (place.type.kind === 'struct') {
    const at = place.type.members.findIndex((member) => member.name === name);
    if (at < 0) throw new Unsupported(`the unknown member ${name}`);
    return child(place, at);
  }
  const picks = Array.from(name, (letter) => child(place, 'xyzwrgba'.indexOf(letter) % 4));
  return picks.length === 1 ? picks[0] : dataOf(...picks.flatMap((pick) => partsOf(ir, pick)));
}

function elementInMemory(ir: Builder, place: Memory, index: Value): Memory {
  const { element: type, stride } = place.type as SequenceType;
  const u32 = (number: number): Value => ir.constant('u32', number);
  const moved = (bytes: Value): Memory => ({
    ...place,
    type,
    room: stride,
    period: commonDivisor(place.period, stride),
    address: ir.op('add', place.address, bytes),
  });
  if (place.interleaved === 'whole') {
    const group = ir.op('mul', ir.op('and', index, u32(-GROUP)), u32(stride));
    const record = ir.op('mul', ir.op('and', index, u32(GROUP - 1)), u32(4));
    return { ...moved(ir.op('add', group, record)), interleaved: index.op === 'invocation' ? 'own' : 'other' };
  }
  if (index.op === 'constant') return { ...place, type, room: stride, offset: place.offset + index.immediate * stride };
  const [start, step] = index.op === 'add' ? index.args : [];
  if (place.interleaved === 'no' && step?.op === 'constant' && step.immediate * stride <= NEARBY) {
    const first = elementInMemory(ir, place, start);
    return { ...first, offset: first.offset + step.immediate * stride };
  }
  if (place.interleaved === 'no') return moved(ir.op('mul', index, u32(stride)));
  return { ...moved(ir.op('mul', index, u32(stride * GROUP))), interleaved: 'other' };
}

export function element(ir: Builder, place: Place, position: Value): Place {
  const index = convert(ir, position, 'u32');
  if (place.kind === 'memory' && place.type.size === 0) return elementInMemory(ir, place, index);
  if (index.op === 'constant') return child(place, index.immediate);
  if (place.kind === 'memory') return elementInMemory(ir, place, index);
  const options = membersOf(place.type).map((_, at) => child(place, at));
  return { kind: 'choice', type: options[0].type, index, options };
}
