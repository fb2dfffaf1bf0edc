import { Quaternion, Vector3 } from 'three';
import { MARK, POSE, Showing, type Cast } from './cast.ts';

interface Taken<Tag> {
  readonly poses: Float32Array;
  readonly marks?: Float32Array;
  readonly step: number;
  readonly tag?: Tag;
}

const NOTHING = { step: -1, poses: new Float32Array() };
const [earlierPosition, earlierRotation] = [new Vector3(), new Quaternion()];

/** A cast's last two poses, read back. From a world whose reads are promises they come late, and are never waited for. */
export class HostPoses<Tag = never> {
  later: Taken<Tag> = NOTHING;
  private earlier: Taken<Tag> = NOTHING;
  private readonly cast: Cast;
  private back = 0;

  constructor(cast: Cast) {
    this.cast = cast;
  }

  get count(): number {
    return this.later.poses.length / POSE;
  }

  /** What `tagOf` gives is kept with the poses that it belongs to. */
  take(share: number, tagOf?: () => Tag): void {
    const { cast } = this;
    const hasStepped = cast.advance();
    const rest = { marks: cast.marks, step: cast.world.stepCount, tag: tagOf?.() };
    const keep = (poses: Float32Array): void => {
      if (hasStepped) this.earlier = this.later;
      this.later = { poses, ...rest };
    };
    const reading = cast.read();
    // A read is rejected only when the world is gone, and then the next call throws.
    if (reading instanceof Promise) reading.then(keep, () => {});
    else keep(reading);
    this.back = 1 - cast.blend(share, this.earlier.step, this.later.step);
  }

  /** Returns whether the place has anything to show. */
  poseAt(place: number, position: Vector3, rotation: Quaternion): boolean {
    const { poses, marks } = this.later;
    const earlier = this.earlier.poses;
    const at = POSE * place;
    const showing = marks ? marks[MARK * place + 3] : Showing.blended;
    if (!showing || !(poses[at + 3] > 0)) return false;
    const isBlended = showing === Showing.blended && earlier[at + 3] >= poses[at + 3];
    position.fromArray(poses, at);
    if (isBlended) position.lerp(earlierPosition.fromArray(earlier, at), this.back);
    if (!marks) rotation.identity();
    else if (isBlended) rotation.fromArray(poses, at + 4).slerp(earlierRotation.fromArray(earlier, at + 4), this.back);
    else rotation.fromArray(poses, at + 4);
    return true;
  }
}
