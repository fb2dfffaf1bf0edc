import { expect, test } from 'vitest';
import { healthOf } from '../../scenes/health.ts';
import { randomDirection, randomRotation, seededRandom } from '../../scenes/random.ts';
import { box, capsule, compound, cone, corners, cylinder, FLOOR, hull, PLANE } from '../support/bodies.js';
import { about, add, expectNear, norm, range, rotate, scale, sub } from '../support/maths.js';
import { gridMesh } from '../support/meshes.js';
import { support } from '../support/oracle.js';
import { makeWorld, onBothBackends, openScene, record, stateOf, statesOf } from '../support/worlds.js';

const FLOORS = {
  box: FLOOR,
  plane: { type: 'static', shape: PLANE },
  mesh: { type: 'static', shape: gridMesh(40, 61) },
};
const DOWN = [0, -1, 0];
const run = (world, steps) => range(steps).forEach(() => world.step());
const onSide = (lean) => about([0, 0, 1], -Math.PI / 2 - lean);
const resting = (shape, rotation, x = 0) => ({ shape, rotation, position: [x, support({ shape, rotation }, DOWN), 0] });

const POSES = [
  [cone(0.5, 0.6), [0, 0, 0, 1]],
  [cone(0.5, 0.6), onSide(Math.atan(0.5 / 1.2))],
  [cone(1, 0.1), onSide(Math.atan(1 / 0.2))],
  [{ ...cone(0.5, 0.6), rounding: 0.1 }, onSide(Math.atan(0.5 / 1.2))],
  [{ ...cylinder(0.6, 0.3), topRadius: 0.3 }, [1, 0, 0, 0]],
  [{ ...cylinder(0.5, 0.3), rounding: 0.2 }, [0, 0, 0, 1]],
  [{ ...capsule(0.5, 0.6), topRadius: 0.2 }, onSide(Math.asin(0.3 / 1.2))],
  [{ ...box(0.5, 0.3, 0.4), rounding: 0.15 }, about([0, 1, 0], 1)],
  [{ ...hull(corners([1, 1, 1])), scale: [0.5, -0.3, 0.4], rounding: 0.1 }, [0, 0, 0, 1]],
];

async function expectRest(world, floor, steps) {
  world.addBody(floor);
  const bodies = POSES.map(([shape, rotation], at) => resting(shape, rotation, 3 * at));
  const ids = bodies.map((body) => world.addBody(body));
  run(world, steps);
  (await statesOf(world, ids)).forEach(({ position, rotation, spin }, at) => {
    expectNear(position, bodies[at].position, 3e-3, `position ${at}`);
    expectNear(rotate(rotation, DOWN), rotate(bodies[at].rotation, DOWN), 5e-3, `axis ${at}`);
    expectNear(norm(spin), 0, 0.01, `spin ${at}`);
  });
}

onBothBackends('tapered and rounded shapes', (makeEither) => {
  test('they rest on their ends and on their sides, on a box', async () => expectRest(await makeEither(), FLOOR, 30));
});

test.each(['plane', 'mesh'])('they rest on their ends and on their sides, on a %s', async (floor) =>
  expectRest(await makeWorld('cpu'), FLOORS[floor], 120),
);

test.each(Object.keys(FLOORS))('a cone rolls in a circle about its tip, on a %s', async (floor) => {
  const world = await makeWorld('cpu');
  world.addBody({ ...FLOORS[floor], friction: 1 });
  const [radius, halfHeight] = [0.4, 0.6];
  const body = resting(cone(radius, halfHeight), onSide(Math.atan(radius / (2 * halfHeight))));
  const tipOf = ({ position, rotation }) => add(position, rotate(rotation, [0, halfHeight, 0]));
  // It turns about the line that touches the floor.
  const height = add(body.position, rotate(body.rotation, [0, -halfHeight / 2, 0]))[1];
  const id = world.addBody({ ...body, friction: 1, angularVelocity: [3, 0, 0], velocity: [0, 0, 3 * height] });
  const states = (await record(world, [id], 240)).flat();
  for (const state of states) expectNear(tipOf(state), tipOf(body), 0.02);
  // Its spin's axis turns at 1 rad/s. Each step projects the spin on to the new axis, and so keeps cos(1 / 60) of it.
  expectNear(norm(states.at(-1).spin), 3 * Math.cos(1 / 60) ** 240, 0.02);
  expect(Math.max(...states.map(({ position }) => norm(sub(position, body.position))))).toBeGreaterThan(1);
});

