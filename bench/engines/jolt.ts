/** Jolt's SIMD build with worker threads: one for each core but the caller's, as Scree has. */
import loadJolt from 'jolt-physics/wasm-compat-multithread';
import type { Scene, Shape } from '../../src/index.ts';
import { usableThreads } from '../../src/backends/cpu/platform.ts';
import { bodiesOf, gravityOf, hullPointsOf, plainBody, statesOf, type Simulation } from './engine.ts';
import { jointsOf, type PlainJoint } from './joints.ts';
import { addVehicle } from './jolt-vehicles.ts';

type Jolt = Awaited<ReturnType<typeof loadJolt>>;

const [STILL, MOVING] = [0, 1];

function settingsOf(jolt: Jolt, shape: Shape): loadJolt.ShapeSettings {
  const vector = (v: ArrayLike<number>, at = 0): loadJolt.Vec3 => new jolt.Vec3(v[at], v[at + 1], v[at + 2]);
  switch (shape.type) {
    case 'sphere':
      return new jolt.SphereShapeSettings(shape.radius);
    case 'box':
      return new jolt.BoxShapeSettings(
        vector(shape.halfExtents),
        Math.min(0.05, ...Array.from(shape.halfExtents, (half) => half / 10)),
      );
    case 'capsule':
      return new jolt.CapsuleShapeSettings(shape.halfHeight, shape.radius);
    case 'cylinder':
      return new jolt.CylinderShapeSettings(shape.halfHeight, shape.radius);
    case 'hull':
    case 'ellipsoid': {
      const [settings, points] = [new jolt.ConvexHullShapeSettings(), hullPointsOf(shape)];
      for (let at = 0; at < points.length; at += 3) settings.mPoints.push_back(vector(points, at));
      return settings;
    }
    case 'compound': {
      const settings = new jolt.StaticCompoundShapeSettings();
      for (const { shape: child, position = [0, 0, 0], rotation: q = [0, 0, 0, 1] } of shape.children)
        settings.AddShape(vector(position), new jolt.Quat(q[0], q[1], q[2], q[3]), settingsOf(jolt, child), 0);
      return settings;
    }
    case 'mesh': {
      const [{ vertices: v, indices }, vertices, triangles] = [
        shape,
        new jolt.VertexList(),
        new jolt.IndexedTriangleList(),
      ];
      const [vertex, triangle] = [new jolt.Float3(0, 0, 0), new jolt.IndexedTriangle(0, 0, 0, 0)];
      for (let at = 0; at < v.length; at += 3)
        vertices.push_back(Object.assign(vertex, { x: v[at], y: v[at + 1], z: v[at + 2] }));
      for (let at = 0; at < indices!.length; at++) {
        triangle.set_mIdx(at % 3, indices![at]);
        if (at % 3 === 2) triangles.push_back(triangle);
      }
      return new jolt.MeshShapeSettings(vertices, triangles, new jolt.PhysicsMaterialList());
    }
    case 'heightfield': {
      const { rows, columns, heights, scale } = shape;
      if (rows !== columns) throw new Error('The Jolt adapter has only square heightfields');
      const settings = Object.assign(new jolt.HeightFieldShapeSettings(), { mSampleCount: rows });
      settings.mOffset.Set(-scale[0] / 2, 0, -scale[2] / 2);
      settings.mScale.Set(scale[0] / (rows - 1), scale[1], scale[2] / (rows - 1));
      for (let at = 0; at < heights.length; at++) settings.mHeightSamples.push_back(heights[at]);
      return settings;
    }
    default:
      throw new Error(`The Jolt adapter has no ${shape.type}`);
  }
}

function jointSettingsOf(
  jolt: Jolt,
  { type, anchor, axis, normal, limits, swing }: PlainJoint,
): loadJolt.TwoBodyConstraintSettings {
  const [point, x, y] = [new jolt.RVec3(...anchor), new jolt.Vec3(...axis), new jolt.Vec3(...normal)];
  const [[least, most], points] = [Array.from(limits ?? [-Math.PI, Math.PI]), { mPoint1: point, mPoint2: point }];
  if (type === 'fixed') return Object.assign(new jolt.FixedConstraintSettings(), points);
  if (type === 'hinge') {
    const axes = { mHingeAxis1: x, mHingeAxis2: x, mNormalAxis1: y, mNormalAxis2: y };
    return Object.assign(new jolt.HingeConstraintSettings(), points, axes, { mLimitsMin: least, mLimitsMax: most });
  }
  if (!swing) return Object.assign(new jolt.PointConstraintSettings(), points);
  return Object.assign(
    new jolt.SwingTwistConstraintSettings(),
    { mPosition1: point, mPosition2: point, mTwistAxis1: x, mTwistAxis2: x, mPlaneAxis1: y, mPlaneAxis2: y },
    { mNormalHalfConeAngle: swing[0], mPlaneHalfConeAngle: swing[1], mTwistMinAngle: least, mTwistMaxAngle: most },
  );
}

