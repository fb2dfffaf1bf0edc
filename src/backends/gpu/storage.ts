import { CAPACITY_STEP, grownCapacity, type BufferSpec } from '../backend.ts';
import type { ErrorMonitor } from './errors.ts';
import { Usage } from './flags.ts';
import { UNIFORM_BINDING } from './pipelines.ts';
import type { Recorder } from './recorder.ts';

/** A world's buffers on the device. */
export class Storage {
  /** Changes whenever a buffer is replaced, which makes bind groups stale. */
  version = 0;
  readonly specs: readonly BufferSpec[];
  private readonly device: GPUDevice;
  private readonly recorder: Recorder;
  private readonly errors: ErrorMonitor;
  private readonly buffers = new Map<string, GPUBuffer>();
  private readonly capacities = new Map<string, number>();

  constructor(device: GPUDevice, recorder: Recorder, errors: ErrorMonitor, specs: readonly BufferSpec[]) {
    this.device = device;
    this.recorder = recorder;
    this.errors = errors;
    this.specs = specs;
    for (const pool of new Set(specs.map((spec) => spec.pool))) this.reserve(pool, 1);
  }

  buffer(name: string): GPUBuffer {
    return this.buffers.get(name)!;
  }

  bytesOf(name: string, elements: number | undefined): number {
    return elements === undefined
      ? this.buffer(name).size
      : elements * this.specs.find((spec) => spec.name === name)!.stride;
  }

  capacityOf(pool: string): number {
    return this.capacities.get(pool) ?? 0;
  }

  /** The most elements that the device can hold. */
  maxCapacityOf(pool: string): number {
    const most = this.maxBytes / Math.max(...this.membersOf(pool).map((spec) => spec.stride));
    return Math.floor(most / CAPACITY_STEP) * CAPACITY_STEP;
  }

  reserve(pool: string, elements: number): void {
    if (elements <= this.capacityOf(pool)) return;
    const members = this.membersOf(pool);
    const most = this.maxCapacityOf(pool);
    if (elements > most) {
      throw new RangeError(
        `${elements} ${pool} do not fit this GPU device, whose buffers of ${this.maxBytes} bytes hold ${most}. ` +
          'Request the device with a higher maxStorageBufferBindingSize and maxBufferSize.',
      );
    }
    const capacity = Math.min(grownCapacity(elements), most);
    this.errors.capture(() => this.reallocate(members, capacity), `there is no memory for ${elements} ${pool}`);
    this.capacities.set(pool, capacity);
    this.version++;
  }

  dispose(): void {
    for (const buffer of this.buffers.values()) buffer.destroy();
  }

  private get maxBytes(): number {
    return Math.min(this.device.limits.maxStorageBufferBindingSize, this.device.limits.maxBufferSize);
  }

  private membersOf(pool: string): BufferSpec[] {
    return this.specs.filter((spec) => spec.pool === pool);
  }

  /** Replaces buffers with larger ones that have the same contents. */
  private reallocate(members: readonly BufferSpec[], capacity: number): void {
    const encoder = this.recorder.begin();
    const replaced = members.flatMap((spec) => {
      const kind = spec === this.specs[UNIFORM_BINDING] ? Usage.uniform : Usage.storage;
      const usage = kind | Usage.copySource | Usage.copyTarget;
      const old = this.buffers.get(spec.name);
      const buffer = this.device.createBuffer({ label: spec.name, size: capacity * spec.stride, usage });
      if (old) encoder.copyBufferToBuffer(old, 0, buffer, 0, old.size);
      this.buffers.set(spec.name, buffer);
      return old ?? [];
    });
    if (replaced.length > 0) this.recorder.end(encoder);
    for (const buffer of replaced) this.recorder.destroyAfterSubmit(buffer);
  }
}
