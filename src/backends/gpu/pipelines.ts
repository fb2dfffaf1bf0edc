import type { Fault, Shader } from '../backend.ts';
import { inErrorScopes, type Outcome } from './errors.ts';
import { COMPUTE_STAGE } from './flags.ts';
import { CALL_BINDING } from './shaders.ts';

/** The binding of the one uniform buffer that kernels may read. */
export const UNIFORM_BINDING = 1;

export interface Pipeline {
  readonly pipeline: GPUComputePipeline;
  readonly layout: GPUBindGroupLayout;
  readonly bindings: readonly number[];
  /** The error, if the device refused to compile it. */
  readonly outcome: Outcome;
}

interface Parts extends Pick<Pipeline, 'layout' | 'bindings'> {
  readonly descriptor: GPUComputePipelineDescriptor;
}

const refusalOf = (name: string): string => `the device refused the shader ${name}`;

function partsOf(device: GPUDevice, label: string, { wgsl, bindings, written }: Shader): Parts {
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
  const descriptor = {
    label,
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    compute: { module: device.createShaderModule({ label, code: wgsl }) },
  };
  return { descriptor, layout, bindings };
}

const byDevice = new WeakMap<GPUDevice, Pipelines>();

/** A device's pipelines, which serve every world on it. One that fails is dropped, so that a later world tries again. */
export class Pipelines {
  /** Rises whenever one is added. */
  version = 0;
  private readonly device: GPUDevice;
  private readonly compiled = new Map<string, Pipeline>();
  private readonly pending = new Map<string, Outcome>();

  private constructor(device: GPUDevice) {
    this.device = device;
  }

  static of(device: GPUDevice): Pipelines {
    if (!byDevice.has(device)) byDevice.set(device, new Pipelines(device));
    return byDevice.get(device)!;
  }

  has(name: string): boolean {
    return this.compiled.has(name);
  }

  /** Compiles one in the background, unless that has been begun. */
  prepare(name: string, shader: () => Shader): Outcome {
    if (this.has(name)) return this.compiled.get(name)!.outcome;
    if (!this.pending.has(name)) {
      const outcome = this.compile(name, shader).catch(
        (cause: Error) => new Error(`${refusalOf(name)}: ${cause.message}`, { cause }),
      );
      this.pending.set(
        name,
        outcome.finally(() => this.pending.delete(name)),
      );
    }
    return this.pending.get(name)!;
  }

  /** If it is not ready, this compiles it at once, which holds up all work on the device. */
  get(name: string, shader: () => Shader): Pipeline {
    if (this.has(name)) return this.compiled.get(name)!;
    let outcome!: Outcome;
    const create = (): Omit<Pipeline, 'outcome'> => {
      const { descriptor, ...rest } = partsOf(this.device, name, shader());
      return { ...rest, pipeline: this.device.createComputePipeline(descriptor) };
    };
    const created = inErrorScopes(this.device, create, (reported) => (outcome = reported), refusalOf(name));
    void outcome.then((error) => error && this.compiled.delete(name));
    return this.add(name, { ...created, outcome });
  }

  private async compile(name: string, shader: () => Shader): Outcome {
    let outcome!: Outcome;
    const { descriptor, ...rest } = inErrorScopes(
      this.device,
      () => partsOf(this.device, name, shader()),
      (reported) => (outcome = reported),
      refusalOf(name),
    );
    const error = await outcome;
    if (error) return error;
    const pipeline = await this.device.createComputePipelineAsync(descriptor);
    if (!this.has(name)) this.add(name, { ...rest, pipeline, outcome });
    return undefined;
  }

  private add(name: string, pipeline: Pipeline): Pipeline {
    this.compiled.set(name, pipeline);
    this.version++;
    return pipeline;
  }
}

/** Compiles a user's shader ahead of its use, so that a mistake in it is reported without failing the world. */
export async function compileErrorIn(device: GPUDevice, code: string): Promise<Fault | undefined> {
  let outcome!: Outcome;
  const module = inErrorScopes(
    device,
    () => device.createShaderModule({ code }),
    (reported) => (outcome = reported),
  );
  const [{ messages }, refusal] = await Promise.all([module.getCompilationInfo(), outcome]);
  const error = [...messages].find(({ type }) => type === 'error');
  if (error) return { line: error.lineNum, message: error.message };
  return refusal && { line: 0, message: refusal.message };
}
