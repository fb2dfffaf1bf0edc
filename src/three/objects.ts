import { Matrix4, Quaternion, Vector3, type Object3D } from 'three';
import { InputError, type Destination, type World } from '../index.ts';
import { BodyInstances } from './body-instances.ts';
import { PoseHistory } from './pose-history.ts';

const [position, rotation, parentRotation] = [new Vector3(), new Quaternion(), new Quaternion()];
const [matrix, toParent, ONES] = [new Matrix4(), new Matrix4(), new Vector3(1, 1, 1)];

function setWorldMatrix(object: Object3D, inWorld: Matrix4): void {
  object.parent?.updateWorldMatrix(true, false);
  object.matrix.multiplyMatrices(
    object.parent ? toParent.copy(object.parent.matrixWorld).invert() : toParent.identity(),
    inWorld,
  );
  object.matrix.decompose(object.position, object.quaternion, object.scale);
  object.matrixAutoUpdate = false;
  object.matrixWorldNeedsUpdate = true;
}

/** Moves ordinary objects with bodies. An object keeps its scale, and stays where it was once its body is removed. */
export class BoundObjects {
  private readonly world: World<boolean>;
  private readonly instances: BodyInstances;
  private readonly poses: PoseHistory<Uint32Array>;
  private readonly bodies = new Map<Object3D, number>();
  /** Of some objects: their transforms in their bodies' frames. */
  private readonly offsets = new WeakMap<Object3D, Matrix4>();

  constructor(world: World<boolean>) {
    this.world = world;
    this.instances = new BodyInstances(world, () => this.bodies.values());
    this.poses = new PoseHistory(this.instances);
  }

  /**
   * Given the body's present pose, the object keeps its place on the body exactly, under parents that scale or mirror too. Its
   * `matrix` is then set directly. Bind a parent before its children.
   */
  bind(object: Object3D, id: number, pose?: Required<Destination>): void {
    if (!this.world.hasBody(id)) throw new InputError(`bind: id ${id} is stale, or not a body of this world`);
    this.bodies.set(object, id);
    this.offsets.delete(object);
    if (pose) {
      object.updateWorldMatrix(true, false);
      matrix.compose(position.fromArray(pose.position), rotation.fromArray(Array.from(pose.rotation)), ONES);
      this.offsets.set(object, matrix.clone().invert().multiply(object.matrixWorld));
    }
    this.instances.invalidate();
  }

  unbind(object: Object3D): void {
    if (this.bodies.delete(object)) this.instances.invalidate();
  }

  /** Call it once a frame, with the interpolation factor that `world.advance` returned. */
  update(share = 1): void {
    const { bodies, instances, poses, world } = this;
    for (const [object, id] of bodies) if (!world.hasBody(id)) bodies.delete(object);
    poses.capture(share, () => instances.ids);
    for (const [object, id] of bodies) {
      const index = instances.indexOf(id)!;
      if (poses.current.tag?.[index] !== id || !poses.poseAt(index, position, rotation)) continue;
      const offset = this.offsets.get(object);
      if (offset) {
        setWorldMatrix(object, matrix.compose(position, rotation, ONES).multiply(offset));
        continue;
      }
      object.position.copy(object.parent?.worldToLocal(position) ?? position);
      object.quaternion.copy(rotation);
      if (object.parent) object.quaternion.premultiply(object.parent.getWorldQuaternion(parentRotation).invert());
    }
  }
}
