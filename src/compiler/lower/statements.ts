import type * as wgsl from 'wgsl_reflect';
import { CompileError, Unsupported } from '../error.ts';
import type { Block } from '../ir.ts';
import { nested, type Body, type Context } from './context.ts';
import { assemble, dataOf, zeroOf, type Data } from './data.ts';
import { bind, call, evaluate, locate, operand } from './expressions.ts';
import { binary } from './operators.ts';
import { declare, read, write, type Place } from './places.ts';
import { typeOf } from './types.ts';

function initialValue(context: Context, { type, value }: wgsl.Var | wgsl.Let): Data {
  if (!value) return zeroOf(context.ir, typeOf(type!));
  const data = evaluate(context, value);
  return type && data.untyped ? assemble(context.ir, typeOf(type), data.parts) : data;
}

function update({ ir }: Context, place: Place, operator: string, value: Data): void {
  const result = operator ? binary(ir, operator, read(ir, place), value) : value;
  write(ir, place, assemble(ir, place.type, result.parts).parts);
}

function assignment(context: Context, { variable, operator, value }: wgsl.Assign): void {
  if ((variable as wgsl.VariableExpr).name === '_') return void locate(context, value);
  update(context, locate(context, variable), operator.slice(0, -1), evaluate(context, value));
}

function conditional(context: Context, [first, ...rest]: (wgsl.If | wgsl.ElseIf)[], otherwise: Body): void {
  if (!first) return lowerBody(nested(context), otherwise);
  context.ir.branch(
    evaluate(context, first.condition).parts[0],
    () => lowerBody(nested(context), first.body),
    () => conditional(context, rest, otherwise),
  );
}

/** The counter is declared inside the block that `break` leaves, so it stays the same in every lane that is running. */
function repetition(outer: Context, node: Partial<wgsl.For>): void {
  const { ir } = outer;
  ir.block((onBreak) => {
    const context = nested(outer, { onBreak });
    if (node.init) lowerBody(context, [node.init]);
    const test = (): void => {
      if (node.condition) ir.branch(ir.op('not', evaluate(context, node.condition).parts[0]), () => ir.exit(onBreak));
    };
    // V8 lifts out of a loop only what comes before its first way out, so the test goes last.
    test();
    ir.loop(() => {
      ir.block((onContinue) => lowerBody(nested(context, { onContinue }), node.body!));
      if (node.increment) lowerBody(context, [node.increment]);
      test();
    });
  });
}

function selection(outer: Context, { condition, cases }: wgsl.Switch): void {
  const { ir } = outer;
  const value = evaluate(outer, condition);
  const selectorsOf = (each: wgsl.SwitchCase): wgsl.Expression[] => (each as wgsl.Case).selectors ?? [];
  const otherwise = cases.find(
    (each) => each.astNodeType === 'default' || selectorsOf(each).some(({ astNodeType }) => astNodeType === 'default'),
  );
  ir.block((onBreak) => {
    for (const each of cases.filter((other) => other !== otherwise)) {
      const matches = selectorsOf(each).map((selector) => binary(ir, '==', value, evaluate(outer, selector)).parts[0]);
      ir.branch(
        matches.reduce((a, b) => ir.op('or', a, b)),
        () => {
          lowerBody(nested(outer, { onBreak }), each.body);
          ir.exit(onBreak);
        },
      );
    }
    lowerBody(nested(outer, { onBreak }), otherwise?.body ?? []);
  });
}

function leave({ ir }: Context, block: Block | undefined, keyword: string): void {
  if (!block) throw new Unsupported(`${keyword} outside a loop`);
  ir.exit(block);
}

function lowerStatement(context: Context, node: wgsl.Statement): void {
  const { ir } = context;
  switch (node.astNodeType) {
    case 'const':
      return void context.names.set((node as wgsl.Const).name, evaluate(context, (node as wgsl.Const).value));
    case 'let': {
      const { name, type, value } = node as wgsl.Let;
      const isTyped = type && type.name !== 'ptr';
      return bind(context, name, isTyped ? initialValue(context, node as wgsl.Let) : operand(context, value!));
    }
    case 'var':
      return bind(context, (node as wgsl.Var).name, declare(ir, initialValue(context, node as wgsl.Var)), true);
    case 'assign':
      return assignment(context, node as wgsl.Assign);
    case 'increment': {
      const { variable, operator } = node as wgsl.Increment;
      return update(context, locate(context, variable), operator[0], {
        ...dataOf(ir.constant('i32', 1)),
        untyped: true,
      });
    }
    case 'call':
      return void call(context, (node as wgsl.Call).name, (node as wgsl.Call).args);
    case 'if': {
      const first = node as wgsl.If;
      return conditional(context, [first, ...(first.elseif ?? [])], first.else ?? []);
    }
    case 'switch':
      return selection(context, node as wgsl.Switch);
    case 'for':
    case 'while':
    case 'loop':
      return repetition(context, node as wgsl.For);
    case 'break':
      return leave(context, context.onBreak, 'break');
    case 'continue':
      return leave(context, context.onContinue, 'continue');
    case 'return': {
      const { block, result } = context.onReturn!;
      if (result) update(context, result, '', evaluate(context, (node as wgsl.Return).value));
      return ir.exit(block);
    }
    default:
      throw new Unsupported(`the statement ${node.astNodeType}`);
  }
}

/** Runs part of the lowering, and gives a line to whatever it refuses. */
export function atLine<T>(line: number, lower: () => T): T {
  try {
    return lower();
  } catch (error) {
    throw error instanceof Unsupported ? new CompileError(error.message, line) : error;
  }
}

export function lowerBody(context: Context, body: Body): void {
  for (const node of body) {
    if ('astNodeType' in node) atLine(node.line, () => lowerStatement(context, node));
    else lowerBody(nested(context), node);
  }
}
