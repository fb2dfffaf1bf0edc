/** Small structures with loops are exact, and no structure of joints makes energy. */
import { expect, test } from 'vitest';
import { randomRotation, seededRandom } from '../../scenes/random.ts';
import { box, FLOOR, G } from '../support/bodies.js';
import { TURNED, turnBody, unturnState, UPRIGHT } from '../support/frames.js';
import { gapsOf, isAsleep, loadsOf, positionOf, turnJoint } from '../support/joints.js';
import { add, expectNear, norm, randomVector, range, rotate, scale, sum, totalsOf } from '../support/maths.js';
import { makeWorld as makeWorldOn, onBothBackends, stateOf, statesOf } from '../support/worlds.js';

/** A platform on two arms 2 m long and 1 m apart. On a dynamic base the loop is of bodies, and otherwise through the world. */
async function liftIn(makeWorld, { base, load, turn = UPRIGHT }) {
  const world = await makeWorld({ gravity: rotate(turn, [0, -G, 0]) });
  const body = (options) => world.addBody(turnBody(turn, { group: 2, mask: 1, ...options }));
  const hinge = (a, b, anchor) => world.addJoint(turnJoint(turn, { type: 'hinge', a, b, anchor, axis: [0, 0, 1] }));
  const post = body({ type: base, shape: box(0.2, 0.6, 0.2), mass: 100, position: [0, 0.5, 0] });
  if (base === 'dynamic') world.addJoint({ type: 'fixed', a: post });
  const platform = body({ shape: box(0.5, 0.6, 0.5), mass: load, position: [2.5, 0.5, 0] });
  const [[driven], [, last]] = [0, 1].map((y) => {
    const arm = body({ shape: box(1, 0.05, 0.05), mass: 2, position: [1, y, 0] });
    return [hinge(post, arm, [0, y, 0]), hinge(arm, platform, [2, y, 0])];
  });
  return { world, platform, driven, last };
}

const SERVO = { motor: { position: 0.5, velocity: 2 } };

onBothBackends('a linkage', (makeWorld) => {
  test.each([
    ['dynamic', 2000, TURNED],
    ['static', 2000, UPRIGHT],
  ])('on a %s base lifts %d kg by a servo, and holds it level', async (base, load, turn) => {
    const { world, platform, driven } = await liftIn(makeWorld, { base, load, turn });
    world.setJoint(driven, SERVO);
    world.step(40);
    const { position, velocity } = unturnState(turn, await stateOf(world, platform));
    expectNear(position, [0.5 + 2 * Math.cos(0.5), 0.5 + 2 * Math.sin(0.5), 0], 0.003);
    expect(norm(velocity)).toBeLessThan(0.01);
    expect(Math.max(...(await gapsOf(world)))).toBeLessThan(0.002);
  });
});

const onCpu = (options) => makeWorldOn('cpu', options);

test.each(['static', 'dynamic'])('a lift on a %s base needs the torque that its weights give', async (base) => {
  const needed = (200 * 2 + 2 * 2) * G;
  const angles = [];
  for (const share of [0.98, 1.02]) {
    const { world, driven } = await liftIn(onCpu, { base, load: 200 });
    world.setJoint(driven, { motor: { velocity: 0, maxForce: share * needed } });
    world.step(60);
    angles.push(await positionOf(world, driven));
  }
  expect(angles[0]).toBeLessThan(-0.03);
  expectNear(angles[1], 0, 0.002);
});

test('a lift sleeps once it has arrived, and its platform drops when a hinge is removed', async () => {
  const { world, platform, driven, last } = await liftIn(onCpu, { base: 'dynamic', load: 200 });
  world.setJoint(driven, SERVO);
  world.step(180);
  expect(await isAsleep(world, [platform])).toBe(true);
  world.removeJoint(last);
  world.step(20);
  expect(norm((await stateOf(world, platform)).spin)).toBeGreaterThan(1);
  expectNear(await positionOf(world, driven), 0.5, 0.002);
});

test('a lift that rolls back to before it had a motor goes on as if it never had', async () => {
  const lifts = [0, 1].map(() => liftIn(onCpu, { base: 'static', load: 200 }));
  const [plain, rolled] = await Promise.all(lifts);
  for (const { world } of [plain, rolled]) world.step(5);
  const snapshot = await rolled.world.snapshot();
  rolled.world.setJoint(rolled.driven, SERVO);
  rolled.world.step(5);
  rolled.world.restore(snapshot);
  for (const { world } of [plain, rolled]) world.step(10);
  expect(await statesOf(rolled.world)).toEqual(await statesOf(plain.world));
});

