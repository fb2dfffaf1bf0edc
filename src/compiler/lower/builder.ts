import {
  resultType,
  type Arithmetic,
  type Assign,
  type AtomicOperation,
  type Block,
  type Load,
  type Operation,
  type Row,
  type Scalar,
  type Statement,
  type Store,
  type Value,
  type Variable,
} from '../model/ir.ts';
import { Budget, Depth, MAX_CONTROL_DEPTH, MAX_OPERATIONS } from '../model/limits.ts';
import { mayAlias, type Footprint } from './alias.ts';
import { rounded, simplify } from './simplify.ts';

/** A load, and how many stores came before it. */
interface Loaded {
  readonly load: Load;
  readonly since: number;
}

/** The values that are available in one body of statements. Those of the enclosing scopes dominate it too. */
interface Scope {
  readonly body: Statement[];
  readonly parent: Scope | undefined;
  readonly values: Map<string, Value>;
  readonly loads: Map<string, Loaded>;
  /** The conditions that are known here, by the branches taken. */
  readonly conditions: Map<Value, boolean>;
  /** Each variable's current value. `undefined` hides an enclosing scope's value, which may be out of date. */
  readonly contents: Map<Variable, Value | undefined>;
  /** Each variable's last assignment since the last control flow statement. */
  readonly lastAssignments: Map<Variable, Assign>;
  readonly assigned: Set<Variable>;
  /** Loads and variables from before a loop are not available in it, as a later iteration may have changed them. */
  isLoop?: boolean;
}

/** Up to this many statements cost less than a mispredicted branch, so they are run unconditionally. */
const MAX_SPECULATED = 24;

const keyOf = ({ address, offset }: Row): string => `${address.id} ${offset}`;

function openScope(body: Statement[], parent: Scope | undefined): Scope {
  return {
    body,
    parent,
    contents: new Map(),
    lastAssignments: new Map(),
    values: new Map(),
    loads: new Map(),
    conditions: new Map(),
    assigned: new Set(),
  };
}

/**
 * Builds the IR. As it goes, it eliminates common subexpressions, redundant loads and dead assignments, and forwards
 * each variable's value to its reads. Within a branch its condition is a constant, so a function that is called in both
 * arms is specialised for each.
 */
export class Builder implements Arithmetic {
  /** The buffers in which the program so far changes an atomic. */
  readonly atomicallyWritten = new Set<number>();
  /** Inlining can make a kernel's size exponential in that of its source. */
  readonly operations = new Budget(MAX_OPERATIONS, 'operations in one kernel, with calls inlined');
  private scope: Scope = openScope([], undefined);
  private readonly leaves = new Map<string, Value>();
  /** For each footprint that is stored to, how many stores there had been at its latest. */
  private readonly stores = new Map<string, { footprint: Footprint; count: number }>();
  private readonly origins = new Map<Value, { load: Load; word: number }>();
  private readonly deadAssignments = new Set<Statement>();
  private readonly nesting = new Depth(MAX_CONTROL_DEPTH, 'nested branches and loops, with calls inlined');
  private storeCount = 0;
  private nextId = 0;

  constant(type: Scalar, number: number): Value {
    return this.leaf('constant', type, rounded(type, number));
  }

  input(op: 'invocation' | 'argument' | 'scratch' | 'base', immediate = 0): Value {
    return this.leaf(op, 'u32', immediate);
  }

  op(op: Operation, ...args: Value[]): Value {
    return this.typed(op, resultType(op, args), args);
  }

  typed(op: Operation, type: Scalar, given: Value[]): Value {
    this.operations.spend(1);
    const args = given.map((arg) => this.known(arg));
    const simpler = op === 'floatOfBits' ? this.loadedAsFloat(args[0]) : simplify(this, op, type, args);
    if (simpler) return simpler;
    const keyFor = (order: Value[]): string => `${op} ${type} ${order.map((arg) => arg.id).join()}`;
    const key = keyFor(args);
    const earlier = this.find((scope) => scope.values.get(key));
    if (earlier) return this.known(earlier);
    if (type === 'f32' && (op === 'add' || op === 'mul' || op === 'sub')) {
      const swappedKey = keyFor(args.toReversed());
      const swapped = this.find((scope) => scope.values.get(swappedKey));
      if (swapped) return op === 'sub' ? this.op('neg', swapped) : swapped;
    }
    const value = this.create(op, type, args);
    this.scope.values.set(key, value);
    this.scope.body.push({ kind: 'define', value });
    return value;
  }

