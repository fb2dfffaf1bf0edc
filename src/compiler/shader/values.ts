import type { Operation, Value, Variable } from '../model/ir.ts';

const OPERATORS: Partial<Record<Operation, string>> = {
  add: '+',
  sub: '-',
  mul: '*',
  div: '/',
  rem: '%',
  and: '&',
  or: '|',
  xor: '^',
  shl: '<<',
  shr: '>>',
  eq: '==',
  ne: '!=',
  lt: '<',
  le: '<=',
};

/** The functions whose names differ from their operations'. */
const FUNCTIONS: Partial<Record<Operation, string>> = {
  clz: 'countLeadingZeros',
  ctz: 'countTrailingZeros',
  popcnt: 'countOneBits',
};

/** A deeper tree of single-use values is cut with a name, as WGSL's parsers bound their recursion. */
const MAX_TREE_DEPTH = 8;

/** The shortest decimal that gives this f32. */
function decimalOf(magnitude: number): number {
  for (let digits = 1; digits < 9; digits++) {
    const decimal = Number(magnitude.toPrecision(digits));
    if (Math.fround(decimal) === magnitude) return decimal;
  }
  return magnitude;
}

function literalOf({ type, immediate }: Value): string {
  if (type === 'bool') return String(immediate !== 0);
  if (type === 'u32') return `${immediate}u`;
  if (type === 'i32') return `i32(${immediate})`;
  const magnitude = `${decimalOf(Math.abs(immediate))}f`;
  return immediate < 0 || Object.is(immediate, -0) ? `(-${magnitude})` : magnitude;
}

function applied({ op, type }: Value, [a, b, c]: readonly string[]): string {
  if (op === 'select') return `select(${b},${a},${c})`;
  if (op === 'neg') return `(-${a})`;
  if (op === 'not') return `(${type === 'bool' ? '!' : '~'}${a})`;
  if (op === 'xor' && type === 'bool') return `(${a}!=${b})`;
  if (op === 'bitsOfFloat' || op === 'floatOfBits') return `bitcast<${type}>(${a})`;
  if (op === 'toF32' || op === 'toI32' || op === 'toU32' || op === 'retype') return `${type}(${a})`;
  const operator = OPERATORS[op as Operation];
  return operator ? `(${a}${operator}${b})` : `${FUNCTIONS[op as Operation] ?? op}(${b ? [a, b] : a})`;
}

/** WGSL evaluates constants when it compiles, and refuses an overflow that is well defined at run time. */
function mayBeRefused({ op, args }: Value): boolean {
  if (args.every((arg) => arg.op === 'constant')) return true;
  if (args[1]?.op !== 'constant') return false;
  return op === 'div' || op === 'rem' ? args[1].immediate === 0 : op.startsWith('sh') && args[1].immediate > 31;
}

/** Prints arithmetic. Values and variables are named `v0`, `v1` and so on, in the order of their declarations. */
export class Values {
  /** The statements so far. */
  text = '';
  /** Each lookup table's name. */
  readonly tables = new Map<Uint32Array, string>();
  private readonly expressions = new Map<Value | Variable, string>();
  private readonly treeDepths = new Map<Value, number>();
  private readonly uses: ReadonlyMap<Value, number>;
  private names = 0;

  constructor(uses: ReadonlyMap<Value, number>) {
    this.uses = uses;
  }

  isLive(value: Value | undefined): value is Value {
    return value !== undefined && this.uses.has(value);
  }

  of(item: Value | Variable): string {
    if (!('op' in item)) return this.expressions.get(item)!;
    if (item.op === 'constant') return literalOf(item);
    return item.op === 'invocation' || item.op === 'argument' ? item.op : this.expressions.get(item)!;
  }

  /** Evaluates an expression here, and gives its name. */
  name(expression: string, keyword: 'let' | 'var' = 'let'): string {
    this.text += `${keyword} v${this.names}=${expression};`;
    return `v${this.names++}`;
  }

  /** For a value whose expression would change if it were evaluated later. */
  evaluate(value: Value, expression: string): void {
    this.expressions.set(value, this.name(expression));
  }

  /** For a pure expression, which its only use can hold. */
  bind(value: Value, expression: string): void {
    const depth = 1 + Math.max(0, ...value.args.map((arg) => this.treeDepths.get(arg) ?? 0));
    if (this.uses.get(value)! > 1 || depth > MAX_TREE_DEPTH) return this.evaluate(value, expression);
    this.expressions.set(value, expression);
    this.treeDepths.set(value, depth);
  }

  define(value: Value): void {
    const args = value.args.map((arg) => this.of(arg));
    if (mayBeRefused(value)) args.push(this.name(args.pop()!));
    if (value.table && !this.tables.has(value.table)) this.tables.set(value.table, `table${this.tables.size}`);
    this.bind(value, value.table ? `${this.tables.get(value.table)}[${args[0]}]` : applied(value, args));
  }

  /** A variable's first assignment is in the scope that declares it. */
  assign(variable: Variable, value: Value): void {
    if (this.expressions.has(variable)) this.text += `${this.of(variable)}=${this.of(value)};`;
    else this.expressions.set(variable, this.name(this.of(value), 'var'));
  }
}
