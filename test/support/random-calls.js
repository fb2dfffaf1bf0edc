import { expect } from 'vitest';
import { randomRotation, seededRandom } from '../../scenes/random.ts';
import { box, compound, sphere } from './bodies.js';
import { engineOf, worldOn } from './engines.js';
import { randomVector, range } from './maths.js';

const SHAPES = [
  sphere(0.4),
  box(0.4),
  box(0.9, 0.2, 0.3),
  { type: 'point' },
  compound({ shape: sphere(0.3) }, { shape: box(0.2), position: [0.5, 0, 0] }),
];

/** Makes the same seeded calls on each world, and checks after each step what must always hold. */
export async function callAtRandom(worlds, seed, calls) {
  const random = seededRandom(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const all = (call) => {
    const results = worlds.map(call);
    for (const result of results) expect(result).toEqual(results[0]);
    return results[0];
  };
  /** Per id, where a static body must be, or `null`. */
  const bodies = new Map();
  const [joints, gone, touching] = [new Map(), [], new Set()];
  const someBody = () => ({
    shape: pick(SHAPES),
    type: pick(['dynamic', 'dynamic', 'dynamic', 'static', 'kinematic']),
    position: randomVector(random, 2.5).map(Math.fround),
    rotation: randomRotation(random),
    restitution: pick([0, 0, 0.7]),
    events: random() < 0.5,
    sensor: random() < 0.05,
  });
  const note = (id, { type, position }) => bodies.set(id, type === 'static' ? position : null);
  const actions = [
    () => {
      for (const body of range(bodies.size < 40 ? 4 : 0).map(someBody))
        note(
          all((world) => world.addBody(body)),
          body,
        );
    },
    (id) => {
      all((world) => world.removeBody(id));
      bodies.delete(id);
      gone.push(id);
      for (const [joint, ends] of joints) if (ends.includes(id)) joints.delete(joint);
    },
    (id, _, body = someBody()) => (all((world) => world.setBody(id, body)), note(id, body)),
    (id, _, enabled = random() < 0.6) => all((world) => world.setBody(id, { enabled })),
    (id, _, impulse = randomVector(random, 5)) =>
      all((world) =>
        world.applyImpulse(
          id,
          impulse.map((part) => part * world.getMassProperties(id).mass),
        ),
      ),
    (a, b, type = pick(['ball', 'fixed', 'distance'])) => {
      if (a !== b && joints.size < 14)
        joints.set(
          all((world) => world.addJoint({ type, a, b, breakForce: 1e6 })),
          [a, b],
        );
    },
    (_, __, joint = pick([...joints.keys()])) => joints.delete(joint) && all((world) => world.removeJoint(joint)),
    (id, _, child = { shape: pick(SHAPES.slice(0, 3)), position: randomVector(random, 0.5) }) => {
      const { children = [] } = worlds[0].getBody(id).shape;
      const at = Math.floor(random() * children.length);
      const number = children[at]?.number ?? at;
      if (children.length > 3) all((world) => world.removeChild(id, number));
      else if (children.length === 3) all((world) => world.setChild(id, number, child));
      if (children.length < 5) all((world) => world.addChild(id, child));
    },
    async () => worlds[0].restore(await worlds[0].snapshot()),
    step,
    step,
    step,
  ];

  async function step() {
    const count = pick([1, 1, 3]);
    const ray = { origin: randomVector(random, 3), direction: randomVector(random, 1) };
    all((world) => world.step(count));
    const reads = await Promise.all(
      worlds.map((world) =>
        Promise.all([world.read(), world.contacts(), world.readEvents(), world.castRay(ray), world.readFaults()]),
      ),
    );
    const [{ ids, positions, rotations }, contacts, events, hit, faults] = all((_, at) => reads[at]);
    expect([new Set(ids), faults.length]).toEqual([new Set(bodies.keys()), 0]);
    ids.forEach((id, at) => {
      const position = positions.subarray(3 * at, 3 * at + 3);
      expect(Math.abs(Math.hypot(...rotations.subarray(4 * at, 4 * at + 4)) - 1)).toBeLessThan(1e-5);
      expect(Math.hypot(...position.map((part, axis) => part - (bodies.get(id)?.[axis] ?? 0)))).toBeLessThan(
        bodies.get(id) ? 1e-5 : 1e4,
      );
    });
    expect([...contacts.bodies, hit?.body ?? 0].filter((id) => id !== 0 && !bodies.has(id))).toEqual([]);
    expect(gone.filter((id) => worlds[0].hasBody(id))).toEqual([]);
    expect([...joints.keys()].filter((id) => !worlds[0].hasJoint(id))).toEqual([]);
    // Each pair's begins and ends alternate.
    const changes = [events.begin, events.end].flatMap(({ steps, bodies: pairs }, isEnd) =>
      Array.from(steps, (when, at) => ({ when, isEnd, key: `${pairs[2 * at]} ${pairs[2 * at + 1]}` })),
    );
    for (const { isEnd, key } of changes.toSorted((p, q) => p.when - q.when || p.isEnd - q.isEnd)) {
      expect(touching.has(key)).toBe(Boolean(isEnd));
      touching[isEnd ? 'delete' : 'add'](key);
    }
  }

  for (let call = 0; call < calls; call++) {
    const ids = [...bodies.keys()];
    await (ids.length < 4 ? actions[0] : pick(actions))(pick(ids), pick(ids));
  }
  return touching.size + gone.length;
}

/** Two worlds in a small box: one whose buffers start empty, and one with room for everything. */
export async function tinyAndRoomy(backend) {
  const [tiny, roomy] = [await engineOf(backend), await engineOf(backend)];
  for (const pool of ['bodies', 'pairs', 'contacts', 'cells', 'events', 'touches', 'joints'])
    roomy.backend.reserve(pool, 3000);
  return [tiny, roomy].map((engine) =>
    worldOn(engine, { world: { bounds: { min: [-3, -3, -3], max: [3, 3, 3], restitution: 0 } } }),
  );
}
