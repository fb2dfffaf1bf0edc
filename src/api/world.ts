import { together, type Eventually } from '../backends/eventually.ts';
import { COUNTERS } from '../generated/layout.ts';
import { addChild, detachChild, removeChild, setChild } from '../host/bodies/children.ts';
import {
  descriptionOf,
  massPropertiesOf,
  type BodyDescription,
  type MassProperties,
} from '../host/bodies/descriptions.ts';
import {
  readBodies,
  readFaults,
  readStatus,
  writePoses,
  type BodyStates,
  type BodyStatus,
} from '../host/bodies/reads.ts';
import { readCharacters, type CharacterState, type CharacterStates } from '../host/characters/reads.ts';
import { slotOfId } from '../host/core/ids.ts';
import { fullSettings } from '../host/core/settings.ts';
import { readContacts, type Contacts } from '../host/events/contacts.ts';
import { readEvents, type Events } from '../host/events/events.ts';
import { checkDefinition, readData, writeData, type DataColumn } from '../host/gameplay/data.ts';
import type { Tallies } from '../host/gameplay/gameplay.ts';
import { readLists, type Lists } from '../host/gameplay/lists.ts';
import { writeTable } from '../host/gameplay/tables.ts';
import type { JointStates } from '../host/joints/reports.ts';
import {
  readParticleHits,
  readParticles,
  writeParticles,
  type ParticleHits,
  type ParticleStates,
} from '../host/particles/reads.ts';
import { collidePairs, type Collision } from '../host/queries/collide.ts';
import { explode } from '../host/queries/explode.ts';
import { moveCharacter } from '../host/queries/move-character.ts';
import {
  castRay,
  castRays,
  castRaysOnDevice,
  surfaceDistance,
  type DeviceHits,
  type Hit,
  type Hits,
} from '../host/queries/rays.ts';
import { castShape, overlap } from '../host/queries/shape-queries.ts';
import { sceneOf } from '../host/scenes/writer.ts';
import { StructureCache } from '../host/snapshots/cache.ts';
import { decode, type Decoded } from '../host/snapshots/format.ts';
import { restore } from '../host/snapshots/restore.ts';
import { snapshotOf } from '../host/snapshots/save.ts';
import { compileShaders } from '../host/state/compile.ts';
import { beginStep, createState, flush, type HostState } from '../host/state/state.ts';
import { readCounts, readVolumes, type Counts, type Volumes } from '../host/step/inspection.ts';
import { timingOf, type Timing } from '../host/step/timing.ts';
import { setHeights } from '../host/terrain/set-heights.ts';
import { readVehicles, writeWheelPoses, type VehicleStates } from '../host/vehicles/reads.ts';
import { InputError } from '../input/error.ts';
import { check } from '../input/schema.ts';
import { ANY, checkNumbers, copyOf, describe, LOAD } from '../input/values.ts';
import { Change } from '../kernels/features/edits/constants.ts';
import { explosion, type Explosion } from '../options/blasts.ts';
import {
  bodyChanges,
  bodyOptions,
  bulkChanges,
  bulkOptions,
  namedGroup,
  type BodyChanges,
  type BodyOptions,
  type BulkChanges,
  type BulkOptions,
  type Destination,
} from '../options/bodies.ts';
import { characterMove, characterMoves, type CharacterMove, type CharacterMoves } from '../options/characters.ts';
import { heightsEdit } from '../options/heights.ts';
import {
  changeList,
  jointChanges,
  jointList,
  jointOptions,
  type JointChanges,
  type JointOptions,
} from '../options/joints.ts';
import {
  kernelUse,
  tableRange,
  type StoreDefinition,
  type TableRange,
  type KernelDefinition,
  type KernelParams,
  type KernelUse,
} from '../options/kernels.ts';
import {
  emitterChanges,
  emitterOptions,
  particleOptions,
  type EmitterChanges,
  type EmitterOptions,
  type ParticleOptions,
} from '../options/particles.ts';
import {
  destinationOptions,
  deviceRays,
  namedDirection,
  namedPair,
  overlapQuery,
  placedPairs,
  rayQuery,
  raysQuery,
  shapeCast,
  type DeviceRays,
  type OverlapQuery,
  type PlacedShape,
  type Ray,
  type Rays,
  type ShapeCast,
} from '../options/queries.ts';
import type { Scene } from '../options/scene.ts';
import { childChanges, childOptions, namedChild } from '../options/shapes.ts';
import {
  bulkControls,
  vehicleControls,
  vehicleOptions,
  type BulkControls,
  type VehicleControls,
  type VehicleOptions,
} from '../options/vehicles.ts';
import {
  duration,
  namedGravity,
  stepCount,
  type Bounds,
  type Settings,
  compileOptions,
  type CompileOptions,
} from '../options/world.ts';
import { run } from '../pipeline/commands.ts';
import type { ChildChanges, CompoundChild, HeightsEdit, Vector } from '../shapes/core/shape.ts';
import type { Engine } from './engine.ts';

