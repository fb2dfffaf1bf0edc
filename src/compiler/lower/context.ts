import type * as wgsl from 'wgsl_reflect';
import type { Builder } from '../builder.ts';
import type { Block } from '../ir.ts';
import type { Data } from './data.ts';
import type { Place, Registers } from './places.ts';

/** What the code at one point of a function can see. */
export interface Context {
  readonly ir: Builder;
  readonly names: Map<string, Place>;
  /** Inlines a function of the module; `undefined` if there is none by that name. */
  readonly functionNamed: (name: string) => ((args: Place[]) => Data | undefined) | undefined;
  readonly onBreak?: Block;
  readonly onContinue?: Block;
  readonly onReturn?: { readonly block: Block; readonly result: Registers | undefined };
}

/** A context whose declarations do not leak out. */
export function nested(context: Context, changes: Partial<Context> = {}): Context {
  return { ...context, names: new Map(context.names), ...changes };
}

/** The parser gives a bare `{ ... }` as a plain array. */
export type Body = readonly (wgsl.Statement | Body)[];
