import { expect, test } from 'vitest';
import { seededRandom } from '../../scenes/random.ts';
import { Link } from '../../src/kernels/shapes/storage/constants.ts';
import { buildTree } from '../../src/shapes/meshes/tree.ts';
import { add, expectNear, randomVector, range, scale, unit } from '../support/maths.js';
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

function leavesOf(triangles) {
  const vertices = new Float32Array(triangles.flat(2));
  const { links, order } = buildTree(vertices, Uint32Array.from(range(3 * triangles.length)));
  function under(node, depth) {
    const first = links[node] >>> Link.shift;
    if (links[node] & Link.leaf)
      return [{ depth, numbers: [...order.subarray(first, first + (links[node] & Link.detail) + 1)] }];
    return [...under(first, depth + 1), ...under(first + 1, depth + 1)];
  }
  return under(1, 0);
}

test.each(Object.keys(SOUPS))('the tree over %s has each in one leaf, and is not deep', (name) => {
  const triangles = SOUPS[name](seededRandom(1));
  const leaves = leavesOf(triangles);
  expect(leaves.flatMap(({ numbers }) => numbers).toSorted((p, q) => p - q)).toEqual(range(triangles.length));
  expect(Math.max(...leaves.map(({ depth }) => depth))).toBeLessThan(48);
});

test('large triangles are kept near the root, where they widen few nodes', () => {
  const leaves = leavesOf(level(seededRandom(1)));
  const meanDepth = (isLarge) => {
    const depths = leaves
      .filter(({ numbers }) => numbers.some((at) => at % 100 === 0) === isLarge)
      .map(({ depth }) => depth);
    return depths.reduce((sum, depth) => sum + depth) / depths.length;
  };
  expect(meanDepth(true)).toBeLessThan(meanDepth(false) - 2);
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
