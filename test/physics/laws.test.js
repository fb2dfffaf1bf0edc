/** Seeded property tests of the laws of motion, over random scenes of unequal masses. */
import { expect, test } from 'vitest';
import { randomRotation, seededRandom } from '../../scenes/random.ts';
import { box, ellipsoid, FLOOR, G, sphere, WEIGHTLESS } from '../support/bodies.js';
import { turnBody, UPRIGHT, unturnState } from '../support/frames.js';
import { about, add, expectNear, norm, randomVector, range, rotate, scale, sum, totalsOf } from '../support/maths.js';
import { makeWorld, onBothBackends, record, statesOf } from '../support/worlds.js';

function randomBody(random, position) {
  const sizes = range(3).map(() => 0.25 + 0.25 * random());
  const shape = [box(...sizes), sphere(sizes[0]), ellipsoid(...sizes)][Math.floor(3 * random())];
  return { shape, position, rotation: randomRotation(random), mass: 1000 ** random(), friction: random() };
}

/** Bodies on a lattice that all make for its centre. */
function implosionOf(seed) {
  const random = seededRandom(seed);
  return range(27).map((at) => {
    const position = [at % 3, Math.floor(at / 3) % 3, Math.floor(at / 9)].map((step) => 1.8 * (step - 1));
    const velocity = add(scale(position, -1.5), randomVector(random, 0.3));
    return { ...randomBody(random, position), velocity, angularVelocity: randomVector(random, 2) };
  });
}

async function checkConservation(backend, seed) {
  const world = await makeWorld(backend, WEIGHTLESS);
  const bodies = implosionOf(seed);
  const ids = bodies.map((body) => world.addBody(body));
  const start = await statesOf(world, ids);
  const totals = [start, ...(await record(world, ids, 60))].map((states) => totalsOf(bodies, states));
  const momentum = sum(start.map(({ velocity }, at) => bodies[at].mass * norm(velocity)));
  expect(totals.at(-1).energy).toBeLessThan(0.9 * totals[0].energy);
  for (const [at, each] of totals.slice(1).entries()) {
    expectNear(each.momentum, totals[0].momentum, 2e-4 * momentum, 'momentum');
    expectNear(each.angular, totals[0].angular, 0.01 * momentum, 'angular momentum');
    expect(each.energy - totals[at].energy).toBeLessThan(2e-3 * totals[0].energy);
  }
}

onBothBackends('bodies that collide in space', (_, backend) => {
  test.each(range(backend === 'cpu' ? 12 : 1))(
    'keep their momentum and angular momentum, and gain no energy: seed %d',
    (seed) => checkConservation(backend, seed + 1),
  );
});

// In the last seeds, a heavy body lands on a tumbling stack, or wedges a light one against another.
const HEAP_SEEDS = [...range(32), 79, 104, 132, 163, 180, 247, 286];

test.each(HEAP_SEEDS)('a heap on ice keeps its momentum along the ice, and gains no energy: seed %d', async (seed) => {
  const random = seededRandom(seed + 1);
  const world = await makeWorld('cpu');
  world.addBody({ ...FLOOR, friction: 0 });
  const bodies = range(10).map((at) => randomBody(random, add([0, 1 + 1.8 * at, 0], randomVector(random, 0.03))));
  const ids = bodies.map((body) => world.addBody(body));
  const energies = (await record(world, ids, 150)).map((states) => {
    const { momentum, energy } = totalsOf(bodies, states);
    expectNear([momentum[0], momentum[2]], [0, 0], 1e-3 * sum(bodies.map(({ mass }) => mass)));
    return energy + G * sum(states.map(({ position }, at) => bodies[at].mass * position[1]));
  });
  for (const [at, energy] of energies.slice(1).entries())
    expect(energy - energies[at]).toBeLessThan(2e-3 * energies[0]);
});

/** Slabs of random masses land flat on each other, the top one sliding. Nothing in that is chaotic. */
async function landingOf(seed, turn, usesForces) {
  const random = seededRandom(seed + 1);
  const gravity = rotate(turn, [0, -G, 0]);
  const world = await makeWorld('cpu', { gravity: usesForces ? [0, 0, 0] : gravity, sleep: false });
  world.addBody(turnBody(turn, FLOOR));
  const bodies = range(6).map((at) => ({
    shape: box(1.5 - 0.15 * at, 0.2, 1.5 - 0.15 * at),
    mass: 1000 ** random(),
    friction: 0.3 + 0.6 * random(),
    position: add([0, 0.25 + 0.5 * at, 0], randomVector(random, 0.04)),
    rotation: about([0, 1, 0], 0.1 * random()),
    velocity: [at === 5 ? 0.5 : 0, 0, 0],
  }));
  const ids = bodies.map((body) => world.addBody(turnBody(turn, body)));
  for (let step = 0; step < 90; step++) {
    if (usesForces) ids.forEach((id, at) => world.applyForce(id, scale(gravity, bodies[at].mass)));
    world.step();
  }
  return (await statesOf(world, ids)).map((state) => unturnState(turn, state).position);
}

test.each(range(10))('a scene ends alike when it is turned, or has forces for gravity: seed %d', async (seed) => {
  const turn = randomRotation(seededRandom(100 + seed));
  const plain = await landingOf(seed, UPRIGHT, false);
  plain.forEach((position, at) => expectNear(position[1], 0.2 + 0.4 * at, 3e-3));
  for (const other of [
    await landingOf(seed, turn, false),
    await landingOf(seed, UPRIGHT, true),
    await landingOf(seed, turn, true),
  ])
    other.forEach((position, at) => expectNear(position, plain[at], 5e-3));
});