/** What a read or a query gives: the value itself in a world made with `backend: 'cpu'`, and a promise in any other. */
export type Answer<Direct extends boolean, T> = Direct extends true ? T : Promise<T>;

/**
 * A physics world: bodies, joints and particles. Writes and steps never block, and apply in call order. Each method
 * validates its input and delegates to `src/host`.
 */
export class World<Direct extends boolean = false> {
  readonly backend: 'gpu' | 'cpu';
  /** CPU threads that a step may use, the caller's included; 0 on the GPU. */
  readonly threads: number;
  /** On the GPU, the device that it runs on. */
  readonly device: GPUDevice | undefined;
  private readonly direct: boolean;
  private structures = new StructureCache();
  private state: HostState | undefined;

  /** @internal */
  constructor({ backend, name, threads, device, direct }: Engine, settings: Settings, maxUnread?: number) {
    this.backend = name;
    this.threads = threads;
    this.device = device;
    this.direct = direct;
    backend.reserve('counters', COUNTERS);
    backend.reserve('params', 1);
    this.state = createState(backend, fullSettings(settings), maxUnread);
    this.state.bodies.addWalls(this.state.stepper.settings.bounds);
  }

  // --- Settings and lifetime ---

  /** Seconds in one step. */
  get timeStep(): number {
    return this.live().stepper.settings.timeStep;
  }

  get gravity(): Vector {
    return Array.from(this.live().stepper.settings.gravity);
  }

  /** Wakes every body. */
  setGravity(gravity: Vector): void {
    check('setGravity', namedGravity, { gravity });
    const { backend, bodies, stepper } = this.flushed();
    stepper.settings = { ...stepper.settings, gravity: Array.from(gravity) };
    backend.run({ uploads: {}, commands: [run('wakeAll', bodies.ids.slotCount)] });
  }

  get bounds(): Bounds | undefined {
    return copyOf(this.live().stepper.settings.bounds);
  }

  /** Frees the world's memory and threads, and rejects reads still under way. A caller's device is left alone. */
  dispose(): void {
    this.state?.backend.dispose();
    this.state = undefined;
    this.structures = new StructureCache();
  }

  // --- Stepping ---

  step(count = 1): void {
    check('step', stepCount, { count });
    const state = this.flushed();
    const jobs = state.stepper.jobsFor(state);
    for (let done = 0; done < count; done++) state.backend.run(beginStep('step', state, jobs));
  }

  /**
   * Takes as many fixed steps as fit, and carries the remainder over. Returns it as a fraction of a step, for
   * interpolation.
   */
  advance(seconds: number): number {
    check('advance', duration, { seconds });
    const { stepper } = this.live();
    const pendingSteps = stepper.pendingSteps + seconds / this.timeStep;
    // Without the epsilon, rounding would make six calls of a tenth of a second fall a step short.
    const steps = Math.floor(pendingSteps + 1e-9);
    this.step(steps);
    stepper.pendingSteps = pendingSteps - steps;
    return Math.max(stepper.pendingSteps, 0);
  }

  /** How many steps have been requested. The first is number 1. */
  get stepCount(): number {
    return this.live().stepper.steps;
  }

  // --- Bodies ---

  addBody(options: BodyOptions): number {
    check('addBody', bodyOptions, options);
    return this.live().bodies.add('addBody', options, 1)[0];
  }

  addBodies(options: BulkOptions): Uint32Array {
    check('addBodies', bulkOptions, options);
    return this.live().bodies.add('addBodies', options, options.count);
  }

