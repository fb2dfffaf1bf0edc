import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../scenes/random.ts';
import {
  box,
  capsule,
  compound,
  corners,
  cylinder,
  ellipsoid,
  FLOOR,
  G,
  hull,
  sphere,
  WEIGHTLESS,
} from '../support/bodies.js';
import { about, expectNear, norm, randomVector, range, rotate, scale, unrotate } from '../support/maths.js';
import { gridMesh } from '../support/meshes.js';
import { makeWorld, onBothBackends, particlesOf, record, stateOf, statesOf } from '../support/worlds.js';

const UP = [0, 1, 0];
const TURNED = about([1, -2, 0.7], 2);
const slope = (angle) => ({ gravity: [G * Math.sin(angle), -G * Math.cos(angle), 0] });
const CRATE = { shape: box(0.5, 0.2, 0.5), position: [0, 0.2, 0] };

/** Each has its top at y = 0. */
const PLATFORMS = {
  box: compound({ shape: box(4, 0.05, 4), position: [0, -0.05, 0] }),
  hull: hull(corners([4, 0.05, 3], [0.5, -0.05, 0])),
  mesh: gridMesh(4, 40),
};
/** Each has its bottom at y = -0.5. */
const JUMPERS = {
  ball: sphere(0.5),
  cube: box(0.5),
  capsule: compound({ shape: capsule(0.5, 0.2), rotation: about([1, 0, 0], Math.PI / 2) }),
  tower: compound(...[-0.375, -0.125, 0.125, 0.375].map((y) => ({ shape: box(0.4, 0.125, 0.4), position: [0, y, 0] }))),
};

describe('static friction', () => {
  const material = { friction: 0.2, staticFriction: 0.6 };

  test.each([
    [0.57, 0, 0],
    [0.63, 0, 1],
    [0.4, 1, 1],
  ])(
    'at a slope of %f from %f m/s, a crate stays or slides by its kinetic friction',
    async (tangent, speed, slides) => {
      const angle = Math.atan(tangent);
      const world = await makeWorld('cpu', { ...slope(angle), sleep: false });
      world.addBody({ ...FLOOR, ...material });
      const id = world.addBody({ ...CRATE, ...material, velocity: [speed, 0, 0] });
      world.step(30);
      const before = (await stateOf(world, id)).velocity[0];
      world.step(60);
      const gain = (await stateOf(world, id)).velocity[0] - before;
      expectNear(gain, slides * G * (Math.sin(angle) - 0.2 * Math.cos(angle)), 0.01);
    },
  );

  test.each([1, 1.03, 1.06, 2.5])('a crate sent up a slope at %f m/s sticks where it stops', async (speed) => {
    const angle = Math.atan(0.45);
    const world = await makeWorld('cpu', slope(angle));
    world.addBody({ ...FLOOR, ...material });
    const id = world.addBody({ ...CRATE, ...material, velocity: [-speed, 0, 0] });
    world.step(120);
    const distance = speed ** 2 / (2 * G * (Math.sin(angle) + 0.2 * Math.cos(angle)));
    expectNear((await stateOf(world, id)).position[0], -distance, 0.01);
  });
});

describe('combine rules', () => {
  test.each([
    [undefined, undefined, 0.4, 0.8],
    ['average', 'multiply', 0.5, 0.5],
    ['max', 'min', 0.2, 0.2],
    ['multiply', 'max', 0.8, 0.8],
    [undefined, 'multiply', 0.16, 0.16],
  ])(
    '%s with %s mixes 0.2 and 0.8 to a friction of %f and a restitution of %f',
    async (first, second, friction, restitution) => {
      const world = await makeWorld('cpu');
      world.addBody({ ...FLOOR, friction: 0.2, restitution: 0.2, frictionCombine: first, restitutionCombine: first });
      const crate = world.addBody({ ...CRATE, friction: 0.8, frictionCombine: second, velocity: [5, 0, 0] });
      const falling = { shape: sphere(0.5), position: [0, 1, 9], velocity: [0, -5, 0], gravityScale: 0 };
      const ball = world.addBody({ ...falling, restitution: 0.8, restitutionCombine: second });
      world.step(30);
      const [slid, bounced] = await statesOf(world, [crate, ball]);
      expectNear([slid.velocity[0], bounced.velocity[1]], [5 - (friction * G) / 2, 5 * restitution], 0.02);
    },
  );

  test('leave the walls of the bounds frictionless', async () => {
    const world = await makeWorld('cpu', { bounds: { min: [-9, 0, -9], max: [9, 9, 9], restitution: 0 } });
    const id = world.addBody({ ...CRATE, frictionCombine: 'max', staticFriction: 1, velocity: [2, 0, 0] });
    world.step(30);
    expectNear((await stateOf(world, id)).velocity, [2, 0, 0], 1e-3);
  });
});

