/** What a snapshot holds. docs/snapshots.md has the records' layouts, which no release may change in place. */
import * as v from 'valibot';
import { BUFFERS, COUNTERS, Emitter, Event, Particle, ParticleHit, RELEASE } from '../../generated/layout.ts';
import { InputError } from '../../input/error.ts';
import { check, flag, id, mustBe, number, oneOf, record, whole } from '../../input/schema.ts';
import { EventKind } from '../../kernels/features/events/constants.ts';
import { TALLIES } from '../../kernels/features/gameplay/constants.ts';
import type { StoreDefinition } from '../../options/kernels.ts';
import { emitterOptions, MAX_PARTICLES } from '../../options/particles.ts';
import { settings } from '../../options/world.ts';
import type { BodyFeatures } from '../bodies/edit-writer.ts';
import type { SavedIds } from '../core/ids.ts';
import type { FullSettings } from '../core/settings.ts';
import type { ParticleSet, SavedParticles } from '../particles/particles.ts';
import type { SavedPlan } from '../joints/plan.ts';
import type { PackedList } from './packed-list.ts';

export const Status = { disabled: 1, hasTarget: 2, reachedTarget: 4 } as const;
/** A joint's record: its two poses as it was made, its angle, and whether it has broken. */
export const SavedJoint = { poses: 0, positionB: 8, angle: 16, broken: 17, words: 18 } as const;
/** The words of an event in `events`, and of its children: `Event.sensorChildren`, then their two numbers. */
export const SavedEvent = { words: 12, childWords: 3 } as const;
const LOAD_WORDS = 8;

/** The part that steps do not change: settings, ids, and what bodies and joints are. */
export interface Structure<Words = Int32Array> {
  readonly settings: FullSettings;
  readonly shapes: PackedList<Words>;
  /**
   * The distinct body definitions: type, mass or density, and material. `definitionShapes` indexes `shapes` for each.
   */
  readonly definitions: PackedList<Words>;
  readonly definitionShapes: Uint32Array;
  /** By slot: an index into `definitions`, or -1. */
  readonly bodies: Int32Array;
  readonly bodyIds: SavedIds;
  /** The ids of the compounds' parts, in the order of the compounds' slots. */
  readonly partIds: Uint32Array;
  readonly jointIds: SavedIds;
  /** The options of each joint, in the order of their slots. */
  readonly joints: PackedList<Words>;
  /** The same for vehicles: each one's chassis, wheels, and where those start in `wheelStates`. Default: none. */
  readonly vehicleIds?: SavedIds;
  readonly vehicles?: PackedList<Words>;
}

/** The solver's buffers, such as pairs and warm-start impulses. Only the release that wrote them reads them. */
export interface SolverState {
  readonly release: string;
  readonly history: BodyFeatures;
  readonly joints: SavedPlan;
  readonly counters: Uint32Array;
  readonly buffers: Readonly<Record<string, Uint32Array>>;
}

