import { Usage } from './flags.ts';

/** Records commands into encoders that it submits, or, during `recordInto`, into one that the caller submits. */
export class Recorder {
  private readonly device: GPUDevice;
  private external: GPUCommandEncoder | undefined;

  constructor(device: GPUDevice) {
    this.device = device;
  }

  /** Whether commands now go into a caller's encoder. */
  get isExternal(): boolean {
    return this.external !== undefined;
  }

  recordInto(encoder: GPUCommandEncoder, record: () => void): void {
    const outer = this.external;
    this.external = encoder;
    try {
      record();
    } finally {
      this.external = outer;
    }
  }

  begin(): GPUCommandEncoder {
    return this.external ?? this.device.createCommandEncoder();
  }

  end(encoder: GPUCommandEncoder): void {
    if (encoder !== this.external) this.device.queue.submit([encoder.finish()]);
  }

  /** `writeBuffer` would take effect before all of a caller's encoder, so there the bytes go through a staging buffer. */
  write(target: GPUBuffer, bytes: Uint8Array): void {
    // Deno aborts on an empty write.
    if (bytes.length === 0) return;
    if (!this.external) return this.device.queue.writeBuffer(target, 0, bytes as Uint8Array<ArrayBuffer>);
    const staging = this.device.createBuffer({ size: bytes.length, usage: Usage.copySource | Usage.copyTarget });
    this.device.queue.writeBuffer(staging, 0, bytes as Uint8Array<ArrayBuffer>);
    this.external.copyBufferToBuffer(staging, 0, target, 0, bytes.length);
    this.destroyAfterSubmit(staging);
  }

  destroyAfterSubmit(buffer: GPUBuffer): void {
    if (this.external) queueMicrotask(() => buffer.destroy());
    else buffer.destroy();
  }
}
