import {
  bodiesOf,
  flatten,
  resultsOf,
  termsOf,
  type Assign,
  type Block,
  type If,
  type Row,
  type Statement,
  type Value,
  type Variable,
} from '../model/ir.ts';
import { findHeld } from './liveness.ts';

export interface Analysis {
  /** How often each value is used by live code. A dead value is absent. */
  readonly uses: ReadonlyMap<Value, number>;
  readonly liveVariables: ReadonlySet<Variable>;
  /** What can differ between lanes. A block is varying if lanes can diverge inside it and reconverge at its end. */
  readonly varying: ReadonlySet<Value | Variable | Block>;
  /** Assignments that need predication, as an inactive lane may read the variable later. */
  readonly masked: ReadonlySet<Assign>;
  /** Variables that are better kept in memory than left to the engine's register allocator. */
  readonly spilled: ReadonlySet<Variable>;
}

/** Four lanes compute a gather's addresses from its terms, wherever they need them. So each term counts as two uses. */
function usesOf({ address }: Row, lanes: 1 | 4): Value[] {
  return lanes === 1 ? [address] : termsOf(address).flatMap(({ value }) => [value, value]);
}

function rootsOf(statement: Statement, lanes: 1 | 4): readonly Value[] {
  switch (statement.kind) {
    case 'store':
      return [...usesOf(statement, lanes), ...statement.words.filter((word) => typeof word === 'object')];
    case 'atomic':
      return [...usesOf(statement, lanes), ...statement.args];
    case 'if':
      return [statement.condition];
    default:
      return [];
  }
}

/** Liveness, for dead code elimination: marks everything that a store, an atomic or a branch depends on. */
function findLive(statements: Statement[], lanes: 1 | 4): Pick<Analysis, 'uses' | 'liveVariables'> {
  const inputs = new Map<Value | Variable, (Value | Variable)[]>();
  for (const statement of statements) {
    if (statement.kind === 'define') inputs.set(statement.value, [...statement.value.args]);
    if (statement.kind === 'get') inputs.set(statement.result, [statement.variable]);
    if (statement.kind === 'load') resultsOf(statement).forEach((word) => inputs.set(word, usesOf(statement, lanes)));
    if (statement.kind === 'assign') {
      if (!inputs.has(statement.variable)) inputs.set(statement.variable, []);
      inputs.get(statement.variable)!.push(statement.value);
    }
  }
  const uses = new Map<Value, number>();
  const liveVariables = new Set<Variable>();
  const pending: (Value | Variable)[] = statements.flatMap((statement) => rootsOf(statement, lanes));
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (!('op' in next ? uses.has(next) : liveVariables.has(next)))
      for (const input of inputs.get(next) ?? []) pending.push(input);
    if ('op' in next) uses.set(next, (uses.get(next) ?? 0) + 1);
    else liveVariables.add(next);
  }
  return { uses, liveVariables };
}

/** Lanes run an aligned group of four indices, so the index is uniform once its low two bits are shifted out. */
function isGroupIndex({ op, args: [index, bits] }: Value): boolean {
  return op === 'shr' && index.op === 'invocation' && bits.op === 'constant' && (bits.immediate & 31) >= 2;
}

/** A branch or a block, and the arm or body of it that holds a statement. */
interface Enclosing {
  readonly construct: If | Block;
  readonly body: Statement[];
}

/** Uniformity analysis: propagates divergence from the invocation index, to a fixed point. */
function findVarying(program: Statement[], uses: Analysis['uses']): Pick<Analysis, 'varying' | 'masked'> {
  const varying = new Set<Value | Variable | Block>([...uses.keys()].filter((value) => value.op === 'invocation'));
  const masked = new Set<Assign>();
  const held = findHeld(program, uses);
  /** The blocks that lanes may have left by the statement that is being visited. */
  const left = new Set<Block>();
  const diverges = ({ construct }: Enclosing): boolean =>
    varying.has(construct.kind === 'if' ? construct.condition : construct);
  const holds = (each: Enclosing, variable: Variable): boolean =>
    diverges(each) && (each.construct.kind === 'if' || left.has(each.construct)) && held.get(each.body)!.has(variable);

  function visit(statement: Statement, around: Enclosing[]): void {
    switch (statement.kind) {
      case 'define':
        if (statement.value.args.some((arg) => varying.has(arg)) && !isGroupIndex(statement.value))
          varying.add(statement.value);
        return;
      case 'get':
        if (varying.has(statement.variable)) varying.add(statement.result);
        return;
      case 'assign':
        if (around.some((each) => holds(each, statement.variable))) masked.add(statement);
        if (masked.has(statement) || varying.has(statement.value)) varying.add(statement.variable);
        return;
      case 'load':
        if (varying.has(statement.address)) resultsOf(statement).forEach((word) => varying.add(word));
        return;
      case 'atomic':
        varying.add(statement.result);
        return;
      case 'exit':
        if (around.slice(around.findIndex((each) => each.construct === statement.block)).some(diverges))
          varying.add(statement.block);
        return void left.add(statement.block);
      case 'loop':
        for (const { construct } of around) if (construct.kind === 'block') left.add(construct);
        return statement.body.forEach((inner) => visit(inner, around));
      case 'if':
      case 'block':
        for (const body of bodiesOf(statement)) {
          const inside = [...around, { construct: statement, body }];
          for (const inner of body) visit(inner, inside);
        }
    }
  }

  for (let known = -1; known !== varying.size + masked.size;) {
    known = varying.size + masked.size;
    left.clear();
    for (const statement of program) visit(statement, []);
  }
  return { varying, masked };
}

/** A branch or a loop can change this many variables before they stop fitting in registers. */
const MAX_MERGED = 30;

/**
 * Where paths join, each variable that one of them changed needs a phi. V8 gives a phi that has no register a stack slot
 * of its own, and copies it from slot to slot at every join, on every path. In deep nests that is a third of the time.
 */
function findSpilled(body: Statement[], liveVariables: ReadonlySet<Variable>): Set<Variable> {
  const declaredAt = new Map<Variable, number>();
  const spilled = new Set<Variable>();
  function changedBy(statement: Statement): Variable[] {
    if (statement.kind === 'assign' && liveVariables.has(statement.variable)) {
      if (!declaredAt.has(statement.variable)) declaredAt.set(statement.variable, declaredAt.size);
      return [statement.variable];
    }
    const declared = declaredAt.size;
    const changed = new Set(bodiesOf(statement).flat().flatMap(changedBy));
    const merged = [...changed].filter((variable) => declaredAt.get(variable)! < declared);
    if (merged.length > MAX_MERGED) for (const variable of merged) spilled.add(variable);
    return merged;
  }
  body.forEach(changedBy);
  return spilled;
}

/** With one lane nothing varies, and the same emitter produces plain scalar code. */
export function analyse(body: Statement[], lanes: 1 | 4): Analysis {
  const used = findLive(flatten(body), lanes);
  const live = { ...used, spilled: findSpilled(body, used.liveVariables) };
  if (lanes === 1) return { ...live, varying: new Set(), masked: new Set() };
  return { ...live, ...findVarying(body, live.uses) };
}
