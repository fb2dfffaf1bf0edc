/**
 * The lanes' addresses. Only an index is moved out of its vector, and the arithmetic on it is scalar: a processor's
 * integer units are idle in these kernels, while its vector units are the limit.
 */
import { isLane, termsOf, type Term, type Value } from '../model/ir.ts';
import { MAX_OVERREAD } from '../model/limits.ts';
import { PARAMETERS, type Assembler } from './assembler.ts';
import { OP } from './opcodes.ts';
import { LANES, type Values } from './values.ts';

/** A local, and the bytes to add to it. */
export type LaneAddress = readonly [local: number, offset: number];

/** What has been computed under one mask. */
interface Masked {
  readonly indices: Map<Value, number[]>;
  readonly stores: Map<Value, number[]>;
  laneMasks?: number[];
}

/** One body of statements. What was safe to load from in those around it still is, as its lanes are among theirs. */
interface Scope {
  readonly loads: Map<Value, LaneAddress[]>;
  masked: Masked;
}

const nothingKnown = (): Masked => ({ indices: new Map(), stores: new Map() });

export class Addresses {
  private readonly scopes: Scope[] = [];
  private readonly asm: Assembler;
  private readonly values: Values;
  /** The local with the mask of active lanes. At least one is active at any access. */
  private readonly mask: number;

  constructor(asm: Assembler, values: Values, mask: number) {
    this.asm = asm;
    this.values = values;
    this.mask = mask;
  }

  within(emitBody: () => void): void {
    this.scopes.push({ loads: new Map(), masked: nothingKnown() });
    emitBody();
    this.scopes.pop();
  }

  /** To be called when lanes may have left. */
  forgetMask(): void {
    this.scopes.at(-1)!.masked = nothingKnown();
  }

  /** Whether each lane has its own record of one group of an interleaved buffer, so that their words are adjacent. */
  isAdjacent(address: Value): boolean {
    const wide = termsOf(address).filter(({ value }) => this.values.isWide(value));
    return wide.length === 1 && isLane(wide[0].value) && wide[0].scale === 4;
  }

  /** An inactive lane loads the first element, or if the index is the invocation's, its own. */
  toLoad(address: Value): LaneAddress[] {
    let lanes = this.scopes.find(({ loads }) => loads.has(address))?.loads.get(address);
    if (lanes) return lanes;
    const { asm, values } = this;
    const terms = termsOf(address);
    const isOwn = ({ value, scale }: Term): boolean =>
      (value.op === 'invocation' || isLane(value)) && 3 * scale <= MAX_OVERREAD / 2;
    const gathered = terms.filter((term) => values.isWide(term.value) && !isOwn(term));
    const stride = terms.filter(isOwn).reduce((sum, { scale }) => sum + scale, 0);
    const addTerm = ({ scale }: Term): unknown => (scale === 1 ? asm : asm.i32(scale).put(OP.i32Mul)).put(OP.i32Add);
    const [base, ...rest] = terms.filter((term) => !gathered.includes(term) && !isLane(term.value));
    values.push(base.value, false);
    for (const term of rest) {
      values.push(term.value, false);
      addTerm(term);
    }
    const start = asm.keep('i32');
    const indices = gathered.map(({ value }) => this.indicesOf(value));
    lanes = LANES.map((lane) => {
      if (gathered.length === 0) return [start, lane * stride];
      asm.get(start);
      gathered.forEach((term, at) => {
        asm.get(indices[at][lane]);
        addTerm(term);
      });
      return [asm.keep('i32'), lane * stride];
    });
    this.scopes.at(-1)!.loads.set(address, lanes);
    return lanes;
  }

  /** An inactive lane stores to the thread's scratch area, so no store needs a branch. */
  toStore(address: Value): number[] {
    const { asm } = this;
    const { masked } = this.scopes.at(-1)!;
    let lanes = masked.stores.get(address);
    if (lanes) return lanes;
    const laneMasks = (masked.laneMasks ??= this.wordsOf(this.mask));
    lanes = this.toLoad(address).map(([local, offset], lane) => {
      asm.get(local);
      if (offset > 0) asm.i32(offset).put(OP.i32Add);
      asm.get(PARAMETERS.scratch).put(OP.i32Xor).get(laneMasks[lane]).put(OP.i32And);
      return asm.get(PARAMETERS.scratch).put(OP.i32Xor).keep('i32');
    });
    masked.stores.set(address, lanes);
    return lanes;
  }

  private indicesOf(index: Value): number[] {
    const { indices } = this.scopes.at(-1)!.masked;
    if (!indices.has(index)) {
      this.values.push(index, true);
      indices.set(index, this.wordsOf(this.asm.get(this.mask).put(OP.v128And).keep('v128')));
    }
    return indices.get(index)!;
  }

  /** The engine merges equal extractions, so this moves two words at a time. */
  private wordsOf(vector: number): number[] {
    return LANES.map((lane) => {
      this.asm.get(vector).put(OP.i64x2Extract, lane >> 1);
      if (lane & 1) this.asm.put(OP.i64Const, 32).put(OP.i64ShrU);
      return this.asm.put(OP.i32Wrap).keep('i32');
    });
  }
}
