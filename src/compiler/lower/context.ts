import type { Data } from '../model/data.ts';
import type { Block } from '../model/ir.ts';
import type { Depth } from '../model/limits.ts';
import type { Declaration, Function } from '../model/program.ts';
import type { Atomics } from './atomics.ts';
import type { Builder } from './builder.ts';
import type { Place, Registers } from './places.ts';

/** The state of lowering at one point of an inlined function. */
export interface Context {
  readonly ir: Builder;
  readonly atomics: Atomics;
  readonly globals: Map<Declaration, Place>;
  /** Each inlined call has its own. */
  readonly locals: Map<Declaration, Place>;
  /** Each constant of the program as IR values, so that a large one is translated once. */
  readonly constants: Map<Data, Data>;
  /** Counts nested expressions and statements, through calls. */
  readonly depth: Depth;
  readonly callDepth: Depth;
  readonly inline: (context: Context, callee: Function, args: readonly Place[]) => Data | undefined;
  readonly onBreak?: Block;
  readonly onContinue?: Block;
  readonly onReturn?: { readonly block: Block; readonly result: Registers | undefined };
}

/** Runs `lower` in the context of a call. */
export function inside<T>(
  caller: Context,
  callee: Function,
  args: readonly Place[],
  lower: (context: Context) => T,
): T {
  const locals = new Map(callee.parameters.map((parameter, at) => [parameter, args[at]]));
  caller.callDepth.enter();
  const result = lower({ ...caller, locals });
  caller.callDepth.leave();
  return result;
}
