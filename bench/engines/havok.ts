import HavokPhysics, {
  type HavokPhysicsWithBindings,
  type HP_BodyId,
  type HP_ShapeId,
  type Quaternion,
  type Vector3,
} from '@babylonjs/havok';
import type { BodyOptions, Scene, Shape, Vector } from '../../src/index.ts';
import {
  bodiesOf,
  gravityOf,
  hullPointsOf,
  plainBody,
  probesAs,
  statesOf,
  type PlainBody,
  type Simulation,
} from './engine.ts';
import { jointsOf, type PlainJoint } from './joints.ts';

const vector = (values: ArrayLike<number>): Vector3 => [values[0], values[1], values[2]];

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
    case 'ellipsoid': {
      const points = hullPointsOf(shape);
      return hk.HP_Shape_CreateConvexHull(copyIn(hk, points), points.length / 3)[1];
    }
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

function addJoint(
  hk: Havok,
  { type, arms, axis, normal, limits, swing }: PlainJoint,
  a: HP_BodyId,
  b: HP_BodyId,
): void {
  const { ConstraintAxis: Axis, ConstraintAxisLimitMode: Mode } = hk;
  const [, joint] = hk.HP_Constraint_Create();
  hk.HP_Constraint_SetParentBody(joint, a);
  hk.HP_Constraint_SetChildBody(joint, b);
  hk.HP_Constraint_SetAnchorInParent(joint, vector(arms[0]), vector(axis), vector(normal));
  hk.HP_Constraint_SetAnchorInChild(joint, vector(arms[1]), vector(axis), vector(normal));
  for (const each of [Axis.LINEAR_X, Axis.LINEAR_Y, Axis.LINEAR_Z])
    hk.HP_Constraint_SetAxisMode(joint, each, Mode.LOCKED);
  [Axis.ANGULAR_X, Axis.ANGULAR_Y, Axis.ANGULAR_Z].forEach((each, at) => {
    const range = at === 0 ? limits : swing && [-swing[at - 1], swing[at - 1]];
    const isLocked = type === 'fixed' || (type === 'hinge' && at > 0);
    hk.HP_Constraint_SetAxisMode(joint, each, isLocked ? Mode.LOCKED : range ? Mode.LIMITED : Mode.FREE);
    if (!range) return;
    hk.HP_Constraint_SetAxisMinLimit(joint, each, range[0]);
    hk.HP_Constraint_SetAxisMaxLimit(joint, each, range[1]);
  });
  hk.HP_Constraint_SetCollisionsEnabled(joint, 0);
  hk.HP_Constraint_SetEnabled(joint, 1);
}

/** In a page it finds its own binary. */
function load(): Promise<HavokPhysicsWithBindings> {
  const fs = globalThis.process?.getBuiltinModule('node:fs');
  const binary = fs?.readFileSync(new URL(import.meta.resolve('@babylonjs/havok/lib/esm/HavokPhysics.wasm')));
  return HavokPhysics(binary && { wasmBinary: new Uint8Array(binary).buffer });
}

const ahead = (from: Vector, direction: Vector, distance: number): Vector3 => [
  from[0] + distance * direction[0],
  from[1] + distance * direction[1],
  from[2] + distance * direction[2],
];

/** The bits of `HP_Body_SetEventMask` for contacts that start and finish. */
const BEGINS_AND_ENDS = 0b101;

let loading: Promise<HavokPhysicsWithBindings> | undefined;

