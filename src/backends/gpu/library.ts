import type { Command, Progress, Shader } from '../backend.ts';
import type { Entry } from './dispatches.ts';
import type { Outcome } from './errors.ts';
import { Pipelines, type Pipeline } from './pipelines.ts';
import { PRIMITIVES } from './primitives.ts';
import { entriesOf } from './schedule.ts';
import { kernelShader, serialShader } from './shaders.ts';
import { workgroupScanFor } from './workgroup-scan.ts';

export const labelOf = ({ kind, name }: Entry): string => (kind === 'serial' ? `${name}, serial` : name);

const distinct = (entries: readonly Entry[]): Entry[] => [
  ...new Map(entries.map((each) => [labelOf(each), each])).values(),
];

/** A world's shaders, and when each is compiled. */
export class ShaderLibrary {
  readonly shaders: Record<string, Shader>;
  private readonly pipelines: Pipelines;
  private readonly workgroupScan: string;
  /** A software driver would compile on the cores that run the world, so it compiles only what is needed. */
  private looksAhead: boolean;
  private readonly seen = new WeakSet<readonly Command[]>();
  private ahead: Promise<unknown> = Promise.resolve();

  constructor(device: GPUDevice, shaders: Readonly<Record<string, Shader>>) {
    this.shaders = { ...shaders };
    this.pipelines = Pipelines.of(device);
    this.workgroupScan = workgroupScanFor(device);
    this.looksAhead = !device.adapterInfo?.isFallbackAdapter;
  }

  /** Rises whenever a shader has been compiled. */
  get version(): number {
    return this.pipelines.version;
  }

  isCompiled(entry: Entry): boolean {
    return this.pipelines.has(labelOf(entry));
  }

  pipelineOf(entry: Entry): Pipeline {
    return this.pipelines.get(labelOf(entry), () => this.shaderOf(entry));
  }

  /** Compiles some side by side, in the background. It gives the first error, if there is one. */
  async prepare(entries: readonly Entry[], onProgress?: Progress): Outcome {
    const missing = distinct(entries).filter((entry) => !this.isCompiled(entry));
    const outcomes = missing.map((entry) => this.pipelines.prepare(labelOf(entry), () => this.shaderOf(entry)));
    // Counting them in turn keeps a callback that throws from being called again.
    for (const [done, outcome] of outcomes.entries()) {
      onProgress?.(done, missing.length);
      const error = await outcome;
      if (error) return error;
    }
    onProgress?.(missing.length, missing.length);
    return undefined;
  }

  /** As `Backend.compile`. */
  prepareFor(commands: readonly Command[], isAll: boolean, onProgress?: Progress): Outcome {
    const primitives = Object.keys(PRIMITIVES).map((name) => ({ kind: 'primitive', name }) as Entry);
    const kernels = Object.keys(this.shaders).map((name): Entry => ({ kind: 'kernel', name }));
    return this.prepare([...entriesOf(commands), ...primitives, ...(isAll ? kernels : [])], onProgress);
  }

  /** Compiles all that some commands may come to need, one at a time. An error is left for when it is needed. */
  prepareAhead(commands: readonly Command[]): void {
    if (!this.looksAhead || this.seen.has(commands)) return;
    this.seen.add(commands);
    for (const entry of distinct(entriesOf(commands)))
      if (!this.isCompiled(entry)) this.ahead = this.ahead.then(() => this.prepare(this.looksAhead ? [entry] : []));
  }

  dispose(): void {
    this.looksAhead = false;
  }

  private shaderOf(entry: Entry): Shader {
    if (entry.kind === 'primitive')
      return { ...PRIMITIVES[entry.name], wgsl: this.workgroupScan + PRIMITIVES[entry.name].wgsl };
    return (entry.kind === 'serial' ? serialShader : kernelShader)(entry.name, this.shaders[entry.name]);
  }
}
