import * as RAPIER from '@dimforge/rapier3d-simd-compat';
import type { Scene, Shape } from '../../src/index.ts';
import { gravityOf, plainBodies, type Simulation } from './engine.ts';

const vector = (v: ArrayLike<number>): RAPIER.Vector => ({ x: v[0], y: v[1], z: v[2] });

function colliderOf(shape: Shape): RAPIER.ColliderDesc {
  if (shape.type === 'sphere') return RAPIER.ColliderDesc.ball(shape.radius);
  if (shape.type === 'box')
    return RAPIER.ColliderDesc.cuboid(shape.halfExtents[0], shape.halfExtents[1], shape.halfExtents[2]);
  throw new Error(`Rapier has no ${shape.type}`);
}

let loading: Promise<void> | undefined;

export async function rapier(scene: Scene): Promise<Simulation> {
  await (loading ??= RAPIER.init());
  const world = new RAPIER.World(vector(gravityOf(scene)));
  const bodies = plainBodies(scene).map(
    ({ type, shape, position, rotation, velocity, density, friction, restitution }) => {
      const description = (type === 'dynamic' ? RAPIER.RigidBodyDesc.dynamic() : RAPIER.RigidBodyDesc.fixed())
        .setTranslation(position[0], position[1], position[2])
        .setRotation({ ...vector(rotation), w: rotation[3] })
        .setLinvel(velocity[0], velocity[1], velocity[2])
        .setCanSleep(false);
      const body = world.createRigidBody(description);
      const collider = colliderOf(shape).setDensity(density).setFriction(friction).setRestitution(restitution);
      world.createCollider(collider.setRestitutionCombineRule(RAPIER.CoefficientCombineRule.Max), body);
      return body;
    },
  );
  return {
    step(count) {
      for (let done = 0; done < count; done++) world.step();
    },
    poses: () => ({
      positions: Float32Array.from(bodies.map((body) => body.translation()).flatMap(({ x, y, z }) => [x, y, z])),
      rotations: Float32Array.from(bodies.map((body) => body.rotation()).flatMap(({ x, y, z, w }) => [x, y, z, w])),
    }),
    dispose: () => world.free(),
  };
}
