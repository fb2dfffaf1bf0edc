import { Object3D } from 'three';
import { expect, test } from 'vitest';
import { seededRandom } from '../../scenes/random.ts';
import { decode, encode } from '../../src/host/snapshots/format.ts';
import { BoundObjects } from '../../src/three/index.ts';
import { box, capsule, compound, corners, cylinder, hull, sphere, WEIGHTLESS } from '../support/bodies.js';
import { about, add, expectNear, norm, randomVector, range, scale, sub } from '../support/maths.js';
import { gridMesh } from '../support/meshes.js';
import { makeWorld, onBothBackends, openScene, stateOf, statesOf } from '../support/worlds.js';

const HERE = [0, 0, 0];
/** The last straddles both the edge of what counts as near the origin, and a power of two. */
const PLACES = [
  [1e6 + 0.013, -3e5 - 0.377, -987_654.321],
  [10_000.1, 0, 0],
  [63, 0.5, -(2 ** 17)],
  [63, 0, 0],
];
const [FAR] = PLACES;

/** Runs a scene at the origin and at each place, and compares what it gives. It is given `at` and its inverse. */
async function expectSameEverywhere(scene, tolerance, { settings = {}, places = PLACES, backend = 'cpu' } = {}) {
  const resultAt = async (place) => {
    const at = (...point) => add(point, place);
    const back = (points) => Array.from(points, (value, index) => value - place[index % 3]);
    const world = await makeWorld(backend, typeof settings === 'function' ? settings(at) : settings);
    return (await scene(world, at, back)).flat(2);
  };
  const expected = await resultAt(HERE);
  for (const place of places) {
    const result = await resultAt(place);
    expect(result.length).toBe(expected.length);
    result.forEach((value, index) => expectNear(value, expected[index], tolerance, `${place}, number ${index}:`));
  }
  return expected;
}

const floorAt = (at) => ({ type: 'static', shape: box(20, 1, 20), position: at(0, -1, 0) });

onBothBackends('far from the origin', (make, backend) => {
  test('a slow body travels as far as it should, and a position reads back as it was written', async () => {
    const world = await make(WEIGHTLESS);
    const starts = [...PLACES, [63.99, 0, 0], [2 ** 20 - 0.01, 0, 9], [-1e5, 0, 0]];
    const velocity = [0.02, -0.001, 0.02];
    const ids = starts.map((position) => world.addBody({ shape: sphere(0.1), position, velocity, mask: 0 }));
    (await statesOf(world, ids)).forEach(({ position }, at) => expectNear(position, starts[at], 4e-6));
    const seconds = backend === 'cpu' ? 50 : 0.5;
    world.step(60 * seconds);
    for (const [at, { position }] of (await statesOf(world, ids)).entries())
      expectNear(sub(position, starts[at]), scale(velocity, seconds), norm(starts[at]) < 64 ? 6e-3 : 2e-5);
  });

  test('a crate lands, and its contact, its event and rays give the same points', async () => {
    const scene = async (world, at, back) => {
      world.addBody(floorAt(at));
      const id = world.addBody({ shape: box(0.05), position: at(0.011, 0.06, 0.022), events: true });
      world.step(8);
      const rays = { origins: [...at(0.06, 1, 0), ...at(0.062, 1, 0)], directions: [0, -1, 0, 0, -1, 0] };
      const { begin, hit } = await world.readEvents();
      const points = [(await world.read([id])).positions, (await world.contacts()).points, begin.points, hit.points];
      return [...points.map(back), [...(await world.castRays(rays)).distances]];
    };
    const result = await expectSameEverywhere(scene, 2e-5, { backend, places: [FAR] });
    expectNear(result, [0.011, 0.05, 0.022, ...range(3).flatMap(() => [0.011, 0, 0.022]), 0.9, 1], 2e-3);
  });
});

