import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import HavokPhysics, {
  type HavokPhysicsWithBindings,
  type HP_ShapeId,
  type Quaternion,
  type Vector3,
} from '@babylonjs/havok';
import type { Scene } from '../../src/index.ts';
import { gravityOf, plainBodies, type PlainBody, type Simulation } from './engine.ts';

const vector = (values: ArrayLike<number>): Vector3 => Array.from(values) as Vector3;

function createShape(hk: HavokPhysicsWithBindings, { shape, density, friction, restitution }: PlainBody): HP_ShapeId {
  if (shape.type !== 'box' && shape.type !== 'sphere') throw new Error(`Havok has no ${shape.type}`);
  const [, id] =
    shape.type === 'box'
      ? hk.HP_Shape_CreateBox([0, 0, 0], [0, 0, 0, 1], vector(Array.from(shape.halfExtents, (half) => 2 * half)))
      : hk.HP_Shape_CreateSphere([0, 0, 0], shape.radius);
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
  const hk = await (loading ??= HavokPhysics({ wasmBinary: new Uint8Array(readFileSync(binary)).buffer }));
  const [, world] = hk.HP_World_Create();
  hk.HP_World_SetGravity(world, vector(gravityOf(scene)));
  const shapes = new Map<string, HP_ShapeId>();
  const bodies = plainBodies(scene).map((body) => {
    const key = JSON.stringify([body.shape, body.density, body.friction, body.restitution]);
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
    return id;
  });
  return {
    step(count) {
      for (let done = 0; done < count; done++) hk.HP_World_Step(world, 1 / 60);
    },
    poses() {
      const poses = bodies.map((id) => hk.HP_Body_GetQTransform(id)[1]);
      return {
        positions: Float32Array.from(poses.flatMap(([position]) => position)),
        rotations: Float32Array.from(poses.flatMap(([, rotation]) => rotation)),
      };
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
