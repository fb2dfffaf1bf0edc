import { createContext, useContext } from 'react';
import { together } from '../backends/eventually.ts';
import type { World } from '../index.ts';
import { BoundObjects } from '../three/objects.ts';
import { dispatch } from './events.ts';
import type { RigidBodyHandle } from './handle.ts';
import type { AutoCollider } from './props.ts';

export type StepCallback = (world: World<boolean>) => void;

/** Longer frames are cut to this many seconds, so that a tab that was hidden does not catch up. */
const LONGEST_FRAME = 0.1;
/** The most frames that may wait for the GPU. */
const MAX_FRAMES_AHEAD = 4;

/** A `Physics` component's world, with what its children have put in it. React cleans a parent up first, so they may outlive it. */
export class Simulation {
  readonly world: World<boolean>;
  readonly objects: BoundObjects;
  readonly beforeStep = new Set<StepCallback>();
  readonly afterStep = new Set<StepCallback>();
  /** Each is called once a frame, with the interpolation factor. */
  readonly drawers = new Set<(share: number) => void>();
  /** Bodies with forces or torques. */
  readonly loaded = new Set<RigidBodyHandle>();
  isOpen = true;
  /** While it is above 0, no step is taken. */
  holds = 0;
  private readonly handles = new Map<number, RigidBodyHandle>();
  /** Bodies whose states are read back in each frame. */
  private readonly watched = new Set<RigidBodyHandle>();
  /** Bodies that have been removed, but may have events still to come. */
  private removed: number[] = [];
  private pendingSteps = 0;
  private framesAhead = 0;

  constructor(world: World<boolean>) {
    this.world = world;
    this.objects = new BoundObjects(world);
  }

  has(id: number): boolean {
    return this.isOpen && this.world.hasBody(id);
  }

  add(handle: RigidBodyHandle, id: number): void {
    handle.id = id;
    this.handles.set(id, handle);
  }

  remove(handles: readonly RigidBodyHandle[]): void {
    const ids = handles.map(({ id }) => id).filter((id) => this.has(id));
    if (this.isOpen) this.world.removeBodies(ids);
    for (const handle of handles) {
      this.removed.push(handle.id);
      handle.id = 0;
      for (const set of [this.watched, this.loaded]) set.delete(handle);
    }
  }

  watch(handle: RigidBodyHandle): void {
    this.watched.add(handle);
  }

  /** The CPU answers at once. The GPU's answers come with later frames. */
  refresh(handle: RigidBodyHandle): void {
    if (this.world.backend === 'cpu') void this.read([handle], false);
    else this.watch(handle);
  }

  /** Takes the steps that fit, and gives the interpolation factor. */
  advance(seconds: number): number {
    const { world } = this;
    if (this.holds > 0 || this.framesAhead >= MAX_FRAMES_AHEAD) return this.pendingSteps;
    this.pendingSteps += Math.min(seconds, LONGEST_FRAME) / world.timeStep;
    const steps = Math.floor(this.pendingSteps + 1e-9);
    this.pendingSteps = Math.max(this.pendingSteps - steps, 0);
    for (let done = 0; done < steps; done++) this.step();
    if (steps > 0) this.report();
    return this.pendingSteps;
  }

  draw(share: number): void {
    this.objects.update(share);
    for (const drawer of this.drawers) drawer(share);
  }

  dispose(): void {
    this.isOpen = false;
    this.world.dispose();
  }

  private step(): void {
    const { world } = this;
    for (const callback of this.beforeStep) callback(world);
    for (const handle of this.loaded) {
      const { id, loads } = handle;
      if (!world.hasBody(id) || !(loads.force ?? loads.torque)) this.loaded.delete(handle);
      else world.applyForce(id, loads.force ?? [0, 0, 0]);
      if (loads.torque && world.hasBody(id)) world.applyTorque(id, loads.torque);
    }
    world.step();
    for (const callback of this.afterStep) callback(world);
  }

  private report(): void {
    const { removed, handles } = this;
    this.removed = [];
    this.framesAhead++;
    const watched = [...this.watched].filter(({ id }) => this.has(id));
    const done = together([this.world.readEvents(), this.read(watched, true)] as const, ([events]) => {
      this.framesAhead--;
      dispatch(events, handles);
      for (const id of removed) handles.delete(id);
    });
    this.settle(done);
  }

  /** Reads that are under way when the world is disposed are rejected, and that is no fault. */
  settle(work: unknown): void {
    if (work instanceof Promise) work.catch((error) => this.isOpen && reportError(error));
  }

  private read(handles: readonly RigidBodyHandle[], notifies: boolean): unknown {
    if (handles.length === 0) return undefined;
    const ids = handles.map(({ id }) => id);
    return together([this.world.read(ids), this.world.readStatus(ids)] as const, ([states, { asleep }]) =>
      handles.forEach((handle, at) => {
        const part = (values: Float32Array | Float64Array, width: number): ArrayLike<number> =>
          values.subarray(width * at, width * (at + 1));
        handle.state = {
          position: part(states.positions, 3),
          rotation: part(states.rotations, 4),
          velocity: part(states.velocities, 3),
          angularVelocity: part(states.angularVelocities, 3),
        };
        if (handle.isAsleep === Boolean(asleep[at]) || (!notifies && this.watched.has(handle))) return;
        handle.isAsleep = !handle.isAsleep;
        handle.props.current[handle.isAsleep ? 'onSleep' : 'onWake']?.();
      }),
    );
  }
}

export const PhysicsContext = createContext<{ simulation: Simulation; colliders: AutoCollider } | undefined>(undefined);

export function usePhysics(): { simulation: Simulation; colliders: AutoCollider } {
  const physics = useContext(PhysicsContext);
  if (!physics) throw new Error("scree/react's components and hooks must be inside <Physics>");
  return physics;
}