  /**
   * Changes the fields given and keeps the rest. A new shape keeps the body's density, or its mass if it was given
   * one.
   */
  setBody(id: number, changes: BodyChanges): void {
    check('setBody', bodyChanges, changes);
    this.live().bodies.set('setBody', this.slotOf('setBody', id), changes);
  }

  setBodies(ids: ArrayLike<number>, changes: BulkChanges): void {
    check('setBodies', bulkChanges, changes);
    this.live().bodies.set('setBodies', this.slotsOf('setBodies', ids), changes);
  }

  /** Changes a block of a heightfield's heights. What is near it wakes, and what it would bury is lifted. */
  setHeights(id: number, edit: HeightsEdit): void {
    check('setHeights', heightsEdit, edit);
    setHeights(this.flushed(), id, edit);
  }

  removeBody(id: number): void {
    this.remove('removeBody', this.slotOf('removeBody', id));
  }

  removeBodies(ids: ArrayLike<number>): void {
    this.remove('removeBodies', this.slotsOf('removeBodies', ids));
  }

  /** Adds a child to a body's compound, and gives its number. A body of another shape gets that as its child 0. */
  addChild(id: number, child: Omit<CompoundChild, 'number'>): number {
    check('addChild', childOptions, child);
    return addChild(this.live(), id, child);
  }

  /** Changes the fields given and keeps the rest. */
  setChild(id: number, child: number, changes: ChildChanges): void {
    check('setChild', namedChild, { child });
    check('setChild', childChanges, changes);
    setChild(this.live(), id, child, changes);
  }

  /** The other children keep their numbers, and this one is not given out again. */
  removeChild(id: number, child: number): void {
    check('removeChild', namedChild, { child });
    removeChild(this.live(), id, child);
  }

  /** Takes a child out as a dynamic body of its own, where it was and with the velocity that it had. Gives its id. */
  detachChild(id: number, child: number): number {
    check('detachChild', namedChild, { child });
    return detachChild(this.live(), id, child);
  }

  /** Whether an id names a body of this world now. */
  hasBody(id: number): boolean {
    return this.live().bodies.ids.has(id);
  }

  get bodyCount(): number {
    return this.live().bodies.ids.liveCount;
  }

  /** The ids of the bodies whose `group` shares a bit with this one, or of all. */
  bodiesIn(group?: number): Uint32Array {
    check('bodiesIn', namedGroup, { group });
    const { bodies } = this.live();
    return bodies.ids
      .all()
      .filter((id) => group === undefined || bodies.definitionOf(slotOfId(id)).material.group & group);
  }

  /**
   * A body's shape, type, mass and material, synchronously on either back end. The result is frozen, and is the same
   * object until the body is changed.
   */
  getBody(id: number): BodyDescription {
    const { bodies } = this.live();
    return descriptionOf(bodies.definitionOf(bodies.ids.slotOf('getBody', id)));
  }

  /** The mass, centre of mass and inertia that the body has when it is dynamic. */
  getMassProperties(id: number): MassProperties {
    const { bodies } = this.live();
    return massPropertiesOf(bodies.definitionOf(bodies.ids.slotOf('getMassProperties', id)));
  }

  /** Increases when a body or a vehicle is added or removed, or a body's shape, type, mass or material changes. */
  get revision(): number {
    const { bodies, vehicles } = this.live();
    return bodies.revision + vehicles.revision;
  }

  // --- Body state ---

  /** The state of these bodies, or of all, after every write and step called so far. Arrays in `out` are reused. */
  read<Positions extends Float32Array | Float64Array = Float64Array>(
    ids?: ArrayLike<number>,
    out: Partial<BodyStates<Positions>> = {},
  ): Answer<Direct, BodyStates<Positions>> {
    const { backend, bodies } = this.flushed();
    return this.answer(readBodies(backend, ...bodies.ids.choose('read', ids), out));
  }

  /** Whether these bodies, or all, are asleep and are enabled. */
  readStatus(ids?: ArrayLike<number>): Answer<Direct, BodyStatus> {
    const { backend, bodies } = this.flushed();
    return this.answer(readStatus(backend, ...bodies.ids.choose('readStatus', ids)));
  }

