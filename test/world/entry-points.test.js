import { expect, test } from 'vitest';
import { InputError } from '../../src/index.ts';
import { box, sphere } from '../support/bodies.js';
import { addCar, wheelsOf } from '../support/cars.js';
import { makeWorld } from '../support/worlds.js';

const [X, UNTURNED] = [
  [1, 0, 0],
  [0, 0, 0, 1],
];
const placed = { shape: box(1), position: X, rotation: UNTURNED };
const body = {
  ...placed,
  velocity: X,
  angularVelocity: X,
  mass: 2,
  friction: 1,
  restitution: 0,
  linearDamping: 1,
  group: 2,
  particles: { bounce: 1 },
};
const bulk = { shapes: [sphere(1)], positions: X, rotations: UNTURNED, velocities: X, masses: [1], frictions: [1] };
const drive = { limits: [0, 1], motor: { velocity: 1, maxForce: 1 }, breakForce: 1 };
const controls = { throttle: 1, brake: 1, steering: 1 };
const jet = { rate: 1, position: X, spread: X, velocity: X };

/** Good arguments for each call that takes any. */
const callsOf = ({ id, mover, ground, joint, emitter, car, compound }) => ({
  setGravity: [X],
  step: [1],
  advance: [0.1],
  bodiesIn: [1],
  addBody: [body],
  addBodies: [{ count: 1, ...bulk }],
  setBody: [id, body],
  setBodies: [[id], bulk],
  addChild: [id, { ...placed, density: 1, surfaceVelocity: X }],
  setChild: [id, 0, placed],
  removeChild: [compound, 1],
  detachChild: [id, 0],
  setHeights: [ground, { row: 0, column: 0, rows: 2, columns: 2, heights: [1, 2, 3, 4] }],
  getBody: [id],
  getMassProperties: [id],
  moveKinematic: [mover, { position: X, rotation: UNTURNED }],
  moveCharacter: [mover, { displacement: X, stepHeight: 1, maxSlope: 1, snapDistance: 1, mass: 1 }],
  moveCharacters: [[mover], { displacements: X, masses: [1], crouches: [0], stepHeight: 1 }],
  readCharacters: [[mover]],
  addVehicle: [{ chassis: id, wheels: wheelsOf().slice(0, 1), ...controls }],
  setVehicle: [car, controls],
  setVehicles: [[car], controls],
  getVehicle: [car],
  readVehicles: [[car]],
  removeVehicle: [car],
  explode: [{ position: X, radius: 1, impulse: 1, mask: 1 }],
  applyAngularImpulse: [id, X],
  applyImpulse: [id, X, X],
  applyImpulses: [[id], X, X],
  applyForce: [id, X, X],
  applyForces: [[id], X, X],
  applyTorque: [id, X],
  applyTorques: [[id], X],
  addJoint: [{ type: 'hinge', a: id, b: mover, anchor: X, axis: X, ...drive }],
  addJoints: [[{ type: 'ball', a: id, swing: [1, 1], drive: { rotation: UNTURNED, stiffness: 1 } }]],
  setJoint: [joint, drive],
  setJoints: [[joint], drive],
  readJoints: [[joint]],
  read: [[id], {}],
  readStatus: [[id]],
  collide: [placed, placed],
  collidePairs: [[[placed, placed]]],
  castRay: [{ origin: X, direction: X, ignore: id, mask: 1 }],
  castRays: [{ origins: X, directions: X, ignores: [id] }, {}],
  castShape: [{ ...placed, direction: X }],
  overlap: [placed],
  surfaceDistance: [id, X],
  addParticles: [{ count: 1, positions: X, velocities: X, lifetimes: [1] }],
  addEmitter: [{ ...jet, lifetime: 1, seed: 1 }],
  setEmitter: [emitter, jet],
  readParticles: [emitter, {}],
  particleCapacity: [emitter],
  removeParticles: [emitter],
  removeJoint: [joint],
  removeBody: [id],
  removeBodies: [[mover]],
});

