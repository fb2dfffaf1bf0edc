import {
  createContext,
  useEffect,
  useImperativeHandle,
  useMemo,
  useReducer,
  useRef,
  type ReactNode,
  type Ref,
} from 'react';
import type { Object3D } from 'three';
import type { BodyOptions } from '../index.ts';
import { RigidBodyHandle } from './handle.ts';
import { useLatest } from './hooks.ts';
import { motionOf, objectPropsOf, surfaceKeyOf, type BodyProps, type ObjectProps } from './props.ts';
import { assemble, boundaries, colliderOfMesh, meshesBelow, toBodyOf, worldPoseOf, type Collider } from './shapes.ts';
import { usePhysics } from './simulation.ts';

export interface RigidBodyProps extends BodyProps, ObjectProps {
  ref?: Ref<RigidBodyHandle>;
}

/** A body's collider components. Their effects run before its own, so it is made with all that it first has. */
export class ColliderSet {
  readonly all = new Set<Collider>();
  /** Set while the body is there. */
  onChange: (() => void) | undefined;

  add(colliders: readonly Collider[]): () => void {
    for (const collider of colliders) this.all.add(collider);
    this.onChange?.();
    return () => {
      for (const collider of colliders) this.all.delete(collider);
      this.onChange?.();
    };
  }
}

export const BodyContext = createContext<ColliderSet | undefined>(undefined);

/** Runs an effect when a key differs from the last that it saw, and so not at first. */
function useChange(key: string, effect: () => void): void {
  const seen = useRef(key);
  useEffect(() => {
    if (seen.current !== key) effect();
    seen.current = key;
  });
}

/** A body that moves its children. A change of `position` or `rotation` puts it there. */
export function RigidBody({ ref, children, ...props }: RigidBodyProps): ReactNode {
  const physics = usePhysics();
  const { simulation } = physics;
  const object = useRef<Object3D>(null);
  const latest = useLatest({ ...props, colliders: props.colliders ?? physics.colliders });
  const handle = useMemo(() => new RigidBodyHandle(simulation, latest), [simulation, latest]);
  const colliders = useMemo(() => new ColliderSet(), []);
  const [revision, revise] = useReducer((count: number) => count + 1, 0);
  useImperativeHandle(ref, () => handle, [handle]);

  function shapeOptions(): BodyOptions {
    const { colliders: type, includeInvisible } = latest.current;
    const own = type ? meshesBelow(object.current!, includeInvisible).map((mesh) => colliderOfMesh(mesh, type)) : [];
    const { options, entries } = assemble(
      simulation.world,
      [...own, ...colliders.all],
      toBodyOf(object.current!),
      latest.current,
    );
    handle.colliders = entries;
    return options as BodyOptions;
  }
  const build = useLatest(shapeOptions);

  useEffect(() => {
    if (!simulation.isOpen) return undefined;
    const own = (handle.own = object.current!);
    const { linearVelocity: velocity = [0, 0, 0], angularVelocity = [0, 0, 0] } = latest.current;
    boundaries.add(own);
    handle.state = { ...worldPoseOf(own), velocity, angularVelocity };
    simulation.add(
      handle,
      simulation.world.addBody({ ...build.current(), ...motionOf(latest.current), ...handle.state }),
    );
    simulation.objects.bind(own, handle.id);
    colliders.onChange = revise;
    return () => {
      colliders.onChange = undefined;
      simulation.remove([handle]);
    };
  }, [simulation, handle, colliders, latest, build]);

  useEffect(() => {
    handle.userData = props.userData;
    if (props.onSleep ?? props.onWake) simulation.watch(handle);
  });
  useChange(
    JSON.stringify([revision, surfaceKeyOf(props), props.type, props.scale, props.colliders ?? physics.colliders]),
    () => {
      if (handle.isValid()) handle.set(shapeOptions());
    },
  );
  useChange(JSON.stringify(motionOf(props)), () => handle.set(motionOf(props)));
  useChange(JSON.stringify([props.position, props.rotation, props.quaternion]), () =>
    handle.setState(worldPoseOf(object.current!)),
  );
  useChange(JSON.stringify(props.linearVelocity ?? null), () => handle.setLinvel(props.linearVelocity ?? [0, 0, 0]));
  useChange(JSON.stringify(props.angularVelocity ?? null), () => handle.setAngvel(props.angularVelocity ?? [0, 0, 0]));

  return (
    <BodyContext value={colliders}>
      <object3D {...objectPropsOf(props)} ref={object}>
        {children}
      </object3D>
    </BodyContext>
  );
}
