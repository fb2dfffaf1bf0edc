import { expect, test } from 'vitest';
import { box, capsule, compound, cylinder, FLOOR, G, sphere } from '../support/bodies.js';
import { about, expectNear, norm, range, rotate, sub, unrotate } from '../support/maths.js';
import { gridMesh } from '../support/meshes.js';
import { makeWorld, onBothBackends, stateOf, statesOf } from '../support/worlds.js';

const TALL = 0.91;
const PERSON = { type: 'kinematic', shape: capsule(0.3, 0.6), position: [0, TALL, 0] };
const block = (position, ...half) => ({ type: 'static', shape: box(...half), position });

function walk(world, ids, steps, moves) {
  for (const _ of range(steps)) {
    world.moveCharacters(ids, moves);
    world.step();
  }
  return world.readCharacters(ids);
}

const positionOf = async (world, id) => (await stateOf(world, id)).position;

onBothBackends('characters in the step', (make) => {
  test('climb stairs while they press into a wall beside them, from any start', async () => {
    const world = await make();
    world.addBody(FLOOR);
    for (const at of range(5)) world.addBody(block([4 + 0.4 * at, 0.1 + 0.2 * at, 0], 3, 0.1, 40));
    const ids = range(12).map((at) => {
      world.addBody(block([0, 3, 3 * at + 0.9], 20, 3, 0.5));
      return world.addBody({ ...PERSON, position: [-0.013 * at, TALL, 3 * at] });
    });
    const displacements = ids.flatMap((_, at) => [0.1, -0.02, 0.02 + 0.01 * at]);
    const { positions } = await walk(world, ids, 40, { displacements });
    ids.forEach((_, at) =>
      expectNear([...positions.subarray(3 * at, 3 * at + 3)], [3.9, TALL + 1, 3 * at + 0.09], 0.2),
    );
  });

  test('push a light crate and not a heavy one, and report it', async () => {
    const world = await make();
    world.addBody(FLOOR);
    const crates = [10, 1e5].map((mass, at) => world.addBody({ shape: box(0.5), mass, position: [1, 0.5, 3 * at] }));
    const ids = crates.map((_, at) => world.addBody({ ...PERSON, position: [0, TALL, 3 * at] }));
    const { obstacles, obstacleStarts } = await walk(world, ids, 60, { displacement: [1 / 30, -0.01, 0] });
    const [light, heavy] = await statesOf(world, crates);
    expect(light.position[0]).toBeGreaterThan(2.3);
    expect(norm(light.velocity)).toBeLessThan(2.3);
    expectNear(heavy.position, [1, 0.5, 3], 2e-3);
    expect(obstacles.bodies[obstacleStarts[1]]).toBe(crates[1]);
    expectNear([...obstacles.normals.subarray(3 * obstacleStarts[1]).subarray(0, 3)], [-1, 0, 0], 1e-3);
  });

  test('stop each other', async () => {
    const world = await make();
    world.addBody(FLOOR);
    const ids = [-1, 1].map((x) => world.addBody({ ...PERSON, position: [x, TALL, 0] }));
    const { positions } = await walk(world, ids, 12, { displacements: [0.2, -0.01, 0, -0.2, -0.01, 0] });
    expectNear([...positions], [-0.305, TALL, 0, 0.305, TALL, 0], 5e-3);
  });

  test('crouch under a beam, and stand up only past it', async () => {
    const world = await make();
    world.addBody(FLOOR);
    world.addBody(block([2, 1.7, 0], 1, 0.3, 2));
    const ids = [world.addBody(PERSON)];
    const onward = { displacement: [0.2, -0.01, 0] };
    expectNear([...(await walk(world, ids, 6, onward)).positions], [0.69, TALL, 0], 5e-3);
    await walk(world, ids, 6, { ...onward, crouch: 0.6 });
    const under = await walk(world, ids, 2, onward);
    expectNear([...under.positions, under.crouches[0]], [2.29, TALL, 0, 0.6], 5e-3);
    expect((await world.castRay({ origin: [2.29, 1.39, 0], direction: [0, -1, 0] })).distance).toBeCloseTo(0.18, 2);
    const past = await walk(world, ids, 8, onward);
    expectNear([...past.positions, past.crouches[0]], [3.89, TALL, 0, 0], 5e-3);
  });
});

test.each([
  ['a culled quad', { shape: { type: 'quad', halfExtents: [4, 4], backfaceCulling: true } }],
  ['a culled mesh', { shape: { ...gridMesh(4, 32), backfaceCulling: true } }],
  ['a one-way mesh', { shape: gridMesh(4, 32), oneWay: [0, 1, 0] }],
  ['a one-way box', { shape: box(4, 0.05, 4), oneWay: [0, 1, 0], position: [0, 1.95, 0] }],
])('a character jumps up through %s, and lands on top', async (_, platform) => {
  const world = await makeWorld('cpu');
  world.addBody(FLOOR);
  const top = world.addBody({ type: 'static', position: [0, 2, 0], ...platform });
  const id = world.addBody(PERSON);
  let state;
  for (let step = 0, speed = 7.5; step < 90; step++, speed -= G / 60) {
    state = world.moveCharacter(id, { displacement: [0.01, speed / 60, 0.003] });
    world.step();
  }
  expect(state.ground.body).toBe(top);
  expectNear(state.position, [0.9, 2 + TALL, 0.27], 3e-3);
});

