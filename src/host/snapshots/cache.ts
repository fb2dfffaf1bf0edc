import type { HostState } from '../state/state.ts';
import { packStructure, type PackedStructure } from './structure.ts';

const revisionsOf = ({ bodies, joints, vehicles, stepper }: HostState): unknown[] => [
  bodies.revision,
  joints.revision,
  vehicles.revision,
  stepper.settings,
];

/** Avoids repacking a structure that has not changed, and unpacking one that this world wrote. */
export class StructureCache {
  private latest: { revisions: unknown[]; packing: PackedStructure } | undefined;
  /** Keyed by a snapshot's buffer, for as long as the caller keeps it. The checksum detects a reused buffer. */
  private readonly written = new WeakMap<ArrayBufferLike, { checksum: number; packing: PackedStructure }>();

  structureOf(state: HostState): PackedStructure {
    const { latest } = this;
    if (latest && revisionsOf(state).every((revision, at) => revision === latest.revisions[at])) return latest.packing;
    return this.setCurrent(state, packStructure(state));
  }

  /** Notes that the world has this structure now. */
  setCurrent(state: HostState, packing: PackedStructure): PackedStructure {
    this.latest = { revisions: revisionsOf(state), packing };
    return packing;
  }

  remember(buffer: ArrayBufferLike, checksum: number, packing: PackedStructure): void {
    this.written.set(buffer, { checksum, packing });
  }

  recall(buffer: ArrayBufferLike, checksum: number): PackedStructure | undefined {
    const known = this.written.get(buffer);
    return known?.checksum === checksum ? known.packing : undefined;
  }
}
