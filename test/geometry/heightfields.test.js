import { expect, test } from 'vitest';
import { seededRandom } from '../../scenes/random.ts';
import { ShapeCache } from '../../src/shapes/cache.ts';
import { box, sphere } from '../support/bodies.js';
import { engineOf, worldOn } from '../support/engines.js';
import {
  about,
  add,
  AXES,
  expectNear,
  norm,
  randomVector,
  range,
  rotate,
  scale,
  sub,
  times,
} from '../support/maths.js';
import { gridMesh, meshOfField, randomField } from '../support/meshes.js';
import { makeWorld, onBothBackends, particlesOf, statesOf } from '../support/worlds.js';

/** Two worlds with one surface: as a heightfield, and as a mesh. */
function twins(make, field, placed = {}, settings = {}) {
  return Promise.all(
    [field, meshOfField(field)].map(async (shape) => {
      const world = await make(settings);
      world.addBody({ type: 'static', shape, ...placed });
      return world;
    }),
  );
}

const onCpu = (options) => makeWorld('cpu', options);
const pointNear = (random, field) => times(randomVector(random, 0.6), [field.scale[0], 4, field.scale[2]]);

onBothBackends('a heightfield', (make, backend) => {
  test('gives rays the hits that the mesh of its triangles does', async () => {
    const random = seededRandom(1);
    for (const trial of range(backend === 'cpu' ? 40 : 2)) {
      const field = randomField(random, { holes: 0.1 * (trial % 2), most: 40 });
      const placed = { position: randomVector(random, 9), rotation: about(randomVector(random), 6 * random()) };
      const origins = range(300).flatMap(() => add(placed.position, rotate(placed.rotation, pointNear(random, field))));
      const directions = range(300).flatMap((at) =>
        rotate(placed.rotation, at % 2 ? randomVector(random) : scale(AXES[at % 3], at % 4 ? 1 : -1)),
      );
      const rays = { origins, directions, maxDistance: trial % 3 ? 1e9 : 2 };
      const [own, mesh] = await Promise.all((await twins(make, field, placed)).map((world) => world.castRays(rays)));
      expect(own.children).toEqual(mesh.children);
      expect(own.bodies).toEqual(mesh.bodies);
      own.bodies.forEach((id, at) => id && expectNear(own.distances[at], mesh.distances[at], 2e-4));
      expectNear([...own.normals], [...mesh.normals], 1e-5);
    }
  });
});

test('no ray slips through a line of the grid or its edge, in a field that is long or far from its origin', async () => {
  for (const [rows, columns, width] of [
    [2, 30_001, 7001.3],
    [301, 7, 0.37],
  ]) {
    const world = await onCpu();
    const heights = new Float32Array(rows * columns).fill(900);
    world.addBody({ type: 'static', shape: { type: 'heightfield', heights, rows, columns, scale: [width, 1, 3] } });
    const origins = range(rows * columns).flatMap((at) => [
      ((at % columns) / (columns - 1) - 0.5) * width,
      901,
      (Math.floor(at / columns) / (rows - 1) - 0.5) * 3,
    ]);
    const { distances } = world.castRays({ origins, directions: origins.map((_, at) => -Number(at % 3 === 1)) });
    expect(new Set(distances)).toEqual(new Set([1]));
  }
});

test('casts, overlaps and distances are those of the mesh of its triangles', async () => {
  const random = seededRandom(2);
  for (const trial of range(30)) {
    const field = randomField(random, { holes: 0.15 * (trial % 2) });
    const worlds = await twins(onCpu, field);
    for (const at of range(12)) {
      const shape = at % 2 ? box(0.1 + random()) : sphere(0.1 + random());
      const probe = { shape, position: pointNear(random, field), rotation: about(randomVector(random), random()) };
      const direction = randomVector(random);
      const [own, mesh] = worlds.map((world, side) => ({
        cast: world.castShape({ ...probe, direction })?.distance ?? -1,
        touches: world.overlap(probe).length,
        depth: world.collide(probe, { shape: side ? meshOfField(field) : field }).depth,
      }));
      expectNear(Object.values(own), Object.values(mesh), 1e-4);
    }
  }
});

test('bodies and particles move as on the mesh of its triangles', async () => {
  const random = seededRandom(3);
  for (const trial of range(12)) {
    const field = randomField(random, { holes: 0.1 * (trial % 2), roughness: 0.4 });
    const above = () => add(times(pointNear(random, field), [0.8, 0, 0.8]), [0, 0.8, 0]);
    const balls = range(20).map(() => ({ shape: sphere(0.2), position: above(), velocity: randomVector(random, 3) }));
    const grains = {
      count: 200,
      positions: range(200).flatMap(above),
      velocities: range(600).map(() => -4 * random()),
    };
    const [own, mesh] = await Promise.all(
      (await twins(onCpu, field)).map(async (world) => {
        const ids = balls.map((ball) => world.addBody({ ...ball, group: 2, mask: 1 }));
        const handle = world.addParticles(grains);
        world.step(35);
        return [...(await statesOf(world, ids)), ...(await particlesOf(world, handle))];
      }),
    );
    // Where two triangles give equal contacts at an edge, their order decides between them, as it does in any mesh.
    const strays = own.filter(({ position }, at) => norm(sub(position, mesh[at].position)) > 1e-3);
    expect(strays.length).toBeLessThan(4);
  }
});

test('a heightfield takes under 7 bytes a sample', () => {
  const field = {
    type: 'heightfield',
    heights: new Float32Array(513 * 513),
    rows: 513,
    columns: 513,
    scale: [9, 1, 9],
  };
  expect(new ShapeCache().prepare('shape', { ...field, holes: [5] }).geometry.byteLength).toBeLessThan(7 * 513 * 513);
});

test("scaled copies of a mesh take no room for its triangles, and outlive the original's body", async () => {
  const engine = await engineOf('cpu');
  const mesh = gridMesh(1, 40, () => 1);
  const world = worldOn(engine, { bodies: [{ type: 'static', shape: mesh }] });
  const capacity = engine.backend.heap.capacityOf('geometry');
  const [original] = world.bodiesIn();
  for (const at of range(50))
    world.addBody({ type: 'static', shape: { ...mesh, scale: [2, at + 1, -1] }, position: [9 * at, 0, 0] });
  expect(engine.backend.heap.capacityOf('geometry')).toBe(capacity);
  world.removeBody(original);
  for (const at of range(40)) world.removeBody(world.addBody({ type: 'static', shape: gridMesh(2 + at, 20) }));
  const handle = world.addParticles({ count: 50, positions: range(50).flatMap((at) => [9 * at + 1.9, at + 1.2, 0.3]) });
  world.step(60);
  for (const { position, index } of await particlesOf(world, handle)) expectNear(position[1], index + 1, 0.01);
  expectNear(world.castRay({ origin: [91.9, 20, 0], direction: [0, -1, 0] }).distance, 9, 1e-5);
});
