/** The midphase and contact reduction for compounds. */
import { expect, test } from 'vitest';
import { randomRotation, seededRandom } from '../../scenes/random.ts';
import { Counter } from '../../src/generated/layout.ts';
import { box, capsule, compound, corners, FLOOR, G, hull, PLANE, sphere, WEIGHTLESS } from '../support/bodies.js';
import { engineOf, hashOf, wordsOf, worldOn } from '../support/engines.js';
import { compose } from '../support/frames.js';
import { about, add, expectNear, randomVector, range, rotate, sub, sum, unrotate } from '../support/maths.js';
import { gridMesh } from '../support/meshes.js';
import { makeWorld as makeWorldOn, onBothBackends, stateOf, statesOf } from '../support/worlds.js';

/** A square of boxes, `count` to a side, with its top at y = 0. */
function voxels(width, count, own = () => ({})) {
  const across = (at) => (width * (at + 0.5)) / count - width / 2;
  const children = range(count * count).map((at) => {
    const position = [across(at % count), -0.1, across(Math.floor(at / count))];
    return { shape: box(width / count / 2, 0.1, width / count / 2), position, ...own(position) };
  });
  return { type: 'compound', children };
}

onBothBackends('compounds', (makeWorld) => {
  test('have one entry in the broad phase, and carry a crate on a few contacts however many children it covers', async () => {
    const world = await makeWorld();
    const counts = [3, 20];
    const floors = counts.map((count, at) =>
      world.addBody({ type: 'static', shape: voxels(1.5, count), position: [5 * at, 0, 0] }),
    );
    const crates = counts.map((_, at) => world.addBody({ shape: box(0.5), position: [5 * at, 0.52, 0], mass: 10 }));
    world.step(25);
    expect([...(await world.readVolumes()).bodies]).toEqual([...floors, ...crates].toSorted());
    const { bodies, forces } = await world.contacts();
    for (const [at, crate] of crates.entries()) {
      const own = [...forces].filter((_, contact) => bodies.subarray(2 * contact, 2 * contact + 2).includes(crate));
      expect(own.length).toBeLessThanOrEqual(5);
      expectNear(sum(own), 10 * G, 0.5);
      expectNear((await stateOf(world, crate)).position, [5 * at, 0.5, 0], 1e-3);
    }
  });
});

test.each([
  ['a box', FLOOR],
  ['a plane', { type: 'static', shape: PLANE }],
  ['a mesh', { type: 'static', shape: gridMesh(6, 30) }],
  ...[2, 2.74, 3.48].map((angle) => ['a compound', { type: 'static', shape: voxels(12, 40) }, angle]),
])(
  'a slab of 64 children slides on %s as far as friction lets it, on its side, and sleeps',
  async (_, floor, angle = 2) => {
    const turn = about([1, 2, 3], angle);
    const world = await makeWorldOn('cpu', { gravity: rotate(turn, [0, -G, 0]) });
    world.addBody({ ...floor, position: rotate(turn, floor.position ?? [0, 0, 0]), rotation: turn, friction: 0.2 });
    const [position, velocity] = [rotate(turn, [-2, 0.2, 0]), rotate(turn, [4, 0, 0])];
    const id = world.addBody({ shape: voxels(1, 8), position, rotation: turn, velocity, friction: 0.2 });
    for (let step = 0; step < 200; step++) {
      world.step();
      expect(world.readCounts().contacts).toBeLessThanOrEqual(10);
    }
    expectNear(unrotate(turn, (await stateOf(world, id)).position), [16 / (0.4 * G) - 2, 0.2, 0], 0.04);
    expect(world.readStatus([id]).asleep[0]).toBe(1);
  },
);

test('children of different materials keep their own contacts', async () => {
  const world = await makeWorldOn('cpu');
  // Only a strip under the middle of the crate has friction, and none of the widest points is there.
  const own = ([, , z]) => (Math.abs(z) < 0.1 ? { friction: 1, surfaceVelocity: [0.1, 0, 0] } : { friction: 0 });
  world.addBody({ type: 'static', shape: voxels(2, 20, own) });
  const id = world.addBody({ shape: box(0.5, 0.1, 0.5), position: [0, 0.1, 0] });
  world.step(60);
  expectNear((await stateOf(world, id)).velocity, [0.1, 0, 0], 0.01);
});

test('when the children that carry a crate go, those that were redundant take over', async () => {
  const world = await makeWorldOn('cpu');
  const floor = world.addBody({ type: 'static', shape: voxels(1, 9) });
  const id = world.addBody({ shape: box(0.5, 0.1, 0.5), position: [0, 0.1, 0], events: true });
  world.step(60);
  world.readEvents();
  for (let round = 0; round < 3; round++) {
    const { bodies, children } = world.contacts();
    for (const child of children.filter((_, at) => bodies[at] === floor)) world.removeChild(floor, child);
    world.step();
    expectNear((await stateOf(world, id)).position, [0, 0.1, 0], 1e-3);
  }
  expect(world.readEvents().end.steps).toHaveLength(0);
});

