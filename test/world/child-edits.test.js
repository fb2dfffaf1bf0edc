/** `addChild`, `setChild` and `removeChild`, and the children that events name. */
import { xxHash32 } from 'js-xxhash';
import { expect, test } from 'vitest';
import { randomDirection, randomRotation, seededRandom } from '../../scenes/random.ts';
import { geometryOf } from '../../src/three/geometries.ts';
import { box, capsule, compound, corners, FLOOR, G, hull, PLANE, sphere, WEIGHTLESS } from '../support/bodies.js';
import { engineOf, worldOn } from '../support/engines.js';
import {
  about,
  add,
  AXES,
  cross,
  dot,
  expectNear,
  randomVector,
  range,
  rotate,
  sub,
  sum,
  unrotate,
} from '../support/maths.js';
import { gridMesh } from '../support/meshes.js';
import {
  makeWorld as makeWorldOn,
  onBothBackends,
  openScene,
  particlesOf,
  stateOf,
  statesOf,
} from '../support/worlds.js';

/** Cubes of 1 m along x, 2 m apart, with their tops at y = 0. */
const tile = (at, own) => ({ shape: box(0.5), position: [2 * at, -0.5, 0], ...own });
const row = (count) => compound(...range(count).map((at) => tile(at)));
const crateOn = (at, rest) => ({ shape: box(0.2), position: [2 * at, 0.2, 0], ...rest });

async function childrenUnder(world, count) {
  const origins = range(count).flatMap((at) => [2 * at + 0.4, 5, 0.4]);
  const { bodies, children } = await world.castRays({ origins, directions: range(count).flatMap(() => [0, -1, 0]) });
  return range(count).map((at) => (bodies[at] ? children[at] : null));
}

/** Each event as its ids and then its children. */
const listed = ({ bodies, children }) =>
  range(bodies.length / 2).map((at) => [
    ...bodies.subarray(2 * at, 2 * at + 2),
    ...children.subarray(2 * at, 2 * at + 2),
  ]);

/** A copy that seems to be another release's, whose solver memory is ignored. */
function asForeign(snapshot) {
  const bytes = snapshot.with(Buffer.from(snapshot).indexOf('"release":"') + 11, 'x'.charCodeAt(0));
  new Uint32Array(bytes.buffer)[4] = xxHash32(bytes.subarray(24));
  return bytes;
}

/** The inertia tensor, row by row. */
const tensorOf = ({ moments, rotation }) =>
  AXES.flatMap((axis) =>
    rotate(
      rotation,
      unrotate(rotation, axis).map((part, at) => part * moments[at]),
    ),
  );

onBothBackends('editing children', (makeWorld) => {
  test('what rested on a removed child falls, and what rests on another sleeps on with no event', async () => {
    const world = await makeWorld();
    const floor = world.addBody({ type: 'static', shape: row(3) });
    const crates = [1, 2].map((at) => world.addBody(crateOn(at, { events: true })));
    world.step(60);
    expect(listed((await world.readEvents()).begin)).toEqual([
      [floor, crates[0], 1, 0],
      [floor, crates[1], 2, 0],
    ]);
    world.removeChild(floor, 1);
    expect(world.addChild(floor, tile(3))).toBe(3);
    expect(await childrenUnder(world, 4)).toEqual([0, null, 2, 3]);
    world.step(30);
    expect([...(await world.readStatus(crates)).asleep]).toEqual([0, 1]);
    expectNear((await stateOf(world, crates[0])).velocity[1], -G / 2, 0.01);
    const { begin, end } = await world.readEvents();
    expect([listed(begin), listed(end)]).toEqual([[], [[floor, crates[0], 1, 0]]]);
  });

  test('the other children of a spinning body keep their places and velocities', async () => {
    const world = await makeWorld(WEIGHTLESS);
    const [position, rotation, spin] = [[1, 2, 3], about([1, 2, 3], 1), [0.5, -2, 1]];
    const id = world.addBody({ shape: row(2), position, rotation, velocity: [1, 0, 0], angularVelocity: spin });
    const first = rotate(rotation, world.getMassProperties(id).center);
    world.addChild(id, { shape: box(0.3, 1, 0.2), position: [0, 3, 1], rotation: about([1, 0, 1], 2), density: 9000 });
    world.removeChild(id, 0);
    const state = await stateOf(world, id);
    const lever = sub(rotate(rotation, world.getMassProperties(id).center), first);
    expectNear([...state.position, ...state.rotation, ...state.spin], [...position, ...rotation, ...spin], 1e-5);
    expectNear(state.velocity, add([1, 0, 0], cross(spin, lever)), 1e-5);
    const origin = add(position, rotate(rotation, [2, -3, 0]));
    const hit = await world.castRay({ origin, direction: rotate(rotation, [0, 1, 0]) });
    expectNear([hit.child, hit.distance], [1, 2], 1e-5);
  });
});

