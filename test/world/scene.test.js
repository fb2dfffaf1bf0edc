import { expect, test } from 'vitest';
import { loadScene, parseScene } from '../../src/index.ts';
import { busyScene } from '../support/busy-scene.js';
import { hashOf } from '../support/engines.js';
import { sphere } from '../support/bodies.js';
import { onBothBackends, openScene } from '../support/worlds.js';

const SCENE = {
  version: 1,
  world: { gravity: [0, -1, 0] },
  bodies: [{ shape: sphere(1), position: [0, 2, 0] }],
  joints: [],
  particles: [],
};

onBothBackends('scene files', (_, backend) => {
  test('a saved world opens with the same settings, shapes, materials and states', async () => {
    const world = await openScene(backend, busyScene(40));
    world.step(20);
    const saved = JSON.stringify(await world.toScene());
    const reopened = await openScene(backend, parseScene(saved));
    // A shape whose origin is not its centre of mass has its pose converted, which rounds.
    const expected = JSON.parse(saved, (_key, value) => (typeof value === 'number' ? expect.closeTo(value, 5) : value));
    expect(JSON.parse(JSON.stringify(await reopened.toScene()))).toEqual(expected);
    const [before, after] = [await world.read(), await reopened.read()];
    expect([after.velocities, after.positions.subarray(15, 24)]).toEqual([
      before.velocities,
      before.positions.subarray(15, 24),
    ]);
    expect(JSON.parse(saved).world.bounds.restitution).toBe(1);
  });
});

test('a byte order mark and Windows line ends change nothing', () => {
  const text = `\uFEFF${JSON.stringify(SCENE, null, 2).replaceAll('\n', '\r\n')}`;
  expect(parseScene(text)).toEqual(SCENE);
  expect(parseScene(new TextEncoder().encode(text))).toEqual(SCENE);
});

test('an entry with a count adds what single entries would', async () => {
  const bulk = { version: 1, bodies: [{ count: 2, shape: sphere(1), positions: [0, 0, 0, 5, 0, 0] }] };
  const single = { version: 1, bodies: [{ shape: sphere(1) }, { shape: sphere(1), position: [5, 0, 0] }] };
  expect(await hashOf(await openScene('cpu', bulk))).toBe(await hashOf(await openScene('cpu', single)));
});

test.each([
  ['{"version": 1,, }', /not valid JSON.*position 14/],
  ['[]', /version is missing/],
  ['{"version": 2}', /version must be 1, not 2/],
  ['{"version": 1, "bodys": []}', /bodys is not known/],
  ['{"version": 1, "world": {"timeStep": -1}}', /world\.timeStep/],
  [
    '{"version": 1, "bodies": [{"shape": {"type": "point"}}, {"shape": {"type": "sphere"}}]}',
    /bodies\[1\]\.shape\.radius is missing/,
  ],
  ['{"version": 1, "bodies": [null]}', /bodies\[0\] must be an object/],
  ['{"version": 1, "bodies": [{"shape": {"type": "point"}, "mass": 0}]}', /bodies\[0\]\.mass 0/],
  [
    '{"version": 1, "bodies": [{"count": 2, "shape": {"type": "point"}, "positions": [1]}]}',
    /bodies\[0\]\.positions must be a list of 6/,
  ],
  ['{"version": 1, "joints": [{}]}', /joints\[0\]\.type is missing/],
  ['{"version": 1, "joints": [{"type": "ball", "a": 0}]}', /joints\[0\]\.a must be below the 0 bodies/],
])('the scene %s is refused by field', async (text, message) => {
  await expect(async () => loadScene(parseScene(text), { backend: 'cpu' })).rejects.toThrow(message);
});