/** Those that take nothing, that answer anything with `false`, or whose own test files spoil their arguments. */
const OTHERS = [
  ...'toScene snapshot dispose readEvents readFaults contacts readCounts readVolumes profileStep readParticleHits readTallies readLists vehicleIds'.split(
    ' ',
  ),
  ...'hasBody hasJoint hasParticles hasVehicle'.split(' '),
  ...'compile restore addKernel setKernelParams removeKernel writeData readData writeTable writeWheelPoses writePoses writeParticles encode'.split(
    ' ',
  ),
];
const INTERNAL =
  'constructor load live flushed answer slotOf slotsOf needGpu slotsWithData remove applyLinear applyAngular'.split(
    ' ',
  );

const MAY_BE_INFINITE = ['mass', 'masses'];

/** Copies of a value, each with one thing wrong, and the name of the field that is. */
function* spoiled(value, name) {
  if (typeof value !== 'object') {
    for (const bad of [NaN, Infinity, -Infinity, null, {}])
      if (bad !== Infinity || !MAY_BE_INFINITE.includes(name)) yield [bad, name];
    return;
  }
  yield ['text', name];
  if (!Array.isArray(value)) yield [{ ...value, surprise: 1 }, 'surprise'];
  else if (value.length > 2) yield [value.slice(1), name];
  for (const [key, part] of Object.entries(value))
    for (const [bad, field] of spoiled(part, Array.isArray(value) ? name : key))
      if (!(bad === null && (key in drive || ['swing', 'drive'].includes(key))))
        yield [Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: bad }), field];
}

function methodsOf(object) {
  if (object === Object.prototype) return [];
  const own = Object.entries(Object.getOwnPropertyDescriptors(object)).filter(
    ([, { value }]) => typeof value === 'function',
  );
  return [
    ...own.map(([name]) => name).filter((name) => !INTERNAL.includes(name)),
    ...methodsOf(Object.getPrototypeOf(object)),
  ];
}

async function furnished() {
  const world = await makeWorld('cpu');
  const [id, mover] = [
    world.addBody({ shape: box(1) }),
    world.addBody({ shape: sphere(1), type: 'kinematic', position: [0, 9, 0] }),
  ];
  const field = { type: 'heightfield', heights: [0, 0, 0, 0], rows: 2, columns: 2, scale: [1, 1, 1] };
  const ground = world.addBody({ shape: field, type: 'static' });
  const joint = world.addJoint({ type: 'hinge', a: id, axis: X });
  const compound = world.addBody({ shape: { type: 'compound', children: [placed, placed] } });
  const emitter = world.addEmitter({ rate: 1, lifetime: 1 });
  return { world, calls: callsOf({ id, mover, ground, joint, emitter, compound, car: addCar(world).car }) };
}

test('every call refuses a fault in any part of its arguments, by name, and changes nothing', async () => {
  const { world, calls } = await furnished();
  expect([...Object.keys(calls), ...OTHERS].toSorted()).toEqual(methodsOf(world).toSorted());
  const missed = [];
  for (const [name, given] of Object.entries(calls)) {
    const before = Buffer.from(world.snapshot());
    for (const [at, argument] of given.entries()) {
      for (const [bad, field] of spoiled(argument, '')) {
        try {
          world[name](...given.with(at, bad));
          missed.push([name, bad]);
        } catch (error) {
          const isClear =
            error instanceof InputError && error.message.startsWith(`${name}: `) && error.message.includes(field);
          if (!isClear) missed.push([name, field, error.message]);
        }
      }
    }
    if (!before.equals(world.snapshot())) missed.push([name, 'changed the world']);
    world[name](...given);
  }
  expect(missed).toEqual([]);
});

test('every call but dispose refuses a disposed world', async () => {
  const { world, calls } = await furnished();
  world.dispose();
  const refusing = [...Object.keys(calls), ...OTHERS.slice(0, 17)].filter((name) => name !== 'dispose');
  for (const name of refusing) expect(() => world[name](...(calls[name] ?? [])), name).toThrow(/disposed/);
  expect(world.dispose()).toBeUndefined();
});
