import {
  ExternalTexture,
  FloatType,
  InstancedBufferGeometry,
  Mesh,
  NearestFilter,
  DataTexture,
  RedFormat,
  type BufferGeometry,
  type Material,
} from 'three';
import {
  cross,
  float,
  Fn,
  instanceIndex,
  int,
  ivec2,
  mix,
  normalLocal,
  positionLocal,
  select,
  texture,
  uniform,
} from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { World } from '../index.ts';
import { Showing, Trail } from './trail.ts';
import type { BodyView } from './view.ts';

/** Bodies in a row of a texture. A pose is two texels of four floats. */
const ROW = 1024;
const ROW_BYTES = 32 * ROW;

/** The poses of two steps, as the world writes them and as the vertex stage reads them, and how each place is shown. */
interface Store {
  readonly rows: number;
  readonly buffers: GPUBuffer[];
  readonly poses: ExternalTexture[];
  readonly showing: DataTexture;
}

function storeFor(device: GPUDevice, rows: number): Store {
  const buffers = [0, 1].map(() =>
    device.createBuffer({ size: rows * ROW_BYTES, usage: GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST }),
  );
  const poses = [0, 1].map(() => {
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const made = new ExternalTexture(device.createTexture({ size: [2 * ROW, rows], format: 'rgba32float', usage }));
    return Object.assign(made, {
      type: FloatType,
      minFilter: NearestFilter,
      magFilter: NearestFilter,
      generateMipmaps: false,
    });
  });
  return {
    rows,
    buffers,
    poses,
    showing: new DataTexture(new Float32Array(rows * ROW), ROW, rows, RedFormat, FloatType),
  };
}

function free({ buffers, poses, showing }: Store): void {
  for (const resource of [...buffers, ...poses.map(({ sourceTexture }) => sourceTexture as GPUTexture)])
    resource.destroy();
  for (const each of [...poses, showing]) each.dispose();
}

const rotate = (q: Node<'vec4'>, v: Node<'vec3'>): Node<'vec3'> =>
  v.add(cross(q.xyz, cross(q.xyz, v).add(v.mul(q.w))).mul(2));

/** Places each instance's vertices and turns its normals. One that is not shown shrinks to a point. */
function placing({ poses, showing }: Store, blend: Node<'float'>): Node<'vec3'> {
  return Fn(() => {
    const [column, row] = [int(instanceIndex).mod(ROW), int(instanceIndex).div(ROW)];
    const [[from, fromTurn], [to, toTurn]] = poses.map((each) =>
      [0, 1].map((half) =>
        texture(each)
          .load(ivec2(column.mul(2).add(half), row))
          .toVar(),
      ),
    );
    const shown = texture(showing).load(ivec2(column, row)).x.toVar();
    const back = select(shown.equal(Showing.blended), blend.oneMinus().mul(from.w), float(0)).toVar();
    const turn = mix(toTurn, fromTurn.mul(select(toTurn.dot(fromTurn).lessThan(0), float(-1), float(1))), back)
      .normalize()
      .toVar();
    normalLocal.assign(rotate(turn, normalLocal));
    return mix(to.xyz, from.xyz, back).add(rotate(turn, positionLocal).mul(to.w).mul(shown.min(1)));
  })();
}

/** Draws from poses that stay on the device, which the world and a `WebGPURenderer` share. */
export class DeviceView extends Mesh<InstancedBufferGeometry, Material> implements BodyView {
  private readonly world: World<boolean>;
  private readonly trail: Trail;
  private readonly members: () => Iterable<number>;
  private readonly blend = uniform(1);
  private store: Store | undefined;
  private shown: Float32Array | undefined;

  constructor(world: World<boolean>, geometry: BufferGeometry, material: Material, members: () => Iterable<number>) {
    super(new InstancedBufferGeometry().copy(geometry as InstancedBufferGeometry), material.clone());
    this.world = world;
    this.trail = new Trail(world);
    this.members = members;
  }

  update(share = 1): void {
    const { trail, world } = this;
    const device = world.device!;
    const hasStepped = trail.advance(this.members);
    const { buffers, poses, showing, rows } = this.storeWith(trail.ids.length);
    if (hasStepped) buffers.reverse();
    world.writePoses(trail.ids, buffers[1]);
    const encoder = device.createCommandEncoder();
    buffers.forEach((buffer, at) =>
      encoder.copyBufferToTexture(
        { buffer, bytesPerRow: ROW_BYTES },
        { texture: poses[at].sourceTexture as GPUTexture },
        [2 * ROW, rows],
      ),
    );
    device.queue.submit([encoder.finish()]);
    if (this.shown !== trail.showing) {
      (showing.image.data as Float32Array).set((this.shown = trail.showing));
      showing.needsUpdate = true;
    }
    this.blend.value = trail.blend(share);
    this.geometry.instanceCount = trail.ids.length;
  }

  override dispose(): void {
    if (this.store) free(this.store);
    this.geometry.dispose();
    this.material.dispose();
  }

  /** A new one has no earlier poses, which reads as their not being enabled. */
  private storeWith(count: number): Store {
    if (this.store && count <= this.store.rows * ROW) return this.store;
    if (this.store) free(this.store);
    this.store = storeFor(this.world.device!, Math.ceil((1.5 * count + 1) / ROW));
    this.shown = undefined;
    this.material.dispose();
    this.material = Object.assign(this.material.clone(), { positionNode: placing(this.store, this.blend) });
    return this.store;
  }
}
