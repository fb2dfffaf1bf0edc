import { checkModule } from '../check/module.ts';
import { construct, dataOf, zeroOf, type Data } from '../model/data.ts';
import { atLine, CompileError } from '../model/error.ts';
import type { Statement } from '../model/ir.ts';
import { Depth, MAX_CALL_DEPTH, MAX_INLINED_DEPTH } from '../model/limits.ts';
import type { Function, Global } from '../model/program.ts';
import type { Type } from '../model/types.ts';
import { parseModule } from '../syntax/module.ts';
import { WASM_ATOMICS } from './atomics.ts';
import { Builder } from './builder.ts';
import { inside, type Context } from './context.ts';
import { removeDeadBranches } from './dead-branches.ts';
import { evaluate } from './expressions.ts';
import { declare, read, type Place } from './places.ts';
import { lowerBody, lowerDeclaration } from './statements.ts';

export interface LoweredKernel {
  readonly body: Statement[];
  readonly globals: readonly Global[];
  /** The bindings that the kernel may store to. */
  readonly written: number[];
  /** Those of them in which it may change an atomic. */
  readonly atomicallyWritten: ReadonlySet<number>;
  /** The line of the kernel's function. */
  readonly line: number;
}

function lowerFunction(context: Context, { body, result: type, returnsEarly }: Function): Data | undefined {
  const { ir } = context;
  if (returnsEarly) {
    const result = type && declare(ir, zeroOf(ir, type));
    ir.block((block) => lowerBody({ ...context, onReturn: { block, result } }, body));
    return result && read(ir, result);
  }
  const last = body.at(-1);
  if (last?.kind !== 'return') return void lowerBody(context, body);
  lowerBody(context, body.slice(0, -1));
  return last.value && atLine(last.line, () => evaluate(context, last.value!));
}

function inline(caller: Context, callee: Function, args: readonly Place[]): Data | undefined {
  return inside(caller, callee, args, (context) => lowerFunction(context, callee));
}

function buffer(ir: Builder, type: Type, binding: number, isInterleaved: boolean): Place {
  return {
    kind: 'memory',
    type,
    buffer: binding,
    address: ir.input('base', binding),
    offset: 0,
    period: 0,
    paddedSize: type.size,
    interleaved: isInterleaved ? 'whole' : 'no',
  };
}

/** Lowers `fn entry(index: u32, argument: u32)`, whose second parameter is optional, with every call inlined. */
export function lowerKernel(
  source: string,
  entry: string,
  interleaved: ReadonlySet<number>,
  atomics = WASM_ATOMICS,
): LoweredKernel {
  const { globals, functions } = checkModule(parseModule(source));
  const kernel = functions.get(entry);
  if (!kernel) throw new CompileError(`there is no function named ${entry}`, 1);
  const ir = new Builder();
  const context: Context = {
    ir,
    atomics,
    globals: new Map(),
    locals: new Map(),
    constants: new Map(),
    depth: new Depth(MAX_INLINED_DEPTH, 'nested expressions and statements, with calls inlined'),
    callDepth: new Depth(MAX_CALL_DEPTH, 'nested calls'),
    inline,
  };
  for (const global of globals) {
    const { declaration, binding, line } = global;
    const place =
      binding === undefined
        ? atLine(line, () => lowerDeclaration(context, global))
        : buffer(ir, declaration.type, binding, interleaved.has(binding));
    context.globals.set(declaration, place);
  }
  const inputs = [ir.input('invocation'), ir.input('argument')];
  const args = kernel.parameters.map(({ type }, at) => construct(ir, type, [dataOf(inputs[at])]));
  const result = atLine(kernel.line, () => inline(context, kernel, args));
  const body = ir.finish();
  removeDeadBranches(body);
  // A prefetch function's result is stored, or dead code elimination would remove its loads.
  if (result) body.push({ kind: 'store', address: ir.input('scratch'), offset: 0, words: [result.parts[0]] });
  // A GPU needs a buffer to be writable even if the only store to it is in dead code.
  const named = globals.filter(({ declaration }) => kernel.effects.writes.has(declaration));
  const written = [...new Set([...ir.written(), ...named.flatMap(({ binding }) => binding ?? [])])];
  return { body, globals, written, atomicallyWritten: ir.atomicallyWritten, line: kernel.line };
}
