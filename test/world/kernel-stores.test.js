import { d } from 'typegpu';
import { expect, test } from 'vitest';
import * as k from '../../src/gameplay/index.ts';
import { box, FLOOR, POINT, sphere, WEIGHTLESS } from '../support/bodies.js';
import { range } from '../support/maths.js';
import { makeWorld, onBothBackends } from '../support/worlds.js';

const Count = d.struct({ value: d.u32 });
const Cell = d.struct({ flow: d.vec3f, cost: d.i32 });
const Entry = d.struct({ step: d.u32, turn: d.u32, other: d.u32 });

function define() {
  const [Health, Score] = [k.defineData(Count), k.defineData(Count)];
  const [Field, Steps] = [k.defineTable(Cell), k.defineTable(d.u32)];
  const [Log, Sums] = [k.defineList(Entry), k.defineList(Count)];
  const play = k.defineKernel({
    wgsl: `let cell = Field.get(Health.get(body).value);
           setVelocity(cell.flow);
           addToTally(0, cell.cost);
           for (var turn = 0u; turn < Steps.get(Health.get(body).value); turn++) { Log.append(Entry(stepCount(), turn, Field.count())); }
           Score.set(Count(Score.get(body).value + 10));
           Sums.append(Score.get(body));`,
    uses: { Health, Score, Field, Steps, Log, Sums, Entry, Count },
  });
  return { Health, Score, Field, Steps, Log, Sums, play };
}

const game = define();
const addPoints = (world, count) => world.addBodies({ count, shape: POINT, mask: 0 });

async function started(make) {
  const world = await make(WEIGHTLESS);
  const ids = addPoints(world, 3);
  world.writeData(game.Health, ids, { value: [1, 0, 7] });
  world.writeTable(game.Field, { flow: [1, 2, 3, 4, 5, 6], cost: [-1, 100] });
  world.writeTable(game.Steps, [1, 2]);
  await world.addKernel(game.play);
  return { world, ids };
}

onBothBackends('kernels with stores', (make, backend) => {
  test('keep each kind of data apart, read tables with zeros past their end, and append in order', async () => {
    const { world, ids } = await started(make);
    world.step(2);
    expect([...(await world.read()).velocities]).toEqual([4, 5, 6, 1, 2, 3, 0, 0, 0]);
    expect([...(await world.readData(game.Health, ids)).value]).toEqual([1, 0, 7]);
    expect([...(await world.readData(game.Score, ids)).value]).toEqual([20, 20, 20]);
    expect((await world.readTallies()).values[0]).toBe(198);
    const lists = await world.readLists();
    const { bodies, columns } = lists.of(game.Log);
    expect([...bodies]).toEqual([0, 0, 1, 0, 0, 1].map((at) => ids[at]));
    expect([[...columns.step], [...columns.turn], columns.other[0]]).toEqual([
      [0, 0, 0, 1, 1, 1],
      [0, 1, 0, 0, 1, 0],
      2,
    ]);
    expect([...lists.of(game.Sums).columns.value]).toEqual([10, 10, 10, 20, 20, 20]);
    expect((await world.readLists()).of(game.Log).bodies).toHaveLength(0);
  });

  test('lose nothing as tables, bodies and lists grow', async () => {
    const { world, ids } = await started(make);
    world.step();
    const more = addPoints(world, 500);
    world.writeTable(game.Steps, [3000], { start: 7 });
    world.writeTable(game.Field, { flow: [9, 9, 9], cost: 0 }, { start: 70000 });
    world.step();
    expect([...(await world.readData(game.Score, [...ids, more[499]])).value]).toEqual([20, 20, 20, 10]);
    expect([...(await world.read(ids)).velocities]).toEqual([4, 5, 6, 1, 2, 3, 0, 0, 0]);
    const { bodies, columns } = (await world.readLists()).of(game.Log);
    expect([bodies.length, columns.other.at(-1)]).toEqual([3 + 3 + 3000 + 500, 70001]);
    expect([...columns.turn.subarray(6, 3006)]).toEqual(range(3000));
  });

  test('carry them in a snapshot, to a program that defines them anew', async () => {
    const { world, ids } = await started(make);
    world.step();
    const snapshot = await world.snapshot();
    const again = define();
    const other = await makeWorld('cpu', { snapshot });
    other.writeData(again.Health, [], {});
    other.addKernel(again.play);
    world.writeTable(game.Steps, []);
    world.step(3);
    world.restore(snapshot);
    for (const [each, { Score, Log }] of [
      [world, game],
      [other, again],
    ]) {
      each.step();
      expect([...(await each.readData(Score, ids)).value]).toEqual([20, 20, 20]);
      expect([...(await each.readLists()).of(Log).columns.step]).toEqual([0, 0, 0, 1, 1, 1]);
    }
  });

  test(`${backend === 'gpu' ? 'take' : 'refuse'} a table from a GPU buffer`, async () => {
    const { world, ids } = await started(make);
    if (backend === 'cpu') {
      expect(() => world.writeTable(game.Field, { mapState: 'unmapped' })).toThrow('this world runs on the CPU');
      return;
    }
    const buffer = world.device.createBuffer({ size: 32, usage: 0x4 | 0x8 });
    world.device.queue.writeBuffer(buffer, 0, Float32Array.of(7, 8, 9, 0, -1, -2, -3, 0));
    world.writeTable(game.Field, buffer);
    buffer.destroy();
    world.step();
    expect([...(await world.read(ids)).velocities]).toEqual([-1, -2, -3, 7, 8, 9, 0, 0, 0]);
  });
});

