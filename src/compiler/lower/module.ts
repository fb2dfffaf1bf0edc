import type * as wgsl from 'wgsl_reflect';
import { Builder } from '../builder.ts';
import { CompileError, Unsupported } from '../error.ts';
import type { Statement, Value } from '../ir.ts';
import { parse } from '../parse.ts';
import { nested, type Body, type Context } from './context.ts';
import { across, assemble, dataOf, zeroOf, type Data } from './data.ts';
import { bind, evaluate } from './expressions.ts';
import { LIBRARY } from './library.ts';
import { declare, read, type Place } from './places.ts';
import { atLine, lowerBody } from './statements.ts';
import { typeOf } from './types.ts';

export interface LoweredKernel {
  readonly body: Statement[];
  /** The bindings that the kernel may store to. */
  readonly written: number[];
}

function hasReturn(body: Body | null | undefined): boolean {
  return (body ?? []).some((node) => {
    if (!('astNodeType' in node)) return hasReturn(node);
    const { body: inner, elseif, else: otherwise, cases } = node as wgsl.If & wgsl.Switch;
    return node.astNodeType === 'return' || [inner, elseif, otherwise, cases].some(hasReturn);
  });
}

function inline(globals: Context, node: wgsl.Function, args: Place[]): Data | undefined {
  const { ir } = globals;
  const context = nested(globals);
  node.args.forEach(({ name, type }, at) => {
    const arg = args[at];
    bind(context, name, arg.kind === 'data' ? assemble(ir, typeOf(type), arg.parts) : arg);
  });
  const type = node.returnType ? typeOf(node.returnType) : undefined;
  const last = node.body.at(-1) as wgsl.Return | undefined;
  const leading = last?.astNodeType === 'return' ? node.body.slice(0, -1) : node.body;
  if (!hasReturn(leading)) {
    lowerBody(context, leading);
    return type && atLine(last!.line, () => assemble(ir, type, evaluate(context, last!.value).parts));
  }
  const result = type && declare(ir, zeroOf(ir, type));
  ir.block((block) => lowerBody({ ...context, onReturn: { block, result } }, node.body));
  return result && read(ir, result);
}

let library: ReadonlyMap<string, wgsl.Function> | undefined;

/** A function of the library, applied to each part of its arguments. */
function fromLibrary(ir: Builder, name: string): ReturnType<Context['functionNamed']> {
  library ??= new Map((parse(LIBRARY) as wgsl.Function[]).map((node) => [node.name, node]));
  const node = library.get(name);
  const context: Context = { ir, names: new Map(), functionNamed: (inner) => fromLibrary(ir, inner) };
  const apply = (...parts: Value[]): Value =>
    inline(
      context,
      node!,
      parts.map((part) => dataOf(part)),
    )!.parts[0];
  return node && ((args) => ({ ...across(ir, args as Data[], apply), untyped: false }));
}

function buffer(ir: Builder, node: wgsl.Var, interleaved: ReadonlySet<number>): Place {
  if (node.storage !== 'storage' && node.storage !== 'uniform') throw new Unsupported(`var<${node.storage}>`);
  const binding = Number(node.attributes?.find(({ name }) => name === 'binding')?.value);
  const type = typeOf(node.type!);
  return {
    kind: 'memory',
    type,
    buffer: binding,
    address: ir.input('base', binding),
    offset: 0,
    period: 0,
    room: type.size,
    interleaved: interleaved.has(binding) ? 'whole' : 'no',
  };
}

/** Lowers `fn entry(index: u32, argument: u32)`, whose second parameter is optional, with every call inlined. */
export function lowerKernel(source: string, entry: string, interleaved: ReadonlySet<number>): LoweredKernel {
  const ir = new Builder();
  const functions = new Map<string, wgsl.Function>();
  const globals: Context = {
    ir,
    names: new Map(),
    functionNamed: (name) => {
      const node = functions.get(name);
      return node ? (args) => inline(globals, node, args) : fromLibrary(ir, name);
    },
  };
  for (const node of parse(source)) {
    const { name } = node as wgsl.Function;
    atLine(node.line, () => {
      if (node.astNodeType === 'function') functions.set(name, node as wgsl.Function);
      else if ((node as wgsl.Var).storage === 'private') lowerBody(globals, [node]);
      else if (node.astNodeType === 'var') globals.names.set(name, buffer(ir, node as wgsl.Var, interleaved));
      else if (node.astNodeType === 'const') lowerBody(globals, [node]);
      else if (node.astNodeType !== 'struct') throw new Unsupported(`the declaration ${node.astNodeType}`);
    });
  }
  const kernel = globals.functionNamed(entry);
  if (!kernel) throw new CompileError(`there is no function named ${entry}`, 1);
  const result = kernel([dataOf(ir.input('invocation')), dataOf(ir.input('argument'))]);
  // Otherwise nothing that it depends on would be computed.
  if (result)
    ir.body.push({ kind: 'store', address: ir.input('spare'), offset: 0, adjacent: false, words: [result.parts[0]] });
  return { body: ir.body, written: ir.written() };
}
