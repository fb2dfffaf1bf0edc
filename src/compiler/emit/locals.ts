import { OP, unsigned, type Bytes, type ValueType } from './opcodes.ts';

/** A place in a function's code that reads or writes a local. */
export interface Mention {
  readonly local: number;
  instruction: Bytes;
}

/** Where a loop starts and ends, as positions in the code. */
export type Span = readonly [number, number];

export type Code = (number | Mention | undefined)[];

/** A write that is read back at once stays on the stack. */
function shortCircuit(code: Code): void {
  const counts = new Map<number, number>();
  for (const item of code) if (typeof item === 'object') counts.set(item.local, (counts.get(item.local) ?? 0) + 1);
  code.forEach((write, at) => {
    const read = code[at + 1];
    if (typeof write !== 'object' || typeof read !== 'object' || write.local !== read.local) return;
    if (write.instruction !== OP.localSet || read.instruction !== OP.localGet) return;
    write.instruction = OP.localTee;
    code[at + 1] = undefined;
    if (counts.get(write.local) === 2) code[at] = undefined;
  });
}

/** Per local, the position after which it is free. One that comes into a loop from before it must last the whole loop. */
function lifetimesOf(code: Code, loops: readonly Span[]): Map<number, number> {
  const [starts, ends] = [new Map<number, number>(), new Map<number, number>()];
  code.forEach((item, at) => {
    if (typeof item !== 'object') return;
    if (!starts.has(item.local)) starts.set(item.local, at);
    const around = loops.filter(([from, to]) => starts.get(item.local)! < from && from <= at && at < to);
    ends.set(item.local, Math.max(at, ends.get(item.local) ?? 0, ...around.map(([, to]) => to)));
  });
  return ends;
}

/**
 * Gives the code as bytes, with locals that are never needed together sharing one. An engine allocates registers afresh,
 * so this costs no speed, and the smaller, repeating numbers halve the download. Each local must be written before it is
 * read. The first `fixed` are parameters.
 */
export function packLocals(
  code: Code,
  loops: readonly Span[],
  types: readonly ValueType[],
  fixed: number,
): { bytes: number[]; types: ValueType[] } {
  shortCircuit(code);
  const ends = lifetimesOf(code, loops);
  const shared: { type: ValueType; busyUntil: number }[] = [];
  const places = new Map<number, number>();
  function placeOf(local: number, at: number): number {
    const type = types[local - fixed];
    const free = shared.findIndex((each) => each.type === type && each.busyUntil < at);
    const place = free < 0 ? shared.length : free;
    shared[place] = { type, busyUntil: ends.get(local)! };
    places.set(local, fixed + place);
    return fixed + place;
  }
  const bytes = code.flatMap((item, at) => {
    if (typeof item !== 'object') return item ?? [];
    const { instruction, local } = item;
    return [...instruction, ...unsigned(local < fixed ? local : (places.get(local) ?? placeOf(local, at)))];
  });
  return { bytes, types: shared.map(({ type }) => type) };
}
