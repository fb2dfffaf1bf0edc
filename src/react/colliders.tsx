/** The collider components. Each takes the `args` of Rapier's. One that is in no body is fixed. */
import { useContext, useEffect, useRef, type ReactNode } from 'react';
import { BufferAttribute, BufferGeometry, type Object3D, type Vector3 } from 'three';
import type { Shape } from '../index.ts';
import { useLatest } from './hooks.ts';
import { objectPropsOf, surfaceKeyOf, type AutoCollider, type ObjectProps, type SurfaceProps } from './props.ts';
import { BodyContext, RigidBody } from './rigid-body.tsx';
import { boundaries, colliderOfMesh, decomposedIf, meshesBelow, type Collider } from './shapes.ts';
import type { Vector3Like } from './values.ts';

export interface ColliderProps<Args> extends SurfaceProps, ObjectProps {
  args: Args;
}

/** `collidersOf` is called again when `identity` changes, whose arrays are compared by reference. */
function Colliders({
  collidersOf,
  identity,
  children,
  ...props
}: SurfaceProps &
  ObjectProps & {
    collidersOf(object: Object3D): Omit<Collider, 'props'>[];
    identity: readonly unknown[];
  }): ReactNode {
  const set = useContext(BodyContext)!;
  const object = useRef<Object3D>(null);
  const [latest, make] = [useLatest(props), useLatest(collidersOf)];
  const isList = (value: unknown): boolean => typeof value === 'object' && 'length' in value!;
  const [first, second] = identity.filter(isList);
  const key = JSON.stringify([
    identity.filter((value) => !isList(value)),
    surfaceKeyOf(props),
    props.position,
    props.rotation,
    props.quaternion,
    props.scale,
  ]);
  useEffect(() => {
    boundaries.add(object.current!);
    return set.add(make.current(object.current!).map((collider) => ({ ...collider, props: latest })));
  }, [set, latest, make, key, first, second]);
  return (
    <object3D {...objectPropsOf(props)} ref={object}>
      {children}
    </object3D>
  );
}

function InBody({ children }: { children: ReactNode }): ReactNode {
  return useContext(BodyContext) ? (
    children
  ) : (
    <RigidBody type="fixed" colliders={false}>
      {children}
    </RigidBody>
  );
}

function component<Args extends readonly unknown[]>(
  shapeOf: (args: Args, size: Vector3, scale: Vector3, isDynamic: boolean) => Shape,
): (props: ColliderProps<Args>) => ReactNode {
  return function ShapeCollider({ args, ...props }) {
    const shapeAt: Collider['shapeAt'] = (scale, isDynamic) => ({
      shape: shapeOf(args, scale.clone().fromArray(scale.toArray().map(Math.abs)), scale, isDynamic),
    });
    return (
      <InBody>
        <Colliders {...props} identity={args} collidersOf={(object) => [{ object, shapeAt }]} />
      </InBody>
    );
  };
}

export const CuboidCollider = component<readonly [halfWidth: number, halfHeight: number, halfDepth: number]>(
  ([x, y, z], size) => ({ type: 'box', halfExtents: [x * size.x, y * size.y, z * size.z] }),
);

/** The rounding is added outside the given size. */
export const RoundCuboidCollider = component<
  readonly [halfWidth: number, halfHeight: number, halfDepth: number, borderRadius: number]
>(([x, y, z, border], size) => {
  const rounding = border * size.x;
  return { type: 'box', halfExtents: [x * size.x, y * size.y, z * size.z].map((half) => half + rounding), rounding };
});

export const BallCollider = component<readonly [radius: number]>(([radius], size) => ({
  type: 'sphere',
  radius: radius * size.x,
}));

const upright = (
  type: 'capsule' | 'cylinder' | 'cone',
): ((props: ColliderProps<readonly [halfHeight: number, radius: number]>) => ReactNode) =>
  component(([halfHeight, radius], size) => ({ type, halfHeight: halfHeight * size.y, radius: radius * size.x }));

export const CapsuleCollider = upright('capsule');
export const CylinderCollider = upright('cylinder');
export const ConeCollider = upright('cone');

export const ConvexHullCollider = component<readonly [vertices: ArrayLike<number>]>(([points], _, scale) => ({
  type: 'hull',
  points,
  scale: scale.toArray(),
}));

export const TrimeshCollider = component<readonly [vertices: ArrayLike<number>, indices: ArrayLike<number>]>(
  ([vertices, indices], _, scale, isDynamic) => {
    const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(Float32Array.from(vertices), 3));
    return decomposedIf(isDynamic, geometry.setIndex(Array.from(indices)).scale(scale.x, scale.y, scale.z));
  },
);

/** The counts are of cells along z and along x, and the heights go column after column. */
export const HeightfieldCollider = component<
  readonly [rows: number, columns: number, heights: ArrayLike<number>, scale: Vector3Like]
>(([cellRows, cellColumns, given, { x, y, z }], size) => {
  const [rows, columns] = [cellRows + 1, cellColumns + 1];
  const heights = Array.from(given, (_, at) => given[(at % columns) * rows + Math.floor(at / columns)]);
  return { type: 'heightfield', rows, columns, heights, scale: [x * size.x, y * size.y, z * size.z] };
});

/** Makes colliders of this type of the meshes in it. */
export function MeshCollider({ type, children }: { type: AutoCollider; children?: ReactNode }): ReactNode {
  const collidersOf = (object: Object3D): Collider[] =>
    type ? meshesBelow(object).map((mesh) => colliderOfMesh(mesh, type)) : [];
  return (
    <InBody>
      <Colliders identity={[type]} collidersOf={collidersOf}>
        {children}
      </Colliders>
    </InBody>
  );
}
