import {
  DataTexture,
  ExternalTexture,
  FloatType,
  InstancedBufferGeometry,
  Mesh,
  NearestFilter,
  RGBAFormat,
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
  materialColor,
  mix,
  normalLocal,
  positionLocal,
  select,
  texture,
  uniform,
  varying,
  vec4,
} from 'three/tsl';
import type { Node, NodeMaterial, TextureNode } from 'three/webgpu';
import { ATTRIBUTE_STRIDE, DrawMode, POSE_STRIDE, type InstanceSet } from './instance-set.ts';
import type { View } from './view.ts';

/** The most instances in a row of a texture. An instance has two texels of pose, and two of attributes. */
const MAX_COLUMNS = 4096;
const POSE_BYTES = 4 * POSE_STRIDE;

/** How instances are laid out in a texture. */
interface Grid {
  readonly columns: number;
  readonly rows: number;
}

/** The buffer that the world writes poses to, textures of the last two steps' poses, and a texture of the attributes. */
interface PoseTextures extends Grid {
  readonly buffer: GPUBuffer;
  readonly poses: ExternalTexture[];
  readonly attributes: DataTexture | undefined;
}

/** A grid that holds `count` instances, and `wanted` if the device allows. */
export function gridFor({ limits }: GPUDevice, count: number, wanted: number): Grid {
  const columns = Math.min(limits.maxTextureDimension2D / 2, MAX_COLUMNS);
  const maxRows = Math.min(limits.maxTextureDimension2D, Math.floor(limits.maxBufferSize / (POSE_BYTES * columns)));
  if (count > columns * maxRows) {
    throw new RangeError(
      `${count} instances do not fit a view on this GPU device, which holds ${columns * maxRows}. ` +
        'Request the device with a higher maxTextureDimension2D and maxBufferSize.',
    );
  }
  return { columns, rows: Math.min(Math.ceil(wanted / columns), maxRows) };
}

function createTextures(device: GPUDevice, { columns, rows }: Grid, hasAttributes: boolean): PoseTextures {
  const buffer = device.createBuffer({
    size: rows * columns * POSE_BYTES,
    usage: GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST,
  });
  const poses = [0, 1].map(() => {
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const made = new ExternalTexture(device.createTexture({ size: [2 * columns, rows], format: 'rgba32float', usage }));
    return Object.assign(made, {
      type: FloatType,
      minFilter: NearestFilter,
      magFilter: NearestFilter,
      generateMipmaps: false,
    });
  });
  const attributes = hasAttributes
    ? new DataTexture(new Float32Array(ATTRIBUTE_STRIDE * rows * columns), 2 * columns, rows, RGBAFormat, FloatType)
    : undefined;
  return { columns, rows, buffer, poses, attributes };
}

function free({ buffer, poses, attributes }: PoseTextures): void {
  for (const resource of [buffer, ...poses.map(({ sourceTexture }) => sourceTexture as GPUTexture)]) resource.destroy();
  for (const each of [...poses, attributes]) each?.dispose();
}

const rotate = (q: Node<'vec4'>, v: Node<'vec3'>): Node<'vec3'> =>
  v.add(cross(q.xyz, cross(q.xyz, v).add(v.mul(q.w))).mul(2));

/** The nodes that read the textures. They outlive them, so that larger ones need no new material. */
interface PoseNodes {
  readonly columns: number;
  readonly poses: TextureNode[];
  readonly attributes: TextureNode | undefined;
}

const texel = ({ columns }: PoseNodes, from: TextureNode, half: number): Node<'vec4'> =>
  from.load(ivec2(int(instanceIndex).mod(columns).mul(2).add(half), int(instanceIndex).div(columns)));

