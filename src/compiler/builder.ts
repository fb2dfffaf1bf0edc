import type { AtomicOperation, Block, Load, Operation, Row, Scalar, Statement, Store, Value, Variable } from './ir.ts';
import { mayOverlap, type Reach } from './reach.ts';

/** A load, and how many stores came before it. */
interface Loaded {
  readonly load: Load;
  readonly since: number;
}

/**
 * What is known at a point of the program. It holds only on paths through that point, so it nests with control flow.
 */
interface Scope {
  readonly body: Statement[];
  readonly parent: Scope | undefined;
  readonly values: Map<string, Value>;
  readonly loads: Map<string, Loaded>;
  readonly contents: Map<Variable, Value>;
  readonly assigned: Set<Variable>;
  readonly depth: number;
  /** What was loaded before a loop may be stored to later in it. */
  isLoop?: boolean;
}

const COMPARISONS: ReadonlySet<Operation> = new Set(['eq', 'ne', 'lt', 'le']);

/** Statements that cost less than a branch that goes the wrong way. */
const LITTLE = 24;

function openScope(body: Statement[], parent: Scope | undefined, depth: number): Scope {
  const contents = new Map(parent?.contents);
  return { body, parent, depth, contents, values: new Map(), loads: new Map(), assigned: new Set() };
}

function isPlain({ kind }: Statement): boolean {
  return kind !== 'if' && kind !== 'block' && kind !== 'loop' && kind !== 'exit';
}

function isConstant(value: Value | undefined, number: number): boolean {
  return value?.op === 'constant' && value.immediate === number;
}

function rounded(type: Scalar, number: number): number {
  if (type === 'f32') return Math.fround(number);
  return type === 'u32' ? number >>> 0 : number | 0;
}

/** Appends statements, sharing repeated arithmetic and loads, and reading variables only where it must. */
export class Builder {
  readonly body: Statement[] = [];
  private scope: Scope = openScope(this.body, undefined, 0);
  private readonly leaves = new Map<string, Value>();
  private readonly stores: Reach[] = [];
  private readonly origins = new Map<Value, { load: Load; word: number }>();
  private nextId = 0;

  constant(type: Scalar, number: number): Value {
    return this.leaf('constant', type, rounded(type, number));
  }

  input(op: 'invocation' | 'argument' | 'spare' | 'base', immediate = 0): Value {
    return this.leaf(op, 'u32', immediate);
  }

  /** The result has the first argument's type, or is a bool for a comparison. */
  op(op: Operation, ...args: Value[]): Value {
    return this.typed(op, COMPARISONS.has(op) ? 'bool' : args[0].type, args);
  }

  typed(op: Operation, type: Scalar, args: Value[]): Value {
    const simpler = this.simplify(op, type, args);
    if (simpler) return simpler;
    const key = `${op} ${type} ${args.map((arg) => arg.id).join()}`;
    const earlier = this.find((scope) => scope.values.get(key));
    if (earlier) return earlier;
    const value = this.create(op, type, args);
    this.scope.values.set(key, value);
    this.scope.body.push({ kind: 'define', value });
    return value;
  }

  declare(initial: Value): Variable {
    const variable = { type: initial.type, depth: this.scope.depth };
    this.assign(variable, initial);
    return variable;
  }

  assign(variable: Variable, value: Value): void {
    const { body } = this.scope;
    const at = body.findLastIndex((each) => (each.kind === 'assign' ? each.variable === variable : !isPlain(each)));
    // Reads since then took the value itself, so nothing has seen that assignment.
    if (body[at]?.kind === 'assign') body.splice(at, 1);
    body.push({ kind: 'assign', variable, value });
    this.scope.contents.set(variable, value);
    this.scope.assigned.add(variable);
  }

  get(variable: Variable): Value {
    let result = this.scope.contents.get(variable);
    if (!result) {
      result = this.create('result', variable.type);
      this.scope.body.push({ kind: 'get', variable, result });
      this.scope.contents.set(variable, result);
    }
    return result;
  }

  load(reach: Reach, row: Row, word: number, type: Scalar): Value {
    const key = `${row.address.id} ${row.offset}`;
    let { load, since } =
      this.find<Partial<Loaded>>((scope) => scope.loads.get(key) ?? (scope.isLoop ? {} : undefined)) ?? {};
    if (!load || this.stores.slice(since).some((store) => mayOverlap(store, reach))) {
      load = { kind: 'load', ...row, words: [] };
      this.scope.loads.set(key, { load, since: this.stores.length });
      this.scope.body.push(load);
    }
    const value = (load.words[word] ??= this.create('result', type));
    this.origins.set(value, { load, word });
    return value;
  }

  store(reach: Reach, row: Row, word: number, value: Value | 'padding'): void {
    this.stores.push(reach);
    const { body } = this.scope;
    const at = body.findLastIndex((statement) => statement.kind !== 'define');
    const last = body[at];
    let words: Store['words'] = [];
    if (last?.kind === 'store' && last.address === row.address && last.offset === row.offset) {
      words = last.words;
      body.splice(at, 1);
    } else if (value === 'padding') {
      return;
    }
    words[word] = value;
    body.push({ kind: 'store', ...row, words });
  }

