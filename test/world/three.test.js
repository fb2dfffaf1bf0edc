import {
  BoxGeometry,
  Group,
  InstancedMesh,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  Object3D,
  Quaternion,
  Vector3,
} from 'three';
import { expect, test } from 'vitest';
import { BoundObjects, compoundOf, drawBodies, hullOf, meshOf } from '../../src/three/index.ts';
import { box, WEIGHTLESS } from '../support/bodies.js';
import { expectNear } from '../support/maths.js';
import { makeWorld } from '../support/worlds.js';

/** Cubes of 2 m at x = 6, 14 and 18, about a root that is at x = 10. The first is mirrored. */
function model() {
  const root = new Group();
  root.position.set(10, 0, 0);
  root.rotation.y = Math.PI / 2;
  root.scale.setScalar(2);
  const mirrored = new Mesh(new BoxGeometry().toNonIndexed());
  mirrored.position.z = -2;
  mirrored.scale.x = -1;
  const copies = new InstancedMesh(new BoxGeometry(), undefined, 2);
  for (const at of [0, 1]) copies.setMatrixAt(at, new Matrix4().makeTranslation(0, 0, 2 + 2 * at));
  return root.add(mirrored, new Group().add(copies));
}

test.each([
  [hullOf, [4, 4, 4, 4, undefined]],
  [compoundOf, [4, undefined, 4, 4, undefined]],
  [(given) => ({ ...meshOf(given), backfaceCulling: true }), [4, undefined, 4, 4, undefined]],
])('a shape made from a model lies where the model is drawn: %#', async (shapeOf, distances) => {
  const world = await makeWorld('cpu');
  const root = model();
  world.addBody({
    type: 'static',
    shape: shapeOf(root),
    position: root.position.toArray(),
    rotation: root.quaternion.toArray(),
  });
  const found = [5.1, 10, 14, 18.9, 19.1].map(
    (x) => world.castRay({ origin: [x, 5, 0.9], direction: [0, -1, 0] })?.distance,
  );
  expect(found).toEqual(distances.map((distance) => distance && expect.closeTo(distance, 4)));
  expect(() => shapeOf(new Group())).toThrow(/no triangles/);
});

test('instances are blended between steps, and follow bodies that come, go and are disabled', async () => {
  const world = await makeWorld('cpu', WEIGHTLESS);
  const add = (y, group = 2) => world.addBody({ shape: box(0.1), group, position: [0, y, 0], velocity: [60, 0, 0] });
  const ids = [add(0), add(1), add(2), add(9, 1)];
  const view = await drawBodies(world, new BoxGeometry(), new MeshBasicMaterial(), { group: 2 });
  const drawn = (share) => {
    view.update(share);
    const [{ count, instanceMatrix }] = view.children;
    return Array.from({ length: count }, (_, at) => [
      ...instanceMatrix.array.subarray(16 * at + 12, 16 * at + 14),
    ]).flat();
  };
  expectNear(drawn(world.advance(1.25 / 60)), [0.25, 0, 0.25, 1, 0.25, 2], 1e-5);
  world.removeBody(ids[0]);
  world.setBody(ids[2], { enabled: false });
  add(5);
  add(6);
  expectNear(drawn(world.advance(3.25 / 60)), [3, 5, 3.5, 1, 3, 6], 1e-5);
  world.removeBodies(world.bodiesIn(2));
  expect(drawn(1)).toEqual([]);
});

test.each(['cpu', 'gpu'])(
  'a bound object takes its body’s pose in the world, under any parent (%s)',
  async (backend) => {
    const world = await makeWorld(backend, WEIGHTLESS);
    const object = new Object3D();
    model().add(object);
    const id = world.addBody({ shape: box(1), position: [1, 2, 3], velocity: [60, 0, 0], angularVelocity: [0, 0, 30] });
    const bound = new BoundObjects(world);
    bound.bind(object, id);
    for (const steps of [0, 1, 0, 0]) {
      world.step(steps);
      bound.update(0.5);
      await world.read([]);
    }
    world.removeBody(id);
    bound.update(1);
    expectNear(object.getWorldPosition(new Vector3()).toArray(), [1.5, 2, 3], 1e-4);
    expectNear(object.getWorldQuaternion(new Quaternion()).toArray(), [0, 0, Math.sin(0.125), Math.cos(0.125)], 1e-4);
  },
);
