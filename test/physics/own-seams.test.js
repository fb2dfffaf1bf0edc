/** A compound's own seams, against bodies that are not dynamic. */
import { expect, test } from 'vitest';
import { seededRandom } from '../../scenes/random.ts';
import { box, capsule, compound, cylinder } from '../support/bodies.js';
import { about, dot, range, rotate } from '../support/maths.js';
import { boxMesh } from '../support/meshes.js';
import { makeWorld as makeWorldOn, onBothBackends, statesOf } from '../support/worlds.js';

const ACROSS = about([1, 0, 0], Math.PI / 2);
/** Each lies along z, with its top at the origin. */
const RAILS = {
  bars: { shape: box(0.1, 0.1, 0.6), position: [0, -0.1, 0] },
  edges: { shape: box(0.1, 0.1, 0.6), position: [0, -0.1 * Math.SQRT2, 0], rotation: about([0, 0, 1], Math.PI / 4) },
  meshes: { shape: { ...boxMesh(0.1), scale: [1, 1, 6] }, position: [0, -0.1, 0] },
  cylinders: { shape: cylinder(0.1, 0.6), position: [0, -0.1, 0], rotation: ACROSS },
  capsules: { shape: capsule(0.1, 0.6), position: [0, -0.1, 0], rotation: ACROSS },
};
const TURNS = { level: [0, 0, 0, 1], turned: about([0.6, 0, 0.8], 2) };

/** Slides sledges of eight parts 3 m over two rails. The third part is `drop` lower. Gives the least share of its speed that each has. */
async function speedsKept(makeWorld, { rail, rotation = TURNS.level, type = 'static', drop = 0, speeds }) {
  const random = seededRandom(1);
  const world = await makeWorld({ gravity: rotate(rotation, [0, -9.81, 0]) });
  const shape = compound(
    ...range(8).map((at) => ({ shape: box(0.5, 0.1, 0.4), position: [at - 3.5, at === 2 ? -drop : 0, 0] })),
  );
  const forward = rotate(rotation, [1, 0, 0]);
  const ids = speeds.map((speed, lane) => {
    const start = 0.2 * random();
    for (const x of [start - 0.5, start + 3.5]) {
      const position = rotate(rotation, [x, 0, 2 * lane]);
      world.addBody({ type, shape: compound(rail), position, rotation, friction: 0 });
    }
    const [position, velocity] = [rotate(rotation, [0, 0.1, 2 * lane]), rotate(rotation, [speed, 0, 0])];
    return world.addBody({ shape, position, rotation, velocity, friction: 0 });
  });
  const kept = speeds.map(() => 1);
  for (let step = 1; (step / 60) * speeds[0] < 3; step++) {
    world.step();
    (await statesOf(world, ids)).forEach(({ velocity }, lane) => {
      if ((step / 60) * speeds[lane] < 3) kept[lane] = Math.min(kept[lane], dot(velocity, forward) / speeds[lane]);
    });
  }
  return kept;
}

const onCpu = (options) => makeWorldOn('cpu', options);
const SPEEDS = range(24).map((at) => 0.6 * 1.15 ** at);

test.each(Object.keys(RAILS).flatMap((name) => Object.keys(TURNS).map((turn) => [name, turn])))(
  'a sledge of flush parts slides over %s, %s, and keeps its speed',
  async (name, turn) => {
    const kept = await speedsKept(onCpu, { rail: RAILS[name], rotation: TURNS[turn], speeds: SPEEDS });
    expect(Math.min(...kept)).toBeGreaterThan(0.97);
  },
);

test.each(['bars', 'meshes'])('a part that stands out by 1 cm is stopped by %s', async (name) => {
  const kept = await speedsKept(onCpu, { rail: RAILS[name], drop: 0.01, speeds: SPEEDS });
  expect(Math.max(...kept)).toBeLessThan(0.5);
});

onBothBackends('a sledge', (makeWorld) => {
  test('slides over kinematic bars', async () => {
    const kept = await speedsKept(makeWorld, { rail: RAILS.bars, type: 'kinematic', speeds: [5, 6, 7, 8, 9, 10] });
    expect(Math.min(...kept)).toBeGreaterThan(0.97);
  });
});
