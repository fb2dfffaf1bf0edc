import { CpuBackend } from '../backends/cpu/cpu-backend.ts';
import { unpack } from '../backends/cpu/packing.ts';
import { usableThreads } from '../backends/cpu/platform.ts';
import { MODULE } from '../generated/cpu.ts';
import { BUFFERS } from '../generated/layout.ts';
import type { Engine } from './engine.ts';
import { inflate } from './inflate.ts';

/** Beyond this, a step's many short tasks gain little from more threads. */
const DEFAULT_THREAD_CAP = 8;
/** Milliseconds that a worker takes to start. Unless `threads` is given, workers start only after that much work. */
const START_TIME = 10;

let compiled: Promise<WebAssembly.Module> | undefined;

async function compileKernels(): Promise<WebAssembly.Module> {
  return WebAssembly.compile(unpack(await inflate(MODULE)));
}

/** Compiles once for all worlds. A failure is not cached, so the next world tries again. */
export function kernelModule(): Promise<WebAssembly.Module> {
  return (compiled ??= compileKernels().catch((error: unknown) => {
    compiled = undefined;
    throw error;
  }));
}

export async function cpuEngine(wantedThreads: number | undefined, direct: boolean): Promise<Engine> {
  const threads = usableThreads(wantedThreads, DEFAULT_THREAD_CAP);
  const startAfter = wantedThreads === undefined ? START_TIME : 0;
  return {
    backend: new CpuBackend(BUFFERS, await kernelModule(), { count: threads, startAfter }),
    name: 'cpu',
    threads,
    direct,
  };
}
