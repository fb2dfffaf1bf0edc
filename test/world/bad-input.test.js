import { expect, test } from 'vitest';
import { createWorld, InputError } from '../../src/index.ts';
import { hashOf } from '../support/engines.js';
import { box, compound, hull, sphere } from '../support/bodies.js';
import { range } from '../support/maths.js';
import { gridMesh } from '../support/meshes.js';
import { makeWorld } from '../support/worlds.js';

const shape = sphere(1);

test.each([
  [{ gravty: [0, 0, 0] }, /gravty is not known/],
  [{ gravity: [0, NaN, 0] }, /gravity\[1\] must be a finite number/],
  [{ timeStep: 0 }, /timeStep must be a positive time/],
  [{ backend: 'wasm' }, /backend must be one of auto, gpu, cpu, not "wasm"/],
  [{ threads: 1.5 }, /threads must be a whole number/],
  [{ device: {} }, /device must be a GPUDevice/],
  [{ bounds: { min: [0, 0, 0], max: [1, 0, 1] } }, /bounds\.min must be below bounds\.max/],
  [{ bounds: { min: [0, 0, 0] } }, /bounds\.max is missing/],
  [null, /must be an object, not null/],
])('createWorld refuses %j', async (options, message) => {
  await expect(createWorld(options)).rejects.toThrow(message);
});

