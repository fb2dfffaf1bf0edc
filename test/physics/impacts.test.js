import { expect, test } from 'vitest';

import { SCENES } from '../../scenes/index.ts';
import { randomRotation, seededRandom } from '../../scenes/random.ts';
import { about, add, expectNear, norm, randomVector, range, scale, sub, totalsOf, unit } from '../support/maths.js';
import { box, ellipsoid, FLOOR, POINT, sphere, WEIGHTLESS } from '../support/bodies.js';
import { turnBody } from '../support/frames.js';
import { gridMesh } from '../support/meshes.js';
import { randomShape, TYPES } from '../support/shapes.js';
import { makeWorld as makeWorldOn, onBothBackends, record, stateOf, statesOf } from '../support/worlds.js';

const ELASTIC = { restitution: 1, friction: 0 };

function peaksOf(heights) {
  return heights.filter((height, at) => height > heights[at - 1] && height >= heights[at + 1]);
}

onBothBackends('impacts', (makeWorld) => {
  test.each([
    [1, 1, 1, 2],
    [1, 1, 1, 0.2],
    [1, 5, 1, 3],
    [10, 1, 0.5, 3],
    [2, 3, 0, 3],
  ])(
    'masses %d and %d at restitution %d, colliding at %d m/s, follow the two-body formula',
    async (first, second, restitution, speed) => {
      const world = await makeWorld(WEIGHTLESS);
      const positions = [0, 0, 0, 1.05, 0, 0];
      world.addBodies({
        count: 2,
        shape: sphere(0.5),
        masses: [first, second],
        restitutions: [0, restitution],
        positions,
        velocities: [speed, 0, 0, 0, 0, 0],
      });
      world.step(30);
      const [a, b] = await statesOf(world);
      expectNear(a.velocity, [(speed * (first - restitution * second)) / (first + second), 0, 0], 1e-4);
      expectNear(b.velocity, [(speed * first * (1 + restitution)) / (first + second), 0, 0], 1e-4);
    },
  );

  test('a glancing ball sends the other along the line of centres at the moment of impact', async () => {
    const world = await makeWorld(WEIGHTLESS);
    world.addBodies({
      count: 2,
      shape: sphere(0.03),
      ...ELASTIC,
      positions: [0, 0, 0, 0.33, 0, 0.036],
      velocities: [4, 0, 0, 0, 0, 0],
    });
    world.step(10);
    expectNear((await statesOf(world))[1].velocity, scale([0.8, 0, 0.6], 4 * 0.8), 0.01);
  });

  test.each([
    [0.3, 2],
    [0.5, 2],
    [0.95, 2],
  ])('at restitution %d a ball dropped %d m returns to e² of that, within a hundredth', async (restitution, height) => {
    const world = await makeWorld();
    world.addBody(FLOOR);
    const id = world.addBody({ shape: sphere(0.5), restitution, position: [0, 0.5 + height, 0] });
    const [peak] = peaksOf((await record(world, [id], 125)).map(([{ position }]) => position[1] - 0.5));
    expectNear(peak / height, restitution ** 2, 0.01 * restitution ** 2);
  });

  test.each([
    [40, 50],
    [2000, 5],
  ])('%d cradles of %d balls pass an impact along, in any direction and order of creation', async (cradles, length) => {
    const random = seededRandom(2);
    const world = await makeWorld(WEIGHTLESS);
    const balls = range(cradles)
      .flatMap((cradle) => {
        const along = unit(randomVector(random));
        const centre = scale([cradle % 8, (cradle >> 3) % 8, cradle >> 6], 0.14 * length + 0.5);
        return range(length).map((at) => ({
          along,
          at,
          position: add(centre, scale(along, 0.1 * (at - length / 2) - (at ? 0 : 0.05))),
          place: random(),
        }));
      })
      .toSorted((p, q) => p.place - q.place);
    for (const { along, at, position } of balls)
      world.addBody({ shape: sphere(0.05), ...ELASTIC, position, velocity: scale(along, at ? 0 : 2) });
    world.step(6);
    for (const [index, { velocity }] of (await statesOf(world)).entries())
      expectNear(velocity, scale(balls[index].along, balls[index].at === length - 1 ? 2 : 0), 0.01);
  });

  test.each([3, 10])(
    'a break at %d m/s conserves momentum and energy, and no ball passes through another',
    async (speed) => {
      const world = await makeWorld(WEIGHTLESS);
      const rack = range(5).flatMap((line) =>
        range(line + 1).map((at) => [0.057 * line * Math.sqrt(0.75), 0, 0.057 * (at - line / 2)]),
      );
      const bodies = [[-0.6, 0, 0.004], ...rack].map((position, at) => ({
        shape: sphere(0.0285),
        mass: 0.17,
        ...ELASTIC,
        position,
        velocity: [at ? 0 : speed, 0, 0],
      }));
      for (const body of bodies) world.addBody(body);
      const history = await record(world, undefined, 30);
      const { momentum, energy } = totalsOf(bodies, history.at(-1));
      expectNear(momentum, [0.17 * speed, 0, 0], 1e-4);
      expectNear(energy, 0.085 * speed ** 2, 0.003 * 0.085 * speed ** 2);
      for (const states of history) {
        expect(
          Math.min(...states.flatMap((a, at) => states.slice(0, at).map((b) => norm(sub(a.position, b.position))))),
        ).toBeGreaterThan(0.05);
      }
    },
  );

  test('a bouncy pile settles without jitter', async () => {
    const { scene } = SCENES.get('box-pile')(40, 1);
    const world = await makeWorld();
    for (const body of scene.bodies) world.addBody({ ...body, restitution: 0.7 });
    world.step(480);
    for (const states of await record(world, undefined, 10))
      expect(Math.max(...states.map(({ velocity }) => norm(velocity)))).toBeLessThan(5e-3);
  });

  test('a fast point and a fast thin plate that meet head on do not pass through each other', async () => {
    const world = await makeWorld(WEIGHTLESS);
    world.addBodies({
      count: 2,
      shapes: [POINT, box(0.005, 1, 1)],
      mass: 1,
      positions: [-7, 0, 0, 7.3, 0, 0],
      velocities: [300, 0, 0, -300, 0, 0],
    });
    world.step(4);
    const [point, plate] = await statesOf(world);
    expect(point.position[0]).toBeLessThan(plate.position[0]);
    expectNear([...point.velocity, ...plate.velocity], [0, 0, 0, 0, 0, 0], 0.01);
  });

  test('a fast ball that bounces between two thin walls stays between them', async () => {
    const world = await makeWorld(WEIGHTLESS);
    for (const x of [-0.5, 0.5]) world.addBody({ type: 'static', shape: box(0.01, 5, 5), position: [x, 0, 0] });
    const id = world.addBody({ shape: sphere(0.025), ...ELASTIC, velocity: [200, 0, 0] });
    for (const [{ position, velocity }] of await record(world, [id], 20)) {
      expect(Math.abs(position[0])).toBeLessThan(0.47);
      expectNear(norm(velocity), 200, 0.01);
    }
  });

  test.each(['dynamic', 'kinematic', 'static'])(
    'a ricochet does not pass through a thin %s plate off its course',
    async (type) => {
      const world = await makeWorld(WEIGHTLESS);
      world.addBody({ ...FLOOR, ...ELASTIC });
      const lanes = range(8).map((at) => 10 * at);
      const plates = lanes.map((z) =>
        world.addBody({ type, shape: box(0.6, 0.01, 2), mass: 1e3, position: [1.2, 1.2, z], velocity: [0, -2, 0] }),
      );
      const balls = lanes.map((z, at) =>
        world.addBody({
          shape: sphere(0.02),
          position: [-0.1 - 0.1 * at, 0.12 + 0.1 * at, z],
          velocity: [150, -150, 0],
        }),
      );
      for (const states of await record(world, [...plates, ...balls], 2)) {
        lanes.forEach((_, at) => expect(states[8 + at].position[1]).toBeLessThan(states[at].position[1]));
      }
    },
  );

  test('a ball at restitution 1 keeps its height over 20 bounces', async () => {
    const world = await makeWorld();
    world.addBody(FLOOR);
    const id = world.addBody({ shape: sphere(0.1), restitution: 1, position: [0, 0.4, 0] });
    const peaks = peaksOf((await record(world, [id], 610)).map(([{ position }]) => position[1] - 0.1));
    expect(peaks.length).toBe(20);
    for (const peak of peaks) expectNear(peak, 0.3, 0.003);
  });

  test('a cube dropped flat rebounds flat', async () => {
    const world = await makeWorld();
    world.addBody(FLOOR);
    const id = world.addBody({
      shape: box(0.5),
      restitution: 0.8,
      position: [0, 1.5, 0],
      rotation: about([0, 1, 0], 0.5),
    });
    const history = await record(world, [id], 60);
    expectNear(peaksOf(history.map(([{ position }]) => position[1] - 0.5))[0], 0.64, 0.0064);
    expect(norm(history.at(-1)[0].spin)).toBeLessThan(1e-3);
  });

  test('a bouncy ball comes to rest', async () => {
    const world = await makeWorld();
    world.addBody(FLOOR);
    const id = world.addBody({ shape: sphere(0.5), restitution: 0.7, position: [0, 1.5, 0] });
    world.step(180);
    const { position, velocity } = await stateOf(world, id);
    expectNear(position[1], 0.5, 1e-3);
    expect(norm(velocity)).toBeLessThan(1e-4);
  });

  test('a ball that bounces at a slant picks up spin from friction', async () => {
    const world = await makeWorld(WEIGHTLESS);
    world.addBody({ ...FLOOR, friction: 1 });
    const id = world.addBody({
      shape: sphere(0.5),
      restitution: 1,
      friction: 1,
      position: [0, 1, 0],
      velocity: [3.5, -5, 0],
    });
    world.step(20);
    const { velocity, spin } = await stateOf(world, id);
    expectNear(velocity, [2.5, 5, 0], 1e-3);
    expectNear(spin, [0, 0, -5], 1e-3);
  });

  test.each([0, 0.6])(
    'a crowd of every shape conserves momentum at restitution %d, and gains no energy',
    async (restitution) => {
      const random = seededRandom(5);
      const shapes = [sphere(0.5), box(0.5, 0.3, 0.4), ellipsoid(0.6, 0.3, 0.4), POINT];
      const bodies = range(64).map((at) => {
        const position = [at & 3, (at >> 2) & 3, at >> 4].map((cell) => 1.6 * (cell - 1.5));
        const velocity = sub(randomVector(random), position);
        return {
          shape: shapes[Math.floor(4 * random())],
          mass: 1 + 9 * random(),
          position,
          rotation: randomRotation(random),
          velocity,
          restitution,
        };
      });
      const world = await makeWorld(WEIGHTLESS);
      for (const body of bodies) world.addBody(body);
      const start = totalsOf(bodies, await statesOf(world));
      world.step(90);
      const end = totalsOf(bodies, await statesOf(world));
      expectNear(end.momentum, start.momentum, 0.01);
      expect(end.energy).toBeLessThan(0.9 * start.energy);
    },
  );

  test.each([
    ['static', 0],
    ['dynamic', 0],
    ['static', 30],
  ])(
    'a ball that a dead %s plate stops does not bounce off what is behind it, at %d m/s across',
    async (type, across) => {
      const world = await makeWorld(WEIGHTLESS);
      const dead = { restitution: 0, friction: 0 };
      const plate = world.addBody({ ...dead, type, shape: box(0.1, 3, 3), mass: 99, position: [0.7, 0, 0] });
      const behind = world.addBody({ ...ELASTIC, shape: box(0.2, 3, 3), mass: 5, position: [2, 0, 0] });
      const ball = world.addBody({ ...dead, shape: sphere(0.1), mass: 1, velocity: [200, across, 0] });
      world.step();
      const speed = type === 'static' ? 0 : 2;
      const velocities = (await statesOf(world, [ball, plate, behind])).map(({ velocity }) => velocity);
      expectNear(velocities.flat(), [speed, across, 0, speed, 0, 0, 0, 0, 0], 0.02);
    },
  );

  test('bullets that a wall stops do not push the crates behind it, and those that pass its edge do', async () => {
    const world = await makeWorld(WEIGHTLESS);
    world.addBody({ type: 'static', shape: box(0.02, 1, 20), position: [0, -1, 0] });
    const heights = range(16).map((at) => (at < 12 ? -0.3 : 0.05));
    const crates = heights.map((_, at) => world.addBody({ shape: box(0.5), mass: 9, position: [0.6, 0, 2 * at - 16] }));
    heights.forEach((y, at) =>
      world.addBody({ shape: sphere(0.03), mass: 1, position: [-1 - at / 7, y, 2 * at - 16], velocity: [200, 0, 0] }),
    );
    world.step(3);
    const speeds = (await statesOf(world, crates)).map(({ velocity }) => velocity[0]);
    expectNear(speeds.slice(0, 12), Array(12).fill(0), 1e-3);
    expectNear(speeds.slice(12), Array(4).fill(20), 1);
  });

  test('bullets give their momentum to the heavy doors that stop them, and none to the crates behind', async () => {
    const world = await makeWorld(WEIGHTLESS);
    const row = (shape, mass, x, more) =>
      range(12).map((at) => world.addBody({ shape, mass, position: [x(at), 0, 3 * at], ...more }));
    const [crates, doors] = [row(box(0.5), 9, () => 0.7), row(box(0.02, 1, 0.5), 19.99, () => 0)];
    row(sphere(0.01), 0.01, (at) => -1 - at / 7, { velocity: [300, 0, 0] });
    world.step(3);
    const speeds = (await statesOf(world, [...crates, ...doors])).map(({ velocity }) => velocity[0]);
    expectNear(speeds, [...Array(12).fill(0), ...Array(12).fill(0.15)], 2e-3);
  });

  test('a ball that a great force presses on a dead ceiling stays there, whatever is beyond', async () => {
    const world = await makeWorld(WEIGHTLESS);
    world.addBody({ type: 'static', shape: box(3, 0.1, 3), position: [0, 0.3, 0] });
    world.addBody({ ...ELASTIC, restitutionCombine: 'max', type: 'static', shape: box(3), position: [0, 15.5, 0] });
    const ball = world.addBody({ shape: sphere(0.1), mass: 1 });
    world.applyForce(ball, [0, 9e4, 0]);
    world.step();
    const { position, velocity } = await stateOf(world, ball);
    expectNear([...position, ...velocity], [0, 0.1, 0, 0, 0, 0], 0.01);
  });

  test('a ball that lands dead on the floor still bounces off a wall in the same step', async () => {
    const world = await makeWorld(WEIGHTLESS);
    world.addBody({ ...FLOOR, friction: 0 });
    world.addBody({
      ...ELASTIC,
      restitutionCombine: 'max',
      type: 'static',
      shape: box(0.5, 3, 3),
      position: [1.1, 0, 0],
    });
    const ball = world.addBody({ shape: sphere(0.1), friction: 0, position: [0, 0.2, 0], velocity: [60, -30, 0] });
    world.step();
    const { position, velocity } = await stateOf(world, ball);
    expectNear(position, [0, 0.1, 0], 2e-3);
    expectNear(velocity, [-60, 0, 0], 0.05);
  });

  test('a fast ball that narrowly misses is not deflected', async () => {
    const world = await makeWorld(WEIGHTLESS);
    world.addBody({ type: 'static', shape: sphere(0.5) });
    world.addBody({ type: 'static', shape: box(0.5), position: [7, 0, 0] });
    const id = world.addBody({ shape: sphere(0.1), position: [-4, 0.61, 0], velocity: [100, 0, 0] });
    world.step(10);
    expectNear((await stateOf(world, id)).velocity, [100, 0, 0], 1e-3);
  });
});

