import { expect, test } from 'vitest';
import { randomRotation, seededRandom } from '../../scenes/random.ts';
import { box, capsule, compound, FLOOR, hull, POINT, sphere } from '../support/bodies.js';
import { add, expectNear, norm, randomVector, range, rotate, scale, sub, unit } from '../support/maths.js';
import { gridMesh, trianglesOf } from '../support/meshes.js';
import { oracleDepth, overlapAlong, sizeOf } from '../support/oracle.js';
import { randomShape, TYPES, VARIANTS } from '../support/shapes.js';
import { onBothBackends } from '../support/worlds.js';

const ALL = [...TYPES, ...VARIANTS];
const DOWN = [0, -1, 0];
const placed = (random, type, size, spread) => ({
  shape: randomShape(random, type, size),
  position: randomVector(random, spread),
  rotation: randomRotation(random),
});

onBothBackends('shape queries', (makeWorld, backend) => {
  test.each(backend === 'cpu' ? [...TYPES, 'cone', 'tapered capsule', 'rounded box'] : TYPES)(
    'a cast %s stops just touching each shape, from 1 cm to 100 m',
    async (type) => {
      const random = seededRandom(ALL.indexOf(type));
      const world = await makeWorld();
      let hits = 0;
      for (const other of TYPES.includes(type) ? range(3).flatMap(() => TYPES.slice(1)) : ALL.slice(1)) {
        const size = 0.01 * 10_000 ** random();
        const [body, probe, direction] = [
          placed(random, other, size, 0.1 * size),
          placed(random, type, size, 0.1 * size),
          unit(randomVector(random)),
        ];
        const id = world.addBody(body);
        const at = (distance) => ({ ...probe, position: add(probe.position, scale(direction, distance - 6 * size)) });
        const hit = await world.castShape({ ...at(0), direction });
        const tolerance = 1e-3 * Math.max(sizeOf(body), sizeOf(probe));
        world.removeBody(id);
        if (!hit) {
          expect(oracleDepth(body, at(6 * size))).toBeLessThan(tolerance);
          continue;
        }
        hits++;
        expect(hit.body).toBe(id);
        expectNear(oracleDepth(body, at(hit.distance)), 0, tolerance, `${other}: depth`);
        expectNear(
          overlapAlong(body, at(hit.distance), hit.normal),
          0,
          tolerance,
          `${other}: overlap along the normal`,
        );
        expectNear(
          oracleDepth(body, { shape: POINT, position: hit.point }),
          0,
          tolerance,
          `${other}: the point's depth`,
        );
        expect(overlapAlong(body, at(0), hit.normal)).toBeLessThan(0);
      }
      expect(hits).toBeGreaterThan(8);
    },
  );

  test.each(backend === 'cpu' ? ALL.slice(1) : ['box'])(
    'a %s that is cast through a fine mesh stops where it first overlaps, from 1 cm to 100 m',
    async (type) => {
      const random = seededRandom(ALL.indexOf(type));
      const world = await makeWorld();
      let hits = 0;
      for (const size of [0.01, 1, 100]) {
        const bumps = gridMesh(
          4 * size,
          40,
          (x, z) => (size * Math.sin((2 * x) / size) * Math.cos((3 * z) / size)) / 2,
        );
        const rotation = randomRotation(random);
        const id = world.addBody({ type: 'static', shape: bumps, rotation });
        for (const _ of range(backend === 'cpu' ? 6 : 3)) {
          const probe = placed(random, type, size, 0);
          const [target, direction] = [rotate(rotation, randomVector(random, 4 * size)), unit(randomVector(random))];
          const at = (distance) => ({ ...probe, position: add(target, scale(direction, distance - 12 * size)) });
          const hit = await world.castShape({ ...at(0), direction });
          const clear = (hit?.distance ?? 24 * size) - 0.02 * size;
          for (const step of range(16)) expect(await world.overlap(at(clear * (1 - (step / 16) ** 2)))).toHaveLength(0);
          if (!hit) continue;
          hits++;
          expectNear((await world.collide(at(hit.distance), { shape: bumps, rotation })).depth, 0, 2e-3 * size);
        }
        world.removeBody(id);
      }
      expect(hits).toBeGreaterThan(2);
    },
  );

  test('a cast finds the first of several, within its limit and its filter', async () => {
    const world = await makeWorld();
    const floor = world.addBody(FLOOR);
    const body = world.addBody({
      shape: compound({ shape: box(1), position: [5, 0, 0] }, { shape: box(1) }),
      position: [0, 3, 0],
    });
    const cast = (options) =>
      world.castShape({ shape: sphere(0.5), position: [0, 10, 0], direction: DOWN, ...options });
    expect(await cast()).toMatchObject({
      body,
      child: 1,
      distance: expect.closeTo(5.5, 4),
      point: [0, 4, 0].map((x) => expect.closeTo(x, 4)),
    });
    expect(await cast({ maxDistance: 5.4 })).toBeNull();
    expect(await cast({ ignore: body })).toMatchObject({
      body: floor,
      distance: expect.closeTo(9.5, 4),
      normal: [0, 1, 0],
    });
    expect(await cast({ position: [0, 3.5, 0] })).toMatchObject({ body, distance: 0 });
    expect(
      await cast({
        shape: compound({ shape: POINT, position: [9, 0, 0] }, { shape: sphere(1), position: [5, -2, 0] }),
      }),
    ).toMatchObject({ child: 0, distance: expect.closeTo(3, 4) });
  });

  test('a shape that rests on the floor can be cast along it, or away', async () => {
    const world = await makeWorld();
    world.addBody({ type: 'static', shape: gridMesh(20, 8) });
    const wall = world.addBody({ type: 'static', shape: box(1), position: [10, 0, 0] });
    const cast = (direction) => world.castShape({ shape: capsule(0.3, 0.5), position: [0, 0.8, 0], direction });
    expect(await cast([1, 0, 0])).toMatchObject({ body: wall, distance: expect.closeTo(8.7, 3) });
    expect(await cast([0, 1, 0])).toBeNull();
    expect(await cast(DOWN)).toMatchObject({ distance: expect.closeTo(0, 4) });
  });

  test('a cast passes a culled surface from behind only', async () => {
    const world = await makeWorld();
    world.addBody({ type: 'static', shape: { type: 'quad', halfExtents: [2, 2], backfaceCulling: true } });
    expect(await world.castShape({ shape: box(0.5), position: [0, -3, 0], direction: [0, 1, 0] })).toBeNull();
    expectNear((await world.castShape({ shape: box(0.5), position: [0, 3, 0], direction: DOWN })).distance, 2.5, 1e-4);
  });

  test('overlap by point, box and shape finds what the oracle finds', async () => {
    const random = seededRandom(8);
    const world = await makeWorld();
    const bodies = range(42).map((at) => placed(random, TYPES[1 + (at % 6)], 1, 2.5));
    const ids = bodies.map((body) => world.addBody(body));
    let found = 0;
    for (const round of range(14)) {
      const probe = placed(random, TYPES[round % 7], 1, 2);
      const [min, max] = [sub, add].map((move) => move(probe.position, [0.3, 0.5, 0.2]));
      const [query, asShape] = [
        [probe, probe],
        [{ point: probe.position }, { shape: POINT, position: probe.position }],
        [{ box: { min, max } }, { shape: box(0.3, 0.5, 0.2), position: probe.position }],
      ][round < 7 ? 0 : 1 + (round % 2)];
      const expected = ids.filter(
        (_, at) => norm(sub(bodies[at].position, probe.position)) < 3 && oracleDepth(bodies[at], asShape) > 0,
      );
      expect([...(await world.overlap(query))]).toEqual(expected);
      found += expected.length;
    }
    expect(found).toBeGreaterThan(10);
  });

  test.each(backend === 'cpu' ? TYPES.slice(1) : ['cylinder'])(
    'overlap tells a small gap from a small overlap between a %s and each shape, thin plates too',
    async (type) => {
      const random = seededRandom(ALL.indexOf(type));
      const world = await makeWorld();
      for (const shape of [...TYPES.slice(1).map((other) => randomShape(random, other, 1)), box(2, 0.005, 2)]) {
        const body = { shape, position: [0, 0, 0], rotation: randomRotation(random) };
        const id = world.addBody(body);
        for (const direction of range(4).map(() => unit(randomVector(random)))) {
          const probe = placed(random, type, 1, 0);
          const at = (distance) => ({ ...probe, position: scale(direction, distance - 6) });
          // A hull may not hold its origin, so the cast may miss.
          const distance = (await world.castShape({ ...at(0), direction }))?.distance ?? 6;
          for (const past of [-0.2, -0.004, 0.004, 0.2, 6.1 - distance]) {
            const depth = oracleDepth(body, at(distance + past));
            if (Math.abs(depth) < 5e-4) continue;
            expect([...(await world.overlap(at(distance + past)))], `${shape.type} by ${depth}`).toEqual(
              depth > 0 ? [id] : [],
            );
          }
        }
        world.removeBody(id);
      }
    },
  );

  test('overlap lists a compound or a mesh once, and only where it has a surface', async () => {
    const world = await makeWorld();
    const mesh = world.addBody({ type: 'static', shape: gridMesh(10, 30) });
    const dumbbell = world.addBody({
      shape: compound(...[-2, 2].map((x) => ({ shape: sphere(1), position: [x, 0, 0] }))),
      position: [0, 3, 0],
    });
    expect([...(await world.overlap({ shape: box(9) }))]).toEqual([mesh, dumbbell]);
    expect([...(await world.overlap({ shape: box(9), types: ['dynamic'] }))]).toEqual([dumbbell]);
    expect([...(await world.overlap({ shape: sphere(0.9), position: [0, 3, 0] }))]).toEqual([]);
  });

  test.each([...TYPES, 'cone', 'rounded box'])(
    'collide gives a %s the deepest or nearest triangle of a mesh, in either order',
    async (type) => {
      const random = seededRandom(ALL.indexOf(type));
      const world = await makeWorld();
      const mesh = { shape: gridMesh(2, 2, () => random()) };
      for (const probe of range(4).map(() => placed(random, type, 0.8, 1.5))) {
        const depths = trianglesOf(mesh.shape).map((points) => oracleDepth(probe, { shape: hull(points) }));
        const [forward, backward] = await world.collidePairs([
          [probe, mesh],
          [mesh, probe],
        ]);
        expectNear(forward.depth, Math.max(...depths), 1e-3);
        expectNear(depths[forward.childB], forward.depth, 1e-3);
        expect(backward).toMatchObject({ childA: forward.childB, pointA: forward.pointB, depth: forward.depth });
        expectNear(backward.normal, scale(forward.normal, -1), 0);
      }
    },
  );

  test('collide gives two compounds their deepest parts', async () => {
    const world = await makeWorld();
    const row = compound(...[0, 3, 6].map((x) => ({ shape: sphere(1), position: [x, 0, 0] })));
    const answer = await world.collide({ shape: row }, { shape: row, position: [6, 1.5, 0] });
    expect(answer).toMatchObject({ collided: true, childA: 2, childB: 0, depth: expect.closeTo(0.5, 5) });
    expectNear(answer.pointA, [6, 1, 0], 1e-5);
  });

  test('a query finds each of thousands of bodies, and a cast passes a culled face to what is behind', async () => {
    const world = await makeWorld();
    const positions = Array.from({ length: 3000 }, (_, at) => [at, 0, 0]).flat();
    const ids = world.addBodies({ count: 3000, type: 'static', shape: sphere(0.25), positions });
    expect(await world.overlap({ shape: sphere(4000) })).toEqual(ids);
    world.addBody({
      type: 'static',
      shape: { type: 'quad', halfExtents: [9, 9], backfaceCulling: true },
      position: [0, -3, 0],
    });
    const hit = await world.castShape({ shape: sphere(0.25), position: [0, -6, 0], direction: [0, 1, 0] });
    expect(hit).toMatchObject({ body: ids[0], distance: expect.closeTo(5.5, 3) });
  });
});