test.each([0.02, 3])('a crate and a ball cross the seams of a dynamic compound at %d m/s', async (speed) => {
  const world = await makeWorldOn('cpu');
  world.addBody(FLOOR);
  world.addBody({ shape: voxels(8, 8), position: [0, 0.2, 0] });
  const options = { friction: 0, canSleep: false };
  const ids = [box(0.25), sphere(0.25)].map((shape, at) =>
    world.addBody({ shape, position: [[-0.25, -0.005][at], 0.4496, 2 * at + 0.5], ...options }),
  );
  world.step(20);
  world.setBodies(ids, { velocity: [speed, 0, 0] });
  world.step(60);
  for (const { velocity } of await statesOf(world, ids)) expectNear(velocity, [speed, 0, 0], speed / 50);
});

test.each([1, 2, 3])(
  'every two parts that overlap have a contact, as bodies tumble and are edited (%d)',
  async (seed) => {
    const random = seededRandom(seed);
    const size = [0.05, 1, 20][seed - 1];
    const pick = (list) => list[Math.floor(random() * list.length)];
    const shapes = [
      box(0.6 * size, 0.1 * size, 0.1 * size),
      sphere(0.2 * size),
      capsule(0.1 * size, 0.3 * size),
      hull(corners([0.1 * size, 0.2 * size, 0.3 * size])),
    ];
    // Sensors feel no impulse, so they pass through each other, and each child reports for itself.
    const someChild = () => ({
      shape: pick(shapes),
      position: randomVector(random, 1.5 * size),
      rotation: randomRotation(random),
      sensor: true,
    });
    const world = await makeWorldOn('cpu', WEIGHTLESS);
    const bodies = ['static', 'kinematic', 'dynamic'].map((type) => {
      const children = range(12).map(someChild);
      const position = type === 'static' ? [0, 0, 0] : randomVector(random, 3 * size);
      const motion = { velocity: position.map((x) => -x), angularVelocity: randomVector(random, 2) };
      const id = world.addBody({ type, shape: compound(...children), position, ...motion });
      return { id, children: new Map(children.entries()) };
    });
    const touching = new Set();
    let overlaps = 0;
    for (let step = 0; step < 100; step++) {
      const { id, children } = pick(bodies);
      if (step % 3 === 0) {
        const [gone, child] = [pick([...children.keys()]), someChild()];
        world.removeChild(id, gone);
        children.delete(gone);
        children.set(world.addChild(id, child), child);
      }
      const states = await statesOf(world);
      const placed = bodies.flatMap((body, at) =>
        Array.from(body.children, ([number, { shape, position, rotation }]) => ({
          id: body.id,
          number,
          at: {
            shape,
            position: add(states[at].position, rotate(states[at].rotation, position)),
            rotation: compose(states[at].rotation, rotation),
          },
        })),
      );
      world.step();
      const { begin, end } = world.readEvents();
      const keysOf = ({ bodies: ids, children: numbers }) =>
        range(ids.length / 2).map(
          (at) => `${ids[2 * at]} ${ids[2 * at + 1]} ${numbers[2 * at]} ${numbers[2 * at + 1]}`,
        );
      for (const key of keysOf(begin)) touching.add(key);
      for (const key of keysOf(end)) expect(touching.delete(key)).toBe(true);
      const pairs = placed.flatMap((a) => placed.filter((b) => a.id < b.id).map((b) => [a, b]));
      const near = pairs.filter(([a, b]) => Math.hypot(...sub(a.at.position, b.at.position)) < 1.5 * size);
      world.collidePairs(near.map(([a, b]) => [a.at, b.at])).forEach(({ depth }, at) => {
        const [a, b] = near[at];
        if (depth > 1e-3 * size) expect(touching).toContain(`${a.id} ${b.id} ${a.number} ${b.number}`);
        overlaps += depth > 0;
      });
    }
    expect(overlaps).toBeGreaterThan(100);
  },
);

test('a long compound that topples on to rough ground does not sink in', async () => {
  const world = await makeWorldOn('cpu');
  const random = seededRandom(6);
  const rocks = range(60).map((at) => ({
    shape: box(0.1, 0.1, 1),
    position: [0.15 * at - 1, -0.11 + 0.01 * random(), 0],
    rotation: about([0, 0, 1], 0.2 * (random() - 0.5)),
  }));
  world.addBody({ type: 'static', shape: compound(...rocks) });
  const links = range(24).map((at) => ({ shape: box(0.15), position: [0, 0.3 * at + 0.15, 0] }));
  const id = world.addBody({ shape: compound(...links), position: [0, 0.09, 0], rotation: about([0, 0, 1], -0.5) });
  for (let step = 0; step < 150; step++) {
    world.step();
    expect(Math.max(...world.contacts().depths)).toBeLessThan(0.008);
  }
  expectNear(rotate((await stateOf(world, id)).rotation, [0, 1, 0]), [1, 0, 0], 0.02);
});

