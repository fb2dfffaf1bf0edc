import { expect, test, vi } from 'vitest';
import { InputError, parseScene } from '../../src/index.ts';
import { WEIGHTLESS } from '../support/bodies.js';
import { expectNear, range, sum } from '../support/maths.js';
import { makeWorld as makeWorldOn, onBothBackends, openScene, particlesOf, testDevice } from '../support/worlds.js';

const distancesOf = (particles) => particles.map(({ position }) => position[0]).toSorted((p, q) => p - q);

onBothBackends('emitters and handles', (makeWorld, backend) => {
  test.each([7, 1000])('an emitter of %d a second makes an even stream, and each lives its lifetime', async (rate) => {
    const world = await makeWorld(WEIGHTLESS);
    const handle = world.addEmitter({ rate, lifetime: 0.5, velocity: [1, 0, 0] });
    world.step(100);
    const living = await particlesOf(world, handle);
    expectNear(living.length, rate / 2, 1);
    const distances = distancesOf(living);
    distances.slice(1).forEach((distance, at) => expectNear(distance - distances[at], 1 / rate, 1e-5));
    for (const { position, lifetime } of living) expectNear(position[0] + lifetime, 0.5, 1e-4);
  });

  test('starts are spread evenly over the boxes given', async () => {
    const world = await makeWorld(WEIGHTLESS);
    const handle = world.addEmitter({
      rate: 3e5,
      lifetime: 1,
      position: [5, 0, 0],
      spread: [2, 0, 0],
      velocitySpread: [0, 3, 0],
    });
    world.step();
    const living = await particlesOf(world, handle);
    const draws = living.map(({ position, velocity }) => [(position[0] - 5) / 2, velocity[1] / 3]);
    const mean = (of) => sum(draws.map(of)) / draws.length;
    expect(Math.max(...draws.flat().map(Math.abs))).toBeLessThanOrEqual(1);
    expectNear([mean(([x]) => x), mean(([, y]) => y), mean(([x, y]) => x * y)], [0, 0, 0], 0.03);
    expectNear([mean(([x]) => x * x), mean(([, y]) => y * y)], [1 / 3, 1 / 3], 0.02);
  });

  test('raising the rate loses no particle, and at rate 0 they die out', async () => {
    const world = await makeWorld(WEIGHTLESS);
    const handle = world.addEmitter({ rate: 60, lifetime: 0.5, velocity: [1, 0, 0] });
    const neighbour = world.addParticles({ count: 2, position: [0, 7, 0] });
    world.step(45);
    world.setEmitter(handle, { rate: 600, position: [10, 0, 0] });
    world.step(15);
    const distances = distancesOf(await particlesOf(world, handle));
    expectNear([distances.filter((x) => x < 1).length, distances.filter((x) => x >= 10).length], [15, 150], 1.5);
    world.setEmitter(handle, { rate: 0 });
    world.step(31);
    expect((await world.readParticles(handle)).count).toBe(0);
    expect([...(await world.readParticles(neighbour)).positions]).toEqual([0, 7, 0, 0, 7, 0]);
  });

  test('particles die at their own lifetimes, and a removed handle is stale', async () => {
    const world = await makeWorld(WEIGHTLESS);
    const emitter = world.addEmitter({ rate: 600, lifetime: 1 });
    world.step(3);
    world.removeParticles(emitter);
    const handle = world.addParticles({ count: 3, lifetimes: [1, 0.04, 2], positions: range(9) });
    world.step(3);
    expect((await particlesOf(world, handle)).map(({ index, position }) => [index, position[0]])).toEqual([
      [0, 0],
      [2, 6],
    ]);
    expect(() => world.readParticles(emitter)).toThrow(/handle 1 is stale/);
    const out = { positions: new Float32Array(9) };
    expect((await world.readParticles(handle, out)).positions).toBe(out.positions);
    expect((await world.readParticles(handle, out)).count).toBe(2);
  });

  test('a scene file keeps particles, emitters and mutual gravity', async () => {
    const world = await makeWorld({ mutualGravity: { constant: 2, softening: 0.1 } });
    world.addParticles({ count: 2, positions: range(6), reportHits: true });
    world.addEmitter({ rate: 100, lifetime: 2, spread: new Float32Array([1, 1, 1]) });
    world.step(6);
    const saved = JSON.stringify(await world.toScene());
    const reopened = await openScene(backend, parseScene(saved));
    expect(JSON.stringify(await reopened.toScene())).toBe(saved);
    expect(await particlesOf(reopened, 1)).toEqual(await particlesOf(world, 1));
    expect(await particlesOf(reopened, 3)).toEqual(await particlesOf(world, 2));
  });
});

test('a step of an emitter uploads no more for a million particles than for ten', async () => {
  const write = vi.spyOn((await testDevice()).queue, 'writeBuffer');
  const uploaded = [];
  for (const rate of [10, 1e6]) {
    const world = await makeWorldOn('gpu');
    world.addEmitter({ rate, lifetime: 1 });
    write.mockClear();
    world.step();
    uploaded.push(sum(write.mock.calls.map(([, , data, , words]) => (words ? 4 * words : data.byteLength))));
  }
  write.mockRestore();
  expect(uploaded[1]).toBe(uploaded[0]);
});

test.each([
  ['addParticles', [{ count: 2, positions: [0, 0, 0] }], /positions must be a list of 6/],
  ['addParticles', [{ count: 1, velocities: [0, NaN, 0] }], /velocities\[1\] must be a finite/],
  ['addParticles', [{ count: 1e9 }], /count must be a whole number/],
  ['addParticles', [{ count: 1, life: 2 }], /life is not known/],
  ['addEmitter', [{ rate: 5 }], /lifetime is missing/],
  ['addEmitter', [{ rate: 1e9, lifetime: 1e3 }], /past 67108864 particles/],
  ['setEmitter', [1, { rate: 1 }], /handle 1 is not an emitter's/],
  ['removeParticles', [7], /handle 7 is stale/],
  ['readParticles', [1, { positions: new Float32Array(2) }], /out.positions must be a Float32Array of at least 3/],
  ['addBody', [{ shape: { type: 'point' }, particles: { drag: 2 } }], /particles.drag must be a number from 0 to 1/],
])('%s(%j) is refused, and changes nothing', async (call, given, message) => {
  const world = await makeWorldOn('cpu');
  world.addParticles({ count: 1 });
  const before = world.toScene();
  expect(() => world[call](...given)).toThrow(InputError);
  expect(() => world[call](...given)).toThrow(message);
  expect(world.toScene()).toEqual(before);
});
