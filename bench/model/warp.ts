/** Runs a kernel's IR as a GPU does, for 32 invocations in lockstep, and counts what that costs. */
import { analyse, type Analysis } from '../../src/compiler/emit/analysis.ts';
import type { Atomic, Block, Operation, Row, Statement, Value, Variable } from '../../src/compiler/model/ir.ts';
import { bindingOf } from '../../src/compiler/shader/buffers.ts';
import { countBits, evaluatorOf } from './operations.ts';

export const LANES = 32;

/** Words are numbered as if no buffer were interleaved. */
export interface WarpMemory {
  load(binding: number, word: number): number;
  store(binding: number, word: number, bits: number): void;
  noteAtomic(binding: number, word: number): void;
}

export interface WarpCost {
  /** Instructions issued, whichever lanes were active. */
  issued: number;
  /** The sum of the active lanes over those. */
  busy: number;
}

interface Register {
  readonly bits: Uint32Array;
  readonly numbers: Uint32Array | Int32Array | Float32Array;
}

const VIEWS = { f32: Float32Array, i32: Int32Array } as const;

function forLanes(mask: number, action: (lane: number) => void): void {
  for (let rest = mask; rest !== 0; rest &= rest - 1) action(31 - Math.clz32(rest & -rest));
}

export class Warp {
  private readonly body: Statement[];
  private readonly analysis: Analysis;
  private readonly registers = new Map<Value | Variable, Register>();
  /** The lanes that wait at the end of each block. */
  private readonly waiting = new Map<Block, number>();
  private memory!: WarpMemory;
  private cost!: WarpCost;

  constructor(body: Statement[]) {
    this.body = body;
    this.analysis = analyse(body, 1);
  }

  /** Runs the invocations from `first` on whose bits are in `mask`. */
  run(first: number, mask: number, argument: number, memory: WarpMemory): WarpCost {
    Object.assign(this, { memory, cost: { issued: 0, busy: 0 } });
    for (const value of this.analysis.uses.keys()) {
      if (value.op === 'argument') this.of(value).bits.fill(argument);
      if (value.op === 'invocation') forLanes(-1, (lane) => (this.of(value).bits[lane] = first + lane));
    }
    this.execute(this.body, mask | 0);
    return this.cost;
  }

  private of(key: Value | Variable): Register {
    let register = this.registers.get(key);
    if (register) return register;
    const bits = new Uint32Array(LANES);
    register = { bits, numbers: new (VIEWS[key.type as keyof typeof VIEWS] ?? Uint32Array)(bits.buffer) };
    if ('op' in key && key.op === 'constant') register.numbers.fill(key.immediate);
    this.registers.set(key, register);
    return register;
  }

  /** Gives the lanes that reach the end. */
  private execute(statements: readonly Statement[], active: number): number {
    let mask = active;
    for (let at = 0; at < statements.length && mask !== 0; at++) mask = this.step(statements[at], mask);
    return mask;
  }

  private step(statement: Statement, mask: number): number {
    const { uses, liveVariables } = this.analysis;
    switch (statement.kind) {
      case 'define':
        if (uses.has(statement.value)) this.define(statement.value, this.issue(mask));
        return mask;
      case 'get':
        if (uses.has(statement.result)) this.copy(statement.variable, statement.result, mask);
        return mask;
      case 'assign':
        if (liveVariables.has(statement.variable)) this.copy(statement.value, statement.variable, mask);
        return mask;
      case 'load': {
        const live = [statement.words, statement.asFloats ?? []].flatMap((results) =>
          results.flatMap((result, at) => (result && uses.has(result) ? { at, bits: this.of(result).bits } : [])),
        );
        if (live.length === 0) return mask;
        return this.access(statement, mask, (binding, word, lane) => {
          for (const { at, bits } of live) bits[lane] = this.memory.load(binding, word + at);
        });
      }
      case 'store':
        return this.access(statement, mask, (binding, word, lane) =>
          statement.words.forEach((value, at) => {
            if (typeof value === 'object') this.memory.store(binding, word + at, this.of(value).bits[lane]);
          }),
        );
      case 'atomic':
        return this.access(statement, mask, (binding, word, lane) => this.update(statement, binding, word, lane));
      case 'if': {
        const { bits } = this.of(statement.condition);
        let taken = 0;
        forLanes(this.issue(mask), (lane) => (taken |= Number(bits[lane] !== 0) << lane));
        return this.execute(statement.arms[0], taken) | this.execute(statement.arms[1], mask & ~taken);
      }
      case 'block':
        this.waiting.set(statement, 0);
        return this.execute(statement.body, mask) | this.waiting.get(statement)!;
      case 'loop':
        for (let left = mask; left !== 0;) left = this.execute(statement.body, left);
        return 0;
      case 'exit':
        this.waiting.set(statement.block, this.waiting.get(statement.block)! | mask);
        return 0;
    }
  }

  private issue(mask: number): number {
    this.cost.issued++;
    this.cost.busy += countBits(mask);
    return mask;
  }

  private copy(from: Value | Variable, to: Value | Variable, mask: number): void {
    const [source, target] = [this.of(from).bits, this.of(to).bits];
    forLanes(mask, (lane) => (target[lane] = source[lane]));
  }

  private define(value: Value, mask: number): void {
    const { op, args, table } = value;
    if (op === 'bitsOfFloat' || op === 'floatOfBits') return this.copy(args[0], value, mask);
    const { bits, numbers } = this.of(value);
    const [a, b = a, c] = args.map((arg) => this.of(arg));
    if (op === 'select') return forLanes(mask, (lane) => (bits[lane] = (c.bits[lane] ? a : b).bits[lane]));
    if (op === 'lookup') return forLanes(mask, (lane) => (bits[lane] = table![a.bits[lane]]));
    const evaluate = evaluatorOf(op as Operation, args[0].type);
    forLanes(mask, (lane) => (numbers[lane] = evaluate(a.numbers[lane], b.numbers[lane])));
  }

  private access(row: Row, mask: number, action: (binding: number, word: number, lane: number) => void): number {
    const [binding, { bits }] = [bindingOf(row.address)!, this.of(row.address)];
    forLanes(this.issue(mask), (lane) => action(binding, (bits[lane] + row.offset) >>> 2, lane));
    return mask;
  }

  private update({ op, args, result }: Atomic, binding: number, word: number, lane: number): void {
    const [old, operand] = [this.memory.load(binding, word), this.of(args[0]).bits[lane]];
    const next = op === 'exchange' ? operand : evaluatorOf(op as Operation, 'u32')(old, operand);
    this.memory.store(binding, word, next >>> 0);
    this.memory.noteAtomic(binding, word);
    this.of(result).bits[lane] = old;
  }
}