test('small bodies of every kind stack, roll and sleep alike, on a box, a mesh and a heightfield', async () => {
  const grounds = [
    { shape: box(4, 1, 4), y: -1 },
    { shape: gridMesh(4, 16), y: 0 },
    { shape: { type: 'heightfield', heights: range(81).fill(0), rows: 9, columns: 9, scale: [8, 1, 8] }, y: 0 },
  ];
  const dumbbell = compound({ shape: box(0.03), position: [0.1, 0, 0] }, { shape: box(0.03), position: [-0.04, 0, 0] });
  for (const { shape, y } of grounds)
    await expectSameEverywhere((world, at, back) => {
      const ground = world.addBody({ type: 'static', shape, position: at(0, y, 0) });
      const ids = [
        ...range(5).map((level) => ({ shape: box(0.05), position: at(0.002 * level, 0.05 + 0.101 * level, 0) })),
        { shape: sphere(0.02), position: at(0.5, 0.03, 1), velocity: [0.5, 0, 0.1] },
        { shape: hull(corners([0.1, 0.01, 0.1], [0.3, 0, 0])), position: at(-3, 0.05, -3) },
        { shape: cylinder(0.1, 0.02), position: at(3, 0.05, -3), centerOfMass: [0.02, 0, 0] },
        { shape: dumbbell, position: at(-3, 0.04, 3), velocity: [1, 0, 0] },
        { shape: sphere(0.02), position: at(3, 2, 3), velocity: [0, -200, 0] },
      ].map((body) => world.addBody(body));
      world.step(40);
      if (shape.heights)
        world.setHeights(ground, { row: 3, column: 3, rows: 3, columns: 3, heights: range(9).fill(1) });
      world.step(80);
      return [back(world.read(ids).positions), [...world.readStatus(ids).asleep]];
    }, 5e-4);
});

test('a crate slides over flush tiles, and stops at a kerb of 2 cm', async () => {
  const [flush, , , kerbed] = await expectSameEverywhere((world, at, back) => {
    const ids = [0, 0.02].map((step, lane) => {
      for (const tile of range(8))
        world.addBody({
          type: 'static',
          shape: box(0.5),
          position: at(tile, tile > 1 ? step - 0.5 : -0.5, 3 * lane),
          friction: 0.2,
        });
      return world.addBody({
        shape: box(0.4, 0.1, 0.4),
        position: at(0, 0.1, 3 * lane),
        velocity: [4, 0, 0],
        friction: 0.2,
      });
    });
    world.step(20);
    const early = back(world.read([ids[1]]).positions);
    world.step(130);
    return [back(world.read([ids[0]]).positions), early];
  }, 5e-3);
  expectNear(flush, 4.08, 0.12);
  expect(kerbed).toBeLessThan(1.15);
});

test('joints hold their anchors, whether those are given or are the bodies themselves', async () => {
  await expectSameEverywhere((world, at, back) => {
    const ids = range(4).map((link) => world.addBody({ shape: box(0.02), position: at(0.1 + 0.1 * link, 0, 0.001) }));
    world.addJoint({ type: 'hinge', a: ids[0], anchor: at(0.013, 0, 0), axis: [0, 0, 1] });
    world.addJoint({ type: 'fixed', a: ids[0], b: ids[1] });
    world.addJoint({ type: 'distance', a: ids[1], b: ids[2] });
    world.addJoint({ type: 'distance', a: ids[3], anchor: at(0.41, 0.01, 0), anchorB: at(0.6, 0.2, 0) });
    world.step(20);
    const { anchors, positions } = world.readJoints();
    return [back(world.read(ids).positions), back(anchors), [...positions]];
  }, 2e-4);
});

test('impulses at points, kinematic targets, new poses, new children and walls act alike', async () => {
  const settings = (at) => ({ ...WEIGHTLESS, bounds: { min: at(-3, -3, -3), max: at(3.011, 3, 3) } });
  await expectSameEverywhere(
    (world, at, back) => {
      const pushed = world.addBody({ shape: box(0.05), position: at(0.013, 0, 0) });
      const mover = world.addBody({ type: 'kinematic', shape: box(0.1), position: at(1, 1, 1) });
      const grown = world.addBody({ shape: box(0.1), position: at(-1, -1.003, -1) });
      const ball = world.addBody({ shape: sphere(0.1), position: at(2.5, 2, 2), velocity: [1, 0, 0] });
      world.applyImpulse(pushed, [0, 0.01, 0], at(0.02, 0, 0));
      world.moveKinematic(mover, { position: at(1.001, 1, 1) });
      world.addChild(grown, { shape: box(0.1), position: [0.21, 0, 0] });
      world.setBody(grown, { rotation: about([0, 1, 0], 1) });
      world.step(40);
      const { positions, angularVelocities } = world.read([pushed, mover, grown, ball]);
      return [back(positions), [...angularVelocities].map((rate) => rate / 100)];
    },
    1e-4,
    { settings },
  );
});

