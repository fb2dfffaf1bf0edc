import { expect, test } from 'vitest';
import { seededRandom } from '../../scenes/random.ts';
import { about, add, dot, expectNear, norm, range, scale, sub } from '../support/maths.js';
import { oracleDepth, overlapAlong, sizeOf, support } from '../support/oracle.js';
import { randomPair, TYPES, VARIANTS } from '../support/shapes.js';
import { box, ellipsoid, POINT, sphere } from '../support/bodies.js';
import { onBothBackends } from '../support/worlds.js';

const CASES = Number(process.env.SCREE_CASES ?? 60);
const KINDS_OF_PAIR = TYPES.flatMap((a, at) => TYPES.slice(at).map((b) => [a, b])).filter(([, b]) => b !== 'point');

const ALL = [...TYPES, ...VARIANTS];

const asMesh = (placed) =>
  placed.shape.points?.length === 3
    ? { ...placed, shape: { type: 'mesh', vertices: placed.shape.points.flat(), indices: [0, 1, 2] } }
    : placed;

/** Made once for both back ends. */
const known = new Map();
function casesOf(typeA, typeB, count) {
  const key = `${typeA} ${typeB}`;
  if (!known.has(key)) {
    const random = seededRandom(31 * ALL.indexOf(typeA) + ALL.indexOf(typeB));
    known.set(
      key,
      range(count)
        .map(() => randomPair(random, typeA, typeB))
        .map((pair) => ({ pair, depth: oracleDepth(...pair) })),
    );
  }
  return known.get(key);
}