test.each([
  [(world) => world.addBody({}), /addBody: shape is missing/],
  [(world) => world.addBody({ shape: { type: 'torus' } }), /shape\.type must be one of .*, not "torus"/],
  [(world) => world.addBody({ shape: 'sphere' }), /shape must be an object/],
  [(world) => world.addBody({ shape: sphere(-1) }), /shape\.radius must be a positive length.*, not -1/],
  [(world) => world.addBody({ shape: { ...shape, radii: [1, 1, 1] } }), /shape\.radii is not known/],
  [(world) => world.addBody({ shape: box(1, 0, 1) }), /shape\.halfExtents\[1\]/],
  [(world) => world.addBody({ shape, position: [0, 0] }), /position must be a list of 3 numbers, not a list of 2/],
  [(world) => world.addBody({ shape, velocity: [0, '1', 0] }), /velocity\[1\] must be a finite number/],
  [(world) => world.addBody({ shape, rotation: [0, 0, 0, 0] }), /rotation must not be the zero quaternion/],
  [(world) => world.addBody({ shape, mass: 0 }), /mass 0 must give a dynamic body a positive mass/],
  [(world) => world.addBody({ shape, density: Infinity }), /density/],
  [(world) => world.addBody({ shape, restitution: 1.5 }), /restitution must be a number from 0 to 1/],
  [(world) => world.addBody({ shape, colour: 'red' }), /colour is not known/],
  [(world) => world.addBody({ shape: hull([0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0]) }), /shape\.points have no volume/],
  [
    (world) => world.addBody({ shape: hull([0, 0, 0, 1]) }),
    /shape\.points must be a flat list of numbers, 3 at a time/,
  ],
  [
    (world) =>
      world.addBody({
        shape: hull([
          [0, 0, 0],
          [1, NaN, 0],
        ]),
      }),
    /shape\.points\[1\]\[1\]/,
  ],
  [(world) => world.addBody({ shape: gridMesh(1, 1) }), /only static or kinematic.*hull, or.*decompose/],
  [(world, id) => world.setBody(id, { shape: { type: 'quad', halfExtents: [1, 1] } }), /only static or kinematic/],
  [
    (world) => world.addBody({ type: 'static', shape: { ...gridMesh(1, 1), indices: [0, 1, 4] } }),
    /shape\.indices\[2\] must be a whole number below the 4 vertices/,
  ],
  [
    (world) => world.addBody({ type: 'static', shape: { ...gridMesh(1, 1), indices: [0, 1, 1] } }),
    /no triangle with any area/,
  ],
  [
    (world) =>
      world.addBody({
        type: 'static',
        shape: { type: 'heightfield', heights: [0], rows: 2, columns: 2, scale: [1, 1, 1] },
      }),
    /shape\.heights must be a list of rows/,
  ],
  [(world) => world.addBody({ shape: compound() }), /shape\.children must not be empty/],
  [
    (world) => world.addBody({ shape: compound({ shape }, { shape: sphere(0) }) }),
    /shape\.children\[1\]\.shape\.radius/,
  ],
  [
    (world) => world.addBody({ shape: compound({ shape: gridMesh(1, 1) }) }),
    /compound with a mesh, which can be only static/,
  ],
  [
    (world) => world.addBody({ shape: range(17).reduce((inner) => compound({ shape: inner }), shape) }),
    /more than 16 deep/,
  ],
  [
    (world) =>
      world.addBody({ shape: range(15).reduce((inner) => compound(...range(9).map(() => ({ shape: inner }))), shape) }),
    /shape\.children have more than 65536 convex parts/,
  ],
  [
    (world) => world.addBody({ shape: hull(new Float32Array(3 * 2 ** 23)) }),
    /shape\.points has \d+ numbers; the most is/,
  ],
  [
    (world) => world.addBody({ type: 'static', shape: { ...gridMesh(1, 1), indices: new Uint8Array(3 * 2 ** 25) } }),
    /shape\.indices has \d+ numbers; the most is/,
  ],
  [(world) => world.castRay({ origin: [0, 0, 0], direction: [0, 0, 0] }), /castRay: direction must not be zero/],
  [
    (world, id, stale) => world.castRay({ origin: [0, 0, 0], direction: [0, 1, 0], ignore: stale }),
    /ignore \d+ is stale/,
  ],
  [(world) => world.castRays({ origins: [0, 0, 0], directions: [0, 0, 0] }), /direction of ray 0, must not be zero/],
  [(world) => world.castRays({ origins: [0, 0, 0], directions: [] }), /directions must be a list of 3/],
  [(world) => world.castShape({ shape: gridMesh(1, 1), direction: [0, 1, 0] }), /castShape: shape must be convex/],
  [(world) => world.overlap({ box: { min: [0, 0, 0], max: [1, -1, 1] } }), /box\.min must be below box\.max/],
  [
    (world) => world.collide({ shape: gridMesh(1, 1) }, { shape: gridMesh(1, 1) }),
    /b\.shape must be convex or a compound/,
  ],
  [(world) => world.addBodies({ shape }), /count is missing/],
  [(world) => world.addBodies({ count: 1 }), /shape is missing/],
  [(world) => world.addBodies({ count: 1e9, shape }), /count must be a whole number from 0 to 4194304/],
  [(world) => world.addBodies({ count: 2, shape, positions: [0, 0, 0] }), /positions must be a list of 6 numbers/],
  [(world) => world.addBodies({ count: 2, shape, positions: [0, 0, 0, 0, NaN, 0] }), /positions\[4\]/],
  [
    (world) => world.addBodies({ count: 2, shape, rotations: [0, 0, 0, 1, 0, 0, 0, 0] }),
    /rotations\[4\].*zero quaternion/,
  ],
  [(world) => world.addBodies({ count: 2, shape, masses: [1, 0] }), /masses\[1\]/],
  [(world) => world.addBodies({ count: 2, shapes: [shape, sphere(0)] }), /shapes\[1\]\.radius/],
  [(world) => world.addBodies({ count: 1, shape, mass: 1, masses: [1] }), /masses cannot be given together/],
  [(world, id) => world.setBody(id, { position: [9, 9, 9], mass: 0 }), /setBody: mass 0/],
  [(world, id, stale) => world.setBodies([id, stale], { position: [9, 9, 9] }), /ids\[1\].*stale/],
  [(world, id, stale) => world.removeBody(stale), /removeBody: id \d+ is stale/],
  [(world, id) => world.removeBodies([id, id]), /ids\[1\] is listed twice/],
  [(world, id) => world.applyImpulse(id, [1, 0, 0], [NaN, 0, 0]), /applyImpulse: point\[0\]/],
  [(world, id) => world.applyForces([id], [1, 0]), /applyForces: forces must be a list of 3/],
  [(world, id) => world.applyTorque(id + 0.5, [1, 0, 0]), /applyTorque: id/],
  [(world, id, stale) => world.read([stale]), /read: ids\[0\]/],
  [(world, id) => world.read(id), /ids must be a list/],
  [
    (world) => world.read(undefined, { positions: new Float32Array(2) }),
    /out\.positions must be a Float64Array or Float32Array of at least 3/,
  ],
  [(world) => world.step(-1), /step: count must be a whole number/],
  [(world) => world.advance(NaN), /advance: seconds/],
  [(world) => world.collide({ shape }, { shape, position: [0, 0, Infinity] }), /collide: b\.position\[2\]/],
  [
    (world) =>
      world.collidePairs([
        [{ shape }, { shape }],
        [{ shape }, {}],
      ]),
    /\[1\]\[1\]\.shape is missing/,
  ],
])('bad call %# is refused by name, and changes nothing', async (call, message) => {
  const [world, twin] = [await makeWorld('cpu'), await makeWorld('cpu')];
  const [[id, stale]] = [world, twin].map((each) => {
    const ids = each.addBodies({ count: 2, shape });
    each.removeBody(ids[1]);
    return ids;
  });
  expect(() => call(world, id, stale)).toThrow(InputError);
  expect(() => call(world, id, stale)).toThrow(message);
  expect(world.addBody({ shape })).toBe(twin.addBody({ shape }));
  for (const each of [world, twin]) each.step();
  expect(await hashOf(world)).toBe(await hashOf(twin));
});
