import type { Shader } from '../backends/backend.ts';
import { GpuBackend } from '../backends/gpu/gpu-backend.ts';
import { unpack } from '../backends/gpu/packing.ts';
import { SHADERS } from '../generated/gpu.ts';
import { BUFFERS } from '../generated/layout.ts';
import type { Engine } from './engine.ts';
import { inflate } from './inflate.ts';

let shaders: Record<string, Shader> | undefined;

export async function kernelShaders(): Promise<Record<string, Shader>> {
  return (shaders ??= unpack(JSON.parse(new TextDecoder().decode(await inflate(SHADERS)))));
}

export async function gpuEngine(device: GPUDevice): Promise<Engine> {
  const backend = new GpuBackend(device, BUFFERS, await kernelShaders());
  return { backend, name: 'gpu', threads: 0, device, direct: false };
}
