import { d } from 'typegpu';
import { expect, test } from 'vitest';
import * as k from '../../src/gameplay/index.ts';
import { box, capsule, FLOOR, G, sphere, WEIGHTLESS } from '../support/bodies.js';
import { addCar, MASS, RADIUS } from '../support/cars.js';
import { about, expectNear, range } from '../support/maths.js';
import { gridMesh } from '../support/meshes.js';
import { makeWorld, onBothBackends, stateOf, statesOf } from '../support/worlds.js';

const Given = d.struct({ id: d.u32, value: d.f32 });
const kernelOf = (wgsl, uses) => k.defineKernel({ params: Given, wgsl, uses });

const act = kernelOf(`
  let group = groupOf(body);
  if (group == 2) { applyForceAt(vec3f(0, 60, 0), positionOf(body) + vec3f(0.5, 0, 0)); }
  if (group == 4) { applyImpulseAt(vec3f(0, 1, 0), positionOf(body) + vec3f(0.5, 0, 0)); }
  if (group == 8) { applyImpulseTo(params.id, vec3f(0, 0.01, 0), positionOf(params.id) + vec3f(0.5, 0, 0)); }
  if (group == 16) { setPose(vec3f(1, 2, 3), vec4f(0, 1, 0, 1)); }
  if (group == 32) { moveKinematic(vec3f(0, 0, 0.1), vec4f(0, 0, 0, 1)); }`);

const Fall = d.struct({ speed: d.f32 });
const Falling = k.defineData(Fall);
const drive = kernelOf(
  `let speed = select(Falling.get(body).speed, 0, groundOf(body).body != 0) + 9.81 * timeStep();
   Falling.set(Fall(speed));
   setCrouch(0.5);
   moveCharacter(vec3f(2, -speed, 0) * timeStep());
   setVehicle(3, 0, 0);
   setMotorVelocity(params.id, params.value);`,
  { Falling, Fall },
);

const sieve = k.defineContactKernel({
  params: Given,
  wgsl: `if (contact.b == params.id && contact.normal.y > 0.9) { dropContact(); }
         if (groupOf(contact.b) == 4) { setFriction(params.value); }
         if (groupOf(contact.b) == 8) { setRestitution(1); }`,
});

onBothBackends('a kernel', (make) => {
  test('pushes at a point, pushes another body, and sets a pose', async () => {
    const world = await make(WEIGHTLESS);
    const cube = { shape: box(0.5), mass: 1, mask: 0, position: [5, 0, 0] };
    const ids = [2, 4, 1].map((group) => world.addBody({ ...cube, group }));
    world.addBodies({ ...cube, count: 100, group: 8 });
    const placed = world.addBody({ ...cube, type: 'static', group: 16 });
    const led = world.addBody({ ...cube, type: 'kinematic', position: [0, 0, 0], group: 32 });
    await world.addKernel(act, { params: { id: ids[2] } });
    world.step();
    for (const { velocity, spin } of await statesOf(world, ids))
      expectNear([...velocity, ...spin], [0, 1, 0, 0, 0, 3], 1e-4);
    const [first, second] = await statesOf(world, [placed, led]);
    expectNear([...first.position, ...first.rotation], [1, 2, 3, ...about([0, 1, 0], Math.PI / 2)], 1e-6);
    expectNear([...second.position, ...second.velocity], [0, 0, 0.1, 0, 0, 6], 1e-5);
  });

  test('drives a character, a vehicle and a motor', async () => {
    const world = await make();
    world.addBody({ ...FLOOR, friction: 1 });
    const person = world.addBody({ type: 'kinematic', shape: capsule(0.3, 0.6), position: [9, 1.5, 0], group: 2 });
    const { chassis } = addCar(world, { group: 2 });
    const rotor = world.addBody({ shape: box(0.5), position: [-9, 3, 0] });
    const id = world.addJoint({ type: 'hinge', a: rotor, axis: [0, 1, 0], motor: { velocity: 0, maxForce: 1e5 } });
    await world.addKernel(drive, { group: 2, params: { id, value: -3 } });
    world.step(30);
    const { positions, crouches } = await world.readCharacters([person]);
    expectNear([...positions, crouches[0]], [10, 0.91, 0, 0.5], 1e-3);
    expect((await stateOf(world, chassis)).velocity[2]).toBeCloseTo((0.98 * 0.5 * 1200) / RADIUS / MASS, 1);
    expectNear((await stateOf(world, rotor)).spin, [0, -3, 0], 1e-3);
  });

  test('drops a contact, or changes its friction or its restitution', async () => {
    const world = await make();
    world.addBody({ ...FLOOR, shape: box(50, 0.05, 50), position: [0, -0.05, 0], group: 2 });
    const crate = (x, group) => world.addBody({ shape: box(0.2), position: [x, 0.2, 0], velocity: [0, 0, 2], group });
    const ids = [crate(0, 1), crate(2, 4), crate(4, 1)];
    const ball = world.addBody({ shape: sphere(0.2), position: [6, 0.3, 0], velocity: [0, -9, 0], group: 8 });
    await world.addKernel(sieve, { group: 2, params: { id: ids[0], value: 0.1 } });
    world.step(30);
    const [dropped, slick, plain] = await statesOf(world, ids);
    expectNear([dropped.velocity[1], slick.velocity[2], plain.velocity[2]], [-G / 2, 2 - G / 20, 0], 0.01);
    expect((await stateOf(world, ball)).velocity[1]).toBeCloseTo(9 - G / 2, 0);
  });
});

