import { box, compound, corners, hull, sphere } from './bodies.js';
import { range } from './maths.js';
import { gridMesh } from './meshes.js';
import { makeWorld } from './worlds.js';

const rock = (seed) => hull([...corners([0.3, 0.2, 0.25]), [0, 0.3 + seed / 1e5, 0]]);
const tool = (seed) => compound({ shape: rock(seed) }, { shape: sphere(0.2), position: [0.4, 0, 0] });

/** A world with some of everything, 20 steps in. It has more distinct hulls than are kept once no body uses them. */
export async function rollbackWorld(backend) {
  const world = await makeWorld(backend, { threads: 1 });
  const ground = world.addBody({ type: 'static', shape: gridMesh(4, 30) });
  const bodies = range(50).map((at) =>
    world.addBody({
      shape: at < 40 ? rock(at) : [box(0.3), tool(at)][at % 2],
      position: [(at % 7) - 3, 0.35, Math.floor(at / 7) - 3],
      events: at % 5 === 0,
    }),
  );
  const joints = [3, 2, 1].map((at) => world.addJoint({ type: 'distance', a: bodies[0], b: bodies[at] }));
  world.removeJoint(joints.shift());
  joints.push(world.addJoint({ type: 'ball', a: bodies[0], b: bodies[7] }));
  const emitter = world.addEmitter({ rate: 60, lifetime: 0.5, position: [0, 1, 5], reportHits: true });
  world.step(20);
  return { world, ids: { ground, bodies, joints, emitter } };
}

/** What a game may do between a snapshot and its rollback. `round` makes the new shapes differ. */
export const CHANGES = {
  nothing: () => {},
  'a projectile': (world) => world.addBody({ shape: sphere(0.1), position: [0, 2, 0], velocity: [0, -40, 0] }),
  'many bodies': (world) => world.addBodies({ count: 90, shape: box(0.1), positions: range(270), restitution: 0.5 }),
  'a new compound': (world, _, round) => world.addBody({ shape: tool(100 + round), position: [0, 1, 0] }),
  'removed bodies': (world, { bodies }) => {
    world.removeBodies(bodies);
    world.addBody({ shape: box(1) });
  },
  'a removed mesh': (world, { ground }) => world.removeBody(ground),
  'a changed shape': (world, { bodies }, round) => world.setBody(bodies[41], { shape: rock(100 + round) }),
  'a changed type': (world, { bodies }) => world.setBodies(bodies.slice(0, 2), { type: 'static', friction: 0 }),
  'a new joint': (world, { bodies }) => world.addJoint({ type: 'fixed', a: bodies[8], b: bodies[9], breakForce: 1 }),
  'a changed joint': (world, { joints }) => world.setJoint(joints[0], { length: 3, collide: true }),
  'a replaced joint': (world, { bodies, joints }) => {
    world.removeJoint(joints[1]);
    world.addJoint({ type: 'ball', a: bodies[20] });
  },
  'a loop and a gear': (world, { bodies }) => {
    world.addJoint({ type: 'distance', a: bodies[1], b: bodies[2] });
    const joints = world.addJoints([10, 11].map((at) => ({ type: 'hinge', a: bodies[at], axis: [0, 1, 0] })));
    world.addJoint({ type: 'gear', joints, ratio: 2 });
  },
  'a new emitter': (world) => world.addEmitter({ rate: 600, lifetime: 1, reportHits: true }),
  'a changed emitter': (world, { emitter }) => world.setEmitter(emitter, { rate: 6000 }),
  'a removed emitter': (world, { emitter }) => world.removeParticles(emitter),
  'changed gravity': (world) => world.setGravity([0, 0, 3]),
};
