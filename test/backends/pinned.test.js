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
      "barrel-pile": "0a801621abb67f96",
      "billiards": "18c9dd1baeab0742",
      "box-pile": "3d9cfefd9056987d",
      "chains": "aece09fd4bdaa0ae",
      "cloud": "91b60c8e89475fc8",
      "compound-pile": "7493504ed7ad5119",
      "cradle": "dd22568c4e7f196c",
      "crowd": "d9fd4600d4ed80d2",
      "debris": "b6c6c66ab3dba83b",
      "dominoes": "84e07590e9e1460b",
      "drones": "33b9301f80343c66",
      "drum": "e983f7597dc5a6fb",
      "ellipsoid-pile": "2be20db1713b7938",
      "fan": "03d23e2bd88d4c12",
      "forest": "5ff4dce7a62dabd5",
      "fountain": "02c018cd3e09c9b1",
      "game": "e5ccb02d609f545a",
      "gas": "467b45b97b064f85",
      "hail": "bf15c449dbbe61e7",
      "harbour": "d362a54f85cbe167",
      "hull-pile": "a3ea4a6bc2322e9c",
      "level": "39a1b702153bd71b",
      "logs": "309fd5c4a277badd",
      "masonry": "35f9e34e3e416f52",
      "mixed": "2ec0e20c0881bc31",
      "net": "c0c5285d76068c4c",
      "orbits": "49e964efc3e25cfc",
      "pile": "552d4bf3665741d9",
      "plummer": "4dee2d255e0212ec",
      "props": "19fa12a1b5b103ad",
      "pyramids": "aeeaefb479be1f1d",
      "ragdolls": "21901e9a301deb09",
      "rocks": "12c892e3365e9f4c",
      "runoff": "c00a2e71088b8cd2",
      "scan": "0f654ba64cad0779",
      "slab": "824cab5e1aba3a39",
      "sphere-pile": "c5fc2241b6a3a6e4",
      "spread": "9a14dc456923a031",
      "stairs": "eac77218b7f2edcd",
      "terrain": "3bf65572a60ac2be",
      "tiles": "fa1228599bd24795",
      "town": "b5390c7c46798bcf",
      "traffic": "7cc0b41d29f072c8",
      "trench": "695d6b3ef76a6ffd",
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
        "answers": "76f58bfd4bb42c26",
        "contacts": "0890f5179e4c0fec",
        "events": "00b8051ea518ce9b",
        "rain": "e6ac1da6870f212e",
      }
    `);
});