test.each([
  ['box', 1, box(30, 0.02, 30)],
  ['box', 0, box(30, 0.02, 30)],
  ['mesh', 1, gridMesh(30, 20)],
  ['mesh', 0, gridMesh(30, 20)],
])('no shape that is shot at a dead %s stirs a body of restitution %d behind it', async (_, restitution, shape) => {
  const random = seededRandom(5);
  for (const type of range(4).flatMap(() => TYPES)) {
    const [world, turn] = [await makeWorldOn('cpu', WEIGHTLESS), randomRotation(random)];
    const speed = 20 + 200 * random();
    const velocity = randomVector(random, 0.3 * speed).with(1, -speed);
    const [, behind, shot] = [
      { type: 'static', shape },
      { shape: box(9, 0.1, 9), mass: 5, restitution, position: [0, -0.3, 0] },
      {
        shape: randomShape(random, type, 0.05),
        position: [0, 0.5 + random(), 0],
        rotation: randomRotation(random),
        velocity,
      },
    ].map((body) => world.addBody(turnBody(turn, body)));
    world.step(6);
    const speeds = (await statesOf(world, [behind, shot])).map((state) => norm(state.velocity));
    expect(speeds[0], `${type} at ${speed}`).toBeLessThan(1e-3);
    expect(speeds[1]).toBeLessThan(norm(velocity));
  }
});
