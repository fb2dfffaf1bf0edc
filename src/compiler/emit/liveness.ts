/** Which variables the inactive lanes still need, by backward data flow over the structured control flow. */
import type { Block, Loop, Statement, Value, Variable } from '../model/ir.ts';

type Variables = ReadonlySet<Variable>;

/**
 * For each arm of a branch and each body of a block: the variables that are live where the lanes that do not run it wait.
 * That is the start of the second arm during the first, and otherwise the end of the branch or block.
 */
export function findHeld(program: Statement[], uses: ReadonlyMap<Value, number>): Map<Statement[], Variables> {
  const held = new Map<Statement[], Variables>();
  const atLoops = new Map<Loop, Variables>();
  let hasGrown = true;

  const after = (block: Block): Variables => held.get(block.body)!;

  function liveBefore(body: Statement[], atEnd: Variables): Set<Variable> {
    let live = new Set(atEnd);
    for (const statement of body.toReversed()) {
      if (statement.kind === 'get' && uses.has(statement.result)) live.add(statement.variable);
      else if (statement.kind === 'assign') live.delete(statement.variable);
      else if (statement.kind === 'exit') live = new Set(after(statement.block));
      else if (statement.kind === 'block') {
        held.set(statement.body, live);
        live = liveBefore(statement.body, live);
      } else if (statement.kind === 'loop') {
        const known = atLoops.get(statement) ?? new Set();
        live = liveBefore(statement.body, known);
        hasGrown ||= live.size > known.size;
        atLoops.set(statement, new Set(live));
      } else if (statement.kind === 'if') {
        const [first, second] = statement.arms;
        const atSecond = liveBefore(second, live);
        held.set(first, atSecond).set(second, live);
        live = liveBefore(first, live);
        for (const variable of atSecond) live.add(variable);
      }
    }
    return live;
  }

  while (hasGrown) {
    hasGrown = false;
    liveBefore(program, new Set());
  }
  return held;
}