  /**
   * The bodies that have faulted since the last call: those that were stopped and disabled for a position or speed past
   * ±1e12, and those whose kernel gave a vector that is not finite.
   */
  readFaults(): Answer<Direct, Uint32Array> {
    const { backend, bodies } = this.flushed();
    return this.answer(readFaults(backend, ...bodies.ids.choose('readFaults', undefined)));
  }

  // --- Forces and impulses ---

  /** Changes the body's velocity at once. `impulse` is in N·s, and acts at a world point or the centre of mass. */
  applyImpulse(id: number, impulse: Vector, point?: Vector): void {
    this.applyLinear('applyImpulse: impulse', this.slotOf('applyImpulse', id), Change.impulse, impulse, point);
  }

  applyImpulses(ids: ArrayLike<number>, impulses: ArrayLike<number>, points?: ArrayLike<number>): void {
    this.applyLinear('applyImpulses: impulses', this.slotsOf('applyImpulses', ids), Change.impulse, impulses, points);
  }

  /** Changes the body's spin at once. `impulse` is in N·m·s, about world axes. */
  applyAngularImpulse(id: number, impulse: Vector): void {
    this.applyAngular('applyAngularImpulse: impulse', this.slotOf('applyAngularImpulse', id), impulse, Change.impulse);
  }

  /** Acts throughout the next step only. `force` is in newtons, at a world point or the centre of mass. */
  applyForce(id: number, force: Vector, point?: Vector): void {
    this.applyLinear('applyForce: force', this.slotOf('applyForce', id), Change.force, force, point);
  }

  applyForces(ids: ArrayLike<number>, forces: ArrayLike<number>, points?: ArrayLike<number>): void {
    this.applyLinear('applyForces: forces', this.slotsOf('applyForces', ids), Change.force, forces, points);
  }

  /** Acts throughout the next step only. `torque` is in N·m, about world axes. */
  applyTorque(id: number, torque: Vector): void {
    this.applyAngular('applyTorque: torque', this.slotOf('applyTorque', id), torque);
  }

  applyTorques(ids: ArrayLike<number>, torques: ArrayLike<number>): void {
    this.applyAngular('applyTorques: torques', this.slotsOf('applyTorques', ids), torques);
  }

  /** Gives each dynamic body near a point an impulse away from it, by the area that faces it. */
  explode(blast: Explosion): void {
    check('explode', explosion, blast);
    explode(this.flushed().queries, blast);
  }

  // --- Kinematic bodies and characters ---

  /** Gives a kinematic body the velocity that takes it to a pose in the next step, pushing and carrying others. Then it stops. */
  moveKinematic(id: number, destination: Destination): void {
    check('moveKinematic', destinationOptions, destination);
    this.live().bodies.setTarget('moveKinematic', this.slotOf('moveKinematic', id)[0], destination, this.timeStep);
  }

  /**
   * The character controller: finds how far a kinematic body can walk along a displacement, and moves it there in the
   * next step. Move platforms first, and on the GPU, await this before stepping.
   */
  moveCharacter(id: number, move: CharacterMove): Answer<Direct, CharacterState> {
    check('moveCharacter', characterMove, move);
    const { queries, characters } = this.flushed();
    return this.answer(moveCharacter(queries, characters, this.slotOf('moveCharacter', id)[0], move));
  }

  /** Moves characters in the next step, without waiting. A later move of a character replaces an earlier one. */
  moveCharacters(ids: ArrayLike<number>, moves: CharacterMoves): void {
    check('moveCharacters', characterMoves, moves);
    this.live().characters.move('moveCharacters', this.slotsOf('moveCharacters', ids), moves);
  }

  /** What these characters met in their last moves. */
  readCharacters(ids: ArrayLike<number>): Answer<Direct, CharacterStates> {
    const { backend, characters } = this.flushed();
    const slots = this.slotsOf('readCharacters', ids);
    return this.answer(readCharacters(backend, characters, new Uint32Array(ids), slots));
  }

  // --- Vehicles ---

  /** Puts wheels on a dynamic body. Removing the body removes the vehicle. */
  addVehicle(options: VehicleOptions): number {
    check('addVehicle', vehicleOptions, options);
    return this.live().vehicles.add(options);
  }

  /** Changes the controls given and keeps the rest. */
  setVehicle(id: number, controls: VehicleControls): void {
    check('setVehicle', vehicleControls, controls);
    const { vehicles } = this.live();
    vehicles.set('setVehicle', [vehicles.ids.slotOf('setVehicle', id)], controls);
  }

