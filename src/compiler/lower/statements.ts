import { isLarge, zeroOf } from '../model/data.ts';
import { withLine } from '../model/error.ts';
import type { Body, Declare, Expression, Loop, Statement, Switch } from '../model/program.ts';
import { binary } from '../scalarize/operators.ts';
import { inside, type Context } from './context.ts';
import { call, evaluate, locate, operand } from './expressions.ts';
import { declare, read, write, type Place } from './places.ts';

/** The place of a new `let` or `var`. */
export function lowerDeclaration(context: Context, { declaration, value }: Declare): Place {
  if (declaration.kind === 'let') return operand(context, value!);
  const initial = value ? evaluate(context, value) : zeroOf(context.ir, declaration.type);
  // A large variable that never changes is treated as a `let`, so that it can be a lookup table.
  if (declaration.mayChange || !isLarge(declaration.type)) return declare(context.ir, initial);
  if (!value) context.ir.operations.spend(initial.parts.length);
  return initial;
}

function lowerAssignment(context: Context, target: Expression, operator: string, value: Expression): void {
  const { ir } = context;
  const place = locate(context, target);
  // A compound assignment reads its target first, as the right side may call a function that changes it.
  const old = operator ? read(ir, place) : undefined;
  const data = evaluate(context, value);
  write(ir, place, (old ? binary(ir, operator, old, data) : data).parts);
}

function lowerLoop(outer: Context, { init, condition, update, body }: Loop): void {
  const { ir } = outer;
  ir.block((onBreak) => {
    const context = { ...outer, onBreak };
    lowerBody(context, init);
    const test = (): void => {
      if (condition) ir.branch(ir.op('not', evaluate(context, condition).parts[0]), () => ir.exit(onBreak));
    };
    // Loop inversion: V8 hoists invariant code only from before a loop's first exit, so the test goes last.
    test();
    ir.loop(() => {
      ir.block((onContinue) => lowerBody({ ...context, onContinue }, body));
      lowerBody(context, update);
      test();
    });
  });
}

function lowerSwitch(outer: Context, node: Switch): void {
  const { ir } = outer;
  const value = evaluate(outer, node.value);
  ir.block((onBreak) => {
    const context = { ...outer, onBreak };
    for (const { selectors, body } of node.cases) {
      const matches = selectors.map((selector) => binary(ir, '==', value, evaluate(outer, selector)).parts[0]);
      ir.branch(
        matches.reduce((a, b) => ir.op('or', a, b)),
        () => {
          lowerBody(context, body);
          ir.exit(onBreak);
        },
      );
    }
    lowerBody(context, node.otherwise);
  });
}

/** The returns of a function that is called last are its caller's, so a chain of such calls copies its result once. */
function lowerReturn(context: Context, value: Expression | undefined): void {
  const { block, result } = context.onReturn!;
  if (value?.kind === 'call' && value.callee.returnsEarly) {
    const args = value.args.map((arg) => operand(context, arg));
    return inside(context, value.callee, args, (callee) => lowerBody(callee, value.callee.body));
  }
  if (result) write(context.ir, result, evaluate(context, value!).parts);
  context.ir.exit(block);
}

function lowerStatement(context: Context, node: Statement): void {
  const { ir } = context;
  switch (node.kind) {
    case 'declare':
      return void context.locals.set(node.declaration, lowerDeclaration(context, node));
    case 'assign':
      return lowerAssignment(context, node.target, node.operator, node.value);
    case 'phony':
      return void locate(context, node.value);
    case 'call':
    case 'builtin':
      return void call(context, node);
    case 'if':
      return ir.branch(
        evaluate(context, node.condition).parts[0],
        () => lowerBody(context, node.whenTrue),
        () => lowerBody(context, node.whenFalse),
      );
    case 'switch':
      return lowerSwitch(context, node);
    case 'loop':
      return lowerLoop(context, node);
    case 'break':
      return ir.exit(context.onBreak!);
    case 'continue':
      return ir.exit(context.onContinue!);
    case 'return':
      return lowerReturn(context, node.value);
  }
}

export function lowerBody(context: Context, body: Body): void {
  for (const node of body) {
    try {
      context.ir.operations.spend(1);
      context.depth.enter();
      lowerStatement(context, node);
      context.depth.leave();
    } catch (error) {
      throw withLine(error, node.line);
    }
  }
}