test('a scissor lift of six levels rises to the height that its angle gives', async () => {
  const world = await onCpu();
  const [start, end] = [0.3, 0.8];
  const [x, y] = [Math.cos(start), Math.sin(start)];
  const hinge = (a, b, anchor, motor) => world.addJoint({ type: 'hinge', a, b, anchor, axis: [0, 0, 1], motor });
  const levels = range(6).map((level) =>
    [1, -1].map((side) =>
      world.addBody({
        shape: box(1, 0.05, 0.05),
        mass: level === 5 ? 200 : 5,
        position: [0, 2 * y * level, 0],
        rotation: [0, 0, side * Math.sin(start / 2), Math.cos(start / 2)],
        group: 2,
        mask: 1,
      }),
    ),
  );
  for (const side of [0, 1])
    hinge(levels[0][side], undefined, [0, 0, 0], { position: (end - start) * (1 - 2 * side), velocity: 0.5 });
  for (const level of range(5)) {
    const [below, above] = [levels[level], levels[level + 1]];
    hinge(above[0], above[1], [0, 2 * y * (level + 1), 0]);
    for (const side of [0, 1]) hinge(below[side], above[1 - side], [x * (1 - 2 * side), y * (2 * level + 1), 0]);
  }
  world.step(150);
  expectNear((await stateOf(world, levels[5][0])).position, [0, 10 * Math.sin(end), 0], 0.02);
});

const JOINTS = {
  balls: () => ({ type: 'ball' }),
  cones: (random) => ({ type: 'ball', swing: 0.3 + random(), limits: [-0.5, 0.5] }),
  hinges: () => ({ type: 'hinge' }),
  'hinges with limits': (random) => ({ type: 'hinge', limits: [-random(), random()] }),
};

/** Three to six boxes of 6 to 70 cm and one density, in a ring. The last joint closes it, or is left out. */
function addRing(world, random, centre, { joint, isClosed, velocity }) {
  const count = 3 + Math.floor(4 * random());
  const plane = randomRotation(random);
  const bodies = range(count).map((at) => {
    const half = range(3).map(() => 0.03 * 12 ** random());
    const angle = (2 * Math.PI * at) / count;
    const place = add(rotate(plane, [Math.cos(angle), Math.sin(angle), 0]), randomVector(random, 0.25));
    const mass = 8000 * half[0] * half[1] * half[2];
    return { shape: box(...half), mass, position: add(centre, place), rotation: randomRotation(random), velocity };
  });
  const ids = bodies.map((body) => world.addBody({ ...body, group: 2, mask: 1 }));
  for (const at of range(count - Number(!isClosed))) {
    const next = (at + 1) % count;
    const anchor = scale(add(bodies[at].position, bodies[next].position), 0.5);
    world.addJoint({ ...JOINTS[joint](random), a: ids[at], b: ids[next], anchor, axis: randomVector(random, 1) });
  }
  return { bodies, ids };
}

/** Gives how much each of 100 rings' energy ever rose, as a share, from the most; and the widest that any joint opened. */
async function swingRings(isHung, options) {
  const random = seededRandom(1);
  const world = await onCpu({ sleep: false });
  if (!isHung) world.addBody(FLOOR);
  const rings = range(100).map((at) => {
    const velocity = isHung ? [0, 0, 0] : [3 * random(), -8 * random(), 0];
    const ring = addRing(world, random, [8 * (at % 10) - 36, 4, 8 * Math.floor(at / 10) - 36], {
      ...options,
      velocity,
    });
    if (isHung) world.addJoint({ type: 'ball', a: ring.ids[0], anchor: add(ring.bodies[0].position, [0.2, 0.2, 0]) });
    return { ...ring, least: Infinity, gain: 0 };
  });
  let gap = 0;
  for (const _ of range(120)) {
    world.step();
    gap = Math.max(gap, ...(await gapsOf(world)));
    for (const ring of rings) {
      const states = await statesOf(world, ring.ids);
      const potential = sum(states.map(({ position }, at) => ring.bodies[at].mass * G * position[1]));
      const energy = potential + totalsOf(ring.bodies, states).energy;
      ring.first ??= energy;
      ring.least = Math.min(ring.least, energy);
      ring.gain = Math.max(ring.gain, (energy - ring.least) / ring.first);
    }
  }
  return { gains: rings.map(({ gain }) => gain).toSorted((a, b) => b - a), gap };
}

test.each(
  Object.keys(JOINTS).flatMap((joint) => [
    ['chains', joint, 'swing'],
    ['rings', joint, 'swing'],
    ['rings', joint, 'land'],
  ]),
)('%s of unlike boxes joined by %s hold together and gain next to no energy as they %s', async (form, joint, act) => {
  const { gains, gap } = await swingRings(act === 'swing', { joint, isClosed: form === 'rings' });
  expect(gains[0]).toBeLessThan(0.15);
  expect(gains[3]).toBeLessThan(0.02);
  expect(gap).toBeLessThan(0.02);
});

test('a rigid ring of hinges that has been struck bears only the loads of its spin', async () => {
  const world = await onCpu({ gravity: [0, 0, 0] });
  const { bodies, ids } = addRing(world, seededRandom(3), [0, 0, 0], { joint: 'hinges', isClosed: true });
  world.applyImpulse(ids[0], [0, 20, 20], add(bodies[0].position, [0.2, 0, 0]));
  world.step(5);
  const states = await statesOf(world, ids);
  const pull = sum(bodies.map(({ mass }, at) => 2 * mass * norm(states[at].spin) ** 2));
  expect(Math.max(...(await loadsOf(world)).map(norm))).toBeLessThan(2 * pull);
});
