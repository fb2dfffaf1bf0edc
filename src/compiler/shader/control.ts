import { flatten, type Block, type Loop, type Statement, type Variable } from '../model/ir.ts';
import type { Memory } from './memory.ts';
import type { Values } from './values.ts';

/** A `loop` or a `switch`, or the function itself. */
interface Frame {
  /** The blocks that end where it does. */
  readonly ends: Set<Block>;
  /** The blocks that the exit variable may name when it has been left. */
  readonly flagged: Set<Block>;
  readonly depth: number;
}

/** Dawn lets statements nest 127 deep, and counts a `switch` as three but a `loop` as two. So deeper blocks are loops that run once. */
const MAX_SWITCH_DEPTH = 8;

/** Whether these statements, as they are printed, never reach their end. Code after them would draw a warning. */
function alwaysExits(statements: readonly Statement[], exited: ReadonlySet<Block>, isTail: boolean): boolean {
  return statements.some((statement) => {
    const isLast = isTail && statement === statements.at(-1);
    if (statement.kind === 'if') return statement.arms.every((arm) => alwaysExits(arm, exited, isLast));
    if (statement.kind !== 'block') return statement.kind === 'exit';
    return (isLast || !exited.has(statement)) && alwaysExits(statement.body, exited, isLast);
  });
}

/** The variable that names the block which is being left, or is 0. */
export const EXIT = 'exit';

/**
 * Prints statements. WGSL's `break` leaves only the innermost `loop` or `switch`, so an exit that goes further sets a
 * variable, which is tested after each construct on the way.
 */
export class Control {
  private readonly whole: Frame = { ends: new Set(), flagged: new Set(), depth: 0 };
  private readonly numbers = new Map<Block, number>();
  private readonly exited: ReadonlySet<Block>;
  private readonly values: Values;
  private readonly memory: Memory;
  private readonly liveVariables: ReadonlySet<Variable>;

  constructor(values: Values, memory: Memory, liveVariables: ReadonlySet<Variable>, program: readonly Statement[]) {
    this.values = values;
    this.memory = memory;
    this.liveVariables = liveVariables;
    this.exited = new Set(flatten(program).flatMap((statement) => (statement.kind === 'exit' ? statement.block : [])));
  }

  /** `isTail` if the end of these statements is also the end of their frame. */
  body(statements: readonly Statement[], frame = this.whole, isTail = true): void {
    for (const statement of statements) {
      this.statement(statement, frame, isTail && statement === statements.at(-1));
      if (statement.kind === 'exit') return;
    }
  }

  private statement(statement: Statement, frame: Frame, isTail: boolean): void {
    const { values, memory } = this;
    switch (statement.kind) {
      case 'define':
        if (values.isLive(statement.value) && !memory.define(statement.value)) values.define(statement.value);
        return;
      case 'get':
        if (values.isLive(statement.result)) values.evaluate(statement.result, values.of(statement.variable));
        return;
      case 'assign':
        if (this.liveVariables.has(statement.variable)) values.assign(statement.variable, statement.value);
        return;
      case 'load':
        return memory.load(statement);
      case 'store':
        return memory.store(statement);
      case 'atomic':
        return memory.atomic(statement);
      case 'if':
        values.text += `if ${values.of(statement.condition)}{`;
        this.body(statement.arms[0], frame, isTail);
        if (statement.arms[1].length > 0) values.text += '}else{';
        this.body(statement.arms[1], frame, isTail);
        return void (values.text += '}');
      case 'block':
        if (isTail) frame.ends.add(statement);
        if (isTail || !this.exited.has(statement)) return this.body(statement.body, frame, isTail);
        return this.enclose(statement, frame, [statement]);
      case 'loop':
        return this.enclose(statement, frame, isTail ? frame.ends : []);
      case 'exit':
        return this.exit(statement.block, frame);
    }
  }

  private exit(block: Block, frame: Frame): void {
    if (this.whole.ends.has(block)) return void (this.values.text += 'return;');
    if (!frame.ends.has(block)) {
      if (!this.numbers.has(block)) this.numbers.set(block, this.numbers.size + 1);
      frame.flagged.add(block);
      this.values.text += `${EXIT}=${this.numbers.get(block)};`;
    }
    this.values.text += 'break;';
  }

  private enclose({ kind, body }: Block | Loop, outer: Frame, ends: Iterable<Block>): void {
    const { values } = this;
    const frame: Frame = { ends: new Set(ends), flagged: new Set(), depth: outer.depth + 1 };
    const isDeep = frame.depth > MAX_SWITCH_DEPTH;
    values.text += kind === 'loop' || isDeep ? 'loop{' : 'switch 0{default{';
    this.body(body, frame, kind === 'block');
    values.text += kind === 'loop' ? '}' : !isDeep ? '}}' : alwaysExits(body, this.exited, true) ? '}' : 'break;}';
    const further = [...frame.flagged].filter((block) => !frame.ends.has(block));
    for (const block of frame.flagged) {
      if (further.includes(block)) outer.flagged.add(block);
      else values.text += further.length > 0 ? `if ${EXIT}==${this.numbers.get(block)}{${EXIT}=0;}` : `${EXIT}=0;`;
    }
    if (further.length > 0) values.text += `if ${EXIT}!=0{break;}`;
  }
}