  setVehicles(ids: ArrayLike<number>, controls: BulkControls): void {
    check('setVehicles', bulkControls, controls);
    const { vehicles } = this.live();
    vehicles.set('setVehicles', vehicles.ids.slotsOf('setVehicles', ids), controls);
  }

  /** The chassis stays. */
  removeVehicle(id: number): void {
    const { vehicles } = this.live();
    vehicles.remove(vehicles.ids.slotOf('removeVehicle', id));
  }

  hasVehicle(id: number): boolean {
    return this.live().vehicles.ids.has(id);
  }

  vehicleIds(): Uint32Array {
    return this.live().vehicles.ids.all();
  }

  /** A copy of its chassis and wheels, as they were given. */
  getVehicle(id: number): Pick<VehicleOptions, 'chassis' | 'wheels'> {
    const { vehicles } = this.live();
    const { chassis, wheels } = vehicles.definitions[vehicles.ids.slotOf('getVehicle', id)]!;
    return { chassis, wheels: copyOf(wheels) };
  }

  /** The controls and wheels of these vehicles, or of all. */
  readVehicles(ids?: ArrayLike<number>): Answer<Direct, VehicleStates> {
    const { backend, bodies, vehicles, stepper } = this.flushed();
    const chosen = vehicles.ids.choose('readVehicles', ids);
    return this.answer(readVehicles(backend, vehicles, chosen, stepper.paramsFor(bodies).bytes()));
  }

  // --- Joints ---

  /** Joins two bodies as they are now, or one to the world. Removing a body removes its joints. */
  addJoint(options: JointOptions): number {
    check('addJoint', jointOptions, options);
    return this.live().joints.add('addJoint', [options], () => '')[0];
  }

  /** Adds all of them, or none if any is refused. */
  addJoints(joints: readonly JointOptions[]): Uint32Array {
    check('addJoints', jointList, { joints });
    return this.live().joints.add('addJoints', joints, (at) => `joints[${at}].`);
  }

  setJoint(id: number, changes: JointChanges): void {
    check('setJoint', jointChanges, changes);
    const { joints } = this.live();
    joints.ids.slotOf('setJoint', id);
    joints.set(
      'setJoint',
      [id],
      () => changes,
      () => '',
    );
  }

  /** Makes the same changes to each joint, or with a list, its own to each. */
  setJoints(ids: ArrayLike<number>, changes: JointChanges | readonly JointChanges[]): void {
    const { joints } = this.live();
    const list: readonly JointChanges[] | undefined = Array.isArray(changes) ? changes : undefined;
    check('setJoints', list ? changeList : jointChanges, list ? { changes } : changes);
    if (list && list.length !== ids?.length)
      throw new InputError(`setJoints: changes must have one for each of ids, not ${list.length}`);
    joints.set(
      'setJoints',
      ids,
      (at) => list?.[at] ?? (changes as JointChanges),
      (at) => (list ? `changes[${at}].` : ''),
    );
  }

  removeJoint(id: number): void {
    const { joints } = this.live();
    joints.remove(joints.ids.slotOf('removeJoint', id));
  }

  /** A joint that has broken is still there, until it is removed. */
  hasJoint(id: number): boolean {
    return this.live().joints.ids.has(id);
  }

  /** The state of these joints, or of all. */
  readJoints(ids?: ArrayLike<number>): Answer<Direct, JointStates> {
    const { bodies, joints, stepper } = this.flushed();
    return this.answer(joints.read(...joints.ids.choose('readJoints', ids), stepper.paramsFor(bodies).bytes()));
  }

  // --- Contacts and events ---

  contacts(): Answer<Direct, Contacts> {
    const { backend, bodies, stepper } = this.flushed();
    return this.answer(readContacts(backend, stepper.paramsFor(bodies).bytes()));
  }

  /** Every event since the last call, of bodies with `events`, of sensors, and of joints that broke. */
  readEvents(): Answer<Direct, Events> {
    const { backend, touching } = this.live();
    return this.answer(readEvents(backend, touching));
  }

  // --- Queries ---

