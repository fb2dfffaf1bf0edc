import type { Fault, Shader } from '../backend.ts';
import { COMPUTE_STAGE } from './flags.ts';
import { CALL_BINDING } from './shaders.ts';

/** The binding of the one uniform buffer that kernels may read. */
export const UNIFORM_BINDING = 1;

export interface Pipeline {
  readonly pipeline: GPUComputePipeline;
  readonly layout: GPUBindGroupLayout;
  readonly bindings: readonly number[];
}

const compiled = new WeakMap<GPUDevice, Map<string, Pipeline>>();

function create(device: GPUDevice, label: string, { wgsl, bindings, written }: Shader): Pipeline {
  const typeOf = (binding: number): GPUBufferBindingType => {
    if (binding === UNIFORM_BINDING) return 'uniform';
    return written.includes(binding) ? 'storage' : 'read-only-storage';
  };
  const layout = device.createBindGroupLayout({
    entries: [
      ...bindings.map((binding) => ({ binding, visibility: COMPUTE_STAGE, buffer: { type: typeOf(binding) } })),
      { binding: CALL_BINDING, visibility: COMPUTE_STAGE, buffer: { type: 'uniform', hasDynamicOffset: true } },
    ],
  });
  const pipeline = device.createComputePipeline({
    label,
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    compute: { module: device.createShaderModule({ label, code: wgsl }) },
  });
  return { pipeline, layout, bindings };
}

/** A pipeline is compiled when a world first needs it, and then serves every world on its device. */
export function pipelineFor(device: GPUDevice, name: string, shader: () => Shader): Pipeline {
  const pipelines = compiled.get(device) ?? new Map<string, Pipeline>();
  compiled.set(device, pipelines);
  const pipeline = pipelines.get(name) ?? create(device, name, shader());
  pipelines.set(name, pipeline);
  return pipeline;
}

/** A shader that does not compile would void every command submitted with it, so one from a user is tried first. */
export async function faultIn(device: GPUDevice, code: string): Promise<Fault | undefined> {
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code });
  const [{ messages }] = await Promise.all([module.getCompilationInfo(), device.popErrorScope()]);
  const error = [...messages].find(({ type }) => type === 'error');
  return error && { line: error.lineNum, message: error.message };
}
