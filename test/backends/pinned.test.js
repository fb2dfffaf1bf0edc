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
      "barrel-pile": "7d954b9efab91149",
      "billiards": "17ffa47da06a8812",
      "box-pile": "0003f5dd9b7ffd11",
      "chains": "38fce9d37f7e0be6",
      "cloud": "6edd191ca10bab5e",
      "compound-pile": "0da939a77d54e01c",
      "cradle": "dd22568c4e7f196c",
      "crowd": "ba8971641ae23b42",
      "debris": "0eee5937a0c89c1b",
      "dominoes": "8f5536d7b8f82c2e",
      "drones": "c2242d97dbd6f252",
      "drum": "6364984b7c47c529",
      "ellipsoid-pile": "de0688d63aea3565",
      "fan": "bb53033ee6ee1e8d",
      "forest": "5ff4dce7a62dabd5",
      "fountain": "02c018cd3e09c9b1",
      "game": "743a32120644f010",
      "gas": "e9b565799b176d05",
      "hail": "bf15c449dbbe61e7",
      "harbour": "26b0ffd38ee83e2e",
      "hull-pile": "4788fde482d32d2e",
      "level": "a6c70262314bd36e",
      "logs": "932e63b6e59083c8",
      "masonry": "6ce719cab4d2bd8b",
      "mixed": "41a2500f4ccbf0cd",
      "net": "5c336be69ff7ee1e",
      "orbits": "49e964efc3e25cfc",
      "pile": "be05972778a37a0c",
      "plummer": "e781c60976cb1026",
      "props": "5b67cd41ef2108a4",
      "pyramids": "28db9e1220e28c0f",
      "ragdolls": "ef4259be6fc468fc",
      "rocks": "d58fbc193b7e1cde",
      "runoff": "c00a2e71088b8cd2",
      "scan": "1f7c4994d57a9663",
      "slab": "63f3dc7bc0b33ef7",
      "sphere-pile": "dd40d5c7bf618be7",
      "spread": "4247a84742ed8175",
      "stairs": "576f5899058c632e",
      "terrain": "2cbad518dbb18efa",
      "tiles": "c7d506ca295675f7",
      "traffic": "1114d7ae0b8622a3",
      "trench": "d2f93aa15b2dabd7",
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
        "answers": "4fa8131fa0d1989e",
        "contacts": "0cad19d1dc4d0244",
        "events": "a46d0ac08eed4444",
        "rain": "1d595b01bfe6bd69",
      }
    `);
});
