import { across, bitcast, construct, dataOf, type Data } from '../model/data.ts';
import { CompileError, Invalid, Unsupported } from '../model/error.ts';
import type { Value } from '../model/ir.ts';
import type { Expression, Invocation } from '../model/program.ts';
import { scalarOf } from '../model/types.ts';
import { BUILTINS } from '../scalarize/builtins.ts';
import { binary, unary } from '../scalarize/operators.ts';
import type { Context } from './context.ts';
import { libraryFunction } from './library.ts';
import { child, element, read, type Memory, type Place } from './places.ts';

function constant({ ir, constants }: Context, value: Data): Data {
  let data = constants.get(value);
  if (!data) {
    data = { ...value, parts: value.parts.map(({ type, immediate }) => ir.constant(type, immediate)) };
    constants.set(value, data);
  }
  return data;
}

function binaryExpression(context: Context, operator: string, left: Expression, right: Expression): Data {
  const { ir } = context;
  const first = evaluate(context, left);
  if (operator !== '&&' && operator !== '||') return binary(ir, operator, first, evaluate(context, right));
  return dataOf(
    ir.shortCircuit(operator === '&&' ? 'and' : 'or', first.parts[0], () => evaluate(context, right).parts[0]),
  );
}

/** Inlines a function of the library for each component. */
function callLibrary(context: Context, name: string, args: readonly Data[]): Data {
  const callee = libraryFunction(name);
  if (!callee) throw new Unsupported(`the function ${name}`);
  const apply = (...parts: Value[]): Value =>
    context.inline(
      context,
      callee,
      parts.map((part) => dataOf(part)),
    )!.parts[0];
  try {
    return across(args, apply);
  } catch (error) {
    // The error should have the caller's line, not the library's.
    throw error instanceof CompileError ? new Invalid(error.reason) : error;
  }
}

export function call(context: Context, node: Invocation): Data | undefined {
  const args = node.args.map((arg) => operand(context, arg));
  if (node.kind === 'call') return context.inline(context, node.callee, args);
  const atomic = context.atomics.get(node.name);
  if (atomic) return atomic(context.ir, args[0] as Memory, args[1] as Data);
  return BUILTINS.get(node.name)?.(context.ir, ...(args as Data[])) ?? callLibrary(context, node.name, args as Data[]);
}

function placeOf(context: Context, node: Expression): Place {
  const { ir } = context;
  switch (node.kind) {
    case 'constant':
      return constant(context, node.value);
    case 'name':
      return context.locals.get(node.declaration) ?? context.globals.get(node.declaration)!;
    case 'construct': {
      const args = node.args.map((arg) => evaluate(context, arg));
      ir.operations.spend(args.reduce((sum, { parts }) => sum + parts.length, 0));
      return construct(ir, node.type, args);
    }
    case 'bitcast':
      return across([evaluate(context, node.operand)], (part) => bitcast(ir, part, scalarOf(node.type)!));
    case 'call':
    case 'builtin':
      return call(context, node)!;
    case 'unary':
      return unary(ir, node.operator, evaluate(context, node.operand));
    case 'binary':
      return binaryExpression(context, node.operator, node.left, node.right);
    case 'index':
      return element(ir, locate(context, node.base), evaluate(context, node.index).parts[0]);
    case 'member':
      return child(locate(context, node.base), node.at);
    case 'swizzle': {
      const base = locate(context, node.base);
      return dataOf(...node.components.map((at) => read(ir, child(base, at)).parts[0]));
    }
  }
}

/** Finds where an expression's value is, without loading it. So `a[i].x` loads one word, not the whole element. */
export function locate(context: Context, node: Expression): Place {
  context.ir.operations.spend(1);
  context.depth.enter();
  const place = placeOf(context, node);
  context.depth.leave();
  return place;
}

export function evaluate(context: Context, node: Expression): Data {
  return read(context.ir, locate(context, node));
}

/** An argument, or the value of a `let`. A pointer stays a place, and anything else is loaded now. */
export function operand(context: Context, node: Expression): Place {
  return node.type.kind === 'pointer' ? locate(context, node) : evaluate(context, node);
}
