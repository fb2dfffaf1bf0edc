import { expect, test } from 'vitest';
import { randomRotation, seededRandom } from '../../scenes/random.ts';
import { box, corners, hull } from '../support/bodies.js';
import { about, add, expectNear, randomVector, range, rotate } from '../support/maths.js';
import { gridMesh } from '../support/meshes.js';
import { makeWorld as makeWorldOn, onBothBackends, statesOf } from '../support/worlds.js';

const GROUNDS = {
  'a flat mesh': () => 0,
  hills: (x, z) => 0.6 * Math.sin(0.4 * x) * Math.cos(0.33 * z),
  ridges: (x) => 0.5 * Math.abs(((x + 100) % 4) - 2),
};

/** Half extents. */
const SHAPES = {
  cubes: [0.5, 0.5, 0.5],
  slabs: [2, 2, 0.2],
  sheets: [1, 1, 0.01],
  hulls: [0.2, 1.5, 0.1],
};

/** Of a `gridMesh` with cells of 1 m. */
function surfaceAt(heightAt, x, z) {
  const [column, row] = [Math.floor(x), Math.floor(z)];
  const [u, v] = [x - column, z - row];
  const at = (right, down) => heightAt(column + right, row + down);
  if (u + v < 1) return at(0, 0) * (1 - u - v) + at(1, 0) * u + at(0, 1) * v;
  return at(1, 1) * (u + v - 1) + at(1, 0) * (1 - v) + at(0, 1) * (1 - u);
}

/** Throws bodies down at 5 to 20 m/s, through each other. Gives the deepest that a corner of each ever sinks, in order. */
async function sinkingOf(world, name, heightAt, count) {
  const random = seededRandom(1);
  const points = corners(SHAPES[name]);
  const shape = name === 'hulls' ? hull(points) : box(...SHAPES[name]);
  world.addBody({ type: 'static', shape: gridMesh(30, 60, heightAt) });
  const ids = range(count).map(() =>
    world.addBody({
      shape,
      group: 2,
      mask: 1,
      position: [30 * random() - 15, 4 + random(), 30 * random() - 15],
      rotation: randomRotation(random),
      velocity: [4 * random() - 2, -5 - 15 * random(), 0],
      angularVelocity: [4 * random() - 2, 0, 4 * random() - 2],
    }),
  );
  const depths = ids.map(() => 0);
  for (const _ of range(50)) {
    world.step();
    (await statesOf(world, ids)).forEach(({ position, rotation }, at) => {
      for (const [x, y, z] of points.map((point) => add(position, rotate(rotation, point))))
        depths[at] = Math.max(depths[at], surfaceAt(heightAt, x, z) - y);
    });
  }
  return depths.toSorted((a, b) => b - a);
}

test.each(Object.keys(GROUNDS).flatMap((ground) => Object.keys(SHAPES).map((name) => [name, ground])))(
  '%s that are thrown at %s hardly sink in, though they move up to 33 cm in a step',
  async (name, ground) => {
    const depths = await sinkingOf(await makeWorldOn('cpu'), name, GROUNDS[ground], 300);
    expect(depths[0]).toBeLessThan(0.1);
    expect(depths[6]).toBeLessThan(0.05);
  },
);

onBothBackends('hard landings', (makeWorld) => {
  test('no corner of a cube is left unheld on rolling ground', async () => {
    expect((await sinkingOf(await makeWorld(), 'cubes', GROUNDS.hills, 150))[0]).toBeLessThan(0.04);
  });
});

test.each([
  ['crates', [0.3, 0.3, 0.3]],
  ['boards', [0.6, 0.05, 0.3]],
])('%s that skip over flush tiles, tilted and turning, keep their speed', async (_name, half) => {
  const random = seededRandom(1);
  const world = await makeWorldOn('cpu');
  for (const at of range(300))
    world.addBody({ type: 'static', shape: box(0.5), position: [(at % 50) - 19.5, -0.5, Math.floor(at / 50) - 2.5] });
  const speeds = range(300).map(() => 3 + 17 * random());
  const ids = speeds.map((speed) =>
    world.addBody({
      shape: box(...half),
      friction: 0,
      group: 2,
      mask: 1,
      position: [random() - 15, half[1] + 0.1 + 0.3 * random(), random() - 0.5],
      rotation: about(randomVector(random), 0.15 * random()),
      velocity: [speed, -3 * random(), 0],
      angularVelocity: [random() - 0.5, random() - 0.5, 4 * random() - 2],
    }),
  );
  world.step(60);
  (await statesOf(world, ids)).forEach(({ velocity }, at) =>
    expectNear(velocity[0] / speeds[at], 1, 0.03, `body ${at}`),
  );
});
