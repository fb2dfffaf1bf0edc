import type * as wgsl from 'wgsl_reflect';
import { Unsupported } from '../error.ts';
import type { Scalar } from '../ir.ts';
import { ATOMICS } from './atomics.ts';
import { BUILTINS, OF_ANY_NUMBER } from './builtins.ts';
import type { Context } from './context.ts';
import { across, asFloats, assemble, bitcast, dataOf, zeroOf, type Data } from './data.ts';
import { binary, unary } from './operators.ts';
import { element, field, read, type Place } from './places.ts';
import { leavesOf, scalarsOf, sequenceType, typeOf, vectorType, type Type } from './types.ts';

/** The parser evaluates `const` initialisers itself, so a literal can be of any type. */
function literal({ ir }: Context, node: wgsl.LiteralExpr): Data {
  if (node.type.name === 'x32') {
    return { ...dataOf(ir.constant(node.scalarValue < 2 ** 31 ? 'i32' : 'u32', node.scalarValue)), untyped: true };
  }
  const type = typeOf(node.type);
  const value = node.value as wgsl.VectorData | wgsl.TypedData;
  const stored = (scalar: Scalar, offset: number): number => {
    const { buffer, offset: start } = value as wgsl.TypedData;
    return new (scalar === 'f32' ? Float32Array : Int32Array)(buffer, start + offset, 1)[0];
  };
  const parts = leavesOf(type).map(({ scalar, offset }, at) =>
    ir.constant(scalar, 'data' in value ? value.data[at] : stored(scalar, offset)),
  );
  return { kind: 'data', type, parts };
}

/** Of `vec3(…)` or `array(…)`, which take theirs from their arguments. */
function inferredType({ name, format }: wgsl.TemplateType, args: readonly Data[]): Type | undefined {
  if (format || args.length === 0 || !/^(vec\d|array)$/.test(name)) return undefined;
  const { type, parts } = args.find(({ untyped }) => !untyped) ?? args[0];
  return name === 'array' ? sequenceType('array', type, args.length) : vectorType(parts[0].type, Number(name[3]));
}

function construct(context: Context, node: wgsl.CreateExpr): Data {
  const args = (node.args ?? []).map((arg) => evaluate(context, arg));
  const inferred = inferredType(node.type as wgsl.TemplateType, args);
  const type = inferred ?? typeOf(node.type!);
  if (args.length === 0) return zeroOf(context.ir, type);
  const data = assemble(
    context.ir,
    type,
    args.flatMap(({ parts }) => parts),
  );
  return { ...data, untyped: inferred?.kind === 'vector' && args.every(({ untyped }) => untyped) };
}

function binaryExpression(context: Context, { operator, left, right }: wgsl.BinaryOperator): Data {
  const { ir } = context;
  const first = evaluate(context, left);
  if (operator !== '&&' && operator !== '||') return binary(ir, operator, first, evaluate(context, right));
  return dataOf(
    ir.shortCircuit(operator === '&&' ? 'and' : 'or', first.parts[0], () => evaluate(context, right).parts[0]),
  );
}

/** A pointer stays a place; anything else is read now, as WGSL evaluates it. */
export function operand(context: Context, node: wgsl.Expression): Place {
  const place = locate(context, node);
  const { operator, name } = node as wgsl.UnaryOperator & wgsl.VariableExpr;
  if (node.postfix) return read(context.ir, place);
  const isPointer = node.astNodeType === 'unaryOp' ? operator === '&' : context.names.has(`&${name}`);
  return isPointer ? place : read(context.ir, place);
}

/** Declares a `let` or a parameter. A name bound to a place is a pointer, which `&name` records. */
export function bind({ names }: Context, name: string, value: Place, isVariable = false): void {
  names.set(name, value.kind === 'data' ? { ...value, untyped: false } : value);
  if (value.kind === 'data' || isVariable) names.delete(`&${name}`);
  else names.set(`&${name}`, value);
}

export function call(context: Context, name: string, nodes: wgsl.Expression[] | null): Data | undefined {
  const { ir } = context;
  const inline = context.functionNamed(name);
  const builtin = BUILTINS.get(name);
  const atomic = ATOMICS.get(name);
  if (!inline && !builtin && !atomic) throw new Unsupported(`the function ${name}`);
  const args = (nodes ?? []).map((node) => operand(context, node));
  if (inline) return inline(args);
  if (builtin) {
    const given = args as Data[];
    const isOfFloats = !OF_ANY_NUMBER.test(name) || given.some(({ parts }) => parts[0].type === 'f32');
    return builtin(ir, ...given.map((arg) => (isOfFloats ? asFloats(ir, arg) : arg)));
  }
  if (args[0].kind !== 'memory') throw new Unsupported(`${name} outside a storage buffer`);
  return atomic!(ir, args[0], args[1] as Data);
}

function primary(context: Context, node: wgsl.Expression): Place {
  const { ir } = context;
  switch (node.astNodeType) {
    case 'literalExpr':
      return literal(context, node as wgsl.LiteralExpr);
    case 'constExpr':
    case 'varExpr': {
      const { name, initializer } = node as wgsl.ConstExpr;
      const place = context.names.get(name) ?? (initializer && locate(context, initializer));
      if (!place) throw new Unsupported(`the unknown name ${name}`);
      return place;
    }
    case 'createExpr':
    case 'typecastExpr':
      return construct(context, node as wgsl.CreateExpr);
    case 'bitcastExpr': {
      const { type, value } = node as wgsl.BitcastExpr;
      return across(ir, [evaluate(context, value)], (part) => bitcast(ir, part, scalarsOf(typeOf(type!))[0]));
    }
    case 'callExpr': {
      const { name, args } = node as wgsl.CallExpr;
      const result = call(context, name, args);
      if (!result) throw new Unsupported(`using the result of ${name}, which has none,`);
      return result;
    }
    case 'unaryOp': {
      const { operator, right } = node as wgsl.UnaryOperator;
      if (operator === '&' || operator === '*') return locate(context, right);
      return unary(ir, operator, evaluate(context, right));
    }
    case 'binaryOp':
      return binaryExpression(context, node as wgsl.BinaryOperator);
    default:
      throw new Unsupported(`the expression ${node.astNodeType}`);
  }
}

/** Where an expression's value is, without reading more of it than its postfixes pick. */
export function locate(context: Context, node: wgsl.Expression): Place {
  let place = primary(context, node);
  for (let next = node.postfix; next; next = next.postfix) {
    place =
      'index' in next
        ? element(context.ir, place, evaluate(context, (next as wgsl.ArrayIndex).index).parts[0])
        : field(context.ir, place, (next as wgsl.StringExpr).value);
  }
  return place;
}

export function evaluate(context: Context, node: wgsl.Expression): Data {
  return read(context.ir, locate(context, node));
}