  atomic(reach: Reach, row: Row, op: AtomicOperation, args: Value[]): Value {
    this.stores.push(reach);
    const result = this.create('result', args[0].type);
    this.scope.body.push({ kind: 'atomic', ...row, op, args, result });
    return result;
  }

  branch(condition: Value, whenTrue: () => void, whenFalse: () => void = () => {}): void {
    if (condition.op === 'constant') return condition.immediate ? whenTrue() : whenFalse();
    const arms: [Statement[], Statement[]] = [[], []];
    const scopes = [this.nest(arms[0], 1, whenTrue), this.nest(arms[1], 1, whenFalse)];
    this.close({ kind: 'if', condition, arms }, scopes);
  }

  /** `first && second()`, or with `||`. What is only a little arithmetic is done in any case, which spares a branch. */
  shortCircuit(op: 'and' | 'or', first: Value, second: () => Value): Value {
    const result = this.declare(first);
    const arm: Statement[] = [];
    const isNeeded = op === 'and' ? first : this.op('not', first);
    let value!: Value;
    const scope = this.nest(arm, 1, () => (value = second()));
    if (arm.length <= LITTLE && arm.every(({ kind }) => kind === 'define' || kind === 'get')) {
      this.scope.body.push(...arm);
      return this.op(op, first, value);
    }
    arm.push({ kind: 'assign', variable: result, value });
    scope.assigned.add(result);
    this.close({ kind: 'if', condition: isNeeded, arms: [arm, []] }, [scope]);
    return this.get(result);
  }

  block(fill: (block: Block) => void): void {
    const block: Block = { kind: 'block', body: [] };
    this.close(block, [this.nest(block.body, 1, () => fill(block))]);
  }

  loop(fill: () => void): void {
    const body: Statement[] = [];
    const scope = this.nest(body, 0, () => {
      this.scope.contents.clear();
      this.scope.isLoop = true;
      fill();
    });
    this.close({ kind: 'loop', body }, [scope]);
  }

  exit(block: Block): void {
    this.scope.body.push({ kind: 'exit', block });
  }

  /** The buffers that the program so far stores to. */
  written(): number[] {
    return [...new Set(this.stores.map(({ buffer }) => buffer))];
  }

  private nest(body: Statement[], deeper: number, fill: () => void): Scope {
    const outer = this.scope;
    const inner = openScope(body, outer, outer.depth + deeper);
    this.scope = inner;
    fill();
    this.scope = outer;
    return inner;
  }

  private close(statement: Statement, scopes: Scope[]): void {
    this.scope.body.push(statement);
    for (const variable of scopes.flatMap((scope) => [...scope.assigned])) {
      this.scope.contents.delete(variable);
      this.scope.assigned.add(variable);
    }
  }

  private find<T>(look: (scope: Scope) => T | undefined): T | undefined {
    for (let scope: Scope | undefined = this.scope; scope; scope = scope.parent) {
      const found = look(scope);
      if (found) return found;
    }
    return undefined;
  }

  /** Only what addressing needs, and identities that vectors with constant parts give. The engine folds the rest. */
  private simplify(op: Operation, type: Scalar, [a, b, c]: Value[]): Value | undefined {
    if (op === 'select' && (c.op === 'constant' || a === b)) return c.immediate || a === b ? a : b;
    if (op === 'not' && a.op === 'not') return a.args[0];
    if (op === 'not' && (a.op === 'eq' || a.op === 'ne')) return this.op(a.op === 'eq' ? 'ne' : 'eq', ...a.args);
    if (op === 'mul' && isConstant(a, 1)) return b;
    if ((op === 'mul' || op === 'div') && isConstant(b, 1)) return a;
    if (op === 'add' && isConstant(a, 0)) return b;
    if ((op === 'add' || op === 'sub') && isConstant(b, 0)) return a;
    const origin = op === 'floatOfBits' && this.origins.get(a);
    if (origin) return ((origin.load.asFloats ??= [])[origin.word] ??= this.create('result', 'f32'));
    if (a.op !== 'constant') return undefined;
    if (op === 'retype' || op === 'toF32') return this.constant(type, a.immediate);
    if (op === 'neg') return this.constant(type, -a.immediate);
    if (b?.op !== 'constant') return undefined;
    if (op === 'add') return this.constant(type, a.immediate + b.immediate);
    if (op === 'eq') return this.constant(type, Number(a.immediate === b.immediate));
    return undefined;
  }

  private leaf(op: Value['op'], type: Scalar, immediate: number): Value {
    const key = `${op} ${type} ${Object.is(immediate, -0) ? '-0' : immediate}`;
    const value = this.leaves.get(key) ?? this.create(op, type, [], immediate);
    this.leaves.set(key, value);
    return value;
  }

  private create(op: Value['op'], type: Scalar, args: Value[] = [], immediate = 0): Value {
    return { id: this.nextId++, op, type, args, immediate };
  }
}
