import { Quaternion, Vector3, type Object3D } from 'three';
import { InputError, type World } from '../index.ts';
import { HostPoses } from './host-poses.ts';

const [position, rotation, parentRotation] = [new Vector3(), new Quaternion(), new Quaternion()];

/** Moves ordinary objects with bodies. An object keeps its scale, and stays where it was once its body is removed. */
export class BoundObjects {
  private readonly world: World<boolean>;
  private readonly poses: HostPoses;
  private readonly bodies = new Map<Object3D, number>();
  private hasChanged = false;

  constructor(world: World<boolean>) {
    this.world = world;
    this.poses = new HostPoses(world);
  }

  bind(object: Object3D, id: number): void {
    if (!this.world.hasBody(id)) throw new InputError(`bind: id ${id} is stale, or not a body of this world`);
    this.bodies.set(object, id);
    this.hasChanged = true;
  }

  unbind(object: Object3D): void {
    this.hasChanged = this.bodies.delete(object) || this.hasChanged;
  }

  /** Call it once a frame, with what `world.advance` gave. */
  update(share = 1): void {
    const { bodies, poses, world } = this;
    for (const [object, id] of bodies) if (!world.hasBody(id)) bodies.delete(object);
    poses.take(() => bodies.values(), this.hasChanged);
    this.hasChanged = false;
    for (const [object, id] of bodies) {
      const place = poses.trail.placeOf(id)!;
      if (poses.idAt(place) !== id || !poses.poseAt(place, share, position, rotation)) continue;
      object.position.copy(object.parent?.worldToLocal(position) ?? position);
      object.quaternion.copy(rotation);
      if (object.parent) object.quaternion.premultiply(object.parent.getWorldQuaternion(parentRotation).invert());
    }
  }
}
