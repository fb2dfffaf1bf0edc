import { SCENES } from '../../scenes/index.ts';
import { box, POINT } from './bodies.js';

/** Reaches every kernel: all shapes, bounces, bounds, and a lid with more contacts than there are colours. */
export function busyScene(count) {
  const { scene, region } = SCENES.get('pile')(count, 4);
  const bodies = scene.bodies.map((body, at) => {
    if (body.type === 'static') return body;
    const position = [body.position[0], 0.6 * body.position[1] + 0.6, body.position[2]];
    return {
      ...body,
      position,
      velocity: [0, -3, 0],
      restitution: at % 3 ? 0 : 0.5,
      ...(at % 11 === 0 && { shape: POINT }),
    };
  });
  const lid = { shape: box(region.max[0] - 1.1, 0.1, region.max[2] - 1.1), position: [0, 0.1, 0] };
  return { version: 1, world: { bounds: { min: [-99, -9, -99], max: [99, 13, 99] } }, bodies: [...bodies, lid] };
}

/** Steps, removes, adds and pushes, without waiting for anything. */
export function stir(world, ids, steps) {
  world.step(steps);
  world.removeBodies(ids.slice(10, 30));
  world.step(2);
  world.addBodies({ count: 30, shape: box(0.3), position: [0, 8, 0] });
  world.applyImpulse(ids[40], [500, 2000, 0], [0, 0, 0]);
  world.step(steps);
}
