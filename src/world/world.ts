import { together, type Backend, type Eventually, type Timing } from '../backends/backend.ts';
import { InputError } from '../input-error.ts';
import { Change, COUNTERS } from '../kernels/constants.ts';
import type { Vector } from '../shapes/shape.ts';
import { Bodies } from './bodies.ts';
import { ANY, check, checkNumbers, LOAD } from './input.ts';
import { massScaleFor } from './masses.ts';
import type {
  BodyChanges,
  BodyOptions,
  BulkChanges,
  BulkOptions,
  DeviceRays,
  OverlapQuery,
  PlacedShape,
  Ray,
  Rays,
  Settings,
  ShapeCast,
} from './options.ts';
import {
  emitterChanges,
  emitterOptions,
  particleOptions,
  type EmitterChanges,
  type EmitterOptions,
  type ParticleOptions,
} from './particles/options.ts';
import { Particles } from './particles/particles.ts';
import { readParticleHits, readParticles, type ParticleHits, type ParticleStates } from './particles/reads.ts';
import { collidePairs, type Collision } from './queries/collide.ts';
import { QueryContext } from './queries/context.ts';
import {
  castRay,
  castRays,
  castRaysOnDevice,
  surfaceDistance,
  type DeviceHits,
  type Hit,
  type Hits,
} from './queries/rays.ts';
import { castShape, overlap } from './queries/shape-queries.ts';
import { readBodies, readContacts, type BodyStates, type Contacts } from './reads.ts';
import { sceneBody, sceneParticles, type Scene } from './scene.ts';
import { fullSettings, Stepper, type FullSettings } from './stepper.ts';
import * as schemas from './validation.ts';

/** What a read or a query gives: the value itself in a world made with `backend: 'cpu'`, and a promise in any other. */
export type Answer<Direct extends boolean, T> = Direct extends true ? T : Promise<T>;

/** @internal Where a world runs. */
export interface Engine {
  readonly backend: Backend;
  readonly name: 'gpu' | 'cpu';
  readonly threads: number;
  /** Whether reads return their values rather than promises. */
  readonly direct: boolean;
}

interface Parts {
  readonly backend: Backend;
  readonly bodies: Bodies;
  readonly particles: Particles;
  readonly stepper: Stepper;
  readonly queries: QueryContext;
}

/** Bodies, and the rules that move them. Writes and steps never wait, and apply in call order. */
export class World<Direct extends boolean = false> {
  readonly backend: 'gpu' | 'cpu';
  /** CPU threads that a step may use, the caller's included; 0 on the GPU. */
  readonly threads: number;
  /** Seconds in one step. */
  readonly timeStep: number;
  private readonly settings: FullSettings;
  private readonly direct: boolean;
  private parts: Parts | undefined;
  /** Steps' worth of time that `advance` has been given and not yet used. */
  private owed = 0;

  /** @internal */
  constructor({ backend, name, threads, direct }: Engine, settings: Settings) {
    this.backend = name;
    this.threads = threads;
    this.direct = direct;
    this.settings = fullSettings(settings);
    this.timeStep = this.settings.timeStep;
    backend.reserve('counters', COUNTERS);
    backend.reserve('params', 1);
    const bodies = new Bodies(backend, this.settings.bounds, massScaleFor(this.settings.mutualGravity));
    const stepper = new Stepper(backend, this.settings);
    const particles = new Particles(backend, this.timeStep, () => stepper.steps);
    this.parts = { backend, bodies, particles, stepper, queries: new QueryContext(backend, bodies, stepper) };
  }

  get bodyCount(): number {
    return this.live().bodies.ids.liveCount;
  }

  /** Steps called for so far. The first is number 1. */
  get stepCount(): number {
    return this.live().stepper.steps;
  }

  /** Whether an id names a body of this world now. */
  hasBody(id: number): boolean {
    return this.live().bodies.ids.has(id);
  }

  addBody(options: BodyOptions): number {
    check('addBody', schemas.bodyOptions, options);
    return this.live().bodies.add('addBody', options, 1)[0];
  }

  addBodies(options: BulkOptions): Uint32Array {
    check('addBodies', schemas.bulkOptions, options);
    return this.live().bodies.add('addBodies', options, options.count);
  }

  /**
   * Changes the fields given and keeps the rest. A new shape keeps the body's density, or its mass if it was given
   * one.
   */
  setBody(id: number, changes: BodyChanges): void {
    check('setBody', schemas.bodyChanges, changes);
    this.live().bodies.set('setBody', this.slotOf('setBody', id), changes);
  }