test('a fast ball meets the thin child on its path, and pairs with few others', async () => {
  const world = await makeWorldOn('cpu', WEIGHTLESS);
  world.addBody({ type: 'static', shape: voxels(8, 40) });
  const id = world.addBody({ shape: sphere(0.03), position: [0.1, 9.5, 0.1], velocity: [0, -200, 0] });
  for (let step = 0; step < 5; step++) {
    world.step();
    expect(world.readCounts().pairs).toBeLessThan(10);
  }
  expectNear((await stateOf(world, id)).position, [0.1, 0.03, 0.1], 2e-3);
});

test("a child's own filter holds where its body's would refuse, from the start or once it is added", async () => {
  const world = await makeWorldOn('cpu');
  world.addBody({ ...FLOOR, group: 2 });
  const [ghost, foot] = [{ shape: box(0.2) }, { shape: box(0.2), position: [0, 0.5, 0], mask: 2 }];
  const ids = [compound(ghost, foot), compound(ghost)].map((shape, at) =>
    world.addBody({ shape, position: [3 * at, 0.2, 0], mask: 1, lockRotation: true }),
  );
  world.step(5);
  world.addChild(ids[1], foot);
  world.step(60);
  for (const { position } of await statesOf(world, ids)) expectNear(position[1], -0.3, 2e-3);
});

test('a joint keeps the parts of its bodies from colliding, but not from sensing', async () => {
  const world = await makeWorldOn('cpu', WEIGHTLESS);
  const a = world.addBody({ shape: compound({ shape: box(0.5) }, { shape: box(0.2), sensor: true }) });
  const b = world.addBody({ shape: voxels(1, 3), position: [-3, 0.1, 0], velocity: [4, 0, 0] });
  const joint = world.addJoint({ type: 'slider', a, b, axis: [1, 0, 0] });
  world.step(45);
  expectNear((await stateOf(world, b)).position, [0, 0.1, 0], 1e-3);
  expect(world.readEvents().begin.children[0]).toBe(1);
  world.removeJoint(joint);
  world.step();
  expect(world.readCounts().contacts).toBeGreaterThan(0);
});

test('steps skip the parts of a large static compound, even as it is edited, and it can still be moved', async () => {
  const engine = await engineOf('cpu');
  const ball = { shape: sphere(0.2), position: [0, 0.2, 0], velocity: [1, 0, 0], canSleep: false };
  const world = worldOn(engine, { bodies: [ball, { type: 'static', shape: voxels(60, 60) }] });
  const [id, floor] = world.bodiesIn();
  const heightAt = (x) => 5 - (world.castRay({ origin: [x, 5, 20.5], direction: [0, -1, 0] })?.distance ?? NaN);
  world.step(60);
  world.removeChild(floor, 50 * 60 + 50);
  world.step(2);
  const { counters } = wordsOf(engine.backend, 'counters');
  expect([counters[Counter.hasInactiveGrid], counters[Counter.activeBlockCount]]).toEqual([1, 2]);
  expect(world.readCounts().pairs).toBeLessThan(6);
  expect(heightAt(20.5)).toBeNaN();
  expectNear([heightAt(-20), (await stateOf(world, id)).position[1]], [0, 0.2], 1e-3);
  world.setBody(floor, { position: [0, -1, 0] });
  expectNear(heightAt(-20), -1, 1e-5);
  world.step(60);
  expectNear((await stateOf(world, id)).position[1], -0.8, 1e-3);
});

test('a tree that grows one child at a time stays shallow, and gives its nodes back', async () => {
  const world = await makeWorldOn('cpu');
  const id = world.addBody({ type: 'static', shape: box(0.5) });
  const { heights } = world.state.bodies.parts.trees;
  for (let at = 1; at < 2048; at++) {
    world.addChild(id, { shape: box(0.5), position: [at, 0, 0] });
    if (at >= 1024) world.removeChild(id, at - 1024);
  }
  expect(Math.max(...heights)).toBeLessThanOrEqual(15);
  expect(heights.length).toBeLessThanOrEqual(2 * 1025);
});

test('results depend neither on the order of invocations, nor on how the trees were built', async () => {
  const random = seededRandom(4);
  const slabs = range(6).map((at) => ({
    shape: voxels(1, 4),
    position: add([0, 0.3 + 0.3 * at, 0], randomVector(random, 0.04)),
    angularVelocity: randomVector(random, 1),
  }));
  const scene = { bodies: [{ type: 'static', shape: voxels(3, 12) }, ...slabs] };
  const worlds = [await engineOf('cpu'), await engineOf('hostile')].map((engine) => worldOn(engine, scene));
  for (let round = 0; round < 12; round++) {
    if (round === 6) worlds.push(await makeWorldOn('cpu', { snapshot: worlds[0].snapshot().slice() }));
    for (const world of worlds) {
      const ids = world.bodiesIn();
      world.removeChild(ids[0], 60 + round);
      world.setChild(ids[1 + (round % 6)], round, { position: [0.1 * round - 0.5, -0.1, 0.6] });
      world.step(5);
    }
  }
  expect(new Set(await Promise.all(worlds.map(hashOf))).size).toBe(1);
});
