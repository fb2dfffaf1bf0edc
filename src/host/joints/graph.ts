import { NONE } from '../../kernels/core/constants.ts';

const NO_JOINTS: readonly number[] = [];

/** Which bodies each joint acts on, by slots. Lists are kept sorted, so that no search depends on the order of edits. */
export class JointGraph {
  /** By joint: a and b, or a gear's up to four bodies. */
  readonly bodies: (readonly number[] | undefined)[] = [];
  /** The jointed bodies that the plan takes to be dynamic. */
  readonly dynamic = new Set<number>();
  /** Gears and pulleys, which are no edges. */
  readonly couplings = new Set<number>();
  readonly attached = new Map<number, number[]>();

  jointsOf(body: number): readonly number[] {
    return this.attached.get(body) ?? NO_JOINTS;
  }

  /** The dynamic body at an edge's other end, or `NONE`. */
  across(joint: number, body: number): number {
    const [a, b] = this.bodies[joint]!;
    const other = a === body ? b : a;
    return !this.couplings.has(joint) && this.dynamic.has(other) ? other : NONE;
  }

  add(joint: number, bodies: readonly number[], isCoupling: boolean): void {
    this.bodies[joint] = bodies;
    if (isCoupling) this.couplings.add(joint);
    for (const body of bodies) {
      if (body === NONE) continue;
      const joints = this.attached.get(body) ?? [];
      this.attached.set(body, joints);
      joints.splice(joints.findLastIndex((earlier) => earlier < joint) + 1, 0, joint);
    }
  }

  remove(joint: number): void {
    for (const body of this.bodies[joint]!) {
      const joints = this.attached.get(body);
      joints?.splice(joints.lastIndexOf(joint), 1);
      if (joints?.length === 0) for (const each of [this.attached, this.dynamic]) each.delete(body);
    }
    this.bodies[joint] = undefined;
    this.couplings.delete(joint);
  }
}
