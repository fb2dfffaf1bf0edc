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
      "barrel-pile": "94a77f4778112552",
      "billiards": "1c3d07fa642ee4b9",
      "box-pile": "83ec635d7fb22bbe",
      "chains": "25eccb19f8fd9323",
      "cloud": "b477552ac992ae14",
      "compound-pile": "9c9b27a003a5968f",
      "cradle": "57f235a8e03b0761",
      "drones": "4146421d04f04843",
      "drum": "fb2336e04cc58d1a",
      "ellipsoid-pile": "f4ba78496e183dc9",
      "forest": "191262cbffcc095e",
      "fountain": "b36e8c228fa60182",
      "gas": "1505b1aaf1f729b4",
      "hail": "4401e4ccca2b5e55",
      "hull-pile": "682a028093e062ca",
      "level": "1838ddd0390aee80",
      "logs": "90c97957d5ee2463",
      "mixed": "e806e40d09dfc302",
      "orbits": "654339980d813bdb",
      "pile": "5970e485c9c06204",
      "plummer": "f0146068da90425f",
      "pyramids": "40a23f5876d79007",
      "ragdolls": "0567db640ae0ea3a",
      "rocks": "ba0675bddce4fc92",
      "runoff": "dbed7be230933050",
      "scan": "2c9ad481f2b58599",
      "slab": "6d8b75ad251d0cba",
      "sphere-pile": "8cd7c751386f76da",
      "spread": "faf169356ded27f4",
      "terrain": "8a4f1b12ed9412a9",
      "tiles": "0ff78702570701e4",
      "trench": "7697194263ebbffb",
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
        "answers": "ceabdfd9eb2cb64a",
        "contacts": "67dff471b07c1947",
        "events": "f322179d6fe30fd3",
        "rain": "647438e9e88594c9",
      }
    `);
});
