/** Writes glTF files for tests. */
import { Document, NodeIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshoptEncoder } from 'meshoptimizer';

export const physics = (properties, node) => ({ ...node, extensions: { KHR_physics_rigid_bodies: properties } });
export const collider = (shape, more) => ({ geometry: { shape }, ...more });

/** A file's JSON, with a mesh for each of three's geometries in a data URI. Nodes with no parent make its scene. */
export function gltfOf({ nodes, shapes, geometries = [], apart = [], ...root }) {
  const arrays = geometries.map((geometry) => geometry.toNonIndexed().attributes.position.array);
  const children = nodes.flatMap((node) => node.children ?? []);
  const extremes = (array, pick) => [0, 1, 2].map((axis) => pick(...array.filter((_, at) => at % 3 === axis)));
  return {
    asset: { version: '2.0' },
    extensionsUsed: ['KHR_physics_rigid_bodies', 'KHR_implicit_shapes'],
    extensions: { KHR_implicit_shapes: { shapes }, KHR_physics_rigid_bodies: root },
    scenes: [{ nodes: [...nodes.keys()].filter((at) => !children.includes(at) && !apart.includes(at)) }],
    nodes,
    meshes: arrays.map((_, at) => ({ primitives: [{ attributes: { POSITION: at } }] })),
    accessors: arrays.map((array, at) => ({
      bufferView: at,
      componentType: 5126,
      count: array.length / 3,
      type: 'VEC3',
      min: extremes(array, Math.min),
      max: extremes(array, Math.max),
    })),
    bufferViews: arrays.map(({ byteLength }, buffer) => ({ buffer, byteLength })),
    buffers: arrays.map(({ buffer, byteLength }) => ({
      byteLength,
      uri: `data:application/octet-stream;base64,${Buffer.from(buffer).toString('base64')}`,
    })),
  };
}

export const bytesOf = (json) => new TextEncoder().encode(JSON.stringify(json));

/** A GLB of one geometry, whose `compression` is `'draco'`, `'meshopt'` or nothing. */
export async function glbOf({ attributes, index }, compression) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const primitive = document.createPrimitive().setAttribute('POSITION', accessor('VEC3', attributes.position.array));
  const mesh = document.createMesh().addPrimitive(primitive.setIndices(accessor('SCALAR', index.array)));
  document.createScene().addChild(document.createNode().setMesh(mesh));
  const extension = { draco: KHRDracoMeshCompression, meshopt: EXTMeshoptCompression }[compression];
  if (extension) document.createExtension(extension).setRequired(true);
  await MeshoptEncoder.ready;
  return new NodeIO()
    .registerExtensions([KHRDracoMeshCompression, EXTMeshoptCompression])
    .registerDependencies({ 'draco3d.encoder': await draco.createEncoderModule(), 'meshopt.encoder': MeshoptEncoder })
    .writeBinary(document);
}
