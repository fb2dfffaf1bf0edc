import type { Object3D } from 'three';
import type { BodyChanges, Destination, World } from '../index.ts';
import { numbersOf, vectorAt, type QuaternionLike, type Vector3Like, type VectorInput } from './values.ts';

export type BodyState = Record<'position' | 'rotation' | 'velocity' | 'angularVelocity', ArrayLike<number>>;

export interface CollisionTarget {
  readonly rigidBody: RigidBodyHandle | undefined;
  readonly rigidBodyObject: Object3D | undefined;
  readonly colliderObject: Object3D | undefined;
}

/** Its own fields are those of `other`. */
export interface CollisionPayload extends CollisionTarget {
  readonly target: CollisionTarget;
  readonly other: CollisionTarget;
}

export interface CollisionEnterPayload extends CollisionPayload {
  /** The normal points from `target` to `other`. */
  readonly manifold: { normal(): Vector3Like; solverContactPoint(index?: number): Vector3Like };
  readonly flipped: false;
}

export interface Handlers {
  onCollisionEnter?(payload: CollisionEnterPayload): void;
  onCollisionExit?(payload: CollisionPayload): void;
  onIntersectionEnter?(payload: CollisionPayload): void;
  onIntersectionExit?(payload: CollisionPayload): void;
}

export interface SleepHandlers {
  onSleep?(): void;
  onWake?(): void;
}

/** What a handle needs of the simulation that it is in. */
export interface HandleOwner {
  readonly world: World<boolean>;
  readonly loaded: Set<RigidBodyHandle>;
  has(id: number): boolean;
  refresh(handle: RigidBodyHandle): void;
}

/** What events tell of a collider. */
export interface ColliderEntry {
  readonly object: Object3D;
  readonly props: { readonly current: Handlers };
  readonly isSensor: boolean;
}

const AT_REST: BodyState = {
  position: [0, 0, 0],
  rotation: [0, 0, 0, 1],
  velocity: [0, 0, 0],
  angularVelocity: [0, 0, 0],
};

/** A body, with the methods of Rapier's. On the GPU, its getters give what was last read back, which is a frame or more old. */
export class RigidBodyHandle {
  /** Its id in the world, or 0 while it has no body. */
  id = 0;
  userData: unknown;
  /** @internal */
  own: Object3D | undefined;
  /** @internal */
  props: { readonly current: Handlers & SleepHandlers };
  /** @internal By the numbers of the body's children. */
  colliders: readonly ColliderEntry[] = [];
  /** @internal */
  state = AT_REST;
  /** @internal */
  isAsleep = false;
  /** @internal What acts in every step. */
  readonly loads: { force?: number[]; torque?: number[] } = {};
  /** @internal */
  readonly simulation: HandleOwner;
  /** The pose that it has been told to reach in the next step, whose number is `step`. */
  private next: Destination & { step: number } = { step: -1 };

  /** @internal */
  constructor(simulation: HandleOwner, props: { readonly current: Handlers & SleepHandlers }) {
    this.simulation = simulation;
    this.props = props;
  }

  /** What events give as its `rigidBodyObject`. */
  get object(): Object3D | undefined {
    return this.own;
  }

  isValid(): boolean {
    return this.simulation.has(this.id);
  }

  translation(): Vector3Like {
    return vectorAt(this.current().position);
  }

  rotation(): QuaternionLike {
    const { rotation } = this.current();
    return { ...vectorAt(rotation), w: rotation[3] };
  }

  linvel(): Vector3Like {
    return vectorAt(this.current().velocity);
  }

  angvel(): Vector3Like {
    return vectorAt(this.current().angularVelocity);
  }

  isSleeping(): boolean {
    this.current();
    return this.isAsleep;
  }

  mass(): number {
    return this.isValid() ? this.simulation.world.getMassProperties(this.id).mass : 0;
  }

  /** Every change wakes the body, so the `wakeUp` of these methods has no effect. */
  setTranslation(position: VectorInput, _wakeUp?: boolean): void {
    this.setState({ position: numbersOf(position) });
  }

  setRotation(rotation: Readonly<QuaternionLike>, _wakeUp?: boolean): void {
    this.setState({ rotation: numbersOf(rotation) });
  }

  setLinvel(velocity: VectorInput, _wakeUp?: boolean): void {
    this.setState({ velocity: numbersOf(velocity) });
  }

  setAngvel(angularVelocity: VectorInput, _wakeUp?: boolean): void {
    this.setState({ angularVelocity: numbersOf(angularVelocity) });
  }

  setNextKinematicTranslation(position: VectorInput): void {
    this.aim({ position: numbersOf(position) });
  }

  setNextKinematicRotation(rotation: Readonly<QuaternionLike>): void {
    this.aim({ rotation: numbersOf(rotation) });
  }

  applyImpulse(impulse: VectorInput, _wakeUp?: boolean): void {
    if (this.isValid()) this.simulation.world.applyImpulse(this.id, numbersOf(impulse));
  }

  applyImpulseAtPoint(impulse: VectorInput, point: VectorInput, _wakeUp?: boolean): void {
    if (this.isValid()) this.simulation.world.applyImpulse(this.id, numbersOf(impulse), numbersOf(point));
  }

  applyTorqueImpulse(impulse: VectorInput, _wakeUp?: boolean): void {
    if (this.isValid()) this.simulation.world.applyAngularImpulse(this.id, numbersOf(impulse));
  }

  /** It acts until `resetForces`. */
  addForce(force: VectorInput, _wakeUp?: boolean): void {
    this.load('force', force);
  }

  addTorque(torque: VectorInput, _wakeUp?: boolean): void {
    this.load('torque', torque);
  }

  resetForces(_wakeUp?: boolean): void {
    delete this.loads.force;
  }

  resetTorques(_wakeUp?: boolean): void {
    delete this.loads.torque;
  }

  setEnabled(enabled: boolean): void {
    this.set({ enabled });
  }

  setGravityScale(gravityScale: number, _wakeUp?: boolean): void {
    this.set({ gravityScale });
  }

  setLinearDamping(linearDamping: number): void {
    this.set({ linearDamping });
  }

  setAngularDamping(angularDamping: number): void {
    this.set({ angularDamping });
  }

  wakeUp(): void {
    this.applyImpulse([0, 0, 0]);
  }

  /** Any change that `world.setBody` takes. */
  set(changes: BodyChanges): void {
    if (this.isValid()) this.simulation.world.setBody(this.id, changes);
  }

  /** @internal */
  setState(state: Partial<BodyState>): void {
    this.set(state);
    this.state = { ...this.state, ...state };
  }

  private current(): BodyState {
    if (this.isValid()) this.simulation.refresh(this);
    return this.state;
  }

  private aim(destination: Destination): void {
    if (!this.isValid()) return;
    const { world } = this.simulation;
    const { step: _, ...whole } = (this.next = {
      ...(this.next.step === world.stepCount && this.next),
      ...destination,
      step: world.stepCount,
    });
    world.moveKinematic(this.id, whole);
  }

  private load(name: 'force' | 'torque', added: VectorInput): void {
    this.loads[name] = numbersOf(added).map((part, axis) => part + (this.loads[name]?.[axis] ?? 0));
    this.simulation.loaded.add(this);
  }
}
