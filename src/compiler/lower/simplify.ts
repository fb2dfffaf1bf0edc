/** Constant folding and algebraic identities. With them, a function is specialised by its constant arguments. */
import type { Arithmetic, Operation, Scalar, Value } from '../model/ir.ts';

type Fold = (a: number, b: number) => number;

const COMPARISONS: Partial<Record<Operation, Fold>> = {
  eq: (a, b) => Number(a === b),
  ne: (a, b) => Number(a !== b),
  lt: (a, b) => Number(a < b),
  le: (a, b) => Number(a <= b),
};
const NUMBERS = {
  ...COMPARISONS,
  neg: (a) => -a,
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
} satisfies typeof COMPARISONS;
const BITS = { and: (a, b) => a & b, or: (a, b) => a | b, xor: (a, b) => a ^ b } satisfies typeof COMPARISONS;
const INTEGERS = {
  ...NUMBERS,
  ...BITS,
  not: (a) => ~a,
  mul: Math.imul,
  shl: (a, b) => a << b,
} satisfies typeof COMPARISONS;

/** By the type of the first argument. The results are rounded or wrapped to their types afterward. */
const FOLDS: Partial<Record<Scalar, typeof COMPARISONS>> = {
  bool: { ...COMPARISONS, ...BITS, not: (a) => 1 - a },
  f32: { ...NUMBERS, mul: (a, b) => a * b },
  i32: { ...INTEGERS, shr: (a, b) => a >> b },
  u32: { ...INTEGERS, shr: (a, b) => a >>> b, div: (a, b) => (b ? a / b : a), rem: (a, b) => (b ? a % b : 0) },
};

export function rounded(type: Scalar, number: number): number {
  if (type === 'f32') return Math.fround(number);
  return type === 'u32' ? number >>> 0 : number | 0;
}

/** An operation's result for these numbers, if it is one that is folded, and finite. */
export function fold(
  { op, type, args }: Pick<Value, 'op' | 'type' | 'args'>,
  [a, b]: readonly number[],
): number | undefined {
  const exact = op === 'retype' || op === 'toF32' ? a : FOLDS[args[0]?.type]?.[op as Operation]?.(a, b);
  return exact !== undefined && Number.isFinite(rounded(type, exact)) ? rounded(type, exact) : undefined;
}

const is = (value: Value, number: number): boolean => value.op === 'constant' && value.immediate === number;

/** Whether it is a power of two whose inverse is a normal number too. */
function hasExactInverse({ op, immediate }: Value): boolean {
  const size = Math.abs(immediate);
  return op === 'constant' && size > 1e-30 && size < 1e30 && Math.fround(1 / size) * size === 1;
}

/** For an operation that commutes, with a constant second. WGSL lets a compiler assume that no number is infinite or NaN. */
function withConstant(ir: Arithmetic, op: Operation, a: Value, b: Value): Value | undefined {
  if ((op === 'add' || op === 'or' || op === 'xor') && is(b, 0)) return a;
  if ((op === 'mul' || op === 'and') && is(b, 0)) return b;
  if (op === 'mul' && is(b, 1)) return a;
  if (op === 'mul' && is(b, -1)) return ir.op('neg', a);
  if (b.type === 'bool' && is(b, 1)) return op === 'and' ? a : op === 'or' ? b : undefined;
  return undefined;
}

/** Moves a negation outward, until a sum or a constant takes it up. */
function withNegation(ir: Arithmetic, op: Operation, a: Value, b: Value): Value | undefined {
  if ((op === 'add' || op === 'sub') && b.op === 'neg') return ir.op(op === 'add' ? 'sub' : 'add', a, b.args[0]);
  if (a.type !== 'f32' || (a.op !== 'neg' && b.op !== 'neg')) return undefined;
  if (op === 'add') return ir.op('sub', b, a.args[0]);
  if (op === 'sub') return ir.op('neg', ir.op('add', a.args[0], b));
  if (op !== 'mul') return undefined;
  const [negated, other] = a.op === 'neg' ? [a, b] : [b, a];
  if (other.op === 'constant') return ir.op('mul', negated.args[0], ir.op('neg', other));
  return ir.op('neg', ir.op('mul', negated.args[0], other));
}

/** A value that costs less than the operation, if there is one. */
export function simplify(ir: Arithmetic, op: Operation, type: Scalar, args: Value[]): Value | undefined {
  const [a, b, c] = args;
  if (op === 'select' && c.op === 'not') return ir.op('select', b, a, c.args[0]);
  if (op === 'select') return c.op === 'constant' || a === b ? (c.immediate || a === b ? a : b) : undefined;
  if (args.every((arg) => arg.op === 'constant')) {
    const number = fold(
      { op, type, args },
      args.map((arg) => arg.immediate),
    );
    return number === undefined ? undefined : ir.constant(type, number);
  }
  if ((op === 'not' || op === 'neg') && a.op === op) return a.args[0];
  if (!b) return undefined;
  // SIMD has no inequality, and a negation is free in a select, a branch or an `and`.
  if (op === 'ne') return ir.op('not', ir.op('eq', a, b));
  if (op === 'sub' && a === b) return ir.constant(type, 0);
  if ((op === 'div' && is(b, 1)) || ((op === 'sub' || op === 'shl' || op === 'shr') && is(b, 0))) return a;
  if (op === 'div' && type === 'f32' && hasExactInverse(b)) return ir.op('mul', a, ir.constant(type, 1 / b.immediate));
  if (op === 'sub' && type === 'f32' && is(a, 0)) return ir.op('neg', b);
  return withConstant(ir, op, a, b) ?? withConstant(ir, op, b, a) ?? withNegation(ir, op, a, b);
}
