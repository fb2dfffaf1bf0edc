import { Color, type ColorRepresentation } from 'three';
import { together } from '../backends/eventually.ts';
import type { Vector, World } from '../index.ts';
import { ATTRIBUTE_STRIDE, DrawMode, InstanceSet, POSE_STRIDE, type Poses } from './instance-set.ts';

/** These are called again whenever `world.revision` changes. */
export interface Appearance {
  /** Multiplies the material's colour. */
  readonly colorOf?: (id: number) => ColorRepresentation;
  /** Along the body's own axes. */
  readonly scaleOf?: (id: number) => Vector;
}

const ONES = [1, 1, 1];
const color = new Color();

export class BodyInstances extends InstanceSet {
  /** Body ids by index. Unused indices repeat a valid id, so that one bulk read covers them all. */
  ids = new Uint32Array(0);
  override attributes = new Float32Array(0);
  private readonly bodyIds: () => Iterable<number>;
  private readonly appearance: Appearance;
  private readonly indices = new Map<number, number>();
  private readonly free: number[] = [];
  private revision = -1;
  private hasUnblended = false;

  constructor(world: World<boolean>, bodyIds: () => Iterable<number>, appearance: Appearance = {}) {
    super(world);
    this.bodyIds = bodyIds;
    this.appearance = appearance;
  }

  indexOf(id: number): number | undefined {
    return this.indices.get(id);
  }

  /** Makes the next sync fetch the body ids again, even if the world has not changed. */
  invalidate(): void {
    this.revision = -1;
  }

  write(buffer: GPUBuffer): void {
    this.world.writePoses(this.ids, buffer);
  }

  read(): Poses | Promise<Poses> {
    const { world, ids } = this;
    return together([world.read(ids), world.readStatus(ids)] as const, ([{ positions, rotations }, { enabled }]) => {
      const poses = new Float64Array(POSE_STRIDE * ids.length);
      for (let index = 0; index < ids.length; index++) {
        for (let axis = 0; axis < 3; axis++) poses[POSE_STRIDE * index + axis] = positions[3 * index + axis];
        poses[POSE_STRIDE * index + 3] = enabled[index];
        for (let part = 0; part < 4; part++) poses[POSE_STRIDE * index + 4 + part] = rotations[4 * index + part];
      }
      return poses;
    });
  }

  protected sync(hasStepped: boolean): void {
    if (hasStepped && this.hasUnblended) {
      this.attributes = this.attributes.slice();
      for (let at = 3; at < this.attributes.length; at += ATTRIBUTE_STRIDE) this.attributes[at] &&= DrawMode.blended;
      this.hasUnblended = false;
    }
    if (this.revision !== this.world.revision) this.assignIndices(new Set(this.bodyIds()));
    this.revision = this.world.revision;
  }

  private assignIndices(bodyIds: ReadonlySet<number>): void {
    const { indices, free, appearance } = this;
    for (const [id, index] of indices) if (!bodyIds.has(id) && indices.delete(id)) free.push(index);
    if (bodyIds.size === 0) free.length = 0;
    this.count = Math.max(indices.size + free.length, bodyIds.size);
    const attributes = new Float32Array(ATTRIBUTE_STRIDE * this.count);
    this.ids = new Uint32Array(this.count).fill(bodyIds.values().next().value ?? 0);
    for (const id of bodyIds) {
      const existing = indices.get(id);
      const index = existing ?? free.pop() ?? indices.size;
      indices.set(id, index);
      this.ids[index] = id;
      attributes.set(appearance.scaleOf?.(id) ?? ONES, ATTRIBUTE_STRIDE * index);
      attributes[ATTRIBUTE_STRIDE * index + 3] =
        existing === undefined ? DrawMode.unblended : this.attributes[ATTRIBUTE_STRIDE * index + 3];
      color.set(appearance.colorOf?.(id) ?? 0xffffff).toArray(attributes, ATTRIBUTE_STRIDE * index + 4);
      this.hasUnblended ||= existing === undefined;
    }
    this.attributes = attributes;
  }
}
