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
      "barrel-pile": "70c43bddaf93e801",
      "billiards": "1a71b8dd4884dd5d",
      "box-pile": "8cc5a27c36bd5293",
      "chains": "c4ec00a84cc1009c",
      "cloud": "6edd191ca10bab5e",
      "compound-pile": "c29db508e6bd288a",
      "cradle": "623a0afd7e8144c6",
      "crowd": "ba8971641ae23b42",
      "dominoes": "aec38d5dfed3fabb",
      "drones": "4d318bba9622c16a",
      "drum": "f53446c80d42c4c6",
      "ellipsoid-pile": "48f213419c0963e0",
      "forest": "5ff4dce7a62dabd5",
      "fountain": "02c018cd3e09c9b1",
      "game": "e2121b5851548d95",
      "gas": "e9b565799b176d05",
      "hail": "bf15c449dbbe61e7",
      "harbour": "26b0ffd38ee83e2e",
      "hull-pile": "6f664ef3efb2b291",
      "level": "adaba68d5a072283",
      "logs": "54b28773f6bc1c31",
      "masonry": "e3bcc69a56155174",
      "mixed": "cb7ad2de470e0dbb",
      "net": "a606960437cd0056",
      "orbits": "49e964efc3e25cfc",
      "pile": "10094d4ceef3ee67",
      "plummer": "9c43a7b0ee4607b8",
      "props": "850025b3fd0a56da",
      "pyramids": "fafa912b50c3dc67",
      "ragdolls": "6dda39ce85b5f702",
      "rocks": "f08de5d58bea49cc",
      "runoff": "c00a2e71088b8cd2",
      "scan": "3ce1d13d3f8caa6a",
      "slab": "8becf89c2fca2187",
      "sphere-pile": "877002e99c06f64f",
      "spread": "c0f0081f74f50c5e",
      "stairs": "d430b2b0548622a9",
      "terrain": "7bb5c3627e3e20cb",
      "tiles": "5070edfa44ba77df",
      "traffic": "1114d7ae0b8622a3",
      "trench": "a5b5f76073aa0e3a",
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
        "answers": "5a283c7eb7106334",
        "contacts": "134c8357d2210364",
        "events": "e934f34237c1fd1c",
        "rain": "ed8eb721822b326c",
      }
    `);
});
