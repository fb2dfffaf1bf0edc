/**
 * The intermediate representation (IR): structured control flow over 32-bit scalars, for a single invocation.
 * It has no lanes. The uniformity analysis in `emit/analysis.ts` finds which values differ between them.
 */

export type Concrete = 'f32' | 'i32' | 'u32' | 'bool';

/** The abstract types occur only while constant expressions are evaluated. */
export type Scalar = Concrete | 'abstract-int' | 'abstract-float';

type Numeric = 'add' | 'sub' | 'mul' | 'div' | 'rem' | 'min' | 'max' | 'neg' | 'abs' | 'sqrt';
type Rounding = 'floor' | 'ceil' | 'trunc' | 'round';
type Bitwise = 'and' | 'or' | 'xor' | 'not' | 'shl' | 'shr' | 'clz' | 'ctz' | 'popcnt';
type Comparison = 'eq' | 'ne' | 'lt' | 'le';
type Conversion = 'toF32' | 'toI32' | 'toU32' | 'bitsOfFloat' | 'floatOfBits' | 'retype';

/** A pure function of its arguments. `select` takes the value if true, the value if false, then the condition. */
export type Operation = Numeric | Rounding | Bitwise | Comparison | Conversion | 'select';

/** WebAssembly has the last, and in its place a shader has the minimum and the maximum. */
export type AtomicOperation = 'add' | 'sub' | 'and' | 'or' | 'xor' | 'exchange' | 'min' | 'max' | 'compareExchange';

/** An SSA value. A `result` is produced by a `Get`, a `Load` or an `Atomic`. A `lookup` is a word of a table. */
export interface Value {
  readonly id: number;
  readonly op: Operation | 'constant' | 'lookup' | 'invocation' | 'argument' | 'scratch' | 'base' | 'result';
  readonly type: Scalar;
  readonly args: readonly Value[];
  /** The number of a `constant`, or the buffer of a `base`. */
  readonly immediate: number;
  /** An integer constant's exact value during constant evaluation, where it can need 64 bits. */
  readonly exact?: bigint;
  /** The words that a `lookup` indexes with its argument. */
  readonly table?: Uint32Array;
}

/** Makes pure values. A `Builder` emits code for them, and the constant evaluator computes them at once. */
export interface Arithmetic {
  readonly constant: (type: Scalar, number: number) => Value;
  /** The result's type is given by `resultType`. */
  readonly op: (op: Operation, ...args: Value[]) => Value;
  readonly typed: (op: Operation, type: Scalar, args: Value[]) => Value;
}

export interface Variable {
  readonly type: Scalar;
}

/** Up to four consecutive words of memory, which each lane can load or store as one vector. */
export interface Row {
  readonly address: Value;
  readonly offset: number;
}

export interface Define {
  readonly kind: 'define';
  readonly value: Value;
}

export interface Get {
  readonly kind: 'get';
  readonly variable: Variable;
  readonly result: Value;
}

export interface Assign {
  readonly kind: 'assign';
  readonly variable: Variable;
  readonly value: Value;
}

export interface Load extends Row {
  readonly kind: 'load';
  readonly words: (Value | undefined)[];
  /** Integer words that are bitcast to floats. Loading them as floats avoids a move between register files. */
  asFloats?: (Value | undefined)[];
}

export interface Store extends Row {
  readonly kind: 'store';
  /** `padding` may be overwritten with anything; a missing word must be left alone. */
  readonly words: (Value | 'padding' | undefined)[];
}

export interface Atomic extends Row {
  readonly kind: 'atomic';
  readonly op: AtomicOperation;
  readonly args: readonly Value[];
  readonly result: Value;
}

export interface If {
  readonly kind: 'if';
  readonly condition: Value;
  readonly arms: readonly [Statement[], Statement[]];
}

export interface Block {
  readonly kind: 'block';
  readonly body: Statement[];
}

/** Repeats until an `Exit` leaves it. */
export interface Loop {
  readonly kind: 'loop';
  readonly body: Statement[];
}

/** Jumps to the end of an enclosing block: `break`, `continue` and `return` all lower to this. */
export interface Exit {
  readonly kind: 'exit';
  readonly block: Block;
}

export type Statement = Define | Get | Assign | Load | Store | Atomic | If | Block | Loop | Exit;

/** A comparison gives a bool. Other operations give the type of their first argument. */
export function resultType(op: Operation, args: readonly Value[]): Scalar {
  return op === 'eq' || op === 'ne' || op === 'lt' || op === 'le' ? 'bool' : args[0].type;
}

export interface Term {
  readonly value: Value;
  readonly scale: number;
}

/** An address as a sum: its buffer's base first, and then each index times its stride. */
export function termsOf(address: Value): Term[] {
  const { op, args } = address;
  if (op === 'add') return args.flatMap(termsOf);
  return [op === 'mul' ? { value: args[0], scale: args[1].immediate } : { value: address, scale: 1 }];
}

/** Whether a value is the invocation's place in its aligned group of four: `index & 3`. */
export function isLane({ op, args: [index, mask] }: Value): boolean {
  return op === 'and' && index.op === 'invocation' && mask.op === 'constant' && mask.immediate === 3;
}

export function resultsOf({ words, asFloats = [] }: Load): Value[] {
  return [...words, ...asFloats].filter((word) => word !== undefined);
}

/** The statement lists directly inside a statement. */
export function bodiesOf(statement: Statement): readonly Statement[][] {
  if (statement.kind === 'if') return statement.arms;
  return statement.kind === 'block' || statement.kind === 'loop' ? [statement.body] : [];
}

/** Every statement at any depth, in program order. */
export function flatten(body: readonly Statement[], into: Statement[] = []): Statement[] {
  for (const statement of body) {
    into.push(statement);
    for (const inner of bodiesOf(statement)) flatten(inner, into);
  }
  return into;
}
