/** The bodies of one `InstancedRigidBodies`, and how they are drawn. */
import { Color, Euler, Matrix4, Object3D, Quaternion, Vector3, type InstancedMesh, type Material } from 'three';
import type { BodyOptions } from '../index.ts';
import { BodyInstances } from '../three/body-instances.ts';
import { drawBodies } from '../three/draw.ts';
import { PoseHistory } from '../three/pose-history.ts';
import { RigidBodyHandle } from './handle.ts';
import { motionOf, objectPropsOf, type BodyProps, type ObjectProps } from './props.ts';
import { assemble, type Collider } from './shapes.ts';
import type { Simulation } from './simulation.ts';

export interface InstancedRigidBodyProps
  extends BodyProps, Pick<ObjectProps, 'position' | 'rotation' | 'quaternion' | 'scale' | 'name' | 'userData'> {
  key: string | number;
}

const [matrix, position, rotation, scale, euler] = [
  new Matrix4(),
  new Vector3(),
  new Quaternion(),
  new Vector3(),
  new Euler(),
];
const OF_STATE = new Set([
  'key',
  'position',
  'rotation',
  'quaternion',
  'scale',
  'name',
  'userData',
  'linearVelocity',
  'angularVelocity',
]);

function setVector(vector: Vector3, given: InstancedRigidBodyProps['scale'], otherwise: number): Vector3 {
  if (Array.isArray(given)) return vector.fromArray(given as number[]);
  return typeof given === 'object' ? vector.copy(given as Vector3) : vector.setScalar(given ?? otherwise);
}

function matrixOf(instance: InstancedRigidBodyProps): Matrix4 {
  const { rotation: angles = 0, quaternion } = instance;
  if (quaternion) rotation.fromArray([...(quaternion as Iterable<number>)]);
  else
    rotation.setFromEuler(
      euler.fromArray((typeof angles === 'number' ? [angles, angles, angles] : [...angles]) as never),
    );
  return matrix.compose(setVector(position, instance.position, 0), rotation, setVector(scale, instance.scale, 1));
}

/** Makes its object only if an event or its user asks for that. */
class InstanceHandle extends RigidBodyHandle {
  size = [1, 1, 1];
  name = '';

  override get object(): Object3D {
    return (this.own ??= Object.assign(new Object3D(), { name: this.name, userData: this.userData ?? {} }));
  }
}

export class Instances {
  /** In the order of the `instances` prop. */
  handles: InstanceHandle[] = [];
  private readonly simulation: Simulation;
  private readonly parent: Object3D;
  private byKey = new Map<string | number, InstanceHandle>();
  /** Each body's index in `handles`. */
  private places = new Map<number, number>();
  private readonly stops = new Map<InstancedMesh, () => void>();

  constructor(simulation: Simulation, parent: Object3D) {
    this.simulation = simulation;
    this.parent = parent;
  }

  /** Keeps the bodies whose keys are still there, removes the others, and adds the new ones. */
  set(
    instances: readonly InstancedRigidBodyProps[],
    colliders: readonly Collider[],
    shared: { readonly current: BodyProps },
  ): void {
    const { simulation, parent, byKey: old } = this;
    const keys = new Set(instances.map(({ key }) => key));
    if (keys.size < instances.length) throw new Error('InstancedRigidBodies: each instance needs a key of its own');
    simulation.remove([...old].flatMap(([key, handle]) => (keys.has(key) ? [] : handle)));
    parent.updateWorldMatrix(true, true);
    const toParent = parent.matrixWorld.clone().invert();
    const shapes = new Map<string, ReturnType<typeof assemble> & { options: object }>();
    this.handles = instances.map((instance) => {
      if (old.has(instance.key)) return old.get(instance.key)!;
      const hasOwn = Object.keys(instance).some((name) => !OF_STATE.has(name));
      const own = hasOwn ? { current: { ...shared.current, ...instance } } : shared;
      const handle = Object.assign(new InstanceHandle(simulation, own), {
        name: instance.name ?? '',
        userData: instance.userData,
      });
      matrixOf(instance).premultiply(parent.matrixWorld).decompose(position, rotation, scale);
      const { linearVelocity: velocity = [0, 0, 0], angularVelocity = [0, 0, 0] } = { ...shared.current, ...instance };
      handle.state = { position: position.toArray(), rotation: rotation.toArray(), velocity, angularVelocity };
      handle.size = scale.toArray().map(Math.fround);
      const key = hasOwn ? `key ${instance.key}` : handle.size.join();
      if (!shapes.has(key)) {
        objectPropsOf(instance);
        const toBody = new Matrix4().makeScale(scale.x, scale.y, scale.z).multiply(toParent);
        const { options, entries } = assemble(simulation.world, colliders, toBody, own.current);
        shapes.set(key, { options: { ...options, ...motionOf(own.current) }, entries });
      }
      handle.colliders = shapes.get(key)!.entries;
      simulation.add(handle, simulation.world.addBody({ ...shapes.get(key)!.options, ...handle.state } as BodyOptions));
      return handle;
    });
    this.byKey = new Map(instances.map(({ key }, at) => [key, this.handles[at]]));
    this.places = new Map(this.handles.map(({ id }, at) => [id, at]));
  }

