/** Joints, as the peers' adapters take them. No peer's joints break. */
import type { Scene } from '../../src/index.ts';
import { cross, directionOf, subtract, tripleAt, type Triple } from '../../src/math/algebra.ts';
import { bodiesOf } from './engine.ts';

export interface PlainJoint {
  readonly type: 'ball' | 'hinge' | 'fixed';
  readonly a: number;
  readonly b: number;
  /** In the world, and from each body. */
  readonly anchor: Triple;
  readonly arms: readonly Triple[];
  /** The x and y of its frame. */
  readonly axis: Triple;
  readonly normal: Triple;
  readonly limits?: ArrayLike<number>;
  /** About y and z. */
  readonly swing?: ArrayLike<number>;
}

export function jointsOf(scene: Scene): PlainJoint[] {
  const bodies = bodiesOf(scene);
  return (scene.joints ?? []).map(({ type, a, b, anchor, axis = [0, 1, 0], limits, swing }) => {
    if (type !== 'ball' && type !== 'hinge' && type !== 'fixed')
      throw new Error(`The peers' adapters have no ${type} joint`);
    if (a === undefined || b === undefined || !anchor || bodies[a].rotation || bodies[b].rotation)
      throw new Error("The peers' adapters need a joint's anchor, and two bodies that are not rotated");
    const x = directionOf(axis);
    return {
      type,
      a,
      b,
      anchor: tripleAt(anchor),
      arms: [a, b].map((body) => subtract(tripleAt(anchor), tripleAt(bodies[body].position ?? [0, 0, 0]))),
      axis: x,
      normal: directionOf(cross(Math.abs(x[2]) < 0.9 ? [0, 0, 1] : [1, 0, 0], x)),
      limits: limits ?? undefined,
      swing: typeof swing === 'number' ? [swing, swing] : (swing ?? undefined),
    };
  });
}