test.each([1, 2, 3, 4])('after random edits a body has the mass and the surface of one made so (%d)', async (seed) => {
  const random = seededRandom(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const shapes = [
    box(0.2, 0.4, 0.6),
    sphere(0.3),
    capsule(0.2, 0.4),
    hull(corners([0.2, 0.3, 0.4], [1, 0, 0])),
    row(2),
  ];
  const someChild = () => ({
    shape: pick(shapes),
    position: randomVector(random, 3),
    rotation: randomRotation(random),
    density: pick([undefined, undefined, 50, 7000]),
  });
  const [world, fresh] = [await makeWorldOn('cpu', WEIGHTLESS), await makeWorldOn('cpu', WEIGHTLESS)];
  const children = new Map(range(3).map((number) => [number, { ...someChild(), shape: shapes[number] }]));
  const scale = seed % 2 ? undefined : [2, 2, -2];
  const options = { type: seed > 2 ? 'static' : 'dynamic', position: [5, 0, 1], rotation: randomRotation(random) };
  const shapeNow = () => ({ ...compound(...[...children].map(([number, child]) => ({ ...child, number }))), scale });
  const [id, twin] = [1, 2].map((group) => world.addBody({ ...options, shape: shapeNow(), group, mask: 0 }));
  const untouched = [world.getBody(twin), world.getMassProperties(twin)];
  for (let edit = 0; edit < 300; edit++) {
    const [number, child, choice] = [pick([...children.keys()]), someChild(), random()];
    const field = pick(Object.keys(child));
    if (choice < 0.55) {
      children.set(world.addChild(id, child), child);
    } else if (choice < 0.8) {
      world.setChild(id, number, { [field]: child[field] ?? null });
      children.set(number, { ...children.get(number), [field]: child[field] });
    } else if (children.size > 1) {
      world.removeChild(id, number);
      children.delete(number);
    }
    if (edit % 7 === 0) world.step();
  }
  expect([world.getBody(twin), world.getMassProperties(twin)]).toEqual(untouched);

  // The parallel axis theorem, over bodies of one child each.
  const pieces = [...children.values()].map((child) => {
    const piece = fresh.addBody({ shape: { ...compound(child), scale }, enabled: false });
    return fresh.getMassProperties(piece);
  });
  const { mass, center, ...inertia } = world.getMassProperties(id);
  expectNear(sum(pieces.map((piece) => piece.mass / mass)), 1, 1e-9);
  expectNear(pieces.map((piece) => piece.center.map((x) => (x * piece.mass) / mass)).reduce(add), center, 1e-9);
  const tensors = pieces.map((piece) => {
    const r = sub(piece.center, center);
    const shifted = AXES.flatMap((axis, k) => axis.map((one, j) => piece.mass * (dot(r, r) * one - r[k] * r[j])));
    return add(tensorOf(piece), shifted);
  });
  expectNear(tensorOf(inertia), tensors.reduce(add), 1e-6 * mass);

  fresh.addBody({ ...options, shape: shapeNow() });
  const origins = range(200).flatMap(() =>
    add(
      [5, 0, 1],
      randomDirection(random).map((x) => 20 * x),
    ),
  );
  const rays = { origins, directions: origins.map((x, at) => [5, 0, 1][at % 3] - x), mask: 1 };
  const [hits, expected] = [world.castRays(rays), fresh.castRays(rays)];
  expect(hits.children).toEqual(expected.children);
  expect(new Set(hits.children).size).toBeGreaterThan(20);
  for (const at of range(200).filter((ray) => hits.bodies[ray]))
    expectNear(hits.distances[at], expected.distances[at], 2e-3);
});

test('a mass, centre or inertia that was set stays, and a removed giant leaves no trace', async () => {
  const world = await makeWorldOn('cpu');
  const given = { mass: 5, centerOfMass: [1, 2, 3], inertia: { moments: [1, 2, 2.5] } };
  const [fixed, free] = [given, {}].map((own) => world.addBody({ shape: row(2), ...own }));
  const before = [fixed, free].map((id) => world.getMassProperties(id));
  for (const id of [fixed, free]) world.addChild(id, { shape: box(1000), position: [1e4, 0, 0] });
  world.removeChild(free, 2);
  expect([fixed, free].map((id) => world.getMassProperties(id))).toEqual(before);
});

test('a plain body becomes child 0, and a hinge holds it where it was', async () => {
  const world = await makeWorldOn('cpu');
  const id = world.addBody({ shape: box(0.5), angularDamping: 4, linearDamping: 4 });
  world.addJoint({ type: 'hinge', a: id, anchor: [0, 1, 0], axis: [0, 0, 1] });
  world.step(60);
  expect(world.addChild(id, { shape: box(0.5), position: [2, 0, 0] })).toBe(1);
  world.step(600);
  const { position, rotation } = await stateOf(world, id);
  expectNear(add(position, rotate(rotation, [0, 1, 0])), [0, 1, 0], 1e-3);
  expectNear(add(position, rotate(rotation, [1, 0, 0])), [0, 1 - Math.SQRT2, 0], 0.02);
});

test('a body that stands on one child keeps that contact and its force while others come and go', async () => {
  const world = await makeWorldOn('cpu', { sleep: false });
  world.addBody(FLOOR);
  const id = world.addBody({ shape: compound({ shape: box(1, 0.1, 1) }), position: [0, 0.1, 0], events: true });
  world.step(30);
  world.readEvents();
  const weight = world.getMassProperties(id).mass * G;
  for (let edit = 1; edit < 20; edit++) {
    world.addChild(id, { shape: sphere(0.01), position: [0.5, edit, 0] });
    if (edit > 1) world.removeChild(id, edit - 1);
    world.setChild(id, 0, { friction: edit / 10 });
    world.step();
    expectNear([...world.contacts().forces], [weight], weight / 1000);
  }
  expect(Object.values(world.readEvents()).map(({ steps }) => steps.length)).toEqual([0, 0, 0, 0]);
});

test('a kinematic body still reaches its target', async () => {
  const world = await makeWorldOn('cpu');
  const id = world.addBody({ type: 'kinematic', shape: row(1) });
  const target = { position: [1, 2, 3], rotation: about([0, 1, 0], 1) };
  world.moveKinematic(id, target);
  world.addChild(id, tile(3));
  world.step();
  expectNear((await stateOf(world, id)).position, target.position, 1e-4);
});

test('a new or moved child wakes and pushes what it overlaps, and may be a mesh', async () => {
  const world = await makeWorldOn('cpu');
  const floor = world.addBody({ type: 'static', shape: row(3) });
  const crates = range(3).map((at) => world.addBody(crateOn(at)));
  world.step(60);
  world.addChild(floor, { shape: gridMesh(0.5, 2), position: [0, 0.05, 0] });
  world.setChild(floor, 1, { position: [2, -0.9, 0] });
  world.setChild(floor, 2, { mask: 2 });
  world.castRay({ origin: [0, 5, 0], direction: [0, -1, 0] });
  world.step(60);
  const heights = (await statesOf(world, crates)).map(({ position }) => position[1]);
  expectNear(heights, [0.25, -0.2, 0.2 - G / 2], 0.02);
});

test('numbers survive scenes, snapshots, rollback and changes of the body, and none is given twice', async () => {
  const world = await makeWorldOn('cpu');
  const floor = world.addBody({ type: 'static', shape: compound({ shape: row(2) }, tile(2), tile(3)) });
  world.addBody(crateOn(4, { position: [8, 1, 0] }));
  world.removeChild(floor, 0);
  expect(world.addChild(floor, { shape: row(2), position: [8, 0, 0] })).toBe(4);
  world.removeChild(floor, world.addChild(floor, tile(0)));
  world.step(5);
  const snapshot = world.snapshot();
  const scene = JSON.parse(JSON.stringify(world.toScene()));
  const goOn = async (each) => {
    expect(await childrenUnder(each, 6)).toEqual([null, 1, 2, 3, 4, 4]);
    each.removeChild(floor, 4);
    expect(each.addChild(floor, tile(4))).toBe(6);
    each.step(40);
    each.setBody(floor, { type: 'kinematic' });
    expect(await childrenUnder(each, 6)).toEqual([null, 1, 2, 3, 6, null]);
    return each.read();
  };
  const expected = await goOn(world);
  world.restore(snapshot);
  expect(await goOn(world)).toEqual(expected);
  expect(await goOn(await makeWorldOn('cpu', { snapshot: snapshot.slice() }))).toEqual(expected);
  for (const each of [await openScene('cpu', scene), await makeWorldOn('cpu', { snapshot: asForeign(snapshot) })])
    expectNear([...(await goOn(each)).positions], [...expected.positions], 1e-3);
});

test('drawing sees each change', async () => {
  const world = await makeWorldOn('cpu');
  const id = world.addBody({ shape: row(2) });
  const revision = world.revision;
  world.addChild(id, tile(5));
  world.removeChild(id, 0);
  expect(world.revision).toBeGreaterThan(revision);
  const drawn = geometryOf(world.getBody(id).shape);
  drawn.computeBoundingBox();
  expect([drawn.boundingBox.min.x, drawn.boundingBox.max.x]).toEqual([1.5, 10.5]);
});

test.each(['static', 'dynamic'])('an edit of a %s compound sends as much at any size', async (type) => {
  const sent = [];
  for (const count of [12, 3000]) {
    const engine = await engineOf('cpu');
    const world = worldOn(engine, { bodies: [{ type, shape: row(count) }] });
    const [id] = world.bodiesIn();
    world.step();
    const { edits } = world.state.bodies;
    const before = edits.sent;
    world.setChild(id, world.addChild(id, tile(-1)), { position: [0, 5, 0] });
    world.removeChild(id, 3);
    world.step();
    sent.push(edits.sent - before);
  }
  expect(sent[1]).toBe(sent[0]);
});

test('each sensor child has its own events, and a hit names the children that met', async () => {
  const world = await makeWorldOn('cpu');
  const ball = world.addBody({ shape: sphere(0.1), position: [2, 3, 0], events: true });
  const zone = (y) => ({ shape: box(0.5, 1, 0.5), position: [2, y, 0], sensor: true });
  const level = world.addBody({ type: 'static', shape: compound(tile(0), tile(1), zone(1.5), zone(0.9)) });
  const mesh = world.addBody({ type: 'static', shape: gridMesh(1, 2), position: [9, 0, 0] });
  const other = world.addBody({ shape: row(2), position: [5.7, 1.1, 0.3], lockRotation: true, events: true });
  world.step(60);
  const snapshot = world.snapshot();
  const copies = [await makeWorldOn('cpu', { snapshot }), await makeWorldOn('cpu', { snapshot: asForeign(snapshot) })];
  for (const each of [world, ...copies]) {
    each.step();
    const { begin, end, hit } = each.readEvents();
    const ofBall = (events) => listed(events).filter(([a]) => a === ball);
    expect(ofBall(begin)).toEqual([2, 3, 1].map((child) => [ball, level, 0, child]));
    expect(ofBall(end)).toEqual([[ball, level, 0, 2]]);
    expect(ofBall(hit)).toEqual([[ball, level, 0, 1]]);
    const [[, , triangle, child]] = listed(begin).filter(([a, b]) => a === mesh && b === other);
    expect([triangle < 8, child]).toEqual([true, 1]);
    each.removeChild(level, 3);
    each.step();
    expect(listed(each.readEvents().end)).toEqual([[ball, level, 0, 3]]);
  }
});

test("a child's conveyor carries crates and characters, and particles bounce off each child as it says", async () => {
  const world = await makeWorldOn('cpu');
  const belt = { surfaceVelocity: [0, 0, 0.2], rotation: about([1, 0, 0], Math.PI / 2) };
  const shape = compound(tile(0), tile(1, belt), tile(2, { particles: { bounce: 0.25 } }));
  const floor = world.addBody({ type: 'static', shape, particles: { bounce: 1, drag: 0.5 } });
  const crates = range(2).map((at) => world.addBody(crateOn(at)));
  world.step(60);
  expectNear(
    (await statesOf(world, crates)).map(({ velocity }) => velocity[2]),
    [0, 0.2],
    1e-3,
  );
  world.setChild(floor, 0, { surfaceVelocity: [0.1, 0, 0] });
  world.setChild(floor, 1, { surfaceVelocity: null });
  world.castRay({ origin: [0, 5, 0], direction: [0, -1, 0] });
  world.step(20);
  expectNear(
    (await statesOf(world, crates)).flatMap(({ velocity }) => velocity),
    [0.1, 0, 0, 0, 0, 0],
    1e-3,
  );

  world.removeBodies(crates);
  const walker = world.addBody({ type: 'kinematic', shape: sphere(0.2), position: [0, 0.21, 0] });
  expectNear(world.moveCharacter(walker, { displacement: [0, 0, 0] }).position[0], 0.1 / 60, 1e-5);
  world.setGravity([0, 0, 0]);
  const rain = world.addParticles({ count: 2, positions: [2, 0.1, 0, 4, 0.1, 0], velocities: [2, -8, 0, 2, -8, 0] });
  world.step(2);
  expectNear(
    (await particlesOf(world, rain)).flatMap(({ velocity }) => velocity),
    [1, 8, 0, 1, 2, 0],
    1e-4,
  );
});

test('staticFrictions gives each body its own', async () => {
  const world = await makeWorldOn('cpu');
  const ids = world.addBodies({ count: 2, shape: box(1), staticFrictions: [0.75, 2] });
  expect(Array.from(ids, (id) => world.getBody(id).staticFriction)).toEqual([0.75, 2]);
  expect(() => world.setBodies(ids, { staticFrictions: [1, -1] })).toThrow('staticFrictions[1] must be');
});

test('a bad edit names its cause and changes nothing', async () => {
  const world = await makeWorldOn('cpu');
  const id = world.addBody({ shape: compound(tile(0), tile(1, { density: 0 })) });
  const [lone, plane] = [world.addBody({ shape: box(1) }), world.addBody({ type: 'static', shape: PLANE })];
  const scaled = world.addBody({ shape: { ...row(1), scale: [1, 2, 3] } });
  const before = world.snapshot();
  for (const [call, message] of [
    [() => world.removeChild(id, 2), 'removeChild: child 2 has been removed, or is not'],
    [() => world.setChild(id, 0.5, {}), 'setChild: child must be a whole number'],
    [() => world.removeChild(id, 0), 'positive mass'],
    [() => world.removeChild(lone, 0), "child 0 is the body's only one"],
    [() => world.addChild(id, { shape: gridMesh(1, 1) }), 'only static or kinematic'],
    [() => world.addChild(id, { shape: PLANE }), 'addChild: shape cannot be a plane'],
    [() => world.addChild(plane, tile(0)), 'addChild: id names a plane'],
    [() => world.addChild(scaled, { shape: capsule(1, 1) }), "addChild: shape cannot take its compound's scale"],
    [
      () => world.addBody({ shape: compound(tile(0), tile(1, { number: 0 })) }),
      'children[1].number must be at least 1',
    ],
    [() => world.addBody({ shape: { ...row(2), nextNumber: 1 } }), 'shape.nextNumber must be at least 2'],
  ])
    expect(call).toThrow(message);
  expect(Buffer.from(before).equals(world.snapshot())).toBe(true);
});
