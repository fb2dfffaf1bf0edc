import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import HavokPhysics, {
  type HavokPhysicsWithBindings,
  type HP_ShapeId,
  type Quaternion,
  type Vector3,
} from '@babylonjs/havok';
import type { Scene, Shape } from '../../src/index.ts';
import { gravityOf, plainBodies, type PlainBody, type Simulation } from './engine.ts';

const vector = (values: ArrayLike<number>): Vector3 => Array.from(values) as Vector3;

/** Havok's heap functions, which its types leave out. */
type Havok = HavokPhysicsWithBindings & { _malloc(bytes: number): number; HEAPU8: Uint8Array };

function copyIn(hk: Havok, { buffer, byteLength }: Float32Array | Int32Array): number {
  const address = hk._malloc(byteLength);
  hk.HEAPU8.set(new Uint8Array(buffer), address);
  return address;
}

function createGeometry(hk: Havok, shape: Shape): HP_ShapeId {
  switch (shape.type) {
    case 'box':
      return hk.HP_Shape_CreateBox(
        [0, 0, 0],
        [0, 0, 0, 1],
        vector(Array.from(shape.halfExtents, (half) => 2 * half)),
      )[1];
    case 'sphere':
      return hk.HP_Shape_CreateSphere([0, 0, 0], shape.radius)[1];
    case 'capsule':
    case 'cylinder': {
      const create = shape.type === 'capsule' ? hk.HP_Shape_CreateCapsule : hk.HP_Shape_CreateCylinder;
      return create([0, -shape.halfHeight, 0], [0, shape.halfHeight, 0], shape.radius)[1];
    }
    case 'hull':
      return hk.HP_Shape_CreateConvexHull(
        copyIn(hk, new Float32Array(shape.points as number[])),
        shape.points.length / 3,
      )[1];
    case 'mesh': {
      const [vertices, indices] = [new Float32Array(shape.vertices), new Int32Array(shape.indices!)];
      return hk.HP_Shape_CreateMesh(
        copyIn(hk, vertices),
        vertices.length / 3,
        copyIn(hk, indices),
        indices.length / 3,
      )[1];
    }
    case 'compound': {
      const [, container] = hk.HP_Shape_CreateContainer();
      for (const { shape: child, position = [0, 0, 0], rotation = [0, 0, 0, 1] } of shape.children) {
        hk.HP_Shape_AddChild(container, createGeometry(hk, child), [
          vector(position),
          Array.from(rotation) as Quaternion,
          [1, 1, 1],
        ]);
      }
      return container;
    }
    default:
      throw new Error(`The Havok adapter has no ${shape.type}`);
  }
}

function createShape(hk: Havok, { shape, density, friction, restitution }: PlainBody): HP_ShapeId {
  const id = createGeometry(hk, shape);
  hk.HP_Shape_SetDensity(id, density);
  hk.HP_Shape_SetMaterial(id, [
    friction,
    friction,
    restitution,
    hk.MaterialCombine.GEOMETRIC_MEAN,
    hk.MaterialCombine.MAXIMUM,
  ]);
  return id;
}

let loading: Promise<HavokPhysicsWithBindings> | undefined;

export async function havok(scene: Scene): Promise<Simulation> {
  const binary = createRequire(import.meta.url).resolve('@babylonjs/havok/lib/esm/HavokPhysics.wasm');
  const hk = (await (loading ??= HavokPhysics({ wasmBinary: new Uint8Array(readFileSync(binary)).buffer }))) as Havok;
  const [, world] = hk.HP_World_Create();
  hk.HP_World_SetGravity(world, vector(gravityOf(scene)));
  const numbers = new Map<Shape, number>();
  const shapes = new Map<string, HP_ShapeId>();
  const bodies = plainBodies(scene).map((body) => {
    numbers.set(body.shape, numbers.get(body.shape) ?? numbers.size);
    const key = JSON.stringify([numbers.get(body.shape), body.density, body.friction, body.restitution]);
    const shape = shapes.get(key) ?? createShape(hk, body);
    shapes.set(key, shape);
    const [, id] = hk.HP_Body_Create();
    hk.HP_Body_SetShape(id, shape);
    hk.HP_Body_SetMotionType(id, body.type === 'dynamic' ? hk.MotionType.DYNAMIC : hk.MotionType.STATIC);
    hk.HP_Body_SetMassProperties(id, hk.HP_Shape_BuildMassProperties(shape)[1]);
    hk.HP_Body_SetQTransform(id, [vector(body.position), Array.from(body.rotation) as Quaternion]);
    hk.HP_Body_SetLinearDamping(id, 0);
    hk.HP_Body_SetAngularDamping(id, 0);
    hk.HP_World_AddBody(world, id, false);
    hk.HP_Body_SetActivationControl(id, hk.ActivationControl.ALWAYS_ACTIVE);
    hk.HP_Body_SetLinearVelocity(id, vector(body.velocity));
    hk.HP_Body_SetAngularVelocity(id, vector(body.angularVelocity));
    return id;
  });
  return {
    step(count) {
      for (let done = 0; done < count; done++) hk.HP_World_Step(world, 1 / 60);
    },
    states() {
      const poses = bodies.map((id) => hk.HP_Body_GetQTransform(id)[1]);
      return {
        positions: Float32Array.from(poses.flatMap(([position]) => position)),
        rotations: Float32Array.from(poses.flatMap(([, rotation]) => rotation)),
        velocities: Float32Array.from(bodies.flatMap((id) => hk.HP_Body_GetLinearVelocity(id)[1])),
        angularVelocities: Float32Array.from(bodies.flatMap((id) => hk.HP_Body_GetAngularVelocity(id)[1])),
      };
    },
    castRays(origins, directions, maxDistance) {
      const [, collector] = hk.HP_QueryCollector_Create(1);
      let hits = 0;
      for (let at = 0; at < origins.length; at += 3) {
        const from: Vector3 = [origins[at], origins[at + 1], origins[at + 2]];
        const to: Vector3 = [
          from[0] + maxDistance * directions[at],
          from[1] + maxDistance * directions[at + 1],
          from[2] + maxDistance * directions[at + 2],
        ];
        hk.HP_World_CastRayWithCollector(world, collector, [from, to, [~0, ~0], false, [0n]]);
        if (hk.HP_QueryCollector_GetNumHits(collector)[1] > 0)
          hits += Number(hk.HP_QueryCollector_GetCastRayResult(collector, 0)[1][0] >= 0);
      }
      hk.HP_QueryCollector_Release(collector);
      return hits;
    },
    dispose() {
      for (const id of bodies) {
        hk.HP_World_RemoveBody(world, id);
        hk.HP_Body_Release(id);
      }
      hk.HP_World_Release(world);
    },
  };
}
