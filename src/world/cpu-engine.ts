import { CpuBackend } from '../backends/cpu/cpu-backend.ts';
import { usableThreads } from '../backends/cpu/platform.ts';
import { WASM } from '../generated/cpu.ts';
import { BUFFERS } from '../generated/layout.ts';
import type { Engine } from './world-core.ts';

/** Beyond this, a step's many short tasks gain little from more threads. */
const DEFAULT_THREAD_CAP = 8;

let compiled: Promise<WebAssembly.Module> | undefined;

async function compileKernels(): Promise<WebAssembly.Module> {
  const text = atob(WASM);
  const deflated = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) deflated[at] = text.charCodeAt(at);
  // In Node, a `Response` would first load all of `fetch`.
  const reader = new Blob([deflated]).stream().pipeThrough(new DecompressionStream('deflate')).getReader();
  const chunks = [];
  for (let next = await reader.read(); !next.done; next = await reader.read()) chunks.push(next.value);
  return WebAssembly.compile(await new Blob(chunks).arrayBuffer());
}

export function kernelModule(): Promise<WebAssembly.Module> {
  return (compiled ??= compileKernels());
}

export async function cpuEngine(wantedThreads: number | undefined, direct: boolean): Promise<Engine> {
  const threads = usableThreads(wantedThreads, DEFAULT_THREAD_CAP);
  return { backend: new CpuBackend(BUFFERS, await kernelModule(), threads), name: 'cpu', threads, direct };
}
