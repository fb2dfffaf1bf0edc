/** A model of a step on a GPU. Both back ends run the same invocations, so they are sampled as the CPU runs them. */
import { kernelModule } from '../../src/api/cpu-engine.ts';
import { World } from '../../src/api/world.ts';
import { CpuBackend } from '../../src/backends/cpu/cpu-backend.ts';
import { GPU_CONCURRENCY } from '../../src/backends/gpu/gpu-backend.ts';
import { SHADER_ATOMICS } from '../../src/compiler/lower/atomics.ts';
import { lowerKernel } from '../../src/compiler/lower/module.ts';
import { BUFFERS } from '../../src/generated/layout.ts';
import { INTERLEAVED, SOURCES } from '../../src/generated/sources.ts';
import { sampleDispatch, type Buffers, type DispatchCost } from './sampling.ts';
import { LANES, Warp } from './warp.ts';

/** An H100 SXM, by its data sheet: 132 multiprocessors of four schedulers, at 1.98 GHz, and 3.35 TB/s. */
const H100 = { schedulers: 528, hertz: 1.98e9, bytesASecond: 3.35e12 };
/** On the CPU, word w of record r is word `4 w + r` of a group of this many. */
const CPU_GROUP = 4;

/** Seconds that a dispatch cannot beat: by its bytes, its instructions, its longest warp, or one atomic a cycle. */
const floorOf = ({ bytes, issued, longest, contention }: DispatchCost): number =>
  Math.max(bytes / H100.bytesASecond, Math.max(issued / H100.schedulers, longest, contention) / H100.hertz);

class SamplingBackend extends CpuBackend implements Buffers {
  override readonly concurrency = GPU_CONCURRENCY;
  costs: Map<string, DispatchCost[]> | undefined;
  private readonly warps = new Map<string, Warp>();

  interleavedWords(binding: number): number | undefined {
    return INTERLEAVED.includes(binding) ? BUFFERS[binding].stride / 4 : undefined;
  }

  read(binding: number, word: number): number {
    const { words } = this.heap;
    const width = this.interleavedWords(binding);
    if (!width) return words[words[binding] / 4 + word];
    const [record, lane] = [Math.floor(word / width), Math.floor(word / width) % CPU_GROUP];
    return words[words[binding] / 4 + (record - lane) * width + (word % width) * CPU_GROUP + lane];
  }

  protected override dispatch(kernel: string, begin: number, end: number, argument: number): void {
    const { costs, warps } = this;
    if (costs && begin < end) {
      const source = SOURCES[kernel as keyof typeof SOURCES];
      if (!warps.has(kernel)) warps.set(kernel, new Warp(lowerKernel(source, kernel, new Set(), SHADER_ATOMICS).body));
      costs.set(kernel, [...(costs.get(kernel) ?? []), sampleDispatch(warps.get(kernel)!, this, begin, end, argument)]);
    }
    super.dispatch(kernel, begin, end, argument);
  }
}

export interface KernelModel {
  readonly kernel: string;
  readonly kilobytesABody: number;
  /** The share of the sectors' bytes that are asked for. */
  readonly usedShare: number;
  readonly busyShare: number;
  readonly longest: number;
  readonly contention: number;
  readonly floorMicroseconds: number;
}

/** The built-in kernels of the next step, slowest first. The back end's primitives and users' kernels are left out. */
export async function modelStep(snapshot: Uint8Array): Promise<KernelModel[]> {
  const backend = new SamplingBackend(BUFFERS, await kernelModule(), { count: 1, startAfter: 0 });
  const world = new World<true>({ backend, name: 'cpu', threads: 1, direct: true }, {});
  world.restore(snapshot);
  world.step();
  backend.costs = new Map();
  world.step();
  const models = Array.from(backend.costs, ([kernel, costs]): KernelModel => {
    const total = (field: keyof DispatchCost): number => costs.reduce((sum, cost) => sum + cost[field], 0);
    const most = (field: keyof DispatchCost): number => Math.max(...costs.map((cost) => cost[field]));
    return {
      kernel,
      kilobytesABody: total('bytes') / 1000 / world.bodyCount,
      usedShare: total('usedBytes') / total('bytes'),
      busyShare: total('busy') / (LANES * total('issued')),
      longest: most('longest'),
      contention: most('contention'),
      floorMicroseconds: 1e6 * costs.reduce((sum, cost) => sum + floorOf(cost), 0),
    };
  });
  world.dispose();
  return models.toSorted((p, q) => q.floorMicroseconds - p.floorMicroseconds);
}