export interface Contents<Words = Int32Array> {
  readonly structure: Structure<Words>;
  readonly steps: number;
  readonly pendingSteps: number;
  /** These six are by the bodies' slots. */
  readonly positions: Float32Array | Float64Array;
  readonly rotations: Float32Array;
  readonly velocities: Float32Array;
  readonly angularVelocities: Float32Array;
  readonly loads: Uint32Array;
  readonly status: Uint8Array;
  readonly joints: Uint32Array;
  /** A record for each slot, from which any store of data that is not in `stores` starts. */
  readonly data: Uint32Array;
  /** Of users' kernels: each slot's `Life`, the stores, and the `Appended` records that have not been read. Default: none. */
  readonly lives?: Uint32Array;
  readonly stores?: readonly (Pick<StoreDefinition, 'kind' | 'key' | 'width'> & { readonly words: Uint32Array })[];
  readonly lists?: Uint32Array;
  /** With the counts of unmet spawns and refused actions. */
  readonly tallies: Uint32Array;
  readonly particleSets: SavedParticles;
  readonly particles: Uint32Array;
  readonly emitters: Uint32Array;
  /** Particle hits and events that have not been read yet. */
  readonly particleHits: Uint32Array;
  readonly events: Uint32Array;
  /**
   * `touching` counts the touching pairs of parts for each pair of bodies, as of the last events read. `touches` has
   * two body ids for each pair of parts that touches now, unread events included.
   */
  readonly touching: [string, number][];
  readonly touches: Uint32Array;
  /** The children of each of `events` and `touches`. Default: zeros. */
  readonly eventChildren?: Uint32Array;
  readonly touchChildren?: Uint32Array;
  /** The remainders of each event's point, and of each joint's two poses. Default: zeros. */
  readonly eventRemainders?: Uint32Array;
  readonly jointRemainders?: Uint32Array;
  /** Each joint's second and third angle. Default: zeros. */
  readonly jointAngles?: Uint32Array;
  /** Three by a vehicle's slot; each wheel's rim speed, angle and extension; and characters' records. Default: none. */
  readonly vehicleControls?: Uint32Array;
  readonly wheelStates?: Uint32Array;
  readonly characters?: Uint32Array;
  readonly memory?: SolverState;
}

const arrayOf = (Type: v.Class): v.GenericSchema => v.instance(Type, mustBe(`a ${Type.name}`));
const [floats, words, integers] = [Float32Array, Uint32Array, Int32Array].map(arrayOf);
const count = whole(0, Number.MAX_SAFE_INTEGER);
const index = whole(0, MAX_PARTICLES);
const ids = record({ bySlot: words, free: words, freeParts: v.optional(words) });
const packedList = record({ ends: words, words: integers });

const particleSet = record({
  handle: id,
  region: record({ first: index, size: index }),
  reportHits: flag.wrapped,
  emitter: v.optional(record({ slot: index, options: emitterOptions })),
});

const store = record({
  kind: oneOf(['data', 'table', 'list']),
  key: v.string(mustBe('a text')),
  width: whole(1, 256),
  words,
});

const schema = record({
  structure: record({
    settings: v.required(settings, ['gravity', 'timeStep', 'sleep'], ' is missing'),
    shapes: packedList,
    definitions: packedList,
    definitionShapes: words,
    bodies: integers,
    bodyIds: ids,
    partIds: words,
    jointIds: ids,
    joints: packedList,
    vehicleIds: v.optional(ids),
    vehicles: v.optional(packedList),
  }),
  steps: count,
  pendingSteps: number({ min: -1, max: 1, words: 'a fraction of a step' }),
  positions: v.union([floats, arrayOf(Float64Array)], mustBe('a Float64Array')),
  rotations: floats,
  velocities: floats,
  angularVelocities: floats,
  loads: words,
  status: arrayOf(Uint8Array),
  joints: words,
  data: words,
  lives: v.optional(words),
  stores: v.optional(v.array(store, mustBe('a list'))),
  lists: v.optional(words),
  tallies: words,
  particleSets: record({ sets: v.array(particleSet, mustBe('a list')), nextHandle: id }),
  particles: words,
  emitters: words,
  particleHits: words,
  events: words,
  touching: v.array(
    v.strictTuple([v.pipe(v.string(), v.regex(/^\d+ \d+( (\d+|-) (\d+|-))?$/)), count]),
    mustBe('a list'),
  ),
  touches: words,
  eventChildren: v.optional(words),
  touchChildren: v.optional(words),
  eventRemainders: v.optional(words),
  jointRemainders: v.optional(words),
  jointAngles: v.optional(words),
  vehicleControls: v.optional(words),
  wheelStates: v.optional(words),
  characters: v.optional(words),
  memory: v.optional(v.unknown()),
});

/** Throws unless a fact about a snapshot holds. `what` names the field that would be wrong. */
export function ensure(holds: boolean, what: string): asserts holds {
  if (!holds) throw new InputError(`${what} does not agree with the rest`);
}

