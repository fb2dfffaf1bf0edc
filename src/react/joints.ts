/** The joint hooks. Each takes the parameters of Rapier's, which are in the two bodies' own frames. */
import { useEffect, useMemo, type RefObject } from 'react';
import { together } from '../backends/eventually.ts';
import type { BodyJointOptions, JointChanges } from '../index.ts';
import { composeRotations, rotate, rotationOf, transformPoint, tripleAt, type Pose } from '../math/algebra.ts';
import type { RigidBodyHandle } from './handle.ts';
import { useLatest } from './hooks.ts';
import { usePhysics, type Simulation } from './simulation.ts';
import { numbersOf, type QuaternionLike, type VectorInput } from './values.ts';

type BodyRef = RefObject<RigidBodyHandle | null>;
type Anchors = readonly [first: VectorInput, second: VectorInput];
type OnAxis = readonly [...Anchors, axis: VectorInput, limits?: readonly [min: number, max: number]];

export class JointHandle {
  /** Its id in the world, or 0 while there is no joint. */
  id = 0;
  /** @internal What has been set, which a joint that is made later gets too. */
  changes: JointChanges = {};
  private readonly simulation: Simulation;

  /** @internal */
  constructor(simulation: Simulation) {
    this.simulation = simulation;
  }

  isValid(): boolean {
    return this.simulation.isOpen && this.simulation.world.hasJoint(this.id);
  }

  /** Any change that `world.setJoint` takes. */
  set(changes: JointChanges): void {
    const isSame = Object.entries(changes).every(
      ([name, value]) => JSON.stringify(value) === JSON.stringify(this.changes[name as keyof JointChanges]),
    );
    if (this.isValid() && !isSame) this.simulation.world.setJoint(this.id, changes);
    this.changes = { ...this.changes, ...changes };
  }

  setLimits(min: number, max: number): void {
    this.set({ limits: [min, max] });
  }

  setContactsEnabled(collide: boolean): void {
    this.set({ collide });
  }

  /** The motor reaches its target as fast as it can, whatever `factor` is. */
  configureMotorVelocity(velocity: number, _factor?: number): void {
    this.set({ motor: { velocity } });
  }

  configureMotorPosition(position: number, _stiffness?: number, _damping?: number): void {
    this.set({ motor: { position } });
  }
}

function useJoint(
  first: BodyRef,
  second: BodyRef,
  anchors: Anchors,
  optionsAt: (poses: Pose[]) => Omit<BodyJointOptions, 'a'>,
): RefObject<JointHandle> {
  const { simulation } = usePhysics();
  const ref = useMemo(() => ({ current: new JointHandle(simulation) }), [simulation]);
  const latest = useLatest({ anchors, optionsAt });
  useEffect(() => {
    const { world } = simulation;
    const joint = ref.current;
    const ids = [first, second].map(({ current }) => current?.id ?? 0);
    if (!ids.every((id) => simulation.has(id))) return undefined;
    let isWanted = true;
    // The GPU answers later, and the bodies must still be where it says.
    simulation.holds++;
    const adding = together([world.read(ids)] as const, ([{ positions, rotations }]) => {
      simulation.holds--;
      if (!isWanted || !ids.every((id) => simulation.has(id))) return;
      const poses = ids.map((_, at) => ({
        position: tripleAt(positions, 3 * at),
        rotation: rotationOf(rotations.subarray(4 * at)),
      }));
      const [anchor, anchorB] = poses.map((pose, at) =>
        transformPoint(pose, tripleAt(numbersOf(latest.current.anchors[at]))),
      );
      joint.id = world.addJoint({
        a: ids[0],
        b: ids[1],
        anchor,
        anchorB,
        collide: true,
        ...latest.current.optionsAt(poses),
        ...joint.changes,
      });
    });
    simulation.settle(adding);
    return () => {
      isWanted = false;
      if (joint.isValid()) world.removeJoint(joint.id);
      joint.id = 0;
    };
  }, [simulation, ref, first, second, latest]);
  return ref;
}

export function useFixedJoint(
  first: BodyRef,
  second: BodyRef,
  [anchor, frame, anchorB, frameB]: readonly [
    VectorInput,
    QuaternionLike | readonly number[],
    VectorInput,
    QuaternionLike | readonly number[],
  ],
): RefObject<JointHandle> {
  return useJoint(first, second, [anchor, anchorB], (poses) => {
    const [rotation, rotationB] = [frame, frameB].map((own, at) =>
      composeRotations(poses[at].rotation, rotationOf(numbersOf(own))),
    );
    return { type: 'generic', rotation, rotationB };
  });
}

export function useSphericalJoint(first: BodyRef, second: BodyRef, anchors: Anchors): RefObject<JointHandle> {
  return useJoint(first, second, anchors, () => ({ type: 'ball' }));
}

function useAxisJoint(
  type: 'hinge' | 'slider',
  first: BodyRef,
  second: BodyRef,
  [anchor, anchorB, own, limits]: OnAxis,
): RefObject<JointHandle> {
  return useJoint(first, second, [anchor, anchorB], (poses) => {
    const [axis, axisB] = poses.map(({ rotation }) => rotate(rotation, tripleAt(numbersOf(own))));
    return { type, axis, axisB, limits };
  });
}

export function useRevoluteJoint(first: BodyRef, second: BodyRef, params: OnAxis): RefObject<JointHandle> {
  return useAxisJoint('hinge', first, second, params);
}

export function usePrismaticJoint(first: BodyRef, second: BodyRef, params: OnAxis): RefObject<JointHandle> {
  return useAxisJoint('slider', first, second, params);
}

export function useRopeJoint(
  first: BodyRef,
  second: BodyRef,
  [anchor, anchorB, length]: readonly [...Anchors, length: number],
): RefObject<JointHandle> {
  return useJoint(first, second, [anchor, anchorB], () => ({ type: 'distance', limits: [0, length] }));
}

export function useSpringJoint(
  first: BodyRef,
  second: BodyRef,
  [anchor, anchorB, length, stiffness, damping]: readonly [
    ...Anchors,
    restLength: number,
    stiffness: number,
    damping: number,
  ],
): RefObject<JointHandle> {
  return useJoint(first, second, [anchor, anchorB], () => ({
    type: 'distance',
    length,
    spring: { stiffness, damping },
  }));
}
