import { expect, test } from 'vitest';
import { seededRandom } from '../../scenes/random.ts';
import { InputError } from '../../src/index.ts';
import { DebugView } from '../../src/three/index.ts';
import { box, capsule, compound, cone, corners, cylinder, hull, POINT, sphere } from '../support/bodies.js';
import { engineOf, hashOf, worldOn } from '../support/engines.js';
import { about, add, expectNear, randomVector, range, rotate, sub, unrotate } from '../support/maths.js';
import { meshOfField, randomField } from '../support/meshes.js';
import { makeWorld, onBothBackends, openScene, particlesOf, stateOf, statesOf } from '../support/worlds.js';

/** Cells of 1 m. The sample at a column and a row is at x = column - 16 and z = row - 16. */
const flat = (more) => ({
  type: 'heightfield',
  heights: new Float32Array(33 * 33),
  rows: 33,
  columns: 33,
  scale: [32, 1, 32],
  ...more,
});
/** Sets the square within `half` metres of the middle to one height. */
const plateau = (height, half = 4) => {
  const side = 2 * half + 1;
  return { row: 16 - half, column: 16 - half, rows: side, columns: side, heights: range(side * side).fill(height) };
};
const groundAt = async (world, x, z) =>
  100 - (await world.castRay({ origin: [x, 100, z], direction: [0, -1, 0], types: ['static'] })).distance;
const heightsOf = async (world, ids) => (await statesOf(world, ids)).map(({ position }) => position[1]);
const areAsleep = async (world, ids) => [...(await world.readStatus(ids)).asleep].map(Boolean);

async function onFlat(body = {}, settings = {}) {
  const world = await makeWorld('cpu', settings);
  return { world, ground: world.addBody({ type: 'static', shape: flat(), ...body }) };
}

function randomEdit(random, field, height = 1) {
  const [row, column] = [field.rows, field.columns].map((count) => Math.floor(random() * count));
  const [rows, columns] = [field.rows - row, field.columns - column].map((most) => 1 + Math.floor(random() * most));
  return { row, column, rows, columns, heights: range(rows * columns).map(() => height * (2 * random() - 1)) };
}

function applied(field, { row, column, columns, heights }) {
  const edited = field.heights.slice();
  heights.forEach((height, at) => {
    edited[(row + Math.floor(at / columns)) * field.columns + column + (at % columns)] = height;
  });
  return { ...field, heights: edited };
}

onBothBackends('setHeights', (make) => {
  test('takes a sleeping stack up and down with the ground, and leaves asleep what is elsewhere', async () => {
    const world = await make();
    const ground = world.addBody({ type: 'static', shape: flat() });
    const stack = range(6).map((at) => world.addBody({ shape: box(0.5), position: [0.2, at + 0.5, 0.3] }));
    const far = world.addBody({ shape: box(0.5), position: [12, 0.5, 0] });
    world.step(60);
    expect(await areAsleep(world, [far, ...stack])).not.toContain(false);
    let level = 0;
    for (const height of [7, 7.01, 6.9]) {
      world.setHeights(ground, plateau(height));
      expectNear(await groundAt(world, 3, -3), height, 1e-4);
      const levels = (floor) => range(6).map((at) => floor + at + 0.5);
      expectNear(await heightsOf(world, stack), levels(Math.max(height, level)), 0.01);
      world.step(1);
      expect(await areAsleep(world, [far, ...stack])).toEqual([true, ...stack.map(() => false)]);
      world.step(height === 7 ? 75 : 25);
      expectNear(await heightsOf(world, stack), levels((level = height)), 0.01);
    }
  });

  test('lifts particles, which then rest on the new ground', async () => {
    const world = await make();
    const ground = world.addBody({ type: 'static', shape: flat() });
    const grains = world.addParticles({ count: 2, positions: [1.3, 0.01, 2, 9, 0.01, 0] });
    world.step(5);
    world.setHeights(ground, plateau(2));
    world.step(5);
    const heights = (await particlesOf(world, grains)).map(({ position }) => position[1]);
    expectNear(heights, [2, 0], 0.005);
  });
});