  /** The nearest hit, or `null`. A ray that starts inside a solid body hits it at once. */
  castRay(ray: Ray): Answer<Direct, Hit | null> {
    check('castRay', rayQuery, ray);
    return this.answer(castRay(this.flushed().queries, ray));
  }

  /** Arrays in `out` are reused. */
  castRays(rays: Rays, out?: Partial<Hits>): Answer<Direct, Hits>;
  /** From GPU buffers to GPU buffers. The results are sure to be there once the promise resolves. */
  castRays(rays: DeviceRays, out: DeviceHits): Promise<void>;
  castRays(rays: Rays | DeviceRays, out: Partial<Hits> | DeviceHits = {}): Eventually<Hits | void> {
    const isOnDevice = typeof rays?.origins === 'object' && 'usage' in Object(rays.origins);
    check('castRays', isOnDevice ? deviceRays : raysQuery, rays);
    const { queries } = this.flushed();
    if (!isOnDevice) return this.answer(castRays(queries, rays as Rays, out as Partial<Hits>));
    if (this.backend !== 'gpu')
      throw new InputError('castRays: origins is a GPUBuffer, but this world runs on the CPU');
    return castRaysOnDevice(queries, rays as DeviceRays, out as DeviceHits);
  }

  /** What a shape first touches as it moves, without turning, along a direction; or `null`. */
  castShape(cast: ShapeCast): Answer<Direct, Hit | null> {
    check('castShape', shapeCast, cast);
    return this.answer(castShape(this.flushed().queries, cast));
  }

  /** The ids, in rising order, of the bodies that touch a point, a world-aligned box or a shape. */
  overlap(query: OverlapQuery): Answer<Direct, Uint32Array> {
    check('overlap', overlapQuery, query);
    return this.answer(overlap(this.flushed().queries, query));
  }

  /** Metres from the body's position to its outermost surface along a world direction; 0 if it has none that way. */
  surfaceDistance(id: number, direction: Vector): Answer<Direct, number> {
    check('surfaceDistance', namedDirection, { direction });
    return this.answer(surfaceDistance(this.flushed().queries, this.slotOf('surfaceDistance', id)[0], direction));
  }

  /** The penetration or distance of two shapes, with the normal and closest points. No body is added. */
  collide(a: PlacedShape, b: PlacedShape): Answer<Direct, Collision> {
    check('collide', namedPair, { a, b });
    return this.answer(
      collidePairs(
        this.live().queries,
        [[a, b]],
        (_, side) => `collide: ${'ab'[side]}`,
        ([only]) => only,
      ),
    );
  }

  collidePairs(pairs: readonly (readonly [PlacedShape, PlacedShape])[]): Answer<Direct, Collision[]> {
    check('collidePairs', placedPairs, pairs);
    return this.answer(
      collidePairs(
        this.live().queries,
        pairs,
        (pair, side) => `collidePairs: [${pair}][${side}]`,
        (all) => all,
      ),
    );
  }

  // --- Particles ---

  /**
   * Adds massless points that respond to gravity and collide with bodies, but not with each other. They apply no force
   * to bodies. Returns their handle.
   */
  addParticles(options: ParticleOptions): number {
    check('addParticles', particleOptions, options);
    return this.live().particles.add(options);
  }

  /** Gives the handle of the emitter and its particles. */
  addEmitter(options: EmitterOptions): number {
    check('addEmitter', emitterOptions, options);
    return this.live().particles.addEmitter(options);
  }

  setEmitter(handle: number, changes: EmitterChanges): void {
    check('setEmitter', emitterChanges, changes);
    this.live().particles.setEmitter(handle, changes);
  }

  /** Removes a handle's particles at once, with their emitter if they have one. */
  removeParticles(handle: number): void {
    this.live().particles.remove(handle);
  }

  hasParticles(handle: number): boolean {
    return this.live().particles.particleSets.has(handle);
  }

  /** How many particles the handle can hold. A higher rate may raise an emitter's. */
  particleCapacity(handle: number): number {
    return this.live().particles.setOf('particleCapacity', handle).region.size;
  }

  /** The living particles. Arrays in `out` are reused, and have room for all that the handle can hold. */
  readParticles(handle: number, out?: Partial<ParticleStates>): Answer<Direct, ParticleStates> {
    const { backend, particles } = this.live();
    return this.answer(readParticles(backend, particles.setOf('readParticles', handle), out));
  }

