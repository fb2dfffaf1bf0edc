/**
 * The compiler's one intermediate form: structured control flow over 32-bit scalars, for a single invocation.
 * It knows nothing of lanes; `analysis.ts` works out which parts differ between them.
 */

export type Scalar = 'f32' | 'i32' | 'u32' | 'bool';

type Arithmetic = 'add' | 'sub' | 'mul' | 'div' | 'rem' | 'min' | 'max' | 'neg' | 'abs' | 'sqrt';
type Rounding = 'floor' | 'ceil' | 'trunc' | 'round';
type Bitwise = 'and' | 'or' | 'xor' | 'not' | 'shl' | 'shr' | 'clz' | 'ctz' | 'popcnt';
type Comparison = 'eq' | 'ne' | 'lt' | 'le';
type Conversion = 'toF32' | 'toI32' | 'toU32' | 'bitsOfFloat' | 'floatOfBits' | 'retype';

/** A pure function of its arguments. `select` takes the value if true, the value if false, then the condition. */
export type Operation = Arithmetic | Rounding | Bitwise | Comparison | Conversion | 'select';

export type AtomicOperation = 'add' | 'sub' | 'and' | 'or' | 'xor' | 'exchange' | 'compareExchange';

/** Assigned once. A `result` is produced by a `Get`, a `Load` or an `Atomic`. */
export interface Value {
  readonly id: number;
  readonly op: Operation | 'constant' | 'invocation' | 'argument' | 'spare' | 'base' | 'result';
  readonly type: Scalar;
  readonly args: readonly Value[];
  /** The number of a `constant`, or the buffer of a `base`. */
  readonly immediate: number;
}

export interface Variable {
  readonly type: Scalar;
  /** How many `If`s and `Block`s enclose the declaration. */
  readonly depth: number;
}

/** Up to four neighbouring words of memory, which lanes can move as one vector each. */
export interface Row {
  readonly address: Value;
  readonly offset: number;
  /** The word belongs to the invocation's own record of an interleaved buffer, so the lanes' words are adjacent. */
  readonly adjacent: boolean;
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
  /** The same words, for integers that are wanted as floats. Loading them so spares a move between register files. */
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

/** Jumps to the end of an enclosing block: `break`, `continue` and `return` are all this. */
export interface Exit {
  readonly kind: 'exit';
  readonly block: Block;
}

export type Statement = Define | Get | Assign | Load | Store | Atomic | If | Block | Loop | Exit;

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