onBothBackends('collide', (makeWorld) => {
  const suites = [
    ...KINDS_OF_PAIR.map(([a, b]) => [a, b, () => casesOf(a, b, CASES)]),
    ...VARIANTS.map((a) => [a, 'every shape', () => ALL.flatMap((b) => casesOf(a, b, Math.ceil(CASES / 60)))]),
    ...['sphere', 'box', 'capsule', 'cylinder'].map((a) => [a, 'triangle', () => casesOf(a, 'triangle', 2 * CASES)]),
  ];
  test.each(suites)('%s against %s matches the oracle to a thousandth of their size', async (_a, _b, makeCases) => {
    const world = await makeWorld();
    const cases = makeCases();
    const answers = await world.collidePairs(cases.map(({ pair }) => pair.map(asMesh)));
    const probes = cases.flatMap(({ pair: [a, b] }, at) => [
      [a, { shape: POINT, position: answers[at].pointA }],
      [b, { shape: POINT, position: answers[at].pointB }],
    ]);
    cases.forEach(({ pair: [a, b], depth: expected }, at) => {
      const { collided, depth, normal, pointA, pointB } = answers[at];
      const tolerance = 1e-3 * Math.max(sizeOf(a), sizeOf(b));
      const what = JSON.stringify([a, b]);
      expect(depth, `${what}: depth`).toBeLessThanOrEqual(expected + tolerance);
      expectNear(norm(normal), 1, 1e-5, `${what}: length of the normal`);
      expectNear(overlapAlong(a, b, normal), depth, tolerance / 10, `${what}: overlap along the normal`);
      expectNear(sub(pointA, pointB), scale(normal, depth), tolerance, `${what}: the way between the points`);
      expectNear(dot(pointA, normal), support(a, normal), tolerance, `${what}: reach of point A`);
      expect(collided).toBe(depth >= 0);
      // The oracle is slow, so only some of the points are also checked to lie on their surfaces.
      if (at % 4 > 0) return;
      for (const probe of probes.slice(2 * at, 2 * at + 2))
        expectNear(oracleDepth(...probe), 0, tolerance, `${what}: a point's depth`);
    });
  });

  test('two points touch within 1 cm', async () => {
    const world = await makeWorld();
    const at = (x) => world.collide({ shape: POINT }, { shape: POINT, position: [x, 0, 0] });
    expect(await at(0.009)).toMatchObject({
      collided: true,
      normal: [expect.closeTo(1, 5), 0, 0],
      depth: expect.closeTo(0.001, 6),
    });
    expect(await at(0.011)).toMatchObject({ collided: false, depth: expect.closeTo(-0.001, 6) });
  });

  test('points that coincide take their normal from their relative velocity', async () => {
    const world = await makeWorld();
    const [a, b] = [
      [3, 0, 1],
      [0, 4, 1],
    ].map((velocity) => ({ shape: POINT, position: [1, 2, 3], velocity }));
    expectNear((await world.collide(a, b)).normal, [0.6, -0.8, 0], 1e-6);
    expectNear((await world.collide(b, a)).normal, [-0.6, 0.8, 0], 1e-6);
  });

  test('swapping the shapes reverses the normal and keeps the depth', async () => {
    const world = await makeWorld();
    const shapes = [POINT, sphere(0.4), box(0.3, 0.5, 0.4), ellipsoid(0.6, 0.3, 0.4)];
    for (const [first, second] of shapes.flatMap((p) => shapes.map((q) => [p, q]))) {
      const a = { shape: first, rotation: about([1, 2, 3], 0.7) };
      const b = { shape: second, position: [0.2, 0.15, -0.1], rotation: about([3, -1, 1], 1.9) };
      const [forward, backward] = await world.collidePairs([
        [a, b],
        [b, a],
      ]);
      expectNear(add(forward.normal, backward.normal), [0, 0, 0], 1e-3);
      expectNear(forward.depth, backward.depth, 1e-5);
    }
  });

  test('ellipsoids that no principal or crossed axis separates are still apart', async () => {
    const world = await makeWorld();
    const shape = ellipsoid(1, 0.9, 0.8);
    const [a, b] = [{ shape }, { shape, position: [1.2, 1.2, 1.2] }];
    const { collided, depth } = await world.collide(a, b);
    expect(collided).toBe(false);
    expectNear(depth, oracleDepth(a, b), 1e-4);
  });

  test("depth in an ellipsoid is in metres, along the surface's own normal", async () => {
    const world = await makeWorld();
    const [x, y] = [4 * Math.cos(1), Math.sin(1)];
    const normal = scale([x / 16, y, 0], 1 / Math.hypot(x / 16, y));
    const answer = await world.collide(
      { shape: ellipsoid(4, 1, 2) },
      { shape: POINT, position: sub([x, y, 0], scale(normal, 0.1)) },
    );
    expectNear(answer.depth, 0.1, 1e-5);
    expectNear(answer.normal, normal, 1e-4);
    expectNear(answer.pointA, [x, y, 0], 1e-4);
  });

  test.each([1, 0.001])('boxes of size %d that only an edge-by-edge axis separates are apart', async (size) => {
    const world = await makeWorld();
    const a = { shape: box(size), rotation: about([1, 0, 0], Math.PI / 4) };
    const b = {
      shape: box(size),
      rotation: about([0, 0, 1], Math.PI / 4),
      position: [0, (2 * Math.SQRT2 + 0.1) * size, 0],
    };
    const { depth, normal, pointA } = await world.collide(a, b);
    expectNear(depth, -0.1 * size, 1e-5 * size);
    expectNear(normal, [0, 1, 0], 1e-5);
    expectNear(pointA, [0, Math.SQRT2 * size, 0], 1e-5 * size);
  });

  test('boxes whose edge axes tie with a face still meet at points on their surfaces', async () => {
    const world = await makeWorld();
    const a = { shape: box(0.52885, 0.52684, 0.42017), rotation: about([0, 1, 0], 1.5 * Math.PI) };
    const pairs = range(50).map((k) => [
      a,
      {
        shape: box(0.49923, 0.52344, 0.37648),
        position: [0.162, -0.246, 0.27 + k / 997],
        rotation: about([0, 0, 1], Math.PI / 2),
      },
    ]);
    const answers = await world.collidePairs(pairs);
    const probes = answers.flatMap(({ pointA, pointB }, at) => [
      [a, { shape: POINT, position: pointA }],
      [pairs[at][1], { shape: POINT, position: pointB }],
    ]);
    for (const { depth } of await world.collidePairs(probes)) expectNear(depth, 0, 1e-4);
  });

  test('a box inside another is as deep as the way out, not as its own width', async () => {
    const world = await makeWorld();
    const { depth, normal } = await world.collide({ shape: box(5) }, { shape: box(0.5), position: [1, 0, -3] });
    expectNear(depth, 2.5, 1e-5);
    expectNear(normal, [0, 0, -1], 1e-6);
  });

  test('a pair is as exact a thousand kilometres from the origin', async () => {
    const world = await makeWorld();
    const { depth, pointA } = await world.collide(
      { shape: sphere(0.01), position: [1e6, 0, 0] },
      { shape: sphere(0.01), position: [1e6 + 0.015, 0, 0] },
    );
    expectNear(depth, 0.005, 1e-7);
    expectNear(pointA, [1e6 + 0.01, 0, 0], 1e-7);
  });

  test('no pairs give no answers, and no body is added', async () => {
    const world = await makeWorld();
    expect(await world.collidePairs([])).toEqual([]);
    await world.collide({ shape: POINT }, { shape: box(1) });
    expect(world.bodyCount).toBe(0);
  });
});
