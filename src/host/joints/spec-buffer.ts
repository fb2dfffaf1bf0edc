import type { Backend } from '../../backends/backend.ts';
import { JointSpec } from '../../generated/layout.ts';
import { Records } from '../core/records.ts';
import { jobOver } from '../core/slot-job.ts';

/** The host's copy of `jointSpecs`. Only the records that have changed are sent. */
export class SpecBuffer {
  records = new Records(0);
  private count = 0;
  private readonly unsent = new Set<number>();

  /** A new slot is free until it is written. */
  hold(slots: number): void {
    this.records = this.records.holding(slots * JointSpec.words);
    while (this.count < slots) this.unsent.add(this.count++);
  }

  get(slot: number, field: number): number {
    return this.records.words[slot * JointSpec.words + field];
  }

  set(slot: number, field: number, word: number): void {
    if (this.get(slot, field) === word) return;
    this.records.words[slot * JointSpec.words + field] = word;
    this.unsent.add(slot);
  }

  /** For a record that is written in `records` directly. */
  touch(slot: number): void {
    this.unsent.add(slot);
  }

  send(backend: Backend): void {
    if (this.unsent.size === 0) return;
    const { words } = this.records;
    const slots = Uint32Array.from(this.unsent);
    this.unsent.clear();
    if (2 * slots.length > this.count)
      return backend.write('jointSpecs', 0, words.subarray(0, this.count * JointSpec.words));
    const uploads = new Uint32Array(slots.length * JointSpec.words);
    slots.forEach((slot, at) =>
      uploads.set(words.subarray(slot * JointSpec.words, (slot + 1) * JointSpec.words), at * JointSpec.words),
    );
    backend.reserve('specUploads', slots.length);
    backend.run(jobOver(backend, 'writeJointSpecs', slots, 0, { specUploads: new Uint8Array(uploads.buffer) }));
  }
}
