import type { Builder } from '../builder.ts';
import type { Operation, Scalar, Value } from '../ir.ts';
import { scalarsOf, vectorType, type Type } from './types.ts';

/** A WGSL value, broken into its scalars. */
export interface Data {
  readonly kind: 'data';
  readonly type: Type;
  readonly parts: readonly Value[];
  /** A whole-number literal with no suffix, or a vector of them, which takes the type of whatever it meets. */
  readonly untyped?: boolean;
}

/** A scalar or a vector, by the number of parts. */
export function dataOf(...parts: Value[]): Data {
  return { kind: 'data', type: vectorType(parts[0].type, parts.length), parts };
}

export function zeroOf(ir: Builder, type: Type): Data {
  return { kind: 'data', type, parts: scalarsOf(type).map((scalar) => ir.constant(scalar, 0)) };
}

/** WGSL's value conversion, as in `f32(x)`. */
export function convert(ir: Builder, value: Value, to: Scalar): Value {
  const from = value.type;
  if (from === to) return value;
  if (to === 'bool') return ir.op('ne', value, ir.constant(from, 0));
  if (from === 'bool') return ir.op('select', ir.constant(to, 1), ir.constant(to, 0), value);
  if (to === 'f32') return ir.typed('toF32', to, [value]);
  if (from === 'f32') return ir.typed(to === 'i32' ? 'toI32' : 'toU32', to, [value]);
  return ir.typed('retype', to, [value]);
}

export function bitcast(ir: Builder, value: Value, to: Scalar): Value {
  if (value.type === to) return value;
  const fromFloat: Operation = value.type === 'f32' ? 'bitsOfFloat' : 'retype';
  return ir.typed(to === 'f32' ? 'floatOfBits' : fromFloat, to, [value]);
}

/** Gives parts the scalar types of `type`. A single part fills them all. */
export function assemble(ir: Builder, type: Type, parts: readonly Value[]): Data {
  const converted = scalarsOf(type).map((scalar, at) => convert(ir, parts[at] ?? parts[0], scalar));
  return { kind: 'data', type, parts: converted };
}

/** Whole-number literals become floats; anything else stays as it is. */
export function asFloats(ir: Builder, data: Data): Data {
  return data.untyped ? dataOf(...data.parts.map((part) => convert(ir, part, 'f32'))) : data;
}

/** Applies a scalar function across operands, spreading scalars over vectors and typing untyped literals. */
export function across(ir: Builder, operands: readonly Data[], apply: (...parts: Value[]) => Value): Data {
  const scalar = (operands.find((operand) => !operand.untyped) ?? operands[0]).parts[0].type;
  const widest = operands.reduce((a, b) => (b.parts.length > a.parts.length ? b : a));
  const partOf = ({ parts, untyped }: Data, at: number): Value =>
    untyped ? convert(ir, parts[at] ?? parts[0], scalar) : (parts[at] ?? parts[0]);
  const parts = widest.parts.map((_, at) => apply(...operands.map((operand) => partOf(operand, at))));
  if (widest.type.kind === 'matrix') return { kind: 'data', type: widest.type, parts };
  return { ...dataOf(...parts), untyped: parts[0].type !== 'bool' && operands.every((operand) => operand.untyped) };
}