describe('a conveyor', () => {
  test.each(Object.keys(PLATFORMS))(
    'made of a turned %s wakes a crate, carries it, and lets it sleep when stopped',
    async (name) => {
      const world = await makeWorld('cpu', { gravity: rotate(TURNED, [0, -G, 0]) });
      const belt = world.addBody({ type: 'static', shape: PLATFORMS[name], rotation: TURNED });
      const id = world.addBody({ ...CRATE, position: rotate(TURNED, CRATE.position), rotation: TURNED });
      const isAsleepAfter = async (steps) => (world.step(steps), (await world.readStatus([id])).asleep[0]);
      const velocity = async () => unrotate(TURNED, (await stateOf(world, id)).velocity);
      expect(await isAsleepAfter(90)).toBe(1);
      world.setBody(belt, { surfaceVelocity: [1.2, 5, 1.6] });
      world.step(12);
      expectNear(await velocity(), scale([0.6, 0, 0.8], 0.5 * G * 0.2), 0.02);
      world.step(24);
      expectNear(await velocity(), [1.2, 0, 1.6], 0.01);
      world.setBody(belt, { surfaceVelocity: [0.002, 0, 0] });
      expect(await isAsleepAfter(150)).toBe(0);
      world.setBody(belt, { surfaceVelocity: null });
      expect(await isAsleepAfter(120)).toBe(1);
    },
  );

  test('that is dynamic recoils from its load, and keeps their momentum', async () => {
    const world = await makeWorld('cpu');
    world.addBody({ ...FLOOR, position: [0, -1.2, 0], friction: 0 });
    const belt = world.addBody({ shape: box(4, 0.1, 2), position: [0, -0.1, 0], mass: 30, surfaceVelocity: [1, 0, 0] });
    const crate = world.addBody({ ...CRATE, mass: 10 });
    world.step(60);
    expectNear(
      (await statesOf(world, [belt, crate])).map(({ velocity }) => velocity[0]),
      [-0.25, 0.75],
      0.005,
    );
  });

  test('carries a character, and particles that it drags', async () => {
    const world = await makeWorld('cpu');
    world.addBody({ ...FLOOR, rotation: about(UP, Math.PI / 2), surfaceVelocity: [3, 0, 0], particles: { drag: 1 } });
    const id = world.addBody({ type: 'kinematic', shape: capsule(0.3, 0.5), position: [0, 0.81, 0] });
    expectNear((await world.moveCharacter(id, { displacement: [0, -0.01, 0] })).position, [0, 0.81, -0.05], 1e-3);
    const handle = world.addParticles({ count: 1, positions: [5, 0.01, 0] });
    world.step(20);
    expectNear((await particlesOf(world, handle))[0].velocity, [0, 0, -3], 1e-3);
  });
});

