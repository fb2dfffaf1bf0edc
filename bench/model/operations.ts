/** The IR's operations on JavaScript numbers. A typed array then rounds or wraps each result. */
import type { Operation, Scalar } from '../../src/compiler/model/ir.ts';

type Evaluate = (a: number, b: number) => number;

const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

const COMMON: Partial<Record<Operation, Evaluate>> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: Math.imul,
  div: (a, b) => (b ? a / b : a),
  rem: (a, b) => (b ? a % b : 0),
  min: Math.min,
  max: Math.max,
  neg: (a) => -a,
  abs: Math.abs,
  sqrt: Math.sqrt,
  floor: Math.floor,
  ceil: Math.ceil,
  trunc: Math.trunc,
  round: (a) => (Math.abs(a % 1) === 0.5 ? 2 * Math.round(a / 2) : Math.round(a)),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  not: (a) => ~a,
  shl: (a, b) => a << b,
  shr: (a, b) => a >>> b,
  clz: Math.clz32,
  ctz: (a) => (a ? 31 - Math.clz32(a & -a) : 32),
  popcnt: (a) => countBits(a),
  eq: (a, b) => Number(a === b),
  ne: (a, b) => Number(a !== b),
  lt: (a, b) => Number(a < b),
  le: (a, b) => Number(a <= b),
  toF32: (a) => a,
  toI32: (a) => clamp(a, -(2 ** 31), 2 ** 31 - 1),
  toU32: (a) => clamp(a, 0, 2 ** 32 - 1),
  retype: (a) => a,
};

/** By the type of the first argument. */
const OWN: Partial<Record<Scalar, typeof COMMON>> = {
  f32: { mul: (a, b) => a * b, div: (a, b) => a / b, rem: (a, b) => a % b },
  i32: { shr: (a, b) => a >> b },
  bool: { not: (a) => 1 - a },
};

export const evaluatorOf = (op: Operation, type: Scalar): Evaluate => OWN[type]?.[op] ?? COMMON[op]!;

export function countBits(mask: number): number {
  let count = 0;
  for (let rest = mask; rest !== 0; rest &= rest - 1) count++;
  return count;
}
