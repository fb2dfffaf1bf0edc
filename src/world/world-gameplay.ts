import { InputError } from '../input-error.ts';
import { checkDefinition, readData, writeData, type DataColumn } from './gameplay/data.ts';
import type { DataDefinition, KernelDefinition, KernelParams, KernelUse, Tallies } from './gameplay/definitions.ts';
import { kernelUse } from './gameplay/gameplay.ts';
import { check, describe } from './input.ts';
import { writePoses } from './reads.ts';
import type { Answer } from './world-core.ts';
import { WorldQueries } from './world-queries.ts';

/** What lets users' own code work on a world where it lives. */
export class WorldGameplay<Direct extends boolean> extends WorldQueries<Direct> {
  /** Runs a kernel from `scree/kernels` with every step, once this has given its handle. */
  addKernel<Name extends string>(
    kernel: KernelDefinition<Name>,
    use: KernelUse<NoInfer<Name>> = {},
  ): Answer<Direct, number> {
    checkDefinition('addKernel', kernel, 'defineKernel');
    check('addKernel', kernelUse, use);
    return this.answer(this.live().gameplay.add(kernel, use));
  }

  /** Changes the parameters given, for the steps that follow. */
  setKernelParams(handle: number, params: KernelParams): void {
    this.live().gameplay.set(handle, params);
  }

  removeKernel(handle: number): void {
    this.live().gameplay.remove(handle);
  }

  /** Sets the fields given. Each has the bodies' values end to end, or one number for all. */
  writeData<Name extends string>(
    data: DataDefinition<Name>,
    ids: ArrayLike<number>,
    columns: KernelParams<NoInfer<Name>>,
  ): void {
    writeData(this.live().backend, data, this.slotsWithData('writeData', data, ids), columns);
  }

  readData<Name extends string>(
    data: DataDefinition<Name>,
    ids: ArrayLike<number>,
  ): Answer<Direct, Record<Name, DataColumn>> {
    return this.answer(readData(this.live().backend, data, this.slotsWithData('readData', data, ids)));
  }

  readTallies(): Answer<Direct, Tallies> {
    return this.answer(this.live().gameplay.readTallies());
  }

  /** Writes eight floats for each body: its position, 1 if it is enabled and else 0, and its rotation. Only on the GPU. */
  writePoses(ids: ArrayLike<number>, buffer: GPUBuffer): void {
    this.needGpu('writePoses');
    writePoses(this.flushed().backend, this.slotsOf('writePoses', ids), buffer);
  }

  /**
   * Puts the writes, steps and poses that `record` calls for into the caller's encoder. Submit it before the next call
   * to this world, and before awaiting anything.
   */
  encode(encoder: GPUCommandEncoder, record: () => void): void {
    this.needGpu('encode');
    if (typeof encoder?.beginComputePass !== 'function')
      throw new InputError(`encode: encoder must be a GPUCommandEncoder, not ${describe(encoder)}`);
    this.live().backend.encode!(encoder, record);
  }

  /** @internal */
  protected needGpu(where: string): void {
    if (this.backend !== 'gpu') throw new InputError(`${where}: this world runs on the CPU`);
  }

  private slotsWithData(where: string, data: DataDefinition, ids: ArrayLike<number>): Uint32Array {
    checkDefinition(where, data, 'defineData');
    const { bodies, gameplay } = this.flushed();
    gameplay.reserveData(bodies.ids.slotCount);
    return this.slotsOf(where, ids);
  }
}
