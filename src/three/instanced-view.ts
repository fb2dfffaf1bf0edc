import {
  DynamicDrawUsage,
  InstancedMesh,
  Matrix4,
  Object3D,
  Quaternion,
  Vector3,
  type BufferGeometry,
  type Material,
} from 'three';
import type { World } from '../index.ts';
import { HostPoses } from './host-poses.ts';
import type { BodyView } from './view.ts';

const [matrix, position, rotation, whole] = [new Matrix4(), new Vector3(), new Quaternion(), new Vector3(1, 1, 1)];

/** Draws from poses that are read back, with any renderer. */
export class InstancedView extends Object3D implements BodyView {
  private readonly poses: HostPoses;
  private readonly members: () => Iterable<number>;
  /** Its room is fixed, so it is replaced when it is too small. */
  private mesh: InstancedMesh;

  constructor(world: World<boolean>, geometry: BufferGeometry, material: Material, members: () => Iterable<number>) {
    super();
    this.poses = new HostPoses(world);
    this.members = members;
    this.add((this.mesh = new InstancedMesh(geometry, material, 1)));
  }

  update(share = 1): void {
    const { poses, castShadow, receiveShadow, renderOrder, layers } = this;
    poses.take(this.members);
    if (poses.count > this.mesh.instanceMatrix.count) {
      this.mesh.removeFromParent().dispose();
      this.add((this.mesh = new InstancedMesh(this.mesh.geometry, this.mesh.material, 2 * poses.count)));
      this.mesh.instanceMatrix.setUsage(DynamicDrawUsage);
    }
    const mesh = Object.assign(this.mesh, {
      count: 0,
      boundingSphere: null,
      frustumCulled: false,
      castShadow,
      receiveShadow,
      renderOrder,
      layers,
    });
    for (let place = 0; place < poses.count; place++) {
      if (poses.poseAt(place, share, position, rotation))
        mesh.setMatrixAt(mesh.count++, matrix.compose(position, rotation, whole));
    }
    mesh.instanceMatrix.needsUpdate = true;
  }

  override dispose(): void {
    this.mesh.dispose();
  }
}