function addJoints(jolt: Jolt, system: loadJolt.PhysicsSystem, bodies: loadJolt.Body[], joints: PlainJoint[]): void {
  if (joints.length === 0) return;
  const filter = new jolt.GroupFilterTable(bodies.length);
  bodies.forEach((body, at) =>
    system.GetBodyInterface().SetCollisionGroup(body.GetID(), new jolt.CollisionGroup(filter, 0, at)),
  );
  for (const joint of joints) {
    filter.DisableCollision(joint.a, joint.b);
    system.AddConstraint(jointSettingsOf(jolt, joint).Create(bodies[joint.a], bodies[joint.b]));
  }
}

function createInterface(jolt: Jolt, bodies: number, movers: number): loadJolt.JoltInterface {
  const [pairs, layers] = [new jolt.ObjectLayerPairFilterTable(2), new jolt.BroadPhaseLayerInterfaceTable(2, 2)];
  for (const layer of [STILL, MOVING]) {
    pairs.EnableCollision(layer, MOVING);
    layers.MapObjectToBroadPhaseLayer(layer, new jolt.BroadPhaseLayer(layer));
  }
  return new jolt.JoltInterface(
    Object.assign(new jolt.JoltSettings(), {
      mMaxBodies: bodies + 1,
      mMaxBodyPairs: 10 * movers + 1024,
      mMaxContactConstraints: 5 * movers + 1024,
      mMaxWorkerThreads: usableThreads(undefined, 8) - 1,
      mObjectLayerPairFilter: pairs,
      mBroadPhaseLayerInterface: layers,
      mObjectVsBroadPhaseLayerFilter: new jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 2, pairs, 2),
    }),
  );
}

let loading: Promise<Jolt> | undefined;

export async function joltEngine(scene: Scene): Promise<Simulation> {
  const jolt = await (loading ??= loadJolt());
  const given = bodiesOf(scene).map(plainBody);
  const host = createInterface(jolt, given.length, given.filter(({ type }) => type === 'dynamic').length);
  const system = host.GetPhysicsSystem();
  system.SetGravity(new jolt.Vec3(...(gravityOf(scene) as [number, number, number])));
  const motionTypes = {
    dynamic: jolt.EMotionType_Dynamic,
    static: jolt.EMotionType_Static,
    kinematic: jolt.EMotionType_Kinematic,
  };
  const shapes = new Map<Shape, loadJolt.Shape>();
  const settings = Object.assign(new jolt.BodyCreationSettings(), {
    mAllowSleeping: false,
    mLinearDamping: 0,
    mAngularDamping: 0,
  });
  const bodies = given.map(
    ({ shape, type, position: p, rotation: q, velocity: v, angularVelocity: w, friction, restitution, mass }) => {
      if (!shapes.has(shape)) shapes.set(shape, settingsOf(jolt, shape).Create().Get());
      settings.SetShape(shapes.get(shape)!);
      settings.mPosition.Set(p[0], p[1], p[2]);
      settings.mRotation.Set(q[0], q[1], q[2], q[3]);
      settings.mLinearVelocity.Set(v[0], v[1], v[2]);
      settings.mAngularVelocity.Set(w[0], w[1], w[2]);
      settings.mMassPropertiesOverride.mMass = mass ?? 0;
      Object.assign(settings, {
        mOverrideMassProperties: mass
          ? jolt.EOverrideMassProperties_CalculateInertia
          : jolt.EOverrideMassProperties_CalculateMassAndInertia,
        mMotionType: motionTypes[type],
        mObjectLayer: type === 'static' ? STILL : MOVING,
        mFriction: friction,
        mRestitution: restitution,
      });
      const body = system.GetBodyInterface().CreateBody(settings);
      system.GetBodyInterface().AddBody(body.GetID(), jolt.EActivation_Activate);
      return body;
    },
  );
  addJoints(jolt, system, bodies, jointsOf(scene));
  for (const car of scene.vehicles ?? []) addVehicle(jolt, system, bodies[car.chassis], MOVING, car);
  system.OptimizeBroadPhase();
  const parts = (v: loadJolt.Vec3 | loadJolt.RVec3 | loadJolt.Quat): number[] => [v.GetX(), v.GetY(), v.GetZ()];
  return {
    step(count) {
      for (let done = 0; done < count; done++) host.Step(1 / 60, 1);
    },
    states: () =>
      statesOf(bodies, (body) => [
        parts(body.GetPosition()),
        [...parts(body.GetRotation()), body.GetRotation().GetW()],
        parts(body.GetLinearVelocity()),
        parts(body.GetAngularVelocity()),
      ]),
    dispose: () => jolt.destroy(host),
  };
}