function checkLengths(contents: Contents): void {
  const slots = contents.structure.bodies.length;
  const exact = {
    positions: 3 * slots,
    rotations: 4 * slots,
    velocities: 3 * slots,
    angularVelocities: 3 * slots,
    loads: LOAD_WORDS * slots,
    status: slots,
    joints: SavedJoint.words * contents.structure.jointIds.bySlot.length,
    tallies: TALLIES + 2,
  };
  const strides = {
    particles: Particle.words,
    emitters: Emitter.words,
    particleHits: ParticleHit.words,
    events: SavedEvent.words,
    touches: 2,
  };
  const lengthOf = (name: string): number => (contents[name as keyof Contents] as ArrayLike<number>).length;
  for (const [name, length] of Object.entries(exact)) ensure(lengthOf(name) === length, name);
  for (const [name, stride] of Object.entries(strides)) ensure(lengthOf(name) % stride === 0, name);
  const events = contents.events.length / SavedEvent.words;
  for (const [name, length] of [
    ['eventChildren', SavedEvent.childWords * events],
    ['touchChildren', (SavedEvent.childWords * contents.touches.length) / 2],
    ['eventRemainders', 3 * events],
    ['jointRemainders', (6 * contents.joints.length) / SavedJoint.words],
    ['jointAngles', (2 * contents.joints.length) / SavedJoint.words],
  ] as const)
    ensure(!contents[name] || lengthOf(name) === length, name);
}

/** Kernels do not check indices, so every range that they will be given must lie within its buffer. */
function checkParticles({ particleSets: { sets, nextHandle }, particles, emitters, particleHits }: Contents): void {
  const rings = new Map<number, ParticleSet['region']>();
  let end = 0;
  for (const { handle, region, emitter } of sets.toSorted((p, q) => p.region.first - q.region.first)) {
    ensure(handle < nextHandle && (region.size === 0 || region.first >= end), 'particleSets');
    if (region.size > 0) end = region.first + region.size;
    if (emitter) rings.set(emitter.slot, region);
  }
  ensure(end * Particle.words <= particles.length, 'particles');
  for (let slot = 0, at = 0; at < emitters.length; slot++, at += Emitter.words) {
    const { first = 0, size = 0 } = rings.get(slot) ?? {};
    ensure(emitters[at + Emitter.first] === first && emitters[at + Emitter.capacity] === size, 'emitters');
    rings.delete(slot);
  }
  ensure(rings.size === 0, 'emitters');
  const reporting = sets.filter(({ reportHits }) => reportHits).map(({ region }) => region);
  for (let at = 0; at < particleHits.length; at += ParticleHit.words) {
    const particle = particleHits[at + ParticleHit.particle];
    const isOwned = particleHits[at + ParticleHit.handle] !== 0;
    ensure(
      isOwned || reporting.some(({ first, size }) => particle >= first && particle < first + size),
      'particleHits',
    );
  }
}

function checkMemory({ counters, buffers, history, joints }: SolverState, slots: number): void {
  ensure(counters instanceof Uint32Array && counters.length === COUNTERS && typeof history === 'object', 'memory');
  for (const [name, buffer] of Object.entries(buffers)) {
    const spec = BUFFERS.find((each) => each.name === name);
    ensure(spec !== undefined && buffer instanceof Uint32Array && buffer.byteLength % spec.stride === 0, 'memory');
    ensure(spec.pool !== 'bodies' || buffer.byteLength === slots * spec.stride, 'memory');
  }
  ensure('bodies' in buffers && joints?.roles instanceof Uint8Array && joints.edited instanceof Uint32Array, 'memory');
}

/** Checks all but the structure's lists, whose items are checked as they are unpacked. */
export function checkContents(contents: unknown): asserts contents is Contents {
  check('contents', schema, contents);
  const { events, memory, status } = contents as Contents;
  if (memory?.release === RELEASE) checkMemory(memory, status.length);
  checkLengths(contents as Contents);
  checkParticles(contents as Contents);
  for (let at = 0; at < events.length; at += SavedEvent.words)
    ensure(events[at + Event.kind] <= EventKind.break, 'events');
}
