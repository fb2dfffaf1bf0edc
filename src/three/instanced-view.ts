import {
  Color,
  DynamicDrawUsage,
  InstancedMesh,
  Matrix4,
  Object3D,
  Quaternion,
  Vector3,
  type BufferGeometry,
  type Material,
} from 'three';
import { MARK, type Cast } from './cast.ts';
import { HostPoses } from './host-poses.ts';
import type { View } from './view.ts';

const [matrix, position, rotation, scale, color] = [
  new Matrix4(),
  new Vector3(),
  new Quaternion(),
  new Vector3(),
  new Color(),
];

/** Draws from poses that are read back, with any renderer. */
export class InstancedView extends Object3D implements View {
  private readonly poses: HostPoses;
  /** Its room is fixed, so it is replaced when it is too small. */
  private mesh: InstancedMesh;

  constructor(cast: Cast, geometry: BufferGeometry, material: Material) {
    super();
    this.poses = new HostPoses(cast);
    this.mesh = new InstancedMesh(geometry, material, 0);
  }

  update(share = 1): void {
    const { poses, castShadow, receiveShadow, renderOrder, layers } = this;
    poses.take(share);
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
    const { marks } = poses.later;
    scale.setScalar(1);
    for (let place = 0; place < poses.count; place++) {
      if (!poses.poseAt(place, position, rotation)) continue;
      if (marks) {
        scale.fromArray(marks, MARK * place);
        mesh.setColorAt(mesh.count, color.fromArray(marks, MARK * place + 4));
      }
      mesh.setMatrixAt(mesh.count++, matrix.compose(position, rotation, scale));
    }
    mesh.visible = mesh.count > 0;
    for (const attribute of [mesh.instanceMatrix, mesh.instanceColor]) {
      if (!attribute || !mesh.visible) continue;
      attribute.clearUpdateRanges();
      attribute.addUpdateRange(0, attribute.itemSize * mesh.count);
      attribute.needsUpdate = true;
    }
  }

  override dispose(): void {
    this.mesh.dispose();
  }
}
