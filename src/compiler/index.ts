import { assembleModule, type Shared } from './emit/assembler.ts';
import { emitKernel } from './emit/kernel.ts';
import { SHADER_ATOMICS } from './lower/atomics.ts';
import { lowerKernel } from './lower/module.ts';
import { atLine } from './model/error.ts';
import { printKernel } from './shader/kernel.ts';

export { CompileError } from './model/error.ts';

export interface KernelSource {
  /** Names both the WGSL function, `fn name(index: u32, argument: u32)`, and the export. */
  readonly name: string;
  readonly wgsl: string;
  readonly lanes: 1 | 4;
  /** A prefetch function of the same name, which only loads, and returns a word. It runs ahead to warm the cache. */
  readonly prefetch?: string;
}

export interface CompiledKernels {
  /**
   * Imports a shared `env.memory`, whose word `n` holds the address of the buffer at `@binding(n)`. Exports each
   * kernel as `(begin, end, argument, scratch, isShared)`. `scratch` is the address of 4 KiB that the calling thread may
   * overwrite, and `isShared` is 1 if other threads are running the kernel too. The memory must reach `MAX_OVERREAD` bytes
   * past the last buffer.
   */
  readonly wasm: Uint8Array<ArrayBuffer>;
  /** Per kernel, the bindings that it may store to. */
  readonly written: readonly (readonly number[])[];
}

/**
 * Compiles WGSL functions to one WebAssembly module. The buffers at the `interleaved` bindings are stored field by
 * field in groups of four records, so that four lanes load or store a field of their records with one access.
 */
export function compile(
  kernels: readonly KernelSource[],
  interleaved: ReadonlySet<number> = new Set(),
): CompiledKernels {
  const lowered = kernels.map(({ wgsl, name }) => lowerKernel(wgsl, name, interleaved));
  const shared: Shared = { segments: new Map(), globals: [] };
  const functions = kernels.map(({ name, lanes, prefetch }, at) => {
    const { body, line } = lowered[at];
    const ahead = prefetch === undefined ? undefined : lowerKernel(prefetch, name, interleaved).body;
    return { name, code: atLine(line, () => emitKernel(body, lanes, shared, ahead)) };
  });
  return { wasm: assembleModule(functions, shared), written: lowered.map(({ written }) => written) };
}

/**
 * Rewrites a kernel for a GPU, as one function that loads each row of 16 bytes once, and stores rows whole. A driver cannot
 * do that itself, as it must assume that any store changes what was loaded. The buffers at the `interleaved` bindings are
 * stored row by row in groups of 32 records, so that neighbouring invocations read neighbouring rows.
 */
export function compileShader(
  { name, wgsl }: Pick<KernelSource, 'name' | 'wgsl'>,
  interleaved: ReadonlySet<number> = new Set(),
): string {
  return printKernel(name, lowerKernel(wgsl, name, new Set(), SHADER_ATOMICS), interleaved);
}
