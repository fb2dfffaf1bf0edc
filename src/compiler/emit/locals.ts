import { OP, unsigned, type Bytes, type ValueType } from './opcodes.ts';

/** An instruction that reads or writes a local. */
export interface LocalAccess {
  readonly local: number;
  instruction: Bytes;
}

/** Where a loop starts and ends, as positions in the code. */
export type Span = readonly [number, number];

export type Code = (number | LocalAccess | undefined)[];

/** A peephole pass: `local.set` then `local.get` becomes `local.tee`, or nothing if the local has no other use. */
function fuseSetAndGet(code: Code): void {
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

/** Where each local's live range ends. A local that is live on entry to a loop stays live until that loop ends. */
function liveRangeEnds(code: Code, loops: readonly Span[]): Map<number, number> {
  const [starts, ends] = [new Map<number, number>(), new Map<number, number>()];
  const loopAt = new Map(loops.map((loop) => [loop[0], loop]));
  const enclosing: Span[] = [];
  code.forEach((item, at) => {
    while (enclosing.at(-1)?.[1] === at) enclosing.pop();
    if (loopAt.has(at)) enclosing.push(loopAt.get(at)!);
    if (typeof item !== 'object') return;
    if (!starts.has(item.local)) starts.set(item.local, at);
    const outermost = enclosing.find(([from]) => starts.get(item.local)! < from);
    ends.set(item.local, Math.max(outermost?.[1] ?? at, ends.get(item.local) ?? 0));
  });
  return ends;
}

function insertDescending(list: number[], number: number): void {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (list[middle] > number) low = middle + 1;
    else high = middle;
  }
  list.splice(low, 0, number);
}

/** Numbered slots of each type. It starts with those that `types` has, all free, and adds to that as needed. */
class Slots {
  private readonly free: Record<ValueType, number[]> = { i32: [], f32: [], v128: [] };
  readonly types: ValueType[];

  constructor(types: ValueType[]) {
    this.types = types;
    for (let slot = types.length - 1; slot >= 0; slot--) this.release(slot);
  }

  take(type: ValueType): number {
    return this.free[type].pop() ?? this.types.push(type) - 1;
  }

  release(slot: number): void {
    insertDescending(this.free[this.types[slot]], slot);
  }
}

/**
 * Encodes the code as bytes, with linear scan register allocation: locals whose live ranges do not overlap share a slot.
 * The engine allocates machine registers afresh, so this costs no speed, and the smaller indices halve the download. Each
 * local must be written before it is read. The first `fixed` locals are parameters. Spilled locals get slots in `globals`.
 */
export function allocateLocals(
  code: Code,
  loops: readonly Span[],
  types: readonly ValueType[],
  fixed: number,
  globals: ValueType[],
): { bytes: number[]; types: ValueType[] } {
  fuseSetAndGet(code);
  const ends = liveRangeEnds(code, loops);
  const [localSlots, globalSlots] = [new Slots([]), new Slots(globals)];
  const indices = new Map<number, number>();
  /** The slots whose live ranges end at each position. */
  const expiring = new Map<number, [Slots, number][]>();

  function allocate({ local, instruction }: LocalAccess): number {
    const isGlobal = instruction === OP.globalGet || instruction === OP.globalSet;
    const [slots, end] = [isGlobal ? globalSlots : localSlots, ends.get(local)!];
    const slot = slots.take(types[local - fixed]);
    indices.set(local, isGlobal ? slot : fixed + slot);
    if (!expiring.has(end)) expiring.set(end, []);
    expiring.get(end)!.push([slots, slot]);
    return indices.get(local)!;
  }

  const bytes: number[] = [];
  code.forEach((item, at) => {
    if (typeof item === 'number') {
      bytes.push(item);
    } else if (item) {
      const { instruction, local } = item;
      bytes.push(...instruction, ...unsigned(local < fixed ? local : (indices.get(local) ?? allocate(item))));
    }
    for (const [slots, slot] of expiring.get(at) ?? []) slots.release(slot);
  });
  return { bytes, types: localSlots.types };
}
