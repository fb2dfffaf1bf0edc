import * as RAPIER from '@dimforge/rapier3d-simd-compat';
import type { BodyOptions, Scene, Shape, VehicleOptions } from '../../src/index.ts';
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
    case 'heightfield': {
      const { rows, columns, heights, scale } = shape;
      const byColumn = Float32Array.from(heights, (_, at) => heights[(at % rows) * columns + Math.floor(at / rows)]);
      return [ColliderDesc.heightfield(rows - 1, columns - 1, byColumn, vector(scale))];
    }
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

/** Rapier's vehicle casts a ray for each wheel. Its springs are given for the whole chassis' mass. */
function vehicleOf(
  world: RAPIER.World,
  body: RAPIER.RigidBody,
  car: VehicleOptions,
): RAPIER.DynamicRayCastVehicleController {
  const vehicle = world.createVehicleController(body);
  vehicle.setIndexForwardAxis = 2;
  car.wheels.forEach(({ position, radius, suspension, maxSteering = 0, maxTorque = 0 }, at) => {
    const rate = 2 * Math.PI * suspension.frequency;
    vehicle.addWheel(vector(position), vector([0, -1, 0]), vector([-1, 0, 0]), suspension.length, radius);
    vehicle.setWheelSuspensionStiffness(at, (rate * rate) / car.wheels.length);
    vehicle.setWheelSuspensionCompression(at, (2 * suspension.dampingRatio * rate) / car.wheels.length);
    vehicle.setWheelSuspensionRelaxation(at, (2 * suspension.dampingRatio * rate) / car.wheels.length);
    vehicle.setWheelSteering(at, (car.steering ?? 0) * maxSteering);
    vehicle.setWheelEngineForce(at, ((car.throttle ?? 0) * maxTorque) / radius);
  });
  return vehicle;
}

/** With Scree's defaults. */
function walker(world: RAPIER.World, bodies: RAPIER.RigidBody[]): ReturnType<NonNullable<Simulation['characters']>> {
  const controller = world.createCharacterController(0.01);
  controller.enableAutostep(0.3, 0.05, true);
  controller.enableSnapToGround(0.3);
  for (const body of bodies) body.setBodyType(RAPIER.RigidBodyType.KinematicPositionBased, true);
  world.step();
  return (displacements, steps) => {
    for (let done = 0; done < steps; done++) {
      bodies.forEach((body, at) => {
        controller.computeColliderMovement(body.collider(0), vector(displacements.subarray(3 * at)));
        const [from, move] = [body.translation(), controller.computedMovement()];
        body.setNextKinematicTranslation({ x: from.x + move.x, y: from.y + move.y, z: from.z + move.z });
      });
      world.step();
    }
  };
}

let loading: Promise<void> | undefined;

export async function rapier(scene: Scene, sleeps = false): Promise<Simulation> {
  await (loading ??= RAPIER.init());
  let world = new RAPIER.World(vector(gravityOf(scene)));
  const bodies = bodiesOf(scene).map((body) => addBody(world, plainBody(body), sleeps));
  const living = bodies.filter((body) => body.isDynamic());
  let oldest = 0;
  for (const joint of jointsOf(scene)) addJoint(world, joint, bodies[joint.a], bodies[joint.b]);
  const vehicles = (scene.vehicles ?? []).map((car) => vehicleOf(world, bodies[car.chassis], car));
  const events = (scene.bodies as BodyOptions[] | undefined)?.some((body) => body.events)
    ? new RAPIER.EventQueue(true)
    : undefined;
  const [probes, unturned] = [probesAs((shape) => collidersOf(shape)[0].shape), quaternion([0, 0, 0, 1])];
  const poses = new Float32Array(7 * living.length);
  const parts = ({ x, y, z, w }: RAPIER.Vector & { w?: number }): number[] =>
    w === undefined ? [x, y, z] : [x, y, z, w];
  return {
    step(count) {
      for (let done = 0; done < count; done++) {
        for (const vehicle of vehicles) vehicle.updateVehicle(world.timestep);
        world.step(events);
      }
    },
    characters: (indices) =>
      walker(
        world,
        indices.map((at) => bodies[at]),
      ),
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
      castShape: (probe, origin, direction, maxDistance) =>
        Number(
          world.castShape(vector(origin), unturned, vector(direction), probes[probe], 0, maxDistance, true) !== null,
        ),
      overlap(probe, position) {
        let count = 0;
        world.intersectionsWithShape(vector(position), unturned, probes[probe], () => ++count > 0);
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
