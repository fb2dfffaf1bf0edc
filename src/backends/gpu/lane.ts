import { Usage } from './flags.ts';

/** Where commands go: to the queue, or for a while into a caller's encoder, which the caller submits. */
export class Lane {
  private readonly device: GPUDevice;
  private lent: GPUCommandEncoder | undefined;

  constructor(device: GPUDevice) {
    this.device = device;
  }

  get isLent(): boolean {
    return this.lent !== undefined;
  }

  lend(encoder: GPUCommandEncoder, record: () => void): void {
    const outer = this.lent;
    this.lent = encoder;
    try {
      record();
    } finally {
      this.lent = outer;
    }
  }

  open(): GPUCommandEncoder {
    return this.lent ?? this.device.createCommandEncoder();
  }

  close(encoder: GPUCommandEncoder): void {
    if (encoder !== this.lent) this.device.queue.submit([encoder.finish()]);
  }

  /** The queue's own writes would all land before the first command of a lent encoder. */
  write(target: GPUBuffer, bytes: Uint8Array): void {
    if (!this.lent) return this.device.queue.writeBuffer(target, 0, bytes as Uint8Array<ArrayBuffer>);
    const source = this.device.createBuffer({ size: bytes.length, usage: Usage.copySource | Usage.copyTarget });
    this.device.queue.writeBuffer(source, 0, bytes as Uint8Array<ArrayBuffer>);
    this.lent.copyBufferToBuffer(source, 0, target, 0, bytes.length);
    this.retire(source);
  }

  /** Destroys a buffer once the commands that use it have been submitted. */
  retire(buffer: GPUBuffer): void {
    if (this.lent) queueMicrotask(() => buffer.destroy());
    else buffer.destroy();
  }
}
