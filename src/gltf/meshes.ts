/** The triangles of a document's meshes, as they would be drawn. */
import type { Accessor, Document, Mesh, Node, Primitive } from '@gltf-transform/core';
import type { InstancedMesh } from '@gltf-transform/extensions';
import { InputError } from '../input/error.ts';
import {
  affineOf,
  chained,
  inverseOf,
  joined,
  mapPoint,
  mapTriangles,
  placed,
  type Affine,
  type Triangles,
} from '../math/affine.ts';
import { add, IDENTITY, rotationOf, scale, tripleAt, ZERO, type Triple } from '../math/algebra.ts';
import type { Meshes } from './bodies.ts';

const Mode = { triangles: 4, strip: 5, fan: 6 } as const;

const elementOf = (accessor: Accessor | null | undefined, at: number): number[] | undefined =>
  accessor?.getElement(at, [] as number[]);

/** Points and lines have none. */
function indicesOf(primitive: Primitive, vertices: number): number[] {
  const corners = Array.from<number>(primitive.getIndices()?.getArray() ?? new Uint8Array(vertices).keys());
  if (corners.some((corner) => corner >= vertices)) throw new InputError('its mesh has an index past its last vertex');
  const mode = primitive.getMode();
  if (mode === Mode.triangles) return corners.slice(0, corners.length - (corners.length % 3));
  if (mode === Mode.fan) return corners.slice(2).flatMap((corner, at) => [corners[at + 1], corner, corners[0]]);
  if (mode !== Mode.strip) return [];
  return corners.slice(2).flatMap((_, at) => [corners[at], corners[at + 1 + (at % 2)], corners[at + 2 - (at % 2)]]);
}

function skinned(primitive: Primitive, vertex: number, point: Triple, bones: readonly Affine[]): Triple {
  let sum = ZERO;
  for (let set = 0; primitive.getAttribute(`JOINTS_${set}`); set++) {
    const [joints, weights] = ['JOINTS', 'WEIGHTS'].map(
      (name) => elementOf(primitive.getAttribute(`${name}_${set}`), vertex) ?? [],
    );
    weights.forEach((weight, at) => weight && (sum = add(sum, scale(mapPoint(bones[joints[at]], point), weight))));
  }
  return sum;
}

function trianglesOf(mesh: Mesh, weights: readonly number[], bones?: readonly Affine[]): Triangles {
  return joined(
    mesh.listPrimitives().map((primitive) => {
      const positions = primitive.getAttribute('POSITION');
      const targets = primitive.listTargets().map((target) => target.getAttribute('POSITION'));
      const vertices: number[] = [];
      for (let at = 0; at < (positions?.getCount() ?? 0); at++) {
        let point = tripleAt(elementOf(positions, at)!);
        weights.forEach(
          (weight, which) =>
            weight && (point = add(point, scale(tripleAt(elementOf(targets[which], at) ?? ZERO), weight))),
        );
        vertices.push(...(bones && primitive.getAttribute('JOINTS_0') ? skinned(primitive, at, point, bones) : point));
      }
      return { vertices, indices: indicesOf(primitive, vertices.length / 3) };
    }),
  );
}

/** Each takes a vertex into the skinned node's own space. */
function bonesOf(node: Node): Affine[] | undefined {
  const skin = node.getSkin();
  return skin?.listJoints().map((joint, at) => {
    const bind = elementOf(skin.getInverseBindMatrices(), at);
    const posed = chained(inverseOf(affineOf(node.getWorldMatrix())), affineOf(joint.getWorldMatrix()));
    return bind ? chained(posed, affineOf(bind)) : posed;
  });
}

function instancesOf(batch: InstancedMesh): Affine[] {
  return Array.from({ length: batch.listAttributes()[0].getCount() }, (_, at) => {
    const [position = ZERO, rotation = IDENTITY, factors] = ['TRANSLATION', 'ROTATION', 'SCALE'].map((name) =>
      elementOf(batch.getAttribute(name), at),
    );
    return placed({ position: tripleAt(position), rotation: rotationOf(rotation) }, factors);
  });
}

export function meshesOf(document: Document): Meshes {
  const [nodes, meshes] = [document.getRoot().listNodes(), document.getRoot().listMeshes()];
  return {
    ofMesh: (index) => trianglesOf(meshes[index], meshes[index].getWeights()),
    ofNode({ index }) {
      const node = nodes[index];
      const mesh = node.getMesh();
      if (!mesh) return joined([]);
      const own = trianglesOf(
        mesh,
        node.getWeights().length > 0 ? node.getWeights() : mesh.getWeights(),
        bonesOf(node),
      );
      const batch = node.getExtension<InstancedMesh>('EXT_mesh_gpu_instancing');
      return batch ? joined(instancesOf(batch).map((instance) => mapTriangles(instance, own))) : own;
    },
  };
}