test('an edited field answers rays, and reads back, as one that was made with those heights', async () => {
  const random = seededRandom(4);
  for (const trial of range(30)) {
    let field = randomField(random, { holes: 0.1 * (trial % 2), most: 70 });
    if (trial % 3 === 0) field.heights = new Float32Array(field.heights);
    const [world, fresh] = [await makeWorld('cpu'), await makeWorld('cpu')];
    const ground = world.addBody({ type: 'static', shape: field });
    for (const height of [1, 9, 0.1, 1]) {
      const edit = randomEdit(random, field, height);
      world.setHeights(ground, edit);
      field = applied(field, edit);
    }
    fresh.addBody({ type: 'static', shape: field });
    const rays = {
      origins: range(200).flatMap(() => randomVector(random, 12)),
      directions: range(200).flatMap(() => randomVector(random)),
    };
    expect(world.castRays(rays)).toEqual(fresh.castRays(rays));
    expect(world.getBody(ground).shape).toEqual(field);
    expect(world.toScene()).toEqual(fresh.toScene());
  }
});

test('whatever the shape, the edit and the way up, a body is lifted just clear and never ends up below', async () => {
  const random = seededRandom(5);
  const shapes = [
    sphere(0.3),
    box(1.2, 0.02, 0.05),
    capsule(0.1, 0.9),
    cylinder(0.5, 0.1),
    cone(0.4, 0.5),
    hull(corners([0.5, 0.003, 0.4], [0.2, 0, 0])),
    compound({ shape: box(0.2), position: [1, 0, 0] }, { shape: sphere(0.2), position: [-1, 0, 0] }),
  ];
  for (const trial of range(28)) {
    const pose = { position: randomVector(random, 20), rotation: about(randomVector(random), 6 * random()) };
    const side = trial % 4 === 3 ? -1 : 1;
    const world = worldOn(await engineOf(trial % 5 ? 'cpu' : 'hostile'), {
      world: { gravity: rotate(pose.rotation, [0, -9.81 * side, 0]) },
    });
    const ground = world.addBody({ type: 'static', shape: flat(), ...pose });
    const shape = shapes[trial % shapes.length];
    const position = add(pose.position, rotate(pose.rotation, add([0, 1.6 * side, 0], randomVector(random, 0.3))));
    const id = world.addBody({ shape, position, rotation: about(randomVector(random), 6 * random()) });
    world.step(trial % 2 ? 0 : 50);
    const edit = { ...plateau(0), heights: range(81).map(() => side * (3 + 2 * random())) };
    const before = await stateOf(world, id);
    world.setHeights(ground, edit);
    const after = await stateOf(world, id);
    const [x, , z] = unrotate(pose.rotation, sub(after.position, before.position));
    expectNear([x, z, ...after.velocity], [0, 0, ...before.velocity], 1e-4);
    const surface = { shape: meshOfField(applied(flat(), edit)), ...pose };
    const { depth } = world.collide({ shape, position: after.position, rotation: after.rotation }, surface);
    expectNear(depth, 0, 0.003, `${trial}`);
    world.step(40);
    const origin = (await stateOf(world, id)).position;
    const ray = { origin, direction: rotate(pose.rotation, [0, side, 0]), types: ['static'] };
    if (shape.type !== 'compound') expect(world.castRay(ray), `${trial}`).toBeNull();
  }
});

test('a thin plate that stands stuck in the ground keeps its centre above it when that becomes a slope', async () => {
  const { world, ground } = await onFlat({}, { gravity: [0, 0, 0] });
  const id = world.addBody({ shape: box(0.02, 1, 0.1), position: [0.5, 0.1, 0.5] });
  world.setHeights(ground, { ...plateau(0), heights: range(81).map((at) => 9 + 2 * (at % 9)) });
  expectNear(await heightsOf(world, [id]), [18], 0.01);
  expect((await heightsOf(world, [id]))[0]).toBeGreaterThan(await groundAt(world, 0.5, 0.5));
});