  /** Draws the bodies as the instances of these meshes, and of no others. */
  drawAs(meshes: readonly InstancedMesh[], scene: Object3D, renderer: object): void {
    const { stops } = this;
    for (const [mesh, stop] of stops) {
      if (meshes.includes(mesh)) continue;
      stop();
      stops.delete(mesh);
    }
    for (const mesh of meshes) if (!stops.has(mesh)) stops.set(mesh, this.draw(mesh, scene, renderer));
  }

  /** Starts to draw the bodies as a mesh's instances. Gives the function that stops. */
  private draw(mesh: InstancedMesh, scene: Object3D, renderer: { backend?: { device?: GPUDevice } }): () => void {
    const { world, drawers } = this.simulation;
    const ids = (): number[] => this.handles.map(({ id }) => id).filter((id) => world.hasBody(id));
    if (world.device && world.device === renderer.backend?.device) return this.drawOnDevice(mesh, scene, renderer, ids);
    const bodies = new BodyInstances(world, ids);
    const poses = new PoseHistory<Uint32Array>(bodies);
    const toMesh = new Matrix4();
    const drawer = (share: number): void => {
      poses.capture(share, () => bodies.ids);
      toMesh.copy(mesh.matrixWorld).invert();
      mesh.count = Math.min(this.handles.length, mesh.instanceMatrix.count);
      for (let at = 0; at < mesh.count; at++) {
        const { id, size } = this.handles[at];
        const index = bodies.indexOf(id) ?? -1;
        const isShown = poses.current.tag?.[index] === id && poses.poseAt(index, position, rotation);
        mesh.setMatrixAt(
          at,
          matrix.compose(position, rotation, isShown ? scale.fromArray(size) : scale.setScalar(0)).premultiply(toMesh),
        );
      }
      Object.assign(mesh, { boundingSphere: null, frustumCulled: false }).instanceMatrix.needsUpdate = true;
    };
    drawers.add(drawer);
    return () => void drawers.delete(drawer);
  }

  /** A view takes the mesh's place, with its geometry, material and colours. */
  private drawOnDevice(mesh: InstancedMesh, scene: Object3D, renderer: object, bodies: () => number[]): () => void {
    const { simulation } = this;
    const color = new Color();
    const opening = drawBodies(simulation.world, mesh.geometry, mesh.material as Material, {
      renderer,
      bodies,
      scaleOf: (id) => this.handles[this.places.get(id)!].size,
      colorOf: (id) =>
        mesh.instanceColor ? color.fromArray(mesh.instanceColor.array, 3 * this.places.get(id)!) : 0xffffff,
    }).then((view) => {
      const drawer = (share: number): void => view.update(share);
      scene.add(Object.assign(view, { castShadow: mesh.castShadow, receiveShadow: mesh.receiveShadow }));
      simulation.drawers.add(drawer);
      return () => {
        simulation.drawers.delete(drawer);
        view.removeFromParent().dispose();
      };
    });
    simulation.settle(opening);
    mesh.count = 0;
    return () => void opening.then((stop) => stop()).catch(() => {});
  }
}
