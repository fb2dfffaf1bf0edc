/** Calls bodies' and colliders' handlers for a world's events. */
import type { Events } from '../index.ts';
import type { CollisionEnterPayload, CollisionTarget, RigidBodyHandle } from './handle.ts';
import { vectorAt } from './values.ts';

export function dispatch({ begin, end }: Events, handles: ReadonlyMap<number, RigidBodyHandle>): void {
  const all = [begin, end].flatMap((events) => Array.from(events.steps, (step, at) => ({ events, step, at })));
  for (const { events, at } of all.toSorted((p, q) => p.step - q.step)) {
    const sides = [2 * at, 2 * at + 1].map((place) => {
      const rigidBody = handles.get(events.bodies[place]);
      const collider = rigidBody?.colliders[rigidBody.colliders.length > 1 ? events.children[place] : 0];
      const target: CollisionTarget = {
        rigidBody,
        rigidBodyObject: rigidBody?.object,
        colliderObject: collider?.object,
      };
      return { rigidBody, collider, target };
    });
    const kind = sides.some(({ collider }) => collider?.isSensor) ? 'Intersection' : 'Collision';
    const name = `on${kind}${events === begin ? 'Enter' : 'Exit'}` as const;
    sides.forEach(({ rigidBody, collider, target }, side) => {
      const other = sides[1 - side].target;
      const manifold = {
        normal: () => vectorAt(begin.normals.subarray(3 * at, 3 * at + 3).map((part) => (side ? 0 - part : part))),
        solverContactPoint: () => vectorAt(begin.points, 3 * at),
      };
      const payload: CollisionEnterPayload = { ...other, target, other, manifold, flipped: false };
      rigidBody?.props.current[name]?.(payload);
      collider?.props.current[name]?.(payload);
    });
  }
}