describe.each(Object.keys(PLATFORMS))('a one-way %s', (name) => {
  const platform = { type: 'static', shape: PLATFORMS[name], oneWay: UP };

  /** The heights and velocities along the platform's y, of a body thrown up from below to a peak. */
  async function jump(shape, peak, rotation) {
    const world = await makeWorld('cpu', { gravity: rotate(rotation, [0, -G, 0]) });
    world.addBody({ ...platform, rotation, events: true });
    const speed = Math.sqrt(2 * G * (peak + 1));
    const id = world.addBody({
      shape,
      rotation,
      position: rotate(rotation, [0.03, -1, 0.02]),
      velocity: rotate(rotation, [0, speed, 0]),
    });
    const states = (await record(world, [id], 90)).map(([state]) => state);
    const isFree = states.map(
      ({ velocity }, step) => Math.abs(unrotate(rotation, velocity)[1] - speed + (G * (step + 1)) / 60) < 1e-3,
    );
    const { begin } = await world.readEvents();
    return {
      freeSteps: isFree.lastIndexOf(true) + 1,
      end: unrotate(rotation, states.at(-1).position),
      begins: [...begin.steps],
      speed,
    };
  }

  test.each(Object.keys(JUMPERS))('lets a %s through from behind with no event, then holds it', async (jumper) => {
    for (const [peak, rotation] of [
      [0.53, about(UP, 0)],
      [1.2, TURNED],
    ]) {
      const { freeSteps, end, begins, speed } = await jump(JUMPERS[jumper], peak, rotation);
      const landing = 60 * (speed / G + Math.sqrt((2 * (peak - 0.5)) / G));
      expectNear([freeSteps, ...begins], [landing, landing], 2);
      expectNear(end, [0.03, 0.5, 0.02], 0.01);
    }
  });

  test.each(Object.keys(JUMPERS))('lets a %s that does not clear it fall back untouched', async (jumper) => {
    for (const peak of [-0.27, -0.2, 0.02, 0.1, 0.3, 0.44])
      expect(await jump(JUMPERS[jumper], peak, TURNED), `${peak}`).toMatchObject({ freeSteps: 90, begins: [] });
  });

  test('stops bullets, rays, shape casts and particles from the front only', async () => {
    const world = await makeWorld('cpu', WEIGHTLESS);
    const id = world.addBody({ ...platform, rotation: TURNED });
    for (const side of [1, -1]) {
      const [origin, direction] = [rotate(TURNED, [0.13, 2 * side, 0.21]), rotate(TURNED, [0, -side, 0])];
      const ray = await world.castRay({ origin, direction });
      const cast = await world.castShape({ shape: sphere(0.25), position: origin, direction });
      if (side < 0) expect([ray, cast]).toEqual([null, null]);
      else expectNear([ray.body, ray.distance, cast.distance], [id, 2, 1.75], 1e-3);
      const handle = world.addParticles({ count: 1, positions: origin, velocities: scale(direction, 7) });
      const bullet = world.addBody({
        shape: sphere(0.05),
        position: rotate(TURNED, [side, 2 * side, 1]),
        velocity: scale(direction, 200),
      });
      world.step(30);
      const ends = [await stateOf(world, bullet), (await particlesOf(world, handle))[0]];
      expectNear(
        ends.map(({ position }) => unrotate(TURNED, position)[1]),
        side > 0 ? [0.05, 0] : [98, 1.5],
        0.01,
      );
    }
    expect([...(await world.overlap({ shape: sphere(0.1), position: rotate(TURNED, [0, -0.08, 0]) }))]).toEqual([id]);
  });

  test('lets a ball that is struck hard within a step through from behind only', async () => {
    for (const side of [1, -1]) {
      const world = await makeWorld('cpu', WEIGHTLESS);
      world.addBody(platform);
      const id = world.addBody({ shape: sphere(0.05), position: [0.13, 0.6 * side, 0.21], restitution: 1 });
      world.addBody({
        shape: sphere(0.05),
        position: [0.13, 0.8 * side, 0.21],
        velocity: [0, -100 * side, 0],
        restitution: 1,
      });
      world.step(2);
      expect((await stateOf(world, id)).position[1]).toBeGreaterThan(side > 0 ? 0 : 2);
    }
  });

  test('holds a loaded crate that slides over it, and drops it when turned over', async () => {
    const world = await makeWorld('cpu');
    const floor = world.addBody({ ...platform, friction: 0 });
    const id = world.addBody({ ...CRATE, mass: 10, velocity: [1, 0, 0.5] });
    world.addBody({ ...CRATE, position: [0, 0.6, 0], mass: 1000, velocity: [1, 0, 0.5] });
    world.step(90);
    expectNear((await stateOf(world, id)).position, [1.5, 0.2, 0.75], 0.02);
    world.setBody(floor, { oneWay: [0, -1, 0] });
    world.step(10);
    expect(norm((await stateOf(world, id)).velocity)).toBeGreaterThan(1.5);
  });

  test.each([
    [0.3, -2.3],
    [0.7, -2.3],
    [1.2, 0.81],
  ])('lets a character rise through it to %f m, and come down to %f m', async (peak, rest) => {
    const world = await makeWorld('cpu');
    world.addBody(platform);
    const id = world.addBody({ type: 'kinematic', shape: capsule(0.3, 0.5), position: [0.03, -1, 0.02] });
    const move = async (steps, rise) => {
      for (let step = 0; step < steps; step++) {
        await world.moveCharacter(id, { displacement: [0, rise / steps, 0] });
        world.step();
      }
      return (await stateOf(world, id)).position;
    };
    expectNear(await move(25, peak + 1), [0.03, peak, 0.02], 0.011);
    expectNear(await move(30, -2.3 - peak), [0.03, rest, 0.02], 0.002);
  });
});

