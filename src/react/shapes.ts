/** Puts a body's colliders and meshes together as its shape. */
import { Box3, Matrix4, Quaternion, Sphere, Vector3, type Mesh, type Object3D } from 'three';
import type { BodyChanges, CompoundChild, Shape, World } from '../index.ts';
import { compoundOf, hullOf, meshOf } from '../three/shapes.ts';
import type { ColliderEntry } from './handle.ts';
import { BODY_TYPES, hasHandlers, materialOf, type AutoCollider, type BodyProps, type SurfaceProps } from './props.ts';

/** A collider component. It gives its shape at a scale, for a body that is dynamic or is not. */
export interface Collider {
  readonly object: Object3D;
  readonly props: { readonly current: SurfaceProps };
  shapeAt(scale: Vector3, isDynamic: boolean): { shape: Shape; offset?: Vector3 };
}

/** Objects whose meshes are not their ancestors' to make colliders of. */
export const boundaries = new WeakSet<Object3D>();

const NO_PROPS = { current: {} };

export function decomposedIf(isDynamic: boolean, geometry: Mesh['geometry']): Shape {
  return isDynamic ? compoundOf(geometry, { decompose: true }) : meshOf(geometry);
}

/** Copies of a mesh at one scale share their shape, which saves decomposing each. */
const made = new WeakMap<Mesh['geometry'], Map<string, Shape>>();

export function colliderOfMesh(mesh: Mesh, type: Exclude<AutoCollider, false>): Collider {
  const { geometry } = mesh;
  const shapeAt: Collider['shapeAt'] = (scale, isDynamic) => {
    const box = new Box3().setFromBufferAttribute(geometry.attributes.position as never);
    const offset = box.getCenter(new Vector3()).multiply(scale);
    const half = box
      .getSize(new Vector3())
      .multiply(scale)
      .toArray()
      .map((side) => Math.abs(side) / 2);
    // A plane's box is given a little thickness.
    if (type === 'cuboid')
      return {
        shape: { type: 'box', halfExtents: half.map((side) => Math.max(side, Math.max(...half) * 1e-4)) },
        offset,
      };
    if (type === 'ball') {
      geometry.computeBoundingSphere();
      return {
        shape: { type: 'sphere', radius: (geometry.boundingSphere ?? new Sphere()).radius * Math.abs(scale.x) },
        offset,
      };
    }
    const shapes = made.get(geometry) ?? made.set(geometry, new Map()).get(geometry)!;
    const key = [
      type,
      isDynamic,
      (geometry.attributes.position as { version?: number }).version,
      ...scale.toArray().map(Math.fround),
    ].join();
    if (!shapes.has(key)) {
      const scaled = geometry.clone().scale(scale.x, scale.y, scale.z);
      shapes.set(key, type === 'hull' ? hullOf(scaled) : decomposedIf(isDynamic, scaled));
    }
    return { shape: shapes.get(key)! };
  };
  return { object: mesh, props: NO_PROPS, shapeAt };
}

export function meshesBelow(top: Object3D, includeInvisible = false): Mesh[] {
  const objects = [top];
  for (const { children } of objects)
    objects.push(...children.filter((child) => !boundaries.has(child) && (child.visible || includeInvisible)));
  return objects.filter((object) => 'isMesh' in object && (object as Mesh).geometry.attributes.position) as Mesh[];
}

export function worldPoseOf(object: Object3D): { position: number[]; rotation: number[] } {
  const [position, rotation] = [object.getWorldPosition(new Vector3()), object.getWorldQuaternion(new Quaternion())];
  return { position: position.toArray(), rotation: rotation.normalize().toArray() };
}

/** From the world into a body's frame. */
export function toBodyOf(object: Object3D): Matrix4 {
  const { position, rotation } = worldPoseOf(object);
  return new Matrix4()
    .compose(new Vector3().fromArray(position), new Quaternion().fromArray(rotation), new Vector3(1, 1, 1))
    .invert();
}

/** A mesh or a heightfield has none, and needs none. */
function volumeOf(world: World<boolean>, shape: Shape): number {
  const id = world.addBody({ type: 'static', shape, density: 1, enabled: false });
  const { mass } = world.getMassProperties(id);
  world.removeBody(id);
  return mass;
}

/** A body with no collider still has a mass, and meets nothing. */
const GHOST: BodyChanges = { shape: { type: 'sphere', radius: 0.5 }, mass: 1, mask: 0 };

/** `toBody` takes the colliders' objects from the world into the body's frame. */
export function assemble(
  world: World<boolean>,
  colliders: readonly Collider[],
  toBody: Matrix4,
  props: BodyProps,
): { options: BodyChanges; entries: ColliderEntry[] } {
  const type = BODY_TYPES[props.type ?? 'dynamic'];
  const entries: ColliderEntry[] = [];
  const children = colliders.map(({ object, props: own, shapeAt }): CompoundChild => {
    const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
    object.updateWorldMatrix(true, false);
    new Matrix4().multiplyMatrices(toBody, object.matrixWorld).decompose(position, rotation, scale);
    const { shape, offset } = shapeAt(scale, type === 'dynamic');
    const material = materialOf(own.current, props);
    const mass = own.current.mass ?? (own.current.density === undefined ? props.mass : undefined);
    const density =
      mass !== undefined && type === 'dynamic'
        ? mass / volumeOf(world, shape)
        : (own.current.density ?? props.density ?? 1);
    if (offset) position.add(offset.applyQuaternion(rotation));
    const number = entries.push({ object, props: own, isSensor: material.sensor! }) - 1;
    return {
      shape,
      position: position.toArray(),
      rotation: rotation.normalize().toArray(),
      number,
      density,
      ...material,
    };
  });
  const events = hasHandlers(props) || colliders.some((collider) => hasHandlers(collider.props.current));
  if (children.length === 0) return { options: { ...GHOST, type, events }, entries };
  const { shape, position, rotation, number: _, ...material } = children[0];
  const isPlain =
    children.length === 1 &&
    [...(position as number[]), ...(rotation as number[]).slice(0, 3)].every((part) => Math.abs(part) < 1e-9);
  const whole: BodyChanges = isPlain
    ? { shape, ...material }
    : { shape: { type: 'compound', children }, density: 1, sensor: false, group: 0xffff, mask: 0xffff };
  return { options: { ...whole, type, events }, entries };
}
