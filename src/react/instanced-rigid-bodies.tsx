import { useThree } from '@react-three/fiber';
import { Children, useEffect, useImperativeHandle, useMemo, useRef, type ReactNode, type Ref } from 'react';
import type { InstancedMesh, Object3D } from 'three';
import type { RigidBodyHandle } from './handle.ts';
import { useLatest } from './hooks.ts';
import { Instances, type InstancedRigidBodyProps } from './instances.ts';
import { objectPropsOf, type BodyProps, type ObjectProps } from './props.ts';
import { BodyContext, ColliderSet } from './rigid-body.tsx';
import { boundaries, colliderOfMesh, meshesBelow } from './shapes.ts';
import { usePhysics } from './simulation.ts';

export interface InstancedRigidBodiesProps extends BodyProps, ObjectProps {
  /** A body is made for each new key, with the props that it has then. */
  instances: readonly InstancedRigidBodyProps[];
  /** Collider components that each body has. */
  colliderNodes?: ReactNode[];
  ref?: Ref<RigidBodyHandle[]>;
}

/** A body for each instance of the `instancedMesh` in it. */
export function InstancedRigidBodies({
  ref,
  instances,
  colliderNodes,
  children,
  ...props
}: InstancedRigidBodiesProps): ReactNode {
  const physics = usePhysics();
  const { simulation } = physics;
  const [scene, renderer] = [useThree((state) => state.scene), useThree((state) => state.gl)];
  const object = useRef<Object3D>(null);
  const latest = useLatest({ ...props, colliders: props.colliders ?? physics.colliders });
  const colliders = useMemo(() => new ColliderSet(), []);
  const current = useRef<Instances>(undefined);
  // The list is filled by an effect, which runs before those of the ref's owner.
  const handles = useMemo((): RigidBodyHandle[] => [], []);
  useImperativeHandle(ref, () => handles, [handles]);

  useEffect(() => {
    if (!simulation.isOpen) return undefined;
    const own = (current.current = new Instances(simulation, object.current!));
    boundaries.add(object.current!);
    return () => {
      own.drawAs([], scene, renderer);
      simulation.remove(own.handles);
    };
  }, [simulation, scene, renderer]);

  // A mesh whose `args` change is replaced by a new one.
  useEffect(() => {
    if (!simulation.isOpen) return;
    const meshes = meshesBelow(object.current!).filter((mesh) => 'isInstancedMesh' in mesh);
    current.current!.drawAs(meshes as InstancedMesh[], scene, renderer);
  });

  useEffect(() => {
    if (!simulation.isOpen) return;
    const { colliders: type } = latest.current;
    const own = type ? meshesBelow(object.current!).map((mesh) => colliderOfMesh(mesh, type)) : [];
    current.current!.set(instances, [...own, ...colliders.all], latest);
    handles.length = 0;
    for (const handle of current.current!.handles) handles.push(handle);
  }, [simulation, scene, renderer, instances, colliders, handles, latest]);

  return (
    <BodyContext value={colliders}>
      <object3D {...objectPropsOf(props)} ref={object}>
        {children}
        {Children.toArray(colliderNodes)}
      </object3D>
    </BodyContext>
  );
}