test('a rounded wheel slid at 3 m/s rolls on at the speed that its inertia gives', async () => {
  const world = await makeWorld('cpu');
  world.addBody(FLOOR);
  const id = world.addBody({ ...resting({ ...cylinder(0.5, 0.3), rounding: 0.2 }, onSide(0)), velocity: [0, 0, 3] });
  const { mass, moments } = world.getMassProperties(id);
  run(world, 120);
  expectNear((await stateOf(world, id)).velocity, [0, 0, 3 / (1 + moments[1] / mass / 0.25)], 0.01);
});

test('a column of rounded boxes and tapered cylinders stands', async () => {
  const world = await makeWorld('cpu');
  world.addBody(FLOOR);
  const shapes = [
    { ...box(0.5), rounding: 0.1 },
    { ...cylinder(0.5, 0.5), topRadius: 0.4, rounding: 0.05 },
  ];
  const ids = range(8).map((at) => world.addBody({ shape: shapes[at % 2], position: [0, 0.5 + at, 0] }));
  run(world, 240);
  expectNear((await stateOf(world, ids[7])).position, [0, 7.5, 0], 0.02);
});

test.each(Object.keys(FLOORS))('a heap of them on a %s overlaps by under 1 cm, by the oracle', async (floor) => {
  const random = seededRandom(4);
  const shapes = [
    ...POSES.map(([shape]) => shape),
    { ...compound({ shape: cone(1, 1) }, { shape: box(2, 0.3, 0.3) }), scale: [0.3, -0.5, 0.3] },
  ];
  const bodies = range(60).map((at) => ({
    shape: shapes[at % shapes.length],
    position: [2.1 * (at % 2), 1.5 + 2.1 * (at >> 2), 2.1 * ((at >> 1) % 2)],
    rotation: randomRotation(random),
  }));
  const scene = { version: 2, bodies: [FLOORS[floor], ...bodies] };
  const world = await openScene('cpu', scene);
  run(world, 300);
  const health = healthOf({ scene, region: { min: [-40, -0.5, -40], max: [40, 6, 40] } }, world.read());
  expect(health.escaped).toBe(0);
  expect(health.deepestOverlap).toBeLessThan(0.01);
});

const PRISM = hull(
  range(48).map((at) => rotate(about([0, 1, 0], (Math.PI * (at >> 1)) / 12), [1, 0.2 * (at & 1) - 0.1, 0])),
);

test.each([
  ['cylinder', cylinder(1, 0.1)],
  ['flat cone', cone(1, 0.1)],
  ['prism', PRISM],
])('a tossed %s of 2 m that wobbles on its rim is over 1 cm deep in under 1 step of 300', async (_, shape) => {
  const random = seededRandom(1);
  const floors = Object.values(FLOORS);
  const depths = [];
  for (const toss of range(18)) {
    const body = { shape, position: [0, 1.5, 0], rotation: randomRotation(random) };
    const world = await makeWorld('cpu');
    world.addBody(floors[toss % floors.length]);
    const id = world.addBody({ ...body, angularVelocity: scale(randomDirection(random), 5) });
    for (const [{ position, rotation }] of await record(world, [id], 300))
      depths.push(support({ shape, rotation }, DOWN) - position[1]);
  }
  expect(depths.filter((depth) => depth > 0.01).length).toBeLessThan(depths.length / 300);
});
