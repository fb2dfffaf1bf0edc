import { JointSpec } from '../../generated/layout.ts';
import { NONE } from '../../kernels/core/constants.ts';
import { PairHash } from '../../kernels/dynamics/joints/constants.ts';
import type { SpecBuffer } from './spec-buffer.ts';

/** The chained hash table, within the specs, by which kernels find the joints that keep two bodies from colliding. */
export class PairTable {
  /** The number of buckets, less 1. It is -1 before there are any. */
  mask = -1;
  /** Rises at each change. */
  version = 1;
  private readonly members = new Set<number>();
  private readonly specs: SpecBuffer;

  constructor(specs: SpecBuffer) {
    this.specs = specs;
  }

  /** Each of the first slots heads a bucket. */
  fit(slots: number): void {
    const mask = slots === 0 ? -1 : (1 << (31 - Math.clz32(slots))) - 1;
    if (mask <= this.mask) return;
    this.mask = mask;
    for (let slot = 0; slot <= mask; slot++) this.specs.set(slot, JointSpec.bucket, NONE);
    for (const joint of this.members) this.insert(joint);
  }

  /** Call it while the spec still has the joint's bodies. */
  include(joint: number, isIncluded: boolean): void {
    if (this.members.has(joint) === isIncluded) return;
    this.version++;
    if (isIncluded) {
      this.members.add(joint);
      return this.insert(joint);
    }
    const { specs } = this;
    this.members.delete(joint);
    let [slot, field]: number[] = [this.bucketOf(joint), JointSpec.bucket];
    while (specs.get(slot, field) !== joint) [slot, field] = [specs.get(slot, field), JointSpec.nextInBucket];
    specs.set(slot, field, specs.get(joint, JointSpec.nextInBucket));
  }

  private bucketOf(joint: number): number {
    const [a, b] = [this.specs.get(joint, JointSpec.a), this.specs.get(joint, JointSpec.b)];
    const hash = Math.imul(Math.min(a, b), PairHash.low) ^ Math.imul(Math.max(a, b), PairHash.high);
    return (hash >>> PairHash.shift) & this.mask;
  }

  private insert(joint: number): void {
    const bucket = this.bucketOf(joint);
    this.specs.set(joint, JointSpec.nextInBucket, this.specs.get(bucket, JointSpec.bucket));
    this.specs.set(bucket, JointSpec.bucket, joint);
  }
}
