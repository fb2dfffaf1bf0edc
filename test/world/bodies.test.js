import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectNear, range } from '../support/maths.js';
import { box, FLOOR, sphere, WEIGHTLESS } from '../support/bodies.js';
import { makeWorld as makeWorldOn, onBothBackends, stateOf, statesOf } from '../support/worlds.js';

onBothBackends('bodies', (makeWorld) => {
  test('a read sees every write and step called before it, and none after', async () => {
    const world = await makeWorld(WEIGHTLESS);
    const id = world.addBody({ shape: sphere(1), mass: 2, velocity: [60, 0, 0] });
    const first = stateOf(world, id);
    world.step();
    world.applyImpulse(id, [0, 2, 0]);
    world.setBody(id, { velocity: [0, 0, 3], mass: 4 });
    world.applyImpulse(id, [4, 0, 0]);
    const second = stateOf(world, id);
    world.removeBody(id);
    expect(await first).toMatchObject({ position: [0, 0, 0], velocity: [60, 0, 0] });
    expect(await second).toMatchObject({ position: [expect.closeTo(1, 5), 0, 0], velocity: [1, 0, 3] });
  });

  test('a singular field applies to all bodies, and a plural one to each', async () => {
    const world = await makeWorld();
    const positions = new Float64Array([1, 2, 3, 4, 5, 6]);
    const ids = world.addBodies({ count: 2, shape: box(1), positions, rotation: [0, 0, 0, 2], masses: [1, 4] });
    positions.fill(0);
    world.applyImpulses(ids, [4, 0, 0, 4, 0, 0]);
    world.setBodies(ids, { angularVelocity: [0, 1, 0] });
    expect(ids).toBeInstanceOf(Uint32Array);
    expect(await statesOf(world, ids.toReversed())).toEqual([
      { id: ids[1], position: [4, 5, 6], rotation: [0, 0, 0, 1], velocity: [1, 0, 0], spin: [0, 1, 0] },
      { id: ids[0], position: [1, 2, 3], rotation: [0, 0, 0, 1], velocity: [4, 0, 0], spin: [0, 1, 0] },
    ]);
  });

  test('a read belongs to the caller, and fills `out` when given one', async () => {
    const world = await makeWorld();
    world.addBody({ shape: sphere(1) });
    const first = await world.read();
    const { positions } = first;
    world.step(10);
    const second = await world.read();
    expect(first.positions[1]).toBe(0);
    expect(await world.read(undefined, first)).toBe(first);
    expect(first.positions).toBe(positions);
    expect(first).toEqual(second);
  });

  test('an empty world steps and reads', async () => {
    const world = await makeWorld();
    world.step(2);
    expect(world.addBodies({ count: 0, shape: sphere(1) }).length).toBe(0);
    expect((await world.read()).positions.length).toBe(0);
    expect((await world.contacts()).depths.length).toBe(0);
  });

  test.each([
    ['removed', (world, id) => world.removeBody(id)],
    ['moved', (world, id) => world.setBody(id, { position: [9, 1, 0] })],
    ['shrunk', (world, id) => world.setBody(id, { shape: box(0.01), position: [0.9, 0.01, 0] })],
  ])('what rested on a body falls when that is %s', async (_, change) => {
    const world = await makeWorld();
    world.addBody(FLOOR);
    const support = world.addBody({ type: 'static', shape: box(1), position: [0, 1, 0] });
    const id = world.addBody({ shape: box(0.5), position: [0, 2.5, 0] });
    world.step(10);
    expectNear((await stateOf(world, id)).position, [0, 2.5, 0], 1e-3);
    change(world, support);
    world.step(60);
    expectNear((await stateOf(world, id)).position, [0, 0.5, 0], 5e-3);
  });

  test('a body can be frozen and set free', async () => {
    const world = await makeWorld();
    world.addBody(FLOOR);
    const id = world.addBody({ shape: sphere(0.5), position: [0, 2, 0], velocity: [1, 0, 0] });
    world.setBody(id, { type: 'static' });
    world.step(10);
    expect(await stateOf(world, id)).toMatchObject({ position: [0, 2, 0], velocity: [0, 0, 0] });
    world.setBody(id, { type: 'dynamic' });
    world.step(60);
    expectNear((await stateOf(world, id)).position, [0, 0.5, 0], 1e-3);
  });

  test("a body in a reused slot has none of the last one's state", async () => {
    const world = await makeWorld(WEIGHTLESS);
    const old = world.addBody({ shape: box(1), position: [5, 5, 5], velocity: [1, 1, 1], angularVelocity: [1, 0, 0] });
    world.step();
    world.applyForce(old, [1e6, 0, 0]);
    world.removeBody(old);
    const id = world.addBody({ shape: sphere(1) });
    world.step();
    expect(await stateOf(world, id)).toEqual({
      id,
      position: [0, 0, 0],
      rotation: [0, 0, 0, 1],
      velocity: [0, 0, 0],
      spin: [0, 0, 0],
    });
  });

  test('ten thousand pushes on one body all count', async () => {
    const world = await makeWorld(WEIGHTLESS);
    const id = world.addBody({ shape: sphere(1), mass: 1 });
    for (const _ of range(10_000)) world.applyImpulse(id, [1, 0, 0]);
    expect((await stateOf(world, id)).velocity).toEqual([10_000, 0, 0]);
  });

  test('any sequence of calls leaves what a plain list of bodies would', async () => {
    const call = fc.record({
      kind: fc.constantFrom('add', 'add', 'remove', 'set', 'push', 'step'),
      which: fc.nat(),
      amount: fc.integer({ min: -8, max: 8 }),
    });
    const property = fc.asyncProperty(fc.array(call, { minLength: 20, maxLength: 60 }), async (calls) => {
      const world = await makeWorld({ ...WEIGHTLESS, timeStep: 1 / 64 });
      const model = [];
      for (const [lane, { kind, which, amount }] of calls.entries()) {
        const body = model[which % model.length];
        if (kind === 'add')
          model.push({ id: world.addBody({ shape: sphere(1), mass: 1, position: [0, 10 * lane, 0] }), x: 0, speed: 0 });
        if (kind === 'step') world.step();
        if (kind === 'step') for (const each of model) each.x += each.speed / 64;
        if (!body) continue;
        if (kind === 'remove') world.removeBody(model.splice(model.indexOf(body), 1)[0].id);
        if (kind === 'set') world.setBody(body.id, { velocity: [(body.speed = amount), 0, 0] });
        if (kind === 'push') world.applyImpulse(body.id, [amount, 0, 0]);
        if (kind === 'push') body.speed += amount;
      }
      const states = await statesOf(
        world,
        model.map(({ id }) => id),
      );
      expect(states.map(({ id, position, velocity }) => ({ id, x: position[0], speed: velocity[0] }))).toEqual(model);
      expect(world.bodyCount).toBe(model.length);
    });
    await fc.assert(property, { seed: 1, numRuns: 15 });
  });
});