test('ground that rises in every step carries a pile, a point, a character and particles', async () => {
  const { world, ground } = await onFlat();
  const pile = range(8).map((at) => world.addBody({ shape: box(0.3), position: [at % 2, 0.3 + 0.6 * (at >> 1), 0] }));
  const point = world.addBody({ shape: POINT, position: [2, 0.1, 2] });
  const walker = world.addBody({ type: 'kinematic', shape: capsule(0.3, 0.6), position: [-2, 0.92, -2] });
  const grains = world.addParticles({ count: 50, positions: range(50).flatMap((at) => [at / 9 - 3, 0.1, 3]) });
  for (const at of range(90)) {
    world.setHeights(ground, plateau(Math.max(at - 29, 0) / 2));
    world.moveCharacter(walker, { displacement: [0.01, -0.05, 0] });
    world.step();
  }
  const levels = [...range(8).map((at) => 30.3 + 0.6 * (at >> 1)), 30, 30.9];
  expectNear(await heightsOf(world, [...pile, point, walker]), levels, 0.05);
  for (const { position } of await particlesOf(world, grains)) expectNear(position[1], 30, 0.01);
});

test('ground that grows past its old bounds meets what is in the air, or asleep on a shelf', async () => {
  const { world, ground } = await onFlat();
  const shelf = world.addBody({ type: 'static', shape: box(1, 0.1, 1), position: [2, 5, 0] });
  const sleeper = world.addBody({ shape: box(0.5), position: [2, 5.6, 0] });
  world.addBodies({ count: 600, type: 'static', shape: box(0.1), positions: range(600).flatMap((at) => [99, 0, at]) });
  world.step(120);
  const faller = world.addBody({ shape: sphere(0.5), position: [-2, 12, 0] });
  world.setHeights(ground, plateau(3));
  world.step();
  expect(await areAsleep(world, [sleeper])).toEqual([true]);
  world.setHeights(ground, plateau(9));
  expect([...world.overlap({ shape: sphere(0.1), position: [0, 9, 3] })]).toEqual([ground]);
  expectNear(world.surfaceDistance(ground, [0, 1, 0]), 9, 1e-3);
  world.step(120);
  expectNear(await heightsOf(world, [shelf, sleeper, faller]), [5, 9.5, 9.5], 0.01);
});

test('an edit moves nothing that is under the field, in a hole, filtered out, a sensor, or kinematic', async () => {
  const world = await makeWorld('cpu', { gravity: [0, 0, 0] });
  const ground = world.addBody({ type: 'static', shape: flat({ holes: [16 * 32 + 16] }) });
  const ids = [
    { position: [2, -1, 2] },
    { position: [0.5, 0.3, 0.5] },
    { position: [-2, 0.3, 2], mask: 2 },
    { position: [2, 0.3, -2], sensor: true },
    { position: [-2, 0.3, -2], type: 'kinematic' },
  ].map((body) => world.addBody({ shape: sphere(0.3), ...body }));
  const grains = world.addParticles({ count: 2, positions: [3, -1, 3, 0.5, 1, 0.5] });
  const before = [await statesOf(world, ids), await particlesOf(world, grains)];
  world.setHeights(ground, plateau(3));
  expect([await statesOf(world, ids), await particlesOf(world, grains)]).toEqual(before);
});

test('a one-way field, a kinematic one and one with a centre of mass lift too, and a sensor reports', async () => {
  for (const body of [{ oneWay: [0, 1, 0] }, { type: 'kinematic' }, { centerOfMass: [3, 2, 1] }]) {
    const { world, ground } = await onFlat(body);
    const id = world.addBody({ shape: box(0.5), position: [1, 0.5, 0] });
    world.step(60);
    for (const height of [4, 3.5]) {
      world.setHeights(ground, plateau(height));
      world.step(60);
      expectNear(await heightsOf(world, [id, ground]), [height + 0.5, 0], 0.01);
    }
  }
  const { world, ground } = await onFlat({ sensor: true }, { gravity: [0, 0, 0] });
  const id = world.addBody({ shape: box(0.5), position: [0, 2, 0] });
  world.step(60);
  world.setHeights(ground, plateau(2));
  world.step();
  expect([world.readEvents().begin.steps.length, ...(await heightsOf(world, [id]))]).toEqual([1, 2]);
});

