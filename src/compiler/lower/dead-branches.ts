/**
 * Constant propagation through variables, which empties the branches that cannot be taken. The builder cannot do it in
 * a loop, as it has not yet seen whether the rest of the loop assigns the variable.
 */
import { bodiesOf, flatten, type Statement, type Value, type Variable } from '../model/ir.ts';

const OPERATIONS: Partial<Record<Value['op'], (a: number, b: number) => number>> = {
  and: (a, b) => (a & b) >>> 0,
  or: (a, b) => (a | b) >>> 0,
  shl: (a, b) => (a << b) >>> 0,
  eq: (a, b) => Number(a === b),
  ne: (a, b) => Number(a !== b),
};

export function removeDeadBranches(program: Statement[]): void {
  const assignments = new Map<Variable, number>();
  for (const statement of flatten(program))
    if (statement.kind === 'assign')
      assignments.set(statement.variable, (assignments.get(statement.variable) ?? 0) + 1);
  const known = new Map<Value | Variable, number | undefined>();

  function numberOf(value: Value): number | undefined {
    if (value.type !== 'u32' && value.type !== 'bool') return undefined;
    return value.op === 'constant' ? value.immediate : known.get(value);
  }

  function fold({ op, type, args }: Value): number | undefined {
    const [a, b] = args.map(numberOf);
    if (type === 'bool' && op === 'and' && (a === 0 || b === 0)) return 0;
    if (type === 'bool' && op === 'not' && a !== undefined) return 1 - a;
    return a === undefined || b === undefined ? undefined : OPERATIONS[op]?.(a, b);
  }

  function visit(body: Statement[]): void {
    for (const [at, statement] of body.entries()) {
      if (statement.kind === 'define') known.set(statement.value, fold(statement.value));
      if (statement.kind === 'get') known.set(statement.result, known.get(statement.variable));
      if (statement.kind === 'assign' && assignments.get(statement.variable) === 1)
        known.set(statement.variable, numberOf(statement.value));
      const condition = statement.kind === 'if' ? numberOf(statement.condition) : undefined;
      const bodies = bodiesOf(statement);
      if (condition !== undefined) {
        bodies[condition].length = 0;
        if (bodies[1 - condition].at(-1)?.kind === 'exit') body.length = at + 1;
      }
      bodies.forEach(visit);
    }
  }
  visit(program);
}
