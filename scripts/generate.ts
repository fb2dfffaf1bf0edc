/** Turns the kernels into `src/generated/`: WGSL for the GPU, WebAssembly for the CPU, and layouts for the host. */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { tgpu, d, type TgpuFn } from 'typegpu';
import type { Deflated } from '../src/api/inflate.ts';
import { removeRepeats } from '../src/api/repeats.ts';
import { pack as packWasm } from '../src/backends/cpu/packing.ts';
import { pack as packWgsl } from '../src/backends/gpu/packing.ts';
import { compile, compileShader } from '../src/compiler/index.ts';
import * as kernels from '../src/kernels/index.ts';
import { LAYOUT, STAGES } from '../src/kernels/layout.ts';
import { Kind } from '../src/kernels/shapes/registry.ts';

/** WebGPU's default limit. */
const MAX_STORAGE_BUFFERS = 8;

// This runs as one bundle, which holds the kernels and the compiler. So it and the lock file are all of its input.
const inputs = createHash('sha256')
  .update(readFileSync(new URL(import.meta.url)))
  .update(readFileSync('package-lock.json'));
const STAMP = `src/generated/${inputs.digest('hex')}.stamp`;
if (existsSync(STAMP)) process.exit();

const { buffers, counters, counterWords } = LAYOUT;
const names = buffers.map(({ name }) => name);
const records = STAGES.flatMap(({ declaration }) => Object.entries(declaration.records ?? {}));

/** A warning means that TypeGPU guessed a conversion, which in a kernel is a bug. */
function resolveStrictly(name: string, fn: TgpuFn): string {
  const { warn } = console;
  console.warn = (...message: unknown[]): never => {
    throw new Error(message.join(' '));
  };
  try {
    return tgpu.resolve([fn.$name(name)]).replaceAll(/^ *\/\/.*\n|^ +/gm, '');
  } catch (error) {
    // Continue, so that one run reports every kernel's error.
    console.error((error as Error).message);
    process.exitCode = 1;
    return '';
  } finally {
    console.warn = warn;
  }
}

function bindingsOf(name: string, wgsl: string): number[] {
  const used = Array.from(wgsl.matchAll(/@binding\((\d+)\)/g), (match) => Number(match[1]));
  const storage = new Set([...used.map((binding) => names[binding]), 'counters']);
  storage.delete('params');
  if (storage.size > MAX_STORAGE_BUFFERS) throw new Error(`${name} needs too many buffers: ${[...storage].join(', ')}`);
  return used;
}

function wordsOf(schema: d.WgslStruct): Record<string, number> {
  const offsetOf = (field: string): number => d.memoryLayoutOf(schema, (record) => record[field]).offset / 4;
  const fields = Object.keys(schema.propTypes).map((field) => [field, offsetOf(field)]);
  return { ...Object.fromEntries(fields), words: d.sizeOf(schema) / 4 };
}

function writeModule(name: string, constants: Record<string, unknown>, suffix = ''): void {
  const lines = Object.entries(constants).map(
    ([key, value]) => `export const ${key} = ${JSON.stringify(value)}${suffix};`,
  );
  writeFileSync(`src/generated/${name}.ts`, `// Written by scripts/generate.ts.\n${lines.join('\n')}\n`);
}

/** As a field, the text stays out of the type declarations. */
function deflated(bytes: Uint8Array): Deflated {
  const shorter = removeRepeats(bytes);
  const base64 = deflateSync(shorter, { level: 9, memLevel: 9 }).toString('base64');
  return { base64, inflatedLength: shorter.length, length: bytes.length };
}

const sources = Object.entries(kernels).map(([name, kernel]) => ({
  name,
  lanes: kernel.lanes,
  wgsl: resolveStrictly(name, kernel.fn),
  prefetch: kernel.prefetch && resolveStrictly(name, kernel.prefetch),
}));
if (process.exitCode) process.exit();
const interleaved = new Set(buffers.flatMap((buffer, at) => (buffer.interleaved ? at : [])));
const { wasm, written } = compile(sources, interleaved);
const shaders = sources.map((source, at) => [
  source.name,
  {
    wgsl: compileShader(source, interleaved),
    bindings: bindingsOf(source.name, source.wgsl),
    written: written[at],
  },
]);

rmSync('src/generated', { recursive: true, force: true });
mkdirSync('src/generated');
writeModule('cpu', { MODULE: deflated(packWasm(wasm)) });
writeModule('gpu', { SHADERS: deflated(Buffer.from(JSON.stringify(packWgsl(Object.fromEntries(shaders))))) });
writeFileSync(
  'src/generated/draco.ts',
  `/*! The Draco decoder, copyright The Draco Authors, under the Apache License 2.0: https://github.com/google/draco */
export const DECODER: string = '${readFileSync('node_modules/draco3dgltf/draco_decoder_gltf.wasm', 'base64')}';\n`,
);
// For the benchmark and for reading. The package leaves it out.
writeModule('sources', {
  SOURCES: Object.fromEntries(sources.map(({ name, wgsl }) => [name, wgsl])),
  INTERLEAVED: [...interleaved],
});
writeModule(
  'layout',
  {
    BUFFERS: buffers.map(({ name, element, pool = name, zeroed = false, saved = false }) => ({
      name,
      stride: d.sizeOf(d.arrayOf(element, 1)),
      pool,
      zeroed,
      saved,
    })),
    Counter: Object.fromEntries(Array.from(counters, ([name, { first }]) => [name, first])),
    COUNTERS: counterWords,
    Kind,
    // A hash of the kernels and their layout. A snapshot's solver state is valid only for the same hash.
    RELEASE: createHash('sha256')
      .update(JSON.stringify([sources, names, [...counters]]))
      .digest('hex')
      .slice(0, 16),
    KERNELS: sources.map(({ name }) => name),
    ...Object.fromEntries(records.map(([name, schema]) => [name, wordsOf(schema)])),
  },
  ' as const',
);
writeFileSync(STAMP, '');
