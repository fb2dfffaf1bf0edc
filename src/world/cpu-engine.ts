import { CpuBackend } from '../backends/cpu/cpu-backend.ts';
import { usableThreads } from '../backends/cpu/platform.ts';
import { WASM } from '../generated/cpu.ts';
import { BUFFERS } from '../generated/layout.ts';
import type { Engine } from './world-core.ts';

/** Beyond this, a step's many short tasks gain little from more threads. */
const DEFAULT_THREAD_CAP = 8;

let compiled: Promise<WebAssembly.Module> | undefined;

export function kernelModule(): Promise<WebAssembly.Module> {
  if (!compiled) {
    const text = atob(WASM);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    compiled = WebAssembly.compile(bytes);
  }
  return compiled;
}

export async function cpuEngine(wantedThreads: number | undefined, direct: boolean): Promise<Engine> {
  const threads = usableThreads(wantedThreads, DEFAULT_THREAD_CAP);
  return { backend: new CpuBackend(BUFFERS, await kernelModule(), threads), name: 'cpu', threads, direct };
}
