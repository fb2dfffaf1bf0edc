import * as RAPIER from '@dimforge/rapier3d-simd-compat';
import type { BodyOptions, Scene, Shape } from '../../src/index.ts';
import {
  bodiesOf,
  gravityOf,
  hullPointsOf,
  plainBody,
  PROBE_RADIUS,
  statesOf,
  type PlainBody,
  type Simulation,
} from './engine.ts';
import { jointsOf, type PlainJoint } from './joints.ts';

const vector = (v: ArrayLike<number>): RAPIER.Vector => ({ x: v[0], y: v[1], z: v[2] });

const quaternion = (q: ArrayLike<number>): RAPIER.Rotation => ({ x: q[0], y: q[1], z: q[2], w: q[3] });

function collidersOf(shape: Shape): RAPIER.ColliderDesc[] {
  const { ColliderDesc } = RAPIER;
  switch (shape.type) {
    case 'sphere':
      return [ColliderDesc.ball(shape.radius)];
    case 'box':
      return [ColliderDesc.cuboid(shape.halfExtents[0], shape.halfExtents[1], shape.halfExtents[2])];
    case 'capsule':
    case 'cylinder':
      return [ColliderDesc[shape.type](shape.halfHeight, shape.radius)];
    case 'hull':
    case 'ellipsoid':
      return [ColliderDesc.convexHull(hullPointsOf(shape))!];
    case 'mesh':
      return [
        ColliderDesc.trimesh(
          new Float32Array(shape.vertices),
          new Uint32Array(shape.indices!),
          RAPIER.TriMeshFlags.FIX_INTERNAL_EDGES,
        ),
      ];
    case 'compound':
      return shape.children.map(({ shape: child, position = [0, 0, 0], rotation = [0, 0, 0, 1] }) =>
        collidersOf(child)[0].setTranslation(position[0], position[1], position[2]).setRotation(quaternion(rotation)),
      );
    default:
      throw new Error(`The Rapier adapter has no ${shape.type}`);
  }
}

const TYPES = { dynamic: 'dynamic', static: 'fixed', kinematic: 'kinematicVelocityBased' } as const;

function addBody(world: RAPIER.World, body: PlainBody, sleeps: boolean): RAPIER.RigidBody {
  const { type, shape, position, rotation, velocity, angularVelocity, density, mass, friction, restitution } = body;
  const description = RAPIER.RigidBodyDesc[TYPES[type]]()
    .setTranslation(position[0], position[1], position[2])
    .setRotation(quaternion(rotation))
    .setAngvel(vector(angularVelocity))
    .setLinvel(velocity[0], velocity[1], velocity[2])
    .setCanSleep(sleeps);
  const added = world.createRigidBody(description);
  for (const collider of collidersOf(shape)) {
    collider.setDensity(density).setFriction(friction).setRestitution(restitution);
    if (body.events) collider.setActiveEvents(RAPIER.ActiveEvents.COLLISION_EVENTS);
    if (mass !== undefined) collider.setMass(mass);
    world.createCollider(collider.setRestitutionCombineRule(RAPIER.CoefficientCombineRule.Max), added);
  }
  return added;
}

/** Rapier's ball joints take no limits, so they do less work than Scree's. */
function addJoint(
  world: RAPIER.World,
  { type, arms, axis, limits }: PlainJoint,
  a: RAPIER.RigidBody,
  b: RAPIER.RigidBody,
): void {
  const [[armA, armB], unturned] = [arms.map(vector), quaternion([0, 0, 0, 1])];
  const data = {
    ball: () => RAPIER.JointData.spherical(armA, armB),
    hinge: () => RAPIER.JointData.revolute(armA, armB, vector(axis)),
    fixed: () => RAPIER.JointData.fixed(armA, unturned, armB, unturned),
  }[type]();
  const joint = world.createImpulseJoint(data, a, b, true);
  joint.setContactsEnabled(false);
  if (limits && joint instanceof RAPIER.RevoluteImpulseJoint) joint.setLimits(limits[0], limits[1]);
}

let loading: Promise<void> | undefined;

export async function rapier(scene: Scene, sleeps = false): Promise<Simulation> {
  await (loading ??= RAPIER.init());
  let world = new RAPIER.World(vector(gravityOf(scene)));
  const bodies = bodiesOf(scene).map((body) => addBody(world, plainBody(body), sleeps));
  const living = bodies.filter((body) => body.isDynamic());
  let oldest = 0;
  for (const joint of jointsOf(scene)) addJoint(world, joint, bodies[joint.a], bodies[joint.b]);
  const events = (scene.bodies as BodyOptions[] | undefined)?.some((body) => body.events)
    ? new RAPIER.EventQueue(true)
    : undefined;
  const [ball, unturned] = [new RAPIER.Ball(PROBE_RADIUS), quaternion([0, 0, 0, 1])];
  const poses = new Float32Array(7 * living.length);
  const parts = ({ x, y, z, w }: RAPIER.Vector & { w?: number }): number[] =>
    w === undefined ? [x, y, z] : [x, y, z, w];
  return {
    step(count) {
      for (let done = 0; done < count; done++) world.step(events);
    },
    states: () =>
      statesOf(bodies, (body) => [body.translation(), body.rotation(), body.linvel(), body.angvel()].map(parts)),
    api: {
      add: (body) => living.push(addBody(world, plainBody(body), sleeps)),
      removeOldest: () => world.removeRigidBody(living[oldest++]),
      push: (nth, impulse) => living[oldest + nth].applyImpulse(vector(impulse), true),
      finish() {},
      readPoses() {
        living.forEach((body, at) => {
          poses.set(parts(body.translation()), 7 * at);
          poses.set(parts(body.rotation()), 7 * at + 3);
        });
      },
      castRay: (origin, direction, maxDistance) =>
        Number(
          world.castRayAndGetNormal(new RAPIER.Ray(vector(origin), vector(direction)), maxDistance, true) !== null,
        ),
      castSphere: (origin, direction, maxDistance) =>
        Number(world.castShape(vector(origin), unturned, vector(direction), ball, 0, maxDistance, true) !== null),
      overlapSphere(position) {
        let count = 0;
        world.intersectionsWithShape(vector(position), unturned, ball, () => ++count > 0);
        return count;
      },
      takeEvents() {
        let count = 0;
        events!.drainCollisionEvents(() => count++);
        return count;
      },
    },
    snapshots: {
      save: () => world.takeSnapshot(),
      restore(bytes) {
        world.free();
        world = RAPIER.World.restoreSnapshot(bytes);
      },
    },
    dispose: () => world.free(),
  };
}