test.each([0.5, 5, 500])('a character weighs its mass on a sprung platform of %d kg', async (mass) => {
  const world = await makeWorld('cpu', { sleep: false });
  const platform = world.addBody({ shape: box(1, 0.1, 1), mass, position: [0, -0.1, 0], gravityScale: 0 });
  world.addJoint({ type: 'slider', a: platform, axis: [0, 1, 0], spring: { stiffness: 8000, damping: 2000 } });
  const id = world.addBody(PERSON);
  const { positions } = walk(world, [id], 900, { displacement: [0, -0.02, 0], mass: 80 });
  expect(positions[1]).toBeCloseTo(TALL - (80 * G) / 8000, 2);
});

test('a character tips a seesaw as it walks over, and stays on it', async () => {
  const world = await makeWorld('cpu');
  const plank = world.addBody({ shape: box(3, 0.05, 0.5), mass: 30, position: [0, -0.05, 0] });
  world.addJoint({ type: 'hinge', a: plank, axis: [0, 0, 1], limits: [-0.2, 0.2] });
  const id = world.addBody({ ...PERSON, position: [-2, TALL, 0] });
  const tilt = async () => rotate((await stateOf(world, plank)).rotation, [1, 0, 0])[1];
  walk(world, [id], 90, { displacement: [0, -0.1, 0] });
  expect(await tilt()).toBeCloseTo(0.2, 1);
  walk(world, [id], 120, { displacement: [1 / 30, -0.1, 0] });
  const { ground } = walk(world, [id], 60, { displacement: [0, -0.1, 0] });
  expect([await tilt(), ground.bodies[0]]).toEqual([expect.closeTo(-0.2, 1), plank]);
});

test.each([
  [0.1, 0, 0.01],
  [500, 1, 9],
])('a ball of %d kg at 6 m/s moves a character by %d to %d m, and is never thrown off', async (mass, least, most) => {
  const world = await makeWorld('cpu');
  world.addBody(FLOOR);
  const ball = world.addBody({ shape: sphere(0.5), mass, position: [-2, 1, 0], velocity: [6, 0, 0], gravityScale: 0 });
  const id = world.addBody(PERSON);
  const [x] = walk(world, [id], 60, { displacement: [0, -0.01, 0] }).positions;
  expect(x >= least && x <= most, `${x}`).toBe(true);
  const { position, velocity } = await stateOf(world, ball);
  expect(position[0]).toBeLessThan(x - 0.75);
  expect(norm(velocity)).toBeLessThan((6 * mass) / (mass + 70) + 0.1);
});

test('a character turns with a turntable, rides a conveyor, and reports how fast its ground goes', async () => {
  const world = await makeWorld('cpu');
  world.addBody({
    type: 'kinematic',
    shape: cylinder(3, 0.1),
    position: [0, -0.1, 0],
    angularVelocity: [0, Math.PI / 2, 0],
  });
  world.addBody({ ...block([20, -0.1, 0], 5, 0.1, 1), surfaceVelocity: [2, 0, 0] });
  const ids = [2, 20].map((x) => world.addBody({ ...PERSON, position: [x, TALL, 0] }));
  const { positions, groundVelocities } = walk(world, ids, 60, { displacement: [0, -0.01, 0] });
  expectNear([...positions], [0, TALL, -2, 22, TALL, 0], 5e-3);
  expectNear([...groundVelocities], [-Math.PI, 0, 0, 2, 0, 0], 0.1);
  expectNear((await stateOf(world, ids[0])).rotation, about([0, 1, 0], Math.PI / 2), 1e-3);
});

test('a crowd that presses toward one point never overlaps', async () => {
  const world = await makeWorld('cpu');
  world.addBody({ type: 'static', shape: gridMesh(10, 10) });
  const starts = range(64).map((at) => [(at % 8) - 3.4, TALL, Math.floor(at / 8) - 3.6]);
  const ids = starts.map((position) => world.addBody({ ...PERSON, position }));
  const displacements = starts.flatMap(([x, , z]) => [-x / 40, -0.05, -z / 40]);
  walk(world, ids, 100, { displacements });
  const places = (await statesOf(world, ids)).map(({ position }) => position);
  const gaps = places.flatMap((p, at) => places.slice(at + 1).map((q) => norm(sub(p, q))));
  expect(Math.min(...gaps)).toBeGreaterThan(0.599);
  expect(Math.max(...places.map(([, y]) => y))).toBeLessThan(TALL + 0.01);
});

test.each([
  ['a capsule, on its side and far away', PERSON.shape, about([1, 2, 3], 2), [3e5, -2e5, 1e5]],
  [
    'a compound',
    compound({ shape: sphere(0.3), position: [0, -0.6, 0] }, { shape: box(0.2, 0.5, 0.2), position: [0, 0.4, 0] }),
    [0, 0, 0, 1],
    [0, 0, 0],
  ],
])('%s climbs a step and stops at a wall', async (_, shape, rotation, origin) => {
  const world = await makeWorld('cpu', { gravity: rotate(rotation, [0, -G, 0]) });
  const place = (body) =>
    world.addBody({ ...body, rotation, position: rotate(rotation, body.position).map((x, k) => x + origin[k]) });
  [FLOOR, block([3, 0.1, 0], 2, 0.1, 2), block([3.5, 2, 0], 0.5, 2, 2)].forEach(place);
  const id = place({ ...PERSON, shape });
  walk(world, [id], 60, { displacement: rotate(rotation, [0.06, -0.02, 0]) });
  expectNear(unrotate(rotation, sub(await positionOf(world, id), origin)), [2.69, TALL + 0.2, 0], 5e-3);
});