test("a kernel's motor command wakes a sleeping arm, and lapses with the kernel", async () => {
  const world = await makeWorld('cpu');
  const arm = world.addBody({ shape: box(0.5, 0.1, 0.1), mass: 1 });
  const id = world.addJoint({ type: 'hinge', a: arm, axis: [0, 1, 0], motor: { position: 0, maxForce: 100 } });
  const handle = world.addKernel(kernelOf('setMotorPosition(params.id, params.value);'), {
    params: { id },
    when: 'after',
  });
  for (const value of [0, 1, -2]) {
    world.setKernelParams(handle, { value });
    world.step(120);
    expect([world.readJoints([id]).positions[0], world.readStatus([arm]).asleep[0]]).toEqual([
      expect.closeTo(value, 3),
      1,
    ]);
  }
  world.removeKernel(handle);
  world.applyForce(arm, [0, 0, 0]);
  world.step(120);
  expect(world.readJoints([id]).positions[0]).toBeCloseTo(0, 3);
});

test.each([
  ['a box', { shape: box(0.05, 3, 3) }],
  ['a mesh', { shape: gridMesh(3, 6), rotation: about([0, 0, 1], Math.PI / 2) }],
])(
  'a fast crate that slides on a floor goes through %s whose contacts are dropped, until the kernel goes',
  async (_, wall) => {
    const world = await makeWorld('cpu');
    world.addBody({ ...FLOOR, friction: 0 });
    world.addBody({ ...wall, type: 'static', group: 2 });
    const handle = world.addKernel(k.defineContactKernel({ wgsl: 'dropContact();' }), { group: 2 });
    const id = world.addBody({ shape: box(0.2), position: [-5.3, 0.2, 0.1], velocity: [40, 0, 0] });
    world.step(15);
    expectNear((await stateOf(world, id)).position, [4.7, 0.2, 0.1], 1e-3);
    world.removeKernel(handle);
    world.setBody(id, { velocity: [-40, 0, 0] });
    world.step(15);
    expect((await stateOf(world, id)).position[0]).toBeGreaterThan(0.1);
  },
);

test('a crate that sleeps on a floor falls when a parameter opens that to it', async () => {
  const world = await makeWorld('cpu');
  world.addBody({ ...FLOOR, group: 2 });
  const id = world.addBody({ shape: box(0.2), position: [0, 0.2, 0] });
  const handle = world.addKernel(sieve, { group: 2 });
  for (const _ of range(60)) {
    world.setKernelParams(handle, { value: 0 });
    world.step();
  }
  expect(world.readStatus([id]).asleep[0]).toBe(1);
  world.setKernelParams(handle, { id });
  world.step(10);
  expect((await stateOf(world, id)).velocity[1]).toBeCloseTo(-G / 6, 2);
});
