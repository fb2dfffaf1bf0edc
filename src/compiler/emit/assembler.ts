import { checkLimit, MAX_FUNCTION_BYTES, MAX_LOCALS } from '../model/limits.ts';
import { allocateLocals, type Code, type Span } from './locals.ts';
import { OP, signed, unsigned, VALUE_TYPES, type Bytes, type ValueType } from './opcodes.ts';

/** A kernel's function is `(begin, end, argument, scratch, isShared)`; these are its first locals. */
export const PARAMETERS = { begin: 0, end: 1, argument: 2, scratch: 3, isShared: 4 } as const;
const PARAMETER_COUNT = Object.keys(PARAMETERS).length;
const PASSIVE_SEGMENT = 1;
const MUTABLE = 1;

function bytesOf(array: Float32Array | Int32Array | Uint32Array): number[] {
  return [...new Uint8Array(array.buffer)];
}

function vector(items: readonly Bytes[]): number[] {
  return [...unsigned(items.length), ...items.flat()];
}

function sized(bytes: Bytes): number[] {
  return [...unsigned(bytes.length), ...bytes];
}

function text(name: string): number[] {
  return sized([...new TextEncoder().encode(name)]);
}

/** What a module's functions share. */
export interface Shared {
  /** The lookup tables, each with the index of its data segment. */
  readonly segments: Map<Uint32Array, number>;
  readonly globals: ValueType[];
}

const ZEROS: Record<ValueType, Bytes> = {
  i32: [...OP.i32Const, 0],
  f32: [...OP.f32Const, ...bytesOf(new Float32Array(1))],
  v128: [...OP.v128Const, ...bytesOf(new Int32Array(4))],
};

/** Writes the instructions of one function. */
export class Assembler {
  private readonly code: Code = [];
  private readonly loops: Span[] = [];
  private readonly locals: ValueType[] = [];
  private readonly spilled = new Set<number>();
  private readonly labels: object[] = [];
  private readonly shared: Shared;

  constructor(shared: Shared) {
    this.shared = shared;
  }

  put(instruction: Bytes, ...immediates: number[]): this {
    this.code.push(...instruction, ...immediates);
    return this;
  }

  /** One that is spilled lives in a global. Each thread has its own instance of those, and they need no bounds check. */
  local(type: ValueType, isSpilled = false): number {
    const local = PARAMETER_COUNT + this.locals.push(type) - 1;
    if (isSpilled) this.spilled.add(local);
    return local;
  }

  get(local: number): this {
    this.code.push({ instruction: this.spilled.has(local) ? OP.globalGet : OP.localGet, local });
    return this;
  }

  set(local: number): this {
    this.code.push({ instruction: this.spilled.has(local) ? OP.globalSet : OP.localSet, local });
    return this;
  }

  /** Pops the top of the stack into a new local. */
  keep(type: ValueType): number {
    const local = this.local(type);
    this.set(local);
    return local;
  }

  i32(number: number): this {
    return this.put(OP.i32Const, ...signed(number | 0));
  }

  f32(number: number): this {
    return this.put(OP.f32Const, ...bytesOf(Float32Array.of(number)));
  }

  i32x4(...words: number[]): this {
    return this.put(OP.v128Const, ...bytesOf(Int32Array.from(words)));
  }

  /** A load, store or atomic, with the alignment of a word. */
  access(instruction: Bytes, offset: number, ...lane: number[]): this {
    return this.put(instruction, 2, ...unsigned(offset), ...lane);
  }

  /** `memory.init` from a table. It pops a destination address, an offset in the table and a length, all in bytes. */
  copyFrom(table: Uint32Array): this {
    const { segments } = this.shared;
    if (!segments.has(table)) segments.set(table, segments.size);
    return this.put(OP.memoryInit, ...unsigned(segments.get(table)!), 0);
  }

  /** Four words picked from two vectors: 0 to 3 are the first's, 4 to 7 the second's. */
  shuffle(first: number, second: number, words: readonly number[]): number {
    const bytes = words.flatMap((word) => [0, 1, 2, 3].map((byte) => 4 * word + byte));
    return this.get(first)
      .get(second)
      .put(OP.shuffle, ...bytes)
      .keep('v128');
  }

  /** A block, loop or if, which jumps inside it can name by `label`. */
  enclose(instruction: Bytes, label: object, fill: () => void): void {
    const start = this.code.length;
    this.put(instruction);
    this.labels.push(label);
    fill();
    this.labels.pop();
    this.put(OP.end);
    if (instruction === OP.loop) this.loops.push([start, this.code.length]);
  }

  jump(instruction: Bytes, label: object): void {
    this.put(instruction, ...unsigned(this.labels.length - 1 - this.labels.lastIndexOf(label)));
  }

  finish(): Bytes {
    const { bytes, types } = allocateLocals(this.code, this.loops, this.locals, PARAMETER_COUNT, this.shared.globals);
    checkLimit(PARAMETER_COUNT + types.length, MAX_LOCALS, 'numbers in variables at one time');
    const code = [...vector(types.map((type) => [1, VALUE_TYPES[type]])), ...bytes, ...OP.end];
    checkLimit(code.length, MAX_FUNCTION_BYTES, 'bytes of WebAssembly in one kernel');
    return sized(code);
  }
}

/** A module that exports each function by its name, and imports a shared memory as `env.memory`. */
export function assembleModule(
  functions: readonly { name: string; code: Bytes }[],
  { segments, globals }: Shared,
): Uint8Array<ArrayBuffer> {
  const section = (id: number, bytes: Bytes): Bytes => [id, ...sized(bytes)];
  const parameters = Array.from({ length: PARAMETER_COUNT }, () => [VALUE_TYPES.i32]);
  const sharedMemory = [0x02, 0x03, 1, ...unsigned(65536)];
  const names = vector(functions.map(({ name }, index) => [...unsigned(index), ...text(name)]));
  const tables = [...segments.keys()].map((table) => [PASSIVE_SEGMENT, ...sized(bytesOf(table))]);
  const sections = [
    [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    section(1, vector([[0x60, ...vector(parameters), 0]])),
    section(2, vector([[...text('env'), ...text('memory'), ...sharedMemory]])),
    section(3, vector(functions.map(() => [0]))),
    section(6, vector(globals.map((type) => [VALUE_TYPES[type], MUTABLE, ...ZEROS[type], ...OP.end]))),
    section(7, vector(functions.map(({ name }, index) => [...text(name), 0, ...unsigned(index)]))),
    tables.length > 0 ? section(12, unsigned(tables.length)) : [],
    section(10, vector(functions.map(({ code }) => code))),
    tables.length > 0 ? section(11, vector(tables)) : [],
    section(0, [...text('name'), ...section(1, names)]),
  ];
  return Uint8Array.from(sections.flat());
}
