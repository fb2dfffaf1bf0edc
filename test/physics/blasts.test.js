import { expect, test } from 'vitest';
import { box, capsule, compound, cone, cylinder, ellipsoid, FLOOR, sphere, WEIGHTLESS } from '../support/bodies.js';
import { about, add, cross, expectNear, norm, range, rotate, scale, sub } from '../support/maths.js';
import { makeWorld, onBothBackends, stateOf, statesOf } from '../support/worlds.js';

/** From so far that its rays are parallel, and it has half its strength. */
const DISTANT = { position: [-500, 0, 0], radius: 1000, impulse: 2 };

async function pushed(world, body, blast = DISTANT) {
  const id = world.addBody({ mass: 1, ...body });
  world.explode(blast);
  const state = await stateOf(world, id);
  world.removeBody(id);
  return state;
}

onBothBackends('a blast', (make) => {
  test('pushes each shape by the area of its outline', async () => {
    const world = await make(WEIGHTLESS);
    const row = range(4).map((at) => ({ shape: box(0.5), position: [at - 1.5, 0, 0] }));
    for (const [body, area] of [
      [{ shape: box(0.05, 1, 0.5) }, 2],
      [{ shape: box(1, 0.05, 0.5) }, 0.1],
      [{ shape: box(0.5), rotation: about([0, 1, 0], Math.PI / 4) }, Math.SQRT2],
      [{ shape: sphere(0.5) }, Math.PI / 4],
      [{ shape: ellipsoid(2, 0.5, 1) }, Math.PI / 2],
      [{ shape: cylinder(0.5, 1) }, 2],
      [{ shape: capsule(0.5, 1) }, 2 + Math.PI / 4],
      [{ shape: cone(0.5, 1), centerOfMass: [0, -1 / 3, 0] }, 1],
      [{ shape: compound(...row) }, 1],
      [{ shape: compound(...row), rotation: about([0, 1, 0], Math.PI / 2) }, 4],
    ]) {
      const { velocity, spin } = await pushed(world, body);
      expectNear(scale(velocity, 1 / area), [1, 0, 0], 0.025, body.shape.type);
      expect(norm(spin), body.shape.type).toBeLessThan(0.03);
    }
  });
});

test('a blast under the end of a long plank pushes that end, as the integral has it', async () => {
  const world = await makeWorld('cpu', WEIGHTLESS);
  const [height, radius] = [0.5, 1.2];
  const blast = { position: [3, -0.01 - height, 0], radius, impulse: 10 };
  const { velocity, spin } = await pushed(world, { shape: box(5, 0.01, 2) }, blast);
  const expected = 10 * Math.PI * (radius ** 2 - height ** 2 - (2 * (radius ** 3 - height ** 3)) / (3 * radius));
  expectNear(scale(velocity, 1 / expected), [0, 1, 0], 0.03);
  expect((spin[2] * (25 / 3)) / expected).toBeCloseTo(3, 1);
});

test('a blast wakes what it reaches, and leaves alone what is too far, masked, or not dynamic', async () => {
  const world = await makeWorld('cpu');
  world.addBody(FLOOR);
  const ids = [
    [2, 1],
    [6, 1],
    [-2, 2],
  ].map(([x, group]) => world.addBody({ shape: box(0.5), position: [x, 0.5, 0], group }));
  world.step(60);
  world.explode({ position: [0, 0.5, 0], radius: 5, impulse: 1e4, mask: 1 });
  expect([...world.readStatus(ids).asleep]).toEqual([0, 1, 1]);
  world.step(30);
  expect((await statesOf(world, ids)).map(({ position }) => position[0] > 3 && position[0] < 5.9)).toEqual([
    true,
    false,
    false,
  ]);
});

test('a blast at the surface of a body, or just inside it, pushes it in full', async () => {
  const world = await makeWorld('cpu', WEIGHTLESS);
  for (const x of [-0.55, -0.5, -0.45]) {
    const { velocity } = await pushed(world, { shape: box(0.5) }, { position: [x, 0, 0], radius: 10, impulse: 1 });
    expect(velocity[0], `${x}`).toBeCloseTo(0.96, 1);
    expectNear(velocity.slice(1), [0, 0], 1e-2);
  }
});

onBothBackends('a detached child', (make) => {
  test('keeps its place, its velocity and its share of the mass', async () => {
    const world = await make(WEIGHTLESS);
    const child = { shape: cone(0.5, 1), position: [3, 0, 0], rotation: about([0, 0, 1], 1), friction: 0.9 };
    const start = {
      position: [1e5, 2, 3],
      rotation: about([1, 1, 0], 0.7),
      velocity: [1, 2, 3],
      angularVelocity: [0, 2, 1],
    };
    const id = world.addBody({ ...start, shape: compound({ shape: box(1) }, child), mass: 100, group: 4 });
    const { center } = world.getMassProperties(id);
    const piece = world.detachChild(id, 1);
    const [rest, own] = await statesOf(world, [id, piece]);
    const [restMass, ownMass] = [id, piece].map((each) => world.getMassProperties(each).mass);
    expect([ownMass / restMass, ownMass + restMass]).toEqual([expect.closeTo(Math.PI / 48, 6), expect.closeTo(100, 6)]);
    expectNear(own.position, add(start.position, rotate(start.rotation, child.position)), 1e-5);
    expectNear(rotate(own.rotation, [1, 2, 3]), rotate(start.rotation, rotate(child.rotation, [1, 2, 3])), 1e-5);
    const arm = rotate(start.rotation, sub(add(child.position, rotate(child.rotation, [0, -0.5, 0])), center));
    expectNear([...own.velocity, ...own.spin], [...add(start.velocity, cross([0, 2, 1], arm)), 0, 2, 1], 1e-4);
    expectNear(add(scale(own.velocity, ownMass), scale(rest.velocity, restMass)), [100, 200, 300], 1e-2);
    expect(world.getBody(piece)).toMatchObject({ type: 'dynamic', friction: 0.9, group: 4 });
    expect(() => world.detachChild(id, 0)).toThrow("child 0 is the body's only one");
    expect(world.bodyCount).toBe(2);
  });
});
