import type { Builder } from '../builder.ts';
import { Unsupported } from '../error.ts';
import type { Operation, Value } from '../ir.ts';
import { across, asFloats, convert, dataOf, type Data } from './data.ts';
import { sequenceType, type SequenceType } from './types.ts';

type Binary = (ir: Builder, a: Value, b: Value) => Value;

const plain =
  (op: Operation): Binary =>
  (ir, a, b) =>
    ir.op(op, a, b);

/** WebAssembly traps where WGSL defines the result as that of dividing by one. */
function safeDivisor(ir: Builder, a: Value, b: Value): Value {
  if (b.op === 'constant' && b.immediate > 0) return b;
  const is = (value: Value, number: number): Value => ir.op('eq', value, ir.constant(value.type, number));
  const traps = a.type === 'i32' ? ir.op('or', is(b, 0), ir.op('and', is(a, -(2 ** 31)), is(b, -1))) : is(b, 0);
  return ir.op('select', ir.constant(b.type, 1), b, traps);
}

const BINARY: Record<string, Binary> = {
  '+': plain('add'),
  '-': plain('sub'),
  '*': plain('mul'),
  '/': (ir, a, b) => ir.op('div', a, a.type === 'f32' ? b : safeDivisor(ir, a, b)),
  '%': (ir, a, b) =>
    a.type === 'f32'
      ? ir.op('sub', a, ir.op('mul', b, ir.op('trunc', ir.op('div', a, b))))
      : ir.op('rem', a, safeDivisor(ir, a, b)),
  '&': plain('and'),
  '|': plain('or'),
  '^': plain('xor'),
  '<<': plain('shl'),
  '>>': plain('shr'),
  '==': plain('eq'),
  '!=': plain('ne'),
  '<': plain('lt'),
  '<=': plain('le'),
  '>': (ir, a, b) => ir.op('lt', b, a),
  '>=': (ir, a, b) => ir.op('le', b, a),
};

export function dot(ir: Builder, a: readonly Value[], b: readonly Value[]): Value {
  return a.map((part, at) => ir.op('mul', part, b[at])).reduce((sum, term) => ir.op('add', sum, term));
}

export function columnsOf({ type, parts }: Data): Value[][] {
  const rows = parts.length / (type as SequenceType).count;
  return Array.from({ length: parts.length / rows }, (_, at) => parts.slice(at * rows, (at + 1) * rows));
}

export function rowsOf(matrix: Data): Value[][] {
  const columns = columnsOf(matrix);
  return columns[0].map((_, row) => columns.map((column) => column[row]));
}

export function matrixOf(columns: Value[][]): Data {
  const type = sequenceType('matrix', dataOf(...columns[0]).type, columns.length);
  return { kind: 'data', type, parts: columns.flat() };
}

function matrixProduct(ir: Builder, a: Data, b: Data): Data {
  if (a.type.kind === 'vector') return dataOf(...columnsOf(b).map((column) => dot(ir, a.parts, column)));
  const transform = (vector: readonly Value[]): Value[] => rowsOf(a).map((row) => dot(ir, row, vector));
  return b.type.kind === 'vector' ? dataOf(...transform(b.parts)) : matrixOf(columnsOf(b).map(transform));
}

export function binary(ir: Builder, operator: string, a: Data, b: Data): Data {
  const kinds = [a.type.kind, b.type.kind];
  if (operator === '*' && kinds.includes('matrix') && !kinds.includes('scalar'))
    return matrixProduct(ir, asFloats(ir, a), asFloats(ir, b));
  const apply = BINARY[operator];
  if (!apply) throw new Unsupported(`the operator ${operator}`);
  const isShift = operator === '<<' || operator === '>>';
  if (isShift && a.untyped)
    return dataOf(...b.parts.map((part, at) => apply(ir, a.parts[at] ?? a.parts[0], convert(ir, part, 'u32'))));
  return across(ir, [a, b], (x, y) => {
    if (x.type !== y.type && !isShift) throw new Unsupported(`${x.type} ${operator} ${y.type}`);
    return apply(ir, x, y);
  });
}

export function unary(ir: Builder, operator: string, operand: Data): Data {
  return across(ir, [operand], (part) => {
    if (operator === '!') return ir.op('not', part);
    if (operator === '~') return ir.op('xor', part, ir.constant(part.type, -1));
    return part.type === 'f32' || part.op === 'constant'
      ? ir.op('neg', part)
      : ir.op('sub', ir.constant(part.type, 0), part);
  });
}