  setBodies(ids: ArrayLike<number>, changes: BulkChanges): void {
    check('setBodies', schemas.bulkChanges, changes);
    this.live().bodies.set('setBodies', this.slotsOf('setBodies', ids), changes);
  }

  removeBody(id: number): void {
    this.live().bodies.remove('removeBody', this.slotOf('removeBody', id));
  }

  removeBodies(ids: ArrayLike<number>): void {
    this.live().bodies.remove('removeBodies', this.slotsOf('removeBodies', ids));
  }

  /** Changes the body's velocity at once. `impulse` is in N·s, and acts at a world point or the centre of mass. */
  applyImpulse(id: number, impulse: Vector, point?: Vector): void {
    this.push('applyImpulse: impulse', this.slotOf('applyImpulse', id), Change.impulse, impulse, point);
  }

  applyImpulses(ids: ArrayLike<number>, impulses: ArrayLike<number>, points?: ArrayLike<number>): void {
    this.push('applyImpulses: impulses', this.slotsOf('applyImpulses', ids), Change.impulse, impulses, points);
  }

  /** Acts throughout the next step only. `force` is in newtons, at a world point or the centre of mass. */
  applyForce(id: number, force: Vector, point?: Vector): void {
    this.push('applyForce: force', this.slotOf('applyForce', id), Change.force, force, point);
  }

  applyForces(ids: ArrayLike<number>, forces: ArrayLike<number>, points?: ArrayLike<number>): void {
    this.push('applyForces: forces', this.slotsOf('applyForces', ids), Change.force, forces, points);
  }

  /** Acts throughout the next step only. `torque` is in N·m, about world axes. */
  applyTorque(id: number, torque: Vector): void {
    this.twist('applyTorque: torque', this.slotOf('applyTorque', id), torque);
  }

  applyTorques(ids: ArrayLike<number>, torques: ArrayLike<number>): void {
    this.twist('applyTorques: torques', this.slotsOf('applyTorques', ids), torques);
  }

  /** Light points that feel gravity and hit bodies, but not each other, and push nothing. Gives their handle. */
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

  /** The living particles. Arrays in `out` are reused, and have room for all that the handle can hold. */
  readParticles(handle: number, out?: Partial<ParticleStates>): Answer<Direct, ParticleStates> {
    const { backend, particles } = this.live();
    return this.answer(readParticles(backend, particles.swarmOf('readParticles', handle), out));
  }

  /** Every hit since the last call, by particles with `reportHits`. */
  readParticleHits(): Answer<Direct, ParticleHits> {
    const { backend, particles } = this.live();
    return this.answer(readParticleHits(backend, particles.takeTenancies()));
  }

  step(count = 1): void {
    check('step', schemas.stepCount, { count });
    const { backend, bodies, particles, stepper } = this.flushed();
    const job = stepper.jobFor(bodies, particles, count);
    for (let done = 0; done < count; done++) backend.run(job);
  }

  /** Takes as many whole steps as fit, and keeps the rest for next time. Returns that rest as a share of a step. */
  advance(seconds: number): number {
    check('advance', schemas.duration, { seconds });
    const owed = this.owed + seconds / this.timeStep;
    // Without the allowance, rounding would make six calls of a tenth of a second fall a step short.
    const steps = Math.floor(owed + 1e-9);
    this.step(steps);
    this.owed = owed - steps;
    return Math.max(this.owed, 0);
  }

  /** Takes one step, and times each kernel. A caller's GPU device needs the `timestamp-query` feature. */
  profileStep(): Answer<Direct, Timing> {
    const { backend, bodies, particles, stepper } = this.flushed();
    return this.answer(backend.time(stepper.jobFor(bodies, particles, 1)));
  }

  /** The state of these bodies, or of all, after every write and step called so far. Arrays in `out` are reused. */
  read(ids?: ArrayLike<number>, out: Partial<BodyStates> = {}): Answer<Direct, BodyStates> {
    const { backend, bodies } = this.flushed();
    const wanted = ids === undefined ? bodies.ids.all() : ids;
    const slots = this.slotsOf('read', wanted);
    return this.answer(readBodies(backend, new Uint32Array(wanted), slots, out));
  }

  contacts(): Answer<Direct, Contacts> {
    const { backend, bodies, stepper } = this.flushed();
    return this.answer(readContacts(backend, stepper.paramsFor(bodies).bytes()));
  }

