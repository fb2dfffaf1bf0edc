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
      "barrel-pile": "ba7cfeff8480567a",
      "billiards": "1a71b8dd4884dd5d",
      "box-pile": "5948105cd415fff7",
      "chains": "c4ec00a84cc1009c",
      "cloud": "6edd191ca10bab5e",
      "compound-pile": "307bb1b01e84cde7",
      "cradle": "623a0afd7e8144c6",
      "crowd": "ba8971641ae23b42",
      "dominoes": "aec38d5dfed3fabb",
      "drones": "7d7882cb458e8085",
      "drum": "222ca4f0cb107679",
      "ellipsoid-pile": "bfd54a24a871deaa",
      "forest": "5ff4dce7a62dabd5",
      "fountain": "02c018cd3e09c9b1",
      "game": "a3c33fdb1e5fc2e5",
      "gas": "e9b565799b176d05",
      "hail": "bf15c449dbbe61e7",
      "harbour": "26b0ffd38ee83e2e",
      "hull-pile": "368af9cbdf559514",
      "level": "adaba68d5a072283",
      "logs": "c42ee15e0a1a4048",
      "masonry": "cb11d481fbb17fe8",
      "mixed": "cb7ad2de470e0dbb",
      "net": "a606960437cd0056",
      "orbits": "49e964efc3e25cfc",
      "pile": "ac5711c8d693263c",
      "plummer": "9c43a7b0ee4607b8",
      "props": "2c1818a855df554a",
      "pyramids": "fafa912b50c3dc67",
      "ragdolls": "00d4093cbc6de4f7",
      "rocks": "ccfa015c3751b9a5",
      "runoff": "c00a2e71088b8cd2",
      "scan": "87090a11e2bed71e",
      "slab": "8becf89c2fca2187",
      "sphere-pile": "16e267b45c0e7eb4",
      "spread": "0f5f3174427a34da",
      "stairs": "d6348863876c1c14",
      "terrain": "7bb5c3627e3e20cb",
      "tiles": "623759184c3df79d",
      "traffic": "1114d7ae0b8622a3",
      "trench": "596d272c934e622d",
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
        "answers": "369caaba8afc43d3",
        "contacts": "88dde50585e81a0f",
        "events": "acea0c72de425074",
        "rain": "41a47e087a6c2e77",
      }
    `);
});