/** Transforms each instance's vertices and normals. A hidden instance shrinks to a point. */
function positionNodeFor(nodes: PoseNodes, blend: Node<'float'>): Node<'vec3'> {
  const { poses, attributes } = nodes;
  return Fn(() => {
    const [from, to] = poses.map((each) => texel(nodes, each, 0).toVar());
    const attribute = attributes ? texel(nodes, attributes, 0).toVar() : vec4(1, 1, 1, DrawMode.blended);
    const isBlended = attribute.w.equal(DrawMode.blended).and(from.w.greaterThanEqual(to.w));
    const previousWeight = select(isBlended, blend.oneMinus(), float(0)).toVar();
    const size = attribute.xyz.mul(select(to.w.greaterThan(0), attribute.w.min(1), float(0)));
    const centre = mix(to.xyz, from.xyz, previousWeight);
    if (!attributes) return centre.add(positionLocal.mul(size));
    const [fromRotation, toRotation] = poses.map((each) => texel(nodes, each, 1).toVar());
    const rotation = mix(
      toRotation,
      fromRotation.mul(select(toRotation.dot(fromRotation).lessThan(0), float(-1), float(1))),
      previousWeight,
    )
      .normalize()
      .toVar();
    normalLocal.assign(rotate(rotation, normalLocal.div(attribute.xyz).normalize()));
    return centre.add(rotate(rotation, positionLocal.mul(size)));
  })();
}

/** Draws from poses that stay on the device, which the world and a `WebGPURenderer` share. */
export class DeviceView extends Mesh<InstancedBufferGeometry, Material> implements View {
  private readonly instances: InstanceSet;
  private readonly nodes: PoseNodes;
  private readonly blend = uniform(1);
  private textures: PoseTextures;
  private attributes: Float32Array | undefined;

  constructor(instances: InstanceSet, geometry: BufferGeometry, material: Material) {
    super(new InstancedBufferGeometry().copy(geometry as InstancedBufferGeometry), material.clone());
    this.instances = instances;
    this.textures = this.createFor(instances.count, 1);
    const { columns, poses, attributes } = this.textures;
    const nodes = { columns, poses: poses.map((each) => texture(each)), attributes: attributes && texture(attributes) };
    this.nodes = nodes;
    const own = this.material as NodeMaterial;
    own.positionNode = positionNodeFor(nodes, this.blend);
    if (!nodes.attributes) return;
    const tint = vec4(varying(texel(nodes, nodes.attributes, 1).xyz), 1);
    own.colorNode = vec4((own.colorNode ?? materialColor) as Node<'vec4'>).mul(tint);
  }

  update(share = 1): void {
    const { instances } = this;
    const hasStepped = instances.advance();
    const textures = this.texturesFor(instances.count);
    if (hasStepped) this.copyInto(textures, 0);
    if (instances.count > 0) instances.write(textures.buffer);
    this.copyInto(textures, 1);
    if (textures.attributes && this.attributes !== instances.attributes) {
      (textures.attributes.image.data as Float32Array).set((this.attributes = instances.attributes!));
      textures.attributes.needsUpdate = true;
    }
    this.blend.value = instances.blend(share);
    this.geometry.instanceCount = instances.count;
  }

  override dispose(): void {
    free(this.textures);
    this.geometry.dispose();
    this.material.dispose();
  }

  private copyInto({ buffer, poses, columns, rows }: PoseTextures, which: number): void {
    const device = this.instances.world.device!;
    const encoder = device.createCommandEncoder();
    const target = { texture: poses[which].sourceTexture as GPUTexture };
    encoder.copyBufferToTexture({ buffer, bytesPerRow: columns * POSE_BYTES }, target, [2 * columns, rows]);
    device.queue.submit([encoder.finish()]);
  }

  /** Textures for at least `count` instances. New ones start with zero poses, so their first frame is not blended. */
  private texturesFor(count: number): PoseTextures {
    if (count <= this.textures.rows * this.textures.columns) return this.textures;
    const grown = this.createFor(count, 1.5);
    free(this.textures);
    for (const [at, node] of this.nodes.poses.entries()) node.value = grown.poses[at];
    if (this.nodes.attributes) this.nodes.attributes.value = grown.attributes!;
    this.attributes = undefined;
    return (this.textures = grown);
  }

  private createFor(count: number, growth: number): PoseTextures {
    const device = this.instances.world.device!;
    return createTextures(device, gridFor(device, count, growth * count + 1), Boolean(this.instances.attributes));
  }
}
