import { expect, test } from 'vitest';
import { seededRandom } from '../../scenes/random.ts';
import { hills } from '../../scenes/terrain.ts';
import { Link } from '../../src/kernels/shapes/storage/constants.ts';
import { buildTree } from '../../src/shapes/meshes/tree.ts';
import { add, expectNear, randomVector, range, scale, unit } from '../support/maths.js';
import { gridMesh, trianglesOf } from '../support/meshes.js';
import { rayTriangleOracle } from '../support/ray-oracle.js';
import { onBothBackends } from '../support/worlds.js';

const around = (random, centre, size) => range(3).map(() => add(centre, randomVector(random, size)));

/** Clumps of detail, and a few triangles that span them all. */
function level(random) {
  const clumps = range(12).map(() => randomVector(random, 20));
  return range(1500).map((at) =>
    at % 100 === 0 ? around(random, [0, 0, 0], 15) : around(random, add(clumps[at % 12], randomVector(random)), 0.3),
  );
}

const SOUPS = {
  'a level': level,
  'one triangle': (random) => [around(random, [0, 0, 0], 1)],
  'copies of one triangle': (random) => Array(5000).fill(around(random, [0, 0, 0], 1)),
  'triangles that each grow by a tenth': (random) =>
    range(400).map((at) => around(random, [1.1 ** at / 1e9, 0, 0], 1.1 ** at / 1e10)),
};

/** Each node's depth and triangles. */
function nodesOf(vertices, indices = range(vertices.length / 3)) {
  const { links, order } = buildTree(Float32Array.from(vertices), Uint32Array.from(indices));
  const nodes = [];
  function visit(node, depth) {
    const [first, isLeaf] = [links[node] >>> Link.shift, (links[node] & Link.leaf) !== 0];
    const numbers = isLeaf
      ? [...order.subarray(first, first + (links[node] & Link.detail) + 1)]
      : visit(first, depth + 1).concat(visit(first + 1, depth + 1));
    nodes.push({ depth, numbers, isLeaf });
    return numbers;
  }
  visit(1, 0);
  return nodes;
}

const leavesOf = (vertices, indices) => nodesOf(vertices, indices).filter(({ isLeaf }) => isLeaf);
const spanOf = (values) => Math.max(...values) - Math.min(...values);
const widthsOf = (points) => range(3).map((axis) => spanOf(points.map((point) => point[axis])));

function areaOf(triangles) {
  const [x, y, z] = widthsOf(triangles.flat());
  return x * y + y * z + z * x;
}

/** The summed areas of the nodes of a tree that is split at medians. */
function areaByMedians(triangles) {
  if (triangles.length <= Link.leafSize) return areaOf(triangles);
  const centreOf = ([a, b, c]) => add(add(a, b), c);
  const widths = widthsOf(triangles.map(centreOf));
  const axis = widths.indexOf(Math.max(...widths));
  const sorted = triangles.toSorted((p, q) => centreOf(p)[axis] - centreOf(q)[axis]);
  const half = sorted.length >> 1;
  return areaOf(sorted) + areaByMedians(sorted.slice(0, half)) + areaByMedians(sorted.slice(half));
}

test.each(Object.keys(SOUPS))('the tree over %s has each in one leaf, and is not deep', (name) => {
  const triangles = SOUPS[name](seededRandom(1));
  const leaves = leavesOf(triangles.flat(2));
  expect(leaves.flatMap(({ numbers }) => numbers).toSorted((p, q) => p - q)).toEqual(range(triangles.length));
  expect(Math.max(...leaves.map(({ depth }) => depth))).toBeLessThan(48);
});

test.each([63, 64, 127, 128, 500])('the tree over a grid of %i cells a side is nearly balanced', (cells) => {
  const { vertices, indices } = hills(cells);
  const depths = leavesOf(vertices, indices).map(({ depth }) => depth);
  expect(depths.reduce((most, depth) => Math.max(most, depth))).toBeLessThan(Math.log2(indices.length / 3) + 4);
});

test.each([1, 2, 3])("a level's nodes have under two thirds of the area that median splits give (seed %i)", (seed) => {
  const triangles = level(seededRandom(seed));
  const areas = nodesOf(triangles.flat(2)).map(({ numbers }) => areaOf(numbers.map((at) => triangles[at])));
  expect(areas.reduce((sum, area) => sum + area) / areaByMedians(triangles)).toBeLessThan(2 / 3);
});

test('rails that cross a fine floor are kept apart from it, so they widen none of its nodes', () => {
  const floor = trianglesOf(gridMesh(20, 40));
  const rails = range(12).map((at) => [
    [-30, 0, 3 * at - 18],
    [30, 0, 3 * at - 18],
    [30, 0.1, 3 * at - 18],
  ]);
  const mixed = nodesOf([...floor, ...rails].flat(2)).filter(
    ({ numbers }) => numbers.some((at) => at < floor.length) && numbers.some((at) => at >= floor.length),
  );
  expect(mixed.map(({ depth }) => depth)).toEqual([0]);
});

onBothBackends('a mesh of large and small triangles', (makeWorld) => {
  test.each([[[1, 1, 1]], [[-1, 2, 0.5]]])('gives rays the nearest hit, at a scale of %j', async (factors) => {
    const random = seededRandom(2);
    const given = level(random);
    const triangles = given.map((corners) => corners.map((corner) => corner.map((part, axis) => part * factors[axis])));
    const world = await makeWorld();
    world.addBody({ type: 'static', shape: { type: 'mesh', vertices: given.flat(2), scale: factors } });
    const rays = range(200).map((at) => {
      const [a, b, c] = triangles[7 * at];
      const direction = unit(randomVector(random));
      return { origin: add(scale(add(add(a, b), c), 1 / 3), scale(direction, -20 * random())), direction };
    });
    const hits = await world.castRays({
      origins: rays.flatMap(({ origin }) => origin),
      directions: rays.flatMap(({ direction }) => direction),
    });
    rays.forEach(({ origin, direction }, at) => {
      const distances = triangles.map((corners) => rayTriangleOracle(corners, origin, direction));
      expectNear(hits.distances[at], Math.min(...distances), 2e-3, `ray ${at}`);
    });
  });
});
