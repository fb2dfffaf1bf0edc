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
      "barrel-pile": "e3e5c32ff4472818",
      "billiards": "471e9236bcf6434f",
      "box-pile": "26bd2dba1278841f",
      "chains": "38fce9d37f7e0be6",
      "cloud": "6edd191ca10bab5e",
      "compound-pile": "308de465772e2be2",
      "cradle": "3158366c8f67d032",
      "crowd": "ba8971641ae23b42",
      "dominoes": "117a8fcb3eb85f8c",
      "drones": "510f39197c6da8da",
      "drum": "e201549986a382ee",
      "ellipsoid-pile": "8e5a2aee142eaa7e",
      "fan": "8db43197774f5b35",
      "forest": "5ff4dce7a62dabd5",
      "fountain": "02c018cd3e09c9b1",
      "game": "6214746acc47b775",
      "gas": "e9b565799b176d05",
      "hail": "bf15c449dbbe61e7",
      "harbour": "26b0ffd38ee83e2e",
      "hull-pile": "7d3bd350bc8457e4",
      "level": "8ff76123a6dc4c82",
      "logs": "e5dc185b2dad1569",
      "masonry": "8c64495916f3bd5f",
      "mixed": "41a2500f4ccbf0cd",
      "net": "768a293842f8d508",
      "orbits": "49e964efc3e25cfc",
      "pile": "0eb4a2d95a1ecfcc",
      "plummer": "e781c60976cb1026",
      "props": "078e9696b7d6973b",
      "pyramids": "fafa912b50c3dc67",
      "ragdolls": "09a4aa426f69dfa7",
      "rocks": "66c1e907a9111039",
      "runoff": "c00a2e71088b8cd2",
      "scan": "048de34f5a75bb2d",
      "slab": "8becf89c2fca2187",
      "sphere-pile": "3e534f0777745973",
      "spread": "71c03a4d18e88001",
      "stairs": "824647ad41964c11",
      "terrain": "54228c2b5c284fa4",
      "tiles": "5794e8bbc14be44d",
      "traffic": "1114d7ae0b8622a3",
      "trench": "526e8b6ba6e0ddaa",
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
        "answers": "b5b4c7d091c58036",
        "contacts": "0503d7c08ce3bf61",
        "events": "360389a9ea3cc8bc",
        "rain": "506cd06b9f2937ae",
      }
    `);
});
