import { bodiesOf, type Assign, type Block, type If, type Statement } from '../model/ir.ts';
import { Addresses } from './addresses.ts';
import type { Analysis } from './analysis.ts';
import type { Assembler } from './assembler.ts';
import { MemoryAccess } from './memory.ts';
import { OP } from './opcodes.ts';
import type { Values } from './values.ts';

/** Running this many simple statements under an empty mask costs less than testing whether the mask is empty. */
const SHORT_ARM = 8;

/** The enclosing blocks that lanes can leave from within a statement. */
function targetsOf(statement: Statement): Block[] {
  if (statement.kind === 'exit') return [statement.block];
  return [...new Set(bodiesOf(statement).flat().flatMap(targetsOf))].filter((block) => block !== statement);
}

/** Whether lanes can leave these statements other than by their end. */
function hasEscape(body: readonly Statement[]): boolean {
  return body.some((statement) => targetsOf(statement).length > 0);
}

function isShort(arm: readonly Statement[]): boolean {
  return arm.length <= SHORT_ARM && arm.every(({ kind }) => ['define', 'get', 'assign', 'exit'].includes(kind));
}

/**
 * Emits statements. A uniform branch is a real branch. A divergent one is predicated: both arms run under a mask, and
 * lanes that exit a block are inactive until its end. When no lane is active, control skips to the end of the innermost
 * masked region.
 */
export class Control {
  private readonly asm: Assembler;
  private readonly values: Values;
  private readonly analysis: Analysis;
  private readonly addresses: Addresses;
  private readonly memory: MemoryAccess;
  private readonly mask: number;
  /** The local with the lanes waiting at a block's end. A block that every lane ends needs none. */
  private readonly waiting = new Map<Block, number>();
  private readonly regions: object[] = [];

  constructor(asm: Assembler, values: Values, analysis: Analysis, mask: number | undefined) {
    this.asm = asm;
    this.values = values;
    this.analysis = analysis;
    this.mask = mask ?? -1;
    this.addresses = new Addresses(asm, values, this.mask);
    this.memory = new MemoryAccess(asm, values, this.addresses, mask);
  }

  body(statements: readonly Statement[]): void {
    this.addresses.within(() => {
      for (const statement of statements) {
        this.statement(statement);
        if (hasEscape([statement])) this.addresses.forgetMask();
      }
    });
  }

  private statement(statement: Statement): void {
    const { asm, values } = this;
    switch (statement.kind) {
      case 'define':
        return values.define(statement.value);
      case 'get':
        if (values.isLive(statement.result))
          asm.get(values.localOf(statement.variable)).set(values.localOf(statement.result));
        return;
      case 'assign':
        return this.assign(statement);
      case 'load':
        return this.memory.load(statement);
      case 'store':
        return this.memory.store(statement);
      case 'atomic':
        return this.memory.atomic(statement);
      case 'if':
        return values.isWide(statement.condition) ? this.maskedIf(statement) : this.plainIf(statement);
      case 'block':
        if (this.analysis.varying.has(statement)) return this.maskedBlock(statement);
        return asm.enclose(OP.block, statement, () => this.body(statement.body));
      case 'loop':
        return asm.enclose(OP.loop, statement, () => {
          this.body(statement.body);
          asm.jump(OP.br, statement);
        });
      case 'exit':
        return this.exit(statement.block);
    }
  }

  private assign(assign: Assign): void {
    const { asm, values } = this;
    const { variable, value } = assign;
    if (!this.analysis.liveVariables.has(variable)) return;
    const local = values.localOf(variable);
    values.push(value, values.isWide(variable));
    if (this.analysis.masked.has(assign)) asm.get(local).get(this.mask).put(OP.bitselect);
    asm.set(local);
  }

  private plainIf(statement: If): void {
    const [whenTrue, whenFalse] = statement.arms;
    this.values.push(statement.condition, false);
    this.asm.enclose(OP.if, statement, () => {
      this.body(whenTrue);
      if (whenFalse.length > 0) this.asm.put(OP.else);
      this.body(whenFalse);
    });
  }

  private maskedIf({ condition, arms }: If): void {
    const { asm, mask } = this;
    const isNegated = condition.op === 'not';
    const lanes = this.values.wideLocal(isNegated ? condition.args[0] : condition);
    arms.forEach((arm, side) => {
      if (arm.length === 0) return;
      const [take, leave] = (side === 0) === isNegated ? [OP.v128AndNot, OP.v128And] : [OP.v128And, OP.v128AndNot];
      const entering = asm.get(mask).get(lanes).put(take).keep('v128');
      const run = (): void => {
        const before = asm.get(mask).keep('v128');
        asm.get(entering).set(mask);
        if (!hasEscape(arm)) {
          this.body(arm);
          return void asm.get(before).set(mask);
        }
        this.region(arm);
        asm.get(before).get(lanes).put(leave);
        if (arm.at(-1)!.kind !== 'exit') asm.get(mask).put(OP.v128Or);
        asm.set(mask);
        this.skipIfInactive();
      };
      if (isShort(arm)) run();
      else asm.get(entering).put(OP.anyTrue).enclose(OP.if, {}, run);
    });
  }

  private maskedBlock(block: Block): void {
    const { asm, mask } = this;
    if (!hasEscape([block])) {
      const before = asm.get(mask).keep('v128');
      this.region(block.body);
      return void asm.get(before).set(mask);
    }
    const waiting = asm.i32x4(0, 0, 0, 0).keep('v128');
    this.waiting.set(block, waiting);
    this.region(block.body);
    asm.get(mask).get(waiting).put(OP.v128Or).set(mask);
    this.skipIfInactive();
  }

  private exit(block: Block): void {
    const { asm, mask } = this;
    if (!this.analysis.varying.has(block)) return asm.jump(OP.br, block);
    const waiting = this.waiting.get(block);
    if (waiting !== undefined) asm.get(waiting).get(mask).put(OP.v128Or).set(waiting);
    asm.i32x4(0, 0, 0, 0).set(mask).jump(OP.br, this.regions.at(-1)!);
  }

  private region(body: Statement[]): void {
    this.regions.push(body);
    this.asm.enclose(OP.block, body, () => this.body(body));
    this.regions.pop();
  }

  private skipIfInactive(): void {
    this.asm.get(this.mask).put(OP.anyTrue).put(OP.i32Eqz).jump(OP.brIf, this.regions.at(-1)!);
  }
}
