import type { Concrete, Operation, Value, Variable } from '../model/ir.ts';
import type { Analysis } from './analysis.ts';
import { PARAMETERS, type Assembler } from './assembler.ts';
import { ENCODINGS, OP, type Bytes, type ValueType } from './opcodes.ts';
import { matchWide } from './patterns.ts';

export const LANES = [0, 1, 2, 3] as const;

/** A deeper tree of single-use values is cut with a local, which bounds the recursion that emits it. */
const MAX_TREE_DEPTH = 256;

export function bitsOf({ type, immediate }: Value): number {
  return type === 'f32' ? new Int32Array(Float32Array.of(immediate).buffer)[0] : immediate;
}

/**
 * Emits arithmetic. A value that varies is a vector of four lanes, and a varying bool is a mask; the rest are scalars.
 */
export class Values {
  private readonly locals = new Map<Value | Variable, number>();
  /** The depth of each value that is left for its only use to compute. */
  private readonly treeDepths = new Map<Value, number>();
  private readonly asm: Assembler;
  private readonly analysis: Analysis;
  /** The local with the first lane's index. */
  private readonly firstIndex: number;

  constructor(asm: Assembler, analysis: Analysis, firstIndex: number) {
    this.firstIndex = firstIndex;
    this.asm = asm;
    this.analysis = analysis;
  }

  isWide(item: Value | Variable): boolean {
    return this.analysis.varying.has(item);
  }

  isLive(value: Value | undefined): value is Value {
    return value !== undefined && this.analysis.uses.has(value);
  }

  localOf(item: Value | Variable): number {
    const scalar: ValueType = item.type === 'f32' ? 'f32' : 'i32';
    const isSpilled = !('op' in item) && this.analysis.spilled.has(item);
    const local = this.locals.get(item) ?? this.asm.local(this.isWide(item) ? 'v128' : scalar, isSpilled);
    this.locals.set(item, local);
    return local;
  }

  /** Computes a value into its local, unless its only use can compute it on the stack. */
  define(value: Value): void {
    const uses = this.analysis.uses.get(value);
    if (!uses) return;
    const depth = 1 + Math.max(...value.args.map((arg) => this.treeDepths.get(arg) ?? 0));
    if (uses === 1 && depth <= MAX_TREE_DEPTH) return void this.treeDepths.set(value, depth);
    this.compute(value);
    this.asm.set(this.localOf(value));
  }

  /** Puts a value on the stack: as a vector of four lanes if `wide`, and otherwise as a scalar, from the first lane. */
  push(value: Value, wide: boolean): void {
    const { asm } = this;
    const local = this.locals.get(value);
    if (!wide && value.op === 'invocation') return void asm.get(this.firstIndex);
    // Splatting a float constant's bits as an integer takes fewer machine instructions.
    if (wide && value.op === 'constant' && value.type === 'f32') return void asm.i32(bitsOf(value)).put(OP.i32x4Splat);
    if (local !== undefined) asm.get(local);
    else if (value.op !== 'constant') this.compute(value);
    else if (value.type === 'f32') asm.f32(value.immediate);
    else asm.i32(value.immediate);
    if (!wide && this.isWide(value)) asm.put(OP.i32x4Extract, 0);
    if (!wide || this.isWide(value)) return;
    if (value.type === 'bool') asm.i32(-1).put(OP.i32Mul);
    asm.put(value.type === 'f32' ? OP.f32x4Splat : OP.i32x4Splat);
  }

  /** A local that holds the value in all four lanes. */
  wideLocal(value: Value): number {
    this.push(value, true);
    return this.asm.keep('v128');
  }

  /** Builds a vector on the stack from the integer that `pushLane` gives for each lane. */
  byLane(pushLane: (lane: number) => void): void {
    for (const lane of LANES) {
      pushLane(lane);
      if (lane === 0) this.asm.put(OP.i32x4Splat);
      else this.asm.put(OP.i32x4Replace, lane);
    }
  }

  private compute(value: Value): void {
    const { op, args, table } = value;
    if (table) return this.lookup(table, args[0]);
    const { single, wide } = ENCODINGS[args[0].type as Concrete][op as Operation]!;
    const isShift = op === 'shl' || op === 'shr';
    const isWide = this.isWide(value);
    const match = isWide ? matchWide(value) : undefined;
    if (match) {
      for (const arg of match.args) this.push(arg, true);
      return void this.asm.put(match.instruction);
    }
    if (op === 'shl' && this.isWide(args[1])) return this.shiftByLane(args);
    if (isWide && (!wide || (isShift && this.isWide(args[1])))) return this.scalarize(single, args);
    if (op === 'select' && !isWide && value.type !== 'f32') return this.blend(args);
    args.forEach((arg, at) => this.push(arg, isWide && !(isShift && at === 1)));
    this.asm.put(isWide ? wide! : single);
  }

  /**
   * A table is a passive data segment, so it needs no room in the shared memory. `memory.init` copies one word of it to
   * the thread's scratch area, from where it is loaded.
   */
  private lookup(table: Uint32Array, index: Value): void {
    const { asm } = this;
    const isWide = this.isWide(index);
    this.push(index, isWide);
    const local = asm.keep(isWide ? 'v128' : 'i32');
    const pushWord = (lane: number): void => {
      asm.get(PARAMETERS.scratch).get(local);
      if (isWide) asm.put(OP.i32x4Extract, lane);
      asm.i32(4).put(OP.i32Mul).i32(4).copyFrom(table).get(PARAMETERS.scratch).access(OP.i32Load, 0);
    };
    if (isWide) this.byLane(pushWord);
    else pushWord(0);
  }

  /** Selects with bit masks. V8 compiles an integer `select` to a branch, which is often mispredicted. */
  private blend([whenTrue, whenFalse, condition]: readonly Value[]): void {
    const { asm } = this;
    this.push(whenFalse, false);
    const otherwise = asm.keep('i32');
    asm.get(otherwise).get(otherwise);
    this.push(whenTrue, false);
    asm.put(OP.i32Xor).i32(0);
    this.push(condition, false);
    asm.put(OP.i32Sub).put(OP.i32And).put(OP.i32Xor);
  }

  /** SIMD has no shift by a count for each lane. So it multiplies by a power of two, made from a float's exponent. */
  private shiftByLane([value, count]: readonly Value[]): void {
    const { asm } = this;
    this.push(count, true);
    asm.i32(31).put(OP.i32x4Splat).put(OP.v128And).i32(127).put(OP.i32x4Splat).put(OP.i32x4Add);
    asm.i32(23).put(OP.i32x4Shl).put(OP.i32x4TruncU);
    if (value.op === 'constant' && value.immediate === 1) return;
    this.push(value, true);
    asm.put(OP.i32x4Mul);
  }

  private scalarize(instruction: Bytes, args: readonly Value[]): void {
    const vectors = args.map((arg) => this.wideLocal(arg));
    this.byLane((lane) => {
      for (const vector of vectors) this.asm.get(vector).put(OP.i32x4Extract, lane);
      this.asm.put(instruction);
    });
  }
}