test("an edit changes neither another body of that shape, a later one, nor the caller's arrays", async () => {
  for (const isShared of [false, true]) {
    const world = await makeWorld('cpu');
    const [shape, edit] = [flat(), plateau(2)];
    const ground = world.addBody({ type: 'static', shape });
    const addOther = () => world.addBody({ type: 'static', shape, position: [50, 0, 0] });
    const earlier = isShared && addOther();
    const [described, revision] = [world.getBody(ground), world.revision];
    world.setHeights(ground, edit);
    edit.heights.fill(5);
    expect(world.revision).toBeGreaterThan(revision);
    expect([shape, described.shape, world.getBody(earlier || addOther()).shape]).toEqual([flat(), flat(), flat()]);
    expectNear([await groundAt(world, 0, 0), await groundAt(world, 50, 0)], [2, 0], 1e-5);
  }
});

test('snapshots and scenes hold edits, a rollback undoes them bit for bit, and none keeps room', async () => {
  const engine = await engineOf('cpu');
  const world = worldOn(engine, {});
  const grounds = [0, 40].map((x) => world.addBody({ type: 'static', shape: flat(), position: [x, 0, 0] }));
  for (const at of range(6)) world.addBody({ shape: box(0.4), position: [at / 2, 1 + at, 0] });
  const play = (played, height) => {
    for (const ground of grounds) played.setHeights(ground, plateau(height, 2));
    played.step(12);
    return hashOf(played);
  };
  await play(world, 0.1);
  const bytes = world.snapshot();
  const expected = await play(world, 3);
  let capacity;
  for (const at of range(45)) {
    if (at === 5) capacity = engine.backend.heap.capacityOf('geometry');
    world.restore(at % 2 ? bytes : bytes.slice());
    expectNear(await groundAt(world, 40, 0), 0.1, 1e-5);
    expect(await play(world, 3)).toBe(expected);
  }
  expect(engine.backend.heap.capacityOf('geometry')).toBe(capacity);
  expect(await play(await makeWorld('cpu', { snapshot: bytes }), 3)).toBe(expected);
  expectNear(await groundAt(await openScene('cpu', JSON.parse(JSON.stringify(world.toScene()))), 0, 0), 3, 1e-5);
});

test('the debug view draws an edit', async () => {
  const { world, ground } = await onFlat();
  const view = new DebugView(world, { colliders: true });
  for (const height of [2, 1]) {
    world.setHeights(ground, plateau(height));
    view.update();
    const numbers = view.geometry.attributes.position.array.subarray(0, 3 * view.geometry.drawRange.count);
    expect(Math.max(...numbers.filter((_, at) => at % 3 === 1))).toBe(height);
  }
});

test('a small edit of a large field sends a few pages', async () => {
  const engine = await engineOf('cpu');
  const shape = flat({ heights: new Float32Array(1025 * 1025), rows: 1025, columns: 1025 });
  const world = worldOn(engine, { bodies: [{ type: 'static', shape }] });
  const capacity = engine.backend.heap.capacityOf('geometry');
  world.setHeights(world.bodiesIn()[0], plateau(1));
  expect(engine.backend.heap.capacityOf('geometry')).toBe(capacity);
  expect(engine.backend.heap.capacityOf('readSlots')).toBeLessThan(20_000);
});

test('a block past the edge, the wrong number of heights or another shape is refused, and changes nothing', async () => {
  const { world, ground } = await onFlat({ shape: flat({ scale: [32, 1e9, 32] }) });
  const nested = world.addBody({ type: 'static', shape: compound({ shape: flat() }) });
  const before = world.snapshot();
  for (const [id, changes, message] of [
    [ground, { row: 25 }, /row \+ rows/],
    [ground, { column: 25 }, /column \+ columns/],
    [ground, { rows: 8 }, /heights must be a list of rows × columns = 72/],
    [ground, { heights: range(81).fill(1e9, 80) }, /heights\[80\]/],
    [nested, {}, /must be a heightfield, not a compound/],
  ]) {
    expect(() => world.setHeights(id, { ...plateau(0), ...changes })).toThrow(InputError);
    expect(() => world.setHeights(id, { ...plateau(0), ...changes })).toThrow(message);
  }
  expect(world.snapshot()).toEqual(before);
});
