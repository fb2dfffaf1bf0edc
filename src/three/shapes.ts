/** Shapes from geometries and models. A body with the object's world position and rotation lies where it is drawn. */
import { Matrix4, Quaternion, Vector3, type BufferGeometry, type InstancedMesh, type Mesh, type Object3D } from 'three';
import { decomposed, type DecomposeOptions } from '../decompose/compound.ts';
import { joined, type Triangles } from '../math/affine.ts';
import { InputError, type Shape } from '../index.ts';

export type Model = BufferGeometry | Object3D;

export function submeshOf(geometry: BufferGeometry, matrix: Matrix4, mesh?: Mesh): Triangles {
  const { index, drawRange } = geometry;
  const positions = geometry.getAttribute('position');
  const point = new Vector3();
  const vertices: number[] = [];
  for (let at = 0; at < (positions?.count ?? 0); at++) {
    (mesh?.getVertexPosition(at, point) ?? point.fromBufferAttribute(positions, at))
      .applyMatrix4(matrix)
      .toArray(vertices, 3 * at);
  }
  const end = Math.min(index?.count ?? vertices.length / 3, drawRange.start + drawRange.count);
  // A mirror turns triangles inside out.
  const corners = matrix.determinant() < 0 ? [0, 2, 1] : [0, 1, 2];
  const indices: number[] = [];
  for (let at = drawRange.start; at + 3 <= end; at += 3)
    for (const corner of corners) indices.push(index?.getX(at + corner) ?? at + corner);
  return { vertices, indices };
}

export function transformsOf(mesh: Mesh | InstancedMesh): Matrix4[] {
  if (!('isInstancedMesh' in mesh)) return [mesh.matrixWorld];
  return Array.from({ length: mesh.count }, (_, at) =>
    new Matrix4().fromArray(mesh.instanceMatrix.array, 16 * at).premultiply(mesh.matrixWorld),
  );
}

function meshesIn(model: Object3D): Triangles[] {
  model.updateWorldMatrix(true, false);
  // Only this call brings a skin's own matrices up to date.
  model.updateMatrixWorld(true);
  const [position, rotation] = [
    model.getWorldPosition(new Vector3()),
    model.getWorldQuaternion(new Quaternion()).normalize(),
  ];
  const toBody = new Matrix4().compose(position, rotation, new Vector3(1, 1, 1)).invert();
  const meshes: Mesh[] = [];
  model.traverse((object) => 'isMesh' in object && meshes.push(object as Mesh));
  return meshes.flatMap((mesh) =>
    transformsOf(mesh).map((transform) => submeshOf(mesh.geometry, toBody.clone().multiply(transform), mesh)),
  );
}

function submeshesOf(where: string, model: Model): Triangles[] {
  const { isBufferGeometry, isObject3D } = Object(model);
  if (!isBufferGeometry && !isObject3D) throw new InputError(`${where}: expected a BufferGeometry or an Object3D`);
  const all = isObject3D ? meshesIn(model as Object3D) : [submeshOf(model as BufferGeometry, new Matrix4())];
  const submeshes = all.filter(({ indices }) => indices.length > 0);
  if (submeshes.length === 0) throw new InputError(`${where}: the model has no triangles`);
  return submeshes;
}

/** Meshes can share one list of vertices, so only those of a submesh's own triangles count. */
function cornersOf({ vertices, indices }: Triangles): number[] {
  return [...new Set(indices)].flatMap((vertex) => vertices.slice(3 * vertex, 3 * vertex + 3));
}

export function hullOf(model: Model): Shape {
  return { type: 'hull', points: Float32Array.from(submeshesOf('hullOf', model).flatMap(cornersOf)) };
}

export interface CompoundOptions {
  /** Whether to cut the model into hulls that follow its hollows, as `scree/decompose` does. Default false. */
  readonly decompose?: boolean | DecomposeOptions;
}

/** By default, a hull for each of the model's meshes. */
export function compoundOf(model: Model, { decompose = false }: CompoundOptions = {}): Shape {
  if (decompose)
    return decomposed('compoundOf', joined(submeshesOf('compoundOf', model)), decompose === true ? {} : decompose);
  const children = submeshesOf('compoundOf', model).map((submesh) => ({
    shape: { type: 'hull' as const, points: Float32Array.from(cornersOf(submesh)) },
  }));
  return { type: 'compound', children };
}

/** A triangle mesh of the whole model, for static or kinematic bodies. */
export function meshOf(model: Model): Extract<Shape, { type: 'mesh' }> {
  const { vertices, indices } = joined(submeshesOf('meshOf', model));
  return { type: 'mesh', vertices: Float32Array.from(vertices), indices: Uint32Array.from(indices) };
}