test('a one-way wall stops what slides at its front, and lets what comes from behind slide on', async () => {
  const world = await makeWorld('cpu');
  world.addBody({ ...FLOOR, friction: 0 });
  world.addBody({ type: 'static', shape: box(0.1, 2, 9), oneWay: [1, 0, 0] });
  const ids = [1, -1].map((side) =>
    world.addBody({ ...CRATE, position: [2 * side, 0.2, side], velocity: [-2 * side, 0, 0] }),
  );
  world.step(120);
  expectNear(
    (await statesOf(world, ids)).map(({ position }) => position[0]),
    [0.6, 2],
    0.002,
  );
});

test('a body lands on the lower floor of a one-way mesh while its top is through the upper one', async () => {
  const world = await makeWorld('cpu');
  const { vertices, indices } = gridMesh(5, 10);
  const shape = {
    type: 'mesh',
    vertices: [...vertices, ...Array.from(vertices, (value, at) => (at % 3 === 1 ? 1.5 : value))],
    indices: [...indices, ...Array.from(indices, (index) => index + vertices.length / 3)],
  };
  world.addBody({ type: 'static', shape, oneWay: UP });
  const id = world.addBody({ shape: box(0.3, 1, 0.3), position: [0, 1.2, 0], velocity: [0, 2, 0] });
  world.step(90);
  expectNear((await stateOf(world, id)).position, [0, 1, 0], 0.005);
});

test('a rising one-way lift picks up a falling crate, character and particle', async () => {
  const world = await makeWorld('cpu');
  world.addBody({ type: 'kinematic', shape: PLATFORMS.mesh, oneWay: UP, velocity: [0, 4, 0] });
  const crate = world.addBody({ ...CRATE, position: [2, 1, 0] });
  const character = world.addBody({ type: 'kinematic', shape: capsule(0.3, 0.5), position: [0, 2.03, 0] });
  const handle = world.addParticles({ count: 1, positions: [2, 0.5, 2] });
  for (let step = 0; step < 45; step++) {
    await world.moveCharacter(character, { displacement: [0, -0.1, 0] });
    world.step();
  }
  const riders = [...(await statesOf(world, [crate, character])), ...(await particlesOf(world, handle))];
  expectNear(
    riders.map(({ position }) => position[1]),
    [3.2, 3.81, 3],
    0.005,
  );
});

