import { d } from 'typegpu';
import { expect, test } from 'vitest';
import { seededRandom } from '../../scenes/random.ts';
import { Counter } from '../../src/generated/layout.ts';
import { findRuns } from '../../src/backends/cpu/active-blocks.ts';
import { defineData, defineKernel } from '../../src/gameplay/index.ts';
import { ACTIVE_PAIRS } from '../../src/pipeline/commands.ts';
import { box, sphere } from '../support/bodies.js';
import { engineOf, hashOf, wordsOf, worldOn } from '../support/engines.js';
import { norm, range, sub, sum } from '../support/maths.js';
import { statesOf } from '../support/worlds.js';

const SIDE = 40;
const placeOf = (at, y) => [2 * (at % SIDE) - SIDE, y, 2 * (Math.floor(at / SIDE) % SIDE) - SIDE];
const PILLAR = { type: 'compound', children: [0, 1].map((y) => ({ shape: box(0.3), position: [0, y, 0] })) };

/** Posts, cubes that fall asleep on some of them, and a few balls among them. */
function yard(hasCompounds) {
  const random = seededRandom(3);
  const bodies = [
    { type: 'static', shape: box(60, 1, 60), position: [0, -1, 0] },
    ...range(SIDE * SIDE).map((at) => ({
      type: 'static',
      shape: hasCompounds && at % 50 === 7 ? PILLAR : box(0.3),
      position: placeOf(at, 0.3),
    })),
    ...range(128).map((at) => ({ shape: box(0.2), position: placeOf(10 * at, 0.8) })),
    ...range(8).map((at) => ({
      shape: sphere(0.4),
      position: [at - 5, 2, 1],
      velocity: [9 * random(), 0, 9 * random()],
      restitution: 0.8,
    })),
  ];
  return { world: { bounds: { min: [-50, -1, -50], max: [50, 50, 50] } }, bodies };
}

test.each([
  ['cpu', 400],
  ['gpu', 70],
])('bodies step, wake and are found the same with and without the inactive grid (%s)', async (backend, steps) => {
  const engines = [await engineOf(backend), await engineOf(backend)];
  const worlds = engines.map((engine) => worldOn(engine, yard(backend === 'cpu')));
  const ids = worlds[0].bodiesIn();
  const random = seededRandom(5);
  let inactiveGridSteps = 0;
  for (let step = 0; step < steps; step++) {
    const id = ids[1 + Math.floor(random() * (ids.length - 9))];
    const [x, , z] = placeOf(Math.floor(random() * 1280), 0);
    const change = [
      (world) => world.setBody(id, { position: [x + 1, 0.3, z] }),
      (world) => world.removeBody(id),
      (world) => world.addBody({ shape: sphere(0.3), position: [x, 1.5, z], velocity: [0, -20, 0] }),
      (world) => world.setBody(id, { enabled: false }),
      // It is so large that the small bodies must look for it.
      (world) => world.addBody({ shape: sphere(9), position: [x, 9.7, z], velocity: [0, -9, 0], density: 1 }),
    ][step > 45 && step % 4 === 0 && worlds[0].hasBody(id) ? (step / 4) % 5 : -1];
    const origins = range(40).flatMap(() => [100 * random() - 50, 1.5 * random(), 100 * random() - 50]);
    const directions = origins.map((_, at) => (at % 3 === 1 ? 0.1 : 1) * (random() - 0.5));
    const answers = [];
    for (const world of worlds) {
      change?.(world);
      const found = step % 4 === 0 &&
        step > 40 && [
          await world.castRays({ origins, directions }),
          await world.overlap({ shape: sphere(3), position: [x, 0, z] }),
        ];
      world.step();
      answers.push([found, await hashOf(world), await world.readCounts()]);
    }
    expect(answers[0]).toEqual(answers[1]);
    // A world that has been restored starts again with no inactive grid.
    if (step % 10 === 9) worlds[1].restore(await worlds[1].snapshot());
    const [split, plain] = await Promise.all(engines.map((engine) => wordsOf(engine.backend, 'counters')));
    inactiveGridSteps += split.counters[Counter.hasInactiveGrid];
    expect(plain.counters[Counter.hasInactiveGrid]).toBe(0);
  }
  expect(inactiveGridSteps).toBeGreaterThan(steps - 50);
});

