import {
  BoxGeometry,
  Group,
  LatheGeometry,
  Mesh,
  PlaneGeometry,
  SphereGeometry,
  TorusGeometry,
  TorusKnotGeometry,
  Vector2,
} from 'three';
import { expect, test } from 'vitest';
import { seededRandom } from '../../scenes/random.ts';
import { decompose } from '../../src/decompose/index.ts';
import { compoundOf, meshOf } from '../../src/three/index.ts';
import { FLOOR, sphere } from '../support/bodies.js';
import { about, range } from '../support/maths.js';
import { makeWorld, statesOf } from '../support/worlds.js';

const RING = new TorusGeometry(1, 0.2, 20, 48);
const lathe = (...points) =>
  new LatheGeometry(
    points.map(([x, y]) => new Vector2(x, y)),
    40,
  );
const groupOf = (...geometries) => new Group().add(...geometries.map((geometry) => new Mesh(geometry)));
/** Its handle crosses its wall. */
const MUG = groupOf(
  lathe([0, 0], [0.4, 0], [0.4, 1], [0.35, 1], [0.35, 0.06], [0, 0.06]),
  new TorusGeometry(0.25, 0.05, 12, 24, 3.4).rotateZ(-1.7).translate(0.42, 0.5, 0),
);

async function volumeOf(shape) {
  const world = await makeWorld('cpu');
  return world.getMassProperties(world.addBody({ shape, density: 1 })).mass;
}

/** Unwelded, with some triangles missing and some turned over. */
function damaged(geometry) {
  const random = seededRandom(3);
  const { vertices } = meshOf(geometry.toNonIndexed());
  const triangles = range(vertices.length / 9).map((at) =>
    range(3).map((corner) => [...vertices.subarray(9 * at + 3 * corner).subarray(0, 3)]),
  );
  return {
    vertices: triangles.flatMap((corners) =>
      random() < 0.01 ? [] : (random() < 0.2 ? corners.toReversed() : corners).flat(),
    ),
  };
}

test.each([
  ['a torus', () => meshOf(RING.clone().rotateX(Math.PI / 2))],
  ['a damaged torus', () => damaged(RING.clone().rotateX(Math.PI / 2))],
])('a ball falls through %s, and a larger one rests in it', async (_, mesh) => {
  const shape = await decompose(mesh());
  expect(shape.children.length).toBeLessThanOrEqual(32);
  const world = await makeWorld('cpu');
  for (const x of [0, 5]) world.addBody({ type: 'static', shape, position: [x, 0, 0] });
  const balls = [0.74, 0.9].map((radius, at) => world.addBody({ shape: sphere(radius), position: [5 * at, 1.5, 0] }));
  world.step(120);
  const [small, large] = await statesOf(world, balls);
  expect(small.position[1]).toBeLessThan(-9);
  expect(large.position[1]).toBeCloseTo(Math.sqrt(1.1 ** 2 - 1), 0.8);
});

test('rings link into a chain that hangs', async () => {
  const shape = compoundOf(RING, { decompose: true });
  expect((await volumeOf(shape)) / (2 * Math.PI ** 2 * 0.04)).toBeCloseTo(1, 0.8);
  const world = await makeWorld('cpu');
  const rings = range(6).map((at) =>
    world.addBody({
      type: at ? 'dynamic' : 'static',
      shape,
      position: [0, -1.4 * at, 0],
      rotation: about([0, 1, 0], (at * Math.PI) / 2),
    }),
  );
  world.step(300);
  expect((await statesOf(world, rings)).at(-1).position[1]).toBeCloseTo(-1.6 * 5, -0.1);
});

test.each([
  ['a mug', () => MUG],
  ['a cup that is one sheet', () => lathe([0, 0], [0.4, 0], [0.4, 1])],
])('%s holds marbles', async (_, model) => {
  const shape = await decompose(meshOf(model()));
  const world = await makeWorld('cpu');
  world.addBody(FLOOR);
  world.addBody({ shape, position: [0, 0.01, 0], mass: 5 });
  const marbles = range(24).map((at) =>
    world.addBody({
      shape: sphere(0.08),
      mass: 0.1,
      position: [0.2 * Math.cos(at), 0.3 + 0.05 * at, 0.2 * Math.sin(at)],
    }),
  );
  world.step(240);
  for (const {
    position: [x, y, z],
  } of await statesOf(world, marbles)) {
    expect(Math.hypot(x, z)).toBeLessThan(0.35);
    expect(y).toBeLessThan(0.6);
  }
});

test('a table is cut at its joints, however it is turned and scaled, and what is convex stays whole', async () => {
  const legs = [-0.9, 0.9].flatMap((x) => [-0.4, 0.4].map((z) => new BoxGeometry(0.1, 1, 0.1).translate(x, 0.5, z)));
  const table = groupOf(new BoxGeometry(2, 0.1, 1).translate(0, 1.05, 0), ...legs);
  for (const [turn, size] of [
    [0, 1],
    [0.7, 1000],
    [2, 0.01],
  ]) {
    table.rotation.set(turn, 2 * turn, 0);
    table.scale.setScalar(size);
    const shape = await decompose(meshOf(new Group().add(table)));
    expect(shape.children.length).toBeLessThanOrEqual(8);
    expect((await volumeOf(shape)) / size ** 3 / 0.24).toBeCloseTo(1, 0.7);
  }
  for (const geometry of [new SphereGeometry(), new BoxGeometry(), new PlaneGeometry()])
    expect((await decompose(meshOf(geometry))).children).toHaveLength(1);
});

test('the result is plain data, repeats, and keeps to its options', async () => {
  const knot = meshOf(new TorusKnotGeometry(1, 0.3, 64, 8));
  const shape = await decompose(knot, { maxParts: 12 });
  expect(shape.children).toHaveLength(12);
  expect(JSON.parse(JSON.stringify(await decompose(knot, { maxParts: 12 })))).toEqual(shape);
  expect((await decompose(knot, { tolerance: 5 })).children).toHaveLength(1);
});

test.each([
  [undefined, {}, 'is not a mesh'],
  [{ vertices: [0, 0, NaN] }, {}, 'vertices[2] must be'],
  [{ vertices: [0, 0, 0], indices: [0, 0, 1] }, {}, 'indices[2] must be a whole number below 1'],
  [{ vertices: [] }, {}, 'no triangle with an area'],
  [{ vertices: range(9) }, {}, 'no triangle with an area'],
  [meshOf(RING), { maxParts: 0 }, 'maxParts must be'],
])('bad input %# is refused with its cause', async (mesh, options, message) => {
  await expect(decompose(mesh, options)).rejects.toThrow(message);
});
