import { expect, test } from 'vitest';
import { healthOf } from '../../scenes/health.ts';
import { seededRandom } from '../../scenes/random.ts';
import { hills } from '../../scenes/terrain.ts';
import {
  box,
  capsule,
  compound,
  corners,
  cylinder,
  ellipsoid,
  G,
  hull,
  POINT,
  sphere,
  WEIGHTLESS,
} from '../support/bodies.js';
import { about, expectNear, norm, range, scale } from '../support/maths.js';
import { asExported, boxMesh, gridMesh } from '../support/meshes.js';
import { onBothBackends, openScene, record, stateOf, statesOf } from '../support/worlds.js';

/** Each rests with its origin 0.3 m up. */
const SHAPES = [
  sphere(0.3),
  box(0.3),
  ellipsoid(0.5, 0.3, 0.4),
  cylinder(0.4, 0.3),
  hull(corners([0.4, 0.3, 0.5])),
  compound({ shape: capsule(0.3, 0.4), rotation: about([1, 0, 0], Math.PI / 2) }),
];
const ground = (shape, more) => ({ type: 'static', shape, ...more });

onBothBackends('meshes', (makeWorld) => {
  test.each([0, 0.8])(
    'a ball that lands on the diagonal of two triangles at restitution %d gets no sideways impulse',
    async (restitution) => {
      const world = await makeWorld();
      world.addBody(ground(gridMesh(20, 1)));
      const ids = [0, 1e-3, -0.02, 0.2].map((off, at) =>
        world.addBody({ shape: sphere(0.5), restitution, position: [3 * at + off, 3, -3 * at] }),
      );
      for (const states of await record(world, ids, 90)) {
        for (const { velocity, position } of states) {
          expectNear([velocity[0], velocity[2]], [0, 0], 1e-4);
          expect(position[1]).toBeGreaterThan(0.498);
        }
      }
    },
  );

  test.each([
    ['clean', gridMesh(12, 48)],
    ['as exported', asExported(gridMesh(12, 48))],
    [
      'a heightfield',
      { type: 'heightfield', heights: new Float32Array(49 * 49), rows: 49, columns: 49, scale: [24, 1, 24] },
    ],
  ])('no shape catches on the inner edges of a floor that is %s', async (_, mesh) => {
    const world = await makeWorld();
    world.addBody(ground(mesh, { friction: 0 }));
    const ids = SHAPES.map((shape, at) =>
      world.addBody({ shape, position: [-10, 0.3, 2.1 * at - 9], velocity: [8, 0, 1] }),
    );
    world.step(120);
    for (const [at, { position, velocity, spin }] of (await statesOf(world, ids)).entries()) {
      expectNear(velocity, [8, 0, 1], 0.02, SHAPES[at].type);
      expectNear(position[1], 0.3, 2e-3, SHAPES[at].type);
      expect(norm(spin), SHAPES[at].type).toBeLessThan(0.05);
    }
  });

  test('every shape comes to rest on a fine mesh, and on slivers', async () => {
    const world = await makeWorld();
    const fine = gridMesh(8, 80);
    const slivers = {
      ...fine,
      vertices: fine.vertices.map((part, at) => (at % 3 === 0 && Math.round(5 * part) % 2 ? part + 0.1999 : part)),
    };
    world.addBody(ground(slivers));
    const ids = [...SHAPES, POINT].map((shape, at) => world.addBody({ shape, position: [2 * at - 6, 1, 0.03] }));
    world.step(90);
    for (const [at, { position, velocity }] of (await statesOf(world, ids)).entries()) {
      expectNear(position, [2 * at - 6, at < SHAPES.length ? 0.3 : 0, 0.03], 5e-3);
      expect(norm(velocity)).toBeLessThan(5e-3);
    }
  });

  test('a crate has as few contacts on fine triangles as on coarse ones, and they bear its weight', async () => {
    for (const cells of [1, 8, 60]) {
      const world = await makeWorld({ sleep: false });
      world.addBody(ground(gridMesh(2, cells)));
      world.addBody({ shape: box(0.5), mass: 10, position: [0.13, 0.52, 0.21], rotation: about([0, 1, 0], 0.4) });
      world.step(40);
      const { forces } = await world.contacts();
      expect(forces.length).toBeLessThanOrEqual(3);
      expectNear(
        forces.reduce((sum, force) => sum + force),
        10 * G,
        0.1,
      );
    }
  });

  test('a flat side that lands on a small plateau is not deflected by its slopes, from either side', async () => {
    const world = await makeWorld();
    const plateau = (sign) => gridMesh(1, 20, (x, z) => sign * 0.05 * (Math.hypot(x, z) < 0.15));
    const shapes = [box(0.6, 0.4, 0.5), hull(corners([0.6, 0.4, 0.5])), cylinder(0.6, 0.4)];
    const ids = range(6).map((at) => {
      const turned = at % 2 ? { rotation: [1, 0, 0, 0] } : {};
      world.addBody(ground(plateau(at % 2 ? -1 : 1), { position: [3 * at, 0, 0], ...turned }));
      return world.addBody({ shape: shapes[at % 3], position: [3 * at, 1, 0], ...turned });
    });
    world.step(60);
    for (const [at, { position }] of (await statesOf(world, ids)).entries())
      expectNear(position, [3 * at, 0.45, 0], 2e-3, `body ${at}`);
  });

  test("balls and rays fall through a heightfield's holes, and the other triangles keep their numbers", async () => {
    const world = await makeWorld();
    const field = { type: 'heightfield', heights: range(20).fill(0), rows: 4, columns: 5, scale: [4, 1, 3] };
    const holes = [1, 6, 11];
    world.addBody(ground({ ...field, holes }));
    const origins = range(12).map((cell) => [(cell % 4) - 1.55, 0.3, (cell >> 2) - 1.05]);
    const { bodies, children } = await world.castRays({
      origins: origins.flat(),
      directions: origins.flatMap(() => [0, -1, 0]),
    });
    const ids = origins.map((position) => world.addBody({ shape: sphere(0.2), position }));
    world.step(40);
    for (const [cell, { position }] of (await statesOf(world, ids)).entries()) {
      const isHole = holes.includes(cell);
      expect([position[1] < -1, bodies[cell] === 0, children[cell]]).toEqual([isHole, isHole, isHole ? 0 : 2 * cell]);
    }
    expect(() => world.addBody(ground({ ...field, holes: [12] }))).toThrow(
      'holes[0] must be a whole number below the 12',
    );
  });

  test('a ridge and a peak hold what is balanced on them', async () => {
    const world = await makeWorld();
    world.addBody(ground(gridMesh(2, 2, (x) => -Math.abs(x))));
    world.addBody(
      ground(
        gridMesh(2, 2, (x, z) => (x || z ? -3 : 0)),
        { position: [10, 0, 0] },
      ),
    );
    const ids = world.addBodies({
      count: 3,
      shapes: [box(0.5), sphere(0.5), box(0.5)],
      positions: [0, 0.6, 1, 0, 0.6, -1, 10, 0.6, 0],
    });
    world.step(25);
    for (const { position } of await statesOf(world, ids)) expectNear(position[1], 0.5, 3e-3);
  });

  test('a tilted slab dropped 5 m onto two triangles ends up lying on them', async () => {
    const world = await makeWorld();
    world.addBody(ground(gridMesh(10, 1)));
    const id = world.addBody({ shape: box(1, 0.03, 1), position: [0, 5, 0], rotation: about([0, 0, 1], 0.1) });
    world.step(150);
    const { position, velocity } = await stateOf(world, id);
    expectNear(position[1], 0.03, 2e-3);
    expect(norm(velocity)).toBeLessThan(5e-3);
  });

  test('thin shapes that land on an edge and slap down stay above a mesh', async () => {
    const world = await makeWorld();
    world.addBody(ground(gridMesh(20, 20)));
    const shapes = [ellipsoid(1, 0.03, 0.7), cylinder(0.8, 0.01), box(1, 0.01, 0.6)];
    const ids = range(9).map((at) =>
      world.addBody({
        shape: shapes[at % 3],
        position: [4 * at - 15.7, 3, 0.2],
        rotation: about([1, 0, 1], 0.3 + 0.1 * at),
      }),
    );
    world.step(150);
    for (const { position } of await statesOf(world, ids)) expect(position[1]).toBeGreaterThan(0);
  });

  test('fast bodies stay inside a closed mesh', async () => {
    const world = await makeWorld(WEIGHTLESS);
    world.addBody(ground(boxMesh(3), { friction: 0 }));
    const shapes = [POINT, sphere(0.02), box(0.05), capsule(0.03, 0.1)];
    const ids = range(24).map((at) => {
      const direction = [Math.sin(at), Math.cos(2 * at), Math.sin(3 * at + 1)];
      return world.addBody({ shape: shapes[at % 4], position: direction, velocity: scale(direction, 100) });
    });
    world.step(60);
    for (const { position } of await statesOf(world, ids)) expect(Math.max(...position.map(Math.abs))).toBeLessThan(3);
  });

  test('with backfaceCulling, bodies pass along the normal unhindered, and are stopped against it', async () => {
    const [world, open] = [await makeWorld(), await makeWorld()];
    world.addBody(ground({ type: 'quad', halfExtents: [20, 20], backfaceCulling: true }));
    const [ids, free] = [world, open].map((each) =>
      SHAPES.map((shape, at) => each.addBody({ shape, position: [2 * at, -1, 0], velocity: [0, 6, 0] })),
    );
    for (const each of [world, open]) each.step(36);
    expectNear([...(await world.read(ids)).positions], [...(await open.read(free)).positions], 1e-4);
    world.step(60);
    for (const { position } of await statesOf(world, ids)) expectNear(position[1], 0.3, 2e-3);
  });

  test('without it, a surface stops bodies from behind too', async () => {
    const world = await makeWorld({ gravity: [0, 9.81, 0] });
    world.addBody(ground({ type: 'quad', halfExtents: [20, 20] }));
    const ids = SHAPES.map((shape, at) => world.addBody({ shape, position: [2 * at, -1, 0] }));
    world.step(60);
    for (const { position } of await statesOf(world, ids)) expectNear(position[1], -0.3, 2e-3);
  });

  test('a moving mesh lifts and carries a box, and contacts name its triangles', async () => {
    const world = await makeWorld();
    const lift = world.addBody({ type: 'kinematic', shape: gridMesh(4, 2), position: [0, -1, 0], velocity: [1, 1, 0] });
    const id = world.addBody({ shape: box(0.2), position: [-2, 0.2, -3], velocity: [1, 0, 0] });
    world.step(120);
    const { position, velocity } = await stateOf(world, id);
    expectNear(position, [0, 1.2, -3], 5e-3);
    expectNear(velocity, [1, 1, 0], 1e-3);
    const { bodies, children } = await world.contacts();
    expect([[...bodies], [...children]]).toEqual([
      [id, lift],
      [0, 0],
    ]);
  });
});

test.each([
  ['slabs', box(3, 0.3, 3)],
  ['sheets', box(3, 0.05, 3)],
  ['beams', box(4, 0.15, 0.15)],
  ['logs', compound({ shape: capsule(0.2, 4), rotation: about([1, 0, 0], Math.PI / 2) })],
])('%s that fall on hills, with their centres under some triangles’ planes, stay on top', async (_name, shape) => {
  const random = seededRandom(1);
  const bodies = range(150).map(() => ({
    shape,
    group: 2,
    mask: 1,
    position: [80 * random() - 40, 2.5, 80 * random() - 40],
    rotation: about([0, 1, 0], 6 * random()),
  }));
  const scene = { version: 2, bodies: [ground(hills(100)), ...bodies] };
  const world = await openScene('cpu', scene);
  for (const _ of range(200)) {
    world.step();
    // The end of one that slaps down moves by 30 cm in a step.
    expect(Math.max(0, ...world.contacts().depths)).toBeLessThan(0.3);
  }
  world.step(200);
  expect(healthOf({ scene }, world.read()).deepestOverlap).toBeLessThan(0.01);
});