  /** How two shapes meet. No body is added. */
  collide(a: PlacedShape, b: PlacedShape): Answer<Direct, Collision> {
    check('collide', schemas.namedPair, { a, b });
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
    check('collidePairs', schemas.placedPairs, pairs);
    return this.answer(
      collidePairs(
        this.live().queries,
        pairs,
        (pair, side) => `collidePairs: [${pair}][${side}]`,
        (all) => all,
      ),
    );
  }

  /** The nearest hit, or `null`. A ray that starts inside a solid body hits it at once. */
  castRay(ray: Ray): Answer<Direct, Hit | null> {
    check('castRay', schemas.ray, ray);
    return this.answer(castRay(this.flushed().queries, ray));
  }

  /** Arrays in `out` are reused. */
  castRays(rays: Rays, out?: Partial<Hits>): Answer<Direct, Hits>;
  /** From GPU buffers to GPU buffers. The results are sure to be there once the promise resolves. */
  castRays(rays: DeviceRays, out: DeviceHits): Promise<void>;
  castRays(rays: Rays | DeviceRays, out: Partial<Hits> | DeviceHits = {}): Eventually<Hits | void> {
    const isOnDevice = typeof rays?.origins === 'object' && 'usage' in Object(rays.origins);
    check('castRays', isOnDevice ? schemas.deviceRays : schemas.rays, rays);
    const { queries } = this.flushed();
    if (!isOnDevice) return this.answer(castRays(queries, rays as Rays, out as Partial<Hits>));
    if (this.backend !== 'gpu')
      throw new InputError('castRays: origins is a GPUBuffer, but this world runs on the CPU');
    return castRaysOnDevice(queries, rays as DeviceRays, out as DeviceHits);
  }

  /** What a shape first touches as it moves, without turning, along a direction; or `null`. */
  castShape(cast: ShapeCast): Answer<Direct, Hit | null> {
    check('castShape', schemas.shapeCast, cast);
    return this.answer(castShape(this.flushed().queries, cast));
  }

  /** The ids, in rising order, of the bodies that touch a point, a world-aligned box or a shape. */
  overlap(query: OverlapQuery): Answer<Direct, Uint32Array> {
    check('overlap', schemas.overlap, query);
    return this.answer(overlap(this.flushed().queries, query));
  }

  /** Metres from the body's position to its outermost surface along a world direction; 0 if it has none that way. */
  surfaceDistance(id: number, direction: Vector): Answer<Direct, number> {
    check('surfaceDistance', schemas.namedDirection, { direction });
    return this.answer(surfaceDistance(this.flushed().queries, this.slotOf('surfaceDistance', id)[0], direction));
  }

  /** The settings and every body as they are now. `JSON.stringify` makes it a scene file. */
  toScene(): Answer<Direct, Scene> {
    const { bodies, particles } = this.live();
    const builds = Array.from(this.slotsOf('toScene', bodies.ids.all()), (slot) => bodies.buildOf(slot));
    const swarms = [...particles.swarms.values()];
    const reads = [this.read(), ...swarms.map(({ handle }) => this.readParticles(handle))] as const;
    return this.answer(
      together<unknown, Scene>(reads, ([states, ...living]) => ({
        version: 1,
        world: structuredClone(this.settings),
        bodies: builds.map((build, index) => sceneBody(build, states as BodyStates, index)),
        particles: swarms.flatMap((swarm, index) => sceneParticles(swarm, living[index] as ParticleStates)),
      })),
    );
  }

  /** Frees the world's memory and threads, and rejects reads still under way. A caller's device is left alone. */
  dispose(): void {
    this.parts?.backend.dispose();
    this.parts = undefined;
  }

  private live(): Parts {
    if (!this.parts) throw new Error('This world has been disposed');
    return this.parts;
  }

  private flushed(): Parts {
    const parts = this.live();
    parts.bodies.edits.flush();
    return parts;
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

  private push(
    name: string,
    slots: ArrayLike<number>,
    change: number,
    amounts: ArrayLike<number>,
    points?: ArrayLike<number>,
  ): void {
    checkNumbers(name, amounts, 3 * slots.length, LOAD);
    if (points !== undefined) checkNumbers(name.replace(/: \w+?(s?)$/, ': point$1'), points, 3 * slots.length, ANY);
    this.live().bodies.push(slots, change, amounts, points);
  }

  private twist(name: string, slots: ArrayLike<number>, torques: ArrayLike<number>): void {
    checkNumbers(name, torques, 3 * slots.length, LOAD);
    this.live().bodies.push(slots, Change.force, undefined, undefined, torques);
  }
}
