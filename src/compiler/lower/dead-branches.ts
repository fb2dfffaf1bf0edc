/**
 * Constant propagation through variables, which empties the branches that cannot be taken. The builder cannot do it in
 * a loop, as it has not yet seen whether the rest of the loop assigns the variable.
 */
import { bodiesOf, flatten, type Statement, type Value, type Variable } from '../model/ir.ts';
import { fold } from './simplify.ts';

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

  function evaluate(value: Value): number | undefined {
    const numbers = value.args.map(numberOf);
    if (value.type === 'bool' && value.op === 'and' && numbers.includes(0)) return 0;
    return numbers.includes(undefined) ? undefined : fold(value, numbers as number[]);
  }

  function visit(body: Statement[]): void {
    for (const [at, statement] of body.entries()) {
      if (statement.kind === 'define') known.set(statement.value, evaluate(statement.value));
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
