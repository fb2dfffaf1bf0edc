import { expect, test } from 'vitest';
import { randomRotation, seededRandom } from '../../scenes/random.ts';
import { box, capsule, compound, cylinder, ellipsoid, G, sphere } from '../support/bodies.js';
import { TURNED, turnBody, UPRIGHT, unturnState } from '../support/frames.js';
import { add, dot, norm, range, rotate, sum, times, unrotate } from '../support/maths.js';
import { gridMesh } from '../support/meshes.js';
import { makeWorld, onBothBackends, statesOf } from '../support/worlds.js';

const GROUNDS = {
  'a box': { shape: box(60, 1, 60), position: [0, -1, 0] },
  'a mesh': { shape: gridMesh(60, 60, () => 0) },
};

/**
 * Each but an ellipsoid lies along y, with the half length `half` between the centres of its ends, and is `radius` thick beyond them.
 * A needle can spin by whole turns in a step, and correcting its position then lifts it a little.
 */
const RODS = {
  'square rods': { shape: box(0.02, 1, 0.02), half: 1, radius: 0 },
  'thin capsules': { shape: capsule(0.02, 1), half: 1, radius: 0.02 },
  needles: { shape: capsule(0.002, 0.2), half: 0.2, radius: 0.002, speed: 4, gain: 0.1 },
  pipes: { shape: cylinder(0.02, 1), half: 1, radius: 0 },
  pencils: { shape: box(0.004, 0.09, 0.004), half: 0.09, radius: 0, speed: 4 },
  cigars: { shape: ellipsoid(0.05, 0.8, 0.05), speed: 8 },
  'flat pebbles': { shape: ellipsoid(0.3, 0.1, 0.2), speed: 8 },
  'spears of three parts': {
    shape: compound(
      { shape: cylinder(0.02, 1) },
      ...[-1, 1].map((y) => ({ shape: sphere(0.03), position: [0, y, 0] })),
    ),
    half: 1,
    radius: 0.03,
  },
};

function energyOf(inertia, { position, rotation, velocity, spin }) {
  const own = unrotate(inertia.rotation, unrotate(rotation, spin));
  return G * position[1] + (dot(velocity, velocity) + sum(own.map((part, k) => inertia.moments[k] * part * part))) / 2;
}

/**
 * Throws rods down through each other. Gives the most that one's energy ever rose beyond what lifts it out of the ground,
 * as a share, and the deepest that each sank.
 */
async function throwRods(backend, name, ground, count, turn = UPRIGHT) {
  const { shape, half, radius, speed = 20 } = RODS[name];
  const random = seededRandom(1);
  const world = await makeWorld(backend, { gravity: rotate(turn, [0, -G, 0]) });
  world.addBody(turnBody(turn, { type: 'static', ...GROUNDS[ground] }));
  const ids = range(count).map(() => {
    const rod = {
      position: [30 * random() - 15, 1.5 + random(), 30 * random() - 15],
      rotation: randomRotation(random),
      velocity: [4 * random() - 2, -speed * (0.25 + 0.75 * random()), 0],
      angularVelocity: [4 * random() - 2, 0, 4 * random() - 2],
    };
    return world.addBody(turnBody(turn, { shape, mass: 1, group: 2, mask: 1, ...rod }));
  });
  const mass = world.getMassProperties(ids[0]);
  const [depths, least] = [ids.map(() => 0), ids.map(() => Infinity)];
  let gain = 0;
  let first;
  for (const _ of range(60)) {
    world.step();
    const states = (await statesOf(world, ids)).map((state) => unturnState(turn, state));
    const energies = states.map((state) => energyOf(mass, state));
    first ??= energies;
    states.forEach(({ position, rotation }, at) => {
      least[at] = Math.min(least[at], energies[at]);
      const up = unrotate(rotation, [0, 1, 0]);
      const reach = shape.radii ? norm(times(shape.radii, up)) : half * Math.abs(up[1]) + radius;
      depths[at] = Math.max(depths[at], reach - position[1]);
      gain = Math.max(gain, (energies[at] - least[at] - G * depths[at]) / first[at]);
    });
  }
  return { gain, depths: depths.toSorted((a, b) => b - a) };
}

async function checkRods(backend, name, ...scene) {
  const { gain, depths } = await throwRods(backend, name, ...scene);
  expect(gain).toBeLessThan(RODS[name].gain ?? 0.01);
  expect(depths[0]).toBeLessThan(0.08);
  expect(depths[Math.floor(depths.length / 20)]).toBeLessThan(0.025);
}

test.each(Object.keys(GROUNDS).flatMap((ground) => Object.keys(RODS).map((name) => [name, ground])))(
  '%s that are thrown at %s gain no energy, and hardly sink in',
  (name, ground) => checkRods('cpu', name, ground, 400),
);

/** Throws chains of three links down, and gives the most that a chain's energy ever rose, as a share. */
async function throwChains(backend, name, type, count) {
  const { shape, half } = RODS[name];
  const random = seededRandom(1);
  const world = await makeWorld(backend);
  world.addBody({ type: 'static', ...GROUNDS['a box'] });
  const chains = range(count).map((at) => {
    const centre = [8 * (at % 10) - 36, 3 * half + 1 + random(), 8 * Math.floor(at / 10) - 36];
    const rotation = randomRotation(random);
    const velocity = [6 * random() - 3, -3 - 10 * random(), 0];
    const along = (y) => add(centre, rotate(rotation, [0, y * half, 0]));
    const links = [-2, 0, 2].map((y) => world.addBody({ shape, mass: 1, position: along(y), rotation, velocity }));
    for (const k of [0, 1]) {
      const ends = {
        ball: { anchor: along(2 * k - 1) },
        hinge: { anchor: along(2 * k - 1), axis: rotate(rotation, [1, 0, 0]) },
        distance: { anchor: along(2 * k - 1.1), anchorB: along(2 * k - 0.9) },
      };
      world.addJoint({ type, a: links[k], b: links[k + 1], ...ends[type] });
    }
    return links;
  });
  const mass = world.getMassProperties(chains[0][0]);
  const least = chains.map(() => Infinity);
  let gain = 0;
  let first;
  for (const _ of range(60)) {
    world.step();
    const ofLinks = (await statesOf(world, chains.flat())).map((state) => energyOf(mass, state));
    const energies = range(count).map((at) => sum(ofLinks.slice(3 * at, 3 * at + 3)));
    first ??= energies;
    energies.forEach((energy, at) => {
      least[at] = Math.min(least[at], energy);
      gain = Math.max(gain, (energy - least[at]) / first[at]);
    });
  }
  return gain;
}

test.each(['square rods', 'needles'].flatMap((name) => ['ball', 'hinge', 'distance'].map((type) => [name, type])))(
  'chains of %s with %s joints gain no energy as they land',
  async (name, type) => expect(await throwChains('cpu', name, type, 100)).toBeLessThan(0.02),
);

onBothBackends('slender bodies', (_, backend) => {
  test('gain no energy as they land in a scene that is turned', () =>
    checkRods(backend, 'square rods', 'a box', 100, TURNED));
});