  /** A word of a constant table. The index must be in range. */
  lookup(table: Uint32Array, index: Value): Value {
    const value = { ...this.create('lookup', 'u32', [index]), table };
    this.scope.body.push({ kind: 'define', value });
    return value;
  }

  declare(initial: Value): Variable {
    const variable = { type: initial.type };
    this.assign(variable, initial);
    return variable;
  }

  assign(variable: Variable, value: Value): void {
    this.operations.spend(1);
    if (value === this.contentsOf(variable)) return;
    const { body, lastAssignments } = this.scope;
    const [earlier, assignment] = [lastAssignments.get(variable), { kind: 'assign', variable, value } as const];
    // Reads since the earlier assignment were given its value directly, so it is dead.
    if (earlier) this.deadAssignments.add(earlier);
    lastAssignments.set(variable, assignment);
    body.push(assignment);
    this.scope.contents.set(variable, value);
    this.scope.assigned.add(variable);
  }

  get(variable: Variable): Value {
    this.operations.spend(1);
    let result = this.contentsOf(variable);
    if (!result) {
      result = this.create('result', variable.type);
      this.scope.body.push({ kind: 'get', variable, result });
      this.scope.contents.set(variable, result);
    }
    return result;
  }

  load(footprint: Footprint, row: Row, word: number, type: Scalar): Value {
    this.operations.spend(1);
    let load = this.availableLoad(footprint, row);
    if (!load) {
      load = { kind: 'load', ...row, words: [] };
      this.scope.loads.set(keyOf(row), { load, since: this.storeCount });
      this.scope.body.push(load);
    }
    const value = (load.words[word] ??= this.create('result', type));
    this.origins.set(value, { load, word });
    return value;
  }

  /** Whether a word of memory is known to hold a value, having given it to a load. */
  holds(footprint: Footprint, row: Row, word: number, value: Value): boolean {
    return this.origins.has(value) && this.availableLoad(footprint, row)?.words[word] === value;
  }