const Seen = d.struct({ sum: d.f32 });
const Memory = defineData(Seen);
/** It reads a body that may be inactive, casts a ray among the posts, and counts its contacts. */
const watch = defineKernel({
  params: d.struct({ other: d.u32 }),
  uses: { Memory, Seen },
  wgsl: `let hit = castRay(positionOf(body), vec3f(1, -0.2, 0.1), 9, 0xffffffff);
         var sum = Memory.get(body).sum + hit.distance + positionOf(params.other).x + f32(hit.body % 16);
         for (var contact = firstContact(); contact.found; contact = nextContact()) { sum += 100; }
         Memory.set(Seen(sum));`,
});

test.each(['cpu', 'gpu'])(
  'late particles and kernels do the same with and without the inactive grid (%s)',
  async (backend) => {
    const engines = [await engineOf(backend), await engineOf(backend)];
    const scene = yard(true);
    // The kernel's bodies are a few posts, sleeping cubes and balls.
    for (const at of [500, 900, 1610, 1700, 1730, 1731]) scene.bodies[at].group = 2;
    const worlds = engines.map((engine) => worldOn(engine, scene));
    const ids = worlds[0].bodiesIn();
    const random = seededRandom(7);
    const count = 3000;
    const positions = range(count).flatMap(() => [80 * random() - 40, 1 + 2 * random(), 80 * random() - 40]);
    const velocities = positions.map(() => 4 * random() - 2);
    const changes = {
      100: (world) => world.addParticles({ count, positions, velocities }),
      130: (world) => world.addKernel(watch, { group: 2, params: { other: ids[1200] } }),
      190: (world) => world.setBody(ids[1200], { position: [3, 0.3, 1] }),
      200: (world) => world.setBody(ids[0], { particles: { bounce: 1 } }),
      210: (world) => world.setBody(ids[300], { group: 2 }),
      220: (world) => world.setBody(ids[8], { position: [5, 0.3, 3] }),
      230: (world) => world.removeBody(ids[1400]),
    };
    let inactiveGridSteps = 0;
    for (let step = 0; step < 330; step++) {
      for (const world of worlds) await changes[step]?.(world);
      for (const world of worlds) world.step();
      if (step % 10 === 9) worlds[1].restore(await worlds[1].snapshot());
      if (step > 130)
        inactiveGridSteps += (await wordsOf(engines[0].backend, 'counters')).counters[Counter.hasInactiveGrid];
    }
    const [split, plain] = await Promise.all(
      worlds.map((world) => Promise.all([world.readParticles(1), world.readData(Memory, world.bodiesIn(2))])),
    );
    expect(split).toEqual(plain);
    expect(split[1].sum.filter((total) => total !== 0)).toHaveLength(7);
    expect(split[0].positions.filter((y, at) => at % 3 === 1 && y < 0)).toHaveLength(0);
    expect(inactiveGridSteps).toBeGreaterThan(190);
  },
);

const Near = d.struct({ order: d.u32, count: d.u32, sum: d.u32 });
const Nearby = defineData(Near);
/** `order` is a hash of every neighbour so far, in turn. On one step it pushes them, and spawns. */
const survey = defineKernel({
  params: d.struct({ radius: d.f32 }),
  uses: { Nearby, Near },
  wgsl: `var near = Near(Nearby.get(body).order, 0, 0);
         let here = positionOf(body);
         for (var other = firstNeighbour(here, params.radius, 0xffffffff); other != 0; other = nextNeighbour()) {
           near = Near(31 * near.order + other, near.count + 1, near.sum + other);
           if (stepCount() == 88) { applyImpulseTo(other, vec3f(0, 20, 0), positionOf(other)); }
         }
         if (stepCount() == 88) { spawn(here + vec3f(0, 9, 0), vec4f(0, 0, 0, 1), vec3f()); }
         Nearby.set(near);`,
});

