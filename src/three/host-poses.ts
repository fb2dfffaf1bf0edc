import { Quaternion, Vector3 } from 'three';
import type { BodyStates, BodyStatus, World } from '../index.ts';
import { Showing, Trail } from './trail.ts';

type Taken = Pick<BodyStates, 'ids' | 'positions' | 'rotations'> &
  Pick<BodyStatus, 'enabled'> & { readonly showing: Float32Array; readonly step: number };

const NOTHING: Taken = {
  step: -1,
  ids: new Uint32Array(),
  positions: new Float32Array(),
  rotations: new Float32Array(),
  enabled: new Uint8Array(),
  showing: new Float32Array(),
};
const [earlierPosition, earlierRotation] = [new Vector3(), new Quaternion()];

/** Bodies' last two poses, read back. From a world whose reads are promises they come late, and are never waited for. */
export class HostPoses {
  readonly trail: Trail;
  private readonly world: World<boolean>;
  private earlier = NOTHING;
  private later = NOTHING;

  constructor(world: World<boolean>) {
    this.world = world;
    this.trail = new Trail(world);
  }

  get count(): number {
    return this.later.showing.length;
  }

  idAt(place: number): number | undefined {
    return this.later.ids[place];
  }

  take(members: () => Iterable<number>, membersChanged = false): void {
    const hasStepped = this.trail.advance(members, membersChanged);
    const { ids, showing } = this.trail;
    const step = this.world.stepCount;
    const reads = [this.world.read(ids), this.world.readStatus(ids)] as const;
    const keep = ([{ positions, rotations }, { enabled }]: readonly [BodyStates, BodyStatus]): void => {
      if (hasStepped) this.earlier = this.later;
      this.later = { ids, positions, rotations, enabled, showing, step };
    };
    // A read is rejected only when the world is gone, and then the next call throws.
    if (reads[0] instanceof Promise) Promise.all(reads).then(keep, () => {});
    else keep(reads as [BodyStates, BodyStatus]);
  }

  /** Returns whether the place has a body to show. */
  poseAt(place: number, share: number, position: Vector3, rotation: Quaternion): boolean {
    const { earlier, later } = this;
    if (!later.showing[place] || !later.enabled[place]) return false;
    position.fromArray(later.positions, 3 * place);
    rotation.fromArray(later.rotations, 4 * place);
    if (later.showing[place] === Showing.blended && earlier.enabled[place]) {
      const back = 1 - this.trail.blend(share, earlier.step, later.step);
      position.lerp(earlierPosition.fromArray(earlier.positions, 3 * place), back);
      rotation.slerp(earlierRotation.fromArray(earlier.rotations, 4 * place), back);
    }
    return true;
  }
}
