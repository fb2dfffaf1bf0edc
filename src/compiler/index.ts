import { assembleModule } from './emit/assembler.ts';
import { emitKernel } from './emit/kernel.ts';
import { lowerKernel } from './lower/module.ts';

export { CompileError } from './error.ts';

export interface KernelSource {
  /** Names both the WGSL function, `fn name(index: u32, argument: u32)`, and the export. */
  readonly name: string;
  readonly wgsl: string;
  readonly lanes: 1 | 4;
  /** A function of the same name that only reads, and returns a word. It is run ahead, to warm the cache. */
  readonly scout?: string;
}

export interface CompiledKernels {
  /**
   * Imports a shared `env.memory`, whose word `n` holds the address of the buffer at `@binding(n)`. Exports each
   * kernel as `(begin, end, argument, spare)`, where `spare` is 4 KiB that the calling thread may overwrite.
   */
  readonly wasm: Uint8Array<ArrayBuffer>;
  /** Per kernel, the bindings that it may store to. */
  readonly written: readonly (readonly number[])[];
}

/**
 * Compiles WGSL functions to one WebAssembly module. The buffers at the `interleaved` bindings are stored field by
 * field in groups of four records, so that four lanes reach a field of their own records with one access.
 */
export function compile(
  kernels: readonly KernelSource[],
  interleaved: ReadonlySet<number> = new Set(),
): CompiledKernels {
  const lowered = kernels.map(({ wgsl, name }) => lowerKernel(wgsl, name, interleaved));
  const functions = kernels.map(({ name, lanes, scout }, at) => ({
    name,
    code: emitKernel(
      lowered[at].body,
      lanes,
      scout === undefined ? undefined : lowerKernel(scout, name, interleaved).body,
    ),
  }));
  return { wasm: assembleModule(functions), written: lowered.map(({ written }) => written) };
}
