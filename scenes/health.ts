import type { BodyStates, Scene } from '../src/index.ts';
import { invert, length, subtract, transformPoint, tripleAt, type Pose } from '../src/math/algebra.ts';
import type { Scenario } from './definition.ts';
import { bodiesOf } from './overlap/bodies.ts';
import { maxPenetration } from './overlap/deepest.ts';
import { poseOf } from './overlap/shapes.ts';

/** In metres. A body further from the origin than this has blown up. */
const MAX_DISTANCE = 1e12;
const FALL_DISTANCE = 0.5;

/** Checks of a simulation's result. A step time means little if the simulation has failed. */
export interface Health {
  /** Bodies outside the scene's region, or at no finite position. */
  readonly escaped: number;
  /** In metres. */
  readonly deepestOverlap: number;
  /** Bodies of a standing scene that have moved by more than half a metre. */
  readonly fallen?: number;
  /** In metres: the furthest apart that an unbreakable joint's anchors are. */
  readonly widestJoint?: number;
}

export type Poses = Pick<BodyStates, 'positions' | 'rotations'>;

/** Nothing if the pose is not finite. */
function poseAt({ positions, rotations }: Poses, index: number): Pose | undefined {
  const pose = poseOf(tripleAt(positions, 3 * index), rotations.subarray(4 * index, 4 * index + 4));
  return length(pose.position) < MAX_DISTANCE && pose.rotation.every(Number.isFinite) ? pose : undefined;
}

function gapsOf({ joints = [] }: Scene, starts: readonly Pose[], poses: readonly (Pose | undefined)[]): number[] {
  return joints.flatMap(({ type, a, b, anchor, breakForce }) => {
    if (!['fixed', 'ball', 'hinge'].includes(type) || b === undefined || !anchor || breakForce) return [];
    const [p, q] = [a, b].map((body) => {
      const [start, pose] = [starts[body], poses[body]];
      return pose && transformPoint(pose, transformPoint(invert(start), tripleAt(anchor)));
    });
    return p && q ? length(subtract(p, q)) : Infinity;
  });
}

/** Measures poses from any engine, given in the order of the scene's bodies. It runs no part of the engine. */
export function healthOf({ scene, region, standing }: Scenario, states: Poses): Health {
  const bodies = bodiesOf(scene);
  const poses = bodies.map((_, index) => poseAt(states, index));
  let escaped = 0;
  let fallen = 0;
  for (const [index, { type, start }] of bodies.entries()) {
    const position = tripleAt(states.positions, 3 * index);
    const isOutside = region && position.some((x, axis) => x < region.min[axis] || x > region.max[axis]);
    if (!poses[index] || (isOutside && type !== 'static')) escaped++;
    if (length(subtract(position, start)) > FALL_DISTANCE) fallen++;
  }
  const starts = bodies.map(({ start, rotation }) => poseOf(start, rotation));
  const gaps = gapsOf(scene, starts, poses);
  return {
    escaped,
    deepestOverlap: maxPenetration(scene, bodies, poses),
    ...(standing && { fallen }),
    ...(gaps.length > 0 && { widestJoint: gaps.reduce((p, q) => Math.max(p, q)) }),
  };
}

export function describeHealth({ escaped, deepestOverlap, fallen, widestJoint }: Health): string {
  const stacks = fallen === undefined ? '' : `, ${fallen} fallen`;
  const joints = widestJoint === undefined ? '' : `, widest joint ${(1000 * widestJoint).toFixed(1)} mm`;
  return `${escaped} escaped, deepest overlap ${(1000 * deepestOverlap).toFixed(1)} mm${stacks}${joints}`;
}