test.each([
  ['cpu', 'one reach', [5], 300],
  ['cpu', 'a reach of a tenth of the radius', [0.5], 95],
  ['cpu', 'two reaches', [2, 8], 95],
  ['gpu', 'one reach', [5], 95],
])('neighbours come in one order with and without the inactive grid (%s, %s)', async (backend, _, reaches, steps) => {
  const engines = [await engineOf(backend), await engineOf(backend)];
  const scene = yard(true);
  const members = [500, 900, 1610, 1700, 1730, 1731];
  for (const at of members) scene.bodies[at].group = 2;
  scene.bodies.splice(1200, 0, { shape: sphere(0.2), group: 4, enabled: false });
  const worlds = engines.map((engine) => worldOn(engine, scene));
  const [ids, watchers] = [worlds[0].bodiesIn(), worlds[0].bodiesIn(2)];
  const radius = 5.1;
  const changes = {
    70: async (world) => {
      for (const reach of reaches) await world.addKernel(survey, { group: 2, spawns: 4, reach, params: { radius } });
    },
    74: (world) => world.setBody(ids[100], { position: [-1.3, 0.3, -15] }),
    78: (world) => world.removeBody(ids[540]),
    82: (world) => world.setBody(ids[860], { enabled: false }),
  };
  const absent = new Set();
  let inactiveGridSteps = 0;
  for (let step = 0; step < steps; step++) {
    for (const world of worlds) await changes[step]?.(world);
    if (step === 82) absent.add(ids[860]);
    const before = step >= 70 && step !== 88 && (await statesOf(worlds[0], worlds[0].bodiesIn()));
    for (const world of worlds) world.step();
    if (step % 10 === 9) worlds[1].restore(await worlds[1].snapshot());
    if (!before) continue;
    inactiveGridSteps += (await wordsOf(engines[0].backend, 'counters')).counters[Counter.hasInactiveGrid];
    const [split, plain] = await Promise.all(worlds.map((world) => world.readData(Nearby, watchers)));
    expect(split).toEqual(plain);
    // A pillar's centre of mass is above its position.
    const centres = before
      .filter(({ id }) => !absent.has(id) && (id !== ids[1200] || step > 88))
      .map(({ id, position }) => {
        const isPillar = scene.bodies[ids.indexOf(id)].shape === PILLAR;
        return { id, centre: position.with(1, position[1] + (isPillar ? 0.5 : 0)) };
      });
    const expected = Array.from(watchers, (watcher) => {
      const own = centres.find(({ id }) => id === watcher).centre;
      return centres.filter(({ id, centre }) => id !== watcher && norm(sub(centre, own)) <= radius).map(({ id }) => id);
    });
    expect([...split.count]).toEqual(expected.map((near) => near.length));
    expect([...split.sum]).toEqual(expected.map((near) => sum(near) >>> 0));
  }
  expect(await hashOf(worlds[0])).toBe(await hashOf(worlds[1]));
  expect((await statesOf(worlds[0], [ids[1200]]))[0].position).not.toEqual([0, 0, 0]);
  expect(inactiveGridSteps).toBeGreaterThan(20);
});

test('skipping the pairs of sleeping bodies changes no result and no event', async () => {
  const engines = [await engineOf('cpu'), await engineOf('cpu')];
  const bodies = [
    { type: 'static', shape: box(60, 1, 60), position: [0, -1, 0] },
    ...range(1200).map((at) => ({
      shape: at % 40 === 7 ? PILLAR : box(0.3),
      position: placeOf(at >> 1, at % 40 === 7 ? 0.9 : 0.3 + 0.6 * (at & 1)),
      events: true,
    })),
    { shape: sphere(0.3), position: [0, 1, 30], restitution: 1 },
  ];
  const worlds = engines.map((engine) => worldOn(engine, { bodies }));
  const ids = worlds[0].bodiesIn();
  const random = seededRandom(9);
  let skippingSteps = 0;
  for (let step = 0; step < 500; step++) {
    const at = 1 + Math.floor(random() * 1199);
    const [x, , z] = placeOf(at >> 1, 0);
    const change = [
      (world) => world.addBody({ shape: sphere(0.3), position: [x, 2, z], velocity: [0.1, -5, 0] }),
      (world) => world.removeBody(ids[at]),
      (world) => world.setBody(ids[at], { position: [x + 0.9, 2, z] }),
      (world) => world.addJoint({ type: 'ball', a: ids[at], b: ids[at + 1] }),
    ][step > 120 && step % 23 === 0 && worlds[0].hasBody(ids[at]) ? (step / 23) % 4 : -1];
    const answers = [];
    for (const world of worlds) {
      change?.(world);
      world.step();
      answers.push([await world.readEvents(), await hashOf(world), await world.readCounts()]);
    }
    expect(answers[0]).toEqual(answers[1]);
    if (step % 10 === 9) worlds[1].restore(await worlds[1].snapshot());
    const { counters } = await wordsOf(engines[0].backend, 'counters');
    skippingSteps += findRuns(counters, ACTIVE_PAIRS.activeBlocks, counters[Counter.pairs], []);
  }
  expect(skippingSteps).toBeGreaterThan(200);
});
