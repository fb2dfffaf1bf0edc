import { Quaternion, Vector3, type Object3D } from 'three';
import { InputError, type World } from '../index.ts';
import { BodyCast } from './body-cast.ts';
import { HostPoses } from './host-poses.ts';

const [position, rotation, parentRotation] = [new Vector3(), new Quaternion(), new Quaternion()];

/** Moves ordinary objects with bodies. An object keeps its scale, and stays where it was once its body is removed. */
export class BoundObjects {
  private readonly world: World<boolean>;
  private readonly cast: BodyCast;
  private readonly poses: HostPoses<Uint32Array>;
  private readonly bodies = new Map<Object3D, number>();

  constructor(world: World<boolean>) {
    this.world = world;
    this.cast = new BodyCast(world, () => this.bodies.values());
    this.poses = new HostPoses(this.cast);
  }

  bind(object: Object3D, id: number): void {
    if (!this.world.hasBody(id)) throw new InputError(`bind: id ${id} is stale, or not a body of this world`);
    this.bodies.set(object, id);
    this.cast.forget();
  }

  unbind(object: Object3D): void {
    if (this.bodies.delete(object)) this.cast.forget();
  }

  /** Call it once a frame, with what `world.advance` gave. */
  update(share = 1): void {
    const { bodies, cast, poses, world } = this;
    for (const [object, id] of bodies) if (!world.hasBody(id)) bodies.delete(object);
    poses.take(share, () => cast.ids);
    for (const [object, id] of bodies) {
      const place = cast.placeOf(id)!;
      if (poses.later.tag?.[place] !== id || !poses.poseAt(place, position, rotation)) continue;
      object.position.copy(object.parent?.worldToLocal(position) ?? position);
      object.quaternion.copy(rotation);
      if (object.parent) object.quaternion.premultiply(object.parent.getWorldQuaternion(parentRotation).invert());
    }
  }
}
