import { BoxGeometry, Group, TorusGeometry, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { describe, expect, test, vi } from 'vitest';
import { parseGltf } from '../../src/gltf/index.ts';
import { parseScene } from '../../src/index.ts';
import { addGltf } from '../../src/three/index.ts';
import { G, WEIGHTLESS } from '../support/bodies.js';
import { bytesOf, collider, glbOf, gltfOf, physics } from '../support/gltf.js';
import { about, expectNear, norm, rotate, sub } from '../support/maths.js';
import { makeWorld, openScene, statesOf } from '../support/worlds.js';

const CUBE = { type: 'box' };
const QUARTER = Math.PI / 2;

/** By way of a scene file, so that it must be plain data. */
const sceneOf = async (file) =>
  parseScene(JSON.stringify(await parseGltf(bytesOf(gltfOf({ shapes: [CUBE], ...file })))));
const worldOf = async (file, options) => openScene('cpu', await sceneOf(file), options);
const reach = (world, direction, from = [0, 0, 0]) =>
  50 -
  world.castRay({
    origin: sub(
      from,
      direction.map((x) => -50 * x),
    ),
    direction: direction.map((x) => -x),
    sensors: true,
  }).distance;

describe('a collider', () => {
  test.each([
    [{ type: 'box', box: { size: [1, 2, 3] } }, [1, -2, 3], [0.5, 2, 4.5], 'box'],
    [{ type: 'sphere', sphere: { radius: 2 } }, [-2, 2, 2], [4, 4, 4], 'sphere'],
    [{ type: 'sphere' }, [1, 2, 3], [0.5, 1, 1.5], 'ellipsoid'],
    [{ type: 'capsule', capsule: { height: 2, radiusTop: 0.5, radiusBottom: 0.5 } }, [2, 2, 2], [1, 3, 1], 'capsule'],
    [{ type: 'capsule' }, [4, 2, 1], [1, 1, 0.25], 'hull'],
    [{ type: 'cylinder', cylinder: { height: 4 } }, [2, 1, 2], [0.5, 2, 0.5], 'cylinder'],
    [{ type: 'cylinder', cylinder: { height: 2, radiusTop: 0, radiusBottom: 1 } }, [1, 1, 1], [0.5, 1, 0.5], 'cone'],
    [{ type: 'cylinder' }, [4, 1, 2], [1, 0.25, 0.5], 'hull'],
  ])('%j, scaled by %j, reaches %j', async (shape, scale, expected, type) => {
    const scene = await sceneOf({ shapes: [shape], nodes: [physics({ collider: collider(0) }, { scale })] });
    const world = await openScene('cpu', scene);
    expectNear(
      [
        [1, 0, 0],
        [0, 1, 0],
        [0, 0, 1],
      ].map((axis) => reach(world, axis)),
      expected,
      1e-3,
    );
    expect([scene.bodies[0].shape.type, scene.bodies[0].type]).toEqual([type, 'static']);
  });

  test.each([
    [{ radiusTop: 0.1, radiusBottom: 1 }, 1, false],
    [{ radiusTop: 0.1, radiusBottom: 1 }, -1, true],
    [{ radiusTop: 1, radiusBottom: 0 }, 1, true],
    [{ radiusTop: 1, radiusBottom: 0 }, -1, false],
  ])('%j with its y scaled by %d is wide at the top: %s', async (radii, y, isWide) => {
    const world = await worldOf({
      shapes: [{ type: 'cylinder', cylinder: { height: 2, ...radii } }],
      nodes: [physics({ collider: collider(0) }, { scale: [1, y, 1] })],
    });
    expect(reach(world, [1, 0, 0], [0, 0.9, 0]) > 0.9).toBe(isWide);
  });

  test('under a turned child of a scaled node is sheared', async () => {
    const nodes = [
      { scale: [3, 1, 1], children: [1] },
      physics({ collider: collider(0) }, { rotation: about([0, 0, 1], Math.PI / 4) }),
    ];
    const world = await worldOf({ nodes });
    expectNear([reach(world, [1, 0, 0]), reach(world, [0, 1, 0])], [3 * Math.SQRT1_2, Math.SQRT1_2], 1e-3);
  });

  test('takes a mesh from a node with its children or by its number, as it is or as a hull', async () => {
    const ring = new TorusGeometry(1, 0.2, 8, 16).rotateX(QUARTER);
    const geometries = [{ node: 5 }, { node: 5, convexHull: true }, { mesh: 0 }];
    const nodes = [
      ...geometries.map((geometry, at) =>
        physics({ collider: { geometry } }, { translation: [9 * at, 0, 0], scale: [2, 1, 2] }),
      ),
      physics({ motion: {}, collider: { geometry: { mesh: 0 } } }, { translation: [27, 0, 0], scale: [2, 1, 2] }),
      physics({ collider: collider(0) }, { scale: [0, 0, 0] }),
      { children: [6], translation: [50, 50, 50] },
      { mesh: 0, translation: [0, 1, 0] },
    ];
    const world = await worldOf({ nodes, geometries: [ring], apart: [5] });
    const heightAt = (x) => 9 - (world.castRay({ origin: [x, 9, 0], direction: [0, -1, 0] })?.distance ?? 9);
    expectNear([0, 2, 9, 18, 20, 27, 29].map(heightAt), [0, 1.2, 1.2, 0, 0.2, 0, 0.2], 0.01);
    expect(world.bodyCount).toBe(4);
  });

  test('may be a plane, with an end or with none', async () => {
    const shapes = [CUBE, { type: 'plane' }, { type: 'plane', plane: { sizeX: 2, sizeZ: 2 } }];
    const crates = [0, 3].map((x) => physics({ motion: {}, collider: collider(0) }, { translation: [x, 3, 0] }));
    const nodes = [
      ...crates,
      physics({ collider: collider(1) }),
      physics({ collider: collider(2) }, { translation: [0, 2, 0], scale: [-1, 1, 1] }),
    ];
    const world = await worldOf({ shapes, nodes });
    world.step(90);
    expectNear(
      (await statesOf(world)).slice(0, 2).map(({ position }) => position[1]),
      [2.5, 0.5],
      0.01,
    );
  });
});

test('a motion takes the colliders below it, its mass, and velocities in its own mirrored frame', async () => {
  const motion = {
    mass: 7,
    centerOfMass: [1, 0, 0],
    inertiaDiagonal: [1, 0, 3],
    linearVelocity: [1, 2, 0],
    angularVelocity: [0, 1, 0],
    gravityFactor: 0.5,
  };
  const nodes = [
    { children: [1], translation: [10, 0, 0], rotation: about([0, 0, 1], QUARTER) },
    physics({ motion }, { children: [2, 3], scale: [-2, 2, 2] }),
    physics({ collider: collider(0) }, { translation: [1, 0, 0] }),
    physics({ motion: { isKinematic: true }, collider: collider(0) }, { translation: [0, 5, 0] }),
    physics({ motion: { mass: 0 } }),
  ];
  const world = await worldOf({ nodes });
  const [body, platform, ghost] = await statesOf(world);
  expectNear(
    [...body.position, ...body.velocity, ...body.spin, ...platform.position],
    [10, 0, 0, -2, -1, 0, 1, 0, 0, 0, 0, 0],
    1e-5,
  );
  expect(world.getMassProperties(body.id)).toMatchObject({
    mass: 7,
    center: [-2, 0, 0].map((part) => expect.closeTo(part, 5)),
    moments: [expect.closeTo(1, 5), Infinity, expect.closeTo(3, 5)],
  });
  expect(reach(world, [0, -1, 0], [10, 0, 0])).toBeCloseTo(3, 4);
  expect([world.getBody(body.id).gravityScale, world.getBody(platform.id).type, world.getBody(ghost.id).mass]).toEqual([
    0.5,
    'kinematic',
    Infinity,
  ]);
});

test('materials, filters and triggers act as the extension says', async () => {
  const crate = (x, more, motion) =>
    physics({ motion: { ...motion }, collider: collider(0, more) }, { translation: [x, 1, 0] });
  const world = await worldOf({
    physicsMaterials: [{ dynamicFriction: 0.1, staticFriction: 0.1, frictionCombine: 'minimum' }],
    collisionFilters: [
      { collisionSystems: ['ground'], notCollideWithSystems: ['ghost'] },
      { collisionSystems: ['ghost'] },
      { collisionSystems: ['debris'], collideWithSystems: ['debris'] },
      { collideWithSystems: ['ground'] },
    ],
    nodes: [
      crate(0, { physicsMaterial: 0 }, { linearVelocity: [0, 0, 3] }),
      ...[1, 2, 3].map((collisionFilter) => crate(3 * collisionFilter, { collisionFilter })),
      physics({ collider: collider(0, { collisionFilter: 0 }) }, { scale: [40, 1, 40] }),
      physics({ trigger: { nodes: [6, 7] } }, { children: [6, 7], translation: [3, -3, 0] }),
      ...[0, -0.8].map((y) => physics({ trigger: collider(0) }, { translation: [0, y, 0] })),
    ],
  });
  world.step(90);
  const states = await statesOf(world);
  expect(states.slice(0, 4).map(({ position }) => position[1] > 0.99)).toEqual([true, false, false, true]);
  expect(states[0].velocity[2]).toBeCloseTo(3 - 0.15 * G, 2);
  expect([states.length, ...world.readEvents().begin.bodies]).toEqual([6, states[1].id, states[5].id]);
});

describe('a joint', () => {
  const PIVOT = { linearAxes: [0, 1, 2], min: 0, max: 0 };
  const HINGE = [PIVOT, { angularAxes: [0, 1], min: 0, max: 0 }];
  const SLIDER = [
    { linearAxes: [0, 2], min: 0, max: 0 },
    { angularAxes: [0, 1, 2], min: 0, max: 0 },
  ];

  /** A cube of 2 kg, with the joint 1 m to its side. The joint's first frame is the world's, unless it is reversed. */
  async function run(description, { steps = 240, isReversed = false, root = {}, ...options } = {}) {
    const joint = { joint: 0, connectedNode: isReversed ? 1 : 3 };
    const nodes = [
      { children: [1, 2], ...root },
      physics(isReversed ? {} : { joint }),
      physics({ motion: { mass: 2 }, collider: collider(0) }, { translation: [1, 0, 0], children: [3] }),
      physics(isReversed ? { joint } : {}, { translation: [-1, 0, 0] }),
    ];
    const world = await worldOf({ nodes, physicsJoints: [description] }, options);
    world.step(steps);
    return (await statesOf(world))[0];
  }
  const at = (angle) => [Math.cos(angle), Math.sin(angle), 0];

  test('stops at a limit, which is of the second frame in the first, in a mirror too', async () => {
    const limits = [...HINGE, { angularAxes: [2], min: -0.3, max: 0.8 }];
    expectNear((await run({ limits })).position, at(-0.3), 2e-3);
    expectNear((await run({ limits }, { isReversed: true })).position, at(-0.8), 2e-3);
    expectNear((await run({ limits }, { root: { scale: [-1, 1, 1] } })).position, at(Math.PI + 0.3), 2e-3);
    expectNear((await run({ limits }, { root: { scale: [1, 1, -1] } })).position, at(-0.3), 2e-3);
  });

  test('keeps within a cone, or a distance', async () => {
    const { position } = await run({ limits: [PIVOT, { angularAxes: [1, 2], max: 0.5 }] });
    expectNear(position, at(-0.5), 5e-3);
    const hung = await run({ limits: [{ linearAxes: [0, 1, 2], max: 2 }, SLIDER[1]] });
    expect(norm(sub(hung.position, rotate(hung.rotation, [1, 0, 0])))).toBeCloseTo(2, 2);
  });

  test.each([
    [{ mode: 'force', positionTarget: 1, stiffness: 100, damping: 30 }, 1 - (2 * G) / 100],
    [{ mode: 'acceleration', positionTarget: 1, stiffness: 100, damping: 30 }, 1 - G / 100],
    [{ mode: 'force', positionTarget: 1, stiffness: 1e5, damping: 1e3, maxForce: G }, -(G / 2) * 8],
  ])('with the drive %j, goes to %d', async (drive, y) => {
    const { position } = await run({ limits: SLIDER, drives: [{ type: 'linear', axis: 1, ...drive }] });
    expect(position[1] / y).toBeCloseTo(1, 2);
  });

  test('has a soft limit as a spring, and reaches a velocity as its damping says', async () => {
    const soft = await run({ limits: [...SLIDER, { linearAxes: [1], min: 0, max: 0, stiffness: 200, damping: 40 }] });
    expect(soft.position[1]).toBeCloseTo((-2 * G) / 200, 3);
    const drives = [{ type: 'angular', mode: 'acceleration', axis: 2, velocityTarget: 3, damping: 2 }];
    const { spin } = await run({ limits: HINGE, drives }, { steps: 30, ...WEIGHTLESS });
    expect(spin[2]).toBeCloseTo(3 * (1 - Math.exp(-1)), 1.7);
  });
});

test.each([undefined, 'draco', 'meshopt'])(
  'a GLB with no physics and the compression %s gives scenery',
  async (compression) => {
    const scene = await parseGltf(await glbOf(new BoxGeometry(2, 4, 6), compression));
    expect(scene.bodies).toMatchObject([{ type: 'static', shape: { type: 'mesh' } }]);
    expect(reach(await openScene('cpu', scene), [0, 0, 1])).toBeCloseTo(3, 2);
  },
);

test('a file gives the same with its buffer apart, a byte order mark, and a texture that is missing', async () => {
  const json = gltfOf({ nodes: [{ mesh: 0, scale: [1, -2, 1] }], geometries: [new BoxGeometry()] });
  const bin = Buffer.from(json.buffers[0].uri.split(',')[1], 'base64');
  const apart = {
    ...json,
    buffers: [{ uri: 'my%20level.bin', byteLength: bin.length }],
    images: [{ uri: 'gone.png' }],
    extensionsRequired: ['KHR_texture_basisu'],
  };
  const bytes = new TextEncoder().encode(`\ufeff${JSON.stringify(apart, null, 2).replaceAll('\n', '\r\n')}`);
  expect(await parseGltf(bytes, { resources: { 'my level.bin': bin } })).toEqual(await parseGltf(bytesOf(json)));
  await expect(parseGltf(bytes)).rejects.toThrow('it needs my level.bin');
  await expect(parseGltf(bytes, { resources: { 'my level.bin': bin.subarray(9) } })).rejects.toThrow('is cut short');
});

const jointed = (limit) => ({
  physicsJoints: [{ limits: [limit] }],
  nodes: [physics({ motion: {}, joint: { joint: 0, connectedNode: 1 } }, { name: 'Door' }), {}],
});
test.each([
  [
    { shapes: [{ type: 'torus' }], nodes: [physics({ collider: collider(0) }, { name: 'Ring' })] },
    'nodes[0] "Ring": a shape of type "torus"',
  ],
  [{ nodes: [physics({ collider: collider(4) })] }, 'it names shape 4, and there are 1'],
  [{ nodes: [physics({ motion: { buoyancy: 1 } })] }, 'motion.buoyancy is not known'],
  [{ nodes: [physics({ collider: collider(0) }, { scale: [1, 0, 1] })] }, 'its scale is 0 on some axis'],
  [{ nodes: [{ children: [1] }, { children: [0] }] }, 'its nodes make a cycle'],
  [
    { shapes: [{ type: 'sphere', sphere: { radius: 0 } }], nodes: [physics({ collider: collider(0) })] },
    'nodes[0]: its body: shape.radius',
  ],
  [{ shapes: [{ type: 'plane' }], nodes: [physics({ motion: {}, collider: collider(0) })] }, 'on a dynamic body'],
  [jointed({ linearAxes: [0, 1], max: 1 }), '"Door": its limit on the linearAxes [0,1]'],
  [jointed({ linearAxes: [0], min: 0, max: 1, stiffness: 5 }), 'a limit with a stiffness'],
])('what cannot be honoured is refused by name: %#', async (file, message) => {
  await expect(sceneOf(file)).rejects.toThrow(message);
});

test('so are other files', async () => {
  await expect(parseGltf(bytesOf({ asset: {}, extensionsUsed: ['OMI_physics_body'] }))).rejects.toThrow(
    'OMI_physics_body',
  );
  await expect(parseGltf(new Uint8Array(40))).rejects.toThrow('is not glTF');
  await expect(parseGltf((await glbOf(new BoxGeometry())).subarray(0, 300))).rejects.toThrow('is cut short');
});

test("with three's loader, one call makes the bodies and moves the nodes, under a mirror too", async () => {
  vi.stubGlobal('ProgressEvent', Event);
  const nodes = [
    physics({ collider: { geometry: { node: 0 } } }, { mesh: 0, scale: [20, 1, 20], name: 'Floor' }),
    { children: [2], scale: [-1, 2, 1], translation: [0, 3, 0] },
    physics(
      { motion: { angularVelocity: [0, 2, 0] }, collider: { geometry: { mesh: 0, convexHull: true } } },
      { mesh: 0, translation: [2, 0, 0], name: 'Crate' },
    ),
  ];
  const gltf = await new GLTFLoader().parseAsync(
    JSON.stringify(gltfOf({ nodes, geometries: [new BoxGeometry()] })),
    '',
  );
  new Group().add(gltf.scene).position.set(100, 0, 0);
  const world = await makeWorld('cpu');
  const added = await addGltf(world, gltf);
  world.step(120);
  added.update();
  const crate = gltf.scene.getObjectByName('Crate');
  const [{ position, rotation }] = await statesOf(world, [added.bodies.get(crate)]);
  expectNear(position, [98, 1.5, 0], 5e-3);
  crate.updateWorldMatrix(true, false);
  expectNear(
    sub(crate.localToWorld(new Vector3(0.5, 0.5, 0.5)).toArray(), position),
    rotate(rotation, [-0.5, 1, 0.5]),
    1e-4,
  );
  added.dispose();
  expect(world.bodyCount).toBe(0);
});
