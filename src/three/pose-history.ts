import { Quaternion, Vector3 } from 'three';
import { ATTRIBUTE_STRIDE, DrawMode, POSE_STRIDE, type InstanceSet, type Poses } from './instance-set.ts';

interface Frame<Tag> {
  readonly poses: Poses;
  readonly attributes?: Float32Array;
  readonly step: number;
  readonly tag?: Tag;
}

const EMPTY_FRAME = { step: -1, poses: new Float32Array() };
const [previousPosition, previousRotation] = [new Vector3(), new Quaternion()];

/** An instance set's last two frames of poses, read back to the host. GPU reads arrive late, and never block a frame. */
export class PoseHistory<Tag = never> {
  current: Frame<Tag> = EMPTY_FRAME;
  private previous: Frame<Tag> = EMPTY_FRAME;
  private readonly instances: InstanceSet;
  private previousWeight = 0;

  constructor(instances: InstanceSet) {
    this.instances = instances;
  }

  get count(): number {
    return this.current.poses.length / POSE_STRIDE;
  }

  /** Reads the current poses. The result of `tagOf` is stored with them, so it still matches when they arrive late. */
  capture(alpha: number, tagOf?: () => Tag): void {
    const { instances } = this;
    const hasStepped = instances.advance();
    const rest = { attributes: instances.attributes, step: instances.world.stepCount, tag: tagOf?.() };
    const keep = (poses: Poses): void => {
      if (hasStepped) this.previous = this.current;
      this.current = { poses, ...rest };
    };
    const reading = instances.read();
    // A read is rejected only when the world is gone, and then the next call throws.
    if (reading instanceof Promise) reading.then(keep, () => {});
    else keep(reading);
    this.previousWeight = 1 - instances.blend(alpha, this.previous.step, this.current.step);
  }

  /** Writes the interpolated pose, and returns whether the instance is visible. */
  poseAt(index: number, position: Vector3, rotation: Quaternion): boolean {
    const { poses, attributes } = this.current;
    const previous = this.previous.poses;
    const at = POSE_STRIDE * index;
    const mode = attributes ? attributes[ATTRIBUTE_STRIDE * index + 3] : DrawMode.blended;
    if (!mode || !(poses[at + 3] > 0)) return false;
    const isBlended = mode === DrawMode.blended && previous[at + 3] >= poses[at + 3];
    position.fromArray(poses, at);
    if (isBlended) position.lerp(previousPosition.fromArray(previous, at), this.previousWeight);
    if (!attributes) rotation.identity();
    else if (isBlended)
      rotation.fromArray(poses, at + 4).slerp(previousRotation.fromArray(previous, at + 4), this.previousWeight);
    else rotation.fromArray(poses, at + 4);
    return true;
  }
}