  store(footprint: Footprint, row: Row, word: number, value: Value | 'padding'): void {
    this.recordStore(footprint);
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

  atomic(footprint: Footprint, row: Row, op: AtomicOperation, args: Value[]): Value {
    this.recordStore(footprint);
    const result = this.create('result', args[0].type);
    this.scope.body.push({ kind: 'atomic', ...row, op, args, result });
    return result;
  }

  branch(given: Value, whenTrue: () => void, whenFalse: () => void = () => {}): void {
    const condition = this.known(given);
    if (condition.op === 'constant') return condition.immediate ? whenTrue() : whenFalse();
    const arms: [Statement[], Statement[]] = [[], []];
    const scopes = [whenTrue, whenFalse].map((fill, side) =>
      this.nest(arms[side], () => {
        this.assume(condition, side === 0);
        fill();
      }),
    );
    this.close({ kind: 'if', condition, arms }, scopes);
    const leaving = arms.findIndex((arm) => arm.at(-1)?.kind === 'exit');
    if (leaving >= 0) this.assume(condition, leaving === 1);
  }

  /** `first && second()`, or with `||`. A short, pure second operand is evaluated speculatively, with no branch. */
  shortCircuit(op: 'and' | 'or', first: Value, second: () => Value): Value {
    if (first.op === 'constant') return Boolean(first.immediate) === (op === 'and') ? second() : first;
    const result = this.declare(first);
    const arm: Statement[] = [];
    const isNeeded = op === 'and' ? first : this.op('not', first);
    let value!: Value;
    const scope = this.nest(arm, () => (value = second()));
    if (arm.length <= MAX_SPECULATED && arm.every(({ kind }) => kind === 'define' || kind === 'get')) {
      this.scope.body.push(...arm);
      for (const [key, defined] of scope.values) this.scope.values.set(key, defined);
      return this.op(op, first, value);
    }
    arm.push({ kind: 'assign', variable: result, value });
    scope.assigned.add(result);
    this.close({ kind: 'if', condition: isNeeded, arms: [arm, []] }, [scope]);
    return this.get(result);
  }

  block(fill: (block: Block) => void): void {
    const block: Block = { kind: 'block', body: [] };
    this.close(block, [this.nest(block.body, () => fill(block))]);
  }

  loop(fill: () => void): void {
    const body: Statement[] = [];
    const scope = this.nest(body, () => {
      this.scope.isLoop = true;
      fill();
    });
    this.close({ kind: 'loop', body }, [scope]);
  }

  exit(block: Block): void {
    this.scope.body.push({ kind: 'exit', block });
    this.scope.lastAssignments.clear();
  }

  /** The whole program. */
  finish(): Statement[] {
    this.removeDeadAssignments(this.scope.body);
    return this.scope.body;
  }

  /** The buffers that the program so far stores to. */
  written(): number[] {
    return [...new Set(Array.from(this.stores.values(), ({ footprint }) => footprint.buffer))];
  }

  private assume(condition: Value, holds: boolean): void {
    const { op, args } = condition;
    this.scope.conditions.set(condition, holds);
    if (op === 'not') this.assume(args[0], !holds);
    else if (op === (holds ? 'and' : 'or')) for (const arg of args) this.assume(arg, holds);
  }

  /** A condition as a constant, if it is known here. */
  private known(value: Value): Value {
    const holds = value.type === 'bool' ? this.find((scope) => scope.conditions.get(value)) : undefined;
    return holds === undefined ? value : this.constant('bool', Number(holds));
  }

  private contentsOf(variable: Variable): Value | undefined {
    return this.find((scope) => (scope.contents.has(variable) || scope.isLoop ? scope : undefined))?.contents.get(
      variable,
    );
  }

  private availableLoad(footprint: Footprint, row: Row): Load | undefined {
    const { load, since } =
      this.find<Partial<Loaded>>((scope) => scope.loads.get(keyOf(row)) ?? (scope.isLoop ? {} : undefined)) ?? {};
    return load && !this.isStoredTo(footprint, since!) ? load : undefined;
  }

  private recordStore(footprint: Footprint): void {
    this.operations.spend(1);
    const { buffer, offset, period } = footprint;
    this.stores.set(`${buffer} ${offset} ${period}`, { footprint, count: ++this.storeCount });
  }

  private isStoredTo(footprint: Footprint, since: number): boolean {
    if (since === this.storeCount) return false;
    return [...this.stores.values()].some((store) => store.count > since && mayAlias(store.footprint, footprint));
  }

  private removeDeadAssignments(body: Statement[]): void {
    let length = 0;
    for (const statement of body) if (!this.deadAssignments.delete(statement)) body[length++] = statement;
    body.length = length;
  }

  private nest(body: Statement[], fill: () => void): Scope {
    const outer = this.scope;
    const inner = openScope(body, outer);
    this.scope = inner;
    this.nesting.enter();
    fill();
    this.nesting.leave();
    this.removeDeadAssignments(body);
    this.scope = outer;
    return inner;
  }

  private close(statement: Statement, scopes: Scope[]): void {
    this.scope.body.push(statement);
    this.scope.lastAssignments.clear();
    for (const variable of scopes.flatMap((scope) => [...scope.assigned])) {
      this.scope.contents.set(variable, undefined);
      this.scope.assigned.add(variable);
    }
  }

  private find<T>(look: (scope: Scope) => T | undefined): T | undefined {
    for (let scope: Scope | undefined = this.scope; scope; scope = scope.parent) {
      const found = look(scope);
      if (found !== undefined) return found;
    }
    return undefined;
  }

  /** A word that is loaded only to be bitcast is loaded as a float. */
  private loadedAsFloat(word: Value): Value | undefined {
    const origin = this.origins.get(word);
    return origin && ((origin.load.asFloats ??= [])[origin.word] ??= this.create('result', 'f32'));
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