export async function havok(scene: Scene): Promise<Simulation> {
  const hk = (await (loading ??= load())) as Havok;
  const [, world] = hk.HP_World_Create();
  hk.HP_World_SetGravity(world, vector(gravityOf(scene)));
  const motionTypes = {
    dynamic: hk.MotionType.DYNAMIC,
    static: hk.MotionType.STATIC,
    kinematic: hk.MotionType.KINEMATIC,
  };
  const shapes = new Map<Shape, Map<string, [HP_ShapeId, ReturnType<Havok['HP_Shape_BuildMassProperties']>[1]]>>();
  const bodies: HP_BodyId[] = [];
  const living: HP_BodyId[] = [];
  let oldest = 0;
  function add(options: BodyOptions): void {
    const body = plainBody(options);
    const key = `${body.density} ${body.friction} ${body.restitution}`;
    const known = shapes.get(body.shape) ?? shapes.set(body.shape, new Map()).get(body.shape)!;
    if (!known.has(key)) {
      const made = createShape(hk, body);
      known.set(key, [made, hk.HP_Shape_BuildMassProperties(made)[1]]);
    }
    const [shape, mass] = known.get(key)!;
    const [, id] = hk.HP_Body_Create();
    hk.HP_Body_SetShape(id, shape);
    hk.HP_Body_SetMotionType(id, motionTypes[body.type]);
    hk.HP_Body_SetMassProperties(id, [mass[0], body.mass ?? mass[1], mass[2], mass[3]]);
    hk.HP_Body_SetQTransform(id, [vector(body.position), Array.from(body.rotation) as Quaternion]);
    hk.HP_Body_SetLinearDamping(id, 0);
    hk.HP_Body_SetAngularDamping(id, 0);
    hk.HP_World_AddBody(world, id, false);
    hk.HP_Body_SetActivationControl(id, hk.ActivationControl.ALWAYS_ACTIVE);
    hk.HP_Body_SetLinearVelocity(id, vector(body.velocity));
    hk.HP_Body_SetAngularVelocity(id, vector(body.angularVelocity));
    if (body.events) hk.HP_Body_SetEventMask(id, BEGINS_AND_ENDS);
    bodies.push(id);
    if (body.type === 'dynamic') living.push(id);
  }
  bodiesOf(scene).forEach(add);
  for (const joint of jointsOf(scene)) addJoint(hk, joint, bodies[joint.a], bodies[joint.b]);
  const remove = (id: HP_BodyId): void => void (hk.HP_World_RemoveBody(world, id), hk.HP_Body_Release(id));
  const [[, one], [, many]] = [1, 64].map((room) => hk.HP_QueryCollector_Create(room));
  const probes = probesAs((shape) => createGeometry(hk, shape));
  let offsets: number[] | undefined;
  const matrices = new Float32Array(16 * living.length);
  return {
    step(count) {
      for (let done = 0; done < count; done++) hk.HP_World_Step(world, 1 / 60);
    },
    states: () =>
      statesOf(bodies, (id) => [
        ...hk.HP_Body_GetQTransform(id)[1],
        hk.HP_Body_GetLinearVelocity(id)[1],
        hk.HP_Body_GetAngularVelocity(id)[1],
      ]),
    api: {
      add,
      removeOldest: () => remove(living[oldest++]),
      push: (nth, impulse) => hk.HP_Body_ApplyImpulse(living[oldest + nth], [0, 0, 0], vector(impulse)),
      finish() {},
      readPoses() {
        offsets ??= living.map((id) => hk.HP_Body_GetWorldTransformOffset(id)[1]);
        const [heap, [, start]] = [new Float32Array(hk.HEAPU8.buffer), hk.HP_World_GetBodyBuffer(world)];
        for (let at = 0; at < offsets.length; at++)
          for (let part = 0; part < 15; part++) matrices[16 * at + part] = heap[((start + offsets[at]) >> 2) + part];
      },
      castRay(origin, direction, maxDistance) {
        hk.HP_World_CastRayWithCollector(world, one, [
          vector(origin),
          ahead(origin, direction, maxDistance),
          [~0, ~0],
          false,
          [0n],
        ]);
        return (
          hk.HP_QueryCollector_GetNumHits(one)[1] && Number(hk.HP_QueryCollector_GetCastRayResult(one, 0)[1][0] >= 0)
        );
      },
      castShape(probe, origin, direction, maxDistance) {
        hk.HP_World_ShapeCastWithCollector(world, one, [
          probes[probe],
          [0, 0, 0, 1],
          vector(origin),
          ahead(origin, direction, maxDistance),
          false,
          [0n],
        ]);
        return (
          hk.HP_QueryCollector_GetNumHits(one)[1] && Number(hk.HP_QueryCollector_GetShapeCastResult(one, 0)[1][0] >= 0)
        );
      },
      overlap(probe, position) {
        hk.HP_World_ShapeProximityWithCollector(world, many, [
          probes[probe],
          vector(position),
          [0, 0, 0, 1],
          0,
          false,
          [0n],
        ]);
        const [, count] = hk.HP_QueryCollector_GetNumHits(many);
        for (let at = 0; at < count; at++) hk.HP_QueryCollector_GetShapeProximityResult(many, at);
        return count;
      },
      takeEvents() {
        let count = 0;
        for (let [, event] = hk.HP_World_GetCollisionEvents(world); event; count++)
          event = hk.HP_World_GetNextCollisionEvent(Number(world[0]), event);
        return count;
      },
    },
    dispose() {
      const removed = new Set(living.slice(0, oldest));
      for (const id of bodies) if (!removed.has(id)) remove(id);
      hk.HP_World_Release(world);
    },
  };
}