test.each([1, 0.15])(
  'tumbling bodies of size %f that are thrown up through one-way hills all stay on top',
  async (size) => {
    const random = seededRandom(7);
    const world = await makeWorld('cpu');
    const heightAt = (x, z) => 0.5 * Math.sin(x) * Math.cos(z);
    world.addBody({ type: 'static', shape: gridMesh(30, 120, heightAt), oneWay: UP });
    const bar = box(0.5 * size, 0.1 * size);
    const shapes = [
      bar,
      sphere(0.3 * size),
      capsule(0.1 * size, 0.5 * size),
      compound({ shape: bar }, { shape: bar, rotation: TURNED }),
    ];
    const ids = range(60).map((at) =>
      world.addBody({
        shape: shapes[at % 4],
        group: 2,
        mask: 1,
        position: [20 * random() - 10, -2, 20 * random() - 10],
        rotation: about(randomVector(random), 6 * random()),
        velocity: [random(), 9 + 3 * random(), random()],
        angularVelocity: randomVector(random, 8),
        restitution: 0.5 * random(),
      }),
    );
    world.step(240);
    for (const { position } of await statesOf(world, ids))
      expect(position[1]).toBeGreaterThan(heightAt(position[0], position[2]) - 0.02);
  },
);

onBothBackends('surfaces together', (makeBackendWorld) => {
  test('a weighted crate jumps through a one-way belt of infinite mass, and rides on it', async () => {
    const world = await makeBackendWorld();
    const belt = world.addBody({
      shape: box(9, 0.05, 9),
      position: [0, -0.05, 0],
      mass: Infinity,
      oneWay: UP,
      surfaceVelocity: [0, 0, 1],
      frictionCombine: 'max',
    });
    const id = world.addBody({
      ...CRATE,
      position: [0, -0.5, 0],
      velocity: [0, 4, 0],
      centerOfMass: [0, -0.1, 0],
      friction: 0,
      staticFriction: 1,
    });
    world.step(60);
    const { position, velocity } = await stateOf(world, id);
    expectNear([position[1], ...velocity], [0.2, 0, 0, 1], 0.005);
    expect(await world.castRay({ origin: [5, -1, 0], direction: UP })).toBeNull();
    expect((await world.castRay({ origin: [5, 1, 0], direction: [0, -1, 0] })).body).toBe(belt);
  });
});

describe('a shape cast at a one-way mesh', () => {
  const probes = [sphere(0.4), box(0.4, 0.3, 0.5), capsule(0.3, 0.3), cylinder(0.4, 0.3), ellipsoid(0.3, 0.4, 0.5)];
  const hill = (x, z) => -(x * x + z * z) / 60;

  test('hits nothing of the sheet that it starts in, but lands on the next one down', async () => {
    const random = seededRandom(6);
    for (const heightAt of [() => 0, hill, (x, z) => -hill(x, z)]) {
      const world = await makeWorld('cpu');
      const sheet = { shape: gridMesh(3, 24, heightAt) };
      const shape = compound(sheet, { shape: gridMesh(4, 3), position: [0, -3, 0] });
      world.addBody({ type: 'static', shape, oneWay: UP, rotation: TURNED });
      for (const at of range(100)) {
        const [x, y, z] = randomVector(random, 0.2);
        const hit = world.castShape({
          shape: probes[at % probes.length],
          position: rotate(TURNED, [x, y, z]),
          rotation: about(randomVector(random), 6 * random()),
          direction: rotate(TURNED, [4 * z, -1, 4 * x]),
        });
        expect(hit.child, `${at}`).toBe(1);
      }
    }
  });

  test('that starts clear above it hits as it would a plain mesh, at faces, ridges and peaks', async () => {
    const random = seededRandom(7);
    const shape = gridMesh(4, 12, (x) => (x < -1 ? 0 : random() / 2));
    const worlds = [await makeWorld('cpu'), await makeWorld('cpu')];
    worlds.forEach((world, at) => world.addBody({ type: 'static', shape, ...(at && { oneWay: UP }) }));
    for (const at of range(1000)) {
      const [x, , z] = randomVector(random, 4);
      const rotation = about(randomVector(random), at % 3 && 6 * random());
      const cast = { shape: probes[at % probes.length], position: [x, 2, z], rotation, direction: [-x, -20, -z] };
      expectNear(...worlds.map((world) => world.castShape(cast).distance), 1e-3, `${at}`);
    }
  });
});
