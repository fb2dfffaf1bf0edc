import type { Atomic, Load, Store, Value } from '../model/ir.ts';
import type { Addresses, LaneAddress } from './addresses.ts';
import { PARAMETERS, type Assembler } from './assembler.ts';
import { ATOMIC_OPS, ENCODINGS, OP } from './opcodes.ts';
import { bitsOf, LANES, type Values } from './values.ts';

/** Emits loads, stores and atomics. */
export class MemoryAccess {
  private readonly asm: Assembler;
  private readonly values: Values;
  private readonly addresses: Addresses;
  /** The local with the mask of active lanes; `undefined` when compiling for one lane. */
  private readonly mask: number | undefined;

  constructor(asm: Assembler, values: Values, addresses: Addresses, mask: number | undefined) {
    this.asm = asm;
    this.values = values;
    this.addresses = addresses;
    this.mask = mask;
  }

  load(load: Load): void {
    this.loadWords(load, load.words);
    if (load.asFloats) this.loadWords(load, load.asFloats);
  }

  private loadWords(load: Load, words: Load['words']): void {
    const { asm, values } = this;
    const { address, offset } = load;
    const live = LANES.filter((word) => values.isLive(words[word]));
    if (live.length === 0) return;
    const keep = (word: number): unknown => asm.set(values.localOf(words[word]!));
    if (!values.isWide(address)) {
      const start = this.mask === undefined ? this.scalarOf(address) : this.addresses.toLoad(address)[0][0];
      // One vector load is faster than three scalar loads where each has a bounds check, as in Node on ARM.
      const isRow = live.filter((word) => words[word]!.type === 'f32').length > 2;
      const row = isRow ? asm.get(start).access(OP.v128Load, offset).keep('v128') : undefined;
      for (const word of live) {
        const isFloat = words[word]!.type === 'f32';
        if (row === undefined) asm.get(start).access(isFloat ? OP.f32Load : OP.i32Load, offset + 4 * word);
        else asm.get(row).put(isFloat ? OP.f32x4Extract : OP.i32x4Extract, word);
        keep(word);
      }
    } else if (live.length === 1) {
      this.gatherWord(this.addresses.toLoad(address), offset + 4 * live[0]);
      keep(live[0]);
    } else {
      const rows = this.addresses.toLoad(address).map(([start, bytes]) =>
        asm
          .get(start)
          .access(OP.v128Load, offset + bytes)
          .keep('v128'),
      );
      const columns = this.transpose(rows);
      for (const word of live) {
        asm.get(columns[word]);
        keep(word);
      }
    }
  }

  store(store: Store): void {
    const { asm, values, mask } = this;
    const { address, offset, words } = store;
    const given = LANES.flatMap((word) => (typeof words[word] === 'object' ? [{ word, value: words[word] }] : []));
    if (mask === undefined) {
      const start = this.scalarOf(address);
      for (const { word, value } of given) {
        asm.get(start);
        values.push(value, false);
        asm.access(value.type === 'f32' ? OP.f32Store : OP.i32Store, offset + 4 * word);
      }
    } else if (given.length === 1 && this.addresses.isAdjacent(address)) {
      const [[start]] = this.addresses.toLoad(address);
      const at = offset + 4 * given[0].word;
      asm.get(start);
      values.push(given[0].value, true);
      asm.get(start).access(OP.v128Load, at).get(mask).put(OP.bitselect).access(OP.v128Store, at);
    } else {
      const starts = this.addresses.toStore(address);
      if (LANES.every((word) => words[word]) && given.every(({ value }) => value.op === 'constant')) {
        const row = asm.i32x4(...words.map((word) => (typeof word === 'object' ? bitsOf(word) : 0))).keep('v128');
        for (const start of starts) asm.get(start).get(row).access(OP.v128Store, offset);
        return;
      }
      const vectors = new Map(given.map(({ word, value }) => [word, values.wideLocal(value)]));
      if (given.length > 1 && LANES.every((word) => words[word])) {
        const rows = this.transpose(LANES.map((word) => vectors.get(word) ?? vectors.get(given[0].word)!));
        for (const lane of LANES) asm.get(starts[lane]).get(rows[lane]).access(OP.v128Store, offset);
        return;
      }
      for (const [word, vector] of vectors) {
        for (const lane of LANES)
          asm
            .get(starts[lane])
            .get(vector)
            .access(OP.store32Lane, offset + 4 * word, lane);
      }
    }
  }

  /** A thread that runs a task alone needs no atomic instruction, which is far slower than a plain load and store. */
  atomic({ address, offset, op, args, result }: Atomic): void {
    const { asm, values } = this;
    const isWide = this.mask !== undefined;
    const starts = isWide ? this.addresses.toStore(address) : [this.scalarOf(address)];
    const given = args.map((arg) => (isWide ? values.wideLocal(arg) : this.scalarOf(arg)));
    const run = (isShared: boolean): void => {
      const inLane = (lane: number): void => {
        const operands = given.map((local) => (isWide ? asm.get(local).put(OP.i32x4Extract, lane).keep('i32') : local));
        if (!isShared) return this.update(op, starts[lane], offset, operands);
        for (const local of [starts[lane], ...operands]) asm.get(local);
        asm.access(ATOMIC_OPS[op]!, offset);
      };
      if (isWide) values.byLane(inLane);
      else inLane(0);
      asm.set(values.localOf(result));
    };
    asm.get(PARAMETERS.isShared).enclose(OP.if, {}, () => {
      run(true);
      asm.put(OP.else);
      run(false);
    });
  }

  /** An atomic operation, by a plain load and store. It leaves the old word on the stack. */
  private update(op: Atomic['op'], start: number, offset: number, [first, second]: number[]): void {
    const { asm } = this;
    const old = asm.get(start).access(OP.i32Load, offset).keep('i32');
    asm.get(start);
    if (op === 'exchange') asm.get(first);
    else if (op === 'compareExchange') asm.get(old).get(second).get(old).get(first).put(OP.i32Xor).put(OP.select);
    else asm.get(old).get(first).put(ENCODINGS.u32[op]!.single);
    asm.access(OP.i32Store, offset).get(old);
  }

  private scalarOf(value: Value): number {
    this.values.push(value, false);
    return this.asm.keep('i32');
  }

  private gatherWord([first, ...rest]: LaneAddress[], offset: number): void {
    const { asm } = this;
    if (rest[0][0] === first[0] && rest[0][1] === 4) return void asm.get(first[0]).access(OP.v128Load, offset);
    for (const [start] of rest.toReversed()) asm.get(start);
    asm.get(first[0]).access(OP.load32Splat, offset);
    rest.forEach(([, bytes], at) => asm.access(OP.load32Lane, offset + bytes, at + 1));
  }

  /** Both stages interleave words, which every SIMD instruction set does in one instruction. */
  private transpose([a, b, c, d]: number[]): number[] {
    const low = (x: number, y: number): number => this.asm.shuffle(x, y, [0, 4, 1, 5]);
    const high = (x: number, y: number): number => this.asm.shuffle(x, y, [2, 6, 3, 7]);
    const [acLow, bdLow, acHigh, bdHigh] = [low(a, c), low(b, d), high(a, c), high(b, d)];
    return [low(acLow, bdLow), high(acLow, bdLow), low(acHigh, bdHigh), high(acHigh, bdHigh)];
  }
}