  /** Every hit since the last call, by particles with `reportHits`. */
  readParticleHits(): Answer<Direct, ParticleHits> {
    const { backend, particles } = this.live();
    return this.answer(readParticleHits(backend, particles.particleSets.values()));
  }

  // --- User kernels ---

  /** Adds a kernel from `scree/kernels`, which runs in every step once its handle has been returned. */
  addKernel<Name extends string>(
    kernel: KernelDefinition<Name>,
    use: KernelUse<NoInfer<Name>> = {},
  ): Answer<Direct, number> {
    checkDefinition('addKernel', kernel, 'kernel');
    check('addKernel', kernelUse, use);
    return this.answer(this.live().gameplay.add(kernel, use));
  }

  /** Changes the parameters given, for the steps that follow. */
  setKernelParams(handle: number, params: KernelParams): void {
    this.live().gameplay.set(handle, params);
  }

  removeKernel(handle: number): void {
    this.live().gameplay.remove(handle);
  }

  /** Sets the given fields of per-body data. Each is a flat array over the bodies, or one number for all. */
  writeData<Name extends string>(
    data: StoreDefinition<Name, 'data'>,
    ids: ArrayLike<number>,
    columns: KernelParams<NoInfer<Name>>,
  ): void {
    const { backend, gameplay } = this.live();
    writeData(backend, gameplay.stores, data, this.slotsWithData('writeData', data, ids), columns);
  }

  readData<Name extends string>(
    data: StoreDefinition<Name, 'data'>,
    ids: ArrayLike<number>,
  ): Answer<Direct, Record<Name, DataColumn>> {
    const { backend, gameplay } = this.live();
    return this.answer(readData(backend, gameplay.stores, data, this.slotsWithData('readData', data, ids)));
  }

  /**
   * Fills a table, for the steps that follow. Give a flat list for each field, or just the list if a row is one number or
   * vector. On the GPU, a buffer of rows with no padding is copied as it is now.
   */
  writeTable<Name extends string>(
    table: StoreDefinition<Name, 'table'>,
    values: KernelParams<NoInfer<Name>> | ArrayLike<number> | GPUBuffer,
    range: TableRange = {},
  ): void {
    checkDefinition('writeTable', table, 'table');
    check('writeTable', tableRange, range);
    const { backend, gameplay } = this.live();
    writeTable(backend, gameplay.stores, table, values, range);
  }

  /** Takes all that kernels have appended to lists since the last call. */
  readLists(): Answer<Direct, Lists> {
    const { backend, gameplay } = this.live();
    return this.answer(readLists(backend, gameplay.stores));
  }

  readTallies(): Answer<Direct, Tallies> {
    return this.answer(this.live().gameplay.readTallies());
  }

  // --- GPU interop ---

  /**
   * Compiles the kernels that stepping, editing and reading the world as it is now may need, so that no step waits for
   * one. The GPU does that in the background.
   */
  async compile(options: CompileOptions = {}): Promise<void> {
    check('compile', compileOptions, options);
    await compileShaders(this.live(), options);
  }

  /** Writes eight floats for each body: its position, 1 if it is enabled and else 0, and its rotation. Only on the GPU. */
  writePoses(ids: ArrayLike<number>, buffer: GPUBuffer): void {
    this.needGpu('writePoses');
    writePoses(this.flushed().backend, this.slotsOf('writePoses', ids), buffer);
  }

  /** The same for each wheel of these vehicles in turn. */
  writeWheelPoses(ids: ArrayLike<number>, buffer: GPUBuffer): void {
    this.needGpu('writeWheelPoses');
    const { backend, vehicles } = this.flushed();
    writeWheelPoses(backend, vehicles, vehicles.ids.slotsOf('writeWheelPoses', ids), buffer);
  }

  /**
   * Writes eight words for each particle that the handle can hold: its position, its remaining seconds (0 or less for
   * an empty slot), its velocity, and one to ignore. Only on the GPU.
   */
  writeParticles(handle: number, buffer: GPUBuffer): void {
    this.needGpu('writeParticles');
    const { backend, particles } = this.live();
    writeParticles(backend, particles.setOf('writeParticles', handle), buffer);
  }