test('definitions with one name and schema share a store, and a new body inherits nothing', async () => {
  const world = await makeWorld('cpu');
  const [id] = addPoints(world, 1);
  world.writeData(k.defineData(Count, 'ammo'), [id], { value: 5 });
  expect(['ammo', 'fuel', undefined].map((name) => world.readData(k.defineData(Count, name), [id]).value[0])).toEqual([
    5, 0, 0,
  ]);
  world.removeBody(id);
  expect(world.readData(k.defineData(Count, 'ammo'), addPoints(world, 1)).value[0]).toBe(0);
});

test('a floor walks its thousand contacts once each, in the same order on any number of threads', async () => {
  const Touched = k.defineList(Count);
  const walk = k.defineKernel({
    wgsl: 'for (var c = firstContact(); c.found; c = nextContact()) { Touched.append(Count(c.body)); }',
    uses: { Touched, Count },
  });
  const orders = [];
  for (const threads of [1, 2]) {
    const world = await makeWorld('cpu', { threads });
    world.addBody({ ...FLOOR, group: 2 });
    const positions = range(1000).flatMap((at) => [at % 37, 0.2, Math.floor(at / 37)]);
    const ids = world.addBodies({ count: 1000, shape: sphere(0.2), positions });
    world.addKernel(walk, { group: 2, when: 'after' });
    world.step();
    orders.push([...world.readLists().of(Touched).columns.value]);
    expect(orders.at(-1).toSorted((p, q) => p - q)).toEqual([...ids]);
  }
  expect(orders[1]).toEqual(orders[0]);
});

test('a kernel pays only for what it uses', async () => {
  const world = await makeWorld('cpu');
  world.addBody({ shape: box(1) });
  const before = Object.keys(world.profileStep().kernels);
  world.addKernel(k.defineKernel({ name: 'census', wgsl: 'addToTally(0, 1);' }));
  const added = Object.keys(world.profileStep().kernels).filter((name) => !before.includes(name));
  expect(added).toEqual(['beginKernel', 'prepareActors', expect.stringMatching(/^census/)]);
});

test.each([
  [(world) => world.writeTable(game.Field, [1, 2]), 'values must have a list for each of flow, cost'],
  [(world) => world.writeTable(game.Field, { flow: [1, 2, 3] }), 'values.cost is missing'],
  [(world) => world.writeTable(game.Field, { flow: [1, 2, 3, 4], cost: 0 }), 'values.flow must be a list of 6 numbers'],
  [(world) => world.writeTable(game.Steps, [-1]), 'must be a u32'],
  [(world) => world.writeTable(game.Field, { flow: [0, 0, 0], cost: 1 }, { start: 2 ** 27 }), 'a table may have'],
  [(world) => world.writeTable(game.Health, [1]), 'expected the result of defineTable'],
  [(world) => world.readLists().of(game.Steps), 'expected the result of defineList'],
  [() => k.defineTable(d.mat4x4f), 'must be an f32, i32 or u32'],
  [() => k.defineContactKernel({ wgsl: 'remove();' }), 'a contact kernel cannot act on a body'],
  [() => k.defineKernel({ wgsl: 'dropContact();' }), 'only for defineContactKernel'],
])('bad input %# is refused with its cause', async (act, message) => {
  const world = await makeWorld('cpu');
  expect(() => act(world)).toThrow(message);
});
