import { expect, test } from 'vitest';
import { about, expectNear, norm, range, rotate, scale } from '../support/maths.js';
import { box, compound, FLOOR, G } from '../support/bodies.js';
import { turnBody, unturnState, UPRIGHT } from '../support/frames.js';
import { makeWorld as makeWorldOn, onBothBackends, record, statesOf } from '../support/worlds.js';

const BARREL = { type: 'cylinder', radius: 0.5, halfHeight: 0.5 };

function column(shape, count, height = 1, twist = 0) {
  return range(count).map((at) => ({
    shape,
    position: [0, height * (at + 0.5), 0],
    rotation: about([0, 1, 0], twist * at),
  }));
}

function wall(length, courses) {
  return range(courses).flatMap((y) =>
    range(length - (y % 2)).map((x) => ({
      shape: box(0.99, 0.5, 0.5),
      position: [2 * x + (y % 2) - length, y + 0.5, 0],
    })),
  );
}

/** Leans every body over at a speed that grows to `speed` at the top. Gives the fastest speed that is left after some seconds. */
async function swayAfter(makeWorld, bodies, speed, seconds, turn = [0, 0, 0, 1]) {
  const world = await makeWorld({ sleep: false, gravity: rotate(turn, [0, -G, 0]) });
  world.addBody({ shape: { type: 'plane' }, type: 'static', rotation: turn });
  const ids = bodies.map((body) =>
    world.addBody({ ...body, position: rotate(turn, body.position), rotation: body.rotation ?? turn }),
  );
  world.step(10);
  const top = bodies.at(-1).position[1];
  for (const [at, id] of ids.entries())
    world.setBody(id, { velocity: rotate(turn, scale([0.6, 0, 0.8], (speed * bodies[at].position[1]) / top)) });
  world.step(60 * seconds);
  const states = (await record(world, ids, 30)).flat();
  expect(norm(states.at(-1).position)).toBeCloseTo(norm(bodies.at(-1).position), 1);
  return Math.max(...states.map(({ velocity }) => norm(velocity)));
}

/** Blocks of these half extents, in layers that cross, at these distances from the middle. */
function crib(layers, [long, high, wide], offsets) {
  return range(layers).flatMap((y) =>
    offsets.map((aside) => ({
      shape: y % 2 ? box(long, high, wide) : box(wide, high, long),
      position: [y % 2 ? 0 : aside, high * (2 * y + 1), y % 2 ? aside : 0],
    })),
  );
}

const PALLET = compound(
  { shape: box(0.5, 0.03, 0.5), position: [0, 0.07, 0] },
  ...[-0.4, 0.4].flatMap((x) => [-0.4, 0.4].map((z) => ({ shape: box(0.08, 0.07, 0.08), position: [x, -0.03, z] }))),
);
const BLOCKS = crib(40, [0.375, 0.075, 0.125], [-0.26, 0, 0.26]);

test.each([
  ['50 layers of two planks on edge', crib(50, [0.6, 0.1, 0.05], [-0.4, 0.4])],
  ['40 layers of three blocks', BLOCKS, about([0.6, 0, 0.8], 2)],
  ['the same, with a pebble against it', [{ shape: box(0.02), position: [0.405, 0.02, 0] }, ...BLOCKS]],
  ['a wall of 60 courses', wall(3, 60)],
  ['50 pallets', column(PALLET, 50, 0.2)],
])('a tall tower with loops stands after a nudge: %s', async (_, bodies, turn = UPRIGHT) => {
  const world = await makeWorldOn('cpu', { sleep: false, gravity: rotate(turn, [0, -G, 0]) });
  const [, ...ids] = [FLOOR, ...bodies].map((body) => world.addBody(turnBody(turn, body)));
  const top = bodies.at(-1).position;
  world.step(120);
  for (const [at, id] of ids.entries())
    world.setBody(id, { velocity: rotate(turn, scale([0.01, 0, 0.02], bodies[at].position[1] / top[1])) });
  for (const [state] of await record(world, [ids.at(-1)], 400))
    expectNear(unturnState(turn, state).position, top, 0.002 * top[1]);
});

onBothBackends('a stack that is nudged', (makeWorld) => {
  test.each([
    ['8 cubes', column(box(0.5), 8)],
    ['8 cubes of 20 cm', column(box(0.1), 8, 0.2)],
    ['10 barrels', column(BARREL, 10)],
    ['a wall of 10 courses', wall(4, 10)],
  ])('stops swaying within three seconds: %s', async (_, bodies) => {
    expect(await swayAfter(makeWorld, bodies, 0.05, 3)).toBeLessThan(0.005);
  });

  test('stops swaying in an island that is too large for the direct solver', async () => {
    expect(await swayAfter(makeWorld, wall(60, 10), 0.05, 3)).toBeLessThan(0.005);
  });

  test('stops swaying whichever way gravity points', async () => {
    expect(await swayAfter(makeWorld, wall(4, 10), 0.05, 3, about([0.6, 0, 0.8], 2))).toBeLessThan(0.005);
  });

  test.each([0.4, 0.7])('stops rocking on its edges, with each cube turned by %d from the last', async (twist) => {
    expect(await swayAfter(makeWorld, column(box(0.5), 12, 1, twist), 0.35, 6)).toBeLessThan(0.01);
  });

  test('goes back to sleep', async () => {
    const world = await makeWorld();
    world.addBody(FLOOR);
    const ids = column(box(0.5), 10).map((body) => world.addBody(body));
    world.applyImpulse(ids[9], [200, 0, 100]);
    world.step(240);
    expect((await statesOf(world, ids)).map(({ velocity }) => norm(velocity))).toEqual(Array(10).fill(0));
  });
});
