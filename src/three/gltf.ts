/** The physics of a file that three's `GLTFLoader` has loaded. */
import { Matrix4, type Mesh, type Object3D } from 'three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';
import { physicsOf } from '../gltf/physics.ts';
import { checkFile, PHYSICS } from '../gltf/schema.ts';
import { addScene, InputError, type World } from '../index.ts';
import { affineOf, joined, type Triangles } from '../math/affine.ts';
import { BoundObjects } from './objects.ts';
import { submeshOf, transformsOf } from './shapes.ts';

export interface GltfBodies {
  /** The body of each node that has one. */
  readonly bodies: ReadonlyMap<Object3D, number>;
  readonly joints: readonly number[];
  /** Moves the nodes with their bodies. Call it once a frame, with what `world.advance` returned. */
  update(share?: number): void;
  /** Removes the bodies and their joints. */
  dispose(): void;
}

/** The meshes that the loader made for one node or mesh, in its space. Other nodes below it are left out. */
function trianglesOf(top: Object3D, nodes: ReadonlySet<Object3D>): Triangles {
  top.updateWorldMatrix(true, true);
  top.updateMatrixWorld(true);
  const toOwn = top.matrixWorld.clone().invert();
  const objects = [top];
  for (const { children } of objects) objects.push(...children.filter((child) => !nodes.has(child)));
  const meshes = objects.filter((object) => 'isMesh' in object) as Mesh[];
  return joined(
    meshes.flatMap((mesh) =>
      transformsOf(mesh).map((matrix) => submeshOf(mesh.geometry, new Matrix4().multiplyMatrices(toOwn, matrix), mesh)),
    ),
  );
}

/** Adds a file's bodies and joints where `gltf.scene` is now, and binds its nodes to them. */
export async function addGltf(world: World<boolean>, gltf: Pick<GLTF, 'scene' | 'parser'>): Promise<GltfBodies> {
  const file: unknown = gltf?.parser?.json;
  if (!file) throw new InputError('addGltf: expected the result of a GLTFLoader');
  checkFile(file);
  const objects: Object3D[] = await gltf.parser.getDependencies('node');
  const nodes = new Set(objects);
  const named = (file.nodes ?? []).flatMap(({ extensions }) => {
    const { collider, trigger } = extensions?.[PHYSICS] ?? {};
    return [collider, trigger].flatMap((each) => each?.geometry?.mesh ?? []);
  });
  const meshes: Object3D[] = [];
  for (const index of named) if (file.meshes?.[index]) meshes[index] = await gltf.parser.getDependency('mesh', index);
  gltf.scene.updateWorldMatrix(true, true);
  const physics = await physicsOf(
    file,
    { ofNode: ({ index }) => trianglesOf(objects[index], nodes), ofMesh: (index) => trianglesOf(meshes[index], nodes) },
    affineOf(gltf.scene.matrixWorld.elements),
  );
  const ids = addScene(world, physics.scene);
  const bound = new BoundObjects(world);
  const bodies = new Map<Object3D, number>();
  physics.nodes.forEach((index, at) => {
    if (!bodies.has(objects[index])) bodies.set(objects[index], ids.bodies[at]);
    const { type, position, rotation } = physics.scene.bodies![at];
    if (type !== 'static') bound.bind(objects[index], ids.bodies[at], { position: position!, rotation: rotation! });
  });
  return {
    bodies,
    joints: ids.joints,
    update: (share) => bound.update(share),
    dispose: () => world.removeBodies(ids.bodies.filter((id) => world.hasBody(id))),
  };
}
