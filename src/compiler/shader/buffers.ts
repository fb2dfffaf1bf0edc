import type { LoweredKernel } from '../lower/module.ts';
import { flatten, type Statement, type Value } from '../model/ir.ts';

export const ROW_BYTES = 16;

/** How a shader sees a buffer, whatever type its source gave it. */
export interface Buffer {
  readonly name: string;
  /** The type of its elements. The last two are rows. */
  readonly element: 'u32' | 'atomic<u32>' | 'vec4u' | 'array<u32,4>';
  /** The bytes of one record, if its records are interleaved. */
  readonly interleavedStride: number | undefined;
  readonly declaration: string;
}

export const hasRows = ({ element }: Buffer): boolean => element === 'vec4u' || element === 'array<u32,4>';

/** The binding that an address lies in, or nothing for a value that is no address. */
export function bindingOf({ op, immediate, args }: Value): number | undefined {
  if (op === 'base') return immediate;
  // An address is always the first operand, and a long sum of numbers is not followed.
  return op === 'add' && (args[1].op === 'mul' || args[1].op === 'constant') ? bindingOf(args[0]) : undefined;
}

/** The bindings in which a kernel may store to part of a row. */
function partlyStored(body: readonly Statement[]): Set<number | undefined> {
  const stores = flatten(body).filter((statement) => statement.kind === 'store');
  return new Set(
    stores.filter(({ words }) => words.filter(Boolean).length < 4).map(({ address }) => bindingOf(address)),
  );
}

/**
 * Rows are vectors, so that one instruction moves four words. But a store to part of a vector may rewrite the rest, which
 * another invocation may own. A buffer in which a kernel changes no atomic has plain words, which a GPU caches.
 */
export function buffersOf(
  { globals, body, written, atomicallyWritten }: LoweredKernel,
  interleaved: ReadonlySet<number>,
): Map<number, Buffer> {
  const partial = partlyStored(body);
  const buffers = new Map<number, Buffer>();
  for (const { declaration, binding } of globals) {
    if (binding === undefined) continue;
    const { name, type, access } = declaration;
    const stride = type.kind === 'array' ? type.stride : type.size;
    const isWritten = written.includes(binding);
    let element: Buffer['element'] = partial.has(binding) ? 'array<u32,4>' : 'vec4u';
    const hasOnlyAtomics = type.kind === 'array' && type.element.kind === 'atomic';
    if (atomicallyWritten.has(binding) || (isWritten && hasOnlyAtomics)) element = 'atomic<u32>';
    else if (stride % ROW_BYTES !== 0) element = 'u32';
    const variable =
      access!.space === 'uniform'
        ? `var<uniform> ${name}:array<vec4u,${type.size / ROW_BYTES}>`
        : `var<storage,${isWritten ? 'read_write' : 'read'}> ${name}:array<${element}>`;
    buffers.set(binding, {
      name,
      element,
      interleavedStride: interleaved.has(binding) ? stride : undefined,
      declaration: `@group(0) @binding(${binding}) ${variable};`,
    });
  }
  return buffers;
}
