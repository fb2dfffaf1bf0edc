import * as RAPIER from '@dimforge/rapier3d-simd-compat';
import type { BodyOptions, JointOptions, Scene, Shape } from '../../src/index.ts';
import { gravityOf, plainBodies, type PlainBody, type Simulation } from './engine.ts';

const vector = (v: ArrayLike<number>): RAPIER.Vector => ({ x: v[0], y: v[1], z: v[2] });

const quaternion = (q: ArrayLike<number>): RAPIER.Rotation => ({ ...vector(q), w: q[3] });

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
      return [ColliderDesc.convexHull(new Float32Array(shape.points as number[]))!];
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

function addBody(world: RAPIER.World, body: PlainBody & Pick<BodyOptions, 'mass'>, sleeps: boolean): RAPIER.RigidBody {
  const { type, shape, position, rotation, velocity, angularVelocity, density, mass, friction, restitution } = body;
  const description = (type === 'dynamic' ? RAPIER.RigidBodyDesc.dynamic() : RAPIER.RigidBodyDesc.fixed())
    .setTranslation(position[0], position[1], position[2])
    .setRotation(quaternion(rotation))
    .setAngvel(vector(angularVelocity))
    .setLinvel(velocity[0], velocity[1], velocity[2])
    .setCanSleep(sleeps);
  const added = world.createRigidBody(description);
  for (const collider of collidersOf(shape)) {
    collider.setDensity(density).setFriction(friction).setRestitution(restitution);
    if (mass !== undefined) collider.setMass(mass);
    world.createCollider(collider.setRestitutionCombineRule(RAPIER.CoefficientCombineRule.Max), added);
  }
  return added;
}

/** Between bodies that start unturned. Rapier's ball joints take no limits, so they have less to do than Scree's. */
function addJoint(
  world: RAPIER.World,
  { type, anchor, axis, limits }: JointOptions,
  a: RAPIER.RigidBody,
  b: RAPIER.RigidBody,
): void {
  if (type !== 'ball' && type !== 'hinge') throw new Error(`The Rapier adapter has no ${type} joint`);
  const [armA, armB] = [a, b]
    .map((body) => body.translation())
    .map(({ x, y, z }) => vector([anchor![0] - x, anchor![1] - y, anchor![2] - z]));
  const data =
    type === 'ball' ? RAPIER.JointData.spherical(armA, armB) : RAPIER.JointData.revolute(armA, armB, vector(axis!));
  const joint = world.createImpulseJoint(data, a, b, true);
  joint.setContactsEnabled(false);
  if (limits && joint instanceof RAPIER.RevoluteImpulseJoint) joint.setLimits(limits[0], limits[1]);
}

let loading: Promise<void> | undefined;

export async function rapier(scene: Scene, sleeps = false): Promise<Simulation> {
  await (loading ??= RAPIER.init());
  let world = new RAPIER.World(vector(gravityOf(scene)));
  const bodies = plainBodies(scene).map((body) => addBody(world, body, sleeps));
  const living = bodies.filter((body) => body.isDynamic());
  for (const joint of scene.joints ?? []) addJoint(world, joint, bodies[joint.a], bodies[joint.b!]);
  return {
    step(count) {
      for (let done = 0; done < count; done++) world.step();
    },
    states() {
      const vectors = (of: (body: RAPIER.RigidBody) => RAPIER.Vector): Float32Array =>
        Float32Array.from(bodies.map(of).flatMap(({ x, y, z }) => [x, y, z]));
      return {
        positions: vectors((body) => body.translation()),
        rotations: Float32Array.from(bodies.map((body) => body.rotation()).flatMap(({ x, y, z, w }) => [x, y, z, w])),
        velocities: vectors((body) => body.linvel()),
        angularVelocities: vectors((body) => body.angvel()),
      };
    },
    castRays(origins, directions, maxDistance) {
      let hits = 0;
      for (let at = 0; at < origins.length; at += 3) {
        const ray = new RAPIER.Ray(
          { x: origins[at], y: origins[at + 1], z: origins[at + 2] },
          { x: directions[at], y: directions[at + 1], z: directions[at + 2] },
        );
        if (world.castRayAndGetNormal(ray, maxDistance, true)) hits++;
      }
      return hits;
    },
    game: {
      replace(count, added) {
        for (const body of living.splice(0, count)) world.removeRigidBody(body);
        for (const body of plainBodies({ version: 1, bodies: added })) living.push(addBody(world, body, sleeps));
      },
      snapshot: () => world.takeSnapshot(),
      restore(bytes) {
        world.free();
        world = RAPIER.World.restoreSnapshot(bytes);
      },
    },
    dispose: () => world.free(),
  };
}
