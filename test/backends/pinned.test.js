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
      "barrel-pile": "0a387b947a5663d8",
      "billiards": "17ffa47da06a8812",
      "box-pile": "b7c18829cd2e918e",
      "chains": "38fce9d37f7e0be6",
      "cloud": "6edd191ca10bab5e",
      "compound-pile": "d8bd75ad38dbdada",
      "cradle": "dd22568c4e7f196c",
      "crowd": "ba8971641ae23b42",
      "dominoes": "8f5536d7b8f82c2e",
      "drones": "510f39197c6da8da",
      "drum": "e201549986a382ee",
      "ellipsoid-pile": "9b44c2cf8a3ca877",
      "fan": "33bcefa5cc5d2467",
      "forest": "5ff4dce7a62dabd5",
      "fountain": "02c018cd3e09c9b1",
      "game": "bfe4c89a43558600",
      "gas": "e9b565799b176d05",
      "hail": "bf15c449dbbe61e7",
      "harbour": "26b0ffd38ee83e2e",
      "hull-pile": "e70a9f13e27c6e57",
      "level": "a6c70262314bd36e",
      "logs": "e5dc185b2dad1569",
      "masonry": "12d744f5f0cefa2f",
      "mixed": "41a2500f4ccbf0cd",
      "net": "5c336be69ff7ee1e",
      "orbits": "49e964efc3e25cfc",
      "pile": "a6671fb31c9d9218",
      "plummer": "e781c60976cb1026",
      "props": "7a9cb72a71e9835c",
      "pyramids": "28db9e1220e28c0f",
      "ragdolls": "f7c912d0852ee7f7",
      "rocks": "72ced3794fb9774e",
      "runoff": "c00a2e71088b8cd2",
      "scan": "51f86ecda7a89ab4",
      "slab": "63f3dc7bc0b33ef7",
      "sphere-pile": "c49b346791f6b98e",
      "spread": "11bd5c203224160c",
      "stairs": "560e905422cad629",
      "terrain": "7d680b6896bf07c4",
      "tiles": "e0dafa0cc1862853",
      "traffic": "1114d7ae0b8622a3",
      "trench": "7e7ac8f12f1de94c",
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
        "answers": "29debe268e30249e",
        "contacts": "23a63190c920fa45",
        "events": "6a16f8082d6a86c6",
        "rain": "15e4ecf0df73e0ac",
      }
    `);
});