test('an id is never given twice, however often its slot is reused', async () => {
  const world = await makeWorldOn('cpu');
  const ids = range(3000).map(() => {
    const id = world.addBody({ shape: sphere(1) });
    world.removeBody(id);
    return id;
  });
  world.addBody({ shape: sphere(1) });
  expect(new Set(ids).size).toBe(3000);
  expect(ids.some((id) => world.hasBody(id))).toBe(false);
});

test('advance takes whole steps, and returns what is left over', async () => {
  const world = await makeWorldOn('cpu', WEIGHTLESS);
  world.addBody({ shape: sphere(1), velocity: [60, 0, 0] });
  expect(world.advance(2.5 / 60)).toBeCloseTo(0.5, 6);
  expect(world.read().positions[0]).toBeCloseTo(2, 4);
  for (const _ of range(10)) world.advance(0.1);
  expect(world.advance(0.5 / 60)).toBeCloseTo(0, 6);
  expect(world.read().positions[0]).toBeCloseTo(63, 3);
});

test("only an explicit backend 'cpu' gives values rather than promises", async () => {
  const [direct, chosen] = [await makeWorldOn('cpu'), await makeWorldOn('auto')];
  const pair = [{ shape: sphere(1) }, { shape: sphere(1) }];
  const answersOf = (world) => [
    world.read(),
    world.collide(...pair),
    world.collidePairs([pair]),
    world.contacts(),
    world.toScene(),
  ];
  expect(answersOf(direct).some((answer) => answer instanceof Promise)).toBe(false);
  const promised = answersOf(chosen);
  expect(promised.every((answer) => answer instanceof Promise)).toBe(true);
  await Promise.all(promised);
});