test('queries and characters find the same distances and points', async () => {
  await expectSameEverywhere((world, at, back) => {
    const random = seededRandom(8);
    world.addBody({ type: 'static', shape: gridMesh(3, 6), position: at(0, 0, 0) });
    const shapes = [sphere(0.1), box(0.1), compound({ shape: capsule(0.05, 0.1), position: [0.1, 0, 0] })];
    const ids = shapes.map((shape, index) => world.addBody({ type: 'static', shape, position: at(index / 3, 0.1, 0) }));
    const results = range(60).map((index) => {
      const [x, , z] = randomVector(random, 0.1);
      const [origin, direction] = [at(x + (index % 3) / 3, 1, z), [0, -1, 0]];
      const hits = [
        world.castRay({ origin, direction }),
        world.castShape({ shape: sphere(0.01), position: origin, direction }),
      ];
      const touched = world.overlap({ point: at(x + (index % 3) / 3, 0.15, z) });
      return [...hits.flatMap(({ distance, point }) => [distance, ...back(point)]), touched.length];
    });
    const walker = world.addBody({ type: 'kinematic', shape: capsule(0.2, 0.3), position: at(-2, 0.55, 1) });
    for (const _ of range(30)) {
      world.moveCharacter(walker, { displacement: [0.003, -0.01, 0] });
      world.step();
    }
    return [results, ids.map((id) => world.surfaceDistance(id, [1, 0, 0])), back(world.read([walker]).positions)];
  }, 2e-4);
});

test('scenes, snapshots of any release and three.js objects keep the doubles', async () => {
  const at = (...point) => add(point, FAR);
  const world = await makeWorld('cpu');
  world.addBody(floorAt(at));
  const id = world.addBody({ shape: box(0.05), position: at(0.1, 0.06, 0), events: true });
  const bob = world.addBody({ shape: sphere(0.02), position: at(1.207, 2, 0) });
  world.addJoint({ type: 'ball', a: bob, anchor: at(1.001, 2, 0) });
  expect(world.toScene().bodies[0].position).toEqual([1000000.013, -300001.377, -987654.321]);
  world.step(10);
  const bytes = world.snapshot();
  const { checksum: _, memory: __, ...portable } = decode('restore', bytes);
  const copies = [
    await makeWorld('cpu', { snapshot: bytes }),
    await makeWorld('cpu', { snapshot: encode(portable) }),
    await openScene('cpu', JSON.parse(JSON.stringify(world.toScene()))),
  ];
  const { points } = world.readEvents().hit;
  for (const copy of copies.slice(0, 2)) expect(copy.readEvents().hit.points).toEqual(points);
  for (const copy of copies) expect(copy.read().positions).toEqual(world.read().positions);
  for (const each of [world, ...copies]) each.step(10);
  expect(copies[0].read()).toEqual(world.read());
  for (const copy of copies) expectNear([...copy.read().positions], [...world.read().positions], 1e-4);

  const [objects, object] = [new BoundObjects(world), new Object3D()];
  objects.bind(object, id);
  objects.update();
  expect(object.position.toArray()).toEqual((await stateOf(world, id)).position);
});

test('positions can still be read into f32', async () => {
  const world = await makeWorld('cpu');
  world.addBody({ shape: sphere(1), position: FAR });
  const positions = new Float32Array(3);
  expect(world.read(undefined, { positions }).positions).toBe(positions);
  expect(positions).toEqual(new Float32Array(FAR));
});
