import { expect, test } from 'vitest';
import { randomRotation, seededRandom } from '../../scenes/random.ts';
import { FIRST_VERTEX } from '../../src/kernels/shapes/storage/constants.ts';
import { ShapeCache } from '../../src/shapes/cache.ts';
import { box, compound, corners, hull, sphere } from '../support/bodies.js';
import { engineOf, worldOn } from '../support/engines.js';
import { add, expectNear, randomVector, range, rotate, scale, times, unit } from '../support/maths.js';
import { gridMesh } from '../support/meshes.js';

const prepare = (shape) => new ShapeCache().prepare('shape', shape);
/** Vertices, faces and edges. */
const countsOf = (points) => [...prepare(hull(points)).geometry.subarray(0, 3)];

test.each(range(20))('a box given as a dirty cloud has eight vertices and six faces (%d)', (seed) => {
  const random = seededRandom(seed);
  const [half, rotation, centre] = [[1, 2, 0.5], randomRotation(random), randomVector(random, 10)];
  const onFaces = range(60).map((at) => times(randomVector(random).with(at % 3, at % 2 ? 1 : -1), half));
  const onEdges = range(20).map(() => [1, 2, random() - 0.5]);
  const inside = range(40).map(() => times(randomVector(random), half));
  const cloud = [...onFaces, ...corners(half), ...onEdges, ...inside, ...corners(half)].map((point) =>
    add(centre, rotate(rotation, point)).map(Math.fround),
  );
  expect(countsOf(cloud)).toEqual([8, 6, 12]);
  expectNear(prepare(hull(cloud)).volume, 8, 1e-4);
});

test.each(range(10))(
  "a nearly flat or nearly coplanar cloud still gives a closed hull, by Euler's formula (%d)",
  (seed) => {
    const random = seededRandom(seed);
    const noise = 10 ** -(2 + seed / 2);
    const lumpy = range(150).map((at) => randomVector(random).with(at % 3, (at % 2 ? 1 : -1) * (1 + noise * random())));
    const thin = range(60).map(() => times(randomVector(random), [1, Math.max(noise, 1e-5), 1]));
    for (const [vertices, faces, edges] of [lumpy, thin].map(countsOf)) expect(vertices + faces - edges).toBe(2);
  },
);

const CLOUDS = {
  ball: (random) => range(100).map(() => unit(randomVector(random))),
  lattice: (random) => range(200).map(() => randomVector(random, 2).map(Math.round)),
  cylinder: () =>
    range(384).map((at) => [Math.cos((at * Math.PI) / 64), Math.floor(at / 128), Math.sin((at * Math.PI) / 64)]),
  cone: () => [[0, 0, 0], [0, 3, 0], ...range(60).map((at) => [Math.cos(at), 0, Math.sin(at)])],
  'cloud of near duplicates': (random) => {
    const [spots, blur] = [range(8).map(() => randomVector(random)), 10 ** (-4 - 6 * random())];
    return range(120).map((at) => add(spots[at % 8], randomVector(random, blur)));
  },
  needle: (random) => range(50).map(() => times(unit(randomVector(random)), [1, 1e-3, 1e-3])),
  disc: (random) => range(80).map(() => times(unit(randomVector(random)), [1, 1e-3, 1])),
};

test.each(Object.keys(CLOUDS))('every face of a %s is flat and touches the cloud, and every edge has two', (name) => {
  for (const seed of range(8)) {
    const random = seededRandom(seed);
    const [rotation, centre] = [randomRotation(random), randomVector(random, 100)];
    const cloud = CLOUDS[name](random).map((point) => (seed % 4 ? add(centre, rotate(rotation, point)) : point));
    const { geometry, origin, radius } = prepare(hull(cloud));
    const [vertices, faces, edges, firstHalfEdge] = geometry;
    const floats = new Float32Array(geometry.buffer);
    const row = (at, array = floats) => [...array.subarray(4 * at, 4 * at + 4)];
    const local = cloud.map((point) => add(origin.position, rotate(origin.rotation, point)));
    const heightOver = (face, [x, y, z], [a, b, c, distance] = row(FIRST_VERTEX + vertices + face)) =>
      (a * x + b * y + c * z - distance) / radius;
    const halfEdges = range(2 * edges).map((at) => {
      const links = row(firstHalfEdge + at, geometry)[3];
      return [row(firstHalfEdge + at).slice(0, 3), links >>> 16, (links & 0xffff) - firstHalfEdge];
    });
    const reaches = range(faces).map((face) => Math.max(...local.map((point) => heightOver(face, point))));
    expectNear(
      reaches,
      reaches.map(() => 0),
      5e-5,
    );
    expect(Math.min(...halfEdges.map(([vertex, face]) => heightOver(face, vertex)))).toBeGreaterThan(-5e-5);
    expect(halfEdges.map(([, , next]) => halfEdges[next][0])).toEqual(halfEdges.map((_, at) => halfEdges[at ^ 1][0]));
    if (name === 'cylinder') expect([vertices, faces]).toEqual([256, 130]);
  }
});

test('a hull of 256 vertices is kept whole, and a larger one is reduced to that, losing under 5% of a ball', () => {
  const random = seededRandom(1);
  const ball = (count) => range(count).map(() => unit(randomVector(random)));
  expect(countsOf(ball(256))[0]).toBe(256);
  const { geometry, volume } = prepare(hull(ball(5000)));
  expect(geometry[0]).toBe(256);
  expect(volume / ((4 / 3) * Math.PI)).toBeGreaterThan(0.95);
});

test("a tetrahedron has the textbook's volume, centre and moments", () => {
  const { volume, moments, origin } = prepare(hull([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1]));
  expectNear(volume, 1 / 6, 1e-12);
  expectNear(moments.toSorted(), [1 / 16, 1 / 16, 1 / 10], 1e-12);
  expectNear(add(origin.position, rotate(origin.rotation, [0.25, 0.25, 0.25])), [0, 0, 0], 1e-12);
});

test('equal shapes are prepared once, and a shape changed in place is a new one', () => {
  const shapeCache = new ShapeCache();
  const points = corners([1, 1, 1]);
  const first = shapeCache.prepare('shape', hull(points));
  expect(shapeCache.prepare('shape', hull(new Float32Array(points.flat())))).toBe(first);
  points[0] = scale(points[0], 2);
  expect(shapeCache.prepare('shape', hull(points)).volume).toBeGreaterThan(first.volume);
  const [one, two] = range(2).map(() =>
    shapeCache.prepare('shape', compound({ shape: box(1) }, { shape: sphere(1), position: [3, 0, 0] })),
  );
  expect(one).toBe(two);
  expect(shapeCache.prepare('shape', gridMesh(1, 2))).toBe(shapeCache.prepare('shape', gridMesh(1, 2)));
});

test('the room of shapes that no body has any more is used again, and that of others is not', async () => {
  const engine = await engineOf('cpu');
  const world = worldOn(engine, { bodies: [{ shape: compound({ shape: hull(corners([1, 2, 3])) }) }] });
  const churn = (from) =>
    range(100).forEach((at) => world.removeBody(world.addBody({ shape: hull(corners([1, 1, from + at])) })));
  churn(1);
  const capacity = engine.backend.heap.capacityOf('geometry');
  for (const from of [200, 400, 600]) churn(from);
  expect(engine.backend.heap.capacityOf('geometry')).toBe(capacity);
  expectNear(world.castRay({ origin: [0, 0, 10], direction: [0, 0, -1] }).distance, 7, 1e-5);
});
