/** These hashes change with any change to the physics. A change that should alter no result must keep them. */
import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { SCENES } from '../../scenes/index.ts';
import { randomRotation, seededRandom } from '../../scenes/random.ts';
import { box, capsule, cylinder, ellipsoid, sphere } from '../support/bodies.js';
import { eventful } from '../support/busy-scene.js';
import { randomVector, range } from '../support/maths.js';
import { openScene } from '../support/worlds.js';

const hashOf = (results) => createHash('sha256').update(JSON.stringify(results)).digest('hex').slice(0, 16);

test('every scene gives its recorded bits', async () => {
  const hashes = {};
  for (const [name, make] of SCENES) {
    const { scene, setup } = make(name === 'plummer' ? 1100 : 200, 1);
    const world = await openScene('cpu', scene, { threads: 1 });
    await setup?.(world);
    world.step(100);
    hashes[name] = hashOf([world.read(), world.readJoints(), scene.particles && world.readParticles(1)]);
  }
  expect(hashes).toMatchInlineSnapshot(`
    {
      "barrel-pile": "32c2b0d66828aaf0",
      "billiards": "17ffa47da06a8812",
      "box-pile": "5b9c8c33c6bb6137",
      "chains": "aece09fd4bdaa0ae",
      "cloud": "91b60c8e89475fc8",
      "compound-pile": "c5966ec6aa128e32",
      "cradle": "dd22568c4e7f196c",
      "crowd": "ba8971641ae23b42",
      "debris": "7cfcf9c291cc0136",
      "dominoes": "20d0849b62f4e7f8",
      "drones": "627c298456d5a80f",
      "drum": "405fa2f40523543e",
      "ellipsoid-pile": "3f38cab3829e84d6",
      "fan": "9e904a7283fe76fb",
      "forest": "5ff4dce7a62dabd5",
      "fountain": "02c018cd3e09c9b1",
      "game": "27d7163866cb8897",
      "gas": "dc5363a3458ad8c0",
      "hail": "bf15c449dbbe61e7",
      "harbour": "d362a54f85cbe167",
      "hull-pile": "28cfeec915502a32",
      "level": "39a1b702153bd71b",
      "logs": "95796e40dd370c44",
      "masonry": "14c44bcd1890bfea",
      "mixed": "7c663067423ab6aa",
      "net": "c0c5285d76068c4c",
      "orbits": "49e964efc3e25cfc",
      "pile": "9e85f011c140663a",
      "plummer": "af62917ccd463c5c",
      "props": "3e4fd44863b6980c",
      "pyramids": "aeeaefb479be1f1d",
      "ragdolls": "83c32d41eb8e695c",
      "rocks": "7db207b18158c5e9",
      "runoff": "c00a2e71088b8cd2",
      "scan": "2030edf97c47e1dc",
      "slab": "1c1c8a443f230b27",
      "sphere-pile": "68bfaa29ae955f69",
      "spread": "3543348d12f3ffa1",
      "stairs": "c76ecb52d5321646",
      "terrain": "aac59a55561ce478",
      "tiles": "591088cd69539de7",
      "town": "68c11387bc6f1825",
      "traffic": "1114d7ae0b8622a3",
      "trench": "45898077918d26e7",
    }
  `);
});

test('queries, events and particles among every kind of shape give their recorded bits', async () => {
  const { world } = await eventful('cpu');
  const random = seededRandom(1);
  const rain = world.addEmitter({
    rate: 3000,
    lifetime: 1,
    position: [0, 5, 0],
    spread: [4, 1, 4],
    velocity: [0, -9, 0],
  });
  world.step(40);
  const shapes = [sphere(0.2), box(0.2), ellipsoid(0.1, 0.2, 0.3), capsule(0.1, 0.2), cylinder(0.2, 0.1)];
  const answers = range(300).map((at) => {
    const [position, direction] = [randomVector(random, 4).with(1, 6), randomVector(random, 0.3).with(1, -1)];
    const placed = { shape: shapes[at % shapes.length], rotation: randomRotation(random) };
    return [
      world.castRay({ origin: position, direction }),
      world.castShape({ ...placed, position, direction }),
      world.overlap({ ...placed, position: position.with(1, 1) }),
    ];
  });
  const results = { answers, events: world.readEvents(), contacts: world.contacts(), rain: world.readParticles(rain) };
  expect(Object.fromEntries(Object.entries(results).map(([name, value]) => [name, hashOf(value)])))
    .toMatchInlineSnapshot(`
      {
        "answers": "4f89495dcf1c1ea7",
        "contacts": "618f7149e0878424",
        "events": "f4db66b8cd158460",
        "rain": "3b2edaa91d96d102",
      }
    `);
});