  /**
   * Records the writes, steps and pose copies that `record` makes into the caller's encoder. Submit it before the next
   * call to this world, and before awaiting anything.
   */
  encode(encoder: GPUCommandEncoder, record: () => void): void {
    this.needGpu('encode');
    if (typeof encoder?.beginComputePass !== 'function')
      throw new InputError(`encode: encoder must be a GPUCommandEncoder, not ${describe(encoder)}`);
    this.live().backend.encode!(encoder, record);
  }

  // --- Scenes and snapshots ---

  /** The settings and every body as they are now. `JSON.stringify` makes it a scene file. */
  toScene(): Answer<Direct, Scene> {
    return this.answer(sceneOf(this.flushed()));
  }

  /** Everything in the world, as versioned and checksummed bytes that any later release opens. */
  snapshot(): Answer<Direct, Uint8Array<ArrayBuffer>> {
    return this.answer(snapshotOf(this.flushed(), this.structures));
  }

  /** Replaces this world's contents with a snapshot's, settings and ids included. The bytes are not modified. */
  restore(snapshot: Uint8Array | ArrayBuffer): void {
    this.load('restore', decode('restore', snapshot));
  }

  /** @internal */
  load(where: string, contents: Decoded): void {
    restore(where, this.flushed(), this.structures, contents);
  }

  // --- Debugging and profiling ---

  readCounts(): Answer<Direct, Counts> {
    return this.answer(readCounts(this.live().backend));
  }

  readVolumes(): Answer<Direct, Volumes> {
    const { backend, bodies } = this.flushed();
    return this.answer(readVolumes(backend, bodies.ids.slotCount));
  }

  /** Takes one step, and times it. A caller's GPU device needs the `timestamp-query` feature. */
  profileStep(): Answer<Direct, Timing> {
    if (this.device?.features.has('timestamp-query') === false)
      throw new Error("profileStep: this needs a device with the 'timestamp-query' feature");
    const state = this.flushed();
    const times = state.backend.time(beginStep('profileStep', state, state.stepper.jobsFor(state)));
    return this.answer(together([times] as const, ([all]) => timingOf(all)));
  }

  // --- Internals ---

  private live(): HostState {
    if (!this.state) throw new Error('This world has been disposed');
    return this.state;
  }

  /** The state, after queued writes have been sent to the back end. */
  private flushed(): HostState {
    const state = this.live();
    flush(state);
    return state;
  }

  private answer<T>(value: Eventually<T>): Answer<Direct, T> {
    return (this.direct ? value : Promise.resolve(value)) as Answer<Direct, T>;
  }

  private slotOf(where: string, id: number): number[] {
    return [this.live().bodies.ids.slotOf(where, id)];
  }

  private slotsOf(where: string, ids: ArrayLike<number>): Uint32Array {
    return this.live().bodies.ids.slotsOf(where, ids);
  }

  private slotsWithData(where: string, data: StoreDefinition, ids: ArrayLike<number>): Uint32Array {
    checkDefinition(where, data, 'data');
    const { bodies, gameplay } = this.flushed();
    gameplay.stores.reserve(bodies.ids.slotCount);
    return this.slotsOf(where, ids);
  }

  private remove(where: string, slots: ArrayLike<number>): void {
    const { bodies, joints, characters, vehicles } = this.live();
    bodies.remove(where, slots);
    for (const attached of [joints, characters, vehicles]) attached.detach(slots);
  }

  private applyLinear(
    name: string,
    slots: ArrayLike<number>,
    change: number,
    amounts: ArrayLike<number>,
    points?: ArrayLike<number>,
  ): void {
    checkNumbers(name, amounts, 3 * slots.length, LOAD);
    if (points !== undefined) checkNumbers(name.replace(/: \w+?(s?)$/, ': point$1'), points, 3 * slots.length, ANY);
    this.live().bodies.applyLoads(slots, change, amounts, points);
  }

  private applyAngular(
    name: string,
    slots: ArrayLike<number>,
    torques: ArrayLike<number>,
    change: number = Change.force,
  ): void {
    checkNumbers(name, torques, 3 * slots.length, LOAD);
    this.live().bodies.applyLoads(slots, change, undefined, undefined, torques);
  }

  private needGpu(where: string): void {
    if (this.backend !== 'gpu') throw new InputError(`${where}: this world runs on the CPU`);
  }
}
